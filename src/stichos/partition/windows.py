"""Each verse as the tf-idf of the n-grams in the window of verses around it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos.corpus.document import Layer
from stichos.features.tfidf import inverse_frequencies, sublinear, weighted
from stichos.text.tokenise import ranges


@dataclass(frozen=True)
class Ngrams:
    """The n-grams of a text, counted by span: the pair of verses in which an n-gram begins and ends."""

    size: int
    verses: int
    ids: np.ndarray  # the n-gram that begins at each token
    spans: np.ndarray  # (2, spans): first and last verse
    counts: sparse.csr_array  # (spans, n-grams)

    def window_counts(self, window: int, counts: sparse.csr_array | None = None) -> sparse.csr_array:
        """(verses, n-grams). Verse i stands for verses i - window to i + window, and has the n-grams wholly inside."""
        first = np.maximum(self.spans[1] - window, 0)
        sizes = np.maximum(np.minimum(self.spans[0] + window, self.verses - 1) + 1 - first, 0)
        places = (ranges(first, sizes).astype(np.int32), np.repeat(np.arange(len(sizes), dtype=np.int32), sizes))
        inside = sparse.csr_array((np.ones(sizes.sum(), np.float32), places), shape=(self.verses, len(sizes)))
        return inside @ (self.counts if counts is None else counts)

    def tfidf(self, window: int) -> sparse.csr_array:
        return _tfidf(self.window_counts(window), np.ones(self.counts.shape[1], np.float32))


class CompactNgrams:
    """Gives matrices with the same distances between verses as `Ngrams.tfidf`, and far fewer columns.

    The n-grams that occur once in the text, and in the same span, have equal columns. One column scaled by the
    square root of their number does for them all.
    """

    def __init__(self, ngrams: Ngrams) -> None:
        once = ngrams.counts.sum(0) == 1
        singles = ngrams.counts @ once.astype(np.float32)
        merged = sparse.eye_array(len(singles), dtype=np.float32, format="csc")[:, np.flatnonzero(singles)]
        self.ngrams = ngrams
        self.counts = sparse.hstack([ngrams.counts[:, np.flatnonzero(~once)], merged], "csr")
        self.scale = np.concatenate([np.ones((~once).sum(), np.float32), np.sqrt(singles[singles > 0])])

    def tfidf(self, window: int) -> sparse.csr_array:
        return _tfidf(self.ngrams.window_counts(window, self.counts), self.scale)


def count_ngrams(layer: Layer, size: int) -> Ngrams:
    verses, total = len(layer.starts) - 1, max(0, len(layer) - size + 1)
    ids = np.zeros(total, np.int64)
    for shift in range(size):
        ids = np.unique(ids * len(layer.vocabulary) + layer.ids[shift : shift + total], return_inverse=True)[1]
    verse_of = np.repeat(np.arange(verses), np.diff(layer.starts))
    spans, span_of = np.unique(verse_of[:total] * verses + verse_of[size - 1 :], return_inverse=True)
    places = (span_of.astype(np.int32), ids.astype(np.int32))
    counts = sparse.csr_array((np.ones(total, np.float32), places), shape=(len(spans), ids.max(initial=0) + 1))
    return Ngrams(size, verses, ids, np.array(np.divmod(spans, verses)), counts)


def _tfidf(counts: sparse.csr_array, scale: np.ndarray) -> sparse.csr_array:
    counts.data = sublinear(counts.data)
    return weighted(counts, scale * inverse_frequencies(counts))
