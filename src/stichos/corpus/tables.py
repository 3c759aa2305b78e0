"""Tables as people keep them: CSV, TSV or .xlsx, with titles, blank rows and any usual separator."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import regex

from stichos.corpus.files import decode, is_zip, read_bytes
from stichos.errors import StichosError

# A row's number as the user's editor shows it, and its cells.
Row = tuple[int, list[str]]
_DIRECTION_MARKS = regex.compile(r"[\p{Bidi_Control}\u200b\ufeff]")


def read_table(path: Path, legacy_encodings: tuple[str, ...]) -> list[Row]:
    """The rows that have two or more filled cells or follow one that has. Titles above the table are left out."""
    content = read_bytes(path)
    rows = _sheet_rows(content) if is_zip(content) else _text_rows(decode(content, legacy_encodings))
    rows = [(number, cells) for number, cells in rows if any(cells) and not cells[0].startswith("#")]
    first = next((index for index, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), None)
    if first is None:
        raise StichosError("it has no table of two or more columns. Part the columns with commas, semicolons or tabs.")
    width = max(len(cells) for _, cells in rows)
    return [(number, cells + [""] * (width - len(cells))) for number, cells in rows[first:]]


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
                yield reader.line_num, [_clean(cell) for cell in cells]

    try:
        # The separator splits the most rows. A tie goes to the one least likely to stand inside a cell.
        return max((list(parse(separator)) for separator in "\t;,|"), key=lambda rows: sum(len(r[1]) > 1 for r in rows))
    except csv.Error as error:
        raise StichosError(f"it is not a well-formed table ({error}). Look for an unclosed quotation mark.") from error


def _sheet_rows(content: bytes) -> list[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    except (KeyError, OSError, ValueError, SyntaxError) as error:
        raise StichosError("it is not an .xlsx workbook. Save it as .xlsx or CSV.") from error
    sheets = [
        [(number, [_clean(cell) for cell in cells]) for number, cells in enumerate(sheet.values, 1)]
        for sheet in book.worksheets
    ]
    return max(sheets, key=lambda rows: sum(sum(map(bool, cells)) > 1 for _, cells in rows))


def _clean(cell: object) -> str:
    if isinstance(cell, float):  # as a number, verse 1.10 is 1.1, so it must not pass for a reference
        cell = int(cell) if cell.is_integer() else f"{cell} (stored as a number; format the column as text)"
    return "" if cell is None else _DIRECTION_MARKS.sub("", str(cell)).replace("\xa0", " ").strip()
