"""A list of files, as a table or as YAML."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import regex
import yaml
from pydantic import ValidationError

from stichos.corpus.books import CANON
from stichos.corpus.downloads import is_built_in
from stichos.corpus.files import as_saved, decode, read_bytes
from stichos.corpus.references import parse_point
from stichos.corpus.settings import Entry
from stichos.corpus.tables import Row, column_key, find_column, is_comment, read_sheets
from stichos.errors import StichosError, about, some_of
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
    "group": ("group", "class"),
    "edition": ("edition", "credit", "credits"),
}
_PLACE_HEADING = regex.compile(r"chap|vers|line|section|range|passage|^(?:ref|reference|from|to|start|end)s?$")
_OTHER_HEADING = regex.compile(r"date|year|centur|floruit|life|period|born|^id$|count|number|total|version")
_NUMBERS = regex.compile(r"\d[\d\s:.,;\p{Pd}a-d]*")
_YEARS = regex.compile(r"\d{3,4}(?: ?\p{Pd} ?\d{2,4})?")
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
    with about(path):
        if path.suffix.lower() in (".yaml", ".yml"):
            records = _yaml_records(path, encodings)
        else:
            records = _table_records(path, encodings, ["path"] if role else ["path", "role"])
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
        headers = (place for place, (_, cells) in enumerate(sheet.rows) if set(needed) <= _columns(cells).keys())
        if (first := next(headers, None)) is not None:
            tables[sheet.name] = sheet.rows[first:]
    if len(tables) > 1:
        raise StichosError(
            f"it has lists on several sheets ({some_of(list(tables))}). Make them one, or hide the rest."
        )
    if not tables:
        names = "column" + "s" * (len(needed) > 1) + " " + " and ".join(map(repr, needed))
        raise StichosError(f"it has no header row with the {names}. Add one.")
    (_, header), *rest = tables.popitem()[1]
    columns = _columns(header)
    body = [(number, cells) for number, cells in rest if cells != header and not _is_put_aside(path, cells, columns)]
    _refuse_unread_ranges(header, body, columns)
    return [(f"row {number}", {key: cells[index] for key, index in columns.items()}) for number, cells in body]


def _columns(header: list[str]) -> dict[str, int]:
    return {key: index for key, names in _COLUMNS.items() if (index := find_column(header, *names)) is not None}


def _is_put_aside(listing: Path, cells: list[str], columns: dict[str, int]) -> bool:
    """With a #, unless the file's name or its title begins with one."""
    if columns.get("title") == 0 and regex.match(r"#\S", cells[0]):
        return False
    return is_comment(cells) and not os.path.exists(_file(listing, cells[0]))  # noqa: PTH110


def _refuse_unread_ranges(header: list[str], body: list[Row], columns: dict[str, int]) -> None:
    """Another part of a file would be read than the one that is meant."""
    for index, heading in enumerate(header):
        key, filled = column_key(heading), {number: cells for number, cells in body if cells[index]}
        if not filled or _OTHER_HEADING.search(key):
            continue
        numbers = [number for number, cells in filled.items() if _NUMBERS.fullmatch(cells[index])]
        not_years = [number for number in numbers if not _YEARS.fullmatch(filled[number][index])]
        if index - 1 == columns.get("range") and (cut := [row for row in not_years if filled[row][index - 1]]):
            raise StichosError(f"in row {cut[0]}, a comma seems to cut the range in two. {_QUOTE_IT}")
        if (
            index == columns.get("range")
            and key in ("verses", "lines")
            and all(c[index].isdecimal() for c in filled.values())
        ):
            raise StichosError(f"the column '{heading}' may be a count or a range. Rename it 'count' or 'range'.")
        if index in columns.values():
            continue
        if not any(header[index:]) and index - 1 in columns.values():
            raise StichosError(f"row {min(filled)} has more cells than the header, as after a comma. {_QUOTE_IT}")
        spans = any(regex.search(r"[\p{Pd}:]", filled[row][index]) for row in not_years)
        if spans or (numbers and _PLACE_HEADING.search(key)) or any(_is_passage(c[index]) for c in filled.values()):
            raise StichosError(
                f"the column '{heading}' seems to give a part of each file. If so, make it the one column 'range', "
                "with cells such as Isa 1-39. If not, remove it."
            )


def _is_passage(cell: str) -> bool:
    """Such as Isa 40, or Gen 1:1-Gen 2:3."""
    points = [parse_point(part) for part in regex.split(r"[\p{Pd};,]", cell[:200])]
    return all(point and point.numbers for point in points) and points[0] is not None and points[0].book in CANON
