"""How a figure shows each text's group: by a shape as well as a colour, so that it can be printed in grey."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from stichos.report.drawing import INK, PALETTE, label

_SHAPES = "os^DvP*X"
_MOST_IN_LEGEND, _COLUMNS = 32, 4


@dataclass(frozen=True)
class Texts:
    titles: Sequence[str]
    groups: Sequence[str]  # '' for none
    ungrouped: str = "No group"

    @property
    def styles(self) -> dict[str, dict]:
        names = dict.fromkeys(filter(None, self.groups))
        styles = {
            name: {"marker": _SHAPES[number % len(_SHAPES)], "color": PALETTE[number % len(PALETTE)]}
            # Past the eighth shape, a shape comes again hollow.
            | ({"markerfacecolor": "white"} if number // len(_SHAPES) % 2 else {})
            for number, name in enumerate(names)
        }
        if "" in self.groups:
            styles[""] = {"marker": "x" if names else "o", "color": INK}
        return {name: style | {"linestyle": "", "markersize": 6} for name, style in styles.items()}

    def mark(self, axes: Axes, points: np.ndarray) -> None:
        """`points` has x and y for each text."""
        for name, style in self.styles.items():
            axes.plot(*points[np.array(self.groups) == name].T, **style, clip_on=False, zorder=3)

    def add_legend(self, figure: Figure) -> None:
        styles = self.styles
        if any(self.groups) and len(styles) <= _MOST_IN_LEGEND:
            handles = [Line2D([], [], **style) for style in styles.values()]
            names = [label(name or self.ungrouped, 20) for name in styles]
            figure.legend(handles, names, loc="outside upper center", ncols=_COLUMNS, frameon=False, fontsize=9)

    @property
    def legend_height(self) -> float:
        """In inches."""
        return 0.22 * -(-len(self.styles) // _COLUMNS) * (len(self.styles) <= _MOST_IN_LEGEND)
