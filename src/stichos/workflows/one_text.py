"""What the jobs on one text share: its labels, name and credits, and the works to test it against."""

from collections.abc import Sequence
from pathlib import Path

from stichos.corpus.document import Document
from stichos.corpus.downloads import is_built_in
from stichos.corpus.labels import Labels, read_labels
from stichos.corpus.load import Corpus, load_document, require_layers, select_range, with_library
from stichos.corpus.settings import LabelledCorpus
from stichos.errors import StichosError
from stichos.partition.hands.reference import Reference, choose_reference
from stichos.progress import Progress
from stichos.storage import as_unicode, digest
from stichos.workflows.config import LIBRARY, OneTextConfig


def load_text(config: OneTextConfig, layers: Sequence[str]) -> tuple[Document, list[str]]:
    """The range under study, and the references of the whole text."""
    corpus = config.corpus
    try:
        whole = load_document(corpus.text, config.language, form=corpus.format)
        document = select_range(whole, corpus.range)
        require_layers(document, layers)
    except StichosError as error:
        raise StichosError(*(f"{corpus.text}: {problem}" for problem in error.args)) from error
    return document, whole.refs


def load_labels(config: OneTextConfig, document: Document, all_refs: list[str]) -> Labels | None:
    corpus = config.corpus
    return read_labels(corpus, document.refs, all_refs, config.language.encodings) if corpus.labels else None


def named(corpus: LabelledCorpus) -> LabelledCorpus:
    return corpus.model_copy(update={"name": as_unicode(corpus.name or Path(corpus.text).stem)})


def credits_of(corpus: LabelledCorpus) -> list[str]:
    """A built-in credit is for the built-in file, not for one that has been swapped in."""
    credits = [credit for key, credit in corpus.credits.items() if is_built_in(str(getattr(corpus, key, "github:")))]
    return credits or [f"The text of {Path(corpus.text).name}."]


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
