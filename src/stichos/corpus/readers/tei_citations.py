"""How a TEI text is cited: by its numbered divisions, its milestones, and its lines or paragraphs."""

from bisect import bisect_right
from collections import Counter

import regex

from stichos.corpus.readers.tree import Element, local_name

DIVISIONS = {"div", *(f"div{level}" for level in range(8))}
# The lines of a play are counted straight through these.
_METRICAL = regex.compile(
    r"(?:anti)?strophe|epode|mesode|proode|ephymn.*|refrain|choral|episode|anap.*|lyric|kommos|card"
)
_LABEL = regex.compile(r"\w[\w.-]{0,11}|(?=.*\d)[\w. -]{1,12}")  # not a title or a URN
_MILESTONES = ["book", "poem", "letter", "chapter", "section", "verse"]  # from the largest


def kinds_of(division: Element) -> list[str]:
    return [division.get(key, "").lower() for key in ("type", "subtype")]


class Citations:
    def __init__(self, root: Element) -> None:
        self.levels: list[tuple[Element, str]] = []
        self.milestones: dict[int, str] = {}  # by rank, since the last numbered division began
        self.counts: dict[str, int] = {}  # the last line or paragraph under each reference
        self.given: set[str] = set()  # the references that the edition itself has given so far
        self.paragraphs = 0  # that are open
        self.stanzas_are_levels = False
        marks = [one for one in root.iter("{*}l", "{*}milestone") if local_name(one) == "l" or _is_card(one)]
        self.places = {mark: place for place, mark in enumerate(marks)}
        self.numbered = [(place, mark) for place, mark in enumerate(marks) if _line_number(mark) is not None]
        firsts = Counter(
            self._division_of(mark)
            for _, mark in self.numbered
            if mark.get("n") == "1" and not _is_card(mark) and not mark.get("part")
        )
        self.stanzas_are_levels = max(firsts.values(), default=0) > 1  # each stanza begins again at line 1
        self.with_milestones = {self._division_of(one) for one in root.iter("{*}milestone") if self._rank(one) >= 0}

    def enter(self, name: str, element: Element) -> str | None:
        """The reference of the unit that begins here, if one does."""
        number = element.get("n", "").rstrip(".")
        if self.levels:
            number = number.removeprefix(f"{'.'.join(label for _, label in self.levels)}.")  # chapter 1.2 of book 1
        if self._is_level(element):
            self.levels.append((element, number))
            self.milestones = {}
            return self._prefix()
        if name == "milestone" and (rank := self._rank(element)) >= 0:
            self.milestones = {other: n for other, n in self.milestones.items() if other < rank} | {rank: number}
            return self._prefix()
        line = _line_number(element) if name == "milestone" and _is_card(element) else None
        if line and line <= (self._next_number(element) or line):  # a card may be misplaced
            self.counts[self._prefix()] = line - 1
        if name in ("p", "ab"):
            self.paragraphs += 1
            if self._division_of(element) in self.with_milestones:
                return self._prefix() if self.milestones else self._under_prefix("0")
            return self._count(element)
        # Verse that is quoted in prose is part of its paragraph.
        quoted = self.paragraphs and (
            not number or any(True for _ in element.iterancestors("{*}quote", "{*}q", "{*}cit"))
        )
        return self._count(element) if name == "l" and not quoted else None

    def leave(self, name: str, element: Element) -> None:
        self.paragraphs -= name in ("p", "ab")
        if self.levels and self.levels[-1][0] is element:
            self.levels.pop()
            self.milestones = {}

    def _count(self, element: Element) -> str:
        """Editions often number only every fifth line."""
        prefix, number = self._prefix(), _line_number(element)
        last = self.counts.get(prefix, 0)
        if element.get("n"):
            # A line such as 130b may have been moved, and the count goes on from where it was.
            self.counts[prefix] = number if number and element.get("n").isdigit() else max(last, number or 0)
            self.given.add(ref := self._under_prefix(element.get("n")))
            return ref
        # The rest of a line that two speakers share is that line, and so is one for which no number is left.
        if element.get("part", "").upper() not in ("M", "F") and not (last and last + 1 == self._next_number(element)):
            free = (later for later in range(last + 1, last + 20) if self._under_prefix(str(later)) not in self.given)
            self.counts[prefix] = last = next(free, last + 1)
        return self._under_prefix(str(last))

    def _next_number(self, line: Element) -> int | None:
        later = bisect_right(self.numbered, self.places.get(line, len(self.places)), key=lambda pair: pair[0])
        if later == len(self.numbered) or self._division_of(mark := self.numbered[later][1]) is not self._division_of(
            line
        ):
            return None
        return _line_number(mark)

    def _prefix(self) -> str:
        return ".".join([*(number for _, number in self.levels), *self.milestones.values()])

    def _under_prefix(self, number: str) -> str:
        return f"{self._prefix()}.{number}".removeprefix(".")

    def _is_level(self, element: Element) -> bool:
        name = local_name(element)
        if (name != "lg" and name not in DIVISIONS) or not _LABEL.fullmatch(element.get("n", "")):
            return False
        return self.stanzas_are_levels or (name != "lg" and not any(map(_METRICAL.fullmatch, kinds_of(element))))

    def _division_of(self, element: Element) -> Element | None:
        return next(filter(self._is_level, element.iterancestors()), None)

    def _rank(self, milestone: Element) -> int:
        """Negative for one that is no level, or only repeats a division."""
        unit = milestone.get("unit", "").lower()
        if unit not in _MILESTONES or not _LABEL.fullmatch(milestone.get("n", "")):
            return -1
        return -1 if any(unit in kinds_of(outer) for outer in milestone.iterancestors()) else _MILESTONES.index(unit)


def _is_card(milestone: Element) -> bool:
    """Perseus gives each stretch of a poem the number of its first line."""
    return milestone.get("unit") == "card"


def _line_number(element: Element) -> int | None:
    digits = regex.match(r"[0-9]{1,9}", element.get("n", ""))
    return int(digits[0]) if digits else None
