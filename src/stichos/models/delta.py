"""Burrows's Delta and its kin: is a segment nearer to the author's profile or to the other side's?"""

import numpy as np

from stichos.models.distances import distances
from stichos.models.frequent_words import FrequentWordModel
from stichos.models.interface import Fit, Lesson
from stichos.models.settings import DeltaSettings
from stichos.storage import Data


class DeltaModel(FrequentWordModel[DeltaSettings]):
    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit:
        weights = self.scale(inputs, lesson)
        frequencies, labels = self.frequencies(inputs, lesson.train, weights["columns"]), lesson.labels[lesson.train]
        weights["profiles"] = np.array([frequencies[labels == side].mean(0) for side in (0, 1)])
        # Most words are absent from a short segment, which puts it nearer to the profile with the smaller values
        # whoever wrote it. So the threshold lies midway between the two sides' training segments, not at zero.
        gaps = self._gaps(weights, frequencies)
        threshold = np.mean([gaps[labels == side].mean() for side in (0, 1)])
        return Fit(weights | {"threshold": float(threshold), "unit": float(gaps.std()) or 1.0})

    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        gaps = self._gaps(weights, self.frequencies(inputs, rows, weights["columns"]))
        return (gaps - weights["threshold"]) / weights["unit"]

    def _gaps(self, weights: Data, frequencies: np.ndarray) -> np.ndarray:
        apart = distances(
            frequencies, weights["profiles"], self.settings.distance, weights["mean"], weights["deviation"]
        )
        return apart[:, 0] - apart[:, 1]


MODEL = DeltaModel
