"""The folder that a job writes to, which is never one that holds other results."""

import secrets
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import regex
from filelock import FileLock

from stichos.errors import StichosError, some_of
from stichos.storage import Json, file_digest, read_json, write_json

_RECORD = ".stichos.json"
_STUDY_TABLES = "attribution rivals chunks sections evidence"
_TABLES = {
    "train": f"{_STUDY_TABLES} shared_passages confusion distances zeta",
    "evaluate": _STUDY_TABLES,
    "partition": "grid assignments features marks disagreements differences",
    "divide": "sections assignments splits best_split marks agreement",
    "explore": "texts groups distances frequencies loadings zeta cross_validation predictions edges nodes",
    "pan": "problems cross_validation",
    "sweep": "settings comparison",
    "inspect": "dropped",
}
_OTHER_FILES = {"train": ["table_with_frequencies.txt"], "pan": ["answers.txt"], "inspect": ["words/*.txt"]}
_OTHER_FILES["explore"] = ["table_with_frequencies.txt", "tree.nwk", "consensus.nwk"]
_REPORT = ["summary.json", "config.json", "report.html", "methods.txt", "references.bib", "editions.csv"]
_REPORT += ["figures/*.svg", "figures/*.png", "figures/*.pdf"]


def new_name(name: str) -> str:
    """Sorts by time, and differs between commands that start in the same second."""
    readable = regex.sub(r"[^\w]+", "_", name)[:40]
    return f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{readable}_{secrets.token_hex(2)}"


class OccupiedError(StichosError):
    """The folder holds something that must not be replaced."""


class Output:
    """`key` names the job by its settings and texts. The same job may replace its own results, unless edited."""

    def __init__(self, folder: Path, kind: str, key: str, overwrite: bool) -> None:
        self.folder, self.kind, self.key, self.overwrite = folder.expanduser(), kind, key, overwrite

    def check(self) -> None:
        if self.overwrite:
            return
        record = self._record()
        ours = [name for name in record["files"] if (self.folder / name).is_file()]
        if ours and record.get("key") != self.key:
            raise OccupiedError(self._refusal("the results of another run"))
        if edited := [name for name in ours if not self._is_unedited(name, record)]:
            raise OccupiedError(self._refusal(f"{some_of(edited)}, edited since the last run"))
        patterns = [f"{name}.csv" for name in _TABLES[self.kind].split()] + _OTHER_FILES.get(self.kind, [])
        found = (
            path for pattern in patterns + _REPORT * (self.kind != "inspect") for path in self.folder.glob(pattern)
        )
        if foreign := sorted({path.relative_to(self.folder).as_posix() for path in found} - set(ours)):
            raise OccupiedError(self._refusal(f"{some_of(foreign)}, which Stichos did not write"))

    def prepare(self) -> None:
        """Fail now, and not after the work, if the results could not be written."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                self.check()
        except OSError as error:
            raise StichosError(
                f"Cannot write to {self.folder} ({error.strerror}). Choose another with out=."
            ) from error

    def publish(self, write: Callable[[Path], None], amending: bool = False) -> list[str]:
        """Put what `write` makes in place of the earlier results, once it is whole.

        Nobody's own work is replaced: it is renamed, and the new names are returned.
        """
        with FileLock(self.folder / ".lock"):
            record, scratch = self._record(), self.folder / ".unfinished"
            if record["files"] and record.get("key") != self.key and not self.overwrite:
                self.check()  # another job has finished here meanwhile
            shutil.rmtree(scratch, ignore_errors=True)
            try:
                write(scratch)
                return self._move_in(scratch, record, amending)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)

    def _move_in(self, scratch: Path, record: Json, amending: bool) -> list[str]:
        new = {
            path.relative_to(scratch).as_posix(): [file_digest(path)] for path in scratch.rglob("*") if path.is_file()
        }
        old: dict[str, list[str]] = {}
        root, renamed = self.folder.resolve(), []
        for name in sorted({*new, *([] if amending else record["files"])}):
            path = self.folder / name
            if not path.exists() or not (name in new or path.parent.resolve().is_relative_to(root)):
                continue
            if name in record["files"] and self._is_unedited(name, record):
                old[name] = [file_digest(path)]
            else:
                renamed.append(path.rename(path.with_stem(f"{path.stem}.{new_name('kept')}")).name)
        kept = record["files"] if amending else {}
        # If the moves are cut short, both the old files and the new are still known to be ours.
        self._write_record(kept | {name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name in sorted(new, key=lambda name: name == "summary.json"):
            (self.folder / name).parent.mkdir(exist_ok=True)
            (scratch / name).replace(self.folder / name)
        for name in old.keys() - new.keys():
            (self.folder / name).unlink()
        self._write_record(kept | new)
        return renamed

    def _is_unedited(self, name: str, record: Json) -> bool:
        path, summary = self.folder / name, self.folder / "summary.json"
        if isinstance(record["files"], dict):
            return path.is_file() and file_digest(path) in record["files"][name]
        # Format 1 recorded only the names, and wrote the summary last.
        return summary.exists() and path.stat().st_mtime <= summary.stat().st_mtime

    def _record(self) -> Json:
        try:
            return {"files": {}} | read_json(self.folder / _RECORD)
        except OSError, ValueError:
            return {"files": {}}

    def _write_record(self, digests: dict[str, list[str]]) -> None:
        write_json(self.folder / _RECORD, {"key": self.key, "files": digests})

    def _refusal(self, what: str) -> str:
        return f"{self.folder} holds {what}. Choose another folder with out=, or add overwrite=true."
