"""One partition from all the cells, chosen without labels."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Consensus:
    clusters: np.ndarray
    confidence: np.ndarray  # the share of the weighted vote that each verse's cluster got: 0.5 to 1


def find_consensus(clusters: np.ndarray) -> Consensus:
    """A vote of the cells, each weighted and turned by its loading on their first principal component."""
    centred = clusters - clusters.mean(1, keepdims=True)
    loadings = np.linalg.eigh(centred @ centred.T)[1][:, -1]
    weights = loadings**2
    votes = weights @ (clusters ^ (loadings < 0)[:, None]) / weights.sum()
    sides = votes > 0.5
    return Consensus(sides ^ sides[0], np.maximum(votes, 1 - votes))
