"""Subword vectors from counts of which words stand near which, in the study's own texts.

Skip-gram comes near to factorising the matrix of pointwise mutual information (Levy and others 2015). Here that
matrix is counted, for words and their n-grams alike, and factorised directly, in a small part of the time.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos import cache
from stichos.features.embedding.settings import TrainedSettings
from stichos.features.embedding.vectors import Lookup
from stichos.features.ngrams import commonest, places_in, spelling_counts
from stichos.features.segments import Segments
from stichos.parallel import Compute, one_thread
from stichos.progress import Progress

_NEIGHBOURS = 5000  # only the commonest words count as such
_SMOOTHING = 0.75  # as in word2vec, or rare neighbours would seem the most telling
_SPARE_DIMENSIONS = 10  # a randomised SVD gets its last few wrong
_STRETCH = 40  # segments that stay together in a sample


@dataclass(frozen=True)
class CountedVectors:
    codes: np.ndarray  # of words and n-grams, rising
    matrix: np.ndarray  # a row for each
    ngrams: tuple[int, int]  # the shortest and the longest

    def embed(self, segments: Segments, compute: Compute, progress: Progress) -> Lookup:
        """A word has the direction of its parts' sum, or none if they are all new."""
        codes, parts = _parts(segments.vocabulary, self.ngrams)
        ours, theirs = places_in(codes, self.codes)
        table = parts[:, theirs] @ self.matrix[ours].astype(np.float32)
        table /= np.maximum(np.linalg.norm(table, axis=1, keepdims=True), 1e-9)
        return Lookup(table.astype(np.float16), segments.tokens, 1.0)


def count_vectors(settings: TrainedSettings, segments: Segments, progress: Progress) -> CountedVectors:
    key = (segments.fingerprint, settings.model_dump(exclude={"name"}), cache.code_version("features"))
    path = cache.entry("vectors", *key) / "counted.npz"
    return cache.cached(path, CountedVectors, lambda: _count(settings, segments, progress))


def _count(settings: TrainedSettings, segments: Segments, progress: Progress) -> CountedVectors:
    progress.stage("Counting word vectors (once for these texts)")
    sample, sizes = _sample(segments, settings.word_budget), (settings.shortest_ngram, settings.longest_ngram)
    words = sample.tokens.ravel()
    frequencies = np.bincount(words).astype(np.float32)
    least = min(settings.min_count, int(frequencies.max()))
    codes, parts = _parts(sample.vocabulary, sizes)
    kept = commonest(frequencies @ parts, least, settings.buckets)
    near = _neighbours(words, settings.window)[:, commonest(frequencies, least, _NEIGHBOURS)]
    information = positive_pmi(parts[:, kept].T.tocsr() @ near)
    with one_thread():
        matrix = leading_components(information, settings.dimension, settings.epochs)
    return CountedVectors(codes[kept], matrix.astype(np.float16), sizes)


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log(p(column | row) / p(column))), in rows of unit length."""
    rows, columns = counts.sum(1), counts.sum(0) ** _SMOOTHING
    ratios = counts.data / np.repeat(rows, np.diff(counts.indptr)) / (columns / (columns.sum() or 1))[counts.indices]
    found = sparse.csr_array((np.log(np.maximum(ratios, 1)), counts.indices, counts.indptr), counts.shape, copy=True)
    found.eliminate_zeros()
    found.data /= np.repeat(np.sqrt(found.power(2).sum(1)), np.diff(found.indptr))
    return found


def leading_components(matrix: sparse.csr_array, count: int, passes: int) -> np.ndarray:
    """U x S of a randomised SVD. scikit-learn's takes longer to import than this takes to run."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], count + _SPARE_DIMENSIONS), np.float32)
    for _ in range(passes):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    projected = matrix @ basis
    return projected @ np.linalg.eigh(projected.T @ projected).eigenvectors[:, ::-1][:, :count]


def _sample(segments: Segments, words: int) -> Segments:
    """Stretches from end to end, of about so many words in all."""
    stretches, share = np.arange(len(segments)) // _STRETCH, words / segments.tokens.size
    return segments.select(np.flatnonzero(stretches * min(share, 1) % 1 < share))


def _parts(vocabulary: list[str], sizes: tuple[int, int]) -> tuple[np.ndarray, sparse.csr_array]:
    return spelling_counts(vocabulary, range(sizes[0], sizes[1] + 1), with_words=True)


def _neighbours(words: np.ndarray, window: int) -> sparse.csr_array:
    """(words, words). A nearer neighbour weighs more."""
    size = int(words.max()) + 1
    after = sparse.csr_array((size, size), dtype=np.float32)
    for gap in range(1, min(window, len(words) - 1) + 1):
        weights = np.full(len(words) - gap, 1 - (gap - 1) / window, np.float32)
        after += sparse.csr_array((weights, (words[:-gap], words[gap:])), shape=(size, size))
    return after + after.T
