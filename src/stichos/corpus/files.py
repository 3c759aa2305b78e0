"""Finding users' files and turning them into text, within stated limits."""

import io
import zipfile
from pathlib import Path

import charset_normalizer
import regex

from stichos.errors import StichosError

MAX_FILE_BYTES = 256 * 2**20
MAX_FOLDER_DEPTH = 16
_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}


def visible_files(folder: Path, depth: int = 0) -> list[Path]:
    """Every file below a folder in natural order, without hidden files and Office's lock files."""
    if depth > MAX_FOLDER_DEPTH:
        raise StichosError(f"{folder}: folders nest more than {MAX_FOLDER_DEPTH} deep. Look for a link in a loop.")
    files = []
    for path in sorted(folder.iterdir(), key=_natural_order):
        if not (path.name.startswith((".", "~$")) or path.name.endswith("~") or path.name.lower() in _SYSTEM_FILES):
            files += visible_files(path, depth + 1) if path.is_dir() and not is_text_fabric(path) else [path]
    return files


def is_text_fabric(path: Path) -> bool:
    return (path / "otype.tf").is_file()


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise StichosError("there is no such file. Check the path.")
    try:
        _refuse_past_limit(path.stat().st_size)
        content = path.read_bytes()
        if is_zip(content):
            _refuse_past_limit(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    except (OSError, zipfile.BadZipFile) as error:
        raise StichosError(f"it cannot be read ({error}). Check its permissions, or save it again.") from error
    return content


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def decode(content: bytes, legacy_encodings: tuple[str, ...]) -> str:
    """Unicode or one of the language's legacy encodings. Among all code pages, a guess is too often wrong."""
    candidates = ["utf_8", "utf_16", "utf_32", *legacy_encodings]
    # Pointed Hebrew and decomposed Greek look like noise to the library, but bytes are not valid Unicode by chance.
    matches = charset_normalizer.from_bytes(content, cp_isolation=candidates, threshold=float("inf"))
    plausible = [one for one in matches if one.encoding not in legacy_encodings or one.chaos < 1]
    match = min(plausible, key=lambda one: one.encoding in legacy_encodings, default=None)
    if match is None or "\0" in (text := str(match)):
        raise StichosError(
            "it is not text, or its encoding is not one of this language's. Check language=, or save it as UTF-8."
        )
    return text.removeprefix("\ufeff")


def _refuse_past_limit(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise StichosError(f"it holds {size >> 20} MB, past the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")


def _natural_order(path: Path) -> tuple[list[str], str]:
    return [part.zfill(12) if part.isdigit() else part for part in regex.split(r"(\d+)", path.name.lower())], path.name
