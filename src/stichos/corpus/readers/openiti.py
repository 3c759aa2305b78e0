"""OpenITI mARkdown."""

import regex

from stichos.corpus.reading import Reading

_PAGE = regex.compile(r"PageV(\d{1,9})P(\d{1,9})[AB]?")
_SIGNS = regex.compile(r"^(?:#|~~)|\bms[A-Z]?\d+\b|Milestone\d+|@[A-Z]+\d*@?|%~%|\$[A-Z_]+\$|<[^<>]*=[^<>]*>|</\w+>")
# ### | is a heading. ### $ and ### @ open a biography, an article or an event, whose text starts on that line.
_STRUCTURE = regex.compile(r"(?:# *)??### *(?P<entry>[$@]+(?:[A-Z_]+\$| ?RAW\b)?)?")
_NOT_THE_AUTHORS = regex.compile(r"\| *(?:EDITOR|PARATEXT|APPENDIX) *\|")


def read_openiti(text: str) -> Reading:
    """A unit is a printed page, whose marker stands at its end."""
    reading, page = Reading(), list[str]()
    header, end, body = text.partition("#META#Header#End#")
    if not end:
        header, body = "", text
    reading.drop("the header", header)
    section = why = None

    def end_page(ref: str) -> None:
        if words := " ".join(page).split():
            reading.add(ref, " ".join(words))
        page.clear()

    for line in body.split("\n"):
        if structure := _STRUCTURE.match(line):
            section = "editorial matter" if _NOT_THE_AUTHORS.search(line) else None
            why, line = section or (None if structure["entry"] else "headings"), line[structure.end() :]
        else:
            why = "the header" if line.startswith("#META#") else section
        parts = _PAGE.split(_SIGNS.sub(" ", line))
        for words, volume, number in zip(parts[::3], [*parts[1::3], "0"], [*parts[2::3], "0"], strict=True):
            if why:
                reading.drop(why, regex.sub(r"[#|]", " ", words), len(reading.refs))
            else:
                page.append(words)
            if int(number):  # page 0 stands for one whose number is lost
                end_page(f"{int(volume)}.{int(number)}")
    end_page("end")
    return reading
