"""Runs of tokens of one length: what embeddings and models read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from stichos.storage import digest

MIXER = np.uint64(0x9E3779B97F4A7C15)  # chains the codes of tokens into one; odd, so that no bits are lost


@dataclass(frozen=True)
class Segments:
    vocabulary: list[str]
    tokens: np.ndarray  # (segments, tokens in a segment)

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


def count_rows(ids: np.ndarray, size: int) -> sparse.csr_array:
    """Count the ids in each row of an array. A negative id counts for nothing."""
    present = ids >= 0
    starts = np.concatenate([[0], np.cumsum(present.sum(1))]).astype(np.int32)
    columns = ids[present].astype(np.int32)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(ids), size))
    counts.sum_duplicates()
    return counts
