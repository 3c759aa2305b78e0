"""What all figures share. Matplotlib shapes Arabic and lays out right-to-left text by itself."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import Colormap, to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, GREY, INK = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#9a9a9a", "#222222"
PALETTE = [BLUE, ORANGE, GREEN, RED, "#CC79A7", "#56B4E9", "#7a5c00"]
# For areas, which have no shape to tell them apart in grey: each has its own lightness, and the later ones a pattern.
FILLS = [BLUE, ORANGE, "#f5ec7a", "#2e1740", GREEN, "#9fd3f2", "#a8326e"]
_HATCHES = dict(zip(FILLS[4:], ["////", "....", "xxxx"], strict=True))
WIDTH = 8.0
_LONGEST_LABEL = 44
_TALLEST = 42.0  # inches
_ROW, _THINNEST_ROW = 0.24, 0.15
_MOST_VECTOR_CELLS = 2500


def canvas(height: float) -> Figure:
    return Figure((WIDTH, min(height, _TALLEST)), layout="constrained")


def axes_for_rows(rows: int, margin: float = 1.3) -> tuple[Figure, Axes]:
    figure = canvas(margin + rows * (_ROW if rows <= 40 else 0.17))
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def label(text: object, longest: int = _LONGEST_LABEL) -> str:
    """Users' text as a label, with no dollar sign read as mathematics. Long titles often differ only at the end."""
    text, tail = " ".join(str(text).split()), longest // 3
    return (text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}").replace("$", r"\$")


def unsigned(value: float, _: float) -> str:
    """A tick's label. A worker imports the module of each function that a figure holds, and this one is light."""
    return f"{abs(value):g}"


def label_rows(axes: Axes, names: Iterable[object], longest: int = _LONGEST_LABEL) -> None:
    """Where the tallest figure has no room for every name, every second or third is given."""
    labels = [label(name, longest) for name in names]
    step = 1 + int(len(labels) * _THINNEST_ROW / (_TALLEST - 3))
    axes.set_yticks(range(0, len(labels), step), labels[::step], fontsize=9 if len(labels) <= 40 else 8)
    axes.set_ylim(len(labels) - 0.5, -0.5)


def draw_cells(axes: Axes, values: np.ndarray, colours: Colormap | str, low: float, high: float) -> QuadMesh:
    """Shapes, not an image, which a PDF viewer would blur."""
    rows, columns = (np.arange(size + 1) - 0.5 for size in values.shape)
    many = values.size > _MOST_VECTOR_CELLS
    return axes.pcolormesh(columns, rows, values, cmap=colours, vmin=low, vmax=high, rasterized=many)


def annotate_cells(axes: Axes, values: np.ndarray, dark: np.ndarray, digits: int = 0) -> None:
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            colour = "white" if dark[row, column] else INK
            axes.text(
                column, row, f"{value:.{digits}f}", ha="center", va="center", fontsize=8, color=colour, in_layout=False
            )


def draw_band(axes: Axes, row: int, edges: np.ndarray, classes: np.ndarray, colours: Sequence[str]) -> None:
    """Item i runs from edges[i] to edges[i + 1]. One of a negative class is left blank."""
    firsts = np.flatnonzero(np.diff(classes, prepend=-2))
    spans = np.column_stack([edges[firsts], np.diff(edges[firsts], append=edges[-1])])
    for number, colour in enumerate(colours):
        axes.broken_barh(spans[classes[firsts] == number].tolist(), (row - 0.4, 0.8), **fill(colour))


def fill(colour: str) -> dict:
    return {"facecolor": colour, "hatch": _HATCHES.get(colour), "hatchcolor": ink_on(colour), "linewidth": 0}


def ink_on(colour: str) -> str:
    return INK if np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) > 0.5 else "white"


def tint(colour: str | tuple) -> str:
    """Pale enough to stand behind text."""
    return to_hex((1 - 0.3 * (1 - np.array(to_rgb(colour)))).tolist())


def legend_of_fills(figure: Figure, names: Sequence[str], colours: Sequence[str]) -> None:
    patches = [Patch(label=label(name, 28), **fill(colour)) for name, colour in zip(names, colours, strict=False)]
    columns = 7 if max(map(len, names)) <= 8 else 3
    figure.legend(handles=patches, loc="outside upper center", ncols=columns, frameon=False, fontsize=9)
