"""2-means with many starts at once.

Lloyd's steps need only the inner products between points, so every start is one row of a single matrix product.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

LONGEST_GRAM = 2000  # a Gram matrix grows with the square of the verses
_MAX_STEPS = 300
_REFINED_STARTS = 4
_FEW_POINTS, _FEW_MOVES = 500, 0.1  # with more points and a smaller share of them moving, a sparse product is quicker
_DENSE_SHARE = 0.05  # a column with more entries than this is cheaper in a dense product

# Takes rows of weights of the points, and gives each weighted sum's inner product with every point.
Products = Callable[[np.ndarray], np.ndarray]


def gram_matrix(points: sparse.csr_array) -> np.ndarray:
    common = np.bincount(points.indices, minlength=points.shape[1]) > _DENSE_SHARE * points.shape[0]
    dense, rare = points[:, np.flatnonzero(common)].toarray(), points[:, np.flatnonzero(~common)]
    gram = dense @ dense.T
    gram += (rare @ rare.T).toarray()
    return gram


def split_gram(gram: np.ndarray, starts: int, random: np.random.Generator) -> np.ndarray:
    """The distinct outcomes of some k-means++ starts, best first: (outcomes, points) of bool."""
    lengths = gram.diagonal()
    first = random.integers(len(gram), size=starts)
    to_first = np.maximum(lengths[first, None] + lengths - 2 * gram[first], 0)
    # Greedy k-means++, as in scikit-learn: draw two by squared distance, and keep the one that leaves less of it.
    reach = to_first.cumsum(1)
    drawn = (reach < random.random((2, starts, 1), np.float32) * reach[:, -1:]).sum(2)
    to_drawn = lengths[drawn, None] + lengths - 2 * gram[drawn]
    to_second = to_drawn[np.minimum(to_first, to_drawn).sum(2).argmin(0), np.arange(starts)]
    return lloyd(lambda members: _times(members, gram), to_second < to_first)


def _times(rows: np.ndarray, gram: np.ndarray) -> np.ndarray:
    is_sparse = len(gram) > _FEW_POINTS and np.count_nonzero(rows) < _FEW_MOVES * rows.size
    return (sparse.csr_array(rows) if is_sparse else rows) @ gram


def best_split(gram: np.ndarray, starts: int, random: np.random.Generator) -> np.ndarray:
    """The best start, finished by Hartigan's rule: move single points for as long as that lowers the inertia.

    Lloyd's steps stop too early on sparse text, where a point is held in its cluster by its likeness to itself.
    """
    members = split_gram(gram, starts, random)[0].copy()
    count, lengths = len(gram), gram.diagonal().astype(float)
    sides = np.array([members, ~members], np.float32)
    with_a, with_b = (sides @ gram).astype(float)
    n_a, square_a, square_b = int(members.sum()), with_a @ sides[0], with_b @ sides[1]
    joins = np.where(members, -1.0, 1.0)  # what moving each point adds to the size of cluster a
    for _ in range(count):
        if not 1 < n_a < count - 1:
            break
        next_a, next_b = square_a + 2 * joins * with_a + lengths, square_b - 2 * joins * with_b + lengths
        merits = next_a / (n_a + joins) + next_b / (count - n_a - joins)
        point = merits.argmax()
        if merits[point] < square_a / n_a + square_b / (count - n_a) + 1e-4:
            break
        with_a += joins[point] * gram[point]
        with_b -= joins[point] * gram[point]
        n_a, square_a, square_b = n_a + int(joins[point]), next_a[point], next_b[point]
        joins[point] *= -1
    return joins < 0


def split_points(
    points: sparse.csr_array, subsamples: np.ndarray, starts: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The best clusters of all the points, and of each row of `subsamples` by itself. The former is drawn first."""
    count = points.shape[0]
    if count <= LONGEST_GRAM:
        gram = gram_matrix(points)
        whole, parts = best_split(gram, starts, random), (gram[rows][:, rows] for rows in subsamples)
    else:
        # The starts run on a sample. Its best outcomes are carried to all the points, and iterated there.
        sample = np.sort(random.choice(count, LONGEST_GRAM, replace=False))
        sampled = points[sample]
        outcomes = split_gram(gram_matrix(sampled), starts, random)[:_REFINED_STARTS]
        sides = np.concatenate([outcomes, ~outcomes]).astype(np.float32)
        centres = sides @ sampled / np.maximum(sides.sum(1, keepdims=True), 1)
        inside, outside = np.split(points @ centres.T - (centres**2).sum(1) / 2, 2, axis=1)
        whole = lloyd(lambda members: (points @ (members @ points).T).T, (inside > outside).T)[0]
        parts = (gram_matrix(points[rows]) for rows in subsamples)
    return whole, np.array([best_split(part, starts, random) for part in parts])


def lloyd(products: Products, members: np.ndarray) -> np.ndarray:
    """Iterate each row of `members` to its fixed point. Returns the distinct outcomes, lowest inertia first.

    With a and b the sums of the two clusters' points, inertia is a constant less |a|^2 / n_a + |b|^2 / n_b.
    """
    with_all = products(np.ones((1, members.shape[1]), np.float32))
    visited: set[bytes] = set()
    outcomes, members = [], members ^ members[:, :1]
    inside, with_a = np.zeros((2, *members.shape), np.float32)
    for step in range(_MAX_STEPS):
        # A start that reaches a state that any start has been in would only repeat that one's path.
        turned = members[:, :1]
        members = members ^ turned
        inside, with_a = np.where(turned, 1 - inside, inside), np.where(turned, with_all - with_a, with_a)
        states = {state.tobytes(): row for row, state in enumerate(np.packbits(members, axis=1))}
        members = members[going := [row for state, row in states.items() if state not in visited]]
        visited.update(states)
        if not len(members):
            break
        before, inside = inside[going], members.astype(np.float32)
        with_a = with_a[going] + products(inside - before)  # after the first steps, few points move
        moved, merits = _reassigned(inside, with_a, with_all)
        settled = (moved == members).all(1) | (step == _MAX_STEPS - 1)
        # Rounding can make a start circle without settling, so the best of the first step stands by.
        settled[merits.argmax()] |= step == 0
        outcomes.append(members[settled])
        members = moved
    inside = (members := np.concatenate(outcomes)).astype(np.float32)
    merits = _reassigned(inside, products(inside), with_all)[1]  # afresh, as two outcomes may be within rounding
    return members[np.argsort(-merits, kind="stable")]


def _reassigned(inside: np.ndarray, with_a: np.ndarray, with_all: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which points are nearer to cluster a, and each row's merit as it stands."""
    with_b, n_a = with_all - with_a, inside.sum(1, keepdims=True)
    n_a, n_b = np.maximum(n_a, 1), inside.shape[1] - n_a
    square_a = np.vecdot(inside, with_a)[:, None]
    square_b = with_b.sum(1, keepdims=True) - np.vecdot(inside, with_b)[:, None]
    nearer = with_a / n_a - with_b / n_b > (square_a / n_a**2 - square_b / n_b**2) / 2
    return nearer, (square_a / n_a + square_b / n_b)[:, 0]
