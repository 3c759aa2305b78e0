"""The choice of frequent words, and the seven distances of the R package stylo."""

from typing import get_args

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform

from stichos.errors import StichosError
from stichos.models.settings import Distance


def frequent_columns(counts: np.ndarray | sparse.csr_array, most: int, culling: float) -> np.ndarray:
    """The commonest words among those that occur in at least `culling` per cent of the texts (the rows)."""
    order = np.argsort(-counts.sum(0), kind="stable")
    spread = 100 * (counts > 0).sum(0)[order] / counts.shape[0]
    columns = order[(spread >= culling) & (spread > 0)][:most]
    if not len(columns):
        raise StichosError("No word occurs in enough of the texts. Lower the culling.")
    return columns


def standardisation(frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's mean and sample deviation. A word that never varies gets a deviation that silences it."""
    deviation = frequencies.std(0, ddof=1)
    return frequencies.mean(0), np.where(deviation > 0, deviation, np.inf)


def distances(a: np.ndarray, b: np.ndarray, kind: Distance, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """Between the rows of two tables of frequencies f, whose n columns fall in frequency. z = (f - mean) / deviation.

    delta: sum |dz| / n.  argamon: sqrt(sum dz^2) / n.  eder: sum |dz| (n - rank + 2) / n.
    wurzburg: 1 - cos(z, z').  cosine: 1 - cos(f, f').  minmax: 1 - sum min / sum max.  simple: sum |d sqrt f|.
    """
    n, is_square = a.shape[1], a is b

    def pairs(a: np.ndarray, b: np.ndarray, metric: str = "cityblock") -> np.ndarray:
        a, b = np.ascontiguousarray(a), np.ascontiguousarray(b)  # SciPy is several times slower across columns
        return squareform(pdist(a, metric)) if is_square else cdist(a, b, metric)

    if kind in ("delta", "argamon", "eder", "wurzburg"):
        a, b = (a - mean) / deviation, (b - mean) / deviation
    match kind:
        case "delta":
            return pairs(a, b) / n
        case "argamon":
            return pairs(a, b, "euclidean") / n
        case "eder":
            weights = (n + 1 - np.arange(n)) / n
            return pairs(a * weights, b * weights)
        case "wurzburg" | "cosine":
            a, b = (x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-300) for x in (a, b))
            return np.maximum(1 - a @ b.T, 0)
        case "minmax":  # sum max - sum min is the L1 distance, and sum max + sum min is the sum of both rows
            apart = pairs(a, b)
            return 2 * apart / np.maximum(a.sum(1)[:, None] + b.sum(1) + apart, 1e-300)
        case "simple":
            return pairs(np.sqrt(a), np.sqrt(b))
    raise StichosError(f"There is no distance '{kind}'. Choose one of: {', '.join(get_args(Distance))}.")


def distance_matrix(frequencies: np.ndarray, kind: Distance) -> np.ndarray:
    matrix = distances(frequencies, frequencies, kind, *standardisation(frequencies))
    np.fill_diagonal(matrix, 0)
    return matrix
