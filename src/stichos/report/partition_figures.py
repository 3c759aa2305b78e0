"""The figures of a partition test. The first two are the paper's."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stichos.partition.accuracy import Test
from stichos.partition.analysis import Partition
from stichos.report.chapters import mark_chapters
from stichos.report.drawing import (
    BLUE,
    FILLS,
    GREY,
    INK,
    ORANGE,
    RED,
    annotate_cells,
    axes_for_rows,
    canvas,
    draw_band,
    draw_cells,
    fill,
    label_rows,
    legend_of_fills,
    unsigned,
)

COLOURS = [ORANGE, BLUE, *FILLS[2:]]
BARS = 25


def grid_figure(grid: pd.DataFrame, layer: str) -> Figure:
    """One layer's matrices, on the colour scale of the whole grid."""
    panels = {"accuracy_mean": "Mean accuracy (%)", "accuracy_sd": "Standard deviation"}
    if grid.accuracy_mean.isna().all():
        panels = {"consensus_agreement": "Agreement with the consensus (%)"}
    cells = grid[grid.layer == layer]
    near = cells.pivot(index="window", columns="ngram", values="near_best")
    figure = canvas(1.0 + 0.22 * len(near))
    for axes, (column, title) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        values = 100 * cells.pivot(index="window", columns="ngram", values=column).to_numpy(float)
        low, high = 100 * grid[column].min(), 100 * grid[column].max()
        draw_cells(axes, values, "Greys" if column == "accuracy_sd" else "Blues", low, high)
        annotate_cells(axes, values, values > (low + high) / 2, digits=1)
        for row, place in np.argwhere(near.to_numpy(bool)):
            axes.add_patch(Rectangle((place - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=INK, linewidth=3))
            axes.add_patch(Rectangle((place - 0.5, row - 0.5), 1, 1, fill=False, edgecolor="#ffd27a", linewidth=1.2))
        axes.set_xticks(range(len(near.columns)), near.columns)
        label_rows(axes, near.index)
        axes.set(xlabel="N-gram size", ylabel="Window")
        axes.set_title(f"{layer}: {title}", fontsize=10)
    return figure


def importance_figure(features: pd.DataFrame, names: tuple[str, ...]) -> Figure:
    top = features.head(BARS)
    figure, axes = axes_for_rows(len(top))
    for name, colour in zip(names, COLOURS, strict=False):
        own = (top["class"] == name).to_numpy()
        axes.barh(np.flatnonzero(own), (100 * top.share * np.sign(top.weight))[own], **fill(colour))
    label_rows(axes, top.feature, longest=70)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_xlabel("Share of the variance between the clusters (%)")
    axes.xaxis.set_major_formatter(unsigned)
    legend_of_fills(figure, [f"Marks {name}" for name in names], COLOURS)
    return figure


def null_figure(tests: dict[str, Test], classes: int) -> Figure:
    figure = canvas(2.8)
    axes = figure.add_subplot()
    bins = np.linspace(100 / classes, 100, 101).tolist()
    for test, colour, name in (
        ("cyclic", "#005a8c", "Labels rotated (the real test)"),
        ("permutation", "#c4c4c4", "Labels shuffled (weak)"),
    ):
        null = 100 * tests[test].null
        axes.hist(
            null,
            bins,
            weights=np.full(len(null), 100 / len(null)),
            color=colour,
            alpha=0.8,
            histtype="stepfilled",
            label=name,
        )
    axes.axvline(100 * tests["cyclic"].observed, color=RED, linestyle="--", label="Observed")
    axes.set(
        xlim=(100 / classes, 100.5), xlabel="Best whole-text accuracy over the grid (%)", ylabel="Per cent of trials"
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure


def strip_figure(partition: Partition) -> Figure:
    table, count, edges = partition.assignments, len(partition.names), partition.document.layers["word"].starts
    rows = {"Best cell": table.cluster.to_numpy(), "Consensus": table.consensus.to_numpy()}
    if partition.labels:
        rows = {"Labels": partition.labels.classes} | rows
    figure = canvas(3.2)
    strips, confidence = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    for row, classes in enumerate(rows.values()):
        draw_band(strips, row, edges, classes, COLOURS[:count])
    label_rows(strips, rows)
    strips.spines[["top", "right", "left"]].set_visible(False)
    many = len(table) > 3000
    for collection in strips.collections:
        collection.set_rasterized(many)
    confidence.fill_between(edges[:-1], 1 / count, table.confidence, color=GREY, linewidth=0, rasterized=many)
    confidence.set(ylim=(1 / count, 1), ylabel="Confidence")
    mark_chapters(confidence, partition.document.refs, edges)
    pairs = zip(partition.class_names, partition.names, strict=True)
    legend_of_fills(figure, [" / ".join(dict.fromkeys(pair)) for pair in pairs], COLOURS)
    return figure
