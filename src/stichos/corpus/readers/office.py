"""Word and OpenDocument texts. A paragraph is a line."""

import io
import zipfile
from typing import ClassVar

import regex

from stichos.corpus.readers.plain import read_lines
from stichos.corpus.readers.tree import Element, Walker, all_text, attribute, local_name, parse_xml, reasons
from stichos.corpus.reading import Reading
from stichos.errors import StichosError, unreadable


class _Lines(Walker):
    line_starts: ClassVar[set[str]] = set()
    signs: ClassVar[dict[str, str]] = {}  # elements that stand for a character

    def __init__(self, hidden_styles: set[str], raised_styles: set[str]) -> None:
        super().__init__()
        self.hidden_styles, self.raised_styles, self.lines = hidden_styles, raised_styles, list[str]()

    def read(self, root: Element) -> Reading:
        self.walk(root)
        # Nothing stands before the first paragraph.
        return read_lines([*self.lines, "".join(self.text)][1:], self.reading.omitted)

    def enter(self, name: str, element: Element) -> None:
        if name in self.line_starts:
            self.lines.append("".join(self.text))
            self.text = []
        self.text.append(self.signs.get(name, ""))

    def leave_out(self, why: str, name: str, element: Element) -> None:
        super().leave_out(why, name, element)
        self.text.append(" " * (why == "notes" and name != "ruby-text"))

    def is_note_mark(self, raised: str) -> bool:
        return len(raised) < 4 and not self.is_part_of_word(raised)

    def drop(self, why: str, text: str) -> None:
        self.reading.drop(why, text, max(0, len(self.lines) - 1))


class _Word(_Lines):
    not_text = reasons(tracked_deletions="del moveFrom", fields_and_text_boxes="instrText drawing pict Fallback pPr rt")
    line_starts: ClassVar = {"p", "br", "cr"}
    signs: ClassVar = {"tab": "\t", "noBreakHyphen": "-", "softHyphen": "\xad"}

    def why_left_out(self, name: str, element: Element) -> str | None:
        if name == "r" and self._is_hidden(element):
            return "hidden text"
        if name == "r" and self._is_raised(element) and self.is_note_mark("".join(element.itertext("{*}t"))):
            return "notes"
        if name == "sdt" and _value(element, "{*}sdtPr//{*}docPartGallery") == "Table of Contents":
            return "tables of contents"
        return super().why_left_out(name, element)

    def write(self, text: str, parent: Element) -> None:
        if local_name(parent) == "t":
            self.text.append(text)

    def _is_raised(self, run: Element) -> bool:
        return _is_superscript(run) or _value(run, "*/{*}rStyle") in self.raised_styles

    def _is_hidden(self, run: Element) -> bool:
        if (own := _vanishes(run)) is not None:
            return own
        return not self.hidden_styles.isdisjoint([_value(run, "*/{*}rStyle"), _value(run.getparent(), "*/{*}pStyle")])


class _Writer(_Lines):
    not_text = reasons(
        notes="note annotation ruby-text",
        tracked_deletions="tracked-changes",
        fields_and_text_boxes="frame custom-shape hidden-text",
        tables_of_contents="table-of-content alphabetical-index",
    )
    line_starts: ClassVar = {"p", "h", "line-break"}
    signs: ClassVar = {"s": " ", "tab": "\t"}

    def why_left_out(self, name: str, element: Element) -> str | None:
        if attribute(element, "display") == "none" or attribute(element, "style-name") in self.hidden_styles:
            return "hidden text"
        if attribute(element, "style-name") in self.raised_styles and self.is_note_mark(all_text(element)):
            return "notes"
        return super().why_left_out(name, element)


def read_docx(content: bytes) -> Reading:
    """python-docx opens neither Strict files nor those with a dead link, so lxml reads the parts."""
    with unreadable("a Word document"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        links = parse_xml(archive.read("_rels/.rels"))
        main = next(link.get("Target") for link in links if link.get("Type", "").endswith("/officeDocument"))
        body = parse_xml(archive.read(main.lstrip("/"))).find("{*}body")
        names = regex.compile(r"word/(styles|footnotes|endnotes|comments|header\d*|footer\d*)\.xml")
        parts = {part[1]: parse_xml(archive.read(part[0])) for part in map(names.fullmatch, archive.namelist()) if part}
    if body is None:
        raise StichosError("it is an Office file, but not a Word document. Save its text as UTF-8 text or .docx.")
    styles = {attribute(style, "styleId"): style for style in parts.pop("styles", ())}
    parents = {name: _value(style, "{*}basedOn") for name, style in styles.items()}
    hidden, raised = ({name for name, style in styles.items() if has(style)} for has in (_vanishes, _is_superscript))
    walker = _Word(_with_heirs(hidden, parents), _with_heirs(raised, parents))
    for name, part in parts.items():
        for paragraph in part.iter("{*}p"):
            why = "running heads" if name.startswith(("header", "footer")) else "notes"
            walker.drop(why, "".join(paragraph.itertext("{*}t")))
    return walker.read(body)


def read_odt(content: bytes) -> Reading:
    from odfdo import Document

    with unreadable("an OpenDocument text"):
        document = Document(io.BytesIO(content))
        if not document.get_type().startswith("text"):
            raise StichosError(f"it is an OpenDocument {document.get_type()}, not a text. Save its text as .odt.")
        # odfdo's elements write themselves without their namespaces, so the part is parsed as a whole.
        root = parse_xml(document.content.serialize())
        named = [parse_xml(document.styles.serialize())] if "styles.xml" in document.parts else []
    styles = {attribute(style, "name"): style for part in (*named, root) for style in part.iter("{*}style")}
    parents: dict[str, str | None] = {name: attribute(style, "parent-style-name") for name, style in styles.items()}
    hidden, raised = (
        {name for name, style in styles.items() if any(regex.match(value, attribute(one, key)) for one in style)}
        for key, value in (("display", "none"), ("text-position", r"super|[1-9]"))
    )
    return _Writer(_with_heirs(hidden, parents), _with_heirs(raised, parents)).read(root)


def _with_heirs(styles: set[str], parents: dict[str, str | None]) -> set[str]:
    while heirs := {name for name, parent in parents.items() if parent in styles} - styles:
        styles = styles | heirs
    return styles


def _is_superscript(run_or_style: Element) -> bool:
    return _value(run_or_style, "{*}rPr/{*}vertAlign") == "superscript"


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else attribute(found, "val")


def _vanishes(run_or_style: Element) -> bool | None:
    value = _value(run_or_style, "{*}rPr/{*}vanish")
    return None if value is None else value not in ("0", "false", "off")
