"""One document, from a file, a folder or a string."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from stichos import cache
from stichos.corpus.books import CANON
from stichos.corpus.document import FOREIGN, Document, join_documents
from stichos.corpus.downloads import locate
from stichos.corpus.files import MAX_FILE_BYTES, as_saved, is_text_fabric, read_bytes, visible_files
from stichos.corpus.readers import NoTextError, read_file, read_string
from stichos.corpus.references import ReferenceIndex
from stichos.corpus.settings import Format
from stichos.errors import StichosError
from stichos.storage import file_digest
from stichos.text.language import Language


def load_document(source: str, language: Language, span: str | None = None, form: Format | None = None) -> Document:
    """A file, a Text-Fabric dataset or a folder of books, or the range `span` of one."""
    path = as_saved(locate(source))
    if path.is_dir() and not is_text_fabric(path):
        document = _folder_as_document(path, language, form)
    else:
        document = _parsed(path, language, form)
    require_script(document, language)
    return select_range(document, span)


def select_range(document: Document, span: str | None) -> Document:
    if span is None:
        return document
    if not document.refs:
        raise StichosError(f"it is empty, so it has no range '{span}'.")
    try:
        return document.select(ReferenceIndex(document.refs).units(span))
    except StichosError as error:
        raise StichosError(f"the range {error}. Correct the range.") from error


def documents_from_texts(texts: Sequence[tuple[str, str]], language: Language, layer: str) -> list[Document]:
    """From (title, text) pairs in memory. A text may be in any format that is text, TEI for one."""
    documents, problems = [], []
    for title, text in texts:
        try:
            if not isinstance(text, str) or len(text) > MAX_FILE_BYTES:
                raise StichosError(f"it must be a string of at most {MAX_FILE_BYTES:,} characters.")
            documents.append(Document.from_reading(title, read_string(text, language), language))
            require_script(documents[-1], language)
            require_layers(documents[-1], [layer])
        except StichosError as error:
            problems += error.problems_of(title)
    if problems or not documents:
        raise StichosError(*problems or ["There are no texts. Give at least one."])
    return documents


def require_script(document: Document, language: Language) -> None:
    if document.dropped[FOREIGN] > document.words:
        raise StichosError(
            f"most of its words (such as {', '.join(document.foreign_examples)}) are not in {language.script} "
            f"script. Set language= to its language, or remove the file."
        )


def require_layers(document: Document, layers: Sequence[str]) -> None:
    if missing := [layer for layer in layers if layer not in document.layers]:
        raise StichosError(
            f"it has no '{missing[0]}' layer, only {', '.join(document.layers)}. "
            "Choose one of those, or use a tagged edition."
        )


def _parsed(path: Path, language: Language, form: Format | None) -> Document:
    content = b"" if path.is_dir() else read_bytes(path)
    version = [file_digest(file) for file in sorted(path.glob("*.tf")) if file.is_file()] or sha256(content).hexdigest()
    key = (version, path.suffix.lower(), form, language.model_dump(), cache.code_version("text", "corpus"))
    document = cache.cached(
        cache.entry("documents", *key) / "document.npz",
        Document,
        lambda: Document.from_reading("", read_file(path, content, language, form), language),
    )
    return replace(document, title=path.stem)


def _folder_as_document(folder: Path, language: Language, form: Format | None) -> Document:
    files = visible_files(folder)
    if datasets := [file for file in files if file.is_dir()]:
        if len(datasets) > 1:
            raise StichosError(f"it holds several Text-Fabric datasets. Name one, such as {datasets[-1]}.")
        files = datasets
    parts, problems = [], []
    for file in files:
        try:
            parts.append(_parsed(file, language, form))
        except NoTextError:
            continue
        except StichosError as error:
            problems += error.problems_of(file.name)
    parts = [part for part in parts if part.refs]
    if problems or not parts:
        raise StichosError(*problems or ["the folder has no texts. Check the path."])
    books = [part.refs[0].partition(".")[0] for part in parts]
    if set(books) <= set(CANON):
        parts.sort(key=lambda part: CANON.index(part.refs[0].partition(".")[0]))
    elif len(parts) > 1 and len({ref for part in parts for ref in part.refs}) < sum(len(part.refs) for part in parts):
        parts = [replace(part, refs=[f"{part.title} {ref}" for ref in part.refs]) for part in parts]
    return join_documents(folder.resolve().name, parts)
