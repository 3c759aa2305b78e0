"""Figures of points: principal components, their loadings, scaling, the network, and cross-validation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from stichos.explore.classification import CLASSIFIERS
from stichos.explore.maps import Components
from stichos.report.drawing import BLUE, GREEN, GREY, ORANGE, canvas, label
from stichos.report.groups import Texts
from stichos.report.point_labels import label_points

_MOST_NAMED, MOST_NUMBERED = 30, 160
_KEY_COLUMNS, _KEY_ROW = 4, 0.14  # inches
_LOADINGS = 8  # for each end of each axis


def pca_figure(components: Components, texts: Texts) -> Figure:
    figure, axes = _map(components.scores, texts)
    _name_components(axes, components)
    _label(axes, components.scores, texts)
    return figure


def scaling_figure(points: np.ndarray, texts: Texts) -> Figure:
    figure, axes = _map(points, texts)
    axes.set(xlabel="First dimension", ylabel="Second dimension")
    _label(axes, points, texts)
    return figure


def network_figure(points: np.ndarray, weights: np.ndarray, texts: Texts) -> Figure:
    figure, axes = _map(points, texts)
    pairs = np.argwhere(np.triu(weights))
    widths = 0.3 + 2.7 * weights[tuple(pairs.T)] / weights.max()
    axes.add_collection(LineCollection(list(points[pairs]), colors="#c4c4c4", linewidths=widths, zorder=1))
    axes.set(aspect="auto")
    axes.set_axis_off()
    _label(axes, points, texts)
    return figure


def loadings_figure(components: Components, names: Sequence[str]) -> Figure:
    figure, loadings = canvas(7), components.loadings
    axes, named = figure.add_subplot(), np.unique(np.concatenate(list(strongest_loadings(components).values())))
    axes.plot(*loadings.T, ".", color="#c4c4c4", markersize=4)
    axes.plot(*loadings[named].T, ".", color=BLUE)
    for line in (axes.axhline, axes.axvline):
        line(0, color="#dddddd", linewidth=0.8, zorder=0)
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.2, 1.2))
    _name_components(axes, components)
    label_points(axes, loadings[named], [label(names[feature], 24) for feature in named], 9)
    return figure


def strongest_loadings(components: Components) -> dict[str, np.ndarray]:
    """The features that are commoner towards each side of the map."""
    sides = dict(
        zip(["right", "top", "left", "bottom"], [*components.loadings.T, *-components.loadings.T], strict=True)
    )
    orders = {side: np.argsort(-own, kind="stable")[:_LOADINGS] for side, own in sides.items()}
    return {side: order[sides[side][order] > 1e-6] for side, order in orders.items()}


def validation_figure(accuracies: pd.DataFrame, groups: int, what: str) -> Figure:
    figure = canvas(3.6)
    axes = figure.add_subplot()
    # Each mark is smaller than the one before, so that all three show where they agree.
    styles = [("o-", BLUE, 11), ("s--", ORANGE, 6), ("^:", GREEN, 3)]
    for (name, shown), (form, colour, size) in zip(CLASSIFIERS.items(), styles, strict=True):
        own = accuracies[accuracies.classifier == name]
        axes.plot(own.features, 100 * own.accuracy, form, color=colour, ms=size, mfc="none", label=shown, clip_on=False)
    axes.axhline(100 / groups, color=GREY, linewidth=1, label="A guess")
    axes.set(ylim=(0, 103), xlabel=f"Most frequent {what}", ylabel="Balanced accuracy (%)")
    axes.set_xticks(accuracies.features.unique())
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    return figure


def _map(points: np.ndarray, texts: Texts) -> tuple[Figure, Axes]:
    """Where titles would crowd the map, it has numbers, and a key below."""
    count = len(points)
    if _MOST_NAMED < count <= MOST_NUMBERED:
        rows = -(-count // _KEY_COLUMNS)
        figure = canvas(7 + rows * _KEY_ROW)
        axes, key = figure.subplots(2, height_ratios=[6.5, rows * _KEY_ROW])
        places = np.column_stack(np.divmod(np.arange(count), rows))
        texts.mark(key, places)
        for number, ((column, row), title) in enumerate(zip(places, texts.titles, strict=True), 1):
            key.text(column + 0.07, row, f"{number} {label(title, 22)}", va="center", fontsize=7, in_layout=False)
        key.set(xlim=(0, _KEY_COLUMNS), ylim=(rows - 0.5, -0.5))
        key.set_axis_off()
    else:
        figure = canvas(5.8 + texts.legend_height)
        axes = figure.add_subplot()
        texts.add_legend(figure)
    texts.mark(axes, points)
    axes.margins(0.14 if count <= _MOST_NAMED else 0.06)
    axes.set_aspect("equal", adjustable="datalim")  # or distances on the page would mislead
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _label(axes: Axes, points: np.ndarray, texts: Texts) -> None:
    if len(points) <= _MOST_NAMED:
        label_points(axes, points, [label(title, 28) for title in texts.titles], 8)
    elif len(points) <= MOST_NUMBERED:
        label_points(axes, points, [str(number + 1) for number in range(len(points))], 7)


def _name_components(axes: Axes, components: Components) -> None:
    axes.set_xlabel(f"First component ({components.explained[0]:.0%} of the variance)")
    axes.set_ylabel(f"Second component ({components.explained[1]:.0%})")
