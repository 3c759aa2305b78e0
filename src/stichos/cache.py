"""Work that is done once and shared by every run on this machine."""

import functools
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

import stichos
from stichos.storage import Data, digest, file_digest, load_data, save_data, write_text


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
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not is_sound(path):
            scratch = path.with_name(f"unfinished-{path.name}")
            try:
                build(scratch)
                write_text(_checksum(path), file_digest(scratch))
                scratch.replace(path)
            finally:
                scratch.unlink(missing_ok=True)
    return path


def cached_data(path: Path, build: Callable[[], Data]) -> Data:
    return load_data(cached_file(path, lambda scratch: save_data(scratch, build())))


def is_sound(path: Path) -> bool:
    return path.is_file() and _checksum(path).is_file() and _checksum(path).read_bytes() == file_digest(path).encode()


def discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def _checksum(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")
