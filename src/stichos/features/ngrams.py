"""Counts of character and word n-grams in segments.

An n-gram is known by a 64-bit code. All n-grams of all segments are counted once, each distinct word being cut up
once, and every fold then picks its own columns. A vectoriser fitted for each fold would cut up the text each time.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos.features.segments import MIXER, Segments, count_rows, word_codes
from stichos.features.settings import NgramSettings
from stichos.features.tfidf import sublinear

_Counts = tuple[np.ndarray, sparse.csr_array]  # rising codes, and (segments, codes)


@dataclass(frozen=True)
class NgramVocabulary:
    characters: np.ndarray  # codes
    words: np.ndarray
    numbered_words: tuple[str, ...] | None = None  # format 1 coded a word by its place in this list


def choose_ngrams(segments: Segments, rows: np.ndarray, settings: NgramSettings) -> NgramVocabulary:
    """The n-grams that recur in these rows; past the limit, the commonest."""
    wanted = np.zeros(len(segments), np.float32)
    wanted[rows] = 1
    chosen = []
    for codes, counts in _count_all(segments, settings, None):
        totals = wanted @ counts
        recurring = np.flatnonzero(totals >= np.clip(totals.max(initial=0), 1, settings.min_count))
        commonest = recurring[np.argsort(-totals[recurring], kind="stable")[: settings.most]]
        chosen.append(codes[np.sort(commonest)])
    return NgramVocabulary(chosen[0], chosen[1])


def count_ngrams(
    vocabulary: NgramVocabulary, segments: Segments, rows: np.ndarray, settings: NgramSettings
) -> sparse.csr_array:
    """(rows, n-grams) of 1 + log(count): characters first, then words."""
    characters, words = _count_all(segments, settings, vocabulary.numbered_words)
    counts = sparse.hstack(
        [_pick(characters, rows, vocabulary.characters), _pick(words, rows, vocabulary.words)], "csr"
    )
    counts.sort_indices()  # sums must not depend on which other texts are read beside this one
    counts.data = sublinear(counts.data)
    return counts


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


@functools.lru_cache(maxsize=2)  # the known segments and the questioned ones
def _count_all(
    segments: Segments, settings: NgramSettings, numbered_words: tuple[str, ...] | None
) -> tuple[_Counts, _Counts]:
    found, words = character_ngrams([f" {word} " for word in segments.vocabulary], settings.characters)
    characters, columns = np.unique(found, return_inverse=True)
    spelling = sparse.csr_array(
        (np.ones(len(words), np.float32), (words, columns.astype(np.int32))),
        shape=(len(segments.vocabulary), len(characters)),
    )
    by_characters = segments.counts() @ spelling
    by_characters.sort_indices()

    if numbered_words is None:
        tokens = word_codes(segments.vocabulary)[segments.tokens]
    else:
        places = {word: place for place, word in enumerate(numbered_words, 2)}
        tokens = np.array([places.get(word, 1) for word in segments.vocabulary], np.uint64)[segments.tokens]
    codes, by_size = tokens, [tokens[:, :0]]
    for n in range(1, max(settings.words, default=0) + 1):
        if n in settings.words:
            by_size.append(codes)
        codes = codes[:, :-1] * MIXER + tokens[:, n:]
    phrases, ids = np.unique(np.concatenate(by_size, axis=1), return_inverse=True)
    return (characters, by_characters), (phrases, count_rows(ids, len(phrases)))


def _pick(counted: _Counts, rows: np.ndarray, wanted: np.ndarray) -> sparse.csr_array:
    codes, counts = counted
    _, present, places = np.intersect1d(codes, wanted, assume_unique=True, return_indices=True)
    picked = counts[rows][:, present]
    return sparse.csr_array(
        (picked.data, places.astype(np.int32)[picked.indices], picked.indptr), shape=(len(rows), len(wanted))
    )
