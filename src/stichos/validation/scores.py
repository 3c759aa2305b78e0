"""The table of scores, from which the segment model's results are read.

It has a row for each segment and each seed that scored it. No seed scores a segment that it trained on.

    candidate  whom the seed was taught to tell from the rest: "author", or a candidate's name
    seed
    document   its place in the `Segmentation`
    chunk, segment  their places in the document
    held_out   true for a known text, false for a questioned one
    side       AUTHOR, OTHER or QUESTIONED
    stranger   the seed had read nothing of the document's group: its work, or its writer if he is an outsider
    margin     above zero means not the author
    score      0 or 100, by that sign
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stichos.features.segmentation import Segmentation
from stichos.models.interface import balanced_accuracy
from stichos.validation.contrasts import QUESTIONED
from stichos.validation.folds import Fold


@dataclass(frozen=True)
class Scores:
    """One document against one candidate. Shares run from 0 to 1, and high means not the author."""

    chunks: np.ndarray  # NaN for a chunk that no seed held out
    seeds: dict[int, float]  # of the seeds that scored it
    margins: np.ndarray  # of each segment, over those seeds

    @cached_property
    def share(self) -> float:
        return float(np.nanmean(self.chunks))

    @property
    def seed_deviation(self) -> float:
        return float(np.std(list(self.seeds.values()), ddof=1)) if len(self.seeds) > 1 else 0.0


class DocumentScores:
    """The table summed up by document, once for all who read it."""

    def __init__(self, table: pd.DataFrame, texts: Segmentation) -> None:
        seed, chunk, segment, margin = (table[name].to_numpy() for name in ("seed", "chunk", "segment", "margin"))
        self._scores = {
            key: summarise(seed[rows], chunk[rows], segment[rows], margin[rows], texts.chunk_edges(key[1]))
            for key, rows in table.groupby(["candidate", "document", "stranger"]).indices.items()
        }

    def of(self, candidate: str, document: int, as_stranger: bool = False) -> Scores | None:
        """A rival candidate's book is scored by seeds that had read his other books, and by seeds that had not."""
        wanted = self._scores.get((candidate, document, as_stranger))
        return wanted or self._scores.get((candidate, document, not as_stranger))


def summarise(
    seed: np.ndarray, chunk: np.ndarray, segment: np.ndarray, margin: np.ndarray, edges: np.ndarray
) -> Scores:
    """From the columns of one document's rows. A chunk scores the mean of its votes, and a seed that of its chunks."""
    seeds, turn = np.unique(seed, return_inverse=True)
    shape, segments = (len(seeds), len(edges) - 1), edges[-1]
    votes, seen = (np.bincount(turn * shape[1] + chunk, x, np.prod(shape)).reshape(shape) for x in (margin > 0, None))
    with np.errstate(invalid="ignore"):
        by_seed = dict(zip(seeds.tolist(), np.nanmean(votes / seen, 1).tolist(), strict=True))
        margins = np.bincount(segment, margin, segments) / np.bincount(segment, minlength=segments)
        return Scores(votes.sum(0) / seen.sum(0), by_seed, margins)


def score_table(texts: Segmentation, candidate: str, seed: int, rows: np.ndarray, margins: np.ndarray) -> pd.DataFrame:
    """One seed's part of the table, for rows that are questioned."""
    documents = texts.owners[rows]
    return pd.DataFrame(
        {
            "candidate": candidate,
            "seed": seed,
            "document": documents,
            "chunk": texts.chunks[rows],
            "segment": (rows - texts.starts[documents]).astype(np.int32),
            "held_out": False,
            "side": np.int8(QUESTIONED),
            "stranger": False,
            "margin": margins,
            "score": np.where(margins > 0, 100, 0).astype(np.int8),
        }
    )


def held_out_scores(texts: Segmentation, fold: Fold, margins: np.ndarray) -> pd.DataFrame:
    contrast, documents = fold.contrast, texts.owners[fold.held_out]
    read = np.setdiff1d(fold.split.documents, fold.held_out_documents)
    return score_table(texts, contrast.name, fold.split.seed, fold.held_out, margins).assign(
        held_out=True,
        side=contrast.sides[documents].astype(np.int8),
        stranger=~np.isin(contrast.groups, contrast.groups[read])[documents],
    )


def joined(parts: Sequence[pd.DataFrame], texts: Segmentation) -> pd.DataFrame:
    """The whole table, which has its columns even if no seed was trained."""
    nothing = np.zeros(0, int)
    return pd.concat(parts or [score_table(texts, "", 0, nothing, nothing)], ignore_index=True)


def heldout_accuracy(table: pd.DataFrame) -> float | None:
    """Balanced, and averaged over the candidates. A segment counts once, by the share of its seeds that are right."""
    votes = table[table.held_out].groupby(["candidate", "side", "document", "segment"]).score.mean().reset_index()
    each = [balanced_accuracy(own.side.to_numpy(), own.score.to_numpy() / 100) for _, own in votes.groupby("candidate")]
    return float(np.mean(each)) if each else None


def mean_margins(table: pd.DataFrame, texts: Segmentation) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `texts` that are in the table, and each one's mean margin."""
    means = table.margin.groupby(texts.starts[table.document] + table.segment.to_numpy()).mean()
    return means.index.to_numpy(), means.to_numpy()
