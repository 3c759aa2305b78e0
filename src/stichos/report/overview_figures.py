"""The pictures of several candidates: a dendrogram, a PCA map and Zeta."""

import pandas as pd
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list

from stichos.attribution.overview import Overview
from stichos.report.drawing import BLUE, INK, ORANGE, axes_for_rows, canvas, label, label_rows


def dendrogram_figure(overview: Overview, colours: dict[str, str]) -> Figure:
    titles, order = overview.distances.index, leaves_list(overview.tree).tolist()
    figure, axes = axes_for_rows(int(1.4 * len(titles)))
    nodes = [(0.0, float(order.index(leaf))) for leaf in range(len(titles))]  # (distance, row)
    for (left, right, height, _), support in zip(overview.tree, overview.support, strict=True):
        (x1, y1), (x2, y2) = nodes[int(left)], nodes[int(right)]
        axes.plot([x1, height, height, x2], [y1, y1, y2, y2], color=INK, linewidth=1)
        nodes.append((height, (y1 + y2) / 2))
        if len(nodes) < 2 * len(titles) - 1:  # the root's support is always full
            axes.annotate(f"{support:.0%}", nodes[-1], (3, 2), textcoords="offset points", fontsize=8)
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
