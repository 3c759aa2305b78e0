"""OSIS Bibles. The written text (ketiv) is read; morphhb keeps the qere in notes."""

from typing import ClassVar

from stichos.corpus.readers.tagsets import HebrewTagger
from stichos.corpus.readers.tree import Element, Walker, all_text, local_name, reasons
from stichos.corpus.reading import Reading

_EDITORS_DIVISIONS = {
    "introduction",
    "colophon",
    "preface",
    "titlePage",
    "front",
    "back",
    "outline",
    "summary",
    "glossary",
}
_PARTING = {"l", "lg", "lb", "p", "title", "item", "cell", "div"}


class Osis(Walker):
    not_text = reasons(the_header="header", headings="title speaker head", notes_and_qere_readings="note figure")
    blocks: ClassVar = {"verse"}

    def read(self, root: Element) -> Reading:
        self.tagger = HebrewTagger()
        self.has_verses = root.find(".//{*}verse") is not None
        self.titles = 0  # that are open
        self.title: list[str] = []  # a psalm's, until its first verse begins
        super().read(root)
        self.reading.glosses = self.tagger.glosses()
        return self.reading

    def why_left_out(self, name: str, element: Element) -> str | None:
        if name == "seg" and element.get("type") in ("x-pe", "x-samekh", "x-reversednun"):
            return "paragraph signs"
        if element.get("canonical", "true" if element.get("type") == "psalm" else "") == "true":
            return None
        if name == "div" and element.get("type") in _EDITORS_DIVISIONS and element.find(".//{*}verse") is None:
            return "introductions and colophons"
        return super().why_left_out(name, element)

    def walk(self, element: Element) -> None:
        if local_name(element) != "w" or not element.get("morph", "").startswith(("H", "A")):
            return super().walk(element)
        word = all_text(element)
        lemmas = element.get("lemma", "").replace("+", "").replace(" ", "").split("/")
        self.tags.append(self.tagger.tag(word, lemmas, element.get("morph")))
        if local_name(element.getprevious()) in ("w", "note"):
            self.text.append(" ")
        self.write(word.replace("/", ""), element)

    def enter(self, name: str, element: Element) -> None:
        self.titles += name == "title"
        if name == "verse" and not element.get("eID"):
            self.ref = next(iter(f"{element.get('osisID', '')} {element.get('sID', '')}".split()), self.ref)
            self.text, self.title = [*self.title, " "], []
        elif name == "chapter" and self.has_verses:
            self._end_verse()
        elif name in _PARTING or name == "w":
            self.text.append(" ")

    def leave(self, name: str, element: Element) -> None:
        self.write(" " * (name in _PARTING), element)
        self.titles -= name == "title"
        # An empty <verse/> opens one that lasts until its eID, or else until the next.
        if name == "verse" and (element.get("eID") or element.text or len(element)):
            self._end_verse()

    def write(self, text: str, parent: Element) -> None:
        if self.ref or not self.has_verses:
            self.text.append(text)
        elif self.titles:
            self.title.append(text)
        else:
            self.drop("text outside the verses", text)

    def end_unit(self) -> None:
        if self.ref or not self.title:  # a title's tags wait with it
            super().end_unit()

    def _end_verse(self) -> None:
        self.end_unit()
        self.ref = None
