"""Files that appear whole or not at all, and hold only plain data."""

import dataclasses
import functools
import hashlib
import json
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from stichos.errors import StichosError

FORMAT_VERSION = 2

Json = dict[str, Any]  # the content of a JSON file, such as summary.json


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


def as_text_cell(cell: object) -> object:
    """So that no spreadsheet runs it as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(errors="surrogateescape"))  # as in paths, without a UTF-8 locale


def write_json(path: Path, content: Json) -> None:
    valid = json.loads(json.dumps(content), parse_constant=lambda _: None)  # JSON has no NaN
    write_text(path, json.dumps({"format_version": FORMAT_VERSION, **valid}, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Json:
    return _known_format(json.loads(path.read_bytes()), path)


def save(path: Path, value: object, compress: bool = False) -> None:
    """Write dataclasses, settings and JSON values to an .npz file: arrays as they are, the rest as one JSON entry."""
    arrays: dict[str, Any] = {}

    def set_aside(item: object) -> object:
        if not isinstance(item, np.ndarray):
            return _fields(item)
        arrays[name := f"array{len(arrays)}"] = item
        return {"$array": name}

    outline = json.dumps({"format_version": FORMAT_VERSION, "data": value}, default=set_aside)
    with replacing(path) as scratch:
        write = np.savez_compressed if compress else np.savez
        write(scratch, outline=np.frombuffer(outline.encode(), np.uint8), **arrays)


def load[Stored](path: Path, kind: type[Stored]) -> Stored:
    return typed(load_plain(path)[1], kind)


def load_plain(path: Path) -> tuple[int, Any]:
    """A file's format version, and its content as dicts, lists and arrays."""
    with np.load(path, allow_pickle=False) as stored:
        outline = json.loads(
            stored["outline"].tobytes(), object_hook=lambda item: stored[item["$array"]] if "$array" in item else item
        )
    return _known_format(outline, path)["format_version"], outline["data"]


def typed[Stored](plain: object, kind: type[Stored]) -> Stored:
    """Check plain data against the fields of a type, and build it."""
    return _adapter(kind).validate_python([plain])[0]  # type: ignore[arg-type]


def digest(*parts: Any) -> str:
    """A fingerprint of anything that can be saved."""

    def plain(item: object) -> object:
        return hashlib.sha256(item.tobytes()).hexdigest() if isinstance(item, np.ndarray) else _fields(item)

    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=plain).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _fields(item: Any) -> object:
    if isinstance(item, np.generic):
        return item.item()
    if isinstance(item, BaseModel):
        return item.model_dump()
    return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}


@functools.cache
def _adapter(kind: Any) -> TypeAdapter:
    # In a list, because pydantic takes no config for a bare dataclass.
    return TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))


def _known_format(content: Json, path: Path) -> Json:
    if content.get("format_version", 0) > FORMAT_VERSION:
        raise StichosError(
            f"{path} was written by a newer Stichos (format {content['format_version']}; this release reads up to "
            f"{FORMAT_VERSION}). Upgrade Stichos to open it."
        )
    return content
