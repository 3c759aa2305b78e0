"""What the jobs on one text share: its labels, name and credits, and the works to test it against."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stichos.corpus.document import Document
from stichos.corpus.downloads import is_built_in
from stichos.corpus.label_files import read_labels
from stichos.corpus.labels import Labels
from stichos.corpus.load import load_document, require_layers, select_range
from stichos.corpus.members import Corpus, Member, with_library
from stichos.corpus.settings import LabelledCorpus
from stichos.errors import StichosError, about
from stichos.partition.hands.reference import Reference, choose_reference
from stichos.progress import Progress
from stichos.storage import as_unicode, digest
from stichos.workflows.config import IN_MEMORY, LIBRARY, OneTextConfig


def load_text(config: OneTextConfig, layers: Sequence[str]) -> tuple[Document, list[str]]:
    """The range under study, and the references of the whole text."""
    corpus = config.corpus
    with about(corpus.text):
        whole = load_document(corpus.text, config.language, form=corpus.format)
        document = select_range(whole, corpus.range)
        require_layers(document, layers)
    return document, whole.refs


def load_labels(config: OneTextConfig, document: Document, all_refs: list[str]) -> Labels | None:
    corpus = config.corpus
    return read_labels(corpus, document.refs, all_refs, config.language.encodings) if corpus.labels else None


def named(corpus: LabelledCorpus) -> LabelledCorpus:
    return corpus.model_copy(update={"name": as_unicode(corpus.name or Path(corpus.text).stem)})


def credits_of(corpus: LabelledCorpus) -> list[str]:
    """A built-in credit is for the built-in file, not for one that has been swapped in."""
    return [credit for key, credit in corpus.credits.items() if is_built_in(str(getattr(corpus, key, "github:")))]


def as_member(document: Document, corpus: LabelledCorpus) -> Member:
    """For the table of editions."""
    return Member(
        replace(document, title=title_of(corpus)), "questioned", source=corpus.text * (corpus.text != IN_MEMORY)
    )


def title_of(corpus: LabelledCorpus) -> str:
    is_part = corpus.range and not str(corpus.name).casefold().startswith(corpus.range.casefold())
    return f"{corpus.name}, {corpus.range}" if is_part else str(corpus.name)


def fingerprints(name: str, document: Document, labels: Labels | None, reference: Reference | None) -> dict[str, str]:
    own = {name: document.fingerprint()} | ({"labels": digest(vars(labels))} if labels else {})
    return own | ({LIBRARY: reference.fingerprint} if reference else {})


def reference_for(document: Document, config: OneTextConfig, progress: Progress) -> Reference:
    problems: list[str] = []
    corpus = with_library(Corpus("", config.language, []), config.library, problems, progress)
    if problems:
        raise StichosError(*problems)
    if config.library.path:
        progress.stage("Measuring the library's works")
    return choose_reference(document, corpus, config.compute)
