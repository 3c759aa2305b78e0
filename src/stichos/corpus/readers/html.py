"""Web pages, and plain text that has kept some of a page's tags."""

from html import unescape as _unescape
from html.entities import html5
from typing import ClassVar

import regex
from lxml import etree

from stichos.corpus.readers.plain import hebrew_number, read_lines
from stichos.corpus.readers.tree import Element, Walker, all_text, attribute, reasons
from stichos.corpus.reading import Reading
from stichos.errors import StichosError

# By an element's class, role or epub:type.
_ROLES = {
    "notes": r"(?:doc-|mso)?(?:foot|end|rear|side)?note(?:s|ref|text|reference|-marker)?|fnanchor|mam-kq-q",
    "page furniture": r"page-?(?:head|num|number|break)|doc-page\w+|pg-?(?:boilerplate|header|footer)|footer",
    "front and back matter": r"(?:doc-)?(?:toc|colophon|cover|imprint|copyright-page|dramatis-personae)|\w*titlepage",
}
_ROLE = regex.compile("(?i)" + "|".join(rf"(?<!\S)({names})(?!\S)" for names in _ROLES.values()))
_INLINE = "a|b|big|br|em|font|i|small|span|strong|sub|sup|u"
# An editor's <in> or <s> is never closed.
_HAS_TAGS = regex.compile(rf"(?i)</(?:{_INLINE})>|<br\s*/?>")
_NOT_A_TAG = regex.compile(rf"(?i)<(?!/?(?:{_INLINE})(?:\s[^<>]*+|/)?>)")


class Html(Walker):
    not_text = reasons(
        page_furniture="head script style nav header footer template noscript select", notes="aside sup rt rp"
    )
    blocks: ClassVar = {"p", "div", "br", "hr", "li", "tr", "td", "th", "dd", "dt", "blockquote", "pre", "center"}
    blocks |= {"section", "article", "caption", "figcaption", *(f"h{level}" for level in range(1, 7))}

    def __init__(self) -> None:
        super().__init__()
        self.preformatted = self.verse = 0

    def read(self, *roots: Element) -> Reading:
        for root in roots:
            super().read(root)
        return read_lines(self.reading.texts, self.reading.omitted)

    def why_left_out(self, name: str, element: Element) -> str | None:
        roles = " ".join([element.get("class", ""), element.get("role", ""), attribute(element, "type")])
        if role := _ROLE.search(roles):
            return list(_ROLES)[role.lastindex - 1]
        if element.get("hidden") is not None or regex.search(r"display\s*:\s*none", element.get("style", "")):
            return "hidden text"
        if element.get("class") == "PageText" and _is_shamela_card(element):
            return "front and back matter"
        if name == "sup" and self._is_inside_word(element):
            return None
        return super().why_left_out(name, element)

    def walk(self, element: Element) -> None:
        if element.tag in ("b", "strong") and (label := self._verse_label(element)):
            self.end_unit()
            self.text.append(f"{label} ")
        else:
            super().walk(element)

    def enter(self, name: str, element: Element) -> None:
        self.preformatted += name == "pre"

    def leave(self, name: str, element: Element) -> None:
        self.preformatted -= name == "pre"

    def write(self, text: str, parent: Element) -> None:
        first, *rest = text.split("\n") if self.preformatted else [text]
        self.text.append(first)
        for line in rest:
            self.end_unit()
            self.text.append(line)

    def _is_inside_word(self, raised: Element) -> bool:
        """As the Hebrew Bible's suspended letters are. A note's mark follows a word."""
        before = next((text[-1] for text in reversed(self.text[-5:]) if text), "")
        letters = f"{before}{raised.text or ''}{(raised.tail or ' ')[0]}"
        return bool(before and not len(raised) and regex.fullmatch(r"[\p{L}\p{M}]+", letters))

    def _verse_label(self, bold: Element) -> str | None:
        """Hebrew Bibles number verses with letters in bold, in the running text."""
        label = regex.fullmatch(r"(?:([א-ק]{1,3})[,:])?([א-ק]{1,3})", all_text(bold).strip())
        if not label or not (all_text(bold)[-1] + (bold.tail or " ")[0]).strip(label[0]):
            return None
        if not label[1] and hebrew_number(label[2]) not in (1, self.verse + 1):
            return None
        self.verse = hebrew_number(label[2])
        return f"{hebrew_number(label[1])}:{self.verse}" if label[1] else str(self.verse)


class _Inline(Html):
    blocks: ClassVar = set()

    def enter(self, name: str, element: Element) -> None:
        self.text.append("\n" * (name == "br"))


def read_html(text: str) -> Reading:
    # A browser breaks the line at a </p> that closes nothing, and libxml2 does not.
    root = _parse(regex.sub(r"(?i)</(?:p|br)\s*>", r"\g<0><br>", text))
    return Reading() if root is None else Html().read(root)


def read_text_with_tags(text: str) -> Reading:
    if "<" not in text or not _HAS_TAGS.search(text):
        return read_lines(unescape(text).split("\n"))
    notes = Reading()
    return read_lines([without_tags(line, notes, place) for place, line in enumerate(text.split("\n"))], notes.omitted)


def without_tags(line: str, reading: Reading, unit: int) -> str:
    """The line's text. Its notes are recorded in `reading`."""
    if "<" not in line:
        return unescape(line)
    walker = _Inline()
    walker.walk(_parse(f"<p>{_NOT_A_TAG.sub('&lt;', line)}"))
    for one in walker.reading.omitted:
        reading.drop(one.why, one.text, unit)
    return " ".join([*walker.reading.texts, walker.take_text()]).strip()


def unescape(text: str) -> str:
    """Only whole entities: HTML would also read the &not of '&nota'."""
    if "&" not in text:
        return text
    return regex.sub(
        r"&(?:#x?\w{1,7};|(\w++;))", lambda one: html5.get(one[1], one[0]) if one[1] else _unescape(one[0]), text
    )


def _parse(text: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    # The HTML parser mends what it can, and at a limit it stops without raising.
    if fatal := parser.error_log.filter_from_fatals():
        raise StichosError(f"it is past HTML's limits ({fatal[0].message.strip()}). Save it as text.")
    return root


def _is_shamela_card(page: Element) -> bool:
    """Al-Maktaba al-Shamila opens a book with a catalogue card, its only page without a running head."""
    head, following = "*[@class='PageHead']", page.getnext()
    return (
        page.getprevious() is None
        and page.find(head) is None
        and following is not None
        and following.find(head) is not None
    )
