"""The imposters method: under random halves of the words, how often is a text by the author the nearest?

Known texts are cut into samples of one size, and both sides field equally many in each round, so that neither wins
by being longer or more numerous.
"""

from dataclasses import dataclass

import numpy as np

from stichos.features.inputs import Inputs
from stichos.models.distances import distances
from stichos.models.frequent_words import FrequentWords, choose_words, frequencies
from stichos.models.interface import Fit, Model, Split
from stichos.models.settings import ImpostersSettings

_SEGMENTS_IN_SAMPLE = 10
_MOST_IN_ROUND = 15


@dataclass(frozen=True)
class ImpostersWeights:
    frequent: FrequentWords
    samples: np.ndarray  # (samples, words): the author's, then the others'
    teams: np.ndarray  # (rounds, 2 sides, samples fielded)
    subsets: np.ndarray  # (rounds, words drawn)


class ImpostersModel(Model[ImpostersSettings, ImpostersWeights]):
    weights_type = ImpostersWeights

    def fit(self, inputs: Inputs, split: Split) -> Fit[ImpostersWeights]:
        frequent, random = choose_words(inputs.segments, split, self.settings), np.random.default_rng(split.seed)
        sides = [split.train[split.labels[split.train] == side] for side in (0, 1)]
        size, words = min(_SEGMENTS_IN_SAMPLE, *map(len, sides)), len(frequent.words)
        samples = [
            frequencies(frequent.words, inputs.segments, rows[: len(rows) // size * size])
            .reshape(-1, size, words)
            .mean(1)
            for rows in sides
        ]
        fielded = max(1, min(_MOST_IN_ROUND, int(self.settings.imposter_share * min(map(len, samples)))))
        drawn = max(1, int(self.settings.feature_share * words))
        rounds = range(self.settings.iterations)
        teams = [
            [
                random.choice(len(own), fielded, replace=False) + first
                for own, first in zip(samples, (0, len(samples[0])), strict=True)
            ]
            for _ in rounds
        ]
        subsets = [np.sort(random.choice(words, drawn, replace=False)) for _ in rounds]
        return Fit(ImpostersWeights(frequent, np.concatenate(samples), np.array(teams), np.array(subsets)))

    def predict(self, weights: ImpostersWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        frequent, imposter_wins = weights.frequent, np.zeros(len(rows))
        table = frequencies(frequent.words, inputs.segments, rows)
        for teams, words in zip(weights.teams, weights.subsets, strict=True):
            fielded, scale = weights.samples[teams.ravel()][:, words], (frequent.mean[words], frequent.deviation[words])
            nearest = distances(table[:, words], fielded, self.settings.distance, *scale).argmin(1)
            imposter_wins += nearest >= teams.shape[1]
        return 2 * imposter_wins / len(weights.teams) - 1


MODEL = ImpostersModel
