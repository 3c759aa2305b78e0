"""The paper's split of the questioned documents into two clusters."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Clusters:
    low: float
    high: float

    @property
    def boundary(self) -> float:
        return (self.low + self.high) / 2


def two_means(scores: np.ndarray) -> Clusters | None:
    """Exact: on a line the best clusters lie on either side of some cut. None without two different scores."""
    ordered = np.sort(scores[np.isfinite(scores)])
    if len(np.unique(ordered)) < 2:
        return None
    cut = min(range(1, len(ordered)), key=lambda n: n * ordered[:n].var() + (len(ordered) - n) * ordered[n:].var())
    return Clusters(float(ordered[:cut].mean()), float(ordered[cut:].mean()))
