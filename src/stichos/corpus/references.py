"""References as scholars type them, such as `Gen 1:1-2:4a`, resolved against a text's own."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from stichos.corpus.books import book_name
from stichos.corpus.citations import CitationIndex
from stichos.errors import StichosError

_POINT = regex.compile(
    r"(?P<book>(?:\d[\s.]*)?\p{L}[^\d]*?)??[\s.]*(?:(?P<numbers>\d{1,9}(?:\s*[:.,]\s*\d{1,9})*)(?P<part>[a-d]?)[α-δ]?)?\.?",
    regex.IGNORECASE,
)
_DASH = regex.compile(r"(?<=\d[a-dα-δ]*)\s*\p{Pd}\s*", regex.IGNORECASE)
_FIRST_NUMBER = r"\s*(?:\d[\s.]*(?=\p{L}))?\D*\d+"
_COMMA_FIRST, _COMMA_NEXT = regex.compile(rf"{_FIRST_NUMBER},\d"), regex.compile(f"{_FIRST_NUMBER},")
_MONTH = "(?:jan|feb|m[aä]r|mrz|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE_OR_TIME = regex.compile(
    rf"(?i)\d:\d\d:00\b|\d ?[ap]m\b|\d+/\d+/\d+|\d{{4}}-\d\d-\d\d|\d\d\.\d\d\.\d{{4}}"
    rf"|\d(?:-|\. ?){_MONTH}\b|\b{_MONTH}-\d"
)
_LONGEST = 200  # characters in one reference
_book_name = functools.cache(book_name)


@dataclass(frozen=True)
class Point:
    book: str
    numbers: tuple[int, ...]
    part: str = ""  # 'a' for the first half of a verse


@dataclass(frozen=True)
class Span:
    units: range
    starts_midway: bool = False
    ends_midway: bool = False


def parse_point(text: str) -> Point | None:
    match = _POINT.fullmatch(text.strip()) if len(text) < _LONGEST else None
    if match is None or not (match["book"] or match["numbers"]):
        return None
    numbers = tuple(map(int, regex.findall(r"\d+", match["numbers"] or "")))
    return Point(_book_name(match["book"] or ""), numbers, (match["part"] or "").lower())


class ReferenceIndex:
    """Finds the units of a text that a book, chapter, verse or range stands for."""

    def __init__(self, refs: Sequence[str]) -> None:
        self.refs = refs
        self.extents: dict[tuple[str, tuple[int, ...]], list[int]] = {}
        points = list(map(parse_point, refs))
        for unit, point in enumerate(points):
            if point:
                for depth in range(len(point.numbers) + 1):
                    self.extents.setdefault((point.book, point.numbers[:depth]), [unit, unit])[1] = unit
        is_regular = all(point and point.numbers and not point.part for point in points)
        self.citations = None if is_regular else CitationIndex(refs)
        self.repeated = {parse_point(ref.removesuffix(" (2)")) for ref in refs if ref.endswith(" (2)")}
        self.only_lines = all(ref.isdecimal() for ref in refs)
        self.levels = max((len(numbers) for _, numbers in self.extents), default=0)
        self.books = {book for book, _ in self.extents}

    def spans(self, text: str) -> list[Span]:
        """Resolve `Gen 1:1-2:4a; 5:1-28, 30`. An item takes what it leaves out from the one before it."""
        text = regex.sub(r"\p{Cf}", "", text).strip()
        if _DATE_OR_TIME.search(text):
            raise StichosError(
                f"'{text}' is a date or a time: a spreadsheet turns 1:1 into a time, and 1-5 into a date. "
                "Format the column as text, and type it again"
            )
        spans, previous = list[Span](), None
        for group in filter(str.strip, text.split(";")):
            for position, item in enumerate(self._items(group)):
                span, previous = self._span(item.strip(), previous, continues=position > 0)
                # Then a comma was not what it seemed: Gen 6, 5-8.
                if (
                    position
                    and ":" not in group
                    and self.levels > 1
                    and _COMMA_NEXT.match(group)
                    and span.units[0] < spans[-1].units[0]
                ):
                    raise _unclear(group)
                spans.append(span)
        return spans

    def units(self, text: str) -> list[int]:
        return sorted({unit for span in self.spans(text) for unit in span.units})

    def _items(self, group: str) -> list[str]:
        """In German usage a comma parts chapter from verse, and a full stop one verse from the next: Gen 6,5-8.22."""
        if not regex.search(r"\d[a-dα-δ]*(?::|\.\s*)\d|,\s", group):
            return [group]
        if self.levels < 2 or regex.search(r"\d:\d", group) or not _COMMA_FIRST.match(group):
            return group.split(",")
        chapters = regex.split(r",\s+", group)
        if self.levels > 2 or not all(map(_COMMA_FIRST.match, chapters)):
            raise _unclear(group)
        return [item for chapter in chapters for item in regex.split(r"(?<=\d[a-dα-δ]*)\.\s*(?=\d)", chapter)]

    def _span(self, text: str, previous: Point | None, continues: bool) -> tuple[Span, Point | None]:
        if self.citations:
            above = ".".join(map(str, previous.numbers[:-1])) if continues and previous and text.isdecimal() else ""
            if units := self.citations.units(f"{above}.{text}" if above else text):
                return Span(units), parse_point(self.refs[units[-1]])
        ends = _DASH.split(text)
        books = [parse_point(end) for end in regex.split(r"\p{Pd}", text)]
        if len(books) == 2 and all(one and one.book and one.book in self.books for one in books):  # Gen-Deut
            ends = regex.split(r"\p{Pd}", text)
        first = self._complete(ends[0], previous, continues)
        last = self._complete(ends[-1], first, continues=True) if len(ends) > 1 else first
        start, stop = self._extent(first, text)[0], self._extent(last, text)[1] + 1
        if len(ends) > 2 or start >= stop:
            raise StichosError(f"'{text}' does not run forwards from one place to another")
        return Span(range(start, stop), first.part not in ("", "a"), last.part != ""), last

    def _complete(self, text: str, previous: Point | None, continues: bool) -> Point:
        point = parse_point(text)
        if point is None:
            raise StichosError(f"'{text}' is not a reference like {self.refs[0]}")
        if point.book:
            return point
        if previous is None:
            if len(self.books) > 1 and "" not in self.books:
                raise StichosError(f"'{text}' names no book, and the text has several")
            return Point(min(self.books, default=""), point.numbers, point.part)
        inherited = previous.numbers[: max(0, len(previous.numbers) - len(point.numbers))] if continues else ()
        return Point(previous.book, inherited + point.numbers, point.part)

    def _extent(self, point: Point, text: str) -> list[int]:
        book = "" if self.books == {""} else point.book  # a text that names no book is the book that is meant
        if point.book and point.numbers and self.only_lines:
            raise StichosError(f"'{text}' names a book, but the text has no references, only numbered lines")
        if Point(book, point.numbers) in self.repeated:
            raise StichosError(f"'{text}' is ambiguous: the text has that reference more than once")
        if (book, point.numbers) not in self.extents:
            raise StichosError(f"'{text}' is not in the text, which runs from {self.refs[0]} to {self.refs[-1]}")
        return self.extents[book, point.numbers]


def _unclear(group: str) -> StichosError:
    return StichosError(f"'{group.strip()}' is ambiguous in its commas. Write it like 6:5-8, 22; 7")


def ref_range(first: str, last: str) -> str:
    return first if first == last else f"{first}–{last}"
