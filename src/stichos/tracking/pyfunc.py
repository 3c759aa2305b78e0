"""What `mlflow.pyfunc.load_model` and `mlflow models serve` call."""

from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from stichos.corpus.load import documents_from_texts
from stichos.errors import StichosError
from stichos.parallel import Compute
from stichos.verification.ensemble import Ensemble, load_ensemble

ENSEMBLE_FILE = "ensemble.npz"
OUTPUTS = {
    "document": "string",
    "words": "long",
    "score": "double",
    "score_sd": "double",
    "score_low": "double",
    "score_high": "double",
    "cluster": "string",
    "verdict": "string",
    "reason": "string",
    "in_training": "boolean",
    "log10_lr": "double",
    "nearest_rival": "string",
    "own_range": "double",
}
_NULLABLE = {"double": "Float64", "long": "Int64", "string": "string", "boolean": "boolean"}


class Scorer:
    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble = ensemble

    def predict(self, model_input: pd.DataFrame) -> pd.DataFrame:
        """One row for each row of `text`, named by `title` if that is given."""
        if len(model_input) == 1 and not isinstance(model_input["text"].iloc[0], str):
            model_input = model_input.explode(list(model_input))  # MLflow makes one row of a dict of lists
        titles = model_input["title"] if "title" in model_input else range(1, len(model_input) + 1)
        texts = list(zip(map(str, titles), model_input["text"], strict=True))
        documents = documents_from_texts(texts, self.ensemble.language, self.ensemble.design.model.layer)
        table = self.ensemble.score(documents, Compute()).table[list(OUTPUTS)]
        # MLflow serves a NaN as it is, which is not JSON, and pandas' own missing value as null.
        return table.astype({name: _NULLABLE[OUTPUTS[name]] for name in table if table[name].isna().any()})


def read_ensemble(path: Path) -> Ensemble:
    """From a model's folder or its data file. No code is run."""
    file = path / "data" / ENSEMBLE_FILE if path.is_dir() else path
    if not file.exists():
        if path.name == ENSEMBLE_FILE or (path / "MLmodel").exists():
            raise StichosError(f"The model lacks its file {file}. Copy the whole model again.")
        raise StichosError(f"There is no model at {path}. Give a model's folder, or a URI such as models:/paul/latest.")
    try:
        return load_ensemble(file)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise StichosError(f"{file} is damaged, or is not a Stichos model. Copy it again.") from error


def _load_pyfunc(data_path: str) -> Scorer:
    return Scorer(read_ensemble(Path(data_path)))
