"""Files that appear whole or not at all, and hold only plain data."""

import hashlib
import json
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from stichos.errors import StichosError

FORMAT_VERSION = 1

# Nested dicts and lists of JSON values, with NumPy arrays at any depth of the dicts.
Data = dict[str, Any]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def as_unicode(name: str) -> str:
    """A file name or argument as text. macOS decomposes names, and without a UTF-8 locale they hold surrogates."""
    return unicodedata.normalize("NFC", name.encode(errors="surrogateescape").decode(errors="replace"))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(errors="surrogateescape"))  # as in paths, without a UTF-8 locale


def write_json(path: Path, content: Data) -> None:
    write_text(path, json.dumps({"format_version": FORMAT_VERSION, **content}, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Data:
    return _known_format(json.loads(path.read_bytes()), path)


def save_data(path: Path, data: Data) -> None:
    """Write an .npz file: the arrays as they are, and everything else as one JSON entry."""
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        arrays[name := f"array{len(arrays)}"] = array
        return {"$array": name}

    outline = json.dumps({"format_version": FORMAT_VERSION, "data": data}, default=set_aside)
    with replacing(path) as scratch:
        np.savez(scratch, outline=np.frombuffer(outline.encode(), np.uint8), **arrays)


def load_data(path: Path) -> Data:
    with np.load(path, allow_pickle=False) as stored:
        outline = json.loads(
            stored["outline"].tobytes(), object_hook=lambda item: stored[item["$array"]] if "$array" in item else item
        )
    return _known_format(outline, path)["data"]


def digest(*parts: Any) -> str:
    """A fingerprint of JSON values and arrays."""
    text = json.dumps(parts, sort_keys=True, default=lambda array: hashlib.sha256(array.tobytes()).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _known_format(content: Data, path: Path) -> Data:
    if content.get("format_version", 0) > FORMAT_VERSION:
        raise StichosError(
            f"{path} was written by a newer Stichos (format {content['format_version']}; this release reads up to "
            f"{FORMAT_VERSION}). Upgrade Stichos to open it."
        )
    return content
