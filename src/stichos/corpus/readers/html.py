"""Web pages, and plain text that has kept some of a page's tags."""

from html import unescape as _unescape
from html.entities import html5
from typing import ClassVar

import regex
from lxml import etree

from stichos.corpus.readers.plain import hebrew_number, read_lines
from stichos.corpus.readers.tree import Element, Walker, all_text, attribute, local_name, reasons
from stichos.corpus.reading import Reading
from stichos.errors import StichosError

# By an element's class, role or epub:type.
_ROLES = {
    "notes": r"(?:doc-|mso)?(?:foot|end|rear|side)?note(?:s|ref|text|reference|-marker)?|fnanchor|t(?:rans)?note"
    r"|hamesh|references|mam-kq-q",
    "page furniture": r"page-?(?:head|num|number|break)|doc-page\w+|pg-?(?:boilerplate|header|footer)|(?:print)?footer"
    r"|caption|catlinks|ws-noexport|mw-editsection",
    "front and back matter": r"(?:doc-)?(?:toc|colophon|cover|imprint|copyright-page|dramatis-personae)|\w*titlepage",
}
_ROLE = regex.compile("(?i)" + "|".join(rf"(?<!\S)({names})(?!\S)" for names in _ROLES.values()))
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_IDS = {"footer", "catlinks", "footnotes", "toc"}  # any other id may be that of a chapter
_INLINE = "a|b|big|blockquote|br|div|em|font|h[1-6]|i|li|p|small|span|strong|sub|sup|u"
# An editor's <in> or <s> is never closed.
_HAS_TAGS = regex.compile(rf"(?i)</(?:{_INLINE})>|<br\s*/?>")
_NOT_A_TAG = regex.compile(rf"(?i)<(?!/?(?:{_INLINE})(?:\s[^<>]*+|/)?>)")


class Html(Walker):
    not_text = reasons(
        page_furniture="head script style nav header footer template noscript select", notes="aside sup rt rp"
    )
    blocks: ClassVar = {"p", "div", "br", "hr", "li", "tr", "td", "th", "dd", "dt", "blockquote", "pre", "center"}
    blocks |= {"section", "article", "caption", "figcaption", "header", "footer", *_HEADINGS}

    def __init__(self) -> None:
        super().__init__()
        self.preformatted = self.chapter = self.verse = 0

    def read(self, *roots: Element) -> Reading:
        for root in roots:
            super().read(root)
        return read_lines(self.reading.texts, self.reading.omitted)

    def why_left_out(self, name: str, element: Element) -> str | None:
        roles = [element.get("class", ""), element.get("role", ""), attribute(element, "type")]
        if role := _ROLE.search(" ".join([*roles, *_IDS & {element.get("id")}])):
            return list(_ROLES)[role.lastindex - 1]
        if name == "a" and "#" in element.get("href", "") and regex.fullmatch(r"\[\w{1,3}\]", all_text(element)):
            return "notes"
        if name in ("header", "footer") and local_name(element.getparent()) == "blockquote":  # of a letter in a novel
            return None
        if element.get("hidden") is not None or regex.search(r"display\s*:\s*none", element.get("style", "")):
            return "hidden text"
        if element.get("class") == "PageText" and _is_shamela_card(element):
            return "front and back matter"
        if name == "sup" and not len(element) and self.is_part_of_word(element.text or "", element.tail or ""):
            return None
        return super().why_left_out(name, element)

    def leave_out(self, why: str, name: str, element: Element) -> None:
        super().leave_out(why, name, element)
        self.text.append(" " * (why == "notes" and name not in ("rt", "rp")))

    def walk(self, element: Element) -> None:
        if element.tag in ("b", "strong") and (label := self._verse_label(element)):
            self.end_unit()
            self.text.append(f"{label} ")
        elif element.tag in _HEADINGS and (chapter := regex.search(r"\bפרק ([א-ק]{1,3})$", all_text(element).strip())):
            self.end_unit()
            self.drop("headings", all_text(element))
            self.chapter = hebrew_number(chapter[1])
        else:
            super().walk(element)

    def enter(self, name: str, element: Element) -> None:
        self.preformatted += name == "pre"
        if name == "span" and regex.fullmatch(r"i\d+|line", element.get("class", "")):  # a line of verse
            self.text.append(" ")
        elif name == "img" and regex.fullmatch(r"\p{Lu}", element.get("alt", "")):  # an ornate initial
            self.text.append(element.get("alt"))

    def leave(self, name: str, element: Element) -> None:
        self.preformatted -= name == "pre"

    def write(self, text: str, parent: Element) -> None:
        first, *rest = text.split("\n") if self.preformatted else [text]
        self.text.append(first)
        for line in rest:
            self.end_unit()
            self.text.append(line)

    def _verse_label(self, bold: Element) -> str | None:
        """Hebrew Bibles number verses with letters in bold, in the running text."""
        label = regex.fullmatch(r"(?:([א-ק]{1,3})[,:])?([א-ק]{1,3})", all_text(bold).strip())
        if not label or not (all_text(bold)[-1] + (bold.tail or " ")[0]).strip(label[0]):
            return None
        if not label[1] and hebrew_number(label[2]) not in (1, self.verse + 1):
            return None
        self.verse = hebrew_number(label[2])
        chapter = hebrew_number(label[1]) if label[1] else self.chapter
        return f"{chapter}:{self.verse}" if chapter else str(self.verse)


class _Inline(Html):
    blocks: ClassVar = set()

    def enter(self, name: str, element: Element) -> None:
        self.text.append("\n" * (name in Html.blocks))

    def leave(self, name: str, element: Element) -> None:
        self.enter(name, element)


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
