"""Texts as points: principal components, classical scaling, and the network of neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from stichos.models.distances import standardisation

NEIGHBOURS = 3


@dataclass(frozen=True)
class Components:
    scores: np.ndarray  # (texts, 2)
    loadings: np.ndarray  # (features, 2): the correlation of each feature with each component
    explained: np.ndarray  # each component's share of the variance


def principal_components(table: np.ndarray) -> Components:
    """Of the standardised frequencies, which is to say of their correlation matrix."""
    mean, deviation = standardisation(table)
    left, values, right = np.linalg.svd((table - mean) / deviation, full_matrices=False)
    scores, loadings = _plane(left * values), _plane(right.T * values) / np.sqrt(len(table) - 1)
    signs = _signs(scores)
    return Components(scores * signs, loadings * signs, _plane(values[None] ** 2)[0] / (values @ values or 1))


def classical_scaling(distances: np.ndarray) -> np.ndarray:
    """(texts, 2), from the two largest eigenvalues of the doubly centred squared distances, as R's cmdscale."""
    squares, count = distances**2, len(distances)
    centred = (squares.mean(0) + squares.mean(1)[:, None] - squares.mean() - squares) / 2
    values, vectors = eigh(centred, subset_by_index=[count - 2, count - 1])
    points = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
    return points * _signs(points)


def neighbour_weights(matrices: Sequence[np.ndarray]) -> np.ndarray:
    """In each matrix of distances a text gives 3, 2 and 1 to its nearest three. A link has what both ends give."""
    weights = np.zeros(matrices[0].shape, int)
    for distances in matrices:
        nearest = by_nearness(distances)[:, :NEIGHBOURS]
        weights[np.arange(len(weights))[:, None], nearest] += NEIGHBOURS - np.arange(nearest.shape[1])
    return weights + weights.T


def by_nearness(distances: np.ndarray) -> np.ndarray:
    """For each text, the others, nearest first."""
    return np.argsort(distances - np.eye(len(distances)), axis=1, kind="stable")[:, 1:]


def network_layout(weights: np.ndarray, seed: int) -> np.ndarray:
    import networkx

    # The energy method has gravity, without which parts that have no link fly apart.
    graph = networkx.from_numpy_array(weights / weights.max())
    places = networkx.spring_layout(graph, seed=seed, method="energy", iterations=200 if len(weights) < 300 else 30)
    return np.array([places[text] for text in range(len(weights))])


def _plane(columns: np.ndarray) -> np.ndarray:
    return np.pad(columns[:, :2], ((0, 0), (0, 1)))[:, :2]


def _signs(points: np.ndarray) -> np.ndarray:
    """An axis has no direction of its own, so its farthest text is put on the positive side."""
    return np.where(points[np.abs(points).argmax(0), [0, 1]] < 0, -1, 1)
