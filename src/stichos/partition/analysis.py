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
    Test,
    accuracy,
    contrast_weights,
    cyclic_test,
    held_out_accuracy,
    permutation_test,
)
from stichos.partition.consensus import find_consensus
from stichos.partition.grid import LAYERS, Cell
from stichos.partition.importance import feature_table
from stichos.partition.settings import Grid
from stichos.storage import Json

MIN_VERSES, MAX_VERSES = 20, 500_000
CONFIDENT = 0.8


@dataclass(frozen=True)
class Partition:
    document: Document
    labels: Labels | None
    names: tuple[str, str]
    grid: pd.DataFrame
    best: Json
    assignments: pd.DataFrame
    features: pd.DataFrame
    disagreements: pd.DataFrame
    tests: dict[str, Test]
    metrics: dict[str, float]


def scored_verses(document: Document, labels: Labels | None) -> np.ndarray:
    verses = np.arange(len(document.refs)) if labels is None else np.flatnonzero(labels.classes != UNLABELLED)
    if len(verses) < MIN_VERSES or len(document.refs) > MAX_VERSES:
        raise StichosError(
            f"The text has {len(document.refs):,} verses or lines, {len(verses):,} of them to be scored. A partition "
            f"needs from {MIN_VERSES} to {MAX_VERSES:,}. Put each verse on a line of its own, or change corpus.range."
        )
    return verses


def analyse(document: Document, labels: Labels | None, cells: Sequence[Cell], grid: Grid, seed: int) -> Partition:
    cells = sorted(cells, key=lambda cell: (LAYERS.index(cell.layer), cell.ngram, cell.window))
    clusters = np.array([cell.clusters for cell in cells])
    if not clusters.any():
        raise StichosError("No setting of the grid finds any difference between the verses. Use smaller windows.")
    consensus = find_consensus(clusters)
    classes = None if labels is None else labels.classes
    table = pd.DataFrame([cell.settings | cell.accuracies(classes) for cell in cells])
    table["consensus_agreement"] = accuracy(clusters, consensus.clusters.astype(int))

    # Without labels, the best cell is the one that is most like the consensus.
    target = consensus.clusters.astype(int) if classes is None else classes
    merit = next(
        table[key] for key in ("accuracy_mean", "accuracy_whole", "consensus_agreement") if table[key].notna().any()
    )
    best = int(merit.idxmax())
    table["near_best"] = merit >= merit[best] - np.nan_to_num(table.accuracy_sd[best])
    own, agreed = (_turned(one, target) for one in (cells[best].clusters, consensus.clusters))
    names = labels.names if labels else ("cluster 0", "cluster 1")
    assignments = pd.DataFrame(
        {
            "ref": document.refs,
            "label": "" if classes is None else np.array([*names, ""])[classes],
            "cluster": own.astype(int),
            "consensus": agreed.astype(int),
            "confidence": consensus.confidence,
        }
    )
    tests: dict[str, Test] = {}
    metrics: dict[str, float] = {"verses": len(document.refs), "cells": len(cells)}
    disputed = np.zeros(len(own), bool)
    if classes is not None:
        tests["cyclic"] = cyclic_test(clusters, classes)
        tests["permutation"] = permutation_test(clusters, classes, grid.permutations, np.random.default_rng(seed))
        metrics |= {f"p_{name}": test.p for name, test in tests.items()}
        metrics |= {"accuracy": float(merit[best]), "accuracy_best_whole": tests["cyclic"].observed}
        metrics["accuracy_heldout"] = held_out_accuracy(clusters, classes)
        metrics["accuracy_consensus"] = float(accuracy(agreed, classes))
        metrics["unlabelled"] = int((classes == UNLABELLED).sum())
        disputed = (classes != UNLABELLED) & (own != classes) & (agreed == own) & (consensus.confidence >= CONFIDENT)
    features = feature_table(document, cells[best], own, names)
    passages = _passages(document, assignments, disputed, names)
    return Partition(
        document, labels, names, table, table.to_dict("records")[best], assignments, features, passages, tests, metrics
    )


def _turned(clusters: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Which cluster is 1 is arbitrary, so let it be the one that is more like class 1."""
    return ~clusters if contrast_weights(classes) @ clusters < 0 else clusters


def _passages(
    document: Document, assignments: pd.DataFrame, disputed: np.ndarray, names: tuple[str, str]
) -> pd.DataFrame:
    rows, clusters = [], assignments.cluster.to_numpy()
    for (is_disputed, cluster), run in groupby(range(len(disputed)), lambda verse: (disputed[verse], clusters[verse])):
        if is_disputed:
            verses = list(run)
            place = ref_range(document.refs[verses[0]], document.refs[verses[-1]])
            text = " ".join(document.texts[verse] for verse in verses)
            rows.append(
                (place, len(verses), names[1 - cluster], names[cluster], assignments.confidence[verses].mean(), text)
            )
    return pd.DataFrame(rows, columns=["passage", "verses", "label", "clusters_with", "confidence", "text"])
