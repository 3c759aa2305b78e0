"""Formats with running text on each line: plain text, Tesserae and OpenITI mARkdown."""

import regex

from stichos.corpus.books import CANON, book_name
from stichos.corpus.document import Reading

_REFERENCED = regex.compile(
    r"[\s\p{Cf}]*[\[(]?(?P<book>(?:\d[ .]?)?\p{L}[\p{L}\p{M}]*(?:[ ._]{1,2}\p{L}[\p{L}\p{M}]*){0,2})?[\s.]{0,2}"
    r"(?P<numbers>\d+(?:[:.,]\d+|\t\d+(?=\t))*[a-d]?)[\]).:]?(?:\s+(?P<text>.*)|$)"
)
_HEBREW_NUMBERS = regex.compile(r"(?<=^\p{Cf}*(?:[א-ת]+ ){0,3})([א-ת\"'׳״]{1,4})[:,]([א-ת\"'׳״]{1,4})(?=\s)")
_NUMERALS = dict(zip("אבגדהוזחטיכלמנסעפצק", [*range(1, 10), *range(10, 101, 10)], strict=True))
_LONGEST_TITLE = 100  # words; more than this above the first reference is text
_OPENITI_PAGE = regex.compile(r"PageV(\d+)P(\d+)[AB]?")
_OPENITI_SIGNS = regex.compile(r"^(?:#|~~)|\bms[A-Z]?\d+\b|Milestone\d+|@[A-Z]+\d*@?|%~%|\$[A-Z_]+\$")


def read_plain(text: str) -> Reading:
    """A unit is a line. Its reference is its number, unless most lines begin with a reference of their own."""
    if "\xad" in text:  # a soft hyphen at a line's end joins a word
        text = regex.sub(r"\xad *\n *(\S+) *", r"\1\n", text)
    numbered = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    lines = [line for _, line in numbered]
    return _read_referenced(lines) or Reading([str(number) for number, _ in numbered], lines)


def _read_referenced(lines: list[str]) -> Reading | None:
    sample = lines[:: max(1, len(lines) // 200)]
    heads = [head for head in map(_head, sample) if head]
    if 2 * len(heads) <= len(sample):
        return None
    # Prose may begin 'about 12 men', which is a reference only where the references all look like that.
    bare_numbers = 2 * sum(head["numbers"].isdigit() for head in heads) > len(heads)
    books = {head["book"] for head in heads} if 2 * sum(bool(head["book"]) for head in heads) > len(heads) else set()
    if bare_numbers and 2 * len(books) > len(heads):
        return None
    reading = Reading()
    for line in lines:
        head = _head(line)
        if head and (not head["numbers"].isdigit() or (bare_numbers and bool(head["book"]) == bool(books))):
            reading.add(_reference(head["book"], head["numbers"]), head["text"] or "")
        else:
            _continue_unit(reading, line)
    return reading if reading.dropped.total() <= _LONGEST_TITLE else None


def _head(line: str) -> regex.Match | None:
    def in_digits(match: regex.Match) -> str:
        return ":".join(str(sum(_NUMERALS.get(letter, 0) for letter in part)) for part in match.groups())

    return _REFERENCED.match(_HEBREW_NUMBERS.sub(in_digits, line, count=1))


def read_tesserae(text: str) -> Reading:
    reading = Reading()
    for line in text.split("\n"):
        if head := regex.match(r"\s*<([^<>]*)>(.*)", line):
            reading.add(head[1].strip(), head[2].strip())
        elif line.strip():
            _continue_unit(reading, line)
    return reading


def read_openiti(text: str) -> Reading:
    """A unit is a printed page, whose marker stands at its end."""
    reading = Reading()
    header, end, body = text.partition("#META#Header#End#")
    if not end:
        header, body = "", text
    reading.drop("the header", header)
    kept = []
    in_editorial_section = False
    for line in body.split("\n"):
        if line.startswith("###"):
            in_editorial_section = "|EDITOR|" in line
        if in_editorial_section or line.startswith(("###", "#META#")):
            reading.drop("headings and editorial matter", regex.sub(r"[#|]", "", line))
            kept += [marker[0] for marker in _OPENITI_PAGE.finditer(line)]
        else:
            kept.append(_OPENITI_SIGNS.sub(" ", line))
    parts = _OPENITI_PAGE.split(" ".join(kept))
    refs = [f"{int(volume)}.{int(page)}" for volume, page in zip(parts[1::3], parts[2::3], strict=True)]
    for ref, page in zip([*refs, "end"], parts[::3], strict=True):
        if page.strip():
            reading.add(ref, " ".join(page.split()))
    return reading


def _reference(book: str | None, numbers: str) -> str:
    numbers = numbers.replace("\t", ":")
    if book is None:
        return numbers
    name = book_name(book)
    return f"{name}.{regex.sub('[:,]', '.', numbers)}" if name in CANON else f"{book} {numbers}"


def _continue_unit(reading: Reading, line: str) -> None:
    if reading.refs:
        reading.add(reading.refs[-1], line)
    else:
        reading.drop("lines above the first reference", line)
