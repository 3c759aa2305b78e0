"""A list of files, as a table or as YAML."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import regex
import yaml
from pydantic import ValidationError

from stichos.corpus.downloads import is_built_in
from stichos.corpus.files import as_saved, decode, read_bytes
from stichos.corpus.settings import Entry
from stichos.corpus.tables import Row, column_key, find_column, is_comment, read_sheets
from stichos.errors import StichosError, some_of
from stichos.settings import explain_invalid
from stichos.storage import as_unicode

_COLUMNS = {
    "path": ("path", "file", "filename"),
    "role": ("role",),
    "title": ("title",),
    "author": ("author", "writer"),
    "work": ("work",),
    "range": ("range", "verses", "passage", "lines"),
    "format": ("format",),
}
_PLACE_HEADING = regex.compile(r"(?:chapter|chap|verse|line|section|range|passage|ref|reference|from|to|start|end)s?")
_DATE_HEADING = regex.compile(r"date|year|centur|fl|life|period|born|^id$")
_LIKE_A_RANGE = regex.compile(r"(?:[\p{L}\d]+\.? ){0,3}\d[\d:.]*[a-d]? ?[\p{Pd}:] ?\d[\d:.,; \p{Pd}a-d]*")
_QUOTE_IT = "Put quotation marks around a range or title with a comma in it."

Records = list[tuple[str, dict[str, Any]]]  # each with its place in the file


class _Loader(yaml.BaseLoader):
    """It leaves every value a string, so that 1:10 stays a reference and is not read as 70."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        keys = [str(key.value).casefold() for key, _ in node.value]
        if len(set(keys)) < len(keys):
            twice = next(key for key in keys if keys.count(key) > 1)
            raise StichosError(f"it has '{twice}:' twice, and YAML would keep only the last. Make them one.")
        return super().construct_mapping(node, deep)


def listed_entries(path: Path, encodings: tuple[str, ...], problems: list[str], role: str | None = None) -> list[Entry]:
    """`role` is that of every entry, whatever the list says."""
    try:
        if path.suffix.lower() in (".yaml", ".yml"):
            records = _yaml_records(path, encodings)
        else:
            records = _table_records(path, encodings, ["path"] if role else ["path", "role"])
    except StichosError as error:
        raise StichosError(f"{path}: {error}") from error
    entries = []
    for place, record in records:
        fields = {column_key(key): as_unicode(value) for key, value in record.items() if value != ""}
        try:
            entry = Entry.model_validate(fields | {"role": role or fields.get("role", "").lower()})
        except ValidationError as error:
            problems += [f"{path}, {place}: {problem}" for problem in explain_invalid(error, fields)]
            continue
        file = entry.path if is_built_in(entry.path) else str(_file(path, entry.path))
        entries.append(entry.model_copy(update={"path": file}))
    return entries


def _file(listing: Path, name: str) -> Path:
    name = name.replace("\\", "/")
    return as_saved(listing.parent / (Path(name).expanduser() if name.startswith("~/") else name))


def _yaml_records(path: Path, encodings: tuple[str, ...]) -> Records:
    try:
        content = yaml.load(decode(read_bytes(path), encodings), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise StichosError(f"it is not valid YAML ({' '.join(str(error).split())}).") from error
    if isinstance(content, dict) and (unread := [key for key in content if key != "documents"]):
        raise StichosError(f"only 'documents:' is read from it, not '{unread[0]}'. Give settings on the command line.")
    records = content.get("documents") if isinstance(content, dict) else content
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise StichosError("it must have 'documents:', a list of entries such as '- {path: a.txt, role: author}'.")
    for position, record in enumerate(records, 1):
        for key, value in record.items():
            if not isinstance(value, str):
                raise StichosError(f"in entry {position}, '{key}:' must have one value. {_QUOTE_IT}")
            if value == "" and column_key(key) not in _COLUMNS:
                raise StichosError(
                    f"in entry {position}, a comma cuts '{key}' off from what stands before it. {_QUOTE_IT}"
                )
    return [(f"entry {position}", record) for position, record in enumerate(records, 1)]


def _table_records(path: Path, encodings: tuple[str, ...], needed: list[str]) -> Records:
    tables = {}
    for sheet in read_sheets(path, encodings):
        # A row is put aside with a #, unless the file's name begins with one.
        rows = [row for row in sheet.rows if not is_comment(row[1]) or os.path.exists(_file(path, row[1][0]))]  # noqa: PTH110
        headers = (place for place, (_, cells) in enumerate(rows) if set(needed) <= _columns(cells).keys())
        if (first := next(headers, None)) is not None:
            tables[sheet.name] = rows[first:]
    if len(tables) > 1:
        raise StichosError(
            f"it has lists on several sheets ({some_of(list(tables))}). Make them one, or hide the rest."
        )
    if not tables:
        names = "column" + "s" * (len(needed) > 1) + " " + " and ".join(map(repr, needed))
        raise StichosError(f"it has no header row with the {names}. Add one.")
    (_, header), *rest = tables.popitem()[1]
    body, columns = [(number, cells) for number, cells in rest if cells != header], _columns(header)
    _refuse_unread_ranges(header, body, columns)
    return [(f"row {number}", {key: cells[index] for key, index in columns.items()}) for number, cells in body]


def _columns(header: list[str]) -> dict[str, int]:
    return {key: index for key, names in _COLUMNS.items() if (index := find_column(header, *names)) is not None}


def _refuse_unread_ranges(header: list[str], body: list[Row], columns: dict[str, int]) -> None:
    """Another part of a file would be read than the one that is meant."""
    for index, heading in enumerate(header):
        filled = [(number, cells) for number, cells in body if cells[index]]
        ranges = [(number, cells) for number, cells in filled if _LIKE_A_RANGE.fullmatch(cells[index][:200])]
        if index - 1 == columns.get("range"):
            cut = [number for number, cells in ranges if cells[index - 1] and cells[index][0].isdigit()]
            if cut and not _DATE_HEADING.search(column_key(heading)):
                raise StichosError(f"in row {cut[0]}, a comma cuts the range in two. {_QUOTE_IT}")
        if index in columns.values() or not filled:
            continue
        if not any(header[index:]) and index - 1 in columns.values():
            raise StichosError(f"row {filled[0][0]} has more cells than the header, as after a comma. {_QUOTE_IT}")
        key = column_key(heading)
        if _PLACE_HEADING.fullmatch(key) or (2 * len(ranges) > len(filled) and not _DATE_HEADING.search(key)):
            raise StichosError(
                f"the column '{heading}' seems to give a part of each file. If so, make it the one column 'range', "
                "with cells such as Isa 1-39. If not, remove it."
            )
