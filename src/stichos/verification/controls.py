"""The controls, which are the held-out known documents, and how a text's score compares with theirs.

On each side, the angles of whole documents are taken to be normal, with a spread that is estimated from the controls
and a prior. A new text then follows Student's t, widened by its own sampling variance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import stdtr

from stichos.features.segmentation import Segmentation
from stichos.validation.contrasts import AUTHOR, OTHER, QUESTIONED, Contrast, groups_of_side
from stichos.validation.scores import DocumentScores, Scores
from stichos.verification.uncertainty import Scatter, angle, pool_scatter

# Before any controls are seen, books on one side are expected to differ by about 12 points at mid-scale.
# That belief weighs as much as four controls.
PRIOR_SPREAD, PRIOR_WEIGHT = 0.12, 4
SEPARATION_LEVEL = 0.01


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
class Controls:
    """Of one author or candidate."""

    controls: list[Control]
    scatter: Scatter

    def without(self, title: str) -> Self:
        """Leave out a control and the rest of its group."""
        groups = {control.group for control in self.controls if control.title == title}
        titles = {control.title for control in self.controls if control.group in groups}
        return replace(self, controls=[control for control in self.controls if control.title not in titles])

    def side(self, side: int) -> list[Control]:
        return [control for control in self.controls if control.side == side]

    @cached_property
    def _populations(self) -> dict[int, _Population]:
        return {side: _population(self.side(side)) for side in (AUTHOR, OTHER)}

    @property
    def separates(self) -> bool:
        if not self.side(AUTHOR) or not self.side(OTHER):
            return False
        own, others = self._populations[AUTHOR], self._populations[OTHER]
        t = (others.mean - own.mean) / (own.mean_variance + others.mean_variance) ** 0.5
        return bool(stdtr(own.freedom + others.freedom, -t) < SEPARATION_LEVEL)

    def p_values(self, scores: Scores) -> tuple[float, float]:
        """How often the author's texts would score this high, and other people's this low."""
        if not self.separates:
            return np.nan, np.nan
        value, variance = angle(scores.share), self.scatter.variance(scores)
        return 1 - self._new_works(AUTHOR).below(value, variance), self._new_works(OTHER).below(value, variance)

    def outsiders_as_low(self, scores: Scores) -> list[str]:
        """Those that come within one standard error of a low score, or pass it."""
        reach = angle(scores.share) + self.scatter.variance(scores) ** 0.5
        return [control.title for control in self.side(OTHER) if scores.share < 0.5 and angle(control.share) <= reach]

    def has_one_source(self, side: int) -> bool:
        return all(control.one_source for control in self.side(side))

    def _new_works(self, side: int) -> _Population:
        """Parts of one work are a single observation of how works score, and borrow the other side's spread."""
        own, opposite = self._populations[side], self._populations[1 - side]
        if not self.has_one_source(side):
            return own
        spread = max(own.spread_variance, opposite.spread_variance)
        return _Population(own.mean, spread, spread, min(own.freedom, opposite.freedom))


def collect_controls(contrasts: Sequence[Contrast], texts: Segmentation, scores: DocumentScores) -> dict[str, Controls]:
    """Candidates have few books each, so how a held-out book scores for its own author is learnt from all of them."""
    each = [_own_controls(contrast, texts, scores) for contrast in contrasts]
    pooled = {}
    for contrast, own in zip(contrasts, each, strict=True):
        borrowed = [
            replace(control, group=-1 - control.group - number * len(texts.documents))
            for number, other in enumerate(each)
            for control in other.side(AUTHOR)
            if other is not own and control.whole
        ]
        pooled[contrast.name] = replace(own, controls=own.controls + borrowed)
    return pooled


def _own_controls(contrast: Contrast, texts: Segmentation, scores: DocumentScores) -> Controls:
    documents = range(len(texts.documents))
    scored = {index: own for index in documents if (own := scores.of(contrast.name, index, as_stranger=True))}
    held_out = {index: own for index, own in scored.items() if contrast.sides[index] != QUESTIONED}
    scatter = pool_scatter(list((held_out or scored).values()), texts.settings.segments_in_chunk)
    whole = [len(groups_of_side(contrast, texts, side)) > 1 for side in (AUTHOR, OTHER)]
    controls = [
        Control(
            texts.documents[index].title,
            side := int(contrast.sides[index]),
            int(contrast.groups[index]),
            own.share,
            scatter.variance(own),
            whole[side],
            contrast.one_source[side],
        )
        for index, own in held_out.items()
        if texts.fills_a_chunk(index)
    ]
    return Controls(controls, scatter)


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
