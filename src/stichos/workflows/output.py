"""The folder that a job writes to, which is never one that holds other results."""

import secrets
import time
from pathlib import Path

import regex
from filelock import FileLock

from stichos.errors import StichosError
from stichos.storage import read_json, write_json

_RECORD = ".stichos.json"
_USUAL_RESULTS = ["summary.json", "report.html", "config.json", "attribution.csv", "grid.csv", "answers.txt"]


def new_name(name: str) -> str:
    """Sorts by time, and differs between commands that start in the same second."""
    readable = regex.sub(r"[^\w]+", "_", name)[:40]
    return f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{readable}_{secrets.token_hex(2)}"


class OccupiedError(StichosError):
    """The folder holds something that must not be replaced."""


class Output:
    """`key` names the job by its settings and texts. The same job may replace its own results."""

    def __init__(self, folder: Path, key: str, overwrite: bool) -> None:
        self.folder, self.key, self.overwrite = folder.expanduser(), key, overwrite

    def check(self) -> None:
        record = self._record()
        if self.overwrite or record.get("key") == self.key:
            return
        if any((self.folder / name).exists() for name in record.get("files", _USUAL_RESULTS)):
            raise OccupiedError(self._refusal("the results of another run"))

    def prepare(self) -> None:
        """Fail now, and not after the work, if the results could not be written."""
        self.check()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                pass
        except OSError as error:
            raise StichosError(
                f"Cannot write to {self.folder} ({error.strerror}). Choose another with out=."
            ) from error

    def claim(self, names: list[str]) -> None:
        """Remove the files of the run that is being replaced, and record the ones about to be written."""
        with FileLock(self.folder / ".lock"):
            self.check()
            ours = self._record().get("files", [])
            if not self.overwrite and (taken := [n for n in names if n not in ours and (self.folder / n).exists()]):
                raise OccupiedError(self._refusal(f"a {taken[0]} that Stichos did not write"))
            for name in ours:
                path = self.folder / name
                if path.resolve().is_relative_to(self.folder.resolve()) and path.is_file():
                    path.unlink()
            write_json(self.folder / _RECORD, {"key": self.key, "files": names})

    def _record(self) -> dict:
        try:
            return read_json(self.folder / _RECORD)
        except (OSError, ValueError):
            return {}

    def _refusal(self, what: str) -> str:
        return f"{self.folder} holds {what}. Choose another folder with out=, or add overwrite=true."
