"""How uncertain a document's score is.

It is reckoned on the angle arcsin(sqrt(share)), where a share's variance does not depend on its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stichos.validation.scores import Scores

_LAGS = 20
_PRIOR_CHUNKS = 4  # how many chunks' worth of trust the controls' scatter gets beside a text's own


@dataclass(frozen=True)
class Scatter:
    """How chunks vary within one document, pooled over the controls."""

    dispersion: float
    correlations: list[float]  # between chunks 1, 2, ... apart

    def variance(self, scores: Scores) -> float:
        """Of the score's angle: from the text, allowing for its length and for like neighbours, and from the seeds."""
        residuals = _residuals(scores)
        count = len(residuals)
        dispersion = ((residuals**2).sum() + _PRIOR_CHUNKS * self.dispersion) / (count - 1 + _PRIOR_CHUNKS)
        inflation = 1 + 2 * sum(max(0, 1 - lag / count) * rho for lag, rho in enumerate(self.correlations, 1))
        of_seeds = (scores.seed_deviation / _vote_deviation(scores.share)) ** 2 / len(scores.seeds)
        return float(dispersion * inflation / count + of_seeds) / 4

    def interval(self, scores: Scores) -> tuple[float, float]:
        """95%, as shares."""
        reach = 1.96 * self.variance(scores) ** 0.5
        low, high = np.sin(np.clip(angle(scores.share) + np.array([-reach, reach]), 0, np.pi / 2)) ** 2
        return float(low), float(high)


def angle(share: float) -> float:
    return float(np.arcsin(np.sqrt(share)))


def pool_scatter(documents: Sequence[Scores], segments_in_chunk: int) -> Scatter:
    series = [_residuals(scores) for scores in documents]
    freedom = sum(len(residuals) - 1 for residuals in series)
    squares = sum(float(residuals @ residuals) for residuals in series)
    correlations = []
    for lag in range(1, _LAGS + 1):
        rho = sum(float(residuals[lag:] @ residuals[:-lag]) for residuals in series) / (squares or 1)
        if rho <= 0:  # from here on, the estimates are noise
            break
        correlations.append(rho)
    # With few chunks to go by, lean on the scatter of independent votes.
    return Scatter((squares + _PRIOR_CHUNKS / segments_in_chunk) / (freedom + _PRIOR_CHUNKS), correlations)


def _residuals(scores: Scores) -> np.ndarray:
    """The chunks' departures from the score, in units of the deviation of a single 0/1 vote."""
    return (scores.chunks[np.isfinite(scores.chunks)] - scores.share) / _vote_deviation(scores.share)


def _vote_deviation(share: float) -> float:
    return max(share * (1 - share), 0.01) ** 0.5
