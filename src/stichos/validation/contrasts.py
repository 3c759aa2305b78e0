"""Who stands against whom in a study, and which documents are not independent of each other."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stichos.corpus.members import Member
from stichos.features.segmentation import Segmentation
from stichos.validation.overlap import Passage

AUTHOR, OTHER, QUESTIONED = 0, 1, -1


@dataclass(frozen=True)
class Contrast:
    """One author against everyone else. A study of several candidates has one for each."""

    name: str
    sides: np.ndarray  # of each document
    groups: np.ndarray  # documents that are not independent have one number, and are held out together
    books: np.ndarray  # the same, but a rival candidate's books stay apart
    one_source: list[bool]  # of each side: its documents are all parts of one work, or all by one outsider


def make_contrasts(
    members: Sequence[Member], candidates: Sequence[str], texts: Segmentation, passages: Sequence[Passage]
) -> list[Contrast]:
    pairs = editions(members, passages)
    return [_contrast(name, members, texts, pairs) for name in candidates or ["author"]]


def _contrast(name: str, members: Sequence[Member], texts: Segmentation, pairs: list[tuple[int, int]]) -> Contrast:
    def side_of(member: Member) -> int:
        if member.role == "known":
            return AUTHOR if member.author == name else OTHER
        return {"author": AUTHOR, "other": OTHER}.get(member.role, QUESTIONED)

    sides = np.array([side_of(member) for member in members])
    links = [(first, second) for first, second in pairs if sides[first] == sides[second]]
    works = {index: (member.author, member.work) for index, member in enumerate(members) if member.work}
    books = components(links + sharing_a_label(works), len(members))
    one_source = []
    for side in (AUTHOR, OTHER):
        # A real outsider is someone whom the model has never read, and a real questioned text is another work.
        sources = {
            index: (side == OTHER and member.author) or member.work or index
            for index, member in enumerate(members)
            if sides[index] == side and len(texts.rows(index))
        }
        one_source.append(len(set(sources.values())) == 1)
        if not one_source[-1]:
            links += sharing_a_label(sources)
    groups = components(links, len(members))
    has_rivals = any(member.role == "known" for member in members)
    return Contrast(name, sides, groups, books if has_rivals else groups, one_source)


def sharing_a_label(labels: Mapping[int, Hashable]) -> list[tuple[int, int]]:
    """Links that join the items of each label."""
    last = {label: item for item, label in labels.items()}
    return [(item, last[label]) for item, label in labels.items()]


def components(links: list[tuple[int, int]], count: int) -> np.ndarray:
    graph = sparse.coo_array((np.ones(len(links)), np.array(links, int).reshape(-1, 2).T), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def groups_of_side(contrast: Contrast, texts: Segmentation, side: int) -> np.ndarray:
    return np.unique(contrast.groups[(contrast.sides == side) & (np.diff(texts.starts) > 0)])


def editions(members: Sequence[Member], passages: Sequence[Passage]) -> list[tuple[int, int]]:
    """Pairs of documents where more than half of one is in the other."""
    shared: Counter[tuple[int, int]] = Counter()
    for first, second in passages:
        shared[first.document, second.document] += first.stop - first.start
    return [pair for pair, words in shared.items() if 2 * words > min(members[i].document.words for i in pair)]
