"""Formats that are trees of elements: TEI, OSIS, HTML and Word.

No entity is expanded and nothing outside the file is fetched. libxml2 refuses nesting past 256 levels.
"""

import io
from html.entities import html5
from typing import Any, ClassVar

import regex
from lxml import etree

from stichos.corpus.document import Reading
from stichos.corpus.readers.lines import read_plain
from stichos.corpus.readers.tagsets import HebrewTagger
from stichos.errors import StichosError

Element = Any  # lxml has no type annotations


class NoTextError(StichosError):
    """Well-formed XML of a kind that holds no text."""


def _kinds(**tags_by_kind: str) -> dict[str, str]:
    return {tag: kind.replace("_", " ") for kind, tags in tags_by_kind.items() for tag in tags.split()}


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


class _Walker:
    """Collects the author's words from a tree, a unit at a time."""

    not_text: ClassVar[dict[str, str]] = {}
    blocks: ClassVar[set[str]] = set()

    def __init__(self) -> None:
        self.reading = Reading()
        self.text: list[str] = []
        self.tags: dict[str, list[str]] = {}
        self.ref: str | None = None

    def read(self, root: Element) -> Reading:
        self.walk(root)
        self.end_unit()
        return self.reading

    def walk(self, element: Element) -> None:
        name = _name(element)
        if element.tag is etree.Entity:
            # A standard name such as &eacute; is looked up in HTML's table. No declaration is ever followed.
            self.text.append(html5.get(f"{element.name};", " "))
            self.reading.dropped["XML entities, which are not expanded"] += f"{element.name};" not in html5
        elif kind := self.why_left_out(name, element):
            self.reading.drop(kind, "".join(element.itertext()))
        elif name:
            if name in self.blocks:
                self.end_unit()
            self.enter(name, element)
            self.text.append(element.text or "")
            for child in element:
                self.walk(child)
                self.text.append(child.tail or "")
            if name in self.blocks:
                self.end_unit()
            self.leave(name, element)

    def why_left_out(self, name: str, element: Element) -> str | None:
        return self.not_text.get(name)

    def enter(self, name: str, element: Element) -> None: ...

    def leave(self, name: str, element: Element) -> None: ...

    def as_plain(self, text: str) -> Reading:
        """For formats with no references of their own, whose lines may begin with some."""
        reading = read_plain(text)
        reading.dropped += self.reading.dropped
        return reading

    def add_tags(self, tags: dict[str, list[str]]) -> None:
        for layer, values in tags.items():
            self.tags.setdefault(layer, []).extend(values)

    def end_unit(self) -> None:
        # A NUL, which XML cannot hold, marks a word that runs on over a line break.
        if text := " ".join(regex.sub(r"[\s-]*\0\s*", "", "".join(self.text)).split()):
            self.reading.add(self.ref or str(len(self.reading.refs) + 1), text, **self.tags)
        self.text, self.tags = [], {}


class _Tei(_Walker):
    not_text = _kinds(
        the_header="teiHeader standOff facsimile",
        front_and_back_matter="front back castList argument trailer",
        headings="head label fw",
        notes="note bibl figure desc",
        speaker_names_and_stage_directions="speaker stage",
        the_apparatus="del surplus wit witDetail listApp",
    )
    blocks: ClassVar = {"l", "p", "ab", "lg", "item", "cell", "div", *(f"div{level}" for level in range(1, 8))}

    def __init__(self) -> None:
        super().__init__()
        self.divisions: list[str] = []
        self.line = 0

    def why_left_out(self, name: str, element: Element) -> str | None:
        if name == "rdg":  # an apparatus entry with no lemma is read as its first reading
            entry = next(element.iterancestors("{*}app"), element)
            return None if next(entry.iter("{*}lem"), next(entry.iter("{*}rdg"))) is element else "the apparatus"
        if name in ("sic", "orig", "abbr") and _name(element.getparent()) == "choice":
            return "the apparatus" if {"corr", "reg", "expan"} & _sibling_names(element) else None
        if name.startswith("div") and element.get("type") in ("apparatus", "commentary", "bibliography"):
            return "the apparatus"
        return super().why_left_out(name, element)

    def enter(self, name: str, element: Element) -> None:
        number = element.get("n", "")
        if self._is_numbered_division(name, element):
            self.divisions.append(number)
            self.line, self.ref = 0, ".".join(self.divisions)
        elif name in ("l", "p", "ab"):
            # Editions often number only every fifth line.
            self.line = int(number) if number.isdecimal() else self.line + (not number)
            self.ref = ".".join([*self.divisions, number or str(self.line)])
        elif name in ("lb", "pb", "cb", "gap", "milestone", "s"):
            self.text.append("\0" if element.get("break") == "no" else " ")
        elif name == "w":
            self.text.append(" ")
            attributes = {"lemma": "lemma", "pos": "pos", "morph": "msd"}
            self.add_tags({layer: [element.get(key)] for layer, key in attributes.items() if element.get(key)})

    def leave(self, name: str, element: Element) -> None:
        if self._is_numbered_division(name, element):
            self.divisions.pop()

    @staticmethod
    def _is_numbered_division(name: str, element: Element) -> bool:
        return name.startswith("div") and bool(regex.fullmatch(r"\w{1,12}", element.get("n", "")))


