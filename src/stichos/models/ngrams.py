"""Counts of character and word n-grams in segments.

Each distinct word is cut into character n-grams once. A segment's counts are then one sparse matrix product.
"""

from itertools import chain

import numpy as np
from scipy import sparse

from stichos.models.settings import NgramFeatures
from stichos.storage import Data
from stichos.text.segments import MIXER, Segments, count_rows
from stichos.text.tfidf import sublinear
from stichos.text.tokenise import number, offsets


def choose_ngrams(known: Segments, settings: NgramFeatures) -> Data:
    """The n-grams that recur in the known texts; past the limit, the commonest."""
    frequency = np.bincount(known.tokens.ravel(), minlength=len(known.vocabulary))
    words = [word for word, count in zip(known.vocabulary, frequency, strict=True) if count]
    cut = _character_ngrams(words, settings.characters)
    characters, ids = number(chain.from_iterable(cut))
    totals = np.bincount(ids, np.repeat(frequency[frequency > 0], [len(parts) for parts in cut]), len(characters))
    codes = _word_ngram_codes(known, words, settings.words)
    phrases, counts = np.unique(codes, return_counts=True)
    return {
        "characters": [characters[index] for index in _commonest(totals, settings)],
        "words": words,
        "phrases": phrases[_commonest(counts, settings)],
    }


def count_ngrams(chosen: Data, segments: Segments, settings: NgramFeatures) -> Data:
    """1 + log(count) for each segment and chosen n-gram: characters first, then words."""
    places = {ngram: place for place, ngram in enumerate(chosen["characters"])}
    cut = [
        [places[ngram] for ngram in parts if ngram in places]
        for parts in _character_ngrams(segments.vocabulary, settings.characters)
    ]
    columns = np.fromiter(chain.from_iterable(cut), np.int32)
    spelling = sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, offsets(map(len, cut)).astype(np.int32)),
        shape=(len(cut), len(places)),
    )
    codes, phrases = _word_ngram_codes(segments, chosen["words"], settings.words), chosen["phrases"]
    found = np.where(np.isin(codes, phrases), np.searchsorted(phrases, codes), -1)
    counts = sparse.hstack([segments.counts() @ spelling, count_rows(found, len(phrases))], "csr")
    counts.sort_indices()  # sums must not depend on which other texts are read beside this one
    return {"data": sublinear(counts.data), "indices": counts.indices, "indptr": counts.indptr, "shape": counts.shape}


def as_matrix(counts: Data) -> sparse.csr_array:
    return sparse.csr_array((counts["data"], counts["indices"], counts["indptr"]), shape=tuple(counts["shape"]))


def _character_ngrams(words: list[str], sizes: tuple[int, ...]) -> list[list[str]]:
    padded = (f" {word} " for word in words)
    return [[word[start : start + n] for n in sizes for start in range(len(word) - n + 1)] for word in padded]


def _word_ngram_codes(segments: Segments, words: list[str], sizes: tuple[int, ...]) -> np.ndarray:
    """A 64-bit code for each word n-gram of each segment."""
    places = {word: place for place, word in enumerate(words, 2)}
    tokens = np.array([places.get(word, 1) for word in segments.vocabulary], np.uint64)[segments.tokens]
    codes, by_size = tokens, [tokens[:, :0]]
    for n in range(1, max(sizes, default=0) + 1):
        if n in sizes:
            by_size.append(codes)
        codes = codes[:, :-1] * MIXER + tokens[:, n:]
    return np.concatenate(by_size, axis=1)


def _commonest(counts: np.ndarray, settings: NgramFeatures) -> np.ndarray:
    order = np.argsort(-counts, kind="stable")[: settings.most]
    return np.sort(order[counts[order] >= min(settings.min_count, counts.max(initial=0))])
