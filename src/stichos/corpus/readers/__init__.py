"""One reader for each format. A file's format is told from its suffix, or else its content."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

import regex

from stichos.corpus.files import OLD_OFFICE, decode, is_zip
from stichos.corpus.readers import columns, epub, html, office, openiti, pdf, sefaria, tesserae, text_fabric, usfm
from stichos.corpus.readers.beta_code import is_beta_code, to_greek
from stichos.corpus.readers.osis import Osis
from stichos.corpus.readers.qere import drop_qere
from stichos.corpus.readers.tei import Tei
from stichos.corpus.readers.tree import local_name, parse_xml
from stichos.corpus.reading import Reading
from stichos.corpus.settings import Format
from stichos.errors import StichosError
from stichos.text.language import Language


class NoTextError(StichosError):
    """The map of verse numbers that comes with morphhb."""


def _read_xml(text: str) -> Reading:
    root = parse_xml(text.lstrip().encode(), "utf-8")
    walkers = {"TEI": Tei, "TEI.2": Tei, "teiCorpus": Tei, "osis": Osis, "html": html.Html, "usx": usfm.Usx}
    if (name := local_name(root)) not in walkers:
        kind = NoTextError if name == "verseMap" else StichosError
        raise kind(f"it is XML with the root <{name}>, not TEI or OSIS. Convert it, or save it as text.")
    return walkers[name]().read(root)


_UNREADABLE = {OLD_OFFICE: "an old or password-protected Office file", b"{\\rtf": "an RTF file"}
# Each archive's reader, by a part that only it has.
_ARCHIVES = {"META-INF/container.xml": epub.read_epub, "content.xml": office.read_odt, "_rels/.rels": office.read_docx}
# Each format's reader, and a pattern for the opening of such a file after a line break. The first that matches wins.
_TEXT_FORMATS: dict[str, tuple[Callable[[str], Reading], str]] = {
    "html": (
        html.read_html,
        r"(?is)\A\s*+(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html|head|meta|body)[\s>]"
        r"|\A\s*+<(?:div|p|h1)[\s>].*?<(?:/\w|p[\s>]|br\b)",  # an editor's <p>ater is never closed
    ),
    "xml": (_read_xml, r"\A\s*+<(?:\?xml|!--|!DOCTYPE|TEI|teiCorpus|osis|usx)"),
    "openiti": (openiti.read_openiti, r"\A\s*+#++OpenITI#"),
    "usfm": (usfm.read_usfm, r"\A\s*+\\(?:id|c)\s"),
    "sefaria": (sefaria.read_sefaria, r'\A\s*+\{\s*+"[^"]*"\s*:'),
    "tagnt": (columns.read_tagnt, rf"\n{columns.STEP_ROW}[^\t\n]*[\t,;][^\t\n]*[\t,;] *\"?G\d{{4}}"),
    "tahot": (columns.read_tahot, rf"\n{columns.STEP_ROW}"),
    "morphgnt": (columns.read_morphgnt, r"\n\d{6}[ \t]+[A-Z][A-Z-]\s+\S{8}\s"),
    "conllu": (columns.read_conllu, r"\n1(?:\t[^\t\n]*){6}\t[^\t\n]+\t[^\t\n]+\t[^\t\n]+(?:\n|\Z)"),
    "tesserae": (tesserae.read_tesserae, tesserae.OPENING),
    "text": (html.read_text_with_tags, ""),
    "beta-code": (html.read_text_with_tags, ""),
}
_BY_SUFFIX: dict[str, Format] = {
    ".json": "sefaria",
    ".htm": "html",
    ".html": "html",
    ".xhtml": "html",
    ".xml": "xml",
    ".conllu": "conllu",
}
_OPENING = 100_000  # STEPBible's preambles are long


def read_file(path: Path, content: bytes, language: Language, form: Format | None = None) -> Reading:
    for signature, kind in _UNREADABLE.items():
        if content.startswith(signature):
            raise StichosError(f"it is {kind}, which Stichos cannot read. Save it as UTF-8 text or .docx.")
    if path.is_dir():
        return text_fabric.read_text_fabric(path).finish()
    if b"%PDF-" in content[:64]:
        return finished(pdf.read_pdf(content), language, form)
    if not is_zip(content):
        return read_string(decode(content, language.encodings), language, form or _BY_SUFFIX.get(path.suffix.lower()))
    parts = zipfile.ZipFile(io.BytesIO(content)).namelist()
    for part, reader in _ARCHIVES.items():
        if part in parts:
            return finished(reader(content), language, form)
    raise StichosError("it is an archive, but not a Word, OpenDocument or EPUB file. Unpack it.")


def read_string(text: str, language: Language, form: str | None = None) -> Reading:
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if form is None:
        opening = "\n" + text[:_OPENING]
        form = next(name for name, (_, pattern) in _TEXT_FORMATS.items() if regex.search(pattern, opening))
    if form not in _TEXT_FORMATS:
        raise StichosError(f"it is not in the format '{form}'. Correct or remove its format setting.")
    return finished(_TEXT_FORMATS[form][0](text), language, form)


def finished(reading: Reading, language: Language, form: str | None = None) -> Reading:
    """With the conventions undone that an edition may follow in any format."""
    texts = reading.finish().texts
    sample = " ".join(text[:500] for text in texts[:: max(1, len(texts) // 50)])
    if form == "beta-code" or (language.script in ("Greek", None) and is_beta_code(sample)):
        reading.texts = list(map(to_greek, texts))
    elif regex.search("[א-ת]", sample) and not reading.tags:
        drop_qere(reading)
    return reading
