"""From the seeds' margins on segments to a document's score and its uncertainty.

Uncertainty is reckoned on the angle arcsin(sqrt(share)), where a share's variance does not depend on its size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

_LAGS = 20
_PRIOR_CHUNKS = 4  # how many chunks' worth of trust the controls' scatter gets beside a text's own


@dataclass(frozen=True)
class Scores:
    """One document under one contrast. Shares run from 0 to 1, and high means not the author."""

    chunks: np.ndarray
    seeds: np.ndarray  # NaN for a seed that trained on the document
    margins: np.ndarray  # of each segment, over the seeds that scored it

    @property
    def share(self) -> float:
        return float(np.nanmean(self.chunks))

    @property
    def seed_deviation(self) -> float:
        scored = self.seeds[np.isfinite(self.seeds)]
        return float(scored.std(ddof=1)) if len(scored) > 1 else 0.0

    @property
    def residuals(self) -> np.ndarray:
        """The chunks' departures from the score, in units of the deviation of a single 0/1 vote."""
        return (self.chunks[np.isfinite(self.chunks)] - self.share) / _vote_deviation(self.share)


@dataclass(frozen=True)
class Scatter:
    """How chunks vary within one document, pooled over the controls."""

    dispersion: float
    correlations: list[float]  # between chunks 1, 2, ... apart

    def variance(self, scores: Scores) -> float:
        """Of the score's angle: from the text, allowing for its length and for like neighbours, and from the seeds."""
        residuals = scores.residuals
        count = len(residuals)
        dispersion = ((residuals**2).sum() + _PRIOR_CHUNKS * self.dispersion) / (count - 1 + _PRIOR_CHUNKS)
        inflation = 1 + 2 * sum(max(0, 1 - lag / count) * rho for lag, rho in enumerate(self.correlations, 1))
        of_seeds = (scores.seed_deviation / _vote_deviation(scores.share)) ** 2 / np.isfinite(scores.seeds).sum()
        return float(dispersion * inflation / count + of_seeds) / 4

    def interval(self, scores: Scores) -> tuple[float, float]:
        """95%, as shares."""
        reach = 1.96 * self.variance(scores) ** 0.5
        low, high = np.sin(np.clip(angle(scores.share) + np.array([-reach, reach]), 0, np.pi / 2)) ** 2
        return float(low), float(high)


def angle(share: float) -> float:
    return float(np.arcsin(np.sqrt(share)))


def score_document(margins: np.ndarray, chunk_edges: np.ndarray) -> Scores | None:
    """`margins` is (seeds, segments), with NaN where a seed did not score. None if nothing was scored."""
    scored = np.isfinite(margins)
    if not scored.any():
        return None
    votes, seen = (np.add.reduceat(x.astype(float), chunk_edges[:-1], axis=1) for x in (margins > 0, scored))
    with np.errstate(invalid="ignore"):
        by_seed = np.nansum(votes / seen, 1) / (seen > 0).sum(1)
        return Scores(votes.sum(0) / seen.sum(0), by_seed, np.nansum(margins, 0) / scored.sum(0))


def pool_scatter(documents: Sequence[Scores], segments_in_chunk: int) -> Scatter:
    series = [scores.residuals for scores in documents]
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


def _vote_deviation(share: float) -> float:
    return max(share * (1 - share), 0.01) ** 0.5
