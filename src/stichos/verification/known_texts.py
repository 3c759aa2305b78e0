"""What a model remembers of its known texts: enough to recognise them, quotations of them, and their language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stichos.corpus.document import Document, merge_layers
from stichos.features.segmentation import Segmentation
from stichos.text.tokenise import ranges
from stichos.validation.overlap import RUN, run_codes

_COMMON_WORDS = 500
_LEAST_FAMILIARITY = 1 / 3  # of the known texts' median
_STEP = 8
_FEWEST_HITS, _WIDEST_GAP = 3, 8  # the gap is in steps: an edition that differs in 12% of words rarely leaves a wider


@dataclass(frozen=True)
class Sketch:
    """One in `step` of the runs of six words in some documents, as codes, and not in the order of the text."""

    codes: np.ndarray  # rising
    owners: np.ndarray  # the document of each
    step: int

    @classmethod
    def joined(cls, samples: Sequence[np.ndarray], step: int) -> Self:
        codes, owners = (
            np.concatenate(samples),
            np.repeat(np.arange(len(samples), dtype=np.int32), list(map(len, samples))),
        )
        order = np.argsort(codes, kind="stable")
        return cls(codes[order], owners[order], step)

    @staticmethod
    def sample(document: Document, step: int) -> np.ndarray:
        codes = run_codes(document)
        return np.unique(codes[codes % step == 0])

    def find(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every match, its place among these codes and its owner."""
        first, stop = (np.searchsorted(self.codes, codes, side) for side in ("left", "right"))
        return np.repeat(np.arange(len(codes)), stop - first), self.owners[ranges(first, stop - first)]

    def quotations(self, document: Document) -> Iterator[tuple[int, int, int]]:
        """(owner, first word, word after the last) for each stretch of a text that is in one of the documents."""
        places, owners = self.find(run_codes(document))
        order = np.lexsort((places, owners))
        places, owners = places[order], owners[order]
        breaks = np.flatnonzero((np.diff(places) > _WIDEST_GAP * self.step) | (np.diff(owners) > 0)) + 1
        starts, stops = np.append(0, breaks), np.append(breaks, len(places))
        for chain in np.flatnonzero(stops - starts >= _FEWEST_HITS):
            start, end = places[starts[chain]] - self.step, places[stops[chain] - 1] + RUN + self.step
            yield int(owners[starts[chain]]), max(0, int(start)), min(document.words, int(end))

    def quoted(self, document: Document) -> np.ndarray:
        """For each word of a text, whether it lies in such a stretch."""
        inside = np.zeros(document.words, bool)
        for _, start, stop in self.quotations(document):
            inside[start:stop] = True
        return inside


@dataclass(frozen=True)
class KnownTexts:
    sketch: Sketch
    common_words: list[str]
    least_share: float  # of a text's words that must be among those

    @classmethod
    def of(cls, known: Sequence[Document]) -> Self:
        merged = merge_layers([document.layers["word"] for document in known])
        order = np.argsort(-np.bincount(merged.ids), kind="stable")[:_COMMON_WORDS]
        words = sorted(merged.vocabulary[index] for index in order)
        usual = np.median([_share_among(document, words) for document in known if document.words])
        return cls(
            Sketch.joined([Sketch.sample(document, _STEP) for document in known], _STEP),
            words,
            _LEAST_FAMILIARITY * float(usual),
        )

    def is_unfamiliar(self, document: Document) -> bool:
        return document.words > 0 and _share_among(document, self.common_words) < self.least_share

    def may_score(self, texts: Segmentation, questioned: Sequence[int], held_out: Sequence[list[int]]) -> np.ndarray:
        """(seeds, rows), given the known documents that each seed held out.

        A segment that quotes a known text is left to the seeds that did not train on that text, if there are any.
        """
        fair = np.zeros((len(held_out), len(texts.segments)), bool)
        for document in questioned:
            for owner, start, stop in self.sketch.quotations(texts.documents[document]):
                seeds = np.flatnonzero([owner in own for own in held_out])
                fair[np.ix_(seeds, texts.rows_of_words(document, start, stop))] = True
        return fair | ~fair.any(0)


def _share_among(document: Document, words: list[str]) -> float:
    layer, wanted = document.layers["word"], set(words)
    return float(np.array([word in wanted for word in layer.vocabulary])[layer.ids].mean())
