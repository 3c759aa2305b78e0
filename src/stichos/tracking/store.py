"""Open the embedded SQLite store in mlruns/, or the server that MLFLOW_TRACKING_URI names."""

import atexit
import os
import shutil
import sqlite3
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import regex
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from requests import RequestException
from sqlalchemy.exc import SQLAlchemyError

from stichos.errors import StichosError
from stichos.storage import replacing
from stichos.tracking.settings import Tracking, server_uri

# MLflow stores absolute artifact paths in these columns.
_LOCATIONS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["source", "storage_location"],
}


@dataclass(frozen=True)
class Store:
    client: MlflowClient
    uri: str
    experiment_id: str
    is_read_only: bool = False


@contextmanager
def explained() -> Iterator[None]:
    """Turn a failure of the store into a message."""
    try:
        yield
    except (MlflowException, SQLAlchemyError, sqlite3.Error, RequestException) as error:
        place = f"the MLflow server {server_uri()}" if server_uri() else "the MLflow store"
        cause = " ".join(str(getattr(error.__cause__, "orig", error)).split())[:300]  # the database's own words
        message = f"Could not use {place}: {cause}"
        remedy = "Check the server, or unset MLFLOW_TRACKING_URI." if server_uri() else "Check the disk's free space."
        raise StichosError(
            regex.sub(r"://[^/\s]*@", "://", message), f"{remedy} Then run the same command again."
        ) from error


@explained()
def open_store(settings: Tracking, may_be_read_only: bool = False) -> Store:
    if uri := server_uri():
        return _connect(uri, settings.experiment, None)
    folder = Path(settings.dir).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    database, artifacts = folder / "mlflow.db", (folder / "artifacts").as_uri()
    if database.exists() and not (os.access(folder, os.W_OK) and os.access(database, os.W_OK)):
        if not may_be_read_only:
            raise StichosError(f"The store {folder} is read-only. Log elsewhere with tracking.dir=DIR.")
        return _read_only(database, artifacts, settings.experiment)
    # Processes that create one database at the same time crash.
    with FileLock(folder / "store.lock"):
        if database.exists():
            _follow_move(database, artifacts)
        else:
            _create(database)
        return _connect(_sqlite_uri(database), settings.experiment, artifacts)


@explained()
def open_existing_store(settings: Tracking) -> Store:
    """To read from. A mistyped folder must not become a new, empty store."""
    if uri := server_uri():
        return Store(MlflowClient(uri, uri), uri, "", is_read_only=True)  # the user may have no right to an experiment
    if not (Path(settings.dir).expanduser() / "mlflow.db").is_file():
        raise StichosError(f"There is no store of runs in {settings.dir}. Check tracking.dir, or run a study first.")
    return open_store(settings, may_be_read_only=True)


def create_once(create: Callable[[], object]) -> None:
    """Another command may have made the same thing a moment ago."""
    try:
        create()
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


def _read_only(database: Path, artifacts: str, experiment: str) -> Store:
    """MLflow gets a copy of the database, in which the paths of a moved store can be mended."""
    scratch = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    copy = Path(shutil.copyfile(database, Path(scratch, database.name)))
    _follow_move(copy, artifacts)
    return replace(_connect(_sqlite_uri(copy), experiment, artifacts), is_read_only=True)


def _connect(uri: str, name: str, artifacts: str | None) -> Store:
    client = MlflowClient(uri, uri)
    if client.get_experiment_by_name(name) is None:
        # Without the tag, the UI opens on its pages for generative AI.
        create_once(
            lambda: client.create_experiment(name, artifacts, {"mlflow.experimentKind": "custom_model_development"})
        )
    experiment = client.get_experiment_by_name(name)
    if experiment.lifecycle_stage != "active":
        raise StichosError(f"The MLflow experiment '{name}' was deleted. Restore it, or set tracking.experiment=NAME.")
    return Store(client, uri, experiment.experiment_id)


def _sqlite_uri(database: Path) -> str:
    return "sqlite:///" + "".join(quote(letter) if letter in "?%" else letter for letter in database.as_posix())


def _create(database: Path) -> None:
    """Under another name first: a command killed halfway would leave a schema that MLflow can never open."""
    for leftover in database.parent.glob("unfinished*.db*"):
        leftover.unlink()
    # MLflow makes the tables when it first connects, and remembers each address: so this one is never used again.
    scratch = database.with_name(f"unfinished-{uuid.uuid4().hex}.db")
    MlflowClient(_sqlite_uri(scratch)).search_experiments()
    with (
        closing(sqlite3.connect(scratch)) as source,
        replacing(database) as whole,
        closing(sqlite3.connect(whole)) as copy,
    ):
        source.backup(copy)
    with suppress(PermissionError):  # Windows keeps a file that MLflow has open
        scratch.unlink()


def _follow_move(database: Path, artifacts: str) -> None:
    """If the folder was moved or copied, point the store at the artifacts that came with it."""
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        query = "SELECT DISTINCT artifact_location FROM experiments WHERE artifact_location LIKE 'file:%/artifacts'"
        for old in {row[0] for row in connection.execute(query)} - {artifacts}:
            for table, columns in _LOCATIONS.items():
                for column in columns:
                    connection.execute(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE substr({column} || '/', 1, length(:old) + 1) = :old || '/'",
                        {"old": old, "new": artifacts},
                    )
