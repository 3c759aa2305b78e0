"""How well clusters match labels, and how often chance does as well."""

from dataclasses import dataclass

import numpy as np

_BLOCKS, _BLOCK_FOLDS = 20, 5
_AT_ONCE = 200


@dataclass(frozen=True)
class Test:
    null: np.ndarray  # the best accuracy over the grid, under each rearrangement of the labels
    observed: float

    @property
    def p(self) -> float:
        return float((1 + (self.null >= self.observed - 1e-9).sum()) / (1 + len(self.null)))


def contrast_weights(classes: np.ndarray) -> np.ndarray:
    """Weights w such that w . clusters is cluster 1's share of class 1 less its share of class 0."""
    with np.errstate(invalid="ignore"):
        return (classes == 1) / (classes == 1).sum(-1, keepdims=True) - (classes == 0) / (classes == 0).sum(
            -1, keepdims=True
        )


def accuracy(clusters: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Balanced accuracy along the last axis, under the better matching. NaN where a class is absent."""
    return (1 + np.abs((contrast_weights(classes) * clusters).sum(-1))) / 2


def cyclic_test(clusters: np.ndarray, classes: np.ndarray) -> Test:
    """Every rotation of the labels, which keeps their blocks whole. All of them are one circular correlation."""
    count = len(classes)
    weights = np.fft.rfft(contrast_weights(classes)).conj()
    best = np.zeros(count)
    for cell in clusters:
        best = np.maximum(best, np.abs(np.fft.irfft(np.fft.rfft(cell) * weights, count)))
    best = (1 + best) / 2
    return Test(best[1:], float(best[0]))


def permutation_test(clusters: np.ndarray, classes: np.ndarray, permutations: int, random: np.random.Generator) -> Test:
    """Shuffles the labels verse by verse. That destroys their blocks, so almost any labelling in blocks passes."""
    labelled = classes >= 0
    weights, cells = contrast_weights(classes[labelled]), clusters[:, labelled].astype(float)
    null = [
        np.abs(random.permuted(np.tile(weights, (min(_AT_ONCE, permutations - done), 1)), axis=1) @ cells.T).max(1)
        for done in range(0, permutations, _AT_ONCE)
    ]
    return Test((1 + np.concatenate(null)) / 2, float(accuracy(clusters, classes).max()))


def held_out_accuracy(clusters: np.ndarray, classes: np.ndarray) -> float:
    """The cell, and the matching of its clusters to the labels, are chosen on some blocks and scored on the others."""
    folds = np.arange(len(classes)) * _BLOCKS // len(classes) % _BLOCK_FOLDS
    called = np.zeros(len(classes), bool)
    for fold in range(_BLOCK_FOLDS):
        agreement = clusters @ contrast_weights(np.where(folds == fold, -1, classes))
        if np.isnan(agreement).any():  # a whole class lies in this fold, so there is nothing to choose by
            return np.nan
        best = np.abs(agreement).argmax()
        called[folds == fold] = clusters[best, folds == fold] == (agreement[best] > 0)
    return float(1 + contrast_weights(classes) @ called) / 2
