"""PDF files with a text layer.

pdfminer gives the glyphs, and we make the lines. A PDF has Hebrew and Arabic in the order of drawing, and the
libraries' own lines come out with words or letters reversed, or broken at each vowel point.
"""

import io
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import regex

from stichos.corpus.readers.plain import read_lines
from stichos.corpus.reading import Reading
from stichos.errors import StichosError, unreadable

_RIGHT_TO_LEFT = regex.compile(r"[\p{L}&&[\u0590-\u08ff\ufb1d-\ufeff]]", regex.V1)
_POINTS = regex.compile(r"[\p{M}&&[\u0590-\u08ff\ufb1e]]+", regex.V1)
_WORD_GAP = 0.15  # of the type's size
_SMALL = 0.92  # of the size of the main text


@dataclass(frozen=True, slots=True)
class _Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float


def read_pdf(content: bytes) -> Reading:
    with unreadable("a PDF"):
        pages = list(_pages(content))
    glyphs = [glyph for page, _ in pages for glyph in page]
    scanned = sum(has_picture and len(page) < 40 for page, has_picture in pages)  # a scan may have a library's stamp
    if not glyphs or 4 * scanned > len(pages):
        raise StichosError("it is a scan: a PDF of pictures, without text. Have OCR software read it first.")
    if 50 * sum(glyph.text.startswith("(cid:") for glyph in glyphs) > len(glyphs):
        raise StichosError("its fonts do not say which letters they draw. Have OCR software read it, or find the text.")
    if 10 * len(regex.findall(r"[\u0900-\u109f]", "".join(glyph.text for glyph in glyphs))) > len(glyphs):
        raise StichosError("a PDF does not keep the letters of an Indic script in their order. Use the text itself.")
    usual_size = Counter(round(glyph.size, 1) for glyph in glyphs).most_common(1)[0][0]
    lines, notes = list[str](), Reading()
    for page, _ in pages:
        own = list(_lines(_with_initials(page, usual_size)))
        top_of_notes = _top_of_notes(own, usual_size)
        for line in own:
            if line[0].baseline <= top_of_notes:
                notes.drop("notes", _text(line), len(lines))
            else:
                lines.append(_text(line))
        lines.append("\f")
    return read_lines(lines[:-1], notes.omitted)


def _pages(content: bytes) -> Iterator[tuple[list[_Glyph], bool]]:
    """Each page's glyphs, and whether it has a picture."""
    from pdfminer.converter import PDFPageAggregator
    from pdfminer.layout import LTChar, LTContainer, LTImage
    from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
    from pdfminer.pdfpage import PDFPage

    def flattened(item: Any) -> list[Any]:
        return [leaf for child in item for leaf in flattened(child)] if isinstance(item, LTContainer) else [item]

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    device = PDFPageAggregator(resources := PDFResourceManager())
    for page in PDFPage.get_pages(io.BytesIO(content)):
        PDFPageInterpreter(resources, device).process_page(page)
        items = flattened(device.get_result())
        letters = (item for item in items if isinstance(item, LTChar) and item.upright)
        # A glyph of no width that names no letter is a point that is drawn apart from its letter.
        named = (one for one in letters if one.width > 0.05 * one.size or not one.get_text().startswith("(cid:"))
        glyphs = (_Glyph(_POINTS.sub("", one.get_text()), one.x0, one.x1, one.matrix[5], one.size) for one in named)
        yield [glyph for glyph in glyphs if glyph.text.strip("\0")], any(isinstance(item, LTImage) for item in items)


def _with_initials(glyphs: list[_Glyph], usual_size: float) -> list[_Glyph]:
    """A dropped capital goes to the first of the lines that stand beside it."""
    large = [glyph for glyph in glyphs if glyph.size > 1.8 * usual_size and glyph.text.isupper()]
    for initial in large[:3]:
        beside = (
            glyph
            for glyph in glyphs
            if glyph.size < initial.size and -1 < glyph.baseline - initial.baseline < initial.size
            if -1 < glyph.left - initial.right < usual_size
        )
        if first := max(beside, key=lambda glyph: (glyph.baseline, -glyph.left), default=None):
            joined = replace(first, text=initial.text + first.text)
            glyphs = [joined if glyph is first else glyph for glyph in glyphs if glyph is not initial]
    return glyphs


def _lines(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """In the order of drawing, which follows the columns."""
    line: list[_Glyph] = []
    for glyph in glyphs:
        if line and abs(glyph.baseline - line[0].baseline) > 0.7 * max(glyph.size, line[0].size):
            yield line
            line = []
        line.append(glyph)
    if line:
        yield line


def _top_of_notes(lines: list[list[_Glyph]], usual_size: float) -> float:
    """Notes are in small type below all the main text, and the first begins with its number or sign."""
    small = [max(glyph.size for glyph in line) < _SMALL * usual_size for line in lines]
    main = [line[0].baseline for line, is_small in zip(lines, small, strict=True) if not is_small and len(line) > 8]
    below = (line for line in lines if line[0].baseline < min(main, default=0))
    marked = (
        line[0].baseline
        for line in below
        if regex.match(r"\s*[\[(]?(?:[\d*†‡]|[b-z][ .)]|a[.)]|a ?\p{Lu}).*\p{L}", _text(line))
    )
    return max(marked, default=float("-inf"))


def _text(line: list[_Glyph]) -> str:
    if _RIGHT_TO_LEFT.search(letters := "".join(glyph.text for glyph in line)):
        line = _in_reading_order(line, 2 * len(_RIGHT_TO_LEFT.findall(letters)) > len(regex.findall(r"\p{L}", letters)))
    largest, parts = max(line, key=lambda glyph: glyph.size), [line[0].text]
    for before, glyph in pairwise(line):
        if glyph.text == before.text and abs(glyph.left - before.left) < 0.05 * glyph.size:
            continue  # drawn twice, to look bold
        gap = max(before.left - glyph.right, glyph.left - before.right)
        is_raised = glyph.size < 0.8 * largest.size and glyph.baseline > largest.baseline + 0.2 * largest.size
        parts += [" " * (gap > _WORD_GAP * glyph.size), " " if is_raised else glyph.text]  # the mark of a note
    return regex.sub(r"\(cid:\d+\)", "", "".join(parts))


def _in_reading_order(line: list[_Glyph], from_the_right: bool) -> list[_Glyph]:
    """Across the page in the line's own direction, with each stretch in the other direction turned round."""
    line = sorted(line, key=lambda glyph: glyph.left + glyph.right, reverse=from_the_right)
    kinds = "".join("R" if _RIGHT_TO_LEFT.search(one.text) else "L" if one.text.isalnum() else " " for one in line)
    for stretch in regex.finditer("L(?: *L)*" if from_the_right else "R(?: *R)*", kinds):
        line[stretch.start() : stretch.end()] = reversed(line[stretch.start() : stretch.end()])
    return line
