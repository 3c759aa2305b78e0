"""What a model remembers of its known texts: enough to recognise them, quotations of them, and their language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stichos.corpus.document import Document, merge_layers
from stichos.features.segmentation import Segmentation
from stichos.validation.sketch import Sketch

_COMMON_WORDS = 500
_LEAST_FAMILIARITY = 1 / 3  # of the known texts' median
_STEP = 8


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
