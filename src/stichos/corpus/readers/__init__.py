"""One reader for each format. A file's format is told from its content."""

from pathlib import Path

import regex

from stichos.corpus.document import Reading
from stichos.corpus.files import decode, is_zip
from stichos.corpus.readers import columns, lines, markup, text_fabric
from stichos.corpus.readers.markup import NoTextError
from stichos.corpus.settings import Format
from stichos.errors import StichosError
from stichos.text.language import Language

__all__ = ["NoTextError", "read", "read_text"]

_UNREADABLE = {
    b"%PDF": "a PDF",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"{\\rtf": "an RTF file",
}
# Each format's reader, and a pattern for the opening of such a file. The first that matches wins.
_TEXT_FORMATS = {
    "html": (
        markup.read_html,
        r"(?is)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|body|div|p|h1)\b",
    ),
    "xml": (markup.read_xml, r"\A\s*<(?:\?xml|!--|!DOCTYPE|TEI|teiCorpus|osis)"),
    "openiti": (lines.read_openiti, r"\A\s*#+OpenITI#"),
    "tahot": (columns.read_tahot, rf"(?m)^{columns.TAHOT_ROW}"),
    "morphgnt": (columns.read_morphgnt, r"(?m)^\d{6}\s+[A-Z][A-Z-]\s+\S{8}\s"),
    "conllu": (columns.read_conllu, r"(?m)^1(?:\t[^\t\n]*){6}\t[^\t\n]+\t[^\t\n]+\t[^\t\n]+$"),
    "tesserae": (lines.read_tesserae, r"\A\s*(?:.*\n\s*){0,3}(?:<[^<>=\n]*[ .]\d[^<>=\n]*>[ \t]*\S.*(?:\n\s*|\Z)){2}"),
    "text": (lines.read_plain, ""),
}
_BY_SUFFIX: dict[str, Format] = {".htm": "html", ".html": "html", ".xhtml": "html", ".xml": "xml", ".conllu": "conllu"}
_OPENING = 100_000  # TAHOT's preamble is long


def read(path: Path, content: bytes, language: Language, form: Format | None = None) -> Reading:
    if path.is_dir():
        return text_fabric.read_text_fabric(path)
    if is_zip(content):
        return markup.read_docx(content)
    for signature, kind in _UNREADABLE.items():
        if content.startswith(signature):
            raise StichosError(f"it is {kind}, which Stichos cannot read. Save it as UTF-8 text or .docx.")
    return read_text(decode(content, language.encodings), form or _BY_SUFFIX.get(path.suffix.lower()))


def read_text(text: str, form: str | None = None) -> Reading:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if form is None:
        form = next(name for name, (_, opening) in _TEXT_FORMATS.items() if regex.search(opening, text[:_OPENING]))
    if form not in _TEXT_FORMATS:
        raise StichosError(f"it is not in the format '{form}'. Correct or remove its format setting.")
    return _TEXT_FORMATS[form][0](text)
