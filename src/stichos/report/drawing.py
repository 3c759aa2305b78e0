"""What all figures share. Matplotlib shapes Arabic and lays out right-to-left text by itself."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, GREY, INK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#9a9a9a", "#222222"
PALETTE = [BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "#7a5c00"]
WIDTH = 8.0
_LONGEST_LABEL = 44
_TALLEST = 60.0  # inches; past this, rows get thinner


def quietly() -> warnings.catch_warnings:
    """A title in a script that the font lacks is drawn as boxes, and needs no warning for each letter."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def canvas(height: float) -> Figure:
    return Figure((WIDTH, min(height, _TALLEST)), layout="constrained")


def axes_for_rows(rows: int, margin: float = 1.3) -> tuple[Figure, Axes]:
    figure = canvas(margin + 0.24 * rows)
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """Users' text as a label: not too long, and with no dollar sign read as mathematics."""
    text = " ".join(str(text).split())
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")


def label_rows(axes: Axes, names: Iterable[object], longest: int = _LONGEST_LABEL) -> None:
    labels = [label(name, longest) for name in names]
    axes.set_yticks(range(len(labels)), labels, fontsize=9)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def label_references(axes: Axes, refs: Sequence[str], ticks: int = 7) -> None:
    places = np.unique(np.linspace(0, len(refs) - 1, ticks).round().astype(int))
    axes.set_xticks(places, [label(refs[place], 20) for place in places], fontsize=8)


def annotate_cells(axes: Axes, values: np.ndarray, dark: np.ndarray, digits: int = 0) -> None:
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            colour = "white" if dark[row, column] else INK
            axes.text(
                column, row, f"{value:.{digits}f}", ha="center", va="center", fontsize=8, color=colour, in_layout=False
            )
