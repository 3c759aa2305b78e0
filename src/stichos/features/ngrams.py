"""Counts of character and word n-grams in segments.

An n-gram is known by a 64-bit code. All n-grams of all segments are counted once, each distinct word being cut up
once, and every fold then weighs its own columns. A vectoriser fitted for each fold would cut up the text each time.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos.features.segments import MIXER, Segments, count_rows, word_codes
from stichos.features.settings import NgramSettings
from stichos.features.tfidf import smoothed_idf, sublinear


@dataclass(frozen=True)
class NgramVocabulary:
    characters: np.ndarray  # codes
    words: np.ndarray
    numbered_words: tuple[str, ...] | None = None  # format 1 coded a word by its place in this list


class NgramCounts:
    """Every n-gram of some segments: a row for each segment, and a column for each n-gram, characters first."""

    def __init__(self, segments: Segments, settings: NgramSettings, numbered_words: tuple[str, ...] | None) -> None:
        self.settings = settings
        self.characters, spelling = spelling_counts(segments.vocabulary, settings.characters)
        self.words, by_words = _word_ngrams(segments, settings.words, numbered_words)
        self.counts = sparse.hstack([segments.counts() @ spelling, by_words], "csr")
        self.counts.sort_indices()  # sums must not depend on which other texts are read beside this one
        self.tf = self._with(sublinear(self.counts.data))

    @functools.cached_property
    def _squares(self) -> sparse.csr_array:
        return self._with(self.tf.data**2)

    @functools.cached_property
    def _presence(self) -> sparse.csr_array:
        return self._with(np.ones_like(self.tf.data))

    def choose(self, rows: np.ndarray) -> tuple[NgramVocabulary, np.ndarray]:
        """The n-grams that recur in these rows, and their columns. Past the limit, the commonest of each kind."""
        wanted = np.zeros(self.counts.shape[0], np.float32)
        wanted[rows] = 1
        characters, words = (
            commonest(totals, np.clip(totals.max(initial=0), 1, self.settings.min_count), self.settings.most)
            for totals in np.split(wanted @ self.counts, [len(self.characters)])
        )
        chosen = NgramVocabulary(self.characters[characters], self.words[words])
        return chosen, np.append(characters, len(self.characters) + words)

    def idf(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        times = np.bincount(rows, minlength=self.counts.shape[0]).astype(np.float32)
        return smoothed_idf((times @ self._presence)[columns], len(rows))

    def spread(self, vocabulary: NgramVocabulary, values: np.ndarray) -> np.ndarray:
        """From a value for each n-gram of a vocabulary to one for each column, which is zero if it has none."""
        spread = np.zeros((*values.shape[:-1], self.counts.shape[1]), np.float32)
        for own, codes, first, first_column in (
            (vocabulary.characters, self.characters, 0, 0),
            (vocabulary.words, self.words, len(vocabulary.characters), len(self.characters)),
        ):
            places, columns = places_in(codes, own)
            spread[..., first_column + columns] = values[..., first + places]
        return spread

    def lengths(self, idf: np.ndarray) -> np.ndarray:
        """Of each row of tf-idf, given an idf for each column."""
        return np.sqrt(np.maximum(self._squares @ idf**2, 1e-12))

    def _with(self, data: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((data, self.counts.indices, self.counts.indptr), shape=self.counts.shape)


@functools.lru_cache(maxsize=2)  # the known segments and the questioned ones
def count_ngrams(segments: Segments, settings: NgramSettings, numbered_words: tuple[str, ...] | None) -> NgramCounts:
    return NgramCounts(segments, settings, numbered_words)


def commonest(totals: np.ndarray, least: float, most: int) -> np.ndarray:
    """The places, rising, of the greatest totals that are `least` or more. Of equals the earlier is taken."""
    places = np.flatnonzero(totals >= least)
    return places if len(places) <= most else np.sort(places[np.argsort(-totals[places], kind="stable")[:most]])


def places_in(codes: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which of the wanted codes are among these rising ones, and where."""
    places = np.searchsorted(codes, wanted)
    inside = np.flatnonzero(places < len(codes))
    found = inside[codes[places[inside]] == wanted[inside]]
    return found, places[found]


def spelling_counts(
    words: Sequence[str], sizes: Sequence[int], with_words: bool = False
) -> tuple[np.ndarray, sparse.csr_array]:
    """The rising codes of the words' character n-grams, and perhaps their own, and (words, codes)."""
    found = [character_ngrams([f" {word} " for word in words], sizes)]
    return parts_of_words(found + [(word_codes(words), np.arange(len(words)))] * with_words, len(words))


def parts_of_words(found: Sequence[tuple[np.ndarray, np.ndarray]], words: int) -> tuple[np.ndarray, sparse.csr_array]:
    """From codes, each with the word that it is in, to the distinct codes and (words, codes)."""
    found_codes, owners = (np.concatenate(column) for column in zip(*found, strict=True))
    codes, columns = np.unique(found_codes, return_inverse=True)
    places = (owners.astype(np.int32), columns.astype(np.int32))
    return codes, sparse.csr_array((np.ones(len(owners), np.float32), places), shape=(words, len(codes)))


def character_ngrams(words: Sequence[str], sizes: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The code of every run of so many characters inside each string, and the string that it is in."""
    letters = np.frombuffer("".join(words).encode("utf-32-le"), "<u4").astype(np.uint64)
    owners = np.repeat(np.arange(len(words), dtype=np.int32), [len(word) for word in words])
    codes, found, places = letters, [letters[:0]], [owners[:0]]
    for n in range(1, max(sizes, default=0) + 1):
        if n in sizes:
            inside = np.flatnonzero(owners[: len(codes)] == owners[n - 1 :])
            found.append(codes[inside])
            places.append(owners[inside])
        codes = codes[:-1] * MIXER + letters[n:]
    return np.concatenate(found), np.concatenate(places)


def _word_ngrams(
    segments: Segments, sizes: Sequence[int], numbered_words: tuple[str, ...] | None
) -> tuple[np.ndarray, sparse.csr_array]:
    if numbered_words is None:
        tokens = word_codes(segments.vocabulary)[segments.tokens]
    else:
        places = {word: place for place, word in enumerate(numbered_words, 2)}
        tokens = np.array([places.get(word, 1) for word in segments.vocabulary], np.uint64)[segments.tokens]
    codes, by_size = tokens, [tokens[:, :0]]
    for n in range(1, max(sizes, default=0) + 1):
        if n in sizes:
            by_size.append(codes)
        codes = codes[:, :-1] * MIXER + tokens[:, n:]
    phrases, ids = np.unique(np.concatenate(by_size, axis=1), return_inverse=True)
    return phrases, count_rows(ids, len(phrases))
