"""stylo's table_with_frequencies.txt, written and read."""

import csv
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import regex

from stichos.corpus.files import decode, read_bytes
from stichos.errors import StichosError, some_of

_FEWEST_TO_TURN = 10  # features
_WHOLE = 101  # per cent, with room for rounding
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_DECIMAL = regex.compile(r"\d+[.,]\d+")


def write_table(frequencies: pd.DataFrame) -> str:
    """Features by texts, as R's write.table does it: quoted names, spaces between, and no heading over the words."""

    def quoted(name: str) -> str:
        return '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))

    lines = [" ".join(map(quoted, frequencies.columns))]
    lines += [" ".join([quoted(word), *(f"{value:.15g}" for value in row)]) for word, *row in frequencies.itertuples()]
    return "\n".join(lines) + "\n"


def read_table(path: Path, encodings: tuple[str, ...]) -> pd.DataFrame:
    """Features by texts, in the file's order. A spreadsheet may have saved it again, with its own separators."""
    lines = decode(read_bytes(path), encodings).splitlines()
    rows = max((_rows(lines, separator) for separator in "\t; ,"), key=lambda rows: sum(map(_is_data, rows)))
    first = next((place for place, row in enumerate(rows) if place and any(map(_NUMBER.fullmatch, row[1:]))), None)
    if first is None or len(rows[first]) < 3:
        raise StichosError(
            "it is not a table of frequencies, which has the texts' names in its first row, and then a row for each "
            "word. To explore texts, name their folder."
        )
    header, body, width = rows[first - 1], rows[first:], max(map(len, rows[first:])) - 1
    if any(not row[0] or _DECIMAL.fullmatch(row[0]) for row in body):
        raise StichosError("each row must begin with its word, and have only frequencies after it.")
    if faulty := [row[0] for row in body if len(row) != width + 1 or not _is_data(row)]:
        raise StichosError(f"the row of '{faulty[0]}' must have {width} frequencies, each a number of 0 or more.")
    if len(header) not in (width, width + 1) or not all(header[-width:]):
        raise StichosError(f"it has {width} columns of numbers, and the row above them must name each.")
    values = np.array([[cell.replace(",", ".") for cell in row[1:]] for row in body], float)
    table = pd.DataFrame(values, [row[0] for row in body], header[-width:])
    if len(table) > 2 and np.allclose(table.iloc[-1], table.iloc[:-1].sum(), rtol=1e-3):
        table = table.iloc[:-1]  # a spreadsheet's totals
    # Features fall in frequency, and texts do not. In R itself the texts are the rows.
    if width >= _FEWEST_TO_TURN and _fall(table.mean()) > max(0.9, _fall(table.mean(axis=1))):
        table = table.T
    if table.sum().max() > _WHOLE:
        raise StichosError(
            f"the frequencies of {table.sum().idxmax()} add up to over 100. They must be per cent of a text's words, "
            "as plain counts would only compare the texts' lengths."
        )
    if twice := [title for title, count in Counter(table.columns).items() if count > 1]:
        raise StichosError(f"two texts are both called {some_of(twice)}. Give each its own name.")
    return table


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    try:
        rows = [list(map(str.strip, row)) for row in csv.reader(lines, delimiter=separator, escapechar="\\")]
    except csv.Error:
        return []
    return [row[: max(place for place, cell in enumerate(row, 1) if cell)] for row in rows if any(row)]


def _is_data(row: list[str]) -> bool:
    return len(row) > 1 and all(map(_NUMBER.fullmatch, row[1:]))


def _fall(means: pd.Series) -> float:
    """Spearman's correlation with the falling order."""
    ranks = means.rank(ascending=False).to_numpy()
    return float(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) if ranks.std() else 0
