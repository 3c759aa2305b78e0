"""The figures of a partition test. The first two are the paper's."""

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from stichos.partition.accuracy import Test
from stichos.partition.analysis import Partition
from stichos.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    PALETTE,
    RED,
    annotate_cells,
    axes_for_rows,
    canvas,
    label,
    label_references,
    label_rows,
)

_COLOURS = [ORANGE, BLUE, *PALETTE[2:]]
_BARS = 25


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
        axes.imshow(
            values,
            "Greys" if column == "accuracy_sd" else "Blues",
            vmin=low,
            vmax=high,
            aspect="auto",
            interpolation="none",
        )
        annotate_cells(axes, values, values > (low + high) / 2, digits=1)
        for row, place in np.argwhere(near.to_numpy(bool)):
            axes.add_patch(Rectangle((place - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=RED, linewidth=1.5))
        axes.set_xticks(range(len(near.columns)), near.columns)
        label_rows(axes, near.index)
        axes.set(xlabel="N-gram size", ylabel="Window")
        axes.set_title(f"{layer}: {title}", fontsize=10)
    return figure


def importance_figure(features: pd.DataFrame, names: tuple[str, ...]) -> Figure:
    top = features.head(_BARS)
    figure, axes = axes_for_rows(len(top))
    axes.barh(
        range(len(top)),
        100 * top.share * np.sign(top.weight),
        color=[_COLOURS[names.index(name)] for name in top["class"]],
    )
    label_rows(axes, top.feature, longest=70)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_xlabel("Share of the variance between the clusters (%)")
    axes.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
    _legend(figure, [f"Marks {name}" for name in names])
    return figure


def null_figure(tests: dict[str, Test], classes: int) -> Figure:
    figure = canvas(2.8)
    axes = figure.add_subplot()
    bins = np.linspace(100 / classes, 100, 101).tolist()
    for test, colour, name in (
        ("cyclic", BLUE, "Labels rotated (the real test)"),
        ("permutation", GREY, "Labels shuffled (weak)"),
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
    axes.axvline(100 * tests["cyclic"].observed, color=RED, label="Observed")
    axes.set(
        xlim=(100 / classes, 100.5), xlabel="Best whole-text accuracy over the grid (%)", ylabel="Per cent of trials"
    )
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure


def strip_figure(partition: Partition) -> Figure:
    table, count = partition.assignments, len(partition.names)
    rows = {"Best cell": table.cluster, "Consensus": table.consensus}
    if partition.labels:
        rows = {"Labels": np.where(partition.labels.classes < 0, np.nan, partition.labels.classes)} | rows
    figure = canvas(3.0)
    strips, confidence = figure.subplots(2, sharex=True, height_ratios=[2, 1])
    strips.imshow(
        np.array(list(rows.values()), float),
        ListedColormap(_COLOURS[:count]),
        vmin=0,
        vmax=count - 1,
        aspect="auto",
        interpolation="nearest",
    )
    strips.hlines(np.arange(1, len(rows)) - 0.5, -0.5, len(table) - 0.5, color="white", linewidth=3)
    label_rows(strips, rows)
    confidence.fill_between(
        range(len(table)), 1 / count, table.confidence, color=GREY, linewidth=0, rasterized=len(table) > 3000
    )
    confidence.set(ylim=(1 / count, 1), ylabel="Confidence")
    label_references(confidence, list(table.ref))
    labels = partition.class_names
    _legend(figure, [" / ".join(dict.fromkeys(pair)) for pair in zip(labels, partition.names, strict=True)])
    return figure


def _legend(figure: Figure, names: list[str]) -> None:
    patches = [Patch(color=colour, label=label(name)) for colour, name in zip(_COLOURS, names, strict=False)]
    figure.legend(handles=patches, loc="outside upper center", ncols=min(4, len(names)), frameon=False, fontsize=9)
