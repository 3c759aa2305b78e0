"""Figures with a row for each text or word: trees, the heat map of distances, and Zeta."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from stichos.explore.trees import Tree, per_cent
from stichos.report.drawing import BLUE, INK, ORANGE, annotate_cells, axes_for_rows, draw_cells, label, label_rows
from stichos.report.groups import Texts

MOST_ROWS = 250  # for which a tree has room to name every text
_MOST_COLUMNS, _MOST_NUMBERED_CELLS, _ZETA_WORDS = 36, 12, 15


def tree_figure(tree: Tree, texts: Texts, axis_name: str | None) -> Figure:
    """Without a name for the axis, the lengths of branches mean nothing."""
    order = tree.order
    rows = np.argsort(order)
    figure, axes = axes_for_rows(len(order), 1.0 + texts.legend_height)
    places = {frozenset([text]): float(row) for text, row in enumerate(rows)}
    lines, top = [], tree.heights[tree.root] or 1
    for clade, children in tree.children.items():
        height = tree.heights[clade]
        # Each fork has a gap between two rows to itself, where its label meets neither a line nor another label.
        places[clade] = rows[list(children[(len(children) - 1) // 2])].max() + 0.5
        lines += [[(tree.heights.get(child, 0), places[child]), (height, places[child])] for child in children]
        lines.append([(height, places[children[0]]), (height, places[children[-1]])])
        if clade != tree.root and len(order) <= MOST_ROWS:
            support, fork = str(per_cent(tree.support[clade])), (max(height, top / 22), places[clade])
            offset: dict = {"xytext": (-3, -0.5), "textcoords": "offset points", "in_layout": False}
            if height < top / 22:  # no room inside the fork
                offset["bbox"] = {"facecolor": "white", "linewidth": 0, "pad": 0}
            axes.annotate(support, fork, ha="right", va="center", fontsize=7, **offset)
    axes.add_collection(LineCollection(lines, colors=INK, linewidths=1, capstyle="projecting"))
    texts.mark(axes, np.column_stack([np.zeros(len(rows)), rows]))
    texts.add_legend(figure)
    label_rows(axes, [texts.titles[text] for text in order])
    axes.set(xlim=(-top / 60, top * 1.01), xlabel=axis_name)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    if axis_name is None:
        axes.spines["bottom"].set_visible(False)
        axes.set_xticks([])
    return figure


def distances_figure(distances: np.ndarray, order: list[int], texts: Texts, scale_name: str) -> Figure:
    titles, values = [texts.titles[text] for text in order], distances[np.ix_(order, order)]
    np.fill_diagonal(values, np.nan)
    has_room = len(order) <= _MOST_COLUMNS
    figure, axes = axes_for_rows(len(order), 3.6 if has_room else 1.5)
    low, high = np.nanmin(values), np.nanmax(values)
    cells = draw_cells(axes, values, "Blues_r", low, high + (high - low) / 5)  # white is kept for the diagonal
    label_rows(axes, titles, 30)
    axes.set_xticks(range(len(order) * has_room), [label(title, 30) for title in titles if has_room], rotation=90)
    axes.tick_params(axis="x", labelsize=8)
    axes.set_xlabel("" if has_room else "The texts in the same order, from left to right")
    if len(order) <= _MOST_NUMBERED_CELLS:
        annotate_cells(axes, values, values < (low + high) / 2, digits=int(np.clip(2 - np.log10(high) // 1, 0, 3)))
    bar = figure.colorbar(cells, location="top", aspect=45, pad=0.1 / figure.get_figheight())
    bar.set_label(f"{scale_name}: darker is nearer")
    return figure


def zeta_figure(words: pd.DataFrame, group: str, against: str) -> Figure:
    words = words.groupby("use").head(_ZETA_WORDS).sort_values("zeta", ascending=False, kind="stable")
    figure, axes = axes_for_rows(len(words), 0.6)
    axes.barh(range(len(words)), words.zeta, color=[BLUE if zeta > 0 else ORANGE for zeta in words.zeta])
    label_rows(axes, words.word)
    axes.set_xlim(-1, 1)
    axes.set_xlabel(f"Zeta: preferred by {label(against, 24)} (left) and by {label(group, 24)} (right)")
    return figure
