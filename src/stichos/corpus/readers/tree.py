"""What the readers of XML and HTML share.

No entity is expanded and nothing outside the file is fetched. libxml2 refuses nesting past 256 levels.
"""

from html.entities import html5
from typing import Any, ClassVar

import regex
from lxml import etree

from stichos.corpus.reading import Reading, Tags
from stichos.errors import StichosError

Element = Any  # lxml has no type annotations
RUNS_ON = "\0"  # XML cannot hold it, so it can mark a word that goes on after a break
_JOINT = regex.compile(rf"(?r)[\s-]*{RUNS_ON}\s*")
_LINE_AFTER_HYPHEN = regex.compile(r"(?<=[-‐⸗])[^\S\n]*+\n")


def parse_xml(content: bytes, encoding: str | None = None, recover: bool = False) -> Element:
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, no_network=True, load_dtd=False, recover=recover
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise StichosError(f"it is not well-formed XML, or is past XML's limits ({error.msg}). Mend it.") from error


def reasons(**tags_by_reason: str) -> dict[str, str]:
    return {tag: why.replace("_", " ") for why, tags in tags_by_reason.items() for tag in tags.split()}


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def attribute(element: Element, name: str) -> str:
    """In any namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def all_text(element: Element) -> str:
    return "".join(element.itertext())


class Walker:
    """Collects the author's words from a tree, a unit at a time."""

    not_text: ClassVar[dict[str, str]] = {}
    blocks: ClassVar[set[str]] = set()

    def __init__(self) -> None:
        self.reading = Reading()
        self.text: list[str] = []
        self.tags: list[Tags] = []
        self.ref: str | None = None

    def read(self, root: Element) -> Reading:
        self.walk(root)
        self.end_unit()
        return self.reading

    def walk(self, element: Element) -> None:
        name = local_name(element)
        if element.tag is etree.Entity:
            # A standard name such as &eacute; is looked up in HTML's table. No declaration is ever followed.
            self.write(html5.get(f"{element.name};", " "), element.getparent())
            if f"{element.name};" not in html5:
                self.drop("XML entities, which are not expanded", element.text)
        elif name and (why := self.why_left_out(name, element)):
            self.leave_out(why, name, element)
        elif name:
            if name in self.blocks:
                self.end_unit()
            self.enter(name, element)
            self.write(element.text or "", element)
            for child in element:
                self.walk(child)
                self.write(child.tail or "", element)
            if name in self.blocks:
                self.end_unit()
            self.leave(name, element)

    def why_left_out(self, name: str, element: Element) -> str | None:
        return self.not_text.get(name)

    def leave_out(self, why: str, name: str, element: Element) -> None:
        self.drop(why, all_text(element))

    def enter(self, name: str, element: Element) -> None: ...

    def leave(self, name: str, element: Element) -> None: ...

    def write(self, text: str, parent: Element) -> None:
        self.text.append(text)

    def drop(self, why: str, text: str) -> None:
        refs = self.reading.refs
        self.reading.drop(why, text, len(refs) - (refs[-1:] == [self.ref]))

    def is_part_of_word(self, raised: str, after: str = "") -> bool:
        """As in Mʳ, wᶜʰ and the Hebrew Bible's suspended letters. Any other raised letter is the mark of a note."""
        before = regex.search(r"(?r)[\p{L}\p{M}]*$", "".join(self.text[-10:]))[0]
        if not before or not regex.fullmatch(r"[\p{L}\p{M}]+", raised) or regex.fullmatch("[ivx]{2,}", raised):
            return False
        return len(before) == 1 or len(raised) > 1 or after[:1].isalpha() or "א" <= raised <= "ת"

    def take_text(self) -> str:
        """All that has been written, on one line unless a hyphen ends one."""
        text, self.text = _JOINT.sub("", "".join(self.text)), []
        return "\n".join(" ".join(line.split()) for line in _LINE_AFTER_HYPHEN.split(text)).strip()

    def end_unit(self) -> None:
        if text := self.take_text():
            self.reading.add(self.ref or str(len(self.reading.refs) + 1), text, *self.tags)
        self.tags = []
