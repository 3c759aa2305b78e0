"""Tables as people keep them: CSV, TSV or .xlsx, with titles, blank rows and any usual separator."""

import csv
import io
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import regex

from stichos.corpus.files import OLD_OFFICE, as_saved, decode, is_zip, read_bytes
from stichos.errors import StichosError, unreadable

# A row's number as the user's editor shows it, and its cells.
Row = tuple[int, list[str]]
MAX_COLUMNS = 1000
_DIRECTION_MARKS = regex.compile(r"[\p{Bidi_Control}\u200b\ufeff]")


@dataclass(frozen=True)
class Sheet:
    name: str  # empty for a CSV file
    rows: list[Row]


def read_sheets(path: Path, legacy_encodings: tuple[str, ...]) -> list[Sheet]:
    """The visible sheets that hold a table, from the first row with two filled cells. Titles above it are left out."""
    content = read_bytes(as_saved(path))
    if content.startswith(OLD_OFFICE):
        raise StichosError("it is an old or password-protected Office file. Save it as .xlsx or CSV.")
    sheets = []
    for sheet in _workbook(content) if is_zip(content) else [Sheet("", _text_rows(decode(content, legacy_encodings)))]:
        rows = [(number, cells) for number, cells in sheet.rows if any(cells)]
        first = next((index for index, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), None)
        if first is not None:
            width = max(len(cells) for _, cells in rows)
            if width > MAX_COLUMNS:
                raise StichosError(f"it has {width:,} columns, past the limit of {MAX_COLUMNS}. Delete the far ones.")
            sheets.append(Sheet(sheet.name, [(n, cells + [""] * (width - len(cells))) for n, cells in rows[first:]]))
    if not sheets:
        raise StichosError("it has no table of two or more columns. Part the columns with commas, semicolons or tabs.")
    return sheets


def is_comment(cells: list[str]) -> bool:
    """'#1 letter.txt' is a name, and a lone '#' heads a column of numbers."""
    return cells[0].startswith("#") and (not any(cells[1:]) or not regex.match(r"#(?:\d|$)", cells[0]))


def column_key(heading: str) -> str:
    """A heading or label without case, spaces and punctuation."""
    return regex.sub(r"[^\p{L}\d]", "", heading).casefold() or heading


def find_column(header: list[str], *names: str) -> int | None:
    keys = [column_key(heading) for heading in header]
    return next((keys.index(name) for name in names if name in keys), None)


def _text_rows(text: str) -> list[Row]:
    def parse(separator: str) -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        for cells in reader:
            if not (cells and cells[0].lower().startswith("sep=")):  # Excel's own note of the separator
                yield reader.line_num, list(map(_clean, cells))

    try:
        # The separator splits the most rows. A tie goes to the one least likely to stand inside a cell.
        rows = max((list(parse(separator)) for separator in "\t;,|"), key=lambda rows: sum(len(r[1]) > 1 for r in rows))
        return [(number, _trimmed(cells)) for number, cells in rows]
    except csv.Error as error:
        raise StichosError(f"it is not a well-formed table ({error}). Look for an unclosed quotation mark.") from error


def _workbook(content: bytes) -> list[Sheet]:
    import openpyxl

    sheets = []
    # It warns of each feature that it would not save.
    with unreadable("an .xlsx workbook"), warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # or one formatted cell far away pads every row up to it
                rows = ((number, cells) for number, cells in enumerate(sheet.values, 1) if cells)
                sheets.append(Sheet(sheet.title, [(number, _trimmed(cells)) for number, cells in rows]))
    return sheets


def _trimmed(row: Sequence[object]) -> list[str]:
    cells = [_clean(cell) if cell is not None else "" for cell in row]
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]


def _clean(cell: object) -> str:
    if isinstance(cell, float):  # as a number, verse 1.10 is 1.1, so it must not pass for a reference
        cell = int(cell) if cell.is_integer() else f"{cell} (stored as a number; format the column as text)"
    return _DIRECTION_MARKS.sub("", str(cell)).replace("\xa0", " ").strip()
