"""k-means for three or more clusters, with all starts at once. Two have a quicker way, in kmeans.py."""

import numpy as np
from scipy import sparse

from stichos.partition.accuracy import members
from stichos.partition.kmeans import LONGEST_GRAM, gram_matrix

_MAX_STEPS = 100


def cluster_points(
    points: sparse.csr_array, subsamples: np.ndarray, count: int, starts: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The best clusters of all the points, and of each row of `subsamples` by itself."""
    from sklearn.cluster import KMeans

    if points.shape[0] <= LONGEST_GRAM:
        gram = gram_matrix(points)
        whole, parts = best_clusters(gram, count, starts, random), (gram[rows][:, rows] for rows in subsamples)
    else:
        # The starts run on a sample, and the best is iterated on all the points.
        sampled = points[np.sort(random.choice(points.shape[0], LONGEST_GRAM, replace=False))]
        own = members(best_clusters(gram_matrix(sampled), count, starts, random), count).astype(np.float32)
        centres = own @ sampled / np.maximum(own.sum(1, keepdims=True), 1)
        whole = KMeans(count, init=centres, n_init=1).fit_predict(points).astype(np.int8)
        parts = (gram_matrix(points[rows]) for rows in subsamples)
    return whole, np.array([best_clusters(part, count, starts, random) for part in parts])


def best_clusters(gram: np.ndarray, count: int, starts: int, random: np.random.Generator) -> np.ndarray:
    """Lloyd's steps from k-means++ starts, and then Hartigan's single moves from the best of them."""
    clusters, merits = _seeded(gram, count, starts, random), np.zeros(starts)
    moving = np.arange(starts)
    for _ in range(_MAX_STEPS):
        sizes, products, squares = _sums(gram, clusters[moving], count)
        sizes = np.maximum(sizes, 1)
        merits[moving] = (squares / sizes).sum((0, 2))  # inertia is a constant less this
        moved = (products / sizes - squares / sizes**2 / 2).argmax(0)
        changed = (moved != clusters[moving]).any(1)
        clusters[moving], moving = moved, moving[changed]
        if not len(moving):
            break
    return _after_single_moves(gram, clusters[merits.argmax()], count)


def _seeded(gram: np.ndarray, count: int, starts: int, random: np.random.Generator) -> np.ndarray:
    """(starts, points): each point's nearest seed. A seed is drawn by its squared distance from those before it."""
    lengths, distances = gram.diagonal(), []
    seeds = random.integers(len(gram), size=starts)
    for _ in range(count):
        distances.append(np.maximum(lengths[seeds, None] + lengths - 2 * gram[seeds], 0))
        reach = np.min(distances, 0).cumsum(1)
        seeds = (reach < random.random((starts, 1), np.float32) * reach[:, -1:]).sum(1)
    return np.argmin(distances, 0).astype(np.int8)


def _sums(gram: np.ndarray, clusters: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each cluster: its size, the product of its sum with each point, and the square of its sum."""
    own = members(clusters, count).astype(np.float32)
    products = (own.reshape(-1, len(gram)) @ gram).reshape(own.shape)
    return own.sum(-1, keepdims=True), products, np.vecdot(own, products)[..., None]


def _after_single_moves(gram: np.ndarray, clusters: np.ndarray, count: int) -> np.ndarray:
    sizes, products, squares = (one.astype(float) for one in _sums(gram, clusters, count))
    lengths, points = gram.diagonal(), np.arange(len(gram))
    for _ in points:
        now = squares / np.maximum(sizes, 1)
        joining = (squares + 2 * products + lengths) / (sizes + 1) - now
        leaving = (squares - 2 * products + lengths) / np.maximum(sizes - 1, 1) - now
        gains = joining + leaving[clusters, points]
        gains[clusters, points] = 0
        target, point = np.unravel_index(gains.argmax(), gains.shape)
        if gains[target, point] < 1e-4:
            break
        for cluster, sign in ((clusters[point], -1), (target, 1)):
            squares[cluster] += 2 * sign * products[cluster, point] + lengths[point]
            products[cluster] += sign * gram[point]
            sizes[cluster] += sign
        clusters[point] = target
    return clusters
