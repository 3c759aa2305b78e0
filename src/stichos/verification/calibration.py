"""From a text's measures to a likelihood ratio, by logistic regression on trials with known answers.

The ratio says how much likelier the measures are if the author wrote the text than if someone else did, where that
someone is usually of the author's genre and unknown to the study. benchmarks/calibrate.py makes the trials.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Self

import numpy as np

from stichos.settings import DATA
from stichos.storage import read_json, typed
from stichos.verification.impostors import Measures

MANY_RIVALS = 20
STRONGEST = 3.0  # the trials are too few to bear out a ratio beyond a thousand
# The shares of genuine texts, in the genre of the known works, that are given up in order to stop imitations.
_OUT_OF_RANGE, _TOO_NEAR_RIVALS = 1 / 3, 1 / 4
_RIVALS_SHARE = 2 / 3  # in trials, a stranger's `own_range` rises by so much with the rivals'
_ANOTHER_WORK = 0.75  # a single work's range is that of its parts, and his other works share less with it than they do
_SINGLE = ", one work or one rival"
_LONGEST = 64  # blocks; no trial is longer


@dataclass(frozen=True)
class Regression:
    weights: list[float]
    intercept: float

    @classmethod
    def fit(
        cls, evidence: np.ndarray, same_author: np.ndarray, strength: float = 1.0, weights: np.ndarray | None = None
    ) -> Self:
        """Both answers weigh the same, so the log odds are a log likelihood ratio."""
        from sklearn.linear_model import LogisticRegression

        fitted = LogisticRegression(alpha=1 / strength, class_weight="balanced", max_iter=1000).fit(
            evidence, same_author, weights
        )
        return cls(fitted.coef_[0].tolist(), float(fitted.intercept_[0]))

    def log_odds(self, evidence: np.ndarray) -> np.ndarray:
        return evidence @ self.weights + self.intercept


@dataclass(frozen=True)
class Scale:
    regression: Regression
    least_range: float
    least_lead: float


@dataclass(frozen=True)
class Calibration:
    """The measures mean more with a library than with a few outsiders, and with several works than with one."""

    scales: dict[str, Scale]

    @classmethod
    def fit(
        cls, trials: Sequence[Measures], same_author: Sequence[bool], same_genre: Sequence[bool], weights: np.ndarray
    ) -> Self:
        terms, truth = np.array([_terms(one) for one in trials]), np.array(same_author)
        setups, ranges, leads = (np.array(list(map(of, trials))) for of in (_setup, attrgetter("own_range"), _lead))
        typical = truth & np.array(same_genre) & np.array([one.known_works > 2 and one.blocks >= 8 for one in trials])
        scales = {}
        for setup in np.unique(setups).tolist():
            # A single work shows no range, so it is held to the bar of several.
            own, bar = setups == setup, typical & (setups == setup.removesuffix(_SINGLE))
            least = (
                float(np.quantile(values[bar], share, weights=weights[bar], method="inverted_cdf"))
                for values, share in ((ranges, _OUT_OF_RANGE), (leads, _TOO_NEAR_RIVALS))
            )
            scales[setup] = Scale(Regression.fit(terms[own], truth[own], weights=weights[own]), *least)
        return cls(scales)

    @classmethod
    def built_in(cls, language: str) -> Self:
        """Styles differ more in some traditions than in others, so a language with trials has a fit of its own."""
        fits = read_json(DATA / "calibration.json")["languages"]
        return typed(fits.get(language, fits["any"]), cls)

    def log10_lr(self, measures: Measures) -> float:
        log_odds = self.scales[_setup(measures)].regression.log_odds(_terms(measures))
        return float(np.clip(log_odds / np.log(10), -STRONGEST, STRONGEST))

    def least_range(self, measures: Measures) -> float:
        """The `own_range` at which the author's own range begins. It is higher where his rivals come close."""
        scale = self.scales[_setup(measures)]
        least = max(scale.least_range, scale.least_lead + _RIVALS_SHARE * measures.rival_range)
        return least * (_ANOTHER_WORK if measures.known_works == 1 else 1)

    def is_within_range(self, measures: Measures) -> bool:
        return measures.own_range >= self.least_range(measures)


def rounded_ratio(log10_lr: float) -> int:
    """For or against, to one figure, which is all that the trials support. Downwards, so as never to overstate."""
    ratio, unit = int(10 ** abs(log10_lr)), 10 ** int(abs(log10_lr))
    return ratio // unit * unit


def measured_rates() -> dict[str, dict[str, float]]:
    """By setup: how many cases with known answers were decided, and how many wrongly, in benchmarks/."""
    return read_json(DATA / "record.json")["rates"]


def cllr(log10_lrs: np.ndarray, same_author: np.ndarray) -> float:
    """The mean over both answers of log2(1 + the ratio against the truth): 0 is perfect, and 1 is no information."""
    costs = np.log2(1 + 10.0 ** np.where(same_author, -log10_lrs, log10_lrs))
    return float(costs[same_author].mean() + costs[~same_author].mean()) / 2


def _setup(one: Measures) -> str:
    rivals = "many rivals" if one.rivals >= MANY_RIVALS else "few rivals"
    return rivals + (_SINGLE if 1 in (one.known_works, one.rivals) else "")


def _lead(one: Measures) -> float:
    return one.own_range - _RIVALS_SHARE * one.rival_range


def _terms(one: Measures) -> np.ndarray:
    """Each measure, at a scale of about one. Its weight changes with the text's length, as sampling error does."""
    in_range = np.clip(one.own_range, -0.5, 1.2) * np.array([1, one.coherence, one.rival_range])
    of_the_text = [np.tanh(5 * one.distinctive), *in_range, one.plain, one.plain_to_rival]
    terms = 3 * np.array([*of_the_text, one.coherence, one.rival_range, 1 / one.known_works, 1 / one.rivals])
    shortness = min(one.blocks, _LONGEST) ** -0.5 - 0.25
    return np.concatenate([terms, shortness * terms, [3 * shortness]])
