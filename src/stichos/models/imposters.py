"""The imposters method: under random halves of the words, how often is a text by the author the nearest?

Known texts are cut into samples of one size, and both sides field equally many in each round, so that neither wins
by being longer or more numerous.
"""

import numpy as np

from stichos.models.distances import distances
from stichos.models.frequent_words import FrequentWordModel
from stichos.models.interface import Fit, Lesson
from stichos.models.settings import ImpostersSettings
from stichos.storage import Data

_SEGMENTS_IN_SAMPLE = 10
_MOST_IN_ROUND = 15


class ImpostersModel(FrequentWordModel[ImpostersSettings]):
    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit:
        weights, random = self.scale(inputs, lesson), np.random.default_rng(seed)
        sides = [lesson.train[lesson.labels[lesson.train] == side] for side in (0, 1)]
        size = min(_SEGMENTS_IN_SAMPLE, *map(len, sides))
        samples = [
            self.frequencies(inputs, rows[: len(rows) // size * size], weights["columns"])
            .reshape(len(rows) // size, size, -1)
            .mean(1)
            for rows in sides
        ]
        fielded = max(1, min(_MOST_IN_ROUND, int(self.settings.imposter_share * min(map(len, samples)))))
        words = len(weights["columns"])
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
        return Fit(
            weights | {"samples": np.concatenate(samples), "teams": np.array(teams), "subsets": np.array(subsets)}
        )

    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        frequencies, imposter_wins = self.frequencies(inputs, rows, weights["columns"]), np.zeros(len(rows))
        for teams, words in zip(weights["teams"], weights["subsets"], strict=True):
            fielded, scale = (
                weights["samples"][teams.ravel()][:, words],
                (weights["mean"][words], weights["deviation"][words]),
            )
            nearest = distances(frequencies[:, words], fielded, self.settings.distance, *scale).argmin(1)
            imposter_wins += nearest >= teams.shape[1]
        return 2 * imposter_wins / len(weights["teams"]) - 1


MODEL = ImpostersModel
