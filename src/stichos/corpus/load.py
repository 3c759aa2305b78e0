"""Read a study's documents, and report everything that is wrong with them at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal, Self

from stichos import cache
from stichos.corpus.books import CANON
from stichos.corpus.document import FOREIGN, Document, join_documents
from stichos.corpus.downloads import DownloadError, locate
from stichos.corpus.files import MAX_FILE_BYTES, as_saved, is_text_fabric, read_bytes, visible_files
from stichos.corpus.footers import find_footers, without_footer
from stichos.corpus.listing import library_entries, list_entries
from stichos.corpus.readers import NoTextError, read_file, read_string
from stichos.corpus.references import ReferenceIndex
from stichos.corpus.settings import Entry, Format, LibrarySettings, StudyCorpus
from stichos.errors import StichosError
from stichos.progress import SILENT, Progress
from stichos.storage import as_unicode, file_digest
from stichos.text.language import Language

MIN_SEGMENTS = 5


@dataclass(frozen=True)
class Member:
    """A document with its part in a study."""

    document: Document
    role: str
    author: str | None = None
    work: str | None = None
    source: str = ""
    edition: str | None = None

    @property
    def fingerprint(self) -> str:
        return self.document.fingerprint(self.author, self.work)


@dataclass(frozen=True)
class Corpus:
    name: str
    language: Language
    members: list[Member]
    author: str | None = None
    credits: tuple[str, ...] = ()
    library: list[Member] | Literal["built_in"] | None = None
    footers: Sequence[str] = ()  # see footers.py

    def without_footers(self) -> Self:
        """They are found in the known texts alone, so that no text's words depend on what else is asked."""
        footers = find_footers([member.document for member in self.members if member.role != "questioned"])
        return replace(self, members=_without_footers(self.members, footers), footers=footers)

    @property
    def documents(self) -> list[Document]:
        return [member.document for member in self.members]

    @property
    def candidates(self) -> list[str]:
        return list(dict.fromkeys(str(member.author) for member in self.members if member.role == "known"))


def survey_corpus(
    settings: StudyCorpus, language: Language, layer: str, segment_length: int, progress: Progress = SILENT
) -> tuple[Corpus, list[str]]:
    """The documents that can be read, and all that stands in the way of a study."""
    problems: list[str] = []
    entries = list_entries(settings, language.encodings, problems)
    members = load_members(entries, language, layer, problems, progress)
    problems += side_problems(members, layer, segment_length)
    name = settings.name or Path(settings.path or "study").resolve().stem
    return Corpus(as_unicode(name), language, members, settings.author, settings.credits).without_footers(), problems


def with_library(corpus: Corpus, settings: LibrarySettings, problems: list[str], progress: Progress = SILENT) -> Corpus:
    if not settings.path:
        return replace(corpus, library="built_in" if settings.name == "built_in" else None)
    entries = library_entries(Path(settings.path).expanduser(), corpus.language.encodings, problems)
    members = load_members(entries, corpus.language, "word", problems, progress)
    return replace(corpus, library=_without_footers(members, find_footers([member.document for member in members])))


def load_members(
    entries: Sequence[Entry], language: Language, layer: str, problems: list[str], progress: Progress = SILENT
) -> list[Member]:
    progress.stage("Reading the texts", len(entries))
    members = []
    for entry in entries:
        try:
            document = load_document(entry.path, language, entry.range, entry.format)
            require_layers(document, [layer])
            document = replace(document, title=str(entry.title))
            members.append(Member(document, entry.role, entry.author, entry.work, entry.path, entry.edition))
        except StichosError as error:
            problems += [f"{entry.path}: {problem}" for problem in error.args]
            if isinstance(error, DownloadError):
                raise StichosError(*problems) from error
        progress.advance()
    return members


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
            problems.append(f"{title}: {error}")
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


def side_problems(members: Sequence[Member], layer: str, segment_length: int) -> list[str]:
    segments: Counter[str] = Counter()
    for member in members:
        if member.role != "questioned":
            side = str(member.author) if member.role == "known" else member.role
            segments[side] += len(member.document.layers[layer]) // segment_length
    problems = [
        f"The '{side}' side has too little text: it needs {MIN_SEGMENTS} segments of {segment_length} words, and "
        "thousands of words for a useful result. Add known texts."
        for side, count in segments.items()
        if count < MIN_SEGMENTS
    ]
    candidates = {member.author for member in members if member.role == "known"}
    if len(candidates) == 1:
        problems.append("There is only one candidate. Add another's books, each named Author_Title.txt.")
    if candidates & {"other", "undecided"}:
        problems.append("A candidate cannot be called 'other' or 'undecided', which are verdicts. Rename the files.")
    return problems + _twins(members)


def _without_footers(members: Sequence[Member], footers: Sequence[str]) -> list[Member]:
    return [replace(member, document=without_footer(member.document, footers)) for member in members]


def _twins(members: Sequence[Member]) -> list[str]:
    """A known text that is in the study twice would be its own control. Two questioned copies do no harm."""
    problems = []
    seen: dict[str, Member] = {}
    for member in members:
        twin = seen.setdefault(member.document.words_fingerprint, member)
        if twin is not member and member.document.words and {twin.role, member.role} != {"questioned"}:
            problems.append(
                f"{member.source or member.document.title} ({member.role}) has the same text as "
                f"{twin.source or twin.document.title} ({twin.role}). Remove one of them."
            )
    return problems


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
            continue  # such as the verse map that comes with morphhb
        except StichosError as error:
            problems.append(f"{file.name}: {error}")
    parts = [part for part in parts if part.refs]
    if problems or not parts:
        raise StichosError(*problems or ["the folder has no texts. Check the path."])
    books = [part.refs[0].partition(".")[0] for part in parts]
    if set(books) <= set(CANON):
        parts.sort(key=lambda part: CANON.index(part.refs[0].partition(".")[0]))
    elif len(parts) > 1 and len({ref for part in parts for ref in part.refs}) < sum(len(part.refs) for part in parts):
        parts = [replace(part, refs=[f"{part.title} {ref}" for ref in part.refs]) for part in parts]
    return join_documents(folder.resolve().name, parts)
