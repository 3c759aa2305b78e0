"""Plain text, and the lines of any other format that has no references of its own."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count, repeat

import regex

from stichos.corpus.books import CANON, book_name
from stichos.corpus.readers.furniture import remove_furniture
from stichos.corpus.reading import Omission, Reading

_BOOK = r"(?:\d[ .]?)?\p{L}[\p{L}\p{M}]*+(?:[ ._]{1,2}\p{L}[\p{L}\p{M}]*+){0,2}"
_REFERENCED, _NUMBERED = (
    regex.compile(
        rf"[\s\p{{Cf}}]*+[\[(]?(?P<book>{book})?[\s.]{{0,2}}"
        r"(?P<numbers>\d{1,9}(?:[:.,]\d{1,9}|\t\d{1,9}(?=\t)){0,8}[a-d]?)[\]).:]?(?:\s+(?P<text>.*)|$)",
        regex.DOTALL,
    )
    for book in (_BOOK, "(?!)")
)
_HEBREW_NUMBERS = regex.compile(r"\p{Cf}*+(?:[א-ת]++ ){0,3}\K([א-ת\"'׳״]{1,4})[:,]([א-ת\"'׳״]{1,4})(?=\s)")
_NUMERALS = dict(zip("אבגדהוזחטיכלמנסעפצק", [*range(1, 10), *range(10, 101, 10)], strict=True))
_SPACES = " \t\xa0\u2002\u2003\u2009\u3000"  # not the form feed, which marks a new page
_LONGEST_TITLE = 100  # words; more than this above the first reference is text
_LONGEST_TITLE_LINE = 25


def read_lines(lines: list[str], omitted: Sequence[Omission] = ()) -> Reading:
    """A unit is a line. Its reference is its number, unless most lines begin with a reference of their own.

    `omitted` is what the caller has left out, with lines for units.
    """
    lines = list(map(str.strip, lines, repeat(_SPACES)))
    left_out = Reading(omitted=list(omitted))
    remove_furniture(lines, left_out)
    filled = list(map(str.strip, lines))
    numbers, kept = list(compress(count(1), filled)), list(filter(None, filled))
    reading, starts = _read_referenced(kept, numbers) or (Reading(list(map(str, numbers)), kept), numbers)
    reading.omitted += [replace(one, unit=max(0, bisect_right(starts, one.unit + 1) - 1)) for one in left_out.omitted]
    return reading


def hebrew_number(letters: str) -> int:
    return sum(_NUMERALS.get(letter, 0) for letter in letters)


def _read_referenced(lines: list[str], numbers: list[int]) -> tuple[Reading, list[int]] | None:
    """With the number of each unit's first line."""
    sample = lines[:: max(1, len(lines) // 200)]
    heads = [head for head in map(_head, sample) if head]
    # Verses that run over several lines are known only by a chapter and a verse.
    is_wrapped = 2 * len(heads) <= len(sample)
    if is_wrapped:
        heads = list(filter(_is_chapter_and_verse, heads))
        if len(heads) < max(3, len(sample) / 6):
            return None
    # Prose may begin 'about 12 men', which is a reference only where the references all look like that.
    bare_numbers = 2 * sum(head["numbers"].isdigit() for head in heads) > len(heads)
    books = {head["book"] for head in heads} if 2 * sum(bool(head["book"]) for head in heads) > len(heads) else set()
    if bare_numbers and 2 * len(books) > len(heads):
        return None
    reading, starts = Reading(), list[int]()
    for place, (line, head) in enumerate(zip(lines, map(_head, lines), strict=True)):
        if head and head["book"] and not books and _is_prose(head, bare_numbers):
            head = _NUMBERED.match(line)
        if head and is_wrapped and not _is_chapter_and_verse(head):
            head = None
        if head and (not head["numbers"].isdigit() or (bare_numbers and bool(head["book"]) == bool(books))):
            ref = _reference(head["book"], head["numbers"])
            if not reading.refs:
                _read_opening(reading, lines[:place], ref)
                starts += [1] * len(reading.refs)
            reading.add(ref, head["text"] or "")
            starts += [numbers[place]] * (len(reading.refs) - len(starts))
        elif reading.refs:
            reading.add(reading.refs[-1], line)
    title = sum(len(one.text.split()) for one in reading.omitted)
    return (reading, starts) if reading.refs and title <= _LONGEST_TITLE else None


def _read_opening(reading: Reading, lines: list[str], first_ref: str) -> None:
    """What stands above the first reference is a title, or else a first section, which often goes unnumbered."""
    stem, number = regex.fullmatch(r"(.*?)(\d+)[a-d]?", first_ref).groups()
    for place, line in enumerate(lines):
        is_title = len(line.split()) <= _LONGEST_TITLE_LINE
        if int(number) == 2:  # the first section is here
            heads_it = line.isupper() or line.istitle() or (not place and len(line.split()) < 6 and line[-1].isalnum())
            is_title &= heads_it and place < len(lines) - 1
        if reading.refs or not is_title:
            reading.add(f"{stem}{max(0, int(number) - 1)}", line)
        else:
            reading.drop("lines above the first reference", line)


def _is_prose(head: regex.Match, bare_numbers: bool) -> bool:
    """'6 Seth lived 105 years' is verse 6, and names no book like '1 Sam'. Nor does 'about 3,000 men'."""
    is_verse = bare_numbers and head["book"][0].isdigit()
    return book_name(head["book"]) not in CANON and bool(is_verse or regex.search(r",\d{3}$", head["numbers"]))


def _is_chapter_and_verse(head: regex.Match) -> bool:
    return ":" in head["numbers"] and (not head["book"] or book_name(head["book"]) in CANON)


def _head(line: str) -> regex.Match | None:
    if letters := _HEBREW_NUMBERS.match(line):
        line = (
            f"{line[: letters.start()]}{hebrew_number(letters[1])}:{hebrew_number(letters[2])}{line[letters.end() :]}"
        )
    return _REFERENCED.match(line)


def _reference(book: str | None, numbers: str) -> str:
    numbers = numbers.replace("\t", ":")
    if book is None:
        return numbers
    name = book_name(book)
    return f"{name}.{regex.sub('[:,]', '.', numbers)}" if name in CANON else f"{book} {numbers}"
