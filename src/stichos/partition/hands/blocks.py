"""A text as a sequence of short blocks, each with its counts of words, word pairs and letter triples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from stichos.corpus.document import Layer
from stichos.features.ngrams import character_ngrams
from stichos.features.style import is_first_occurrence
from stichos.text.tokenise import offsets

_BLOCK, _MOST_BLOCKS = 16, 2000  # about a verse; the time grows with the cube of their number
_LEAST_BLOCKS, _MOST_FEATURES = 3, 8000
_PASSAGE = 400  # words
_RARE = 0.002  # a rate; features rarer than this weigh alike
_TOKEN_WEIGHT = 3  # against a letter triple's
_FUNCTION_WORDS = 20, 60  # at least, and at most


@dataclass(frozen=True)
class Blocks:
    words: np.ndarray  # that count, in each block
    counts: sparse.csr_array  # (blocks, features), under a square root
    weights: np.ndarray  # of the features, by their kind

    def beside(self, other: Self, weight: float) -> Self:
        """With the features of the same blocks on another layer."""
        counts = sparse.hstack([self.counts, other.counts], "csr")
        return type(self)(self.words, counts, np.concatenate([self.weights, weight * other.weights]))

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


@dataclass(frozen=True)
class Cutting:
    """Where a text's blocks begin. A long run of words counts only once, or each copy would give the other away."""

    words: Layer
    counted: np.ndarray  # for each word
    edges: np.ndarray  # the first word of each block, then the number of words

    @classmethod
    def of(cls, words: Layer) -> Self:
        """A block begins with a verse wherever one is near."""
        counted = is_first_occurrence(words)
        starts, total = offsets(counted)[words.starts], counted.sum()
        even = np.linspace(0, total, 1 + np.clip(round(total / _BLOCK), 1, _MOST_BLOCKS))
        nearest = starts[np.searchsorted((starts[1:] + starts[:-1]) / 2, even)]
        edges = np.unique(np.where(abs(nearest - even) <= even[1] / 2, nearest, even.round())).astype(int)
        return cls(words, counted, np.append(np.flatnonzero(counted), len(words))[edges])

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Over each block's counted words."""
        return np.add.reduceat(values * self.counted, self.edges[:-1])

    def blocks(self, tags: Layer | None = None) -> Blocks:
        """With `tags`, the blocks count those instead of the words."""
        tokens = self.words if tags is None else tags
        ids, starts = self._tokens(tokens)
        single = _count(ids, starts, len(tokens.vocabulary))
        # The last token pairs with the first, so that there are as many pairs as tokens.
        pairs, pair_ids = np.unique(ids * np.int64(len(tokens.vocabulary)) + np.roll(ids, -1), return_inverse=True)
        kinds = [(single, _TOKEN_WEIGHT), (_count(pair_ids, starts, len(pairs)), _TOKEN_WEIGHT)]
        if tags is None:
            triples, owners = character_ngrams([f" {word} " for word in tokens.vocabulary], [3])
            columns = np.unique(triples, return_inverse=True)[1]
            kinds.append((single @ sparse.csr_array((np.ones(len(owners), np.float32), (owners, columns))), 1))
        weights = np.concatenate([np.full(counts.shape[1], weight) for counts, weight in kinds])
        return Blocks(self.sums(np.array(1)), sparse.hstack([counts for counts, _ in kinds], "csr").sqrt(), weights)

    def function_word_blocks(self) -> Blocks:
        counts = _count(*self._tokens(self.words), len(self.words.vocabulary))[:, choose_function_words(self.words)]
        return Blocks(self.sums(np.array(1)), counts.sqrt(), np.ones(counts.shape[1]))

    def _tokens(self, layer: Layer) -> tuple[np.ndarray, np.ndarray]:
        """Those that count, and each block's first. Inside a verse, tags are matched with words in proportion."""
        places = np.interp(np.arange(len(layer)) + 0.5, layer.starts, self.words.starts).astype(int)
        places = np.minimum(places, len(self.words) - 1)
        kept = self.counted[places]
        return layer.ids[kept], np.searchsorted(places[kept], self.edges)


def choose_function_words(words: Layer) -> np.ndarray:
    """The words that are most frequent in all but one eighth of the text, as a word of one part's subject is not."""
    counts = _count(words.ids, np.linspace(0, len(words), 9).astype(int), len(words.vocabulary)).toarray()
    floors = np.sort(counts, axis=0)[1]
    return np.lexsort((-np.sqrt(counts).sum(0), -floors))[: np.clip(np.count_nonzero(floors), *_FUNCTION_WORDS)]


def _count(ids: np.ndarray, starts: np.ndarray, size: int) -> sparse.csr_array:
    counts = sparse.csr_array((np.ones(len(ids), np.float32), ids, starts), (len(starts) - 1, size), copy=True)
    counts.sum_duplicates()
    return counts
