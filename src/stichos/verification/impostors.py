"""How near a text is to an author and to his rivals, in two senses.

    plain similarity        the cosine of two profiles, centred on all the writers
    distinctive similarity  the cosine under the metric (B'B + ridge x I)^-1, centred on the rivals, whose parts are B

That metric shrinks every direction in which the rivals' texts vary, and with those goes what the author has in common
with them: genre, subject and period. A rival has more effect the nearer he is.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag, cholesky, solve_triangular

from stichos.verification.space import Point, Space, averaging

_NEAR_RIVALS = 4  # nearest to the author, not to the text: then the genre that they share with him cancels
_RIDGE = 0.05  # a profile's square is about 1
_LEAST_COHERENCE = 0.3  # or known works that have little in common would have any text within their range


@dataclass(frozen=True)
class Measures:
    """One text against one author."""

    blocks: int
    known_works: int
    rivals: int
    coherence: float  # what the author's works have in common, over what the parts of one work have
    rival_range: float  # the `own_range` that his nearest rivals reach
    distinctive: float  # the text's similarity to the author
    own_range: float  # that, over what one of his own works would reach at the same length
    plain: float
    plain_to_rival: float
    nearest_rival: int


class _Centred:
    """Inner products about another origin, which is given as weights of the parts."""

    def __init__(self, gram: np.ndarray, origin: np.ndarray) -> None:
        self.gram, self.origin, self.to_origin = gram, origin, gram @ origin
        self.square = self.to_origin @ origin

    def block(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.gram[rows][:, columns] - self.to_origin[rows, None] - self.to_origin[columns] + self.square

    def between(self, means: sparse.csr_array) -> np.ndarray:
        """For rows of weights of the parts that sum to one."""
        to_origin = means @ self.to_origin
        return means @ (means @ self.gram).T - to_origin - to_origin[:, None] + self.square

    def of(self, point: Point) -> tuple[np.ndarray, float]:
        own = point.products @ self.origin
        return point.products - self.to_origin - own + self.square, point.square - 2 * own + self.square


class _Distinctive:
    """By Woodbury's identity, the product x'y becomes x'y - (Bx)'(BB' + ridge x I)^-1 (By)."""

    def __init__(self, space: Space, known: np.ndarray, rivals: np.ndarray) -> None:
        self._centred = _Centred(space.gram, space.centre(rivals))
        self._own, self._theirs = (np.flatnonzero(np.isin(space.owners, group)) for group in (known, rivals))
        own, theirs, block = self._own, self._theirs, self._centred.block
        self._factor = cholesky(block(theirs, theirs) + _RIDGE * np.eye(len(theirs)), lower=True)
        self._explained = solve_triangular(self._factor, block(theirs, own), lower=True)
        parts = block(own, own) - self._explained.T @ self._explained
        of_works = space.of_works[np.ix_(known, own)]
        self._author = _unit(of_works, parts).mean(0)
        self._author_length = max(self._author @ parts @ self._author, 1e-12) ** 0.5

        # A sample of n blocks has the expected square within + noise / n, and the product `between` with other works.
        same_work = (space.owners[own, None] == space.owners[own]) & ~np.eye(len(own), dtype=bool)
        self._within = max((parts[same_work] if same_work.any() else parts).mean(), 0.01 * np.diag(parts).mean(), 1e-9)
        self._noise = max(np.mean((np.diag(parts) - self._within) * space.blocks[own]), 1e-9)
        products = of_works @ parts @ of_works.T
        between = products[~np.eye(len(known), dtype=bool)].mean() if len(known) > 1 else self._within
        self.coherence = float(np.clip(between / self._within, 0, 1))
        lengths = np.sqrt(np.maximum(np.diag(products), 1e-12))
        self._shared = max(self.coherence, _LEAST_COHERENCE) * self._within * np.mean(1 / lengths)

    def measure(self, point: Point) -> tuple[float, float]:
        """The cosine with the author, and the mean cosine with his works over what one of them would have."""
        products, square = self._centred.of(point)
        explained = solve_triangular(self._factor, products[self._theirs], lower=True, check_finite=False)
        to_parts = products[self._own] - explained @ self._explained
        similarity = self._author @ to_parts / max(square - explained @ explained, 1e-12) ** 0.5
        expected = self._shared / (self._within + self._noise / point.blocks) ** 0.5
        return float(similarity / self._author_length), float(similarity / expected)


class Impostors:
    """An author's known works against the works of his rivals. Both are given by their numbers in the space."""

    def __init__(self, space: Space, known: np.ndarray, rivals: np.ndarray, rival_range: float | None = None) -> None:
        """`rival_range` takes most of the time, and may be borrowed from a comparison that is nearly the same."""
        self.space, self.known, self.rivals = space, known, rivals
        self.writers = np.unique(space.writers[rivals])
        self._distinctive = _Distinctive(space, known, rivals)

        # For plain similarity, the author and each rival is the mean direction of his works.
        self._plain = _Centred(space.gram, space.centre(np.append(known, rivals)))
        works = sparse.csr_array(space.of_works[np.append(known, rivals)])
        means = block_diag(averaging(np.zeros(len(known))), averaging(space.writers[rivals]))
        products = self._plain.between(works)
        lengths = np.sqrt(np.maximum(np.diag(products), 1e-12))
        directions = _unit(means / lengths, products)
        self._directions = directions @ works
        to_author = directions[1:] @ products @ directions[0]
        self.by_nearness: list[int] = self.writers[np.argsort(-to_author, kind="stable")].tolist()
        self.rival_range = self._rival_range() if rival_range is None else rival_range

    def measure(self, point: Point) -> Measures:
        products, square = self._plain.of(point)
        plain = self._directions @ products / max(square, 1e-12) ** 0.5
        distinctive, own_range = self._distinctive.measure(point)
        return Measures(
            blocks=point.blocks,
            known_works=len(self.known),
            rivals=len(self.writers),
            coherence=self._distinctive.coherence,
            rival_range=self.rival_range,
            distinctive=distinctive,
            own_range=own_range,
            plain=float(plain[0]),
            plain_to_rival=float(plain[1:].max()),
            nearest_rival=int(self.writers[plain[1:].argmax()]),
        )

    def _rival_range(self) -> float:
        """Each near rival in turn plays the stranger. A single one cannot, and is taken to come close."""
        if len(self.writers) == 1:
            return 0.8
        reached = []
        for writer in self.by_nearness[:_NEAR_RIVALS]:
            his = self.space.writers[self.rivals] == writer
            rest = _Distinctive(self.space, self.known, self.rivals[~his])
            reached.append(max(rest.measure(self.space.point(work))[1] for work in self.rivals[his]))
        return float(np.clip(np.mean(reached), -0.5, 1.3))


def _unit(vectors: np.ndarray, gram: np.ndarray) -> np.ndarray:
    """Rows of weights, scaled to length one."""
    return vectors / np.sqrt(np.maximum(((vectors @ gram) * vectors).sum(1, keepdims=True), 1e-12))
