"""MLflow runs that always come to an end."""

import json
import socket
import tempfile
import time
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import psutil
import regex
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param
from mlflow.exceptions import MlflowException

from stichos.errors import StichosError
from stichos.storage import Json, as_unicode, read_json, write_json
from stichos.tracking.names import NAME
from stichos.tracking.store import Store, explained

PARENT = "mlflow.parentRunId"
_PROCESS = "stichos.process"
_ABANDONED_AFTER_DAYS = 7
_MARKDOWN = regex.compile(r"[&<>*\[\]`#|~\\\n@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\S)|(?<=www)\.|^[-+=]")


@dataclass(frozen=True)
class Run:
    store: Store
    id: str

    def log(self, params: Mapping[str, object], metrics: Mapping[str, float | Sequence[float]]) -> None:
        """A metric that is a sequence is a curve over epochs."""
        now = int(1000 * time.time())
        points = [
            Metric(key, float(value), now, step)
            for key, values in metrics.items()
            for step, value in enumerate(np.atleast_1d(values), int(np.ndim(values)))
            if np.isfinite(value)
        ]
        self.store.client.log_batch(
            self.id, points, [Param(key, as_unicode(str(value))[:6000]) for key, value in params.items()]
        )

    def log_dataset(self, name: str, digest: str, profile: Json) -> None:
        dataset = Dataset(name[:500], digest, "local", json.dumps({"uri": name}), profile=json.dumps(profile))
        self.store.client.log_inputs(self.id, [DatasetInput(dataset, [InputTag("mlflow.data.context", "corpus")])])

    def log_files(self, folder: Path, names: Iterable[str]) -> None:
        for name in names:
            inside = str(PurePosixPath(name).parent)
            self.store.client.log_artifact(self.id, str(folder / name), None if inside == "." else inside)

    def log_config(self, stored: Json) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            write_json(Path(scratch, "config.json"), stored)
            self.log_files(Path(scratch), ["config.json"])

    def log_child(
        self, name: str, kind: str, params: Mapping[str, object], metrics: Mapping[str, float | Sequence[float]]
    ) -> None:
        with start_run(self.store, name, kind, {PARENT: self.id}) as child:
            child.log(params, metrics)

    def describe(self, answer: Iterable[str], report: Path | None, model_uri: str | None) -> None:
        """The UI reads a description as Markdown, so users' text is escaped."""
        lines = [_MARKDOWN.sub(lambda sign: f"&#{ord(sign[0])};", sentence[:1000]) for sentence in answer][:5]
        lines.append("Report: `report.html`, under Artifacts" + (f", and {_as_code(str(report))}" if report else ""))
        lines += [f"Model: {_as_code(model_uri)}"] if model_uri else []
        self.store.client.set_tag(self.id, "mlflow.note.content", as_unicode("\n\n".join(lines))[:8000])

    def adopt(self, run_id: str, name: str) -> None:
        self.store.client.set_tag(run_id, NAME, "")  # its old name is free again
        self.store.client.set_tag(run_id, PARENT, self.id)
        self.store.client.update_run(run_id, name=as_unicode(name)[:250])


@contextmanager
def start_run(store: Store, name: str, kind: str, tags: Mapping[str, str] | None = None) -> Iterator[Run]:
    process = f"{socket.gethostname()} {psutil.Process().pid} {psutil.Process().create_time()}"
    tags = {"kind": kind, "mlflow.source.name": f"stichos {kind}", _PROCESS: process, **(tags or {})}
    with explained():
        run = Run(
            store, store.client.create_run(store.experiment_id, tags=tags, run_name=as_unicode(name)[:250]).info.run_id
        )
        try:
            yield run
        except BaseException as error:
            with suppress(Exception):  # the store may be what failed; the next command then closes the run
                store.client.set_terminated(run.id, "FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        store.client.set_terminated(run.id)


@explained()
def close_abandoned_runs(store: Store) -> None:
    """Mark as killed the runs whose process has died. Another machine's get a week, as it cannot be asked."""
    for run in store.client.search_runs([store.experiment_id], "attributes.status = 'RUNNING'"):
        if _PROCESS in run.data.tags:
            host, process_id, born = run.data.tags[_PROCESS].rsplit(" ", 2)
            days = (time.time() - run.info.start_time / 1000) / 86_400
            gone = (
                not _is_alive(int(process_id), float(born))
                if host == socket.gethostname()
                else days > _ABANDONED_AFTER_DAYS
            )
            # It may have finished, and its process ended, since the search.
            if gone and store.client.get_run(run.info.run_id).info.status == "RUNNING":
                store.client.set_terminated(run.info.run_id, "KILLED")


def stored_config(store: Store, run_id: str) -> Json:
    """The config.json of a run, or of the study or grid that a seed or cell belongs to."""
    try:
        tags = store.client.get_run(run_id).data.tags
        if tags.get("kind") in ("seed", "cell"):
            run_id = tags[PARENT]
        with tempfile.TemporaryDirectory() as folder:
            return read_json(Path(store.client.download_artifacts(run_id, "config.json", folder)))
    except (MlflowException, OSError) as error:
        raise StichosError(
            f"This store has no run '{run_id}' with a stored config. Copy the id from summary.json or the MLflow UI, "
            "and check tracking.dir."
        ) from error


def flatten(config: Mapping[str, object], prefix: str = "") -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in config.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


def metric_keys(prefix: str, titles: Iterable[str]) -> dict[str, str]:
    """A metric's key for each title. MLflow takes letters of any script, but no marks and little punctuation."""
    keys: dict[str, str] = {}
    taken: set[str] = set()
    for title in titles:
        letters = regex.sub(r"\p{M}", "", unicodedata.normalize("NFC", title))
        key = f"{prefix}/" + "_".join("".join(c if c.isalnum() else " " for c in letters).split())[:150]
        while key in taken or key.endswith("/"):
            key += "_"
        taken.add(keys.setdefault(title, key))
    return keys


def _as_code(text: str) -> str:
    return "`{}`".format(regex.sub(r"[`\n]", "'", text))


def _is_alive(process_id: int, born: float) -> bool:
    try:
        process = psutil.Process(process_id)
        return abs(process.create_time() - born) < 5 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
