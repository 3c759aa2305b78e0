"""Gather a study's documents, and report everything that is wrong with them at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from stichos.corpus.document import Document
from stichos.corpus.downloads import DownloadError
from stichos.corpus.footers import find_footers, without_footer
from stichos.corpus.listing import library_entries, list_entries
from stichos.corpus.load import load_document, require_layers
from stichos.corpus.settings import Entry, LibrarySettings, StudyCorpus
from stichos.errors import StichosError
from stichos.progress import SILENT, Progress
from stichos.storage import as_unicode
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
            problems += error.problems_of(entry.path)
            if isinstance(error, DownloadError):
                raise StichosError(*problems) from error
        progress.advance()
    return members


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
