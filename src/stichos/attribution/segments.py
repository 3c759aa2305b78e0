"""Cut documents into segments, and group the segments into chunks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stichos.corpus.document import Document, Layer, merge_layers
from stichos.models.settings import CommonSettings
from stichos.text.segments import Segments
from stichos.text.tokenise import number, offsets, ranges

MASK = "*"


@dataclass(frozen=True)
class Cut:
    """The segments of some documents, a row each, in order. Words left over at a document's end are in none."""

    documents: Sequence[Document]
    settings: CommonSettings
    segments: Segments
    starts: np.ndarray  # each document's first row, then the number of rows

    @cached_property
    def owners(self) -> np.ndarray:
        """The document of each row."""
        return np.repeat(np.arange(len(self.documents)), np.diff(self.starts))

    def rows(self, document: int) -> np.ndarray:
        return np.arange(self.starts[document], self.starts[document + 1])

    def chunk_edges(self, document: int) -> np.ndarray:
        """Where the chunks begin and end, in the document's segments. Spare segments are spread among them."""
        count = len(self.rows(document))
        chunks = max(1, count // (self.settings.chunk_length // self.settings.sequence_length))
        return np.arange(chunks + 1) * count // chunks

    def place(self, document: int, first: int, stop: int) -> dict[str, str | int]:
        """Where a run of a document's segments lies."""
        text, layer, length = self.documents[document], self.settings.layer, self.settings.sequence_length
        return {
            "document": text.title,
            "first_ref": text.ref_of(layer, first * length),
            "last_ref": text.ref_of(layer, stop * length - 1),
            "first_word": int(first * length + 1),
            "last_word": int(stop * length),
        }


def cut(documents: Sequence[Document], settings: CommonSettings, unmasked: list[str] | None = None) -> Cut:
    """If `unmasked` is given, every other token becomes a mask, which keeps its place."""
    layers = [document.layers[settings.layer] for document in documents]
    merged, length = merge_layers(layers), settings.sequence_length
    counts = np.array([len(layer) // length for layer in layers])
    tokens = merged.ids[ranges(offsets(map(len, layers))[:-1], counts * length)]
    vocabulary = merged.vocabulary
    if unmasked is not None:
        kept = set(unmasked)
        vocabulary, new_ids = number(word if word in kept else MASK for word in vocabulary)
        tokens = new_ids[tokens]
    return Cut(documents, settings, Segments(vocabulary, tokens.reshape(-1, length)), offsets(counts))


def function_words(layers: Sequence[Layer], count: int) -> list[str]:
    """The words with the highest geometric mean frequency over the documents: common, and common everywhere."""
    merged = merge_layers(layers)
    score = np.zeros(len(merged.vocabulary))
    for start, layer in zip(offsets(map(len, layers)), layers, strict=False):
        frequency = np.bincount(merged.ids[start : start + len(layer)], minlength=len(score))
        score += np.sqrt(len(layer)) * np.log(frequency + 0.5)  # a long text's frequencies count for more
    return [merged.vocabulary[index] for index in np.argsort(-score, kind="stable")[:count]]
