"""USFM Bibles, and USX, which is the same as XML."""

import io
from xml.etree import ElementTree

import regex

from stichos.corpus.books import book_name
from stichos.corpus.readers.tree import Element, Walker, parse_xml, reasons
from stichos.corpus.reading import Reading
from stichos.errors import unreadable

# The styles of paragraphs that hold scripture: prose, poetry, lists and a psalm's title. All others are the editor's.
_SCRIPTURE = regex.compile(r"(?:p|m|po|pr|cls|pmo|pm|pmc|pmr|pi|mi|nb|pc|ph|b|q|qr|qc|qm|qd|lh|li|lf|lim|d)\d?")
_NUMBERS_AND_REFERENCES = {"va", "vp", "ca", "rq", "ior", "fm"}


class Usx(Walker):
    not_text = reasons(notes="note figure sidebar")

    def __init__(self) -> None:
        super().__init__()
        self.book = self.chapter = ""
        self.in_verse = self.in_heading = False

    def why_left_out(self, name: str, element: Element) -> str | None:
        style = element.get("style", "")
        if name == "para" and not _SCRIPTURE.fullmatch(style) and element.find("verse") is None:
            return "headings and introductions"
        if name == "char" and style in _NUMBERS_AND_REFERENCES:
            return "notes"
        return super().why_left_out(name, element)

    def enter(self, name: str, element: Element) -> None:
        if name == "book":
            self._end_verse()
            self.book = book_name(element.get("code", ""))
        elif name == "chapter" and element.get("number"):
            self._end_verse()
            self.chapter = element.get("number")
        elif name == "verse" and element.get("number"):
            if self.in_verse:  # or else a psalm's title goes with its first verse
                self.end_unit()
            first = regex.split(r"\W", element.get("number"))[0]  # of 1-2
            self.ref, self.in_verse = ".".join(filter(None, [self.book, self.chapter, first])), True
        if name in ("para", "verse"):  # with no \p after a heading, the next verse is inside it
            self.in_heading = name == "para" and not _SCRIPTURE.fullmatch(element.get("style", ""))
        if name == "para" and element.get("style") == "d" and self.in_verse:
            self.end_unit()
            self.in_verse = False
        if name in ("para", "verse", "cell", "optbreak"):
            self.text.append(" ")

    def leave(self, name: str, element: Element) -> None:
        self.in_heading &= name != "para"

    def write(self, text: str, parent: Element) -> None:
        if parent.tag == "book" or self.in_heading or not (self.in_verse or self.chapter):
            self.drop("headings and introductions", text)
        else:
            self.text.append(text)

    def _end_verse(self) -> None:
        self.end_unit()
        self.chapter, self.in_verse = "", False


def read_usfm(text: str) -> Reading:
    from usfmtc import USX

    walker = Usx()
    for book in filter(str.strip, regex.split(r"(?m)^(?=\\id\s)", text)):  # the parser takes one at a time
        with unreadable("USFM"):
            tree = ElementTree.tostring(USX.fromUsfm(io.StringIO(book)).getroot())
        walker.read(parse_xml(tree))
    return walker.reading
