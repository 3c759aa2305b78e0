"""Finding users' files and turning them into text, within stated limits."""

import io
import os
import zipfile
from contextlib import suppress
from itertools import chain
from math import inf
from pathlib import Path

import regex
from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding, iana_name

from stichos.errors import StichosError
from stichos.storage import as_unicode

MAX_FILE_BYTES = 256 * 2**20
MAX_FOLDER_DEPTH = 16
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # how .doc, .xls and any password-protected Office file begin
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_AS_BROWSERS_READ = {"latin_1": "cp1252", "gb2312": "gb18030"}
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
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise StichosError(f"it cannot be read ({error}). Check its permissions, or save it again.") from error
    return content


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def decode(content: bytes, legacy_encodings: tuple[str, ...]) -> str:
    """Unicode, or the encoding that the file declares, or one of the language's. Any other guess is too often wrong."""
    declared = any_specified_encoding(content)
    named = [_AS_BROWSERS_READ.get(declared, declared)] if declared else []
    legacy = list(map(iana_name, legacy_encodings))
    # Pointed Hebrew and decomposed Greek look like noise to the library, but bytes are not valid Unicode by chance.
    found = from_bytes(content, cp_isolation=_UNICODE + named + legacy, threshold=inf, preemptive_behaviour=False)
    unicode, certain = (
        [one for one in found if set(own) & set(one.could_be_from_charset)] for own in (_UNICODE, named)
    )
    match = next(chain(unicode, certain, (one for one in found if one.chaos < 1)), None)
    if not unicode:
        _refuse_damaged_utf_8(content)
    text = str(match).strip("\0")  # a download may be padded with them
    if match is None or text.count("\0") > len(text) / 20:
        raise StichosError(
            "it is not text, or its encoding is not one of this language's. Check language=, or save it as UTF-8."
        )
    return text.replace("\0", " ").removeprefix("\ufeff")


def as_saved(path: Path) -> Path:
    """The file that a typed path names. A Mac saves names decomposed, and a list may hold them either way."""
    if os.path.exists(path) or path.parent == path:  # noqa: PTH110 (unlike Path's, it takes a name of any length)
        return path
    folder, name = as_saved(path.parent), as_unicode(path.name)
    with suppress(OSError, ValueError):
        return next((one for one in folder.iterdir() if as_unicode(one.name) == name), folder / path.name)
    return folder / path.name


def _refuse_damaged_utf_8(content: bytes) -> None:
    """Under a code page, its good letters would turn into others."""
    text = content.decode(errors="replace")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise StichosError(f"it is UTF-8 with a damaged character in line {line}. Type that one again, and save it.")


def _refuse_past_limit(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise StichosError(f"it holds {size >> 20} MB, past the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")


def _natural_order(path: Path) -> tuple[list[str], str]:
    return [part.zfill(12) if part.isdigit() else part for part in regex.split(r"(\d+)", path.name.lower())], path.name
