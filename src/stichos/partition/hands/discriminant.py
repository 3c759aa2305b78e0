"""How well a labelling of blocks can be learnt from the rest of the text.

Ridge regression predicts each block's label from its counts, having seen neither the block nor its neighbours, which
share its subject. The prediction is linear in the labels, so one matrix serves every labelling that is tried.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg
from scipy.ndimage import uniform_filter1d

from stichos.partition.hands.blocks import Blocks

_HELD_OUT, _NEIGHBOURS = 100, 300  # words: predicted together, and left out on each side of those
_RIDGE = 1.0  # of a block's mean square
_INTERCEPT = 200.0  # large, so that it is hardly shrunk
_ERROR_SPAN = 120  # words
_MOST_EVIDENCE = 4.0  # from one block, in nats; a formula or a quotation must not make a section


@dataclass(frozen=True)
class Discriminant:
    """Labels are (blocks, labellings), from 0 to 1. A block is weighed by its words."""

    words: np.ndarray
    matrix: np.ndarray  # (blocks, blocks): takes labels to their held-out predictions, both times sqrt(words)

    @classmethod
    def fit(cls, blocks: Blocks) -> Self:
        profiles, unit = blocks.profiles(), np.sqrt(blocks.words / blocks.words.sum(), dtype=np.float32)
        gram = profiles @ profiles.T
        gram /= max(gram.diagonal().mean(), 1e-9)
        gram += np.outer(_INTERCEPT * unit, unit)
        gram[np.diag_indices_from(gram)] += _RIDGE
        inverse = linalg.inv(gram, assume_a="pos", check_finite=False)

        # Without the rows B, the residuals on them are inverse[B, B]^-1 (inverse @ labels)[B].
        middles, matrix = blocks.words.cumsum() - blocks.words / 2, np.zeros_like(inverse)
        step = max(_HELD_OUT, 2 * blocks.words.mean())
        gap = np.clip(middles[-1] / 10, step, max(step, _NEIGHBOURS))
        for start in np.arange(0, middles[-1] + 1, step):
            low, first, last, high = np.searchsorted(middles, start + np.array([-gap, 0, step, step + gap]))
            own = np.linalg.inv(inverse[low:high, low:high])[first - low : last - low]
            # The mean of the other labels is taken off, since it always points away from those that were left out.
            mean = np.outer(unit[first:last], unit) / (1 - unit[low:high] @ unit[low:high])
            matrix[first:last] = -own @ inverse[low:high] - mean
            matrix[first:last, low:high] = 0
        matrix -= np.outer(matrix @ unit, unit)
        matrix -= np.outer(unit, unit @ matrix)
        return cls(blocks.words, matrix)

    def strength(self, labels: np.ndarray) -> np.ndarray:
        """t^2 / 2 of the predictions' slope on the labels: about the log likelihood ratio of two hands to one.

        The errors are summed over short spans, so that a drift counts for less than a step.
        """
        predicted, product, square = self._predict(labels)
        slope, span = product / square, max(1, round(_ERROR_SPAN / self.words.mean()))
        errors = uniform_filter1d(predicted - slope * self._centred(labels), span, axis=0, mode="constant")
        return slope * product / (2 * span * np.square(errors).mean(0) + 1e-9)

    def interval_fits(self, cuts: np.ndarray) -> np.ndarray:
        """(cuts, cuts): the correlation of predictions with labels that mark the blocks between two cuts."""
        steps = self._centred(np.arange(len(self.words))[:, None] >= cuts).astype(float)
        predicted = self.matrix @ steps

        def of_differences(products: np.ndarray) -> np.ndarray:
            return products.diagonal()[:, None] + products.diagonal() - products - products.T

        product, labels, own = map(of_differences, (steps.T @ predicted, steps.T @ steps, predicted.T @ predicted))
        return product / np.sqrt(np.maximum(labels * own, 1e-9))

    def evidence(self, labels: np.ndarray) -> np.ndarray:
        """Each block's log likelihood ratio of label 1 to label 0, if its prediction is normal about its label's."""
        (predicted, product, square), roots = self._predict(labels), np.sqrt(self.words)[:, None]
        slope = product / square
        variance = np.maximum(np.square(predicted).sum(0) - slope * product, 0) / len(labels)
        midway = slope * roots * (0.5 - self.share(labels))
        return np.clip(slope * roots * (predicted - midway) / (variance + 1e-12), -_MOST_EVIDENCE, _MOST_EVIDENCE)

    def _predict(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The predictions, their product with the labels, and the square that the labels would have if certain."""
        centred, share = self._centred(labels), self.share(labels)
        predicted = self.matrix @ centred
        return predicted, np.maximum((centred * predicted).sum(0), 0), self.words.sum() * share * (1 - share) + 1e-6

    def share(self, labels: np.ndarray) -> np.ndarray:
        return self.words @ labels / self.words.sum()

    def _centred(self, labels: np.ndarray) -> np.ndarray:
        return (np.sqrt(self.words)[:, None] * (labels - self.share(labels))).astype(np.float32)
