"""Recognise texts and quotations of them, from a sample of their runs of words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from stichos.corpus.document import Document
from stichos.text.tokenise import ranges
from stichos.validation.overlap import RUN, run_codes

_FEWEST_HITS, _WIDEST_GAP = 3, 8  # the gap is in steps: an edition that differs in 12% of words rarely leaves a wider


@dataclass(frozen=True)
class Sketch:
    """One in `step` of the runs of six words in some documents, as codes, and not in the order of the text."""

    codes: np.ndarray  # rising
    owners: np.ndarray  # the document of each
    step: int

    @classmethod
    def joined(cls, samples: Sequence[np.ndarray], step: int) -> Self:
        codes, owners = (
            np.concatenate(samples),
            np.repeat(np.arange(len(samples), dtype=np.int32), list(map(len, samples))),
        )
        order = np.argsort(codes, kind="stable")
        return cls(codes[order], owners[order], step)

    @staticmethod
    def sample(document: Document, step: int) -> np.ndarray:
        codes = run_codes(document)
        return np.unique(codes[codes % step == 0])

    def find(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every match, its place among these codes and its owner."""
        first, stop = (np.searchsorted(self.codes, codes, side) for side in ("left", "right"))
        return np.repeat(np.arange(len(codes)), stop - first), self.owners[ranges(first, stop - first)]

    def quotations(self, document: Document) -> Iterator[tuple[int, int, int]]:
        """(owner, first word, word after the last) for each stretch of a text that is in one of the documents."""
        places, owners = self.find(run_codes(document))
        order = np.lexsort((places, owners))
        places, owners = places[order], owners[order]
        breaks = np.flatnonzero((np.diff(places) > _WIDEST_GAP * self.step) | (np.diff(owners) > 0)) + 1
        starts, stops = np.append(0, breaks), np.append(breaks, len(places))
        for chain in np.flatnonzero(stops - starts >= _FEWEST_HITS):
            start, end = places[starts[chain]] - self.step, places[stops[chain] - 1] + RUN + self.step
            yield int(owners[starts[chain]]), max(0, int(start)), min(document.words, int(end))

    def quoted(self, document: Document) -> np.ndarray:
        """For each word of a text, whether it lies in such a stretch."""
        inside = np.zeros(document.words, bool)
        for _, start, stop in self.quotations(document):
            inside[start:stop] = True
        return inside
