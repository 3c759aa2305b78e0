"""Burrows's Delta and its variants: is a segment nearer to the author's profile or to the other side's?"""

from dataclasses import dataclass

import numpy as np

from stichos.features.inputs import Inputs
from stichos.models.distances import distances
from stichos.models.frequent_words import FrequentWords, choose_words, frequencies
from stichos.models.interface import Fit, Model, Split
from stichos.models.settings import DeltaSettings


@dataclass(frozen=True)
class DeltaWeights:
    frequent: FrequentWords
    profiles: np.ndarray  # (2 sides, words)
    threshold: float
    unit: float


class DeltaModel(Model[DeltaSettings, DeltaWeights]):
    weights_type = DeltaWeights

    def fit(self, inputs: Inputs, split: Split) -> Fit[DeltaWeights]:
        frequent = choose_words(inputs.segments, split, self.settings)
        table, labels = frequencies(frequent.words, inputs.segments, split.train), split.labels[split.train]
        profiles = np.array([table[labels == side].mean(0) for side in (0, 1)])
        # Most words are absent from a short segment, which puts it nearer to the profile with the smaller values
        # whoever wrote it. So the threshold lies midway between the two sides' training segments, not at zero.
        gaps = self._gaps(table, profiles, frequent)
        threshold = np.mean([gaps[labels == side].mean() for side in (0, 1)])
        return Fit(DeltaWeights(frequent, profiles, float(threshold), float(gaps.std()) or 1.0))

    def predict(self, weights: DeltaWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        table = frequencies(weights.frequent.words, inputs.segments, rows)
        return (self._gaps(table, weights.profiles, weights.frequent) - weights.threshold) / weights.unit

    def _gaps(self, table: np.ndarray, profiles: np.ndarray, frequent: FrequentWords) -> np.ndarray:
        apart = distances(table, profiles, self.settings.distance, frequent.mean, frequent.deviation)
        return apart[:, 0] - apart[:, 1]


MODEL = DeltaModel
