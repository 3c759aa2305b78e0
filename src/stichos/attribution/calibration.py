"""Verdicts from the held-out controls.

On each side, the angles of whole documents are taken to be normal, with a spread that is estimated from the controls
and a prior. A new text then follows Student's t, widened by its own sampling variance. A verdict needs one side to
be rejected at the chosen risk while the other is not.
"""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr

from stichos.attribution.contrasts import AUTHOR, OTHER
from stichos.attribution.scores import Scatter, angle
from stichos.errors import some_of
from stichos.storage import Data

# Before any controls are seen, books on one side are expected to differ by about 12 points at mid-scale.
# That belief weighs as much as four controls.
PRIOR_SPREAD, PRIOR_WEIGHT = 0.12, 4
SEPARATION_LEVEL = 0.01
_CLEARLY_LIKELIER = 4


@dataclass(frozen=True)
class Control:
    title: str
    side: int
    group: int
    share: float
    variance: float
    whole: bool  # held out as a whole document. Blocks of a side's only book say nothing of how books differ.
    one_source: bool = False  # its side has no other work, or no other outsider


@dataclass(frozen=True)
class Judgement:
    verdict: str
    reason: str
    p_author: float = np.nan  # how often the author's own texts would score this high
    p_other: float = np.nan  # how often other people's would score this low


@dataclass(frozen=True)
class _Population:
    mean: float
    mean_variance: float
    spread_variance: float
    freedom: int

    def below(self, value: float, variance: float) -> float:
        """The chance that a new text with this sampling variance falls below `value`."""
        return float(
            stdtr(self.freedom, (value - self.mean) / (self.spread_variance + self.mean_variance + variance) ** 0.5)
        )


@dataclass(frozen=True)
class Calibration:
    controls: list[Control]
    scatter: Scatter
    risk: float

    def without(self, titles: set[str]) -> Self:
        return type(self)(
            [control for control in self.controls if control.title not in titles], self.scatter, self.risk
        )

    def side(self, side: int) -> list[Control]:
        return [control for control in self.controls if control.side == side]

    @property
    def separates(self) -> bool:
        if not self.side(AUTHOR) or not self.side(OTHER):
            return False
        own, others = _population(self.side(AUTHOR)), _population(self.side(OTHER))
        t = (others.mean - own.mean) / (own.mean_variance + others.mean_variance) ** 0.5
        return bool(stdtr(own.freedom + others.freedom, -t) < SEPARATION_LEVEL)

    def reaching(self, side: int, share: float, variance: float) -> list[str]:
        """The controls of a side that come within one standard error of a score, or pass it."""
        outwards = 1 if side == OTHER else -1
        return [c.title for c in self.side(side) if outwards * (angle(c.share) - angle(share)) <= variance**0.5]

    def judge(self, share: float, variance: float) -> Judgement:
        if not self.side(AUTHOR) or not self.side(OTHER):
            return Judgement("undecided", "There are no held-out documents of both sides to compare it with.")
        if not self.separates:
            return Judgement("undecided", "The known documents of the two sides were not told apart reliably.")
        p_author = 1 - self._new_works(AUTHOR).below(angle(share), variance)
        p_other = self._new_works(OTHER).below(angle(share), variance)
        return Judgement(*self._decide(share, variance, p_author, p_other), p_author, p_other)

    def has_one_source(self, side: int) -> bool:
        return all(control.one_source for control in self.side(side))

    def _new_works(self, side: int) -> _Population:
        """Parts of one work are a single observation of how works score, and borrow the other side's spread."""
        own, opposite = _population(self.side(side)), _population(self.side(1 - side))
        if not self.has_one_source(side):
            return own
        spread = max(own.spread_variance, opposite.spread_variance)
        return _Population(own.mean, spread, spread, min(own.freedom, opposite.freedom))

    def _decide(self, share: float, variance: float, p_author: float, p_other: float) -> tuple[str, str]:
        p_rejected, p_kept = sorted([p_author, p_other])
        if p_other < p_author:
            verdict, side, names = "author", OTHER, ("the author", "other people")
        else:
            verdict, side, names = "other", AUTHOR, ("other people", "the author")
        rejected, alike = self.side(side), self.reaching(side, share, variance)
        if not any(control.whole for control in rejected):
            return "undecided", f"There is only one known book by {names[1]}, so nothing shows how such books vary."
        if len(alike) > self.risk * len(rejected):
            how = "low" if verdict == "author" else "high"
            return "undecided", f"Known texts by {names[1]} score about as {how}: {some_of(alike, 4)}."
        if p_rejected >= self.risk:
            return "undecided", "A text of this length by either side could score so."
        if p_kept < max(_CLEARLY_LIKELIER * p_rejected, self.risk / _CLEARLY_LIKELIER):
            return "undecided", "It scores between the two sides, and like neither."
        return verdict, f"It scores like known texts by {names[0]}, and unlike those by {names[1]}."

    def to_data(self) -> Data:
        return asdict(self)

    @classmethod
    def from_data(cls, data: Data) -> Self:
        return cls([Control(**control) for control in data["controls"]], Scatter(**data["scatter"]), data["risk"])


def _population(controls: list[Control]) -> _Population:
    """Documents of one group count as one observation."""
    controls = [control for control in controls if control.whole] or controls
    _, group, sizes = np.unique([control.group for control in controls], return_inverse=True, return_counts=True)
    angles = np.array([angle(control.share) for control in controls])
    values = np.bincount(group, angles) / sizes
    noise = np.bincount(group, [control.variance for control in controls]) / sizes**2
    count = len(values)
    # Each group's mean square about the centre, so that the differences within a group count too.
    squares = (np.bincount(group, (angles - values.mean()) ** 2) / sizes).sum()
    freedom = PRIOR_WEIGHT + count - 1
    spread = (PRIOR_WEIGHT * PRIOR_SPREAD**2 + max(0, squares - (1 - 1 / count) * noise.sum())) / freedom
    weights = 1 / (spread + noise)
    return _Population(float(np.average(values, weights=weights)), float(1 / weights.sum()), float(spread), freedom)
