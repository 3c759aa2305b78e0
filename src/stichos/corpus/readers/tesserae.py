"""The Tesserae Project's files, in which each line begins with a <reference>."""

from collections import Counter

import regex

from stichos.corpus.readers.html import unescape
from stichos.corpus.reading import Reading

# Two lines in a row whose references begin alike, and have a space or a stop in them, as an HTML tag has not.
OPENING = r"\A\s*+(?:.*+\n\s*+){0,3}<(\w[^<>=\n .]*+[ .])[^<>=\n]++>.*+\n\s*+<\1[^<>=\n]++>"
_LINE = regex.compile(r"\s*+<([^<>]*+)>(.*)")
_SUMMARY = regex.compile(
    r"(?i)[ .\d](?:hypothesis|arg|argument(?:um)?|periocha|incipit|explicit|personae|didascalia)\b"
)
_GREETING = regex.compile(r"(?i)salutem|\bs\.$|\bs\. ?d\b|χα[ίί]")
_MISCOUNT = 5  # a reference that recurs within so many lines is a slip in counting them


def read_tesserae(text: str) -> Reading:
    lines = _lines(text)
    headings, reading = _chapter_summaries(lines), Reading()
    seen: set[tuple[str, str]] = set()
    for place, (ref, line) in enumerate(lines):
        if not ref:
            reading.drop("lines above the first reference", line)
        elif ref in headings or _SUMMARY.search(ref):
            reading.drop("summaries and headings", line)
        elif place == 0 and _is_cast_list(line):
            reading.drop("cast lists", line)
        elif (ref, line) in seen and ref != reading.refs[-1]:
            reading.drop("lines that the file has twice", line)
        else:
            seen.add((ref, line))
            reading.add(reading.refs[-1] if ref in reading.refs[-_MISCOUNT:] else ref, unescape(line))
    return reading


def _lines(text: str) -> list[tuple[str, str]]:
    if first := regex.search(r"(?m)^\s*+<(\w++[ .])", text):  # a line break may be missing before a reference
        text = regex.sub(rf"(?=<{regex.escape(first[1])}[^<>\n]*\d>)", "\n", text)
    lines, ref = [], ""
    for line in text.split("\n"):
        if head := _LINE.match(line):
            ref, line = head[1].strip(), head[2]
        if head or line.strip():
            lines.append((ref, line.strip()))
    return lines


def _chapter_summaries(lines: list[tuple[str, str]]) -> set[str]:
    """Section 0 may be a proem. Where nearly every chapter has a short one, they are an editor's summaries."""
    words = Counter[str]()
    for ref, line in lines:
        words[ref] += 1000 if _GREETING.search(line[:200]) else len(line.split())
    zeros = {ref for ref, count in words.items() if ref.endswith(".0") and count <= 40}
    return zeros if len(zeros) >= max(5, 0.8 * sum(ref.endswith(".1") for ref in words)) else set()


def _is_cast_list(line: str) -> bool:
    """Names in columns."""
    words = line.split()
    names = sum(word.istitle() or word.isupper() for word in words)
    return len(words) >= 4 and names >= 0.8 * len(words) and bool(regex.search(r"\w\s\s+\w.*\w\s\s+\w", line[:1000]))
