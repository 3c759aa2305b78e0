"""Cluster a text under every layer, n-gram size and window."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np

from stichos.corpus.document import Document, Layer
from stichos.errors import StichosError
from stichos.parallel import Compute, run_tasks
from stichos.partition.accuracy import accuracy
from stichos.partition.kmeans import split_points
from stichos.partition.many_means import cluster_points
from stichos.partition.settings import Grid
from stichos.partition.windows import CompactNgrams, count_ngrams
from stichos.settings import LayerName

LAYERS: tuple[str, ...] = get_args(LayerName)
MAX_WINDOWED_TOKENS = 250_000_000  # about 4.5 GB in each worker
_LARGEST_SUBSAMPLE = 0.8  # of a short text, so that its subsamples still differ
_WORTH_PROCESSES = 15_000  # cells x verses; below this, starting workers costs more than they save


@dataclass(frozen=True)
class Cell:
    layer: str
    ngram: int
    window: int
    clusters: np.ndarray  # of the whole text
    subsamples: np.ndarray  # (subsamples, verses in one)
    subsample_clusters: np.ndarray
    count: int  # of clusters

    @property
    def settings(self) -> dict[str, str | int]:
        return {"layer": self.layer, "ngram": self.ngram, "window": self.window}

    def accuracies(self, classes: np.ndarray | None) -> dict[str, float]:
        mean = deviation = whole = np.nan
        if classes is not None:
            whole = float(accuracy(self.clusters, classes, self.count))
            each = accuracy(self.subsample_clusters, classes[self.subsamples], self.count)
            if len(each := each[np.isfinite(each)]) > 1:
                mean, deviation = float(each.mean()), float(each.std(ddof=1))
        return {"accuracy_mean": mean, "accuracy_sd": deviation, "accuracy_whole": whole}


def grid_layers(document: Document, grid: Grid) -> list[str]:
    return list(dict.fromkeys(grid.layer or [name for name in LAYERS if name in document.layers]))


def require_room(document: Document, grid: Grid) -> None:
    """Each token stands in the window of so many verses."""
    tokens = max(len(document.refs), *(len(document.layers[name]) for name in grid_layers(document, grid)))
    if tokens * min(2 * max(grid.window) + 1, len(document.refs)) > MAX_WINDOWED_TOKENS:
        widest = max(0, (MAX_WINDOWED_TOKENS // tokens - 1) // 2)
        raise StichosError(
            f"With {tokens:,} tokens, a window of {max(grid.window)} is past the limit: tokens x (2 x window + 1) may "
            f"be {MAX_WINDOWED_TOKENS:,}. Keep grid.window to {widest} or less, or take a part with corpus.range."
        )


def run_grid(
    document: Document, scored: np.ndarray, grid: Grid, seed: int, compute: Compute, count: int = 2
) -> Iterator[Cell]:
    """Yields the cells as they finish. Subsamples are drawn from the verses numbered in `scored`."""
    tasks = [
        (name, document.layers[name], size, scored, grid, seed, count)
        for name in grid_layers(document, grid)
        for size in grid.ngram
    ]
    if compute.workers is None and len(tasks) * len(grid.window) * len(document.refs) < _WORTH_PROCESSES:
        compute = compute.model_copy(update={"workers": 1})
    for cells in run_tasks(_cells, tasks, compute):
        yield from cells


def _cells(name: str, layer: Layer, size: int, scored: np.ndarray, grid: Grid, seed: int, count: int) -> list[Cell]:
    ngrams, cells = CompactNgrams(count_ngrams(layer, size)), []
    drawn = min(grid.subsample_size, int(_LARGEST_SUBSAMPLE * len(scored)))
    for window in grid.window:
        # A cell has its own streams, so that it depends neither on the rest of the grid nor on the labels.
        for_starts, for_subsamples = np.random.default_rng([seed, LAYERS.index(name), size, window]).spawn(2)
        subsamples = np.sort([for_subsamples.choice(scored, drawn, replace=False) for _ in range(grid.subsamples)])
        if count == 2:
            whole, parts = split_points(ngrams.tfidf(window), subsamples, grid.starts, for_starts)
        else:
            whole, parts = cluster_points(ngrams.tfidf(window), subsamples, count, grid.starts, for_starts)
        cells.append(Cell(name, size, window, whole, subsamples, parts, count))
    return cells
