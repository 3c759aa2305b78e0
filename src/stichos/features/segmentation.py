"""Cut documents into segments, and group the segments into chunks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stichos.corpus.document import Document, merge_layers
from stichos.features.segments import Segments
from stichos.features.settings import SegmentSettings
from stichos.features.spelling import printed_words
from stichos.text.language import Language
from stichos.text.tokenise import offsets, ranges


@dataclass(frozen=True)
class Segmentation:
    """The segments of some documents, a row each, in order. Words left over at a document's end are in none."""

    documents: Sequence[Document]
    settings: SegmentSettings
    segments: Segments
    starts: np.ndarray  # each document's first row, then the number of rows

    @cached_property
    def owners(self) -> np.ndarray:
        """The document of each row."""
        return np.repeat(np.arange(len(self.documents), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def chunks(self) -> np.ndarray:
        """The chunk of each row, counted within its document."""
        sizes = [np.diff(self.chunk_edges(document)) for document in range(len(self.documents))]
        return np.concatenate([np.repeat(np.arange(len(own), dtype=np.int32), own) for own in sizes])

    def rows(self, document: int) -> np.ndarray:
        return np.arange(self.starts[document], self.starts[document + 1])

    def rows_of_words(self, document: int, start: int, stop: int) -> np.ndarray:
        """The rows that a run of a document's words touches. Tags are aligned with words only by their units."""
        layers, length = self.documents[document].layers, self.settings.sequence_length
        if self.settings.layer != "word":
            words, tags = layers["word"], layers[self.settings.layer]
            start, stop = tags.starts[words.unit_of(start)], tags.starts[words.unit_of(stop - 1) + 1]
        return self.rows(document)[start // length : -(-stop // length)]

    def chunk_edges(self, document: int) -> np.ndarray:
        """Where the chunks begin and end, in the document's segments. Spare segments are spread among them."""
        count = self.starts[document + 1] - self.starts[document]
        chunks = max(1, count // self.settings.segments_in_chunk)
        return np.arange(chunks + 1) * count // chunks

    def fills_a_chunk(self, document: int) -> bool:
        return len(self.documents[document].layers[self.settings.layer]) >= self.settings.chunk_length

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


def segment(
    documents: Sequence[Document], settings: SegmentSettings, printed_in: Language | None = None
) -> Segmentation:
    """With a language, the segments also have their words as they are printed."""
    layers, length = [document.layers[settings.layer] for document in documents], settings.sequence_length
    counts = np.array([len(layer) // length for layer in layers])
    places = ranges(offsets(map(len, layers))[:-1], counts * length).reshape(-1, length)
    merged, printed = merge_layers(layers), None
    if printed_in and settings.layer == "word":
        spelt = merge_layers([printed_words(document, printed_in) for document in documents])
        printed = Segments(spelt.vocabulary, spelt.ids[places])
    return Segmentation(documents, settings, Segments(merged.vocabulary, merged.ids[places], printed), offsets(counts))


def function_words(texts: Segmentation, rows: np.ndarray) -> list[str] | None:
    """The words to leave unmasked, if any are masked: those common in these rows, and common in every document.

    A word's score is the sum over documents of sqrt(length) x log(1 + 2 x count), a weighted geometric mean.
    """
    if not texts.settings.function_words:
        return None
    words, counts = texts.segments.counts_by_document(rows, texts.owners)
    score = np.sqrt(counts.sum(1)) @ (2 * counts).log1p()
    return [words[index] for index in np.argsort(-score, kind="stable")[: texts.settings.function_word_count]]
