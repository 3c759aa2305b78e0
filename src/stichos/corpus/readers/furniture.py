"""The lines of a printed or downloaded text that are not its author's: running heads, notes and a site's notices."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

import regex

from stichos.text.tokenise import lines_with

SITE_FOOTER = "a site's footer"
_GUTENBERG_START = regex.compile(
    r"(?i)\*{3}\s*START OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG|\*END\W*THE SMALL PRINT"
)
_GUTENBERG_END = regex.compile(r"(?i)[*\s]*END OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG")
_CREDIT = regex.compile(
    r"(?i)(?:this )?(?:e-?(?:text|book) )?(?:was )?(?:produced|prepared|transcribed|scanned) (?:by|from)\b"
)
_NOTE = regex.compile(r"(?i)\[(?:illustration|footnote|sidenote|transcriber|editor.s note)\b")
_LICENCE_LINES = 1000
_LONGEST_NOTE = 100  # lines
_LONGEST_HEAD = 80  # characters
_PAGE_NUMBER = regex.compile(r"\W*+(?P<number>\d{1,4})\W*+(?P<title>\D*)|(?P<title>\D*)(?P<number>\d{1,4})\W*")
_FEWEST_PAGES = 3
_ODD_START, _DIGIT = regex.compile(r"[\d\[\f—–-]"), regex.compile(r"\d")


def furniture(lines: list[str]) -> dict[int, str]:
    """Each such line's place, with what it is. The lines are stripped of all white space but form feeds."""
    found = dict.fromkeys(_site_credit(lines), SITE_FOOTER)
    found |= dict.fromkeys(_gutenberg(lines), "Project Gutenberg's header and licence")
    # Only the edges of the lines are searched, to find the few that are worth a closer look.
    starts, ends = ("\n".join(map(itemgetter(edge), lines)) for edge in (slice(2), slice(-2, None)))
    odd = sorted({*lines_with(_ODD_START, starts), *lines_with(_DIGIT, ends)})
    odd = [place for place in odd if lines[place][0] in "[\f" or len(lines[place]) < _LONGEST_HEAD]
    heads = [*_numbered_heads(lines, odd), *_page_edges(lines, [place for place in odd if lines[place][0] == "\f"])]
    notes = _bracketed_notes(lines, [place for place in odd if lines[place][0] == "["])
    return dict.fromkeys(heads, "running heads") | dict.fromkeys(notes, "notes") | found


def _gutenberg(lines: list[str]) -> Iterator[int]:
    starts = [
        place for place, line in enumerate(lines[:_LICENCE_LINES]) if "*" in line and _GUTENBERG_START.search(line)
    ]
    if starts:
        start = starts[-1]
        if not lines[start].endswith("*") and lines[start + 1 : start + 2] and lines[start + 1].endswith("***"):
            start += 1  # a long title runs on
        yield from range(start + 1)
        if (first := _neighbour(lines, start, 1)) is not None and _CREDIT.match(lines[first]):
            paragraph = lines[first : first + 6]
            yield from range(first, first + (paragraph.index("") if "" in paragraph else 1))
    last = range(starts[-1] if starts else max(0, len(lines) - _LICENCE_LINES), len(lines))
    ends = (place for place in last if "utenberg" in lines[place].lower() and _GUTENBERG_END.match(lines[place]))
    yield from range(next(ends, len(lines)), len(lines))


def _site_credit(lines: list[str]) -> range:
    """A short last paragraph that ends with a web address or a notice of copyright."""
    last = _neighbour(lines, len(lines), -1)
    if not last or len(lines[last]) > 2 * _LONGEST_HEAD or not regex.search(r"(?i)https?://|\bwww\.|©", lines[last]):
        return range(0)
    gaps = (place + 1 for place in range(last - 1, max(0, last - 5), -1) if not lines[place])
    first = next(gaps, last)
    return range(first if len(" ".join(lines[first:]).split()) <= 25 else last, last + 1)


