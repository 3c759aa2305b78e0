"""A whole text as counts of its words, word pairs, letter triples, beginnings and endings.

A text is cut into blocks of one length, and each feature's count in each block goes under a square root. The mean
over blocks then has the same expectation for a short text as for a long one, and a word that crowds into one passage
counts for little.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos.corpus.document import Layer
from stichos.features.ngrams import character_ngrams, parts_of_words
from stichos.features.segments import MIXER, Segments, chained, count_rows, word_codes

BLOCK = 250
PARTS = 3
_REPEATED_RUN = 12  # words; a shorter repetition is a formula, and part of a style

# How many features each view keeps, and its weight. The commonest words are in two views.
WORDS, PAIRS, TRIPLES, BEGINNINGS, ENDINGS = range(5)
VIEWS = [(WORDS, 300, 0.5), (WORDS, 1500, 1), (PAIRS, 2000, 0.7), (TRIPLES, 2000, 1)]
VIEWS += [(BEGINNINGS, 500, 0.3), (ENDINGS, 500, 0.3)]
_KIND_SHIFT = np.uint64(61)  # a code's top three bits say which kind of feature it is


@dataclass(frozen=True)
class StyleCounts:
    """Of up to three consecutive parts of a text."""

    codes: np.ndarray  # rising
    sums: np.ndarray  # (parts, codes): the sum over blocks of sqrt(count)
    blocks: np.ndarray  # in each part
    words: int  # of the whole text

    def on(self, features: np.ndarray) -> np.ndarray:
        """(parts, features) of those sums."""
        places = np.minimum(np.searchsorted(self.codes, features), len(self.codes) - 1)
        return self.sums[:, places] * (self.codes[places] == features)


def count_style(vocabulary: list[str], ids: np.ndarray, most_blocks: int = 384) -> StyleCounts | None:
    """None for a text that is too short. Of a long one, blocks are taken evenly from end to end."""
    if len(ids) < BLOCK:
        return None
    count = len(ids) // BLOCK
    rows = np.unique(np.linspace(0, count - 1, min(count, most_blocks)).round().astype(int))
    blocks = Segments(vocabulary, ids[: count * BLOCK].reshape(count, BLOCK)).select(rows)

    words, each = word_codes(blocks.vocabulary), np.arange(len(blocks.vocabulary))
    letters, owners = character_ngrams([f" {word} " for word in blocks.vocabulary], [3])
    found = [(WORDS, words, each), (TRIPLES, letters, owners)]
    for size in (1, 2, 3):
        found.append((BEGINNINGS, word_codes(word[:size].ljust(size) for word in blocks.vocabulary), each))
        found.append((ENDINGS, word_codes(word[-size:].rjust(size) for word in blocks.vocabulary), each))
    inside, spelling = parts_of_words([(_tagged(kind, codes), places) for kind, codes, places in found], len(each))
    tokens = words[blocks.tokens]
    pairs, pair_ids = np.unique(_tagged(PAIRS, tokens[:, :-1] * MIXER + tokens[:, 1:]), return_inverse=True)
    counts = sparse.hstack([blocks.counts() @ spelling, count_rows(pair_ids, len(pairs))], "csr")

    part_of = np.arange(len(rows)) * min(PARTS, len(rows)) // len(rows)
    sums = (part_of == np.unique(part_of)[:, None]).astype(np.float32) @ counts.sqrt()
    codes = np.concatenate([inside, pairs])
    order = np.argsort(codes)
    return StyleCounts(codes[order], sums[:, order], np.bincount(part_of), len(ids))


def choose_features(texts: Sequence[StyleCounts], writers: Sequence[str]) -> np.ndarray:
    """The codes of each kind's commonest features, in falling order. Each writer weighs the same."""
    works = Counter(writers)
    shares = [text.sums.sum(0) / (text.blocks.sum() * works[name]) for text, name in zip(texts, writers, strict=True)]
    codes, places = np.unique(np.concatenate([text.codes for text in texts]), return_inverse=True)
    ranked = codes[np.argsort(-np.bincount(places, np.concatenate(shares)), kind="stable")]
    sizes = {kind: size for kind, size, _ in VIEWS}
    return np.concatenate([ranked[ranked >> _KIND_SHIFT == kind][:size] for kind, size in sizes.items()])


def feature_weights(features: np.ndarray) -> np.ndarray:
    """They sum to one, and each view shares its weight evenly among its features."""
    weights = np.zeros(len(features), np.float32)
    for kind, size, weight in VIEWS:
        own = np.flatnonzero(features >> _KIND_SHIFT == kind)[:size]
        weights[own] += weight / len(own)
    return weights / weights.sum()


def is_first_occurrence(layer: Layer) -> np.ndarray:
    """For each word, false if it lies in a long run of words that the text has had before."""
    if len(layer) < _REPEATED_RUN:
        return np.ones(len(layer), bool)
    codes = chained(word_codes(layer.vocabulary)[layer.ids], _REPEATED_RUN)
    repeated = np.ones(len(codes))
    repeated[np.unique(codes, return_index=True)[1]] = 0
    return np.convolve(repeated, np.ones(_REPEATED_RUN)) == 0


def _tagged(kind: int, codes: np.ndarray) -> np.ndarray:
    return (codes * MIXER) >> np.uint64(3) | np.uint64(kind) << _KIND_SHIFT
