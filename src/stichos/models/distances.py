"""Tables of frequent words, and the seven distances of the R package stylo."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from stichos.corpus.document import Layer, merge_layers
from stichos.errors import StichosError
from stichos.models.settings import Distance
from stichos.text.tokenise import offsets


def frequent_columns(counts: np.ndarray | sparse.csr_array, most: int, culling: float) -> np.ndarray:
    """The commonest words among those that occur in at least `culling` per cent of the texts (the rows)."""
    order = np.argsort(-counts.sum(0), kind="stable")
    spread = 100 * (counts > 0).sum(0)[order] / counts.shape[0]
    columns = order[(spread >= culling) & (spread > 0)][:most]
    if not len(columns):
        raise StichosError("No word occurs in enough of the texts. Lower the culling.")
    return columns


def frequency_table(layers: Sequence[Layer], most: int, culling: float = 0) -> tuple[list[str], np.ndarray]:
    """The words, and (texts, words) of 100 x count / all tokens of the text."""
    merged, starts = merge_layers(layers), offsets(map(len, layers))
    counts = np.array(
        [np.bincount(ids, minlength=len(merged.vocabulary)) for ids in np.split(merged.ids, starts[1:-1])], np.int32
    )
    columns = frequent_columns(counts, most, culling)
    return [merged.vocabulary[column] for column in columns], 100 * counts[:, columns] / np.diff(starts)[:, None]


def standardisation(frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each word's mean and sample deviation. A word that never varies gets a deviation that silences it."""
    deviation = frequencies.std(0, ddof=1)
    return frequencies.mean(0), np.where(deviation > 0, deviation, np.inf)


def distances(a: np.ndarray, b: np.ndarray, kind: Distance, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """Between the rows of two tables of frequencies f, whose n columns fall in frequency. z = (f - mean) / deviation.

    delta: sum |dz| / n.  argamon: sqrt(sum dz^2) / n.  eder: sum |dz| (n - rank + 2) / n.
    wurzburg: 1 - cos(z, z').  cosine: 1 - cos(f, f').  minmax: 1 - sum min / sum max.  simple: sum |d sqrt f|.
    """
    n = a.shape[1]
    if kind in ("delta", "argamon", "eder", "wurzburg"):
        a, b = (a - mean) / deviation, (b - mean) / deviation
    match kind:
        case "delta":
            return cdist(a, b, "cityblock") / n
        case "argamon":
            return cdist(a, b) / n
        case "eder":
            return cdist(a, b, "cityblock", w=(n + 1 - np.arange(n)) / n)
        case "wurzburg" | "cosine":
            a, b = (x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-300) for x in (a, b))
            return np.maximum(1 - a @ b.T, 0)
        case "minmax":  # sum max - sum min is the L1 distance, and sum max + sum min is the sum of both rows
            apart = cdist(a, b, "cityblock")
            return 2 * apart / np.maximum(a.sum(1)[:, None] + b.sum(1) + apart, 1e-300)
        case "simple":
            return cdist(np.sqrt(a), np.sqrt(b), "cityblock")
    raise StichosError(f"There is no distance '{kind}'. Choose one of: {', '.join(get_args(Distance))}.")


def distance_matrix(frequencies: np.ndarray, kind: Distance) -> np.ndarray:
    matrix = distances(frequencies, frequencies, kind, *standardisation(frequencies))
    np.fill_diagonal(matrix, 0)
    return matrix
