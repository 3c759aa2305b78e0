"""One partition from all the cells, chosen without labels."""

from dataclasses import dataclass

import numpy as np

from stichos.partition.accuracy import matched, members


@dataclass(frozen=True)
class Consensus:
    clusters: np.ndarray
    confidence: np.ndarray  # the share of the weighted vote that each verse's cluster got


def find_consensus(clusters: np.ndarray, count: int) -> Consensus:
    return _of_two(clusters) if count == 2 else _of_many(clusters, count)


def _of_two(clusters: np.ndarray) -> Consensus:
    """A vote of the cells, each weighted and turned by its loading on their first principal component."""
    centred = clusters - clusters.mean(1, keepdims=True)
    loadings = np.linalg.eigh(centred @ centred.T)[1][:, -1]
    weights = loadings**2
    votes = weights @ (clusters ^ (loadings < 0)[:, None]) / weights.sum()
    sides = votes > 0.5
    return Consensus(sides ^ sides[0], np.maximum(votes, 1 - votes))


def _of_many(clusters: np.ndarray, count: int) -> Consensus:
    """Likewise, where the likeness of two cells is that of the pairs of verses that they put together."""
    centred = members(clusters, count).astype(np.float32)
    centred -= centred.mean(2, keepdims=True)
    likeness = np.square(np.tensordot(centred, centred, (2, 2))).sum((0, 2))
    weights = np.linalg.eigh(likeness)[1][:, -1] ** 2
    agreed = clusters[weights.argmax()]
    for _ in range(3):  # the cells are matched to the vote, and the vote is taken again
        votes = weights @ members(np.array([matched(cell, agreed, count) for cell in clusters]), count)
        agreed = votes.argmax(0)
    return Consensus(agreed, votes.max(0) / weights.sum())
