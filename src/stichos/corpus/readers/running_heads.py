"""The titles that a printed book has at the head or foot of its pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from statistics import median

import regex

from stichos.text.tokenise import lines_with

LONGEST_HEAD = 80  # characters
_FEWEST_PAGES = 3
_SHORTEST_PAGE = 15  # lines
_FRONT_MATTER = 2000  # lines, in which pages may have Roman numbers
_ROMAN = {
    f"{tens}{units}": 10 * ten + unit
    for ten, tens in enumerate(["", "x", "xx", "xxx", "xl", "l"])
    for unit, units in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"])
}
_NUMBER = r"(\d{1,4}|[ivxl]{1,7})"
_AT_EDGES = [regex.compile(rf"^\W*+{_NUMBER}\b"), regex.compile(rf"(?:\b|(?<=\p{{Lo}})){_NUMBER}\W*+$")]
_ROMAN_AT_EDGE = regex.compile(r"(?m)^[ivxl]{1,7}\b| [ivxl]{1,7}$")
_DIGIT, _FORM_FEED = regex.compile(r"\d"), regex.compile(r"\f")


@dataclass(frozen=True)
class _Head:
    place: int
    page: int


def running_heads(lines: list[str]) -> list[int]:
    # Only the edges of the lines are searched, which is far quicker.
    starts, ends = (_one_to_a_line(list(map(itemgetter(edge), lines))) for edge in (slice(3), slice(-3, None)))
    numbered = {*lines_with(_DIGIT, starts), *lines_with(_DIGIT, ends)}
    if 2 * len(numbered) > sum(map(bool, lines)):  # these are verses, and what recurs is a refrain
        numbered = set()
    numbered |= set(
        lines_with(
            _ROMAN_AT_EDGE, _one_to_a_line([line * (len(line) < LONGEST_HEAD) for line in lines[:_FRONT_MATTER]])
        )
    )
    short = sorted(place for place in numbered if len(lines[place]) < LONGEST_HEAD)
    return [*_by_page_numbers(lines, short), *_at_page_breaks(lines, lines_with(_FORM_FEED, starts))]


def _one_to_a_line(lines: list[str]) -> str:
    """A page's block may have a line break inside it."""
    text = "\n".join(lines)
    return text if text.count("\n") < len(lines) else "\n".join(line.replace("\n", " ") for line in lines)


def neighbour(lines: list[str], place: int, step: int) -> int | None:
    """The nearest line with anything on it, if one is near."""
    near = range(place + step, min(len(lines), place + 12) if step == 1 else max(-1, place - 12), step)
    return next((other for other in near if lines[other].strip()), None)


def _by_page_numbers(lines: list[str], places: list[int]) -> list[int]:
    by_title: dict[tuple[str, int], list[_Head]] = defaultdict(list)
    own_numbers = defaultdict(set)
    for place in places:
        for edge, found in enumerate(pattern.search(lines[place]) for pattern in _AT_EDGES):
            page = found and (int(found[1]) if found[1].isdecimal() else _ROMAN.get(found[1]))
            if not page:
                continue
            own_numbers[place].add(page)
            # The number may have a line to itself.
            for near in [place] if _title(lines[place]) else [neighbour(lines, place, step) for step in (-1, 1)]:
                if near is not None and len(lines[near]) < LONGEST_HEAD and (title := _title(lines[near])):
                    by_title[title, edge].append(_Head(near, page))
    for own in by_title.values():  # a number that stays the same is part of the title: The War of 1812
        number, times = Counter(head.page for head in own).most_common(1)[0]
        own[:] = [head for head in own if head.page != number or times < max(2, len(own) / 4)]
    heads = {head.place: head.page for own in by_title.values() if _is_running(lines, own) for head in own}
    if len(heads) < _FEWEST_PAGES:
        return []
    # A short chapter has its title on one page only, between two others.
    single = [
        place
        for above, below in pairwise(sorted(heads))
        if heads[below] - heads[above] == 2
        for place in range(above + 1, below)
        if heads[above] + 1 in own_numbers.get(place, ()) and _is_like_a_title(lines[place])
    ]
    return [*heads, *single]


def _is_running(lines: list[str], heads: list[_Head]) -> bool:
    """Whether these lines, which have one title, are heads and not 'Chapter 3' or a numbered refrain."""
    steps = [(after.page - before.page, after.place - before.place) for before, after in pairwise(heads)]
    turns = [(pages, distance) for pages, distance in steps if pages in (1, 2) and distance > pages]
    if not turns or len(turns) < len(steps) / 2:
        return False
    is_spaced_like_pages = median(distance / pages for pages, distance in turns) >= _SHORTEST_PAGE
    if not (is_spaced_like_pages or _is_like_a_title(lines[heads[0].place])):
        return False
    # Chapters neither skip a number nor begin inside a sentence.
    on_one_side = all(pages == 2 for pages, _ in turns)
    return on_one_side or sum(_is_inside_sentence(lines, head.place) for head in heads) >= len(heads) / 4


def _at_page_breaks(lines: list[str], breaks: list[int]) -> Iterator[int]:
    """Where form feeds part the pages, a head is what neighbouring ones have as their first or last line."""
    for step in (1, -1) if breaks else ():
        by_title = defaultdict(list)
        for page, edge in enumerate([0, *breaks] if step == 1 else [*breaks, len(lines)]):
            place = neighbour(lines, edge - (step == 1), step)
            if place is not None and not _title(lines[place]):  # a page number alone
                place = neighbour(lines, place, step)
            if place is not None and len(lines[place]) < 2 * LONGEST_HEAD:
                by_title[_title(lines[place])].append(_Head(place, page))
        for own in by_title.values():
            close = sum(
                after.page - before.page <= 2 and after.place != before.place for before, after in pairwise(own)
            )
            if close and close >= (len(own) - 1) / 2:
                yield from (head.place for head in own)


def _title(line: str) -> str:
    return regex.sub(r"\b[ivxl]+\b|\P{L}", "", line).casefold()


def _is_like_a_title(line: str) -> bool:
    """It has capitals, or in a script without them, few words. It is no sentence."""
    if regex.search(r"\b\p{Ll}+[.!?;,]\W*\d*\W*$", line):
        return False
    return len(regex.findall(r"\b\p{Ll}{4}", line)) < 2 and len(regex.findall(r"\p{Lo}[\p{Lo}\p{M}]*", line)) < 4


def _is_inside_sentence(lines: list[str], place: int) -> bool:
    above, below = (lines[near] if (near := neighbour(lines, place, step)) is not None else "" for step in (-1, 1))
    # In a script without capitals, only the lack of a stop can show it.
    return below[:1].islower() or bool(regex.search(r"[,،¬\-\p{Lo}]\p{M}*$", above[-10:]))
