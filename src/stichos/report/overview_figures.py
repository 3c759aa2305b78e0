"""The pictures of several candidates: a dendrogram, a PCA map and Zeta."""

import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram

from stichos.explore.overview import Overview
from stichos.report.drawing import BLUE, INK, ORANGE, axes_for_rows, canvas, label, label_rows


def dendrogram_figure(overview: Overview, colours: dict[str, str]) -> Figure:
    titles = overview.distances.index
    figure, axes = axes_for_rows(int(1.4 * len(titles)))
    # SciPy lays the tree out, with its leaves at 5, 15, 25 and so on, and names each link as it draws it.
    layout = dendrogram(overview.tree, no_plot=True, link_color_func=str)
    order = layout["leaves"]
    for places, heights, link in zip(layout["icoord"], layout["dcoord"], layout["color_list"], strict=True):
        rows, merge = [(place - 5) / 10 for place in places], int(link) - len(titles)
        axes.plot(heights, rows, color=INK, linewidth=1)
        if merge < len(titles) - 2:  # the root's support is always full
            node = (heights[1], (rows[1] + rows[2]) / 2)
            axes.annotate(f"{overview.support[merge]:.0%}", node, (3, 2), textcoords="offset points", fontsize=8)
    label_rows(axes, titles[order])
    for tick, title in zip(axes.get_yticklabels(), titles[order], strict=True):
        tick.set_color(colours[title])
    axes.set(xlim=(0, None), xlabel=f"Distance ({overview.distance}, Ward's linkage)")
    return figure


def pca_figure(overview: Overview, colours: dict[str, str]) -> Figure:
    figure = canvas(5.5)
    axes = figure.add_subplot()
    titles = overview.distances.index
    axes.scatter(overview.components[:, 0], overview.components[:, 1], c=[colours[title] for title in titles], s=22)
    for title, point in zip(titles, overview.components, strict=True):
        axes.annotate(
            label(title, 28), point, (0, 5), textcoords="offset points", ha="center", fontsize=8, color=colours[title]
        )
    axes.margins(0.15)
    axes.set_xlabel(f"First component ({overview.explained[0]:.0%} of the variance)")
    axes.set_ylabel(f"Second component ({overview.explained[1]:.0%})")
    return figure


def zeta_figure(words: pd.DataFrame, candidate: str) -> Figure:
    words = words.sort_values("zeta", ascending=False)
    figure, axes = axes_for_rows(int(0.8 * len(words)))
    axes.barh(range(len(words)), words.zeta, color=[BLUE if zeta > 0 else ORANGE for zeta in words.zeta])
    label_rows(axes, words.word)
    axes.set(xlim=(-1, 1), xlabel=f"Zeta: avoided (left) and preferred (right) by {label(candidate, 24)}")
    return figure
