"""The JSON in which Sefaria exports a text: lists within lists, under named parts if the book has any."""

import json
from collections.abc import Iterator

from stichos.corpus.books import CANON, book_name
from stichos.corpus.readers.html import without_tags
from stichos.corpus.reading import Reading
from stichos.errors import StichosError, unreadable


def read_sefaria(text: str) -> Reading:
    with unreadable("JSON"):
        export = json.loads(text, parse_int=str)
        if not isinstance(export, dict) or not isinstance(export.get("text"), list | dict) or "he" in export:
            raise StichosError("it is JSON, but not a book as Sefaria's 'Download Text' gives it. Save it as text.")
        segments = list(_segments(export["text"], [], []))
    book, reading = book_name(str(export.get("title", ""))), Reading()
    by_folio = str(export.get("sectionNames")).startswith("['Daf'")
    for names, numbers, segment in segments:
        place = list(map(str, numbers))
        if by_folio and numbers:  # the Talmud's pages are 1a, 1b, 2a
            place[0] = f"{(numbers[0] + 1) // 2}{'ba'[numbers[0] % 2]}"
        ref = ".".join([book, *place]) if book in CANON and not names else " ".join([*names, ".".join(place)]).strip()
        reading.add(ref or "1", without_tags(segment, reading, len(reading.refs)))
    return reading


def _segments(node: object, names: list[str], numbers: list[int]) -> Iterator[tuple[list[str], list[int], str]]:
    if isinstance(node, dict):
        for name, part in node.items():
            yield from _segments(part, [*names, name] if name else names, numbers)
    elif isinstance(node, list):
        for number, part in enumerate(node, 1):
            yield from _segments(part, names, [*numbers, number])
    elif isinstance(node, str) and node.strip():
        yield names, numbers, node
