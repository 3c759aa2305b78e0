"""A reference library: works by known writers, as counts, from which a study takes its impostors."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stichos import storage
from stichos.corpus.document import Document
from stichos.corpus.members import Corpus
from stichos.features.style import StyleCounts, choose_features, count_style, is_first_occurrence
from stichos.settings import DATA
from stichos.text.language import built_in_language
from stichos.validation.sketch import Sketch
from stichos.verification.space import Works

_MOST_BLOCKS = 96  # so that a part's sums fit a byte
_SKETCH_STEP = 32
_LEAST_HITS = 3
_LEAST_SHARED = 0.1  # of sampled runs. Another edition, with a quarter of its words different, still has 0.18.


@dataclass(frozen=True)
class LibraryText:
    writer: str
    title: str
    counts: StyleCounts
    sketch: np.ndarray

    @classmethod
    def of(cls, writer: str, document: Document) -> Self | None:
        """None for a text that is too short."""
        words = document.layers["word"]
        counts = count_style(words.vocabulary, words.ids[is_first_occurrence(words)], _MOST_BLOCKS)
        return cls(writer, document.title, counts, Sketch.sample(document, _SKETCH_STEP)) if counts else None


@dataclass(frozen=True)
class Library:
    name: str
    features: np.ndarray
    works: Works
    sketch: Sketch  # its owners are the works
    other_names: dict[str, list[str]]  # of the writers
    credits: list[str]

    @classmethod
    def of(cls, name: str, texts: Sequence[LibraryText], features: np.ndarray | None = None) -> Self:
        writers, counts = [text.writer for text in texts], [text.counts for text in texts]
        features = choose_features(counts, writers) if features is None else features
        works = Works.of([text.title for text in texts], writers, counts, features)
        works = replace(works, sums=works.sums.round().clip(0, 255).astype(np.uint8))
        return cls(name, features, works, Sketch.joined([text.sketch for text in texts], _SKETCH_STEP), {}, [])

    @classmethod
    def built_in(cls, language: str) -> Self:
        return storage.load(DATA / f"{language}.npz", cls)

    @property
    def writers(self) -> list[str]:
        return list(dict.fromkeys(self.works.writers))

    def without(self, writers: Collection[str]) -> Self:
        kept = np.array([writer not in writers for writer in self.works.writers], bool)
        runs = kept[self.sketch.owners]
        owners = (np.cumsum(kept, dtype=np.int32) - 1)[self.sketch.owners[runs]]
        sketch = replace(self.sketch, codes=self.sketch.codes[runs], owners=owners)
        return replace(self, works=self.works.select(kept), sketch=sketch)

    def writers_of(self, document: Document) -> list[str]:
        """Those who have a work here that holds this text, or that this text holds, in any edition."""
        own, count = Sketch.sample(document, self.sketch.step), len(self.works.titles)
        hits = np.bincount(self.sketch.find(own)[1], minlength=count)
        sizes = np.minimum(np.bincount(self.sketch.owners, minlength=count), len(own))
        shared = np.flatnonzero(hits >= np.maximum(_LEAST_SHARED * sizes, np.clip(sizes // 3, 1, _LEAST_HITS)))
        return list(dict.fromkeys(self.works.writers[work] for work in shared))


def open_library(corpus: Corpus) -> Library | list[LibraryText] | None:
    """The built-in library, or the user's texts, whose features are chosen together with the study's."""
    if isinstance(corpus.library, list):
        members = sorted(corpus.library, key=lambda member: (member.document.words_fingerprint, member.author))
        spellings = {str(member.author).casefold(): str(member.author) for member in members}
        texts = (LibraryText.of(spellings[str(member.author).casefold()], member.document) for member in members)
        return list(filter(None, texts))
    return Library.built_in(corpus.language.name) if _has_built_in(corpus) else None


def library_fingerprint(corpus: Corpus) -> str:
    if isinstance(corpus.library, list):
        return storage.digest(sorted(member.fingerprint for member in corpus.library))
    return storage.file_digest(DATA / f"{corpus.language.name}.npz") if _has_built_in(corpus) else "none"


def _has_built_in(corpus: Corpus) -> bool:
    """It was counted under the language's own rules of spelling, and serves no others."""
    language = corpus.language
    if corpus.library != "built_in" or language.name not in {path.stem for path in DATA.glob("*.npz")}:
        return False
    return built_in_language(language.name).reads_like(language)
