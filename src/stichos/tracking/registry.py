"""Store ensembles as registered MLflow models, and fetch them again as plain data."""

import json
import shutil
import tempfile
from dataclasses import asdict
from importlib.metadata import requires, version
from pathlib import Path
from urllib.parse import unquote

import mlflow
import pandas as pd
import regex
from mlflow.exceptions import MlflowException
from mlflow.models import Model, ModelSignature
from mlflow.types import ColSpec, Schema

import stichos
from stichos.errors import StichosError
from stichos.settings import CONF
from stichos.storage import save, write_json
from stichos.tracking.pyfunc import ENSEMBLE_FILE, OUTPUTS, read_ensemble
from stichos.tracking.runs import Run
from stichos.tracking.store import Store, create_once, explained
from stichos.verification.ensemble import Ensemble

_EXAMPLE = "..."  # never a known text, which may be unpublished; and no word, so that it suits any language
_MODEL_URI = regex.compile(r"models:/(?P<name>[^/]+?)(?:@(?P<alias>[\w-]+)|/(?P<version>\d+|(?i:latest)))?/?")


def log_ensemble(run: Run, ensemble: Ensemble) -> str:
    """Store the model with its run, and return its URI."""
    with tempfile.TemporaryDirectory() as scratch:
        _save_model(Path(scratch), ensemble)
        run.store.client.log_artifacts(run.id, str(Path(scratch, "model")), "model")
        # The UI's Models column shows the models in this tag, and links each to its registered version.
        model = Model.load(Path(scratch, "model"))
        model.run_id, model.artifact_path = run.id, "model"
        run.store.client.set_tag(run.id, "mlflow.log-model.history", json.dumps([model.get_tags_dict()]))
    return f"runs:/{run.id}/model"


def check_name(store: Store, name: str) -> None:
    """Before training: whether this store has a registry, and takes the name."""
    try:
        store.client.get_registered_model(_registered_name(name))
    except MlflowException as error:
        if error.error_code != "RESOURCE_DOES_NOT_EXIST":
            raise StichosError(
                f"The model cannot be registered as '{name}' ({error.message[:200]}). "
                "Change corpus.name, or set tracking.register_model=false."
            ) from error


@explained()
def register(run: Run, ensemble: Ensemble, description: str, alias: str | None) -> str:
    """Make the run's model a new version, and return its URI."""
    client, name, design = run.store.client, _registered_name(ensemble.name), ensemble.design
    create_once(lambda: client.create_registered_model(name))
    tags = {"model": design.model.name, "protocol": design.protocol, "language": ensemble.language.name}
    source = f"{client.get_run(run.id).info.artifact_uri}/model"
    number = client.create_model_version(name, source, run.id, tags, description=description[:5000]).version
    if alias:
        client.set_registered_model_alias(name, alias, number)
    return f"models:/{name}/{number}"


def fetch_ensemble(store: Store, uri: str) -> tuple[Ensemble, str]:
    """From a `models:/` or `runs:/` URI. Also returns the URI of the very version, in place of 'latest' or an alias."""
    with explained(), tempfile.TemporaryDirectory() as scratch:
        try:
            source, uri = _resolve(store, uri)
        except MlflowException as error:
            if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                raise
            names = ", ".join(model.name for model in store.client.search_registered_models(max_results=20)) or "none"
            raise StichosError(
                f"There is no model {uri} in this store (its models: {names}). "
                "Train one first, or check the name and tracking.dir."
            ) from error
        files = mlflow.artifacts.list_artifacts(f"{source}/data", tracking_uri=store.uri)
        if not any(file.path.endswith(ENSEMBLE_FILE) for file in files):
            raise StichosError(
                f"The model {uri} lacks its file {source}/data/{ENSEMBLE_FILE}. "
                "Its run may have been deleted, or the store copied in part. Restore the file, or train it again."
            )
        # With no destination, a local file is used where it lies.
        destination = None if source.startswith("file:") else scratch
        data = f"{source}/data/{ENSEMBLE_FILE}"
        path = mlflow.artifacts.download_artifacts(data, dst_path=destination, tracking_uri=store.uri)
        return read_ensemble(Path(path)), uri


def _registered_name(name: str) -> str:
    return regex.sub(r"[/:@%?#\\]", "_", name)[:200]


def _resolve(store: Store, uri: str) -> tuple[str, str]:
    client = store.client
    if run := regex.fullmatch(r"runs:/(\w+)/model/?", uri):
        return f"{client.get_run(run[1]).info.artifact_uri}/model", uri
    if not (match := _MODEL_URI.fullmatch(uri)):
        raise StichosError(f"'{uri}' is not models:/NAME/latest, models:/NAME/3, models:/NAME@ALIAS or runs:/ID/model.")
    name, number = unquote(match["name"]), match["version"] or ""
    if match["alias"]:
        number = client.get_model_version_by_alias(name, match["alias"]).version
    elif not number.isdigit():
        number = max((int(one.version) for one in client.get_registered_model(name).latest_versions), default=1)
    return client.get_model_version_download_uri(name, str(number)), f"models:/{name}/{number}"


def _save_model(scratch: Path, ensemble: Ensemble) -> None:
    save(scratch / ENSEMBLE_FILE, ensemble)
    # Stichos is not on a package index, so the model carries a copy for environments that lack it. Its own library is
    # in the ensemble, so the built-in ones stay behind.
    code = shutil.copytree(
        Path(stichos.__file__).parent,
        scratch / "stichos",
        ignore=shutil.ignore_patterns("__pycache__", "conf", "*.npz"),
    )
    shutil.copytree(CONF, code / "conf")
    libraries = [regex.match(r"[\w.-]+", line)[0] for line in requires("stichos") or [] if "extra ==" not in line]
    if ensemble.embedding is not None and ensemble.design.embedding.kind == "contextual":
        libraries.append("transformers")
    mlflow.pyfunc.save_model(
        scratch / "model",
        loader_module="stichos.tracking.pyfunc",
        data_path=str(scratch / ENSEMBLE_FILE),
        code_paths=[str(code)],
        signature=ModelSignature(
            Schema([ColSpec("string", "text"), ColSpec("string", "title", required=False)]),
            Schema([ColSpec(kind, name) for name, kind in OUTPUTS.items()]),
        ),
        input_example=pd.DataFrame({"text": [_EXAMPLE]}),
        pip_requirements=[f"{name}=={version(name).partition('+')[0]}" for name in libraries],
    )
    calibrations = {
        one.candidate: asdict(one.controls) | {"risk": ensemble.design.risk} for one in ensemble.classifiers
    }
    scales = asdict(ensemble.verifier.calibration) if ensemble.verifier else None
    write_json(scratch / "model" / "calibration.json", {"calibrations": calibrations, "verifier": scales})
