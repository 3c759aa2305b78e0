"""Runs of tokens of one length: what embeddings and models read."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np
from scipy import sparse

from stichos.storage import digest
from stichos.text.tokenise import number

MASK = "*"
MIXER = np.uint64(0x9E3779B97F4A7C15)  # chains the codes of tokens into one; odd, so that no bits are lost


@dataclass(frozen=True, eq=False)  # hashed by identity, so that what is counted in them can be memoised
class Segments:
    vocabulary: list[str]
    tokens: np.ndarray  # (segments, tokens in a segment)
    printed: Segments | None = None  # the same tokens with their capitals and accents, if a model reads those

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.vocabulary, self.tokens, self.tokens.shape)

    def spelt(self, row: int) -> list[str]:
        return [self.vocabulary[token] for token in self.tokens[row].tolist()]

    def counts(self) -> sparse.csr_array:
        """How often each segment has each word."""
        return count_rows(self.tokens, len(self.vocabulary))

    def counts_by_document(self, rows: np.ndarray, documents: np.ndarray) -> tuple[list[str], sparse.csr_array]:
        """The words of these rows, and (documents, words). In alphabetical order, so no other row can break a tie."""
        chosen = self.select(rows)
        owners = np.unique(documents[rows], return_inverse=True)[1]
        counts = sparse.csr_array((np.ones(len(rows)), (owners, np.arange(len(rows))))) @ chosen.counts()
        order = sorted(range(len(chosen.vocabulary)), key=chosen.vocabulary.__getitem__)
        return [chosen.vocabulary[index] for index in order], counts[:, order]

    def select(self, rows: np.ndarray) -> Segments:
        """These rows, with a vocabulary of their own words."""
        tokens = self.tokens[rows]
        used = np.bincount(tokens.ravel(), minlength=len(self.vocabulary)) > 0
        new_ids = np.cumsum(used, dtype=np.int32) - 1
        vocabulary = [self.vocabulary[index] for index in np.flatnonzero(used).tolist()]
        return Segments(vocabulary, new_ids[tokens], None if self.printed is None else self.printed.select(rows))

    def masked(self, unmasked: Collection[str] | None) -> Segments:
        """Every other token becomes a mask, which keeps its place. With None, nothing is masked."""
        if unmasked is None:
            return self
        kept = set(unmasked)
        vocabulary, new_ids = number(word if word in kept else MASK for word in self.vocabulary)
        printed = self.printed
        if printed is not None:
            shown = np.array([word in kept for word in self.vocabulary])[self.tokens]
            printed = Segments([*printed.vocabulary, MASK], np.where(shown, printed.tokens, len(printed.vocabulary)))
        return Segments(vocabulary, new_ids[self.tokens], printed)


def word_codes(words: Iterable[str]) -> np.ndarray:
    """A 64-bit code for each word, which is the same in any corpus."""
    return np.frombuffer(b"".join(map(_word_code, words)), "<u8")


@lru_cache(maxsize=2**18)  # texts share most of their words
def _word_code(word: str) -> bytes:
    return blake2b(word.encode(), digest_size=8).digest()


def chained(codes: np.ndarray, length: int) -> np.ndarray:
    """One code for each run of so many."""
    runs = codes[: max(0, len(codes) - length + 1)]
    for shift in range(1, length):
        runs = runs * MIXER + codes[shift : shift + len(runs)]
    return runs


def count_rows(ids: np.ndarray, size: int) -> sparse.csr_array:
    """Count the ids in each row of an array. A negative id counts for nothing."""
    present = ids >= 0
    starts = np.concatenate([[0], np.cumsum(present.sum(1))]).astype(np.int32)
    columns = ids[present].astype(np.int32)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(ids), size))
    counts.sum_duplicates()
    return counts
