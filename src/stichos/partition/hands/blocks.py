"""A text as a sequence of short blocks, each with its counts of words, word pairs and letter triples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from stichos.corpus.document import Layer
from stichos.features.ngrams import character_ngrams
from stichos.text.tokenise import offsets

_BLOCK, _MOST_BLOCKS = 16, 2000  # about a verse; the time grows with the cube of their number
_LEAST_BLOCKS, _MOST_FEATURES = 3, 8000
_PASSAGE = 400  # words
_RARE = 0.002  # a rate; features rarer than this weigh alike
_TOKEN_WEIGHT = 3  # against a letter triple's
FUNCTION_WORDS = 60


@dataclass(frozen=True)
class Blocks:
    words: np.ndarray  # in each block
    counts: sparse.csr_array  # (blocks, features), under a square root
    weights: np.ndarray  # of the features, by their kind

    @classmethod
    def of(cls, words: Layer, tags: Layer | None = None) -> Self:
        """With `tags`, the same blocks count those instead."""
        edges = _edges(words)
        tokens, starts = (words, edges) if tags is None else (tags, _tag_edges(words, tags, edges))
        single = _count(tokens.ids, starts, len(tokens.vocabulary))
        # The last token pairs with the first, so that there are as many pairs as tokens.
        codes = tokens.ids * np.int64(len(tokens.vocabulary)) + np.roll(tokens.ids, -1)
        pairs, ids = np.unique(codes, return_inverse=True)
        kinds = [(single, _TOKEN_WEIGHT), (_count(ids, starts, len(pairs)), _TOKEN_WEIGHT)]
        if tags is None:
            triples, owners = character_ngrams([f" {word} " for word in tokens.vocabulary], [3])
            ids = np.unique(triples, return_inverse=True)[1]
            spelling = sparse.csr_array((np.ones(len(ids), np.float32), (owners, ids)))
            kinds.append((single @ spelling, 1))
        weights = np.concatenate([np.full(counts.shape[1], weight) for counts, weight in kinds])
        return cls(np.diff(edges), sparse.hstack([counts for counts, _ in kinds], "csr").sqrt(), weights)

    @classmethod
    def of_function_words(cls, words: Layer) -> Self:
        edges = _edges(words)
        counts = _count(words.ids, edges, len(words.vocabulary))[:, function_words(words)]
        return cls(np.diff(edges), counts.sqrt(), np.ones(counts.shape[1]))

    @property
    def edges(self) -> np.ndarray:
        """The first word of each block, then the number of words."""
        return offsets(self.words)

    def select(self, rows: np.ndarray) -> Self:
        return type(self)(self.words[rows], self.counts[rows], self.weights)

    def profiles(self) -> np.ndarray:
        """(blocks, features), centred and weighted. A feature that crowds into few passages follows the subject."""
        spread = np.bincount(self.counts.indices, minlength=len(self.weights))
        kept = np.flatnonzero(spread > np.sort(spread)[:-_MOST_FEATURES].max(initial=_LEAST_BLOCKS - 1))
        counts, total = self.counts[:, kept], self.words.sum()
        passages = max(1, min(total // _PASSAGE, len(self.words) // 8))
        rows = np.arange(len(self.words))
        found = sparse.csr_array((np.ones(len(rows), np.float32), (rows * passages // len(rows), rows))) @ counts
        evenness = np.minimum(found.sign().sum(0) / (passages * -np.expm1(-spread[kept] / passages)), 1)
        rates = counts.sum(0) / total
        scale = np.sqrt(self.weights[kept] * evenness**2 / (rates + _RARE)).astype(np.float32)
        profiles = counts.toarray()
        profiles -= np.outer(self.words.astype(np.float32), rates.astype(np.float32))
        return profiles * scale / np.sqrt(self.words, dtype=np.float32)[:, None]


def _edges(words: Layer) -> np.ndarray:
    """A block begins with a verse wherever one is near."""
    count = min(round(len(words) / _BLOCK), _MOST_BLOCKS)
    even = np.linspace(0, len(words), count + 1)
    nearest = words.starts[np.searchsorted((words.starts[1:] + words.starts[:-1]) / 2, even)]
    return np.unique(np.where(abs(nearest - even) <= even[1] / 2, nearest, even.round())).astype(int)


def function_words(words: Layer) -> np.ndarray:
    """The words that are in the most stretches of 50: few of them tell the subject."""
    starts = np.append(np.arange(0, len(words), 50), len(words))
    spread = np.bincount(_count(words.ids, starts, len(words.vocabulary)).indices)
    return np.argsort(-spread, kind="stable")[:FUNCTION_WORDS]


def _tag_edges(words: Layer, tags: Layer, edges: np.ndarray) -> np.ndarray:
    """Tags are not aligned with words, so inside a verse they are shared out in proportion."""
    starts = np.interp(edges, words.starts, tags.starts).round().astype(int)
    starts[0] = 0
    return starts


def _count(ids: np.ndarray, starts: np.ndarray, size: int) -> sparse.csr_array:
    counts = sparse.csr_array((np.ones(len(ids), np.float32), ids, starts), (len(starts) - 1, size), copy=True)
    counts.sum_duplicates()
    return counts
