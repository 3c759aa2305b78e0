"""How well clusters match labels, and how often chance does as well.

Clusters and classes are numbered from 0, and there are as many of each. A negative class is no label.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

_BLOCKS, _BLOCK_FOLDS = 20, 5
_AT_ONCE = 100
NEARLY_RIGHT = 0.95
# Windows cut even a shuffled text into stretches. Rotated labels gain a boundary where the text's ends meet, and so
# match those worse. The cyclic p is thus about half what it should be, and far less with few blocks to a label.
LEVEL, TOO_FEW_BLOCKS = 0.025, 2


@dataclass(frozen=True)
class Test:
    null: np.ndarray  # the best accuracy over the grid, under each rearrangement of the labels
    observed: float

    @property
    def p(self) -> float:
        return float((1 + (self.null >= self.observed - 1e-9).sum()) / (1 + len(self.null)))

    @property
    def critical(self) -> float:
        """The accuracy to exceed for a p below LEVEL; 1 if none would do."""
        passing = np.arange(1, len(self.null) + 1) / (1 + len(self.null)) < LEVEL
        return float(np.sort(self.null)[::-1][passing].min(initial=1).round(9))


def members(numbers: np.ndarray, count: int) -> np.ndarray:
    """(count, ..., verses): whether each verse has each number."""
    return np.array([numbers == number for number in range(count)])


def mean_weights(numbers: np.ndarray, count: int) -> np.ndarray:
    """(count, ..., verses): the weights that take the mean over each class. NaN where one is absent."""
    own = members(numbers, count)
    with np.errstate(invalid="ignore"):
        return own / own.sum(-1, keepdims=True)


def recalls(clusters: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """(classes, clusters, ...): the share of each class that each cluster has."""
    return np.einsum("i...v,j...v->ij...", mean_weights(classes, count), members(clusters, count))


def accuracy(clusters: np.ndarray, classes: np.ndarray, count: int = 2) -> np.ndarray:
    """Balanced accuracy along the last axis, under the best matching. NaN where a class is absent."""
    return _best_matching(recalls(clusters, classes, count))


def matched(clusters: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    """The clusters' numbers are arbitrary, so each is given that of the class that it is most like."""
    shares = np.nan_to_num(recalls(clusters, classes, count))
    return linear_sum_assignment(shares.T, maximize=True)[1][clusters.astype(int)]


def cyclic_test(clusters: np.ndarray, classes: np.ndarray, count: int = 2) -> Test:
    """Every rotation of the labels, which keeps their blocks whole. All of them are one circular correlation."""
    weights, best = np.fft.rfft(mean_weights(classes, count)).conj()[:, None], np.zeros(len(classes))
    for cell in clusters:
        best = np.maximum(best, _best_matching(np.fft.irfft(weights * np.fft.rfft(members(cell, count)), len(cell))))
    return Test(best[1:], float(best[0]))


def blocks_per_label(classes: np.ndarray, count: int) -> float:
    """The effective number: short blocks among long ones hardly count, as they hardly change the accuracy."""
    labelled = classes[classes >= 0]
    shares = np.add.reduceat(1 / np.bincount(labelled)[labelled], np.flatnonzero(np.diff(labelled, prepend=-1)))
    return float((count / np.square(shares).sum()).round(6))


def attainable_p(test: Test, classes: np.ndarray, count: int) -> tuple[float, float]:
    """The cyclic p of a cell that is the labels themselves, and of one that is moved so far as to be nearly right.

    Long blocks must be moved far before that many verses are wrong, so many rotations do as well.
    """
    null = np.maximum(test.null, cyclic_test(classes[None], classes, count).null)
    return Test(null, 1.0).p, Test(null, NEARLY_RIGHT).p


def permutation_test(
    clusters: np.ndarray, classes: np.ndarray, permutations: int, random: np.random.Generator, count: int = 2
) -> Test:
    """Shuffles the labels verse by verse. That destroys their blocks, so almost any labelling in blocks passes."""
    labelled, null = classes >= 0, []
    cells = members(clusters[:, labelled], count).astype(np.float32)  # (clusters, cells, verses)
    sizes = np.bincount(classes[labelled])[:, None, None, None]
    for done in range(0, permutations, _AT_ONCE):
        shuffled = random.permuted(np.tile(classes[labelled], (min(_AT_ONCE, permutations - done), 1)), axis=1)
        shared = np.tensordot(members(shuffled, count).astype(np.float32), cells, (2, 2)).swapaxes(1, 2)
        null.append(_best_matching(shared / sizes).max(1))
    return Test(np.concatenate(null), float(accuracy(clusters, classes, count).max()))


def held_out_accuracy(clusters: np.ndarray, classes: np.ndarray, count: int = 2) -> float:
    """The cell, and the matching of its clusters to the labels, are chosen on some blocks and scored on the others."""
    folds = np.arange(len(classes)) * _BLOCKS // len(classes) % _BLOCK_FOLDS
    called = np.zeros(len(classes), int)
    for fold in range(_BLOCK_FOLDS):
        others = np.where(folds == fold, -1, classes)
        merits = accuracy(clusters, others, count)
        if np.isnan(merits).any():  # a whole class lies in this fold, so there is nothing to choose by
            return np.nan
        called[folds == fold] = matched(clusters[merits.round(12).argmax()], others, count)[folds == fold]
    return float(np.trace(recalls(called, classes, count)) / count)


def _best_matching(shares: np.ndarray) -> np.ndarray:
    """The highest mean of shares[class, its cluster], for thousands of tables at once: SciPy's takes only one."""
    best = {frozenset[int](): np.zeros(shares.shape[2:])}  # by the clusters that the classes so far have taken
    for of_class in shares:
        before, best = best, {}
        for taken, total in before.items():
            for cluster in set(range(len(shares))) - taken:
                key = taken | {cluster}
                best[key] = np.maximum(best.get(key, 0), total + of_class[cluster])
    return best.popitem()[1] / len(shares)
