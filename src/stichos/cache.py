"""Work that is done once and shared by every run on this machine."""

import functools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

import stichos
from stichos.storage import digest, file_digest, load, save, write_text

_deferred: ContextVar[list[Path] | None] = ContextVar("deferred", default=None)


def cache_folder() -> Path:
    return Path(os.environ.get("STICHOS_CACHE") or platformdirs.user_cache_dir("stichos")).expanduser().resolve()


@functools.cache
def code_version(*packages: str) -> str:
    """Names the release and the source of some subpackages, so that an update from git also counts as new."""
    root = Path(stichos.__file__).parent
    sources = [path for package in packages for path in sorted((root / package).rglob("*.py"))]
    return digest(stichos.__version__, [file_digest(path) for path in sources])


def entry(kind: str, *key: Any) -> Path:
    """The folder for one piece of work, named after everything that the work depends on."""
    return cache_folder() / kind / digest(*key)


def cached_file(path: Path, build: Callable[[Path], None]) -> Path:
    """Return `path`, after `build` has written it if it is missing, unfinished or damaged."""
    with _lock(path.parent):
        if not is_sound(path):
            path.parent.mkdir(exist_ok=True)
            scratch = path.with_name(f"unfinished-{path.name}")
            try:
                build(scratch)
                write_text(_checksum(path), file_digest(scratch))
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)
    return path


def cached[Stored](path: Path, kind: type[Stored], build: Callable[[], Stored]) -> Stored:
    with _lock(path.parent):
        return load(cached_file(path, lambda scratch: save(scratch, build())), kind)


def read[Stored](path: Path, kind: type[Stored]) -> Stored | None:
    with _lock(path.parent):
        return load(path, kind) if is_sound(path) else None


def write(path: Path, value: object) -> None:
    cached_file(path, lambda scratch: save(scratch, value))


def is_sound(path: Path) -> bool:
    with _lock(path.parent):
        checksum = _checksum(path)
        return path.is_file() and checksum.is_file() and checksum.read_bytes() == file_digest(path).encode()


def discard(folders: Iterable[Path]) -> None:
    """Remove entries whose work is safely stored elsewhere."""
    if (deferred := _deferred.get()) is not None:
        deferred += folders
        return
    for folder in folders:
        with _lock(folder):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def deferring_discards() -> Iterator[list[Path]]:
    """Within the block, `discard` only adds to the list that this yields."""
    folders: list[Path] = []
    token = _deferred.set(folders)
    try:
        yield folders
    finally:
        _deferred.reset(token)


def _lock(folder: Path) -> FileLock:
    """Beside the entry, which may be discarded under it. A thread that holds it may take it again."""
    return FileLock(f"{folder}.lock", is_singleton=True)


def _checksum(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
