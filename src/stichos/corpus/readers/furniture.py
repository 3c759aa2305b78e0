"""What a printed or downloaded text has that is not its author's: running heads, notes and a site's notices."""

from collections.abc import Iterator

import regex

from stichos.corpus.readers.running_heads import LONGEST_HEAD, neighbour, running_heads
from stichos.corpus.reading import Reading

SITE_FOOTER = "a site's footer"
_GUTENBERG_START = regex.compile(
    r"(?i)\*{3}\s*START OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG|\*END\W*THE SMALL PRINT"
)
_GUTENBERG_END = regex.compile(r"(?i)[*\s]*END OF (?:TH\w+ )?(?:COPYRIGHTED )?PROJECT GUTENBERG")
_CREDIT = regex.compile(
    r"(?i)(?:this )?(?:e-?(?:text|book) )?(?:was )?(?:produced|prepared|transcribed|scanned) (?:by|from)"
    r" (?:an?\b|the\b|images|(?-i:\p{Lu}))"
)
_NOTE = regex.compile(r"(?i)\[(?:illustration|footnote|sidenote|transcriber|editor.s note)\b")
_MARK = regex.compile(r"\[(?:P[Gg]|Page)\.? \w+\]|(?<=\p{Ll}\p{P}?)\[[A-Z]\](?!\p{L})")  # of a page or a footnote
_LICENCE_LINES = 1000
_LONGEST_NOTE = 100  # lines


def remove_furniture(lines: list[str], reading: Reading) -> None:
    """Take it out of the lines, and record it in `reading`. The lines are stripped of all space but form feeds."""
    found = dict.fromkeys(running_heads(lines), "running heads")
    found |= dict.fromkeys(_shamela_notes(lines), "notes")
    found |= dict.fromkeys(_site_credit(lines), SITE_FOOTER)
    found |= dict.fromkeys(_gutenberg(lines), "Project Gutenberg's header and licence")
    for place, why in found.items():
        reading.drop(why, lines[place], place)
        lines[place] = ""
    for place in [place for place, line in enumerate(lines) if "[" in line]:
        _remove_bracketed_notes(lines, place, reading)


def _gutenberg(lines: list[str]) -> Iterator[int]:
    starts = [
        place for place, line in enumerate(lines[:_LICENCE_LINES]) if "*" in line and _GUTENBERG_START.search(line)
    ]
    if starts:
        start = starts[-1]
        if not lines[start].endswith("*") and lines[start + 1 : start + 2] and lines[start + 1].endswith("***"):
            start += 1  # a long title runs on
        yield from range(start + 1)
        if (first := neighbour(lines, start, 1)) is not None and _CREDIT.match(lines[first]):
            paragraph = lines[first : first + 6]
            yield from range(first, first + (paragraph.index("") if "" in paragraph else 1))
    last = range(starts[-1] if starts else max(0, len(lines) - _LICENCE_LINES), len(lines))
    ends = (place for place in last if "utenberg" in lines[place].lower() and _GUTENBERG_END.match(lines[place]))
    yield from range(next(ends, len(lines)), len(lines))


def _site_credit(lines: list[str]) -> range:
    """A short last paragraph that ends with a web address or a notice of copyright."""
    last = neighbour(lines, len(lines), -1)
    if not last or len(lines[last]) > 2 * LONGEST_HEAD or not regex.search(r"(?i)https?://|\bwww\.|©", lines[last]):
        return range(0)
    gaps = (place + 1 for place in range(last - 1, max(0, last - 5), -1) if not lines[place])
    first = next(gaps, last)
    return range(first if len(" ".join(lines[first:]).split()) <= 25 else last, last + 1)


def _remove_bracketed_notes(lines: list[str], first: int, reading: Reading) -> None:
    reading.drop("notes", " ".join(_MARK.findall(lines[first])), first)
    lines[first] = _MARK.sub("", lines[first])
    for note in reversed(list(_NOTE.finditer(lines[first]))[:_LONGEST_NOTE]):
        rest, depth = [lines[first][note.start() :], *lines[first + 1 : first + _LONGEST_NOTE]], 0
        for offset, bracket in ((n, one) for n, line in enumerate(rest) for one in regex.finditer(r"[\[\]]", line)):
            depth += 1 if bracket[0] == "[" else -1
            if not depth:
                reading.drop("notes", " ".join([*rest[:offset], rest[offset][: bracket.end()]]), first)
                lines[first : first + offset + 1] = [lines[first][: note.start()], *[""] * offset]
                lines[first + offset] += " " + rest[offset][bracket.end() :]
                break


def _shamela_notes(lines: list[str]) -> Iterator[int]:
    """Al-Maktaba al-Shamila puts a page's notes under a rule, and the page's number under them."""
    for rule in (place for place, line in enumerate(lines) if line == "_" * 10) if "_" * 10 in lines else ():
        notes = lines[rule + 1 : rule + _LONGEST_NOTE]
        if notes and regex.match(r"\W*+\d++\W++\p{Arabic}|= ?\p{Arabic}", notes[0]):
            ends = (place for place, line in enumerate(notes) if regex.fullmatch(r"|\W*\d+ ?/ ?\d+\W*", line))
            yield from range(rule, rule + 1 + next(ends, len(notes)))
