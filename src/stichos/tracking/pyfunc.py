"""What `mlflow.pyfunc.load_model` and `mlflow models serve` call."""

from pathlib import Path

import pandas as pd

from stichos.corpus.load import documents_from_texts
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
        return self.ensemble.score(documents, Compute()).table[list(OUTPUTS)]


def _load_pyfunc(data_path: str) -> Scorer:
    return Scorer(load_ensemble(Path(data_path)))