def _bracketed_notes(lines: list[str], places: list[int]) -> Iterator[int]:
    for first in filter(lambda place: _NOTE.match(lines[place]), places):
        depth = 0
        for place, line in enumerate(lines[first : first + _LONGEST_NOTE], first):
            if (depth := depth + line.count("[") - line.count("]")) <= 0:
                yield from range(first, place + line.endswith("]"))
                break


def _numbered_heads(lines: list[str], places: list[int]) -> list[int]:
    """Titles that recur with rising page numbers. Unlike 'Chapter 3', they cut into sentences, or skip a number."""
    numbered: list[tuple[int, int, str]] = []  # place, page and title
    for place in places:
        line = lines[place]
        if not (line[:3].strip("\f[(-–— ")[:1].isdigit() or line[-3:].strip(".])-–— ")[-1:].isdigit()):
            continue
        if head := _PAGE_NUMBER.fullmatch(line):
            # The number may have a line to itself.
            for near in [place] if _title(head["title"]) else [_neighbour(lines, place, step) for step in (-1, 1)]:
                if near is not None and len(lines[near]) < _LONGEST_HEAD and (title := _title(lines[near])):
                    numbered.append((near, int(head["number"]), title))
    by_title = defaultdict(list)
    for place, page, title in numbered:
        by_title[title].append((place, page))
    heads: dict[int, int] = {}
    for own in by_title.values():
        steps = [(page - before, place - above) for (above, before), (place, page) in pairwise(own)]
        turns = [step for step, distance in steps if step in (1, 2) and distance > step]
        cuts = sum(_is_inside_sentence(lines, place) for place, _ in own)
        if turns and 2 * len(turns) >= len(steps) and (4 * cuts >= len(own) or 1 not in turns):
            heads |= dict(own)
    if len(heads) < _FEWEST_PAGES:
        return []
    # A short chapter has its title at the head of one page only.
    strays = [
        place
        for (above, before, _), (place, page, _), (below, after, _) in zip(
            numbered, numbered[1:], numbered[2:], strict=False
        )
        if above in heads
        and below in heads
        and (before + 1, after - 1) == (page, page)
        and regex.search(r"\d", lines[place])
    ]
    return [*heads, *strays]


def _page_edges(lines: list[str], breaks: list[int]) -> Iterator[int]:
    """Where form feeds part the pages, a head is what neighbouring ones have as their first or last line."""
    for step in (1, -1) if breaks else ():
        by_title = defaultdict(list)
        for page, edge in enumerate([0, *breaks] if step == 1 else [*breaks, len(lines)]):
            place = _neighbour(lines, edge - (step == 1), step)
            if place is not None and not _title(lines[place]):  # a page number alone
                place = _neighbour(lines, place, step)
            if place is not None and len(lines[place]) < 2 * _LONGEST_HEAD:
                by_title[_title(lines[place])].append((place, page))
        for own in by_title.values():
            close = sum(page - before <= 2 and place != above for (above, before), (place, page) in pairwise(own))
            if close and 2 * close >= len(own) - 1:
                yield from (place for place, _ in own)


def _title(line: str) -> str:
    return regex.sub(r"\b[ivxl]+\b|\P{L}", "", line).casefold()


def _neighbour(lines: list[str], place: int, step: int) -> int | None:
    """The nearest line with anything on it, if one is near."""
    near = range(place + step, min(len(lines), place + 12) if step == 1 else max(-1, place - 12), step)
    return next((other for other in near if lines[other].strip()), None)


def _is_inside_sentence(lines: list[str], place: int) -> bool:
    above, below = _neighbour(lines, place, -1), _neighbour(lines, place, 1)
    goes_on = below is not None and lines[below][0].islower()
    has_no_case = below is not None and unicodedata.category(lines[below][0]) == "Lo"
    return goes_on or (
        above is not None and bool(regex.search(r"[,¬-]$" if not has_no_case else r"[\p{L}\p{M},،]$", lines[above]))
    )
