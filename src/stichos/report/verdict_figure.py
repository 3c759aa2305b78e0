"""The figure behind the verdicts: the questioned texts among the author's works and his rivals'."""

import pandas as pd
from matplotlib.figure import Figure

from stichos.report.drawing import BLUE, GREY, INK, ORANGE, axes_for_rows, label, label_rows

_MOST_RIVALS, _MOST_TEXTS = 12, 40


def verdict_figure(held_out: pd.DataFrame, texts: pd.DataFrame, least_range: float, author: str) -> Figure:
    """A row for each text, each of the author's works and each rival, who has a dot for each of his."""
    own, theirs = held_out[held_out.source == "author"], held_out[held_out.source != "author"]
    rows = [(row.document, "questioned", [row.own_range]) for row in texts.head(_MOST_TEXTS).itertuples()]
    rows += [
        (row.title, "author", [row.own_range]) for row in own.sort_values("own_range", ascending=False).itertuples()
    ]
    rivals = [
        (writer, source, list(works.own_range)) for (writer, source), works in theirs.groupby(["writer", "source"])
    ]
    rows += sorted(rivals, key=lambda rival: -max(rival[2]))[:_MOST_RIVALS]
    figure, axes = axes_for_rows(len(rows), 1.6)
    kinds = {
        "questioned": (INK, "D", "Questioned"),
        "author": (BLUE, "o", f"Known: {label(author, 24)}"),
        "outsider": (ORANGE, "s", "Rival: given"),
        "library": (GREY, "^", "Rival: library"),
    }
    for kind, (colour, marker, name) in kinds.items():
        if points := [(value, place) for place, row in enumerate(rows) if row[1] == kind for value in row[2]]:
            axes.plot(*zip(*points, strict=True), marker, color=colour, ms=5, label=name, clip_on=False)
    left, right = min(-0.05, axes.get_xlim()[0]), max(1.25, axes.get_xlim()[1])
    axes.axvspan(least_range, right, color=BLUE, alpha=0.12, linewidth=0, label="Like him enough for a verdict")
    label_rows(axes, [row[0] for row in rows])
    axes.set(xlim=(left, right), xlabel=f"Likeness to {label(author, 24)}: 0 = like his rivals, 1 = like his own works")
    axes.grid(axis="y", color="#eeeeee")
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure
