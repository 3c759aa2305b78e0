"""Find long passages that two documents share: quotations, parallels, or two editions of one work.

Runs of six words that match are chained while they stay close in both documents, so small variants break nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stichos.corpus.document import Document
from stichos.features.segments import chained, word_codes
from stichos.text.tokenise import offsets

RUN = 6
MIN_MATCHES = 20  # an exact quotation of 25 words has this many runs
_FORMULA = 12  # a run that occurs more often than this is a formula, not a quotation
_NEAR = 20


@dataclass(frozen=True)
class Span:
    document: int
    start: int
    stop: int


Passage = tuple[Span, Span]


def run_codes(document: Document) -> np.ndarray:
    """A 64-bit code for each run of words, which is the same in any corpus."""
    layer = document.layers["word"]
    return chained(word_codes(layer.vocabulary)[layer.ids], RUN)


def shared_passages(documents: Sequence[Document]) -> list[Passage]:
    """Longest first."""
    each = [run_codes(document) for document in documents]
    starts = offsets(map(len, each))
    left, right = _matching_runs(np.concatenate(each))
    left_owner, right_owner = (np.searchsorted(starts, place, side="right") - 1 for place in (left, right))
    apart = left_owner != right_owner
    left, right, left_owner, right_owner = left[apart], right[apart], left_owner[apart], right_owner[apart]
    if not len(left):
        return []

    # Adding the owner leaves an empty band between documents, so that no chain crosses from one into the next.
    chains = _chains(left // _NEAR + 2 * left_owner, right // _NEAR + 2 * right_owner)
    order = np.argsort(chains, kind="stable")
    edges = offsets(np.bincount(chains))
    passages = []
    for chain in np.flatnonzero(np.diff(edges) >= MIN_MATCHES):
        members = order[edges[chain] : edges[chain + 1]]
        if min(len(np.unique(left[members])), len(np.unique(right[members]))) >= MIN_MATCHES:
            first, second = int(left_owner[members[0]]), int(right_owner[members[0]])
            passages.append(
                (_span(first, left[members] - starts[first]), _span(second, right[members] - starts[second]))
            )
    return sorted(passages, key=lambda pair: pair[0].start - pair[0].stop)


def passage_table(documents: Sequence[Document]) -> pd.DataFrame:
    rows = []
    for pair in shared_passages(documents):
        row: list[str | int] = []
        for span in pair:
            document = documents[span.document]
            row += [document.title, document.ref_of("word", span.start), document.ref_of("word", span.stop - 1)]
        opening = documents[pair[0].document].excerpt("word", pair[0].start, pair[0].start + 12)
        rows.append([*row, pair[0].stop - pair[0].start, opening, pair])
    columns = ["document", "first_ref", "last_ref", "also_in", "also_first_ref", "also_last_ref", "words", "opening"]
    return pd.DataFrame(rows, columns=[*columns, "spans"])


def _span(document: int, places: np.ndarray) -> Span:
    return Span(document, int(places.min()), int(places.max()) + RUN)


def _matching_runs(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of places with one code, the earlier place first."""
    order = np.argsort(codes, kind="stable")
    _, counts = np.unique(codes, return_counts=True)
    order = order[np.repeat((counts > 1) & (counts <= _FORMULA), counts)]
    pairs = [(order[:-gap], order[gap:]) for gap in range(1, _FORMULA)]
    left, right = (np.concatenate(places) for places in zip(*pairs, strict=True))
    same = codes[left] == codes[right]
    return left[same], right[same]


def _chains(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Number the groups of grid cells that touch on the way down and to the right."""
    width = int(columns.max()) + 2
    cells, cell_of = np.unique(rows * width + columns, return_inverse=True)
    neighbours = (cells[:, None] + [1, width, width + 1]).ravel()
    touching = np.flatnonzero(np.isin(neighbours, cells))
    links = (np.ones(len(touching)), (touching // 3, np.searchsorted(cells, neighbours[touching])))
    return connected_components(sparse.coo_array(links, shape=(len(cells), len(cells))), directed=False)[1][cell_of]
