"""Texts on which a model's score means nothing: those it was trained on, and those in another language."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stichos.attribution.overlap import sketch
from stichos.corpus.document import Document, merge_layers

IN_TRAINING = "Most of this text was in the model's training data, so its score proves nothing."
UNFAMILIAR = "Few of its words are common in the known texts. Check its language and spelling."
_COMMON_WORDS = 500
_LEAST_FAMILIARITY = 0.5  # of the known texts' median


@dataclass(frozen=True)
class Admission:
    training_sketch: np.ndarray
    common_words: list[str]
    least_share: float  # of a text's words that must be among those

    @classmethod
    def from_known(cls, known: Sequence[Document]) -> Self:
        merged = merge_layers([document.layers["word"] for document in known])
        order = np.argsort(-np.bincount(merged.ids), kind="stable")[:_COMMON_WORDS]
        words = [merged.vocabulary[index] for index in order]
        usual = np.median([_share_among(document, words) for document in known if document.words])
        return cls(sketch(known), words, _LEAST_FAMILIARITY * float(usual))

    def was_in_training(self, document: Document) -> bool:
        own = sketch([document])
        return bool(2 * np.isin(own, self.training_sketch).sum() > len(own))

    def is_unfamiliar(self, document: Document) -> bool:
        return document.words > 0 and _share_among(document, self.common_words) < self.least_share


def _share_among(document: Document, words: list[str]) -> float:
    layer, wanted = document.layers["word"], set(words)
    return float(np.array([word in wanted for word in layer.vocabulary])[layer.ids].mean())
