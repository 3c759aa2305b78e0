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

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException
from requests import RequestException
from sqlalchemy.exc import SQLAlchemyError

from stichos.errors import StichosError, some_of
from stichos.storage import replacing
from stichos.tracking.settings import Tracking, server_uri, without_password

# MLflow stores absolute artifact paths in these columns.
_LOCATIONS = {
    "experiments": ["artifact_location"],
    "runs": ["artifact_uri"],
    "logged_models": ["artifact_location"],
    "model_versions": ["source", "storage_location"],
}
# Without this tag, the UI opens an experiment on its pages for generative AI.
_KIND = ("mlflow.experimentKind", "custom_model_development")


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
        message = f"Could not use {without_password(place)}: {without_password(cause)}"
        remedy = "Check the server, or unset MLFLOW_TRACKING_URI." if server_uri() else "Check the disk's free space."
        raise StichosError(message, f"{remedy} Then run the same command again.") from error


@explained()
def open_store(settings: Tracking, may_be_read_only: bool = False) -> Store:
    """To log to. The experiment is made if it is new."""
    store, artifacts = _open(settings, may_be_read_only)
    client, name = store.client, settings.experiment
    if client.get_experiment_by_name(name) is None:
        create_once(lambda: client.create_experiment(name, artifacts, dict([_KIND])))
    experiment = client.get_experiment_by_name(name)
    if experiment.lifecycle_stage != "active":
        raise StichosError(f"The MLflow experiment '{name}' was deleted. Restore it, or set tracking.experiment=NAME.")
    return replace(store, experiment_id=experiment.experiment_id)


@explained()
def open_existing_store(settings: Tracking) -> Store:
    """To read from. A mistyped folder must not become a new, empty store, and the user may have no experiment."""
    if not server_uri() and not settings.has_runs:
        raise StichosError(f"There is no store of runs in {settings.dir}. Check tracking.dir, or run a study first.")
    return _open(settings, may_be_read_only=True)[0]


@explained()
def open_for_viewing(settings: Tracking, experiment: str | None) -> Store:
    """At the experiment of that name, or else at that of the latest run. On a server others' runs may be later."""
    store = open_existing_store(settings)
    found = {one.name: one for one in store.client.search_experiments()}
    if experiment is None:
        ids = [] if server_uri() else [one.experiment_id for one in found.values()]
        latest = [run.info.experiment_id for run in store.client.search_runs(ids, max_results=1)] if ids else []
        experiment = next((name for name, one in found.items() if one.experiment_id in latest), settings.experiment)
    if experiment not in found:
        names = some_of([name for name in found if name != "Default"], 20) or "none"
        raise StichosError(
            f"There is no experiment '{experiment}' (the store has: {names}). Check tracking.experiment."
        )
    if _KIND[0] not in found[experiment].tags and not (server_uri() or "").startswith("http"):
        store.client.set_experiment_tag(found[experiment].experiment_id, *_KIND)
    return replace(store, experiment_id=found[experiment].experiment_id)


def create_once(create: Callable[[], object]) -> None:
    """Another command may have made the same thing a moment ago."""
    try:
        create()
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


def _open(settings: Tracking, may_be_read_only: bool) -> tuple[Store, str | None]:
    """A store with no experiment chosen, and where a new experiment's artifacts go."""
    if uri := server_uri():
        return _connect(uri), None
    folder = Path(settings.dir).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    database, artifacts = folder / "mlflow.db", (folder / "artifacts").as_uri()
    if database.exists() and not (os.access(folder, os.W_OK) and os.access(database, os.W_OK)):
        if not may_be_read_only:
            raise StichosError(f"The store {folder} is read-only. Log elsewhere with tracking.dir=DIR.")
        return _read_only(database, artifacts), artifacts
    # Processes that create one database at the same time crash.
    with FileLock(folder / "store.lock"):
        if database.exists():
            _follow_move(database, artifacts)
        else:
            _create(database)
        return _connect(_sqlite_uri(database)), artifacts


def _read_only(database: Path, artifacts: str) -> Store:
    """MLflow gets a copy of the database, in which the paths of a moved store can be mended."""
    scratch = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    copy = Path(shutil.copyfile(database, Path(scratch, database.name)))
    _follow_move(copy, artifacts)
    return replace(_connect(_sqlite_uri(copy)), is_read_only=True)


def _connect(uri: str) -> Store:
    return Store(MlflowClient(uri, uri), uri, "")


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