class _Osis(_Walker):
    """Reads the written text (ketiv). morphhb keeps the qere in notes."""

    not_text = _kinds(the_header="header", headings="title speaker", notes_and_qere_readings="note")
    blocks: ClassVar = {"verse"}

    def __init__(self) -> None:
        super().__init__()
        self.tagger = HebrewTagger()

    def why_left_out(self, name: str, element: Element) -> str | None:
        if name == "seg" and element.get("type") in ("x-pe", "x-samekh", "x-reversednun"):
            return "paragraph signs"
        return None if element.get("canonical") == "true" else super().why_left_out(name, element)

    def walk(self, element: Element) -> None:
        if _name(element) != "w" or not element.get("morph", "").startswith(("H", "A")):
            return super().walk(element)
        word = "".join(element.itertext())
        lemmas = element.get("lemma", "").replace("+", "").replace(" ", "").split("/")
        self.add_tags(self.tagger.tag(word, lemmas, element.get("morph")))
        if element.getprevious() is not None and _name(element.getprevious()) in ("w", "note"):
            self.text.append(" ")
        self.text.append(word.replace("/", ""))

    def enter(self, name: str, element: Element) -> None:
        if name == "verse" and element.get("osisID"):
            self.ref = element.get("osisID").split()[0]
        elif name in ("l", "lb", "p", "w"):
            self.text.append(" ")

    def read(self, root: Element) -> Reading:
        super().read(root)
        self.reading.glosses = self.tagger.glosses()
        return self.reading


class _Html(_Walker):
    not_text = _kinds(page_furniture="head script style nav header footer template noscript", notes="aside sup rt")
    blocks: ClassVar = {"p", "div", "br", "li", "tr", "td", "th", "dd", "dt", "blockquote", "pre", "section", "article"}
    blocks |= {f"h{level}" for level in range(1, 7)}

    def why_left_out(self, name: str, element: Element) -> str | None:
        if regex.search(r"(?i)(?<![\w-])(?:doc-|mso)?(?:foot|end)?notes?(?:text)?(?![\w-])", _roles(element)):
            return "notes"
        return super().why_left_out(name, element)

    def read(self, root: Element) -> Reading:
        return self.as_plain("\n".join(super().read(root).texts))


class _Word(_Walker):
    """Walks the body itself: python-docx's paragraph text leaves out tracked insertions and content controls."""

    not_text = _kinds(tracked_deletions="del moveFrom", fields_and_text_boxes="instrText drawing pict Fallback pPr")

    def enter(self, name: str, element: Element) -> None:
        self.text.append({"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}.get(name, ""))

    def read(self, root: Element) -> Reading:
        self.walk(root)
        return self.as_plain("".join(self.text).removeprefix("\n"))


def _sibling_names(element: Element) -> set[str]:
    return {_name(other) for other in element.getparent()}


def _roles(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('role', '')}"


def read_xml(text: str) -> Reading:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise StichosError(f"it is not well-formed XML, or is past XML's limits ({error.msg}). Mend it.") from error
    walkers = {"TEI": _Tei, "TEI.2": _Tei, "teiCorpus": _Tei, "osis": _Osis, "html": _Html}
    if _name(root) not in walkers:
        raise NoTextError(f"it is XML with the root <{_name(root)}>, not TEI or OSIS. Convert it, or save it as text.")
    return walkers[_name(root)]().read(root)


def read_html(text: str) -> Reading:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(text.encode(), parser)
    # The HTML parser mends what it can, and at a limit it stops without raising.
    if fatal := parser.error_log.filter_from_fatals():
        raise StichosError(f"it is past HTML's limits ({fatal[0].message.strip()}). Save it as text.")
    return Reading() if root is None else _Html().read(root)


def read_docx(content: bytes) -> Reading:
    import docx

    try:
        body = docx.Document(io.BytesIO(content)).element.body
    except Exception as error:  # python-docx has no common error for a package that is not a Word document
        raise StichosError("it is an archive, but not a Word document. Save it as UTF-8 text or .docx.") from error
    # python-docx's own elements give their descendants' text as their own, so walk a plain copy.
    return _Word().read(etree.fromstring(etree.tostring(body), etree.XMLParser(resolve_entities=False, recover=True)))
