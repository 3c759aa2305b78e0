"""Ward's tree of texts, the support for its branches, their consensus, and Newick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from joblib import Parallel, delayed
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from stichos.models.distances import distance_matrix
from stichos.models.settings import Distance

RESAMPLES = 200

Clade = frozenset[int]  # the texts on one branch


@dataclass(frozen=True)
class Tree:
    """Each branch comes after those that it holds, and the last holds every text. A text is a branch of its own."""

    children: dict[Clade, list[Clade]]
    heights: dict[Clade, float]
    support: dict[Clade, float]  # the share of resampled trees that have the branch

    @property
    def root(self) -> Clade:
        return next(reversed(self.children))

    @property
    def order(self) -> list[int]:
        """The texts, so that no branches cross."""
        order, waiting = list[int](), [self.root]
        while waiting:
            clade = waiting.pop()
            order += clade if len(clade) == 1 else []
            waiting += reversed(self.children.get(clade, []))
        return order


def resampled_support(
    table: np.ndarray, sizes: Sequence[int], kind: Distance, seed: int, threads: int = 1
) -> dict[Clade, float]:
    """Each tree draws, with replacement, from the commonest features: as many as one of `sizes`, in turn."""
    random = np.random.default_rng(seed)
    # In order, as Eder's Delta weighs by rank.
    draws = [np.sort(random.integers(size, size=size)) for size in np.resize(sizes, RESAMPLES)]
    trees = Parallel(threads, backend="threading", return_as="generator")(
        delayed(lambda drawn: ward_tree(distance_matrix(table[:, drawn], kind), {}))(drawn) for drawn in draws
    )
    found = Counter(clade for tree in trees for clade in tree.children)
    return {clade: count / RESAMPLES for clade, count in found.items()}


def ward_tree(distances: np.ndarray, support: dict[Clade, float]) -> Tree:
    clades, children, heights = [frozenset([text]) for text in range(len(distances))], {}, {}
    for left, right, height, _ in linkage(squareform(distances, checks=False), "ward").tolist():
        clades.append(clade := clades[int(left)] | clades[int(right)])
        children[clade], heights[clade] = [clades[int(left)], clades[int(right)]], height
    return Tree(children, heights, {clade: support.get(clade, 0) for clade in children})


def consensus_tree(support: dict[Clade, float]) -> Tree:
    """The branches that over half the trees have. No two of those conflict. A height counts the forks below."""
    children: dict[Clade, list[Clade]] = {}
    heights: dict[Clade, float] = {}
    largest: dict[int, Clade] = {}  # so far, for each text
    for clade in sorted((clade for clade, share in support.items() if share > 0.5), key=len):
        children[clade] = list(dict.fromkeys(largest.get(text, frozenset([text])) for text in sorted(clade)))
        heights[clade] = 1 + max(heights.get(child, 0) for child in children[clade])
        largest |= dict.fromkeys(clade, clade)
    return Tree(children, heights, {clade: support[clade] for clade in children})


def newick(tree: Tree, titles: Sequence[str], with_lengths: bool) -> str:
    """A fork is labelled with its support in per cent."""
    written = {frozenset([text]): _quoted(title) for text, title in enumerate(titles)}
    for clade, children in tree.children.items():
        lengths = (f":{tree.heights[clade] - tree.heights.get(child, 0):.6g}" * with_lengths for child in children)
        branches = ",".join(written.pop(child) + length for child, length in zip(children, lengths, strict=True))
        written[clade] = f"({branches})" + ("" if clade == tree.root else str(per_cent(tree.support[clade])))
    return written[tree.root] + ";\n"


def per_cent(support: float) -> int:
    """Only a branch that every tree has gets 100."""
    return int(100 * support + 1e-9)


def _quoted(title: str) -> str:
    return title if regex.fullmatch(r"[\w.-]+", title) else "'{}'".format(" ".join(title.split()).replace("'", "''"))
