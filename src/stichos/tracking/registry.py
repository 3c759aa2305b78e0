"""Store ensembles as registered MLflow models, and fetch them again as plain data."""

import shutil
import tempfile
from dataclasses import asdict
from importlib.metadata import requires, version
from pathlib import Path
from urllib.parse import unquote
from zipfile import BadZipFile

import mlflow
import pandas as pd
import regex
from mlflow.exceptions import MlflowException
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

import stichos
from stichos.errors import StichosError
from stichos.settings import CONF
from stichos.storage import save, write_json
from stichos.tracking.pyfunc import ENSEMBLE_FILE, OUTPUTS
from stichos.tracking.runs import Run
from stichos.tracking.settings import Tracking
from stichos.tracking.store import Store, create_once, explained
from stichos.verification.ensemble import Ensemble, load_ensemble

_MODEL_URI = regex.compile(r"models:/(?P<name>[^/]+?)(?:@(?P<alias>[\w-]+)|/(?P<version>\d+|(?i:latest)))?/?")


def log_ensemble(run: Run, ensemble: Ensemble, example: str, description: str, settings: Tracking) -> str:
    """Returns the model's URI."""
    client = run.store.client
    with tempfile.TemporaryDirectory() as scratch:
        _save_model(Path(scratch), ensemble, example)
        client.log_artifacts(run.id, str(Path(scratch, "model")), "model")
    if not settings.register_model:
        return f"runs:/{run.id}/model"
    name = regex.sub(r"[/:@%?#\\]", "_", ensemble.name)[:200]
    create_once(lambda: client.create_registered_model(name))
    design = ensemble.design
    tags = {"model": design.model.name, "protocol": design.protocol, "language": ensemble.language.name}
    source = f"{client.get_run(run.id).info.artifact_uri}/model"
    number = client.create_model_version(name, source, run.id, tags, description=description[:5000]).version
    if settings.alias:
        client.set_registered_model_alias(name, settings.alias, number)
    return f"models:/{name}/{number}"


def fetch_ensemble(store: Store, uri: str) -> tuple[Ensemble, str]:
    """From a `models:/` or `runs:/` URI. Also returns the URI of the very version, in place of 'latest' or an alias."""
    with explained(), tempfile.TemporaryDirectory() as scratch:
        try:
            source, uri = _resolve(store, uri)
            data = f"{source}/data/{ENSEMBLE_FILE}"
            # With no destination, a local file is used where it lies.
            destination = None if data.startswith("file:") else scratch
            path = mlflow.artifacts.download_artifacts(data, dst_path=destination, tracking_uri=store.uri)
        except MlflowException as error:
            if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                raise
            names = ", ".join(model.name for model in store.client.search_registered_models(max_results=20)) or "none"
            raise StichosError(
                f"There is no model {uri} in this store (its models: {names}). "
                "Train one first, or check the name and tracking.dir."
            ) from error
        return read_ensemble(Path(path)), uri


def read_ensemble(path: Path) -> Ensemble:
    """From a model's folder or its data file. No code is run."""
    file = path / "data" / ENSEMBLE_FILE if path.is_dir() else path
    try:
        return load_ensemble(file)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise StichosError(
            f"{path} is not a Stichos model, or is damaged. Use a URI such as models:/paul/latest."
        ) from error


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


def _save_model(scratch: Path, ensemble: Ensemble, example: str) -> None:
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
        input_example=pd.DataFrame({"text": [example]}),
        pip_requirements=[f"{name}=={version(name).partition('+')[0]}" for name in libraries],
    )
    calibrations = {
        one.candidate: asdict(one.controls) | {"risk": ensemble.design.risk} for one in ensemble.classifiers
    }
    scales = asdict(ensemble.verifier.calibration) if ensemble.verifier else None
    write_json(scratch / "model" / "calibration.json", {"calibrations": calibrations, "verifier": scales})
