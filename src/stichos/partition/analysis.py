"""From a grid's cells to the findings about one hypothesis, or about a text that has none."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.labels import UNLABELLED, Labels
from stichos.corpus.references import ref_range
from stichos.errors import StichosError
from stichos.partition.accuracy import (
    LEVEL,
    TOO_FEW_BLOCKS,
    Test,
    accuracy,
    attainable_p,
    blocks_per_label,
    cyclic_test,
    held_out_accuracy,
    matched,
    permutation_test,
    recalls,
)
from stichos.partition.consensus import find_consensus
from stichos.partition.grid import LAYERS, Cell
from stichos.partition.importance import feature_table, mark_table
from stichos.partition.settings import Grid
from stichos.storage import Json

MIN_VERSES, MAX_VERSES = 20, 500_000
CONFIDENT = 0.8
_AGREEING = 2 / 3


@dataclass(frozen=True)
class Partition:
    document: Document
    labels: Labels | None
    names: tuple[str, ...]  # of the clusters
    grid: pd.DataFrame
    best: Json
    assignments: pd.DataFrame
    features: pd.DataFrame
    marks: pd.DataFrame | None
    disagreements: pd.DataFrame
    tests: dict[str, Test]
    metrics: dict[str, float]

    @property
    def class_names(self) -> tuple[str, ...]:
        """The labels, or without any, the clusters."""
        return self.labels.names if self.labels else self.names


def scored_verses(document: Document, labels: Labels | None) -> np.ndarray:
    verses = np.arange(len(document.refs)) if labels is None else np.flatnonzero(labels.classes != UNLABELLED)
    if not MIN_VERSES <= len(document.refs) <= MAX_VERSES:
        raise StichosError(
            f"The text has {len(document.refs):,} verses or lines. A partition needs from {MIN_VERSES} to "
            f"{MAX_VERSES:,}. Put each verse on a line of its own, or change corpus.range."
        )
    if len(verses) < MIN_VERSES:
        raise StichosError(
            f"Only {len(verses)} of the text's {len(document.refs):,} verses have a label that is tested. "
            f"Label {MIN_VERSES} or more."
        )
    return verses


def analyse(
    document: Document, labels: Labels | None, kept: np.ndarray, cells: Sequence[Cell], grid: Grid, seed: int
) -> Partition:
    """`kept` says which verses of the user's text are in `document`."""
    cells = sorted(cells, key=lambda cell: (LAYERS.index(cell.layer), cell.ngram, cell.window))
    clusters = np.array([cell.clusters for cell in cells])
    if not clusters.any():
        raise StichosError("No setting of the grid finds any difference between the verses. Use smaller windows.")
    count = cells[0].count
    consensus = find_consensus(clusters, count)
    classes = None if labels is None else labels.classes
    table = pd.DataFrame([cell.settings | cell.accuracies(classes) for cell in cells])
    table["consensus_agreement"] = accuracy(clusters, consensus.clusters.astype(int), count)

    # Without labels, the best cell is the one that is most like the consensus.
    target = consensus.clusters.astype(int) if classes is None else classes
    merit = next(
        table[key] for key in ("accuracy_mean", "accuracy_whole", "consensus_agreement") if table[key].notna().any()
    )
    best = int(merit.round(12).idxmax())
    table["near_best"] = merit >= merit[best] - np.nan_to_num(table.accuracy_sd[best])
    own, agreed = (matched(one, target, count) for one in (cells[best].clusters, consensus.clusters))
    names = _cluster_names(own, labels, count)
    assignments = pd.DataFrame(
        {
            "ref": document.refs,
            "label": "" if labels is None else np.array([*labels.names, ""])[labels.classes],
            "cluster": own.astype(int),
            "consensus": agreed.astype(int),
            "confidence": consensus.confidence,
        }
    )
    tests: dict[str, Test] = {}
    metrics: dict[str, float] = {"verses": len(document.refs), "cells": len(cells)}
    disputed = np.zeros(len(own), bool)
    if labels is not None:
        classes = labels.classes
        tests["cyclic"] = cyclic_test(clusters, classes, count)
        tests["permutation"] = permutation_test(
            clusters, classes, grid.permutations, np.random.default_rng(seed), count
        )
        metrics |= {f"p_{name}": test.p for name, test in tests.items()}
        metrics |= {"accuracy": float(merit[best]), "accuracy_best_whole": tests["cyclic"].observed}
        metrics["accuracy_heldout"] = held_out_accuracy(clusters, classes, count)
        metrics["accuracy_consensus"] = float(accuracy(agreed, classes, count))
        metrics["p_attainable"], metrics["p_nearly_right"] = attainable_p(tests["cyclic"], classes, count)
        metrics["blocks"] = 1 + int(np.count_nonzero(np.diff(classes[classes != UNLABELLED])))
        metrics["blocks_per_label"] = blocks_per_label(classes, count)
        metrics["passed"] = int(metrics["p_cyclic"] < LEVEL and metrics["blocks_per_label"] > TOO_FEW_BLOCKS)
        metrics["unlabelled"], metrics["left_out"] = int((classes == UNLABELLED).sum()), int((~kept).sum())
        disputed = (classes != UNLABELLED) & (own != classes) & (agreed == own) & (consensus.confidence >= CONFIDENT)
        disputed &= np.isin(names, labels.names)[own]  # a cluster that is no label's cannot go against one
    return Partition(
        document,
        labels,
        names,
        table,
        table.to_dict("records")[best],
        assignments,
        feature_table(document, cells[best], own, names),
        mark_table(document, labels) if labels else None,
        _passages(document, assignments, disputed, names, kept),
        tests,
        metrics,
    )


def _cluster_names(clusters: np.ndarray, labels: Labels | None, count: int) -> tuple[str, ...]:
    """A cluster is named after a label if it has two thirds of it, under half of any other, and few without one."""
    names = [f"cluster {number}" for number in range(count)]
    if labels is not None:
        shares = recalls(clusters, labels.classes, count)
        for number, name in enumerate(labels.names):
            agrees = shares[number, number] >= _AGREEING and np.delete(shares[:, number], number).max() < 0.5
            if agrees and (labels.classes[clusters == number] != UNLABELLED).mean() > 0.5:
                names[number] = name
    return tuple(names)


def _passages(
    document: Document, assignments: pd.DataFrame, disputed: np.ndarray, names: Sequence[str], kept: np.ndarray
) -> pd.DataFrame:
    stretches = np.cumsum(~kept)[kept]  # a passage ends where verses were left out
    rows, ends, kinds = [], [], list(zip(disputed, assignments.label, assignments.cluster, stretches, strict=True))
    for (is_disputed, label, cluster, _), run in groupby(range(len(disputed)), kinds.__getitem__):
        if is_disputed:
            verses = list(run)
            place = ref_range(document.refs[verses[0]], document.refs[verses[-1]])
            text = " ".join(document.texts[verse] for verse in verses)
            rows.append((place, len(verses), label, names[cluster], assignments.confidence[verses].mean(), text))
            ends.append((document.refs[verses[0]], document.refs[verses[-1]]))
    table = pd.DataFrame(rows, columns=["passage", "verses", "label", "clusters_with", "confidence", "text"])
    return table.join(pd.DataFrame(ends, columns=["first_ref", "last_ref"]))
