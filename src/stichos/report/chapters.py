"""An axis along a text, with ticks where its chapters or books begin."""

from collections.abc import Sequence

import numpy as np
import regex
from matplotlib.axes import Axes
from matplotlib.markers import TICKDOWN

from stichos.report.drawing import label

_LETTERS = 95  # that fit along the axis
_MOST_TICKS, _FEWEST_LINES = 250, 20


def mark_chapters(axes: Axes, names: Sequence[str], edges: np.ndarray) -> None:
    """The unit with each reference runs from one of `edges` to the next.

    A chapter is a reference without its last number. Where there are too many, the level above is marked.
    """
    axes.set_xlim(0, edges[-1])
    starts, kind = edges[:-1], "Line" if all(map(str.isdecimal, names)) else "Reference"
    if kind == "Line" and len(names) < _FEWEST_LINES:  # so few numbers locate nothing
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlabel("Word", fontsize=9)
        return
    while True:
        above = [regex.sub(r"[\s.:]+[^\s.:]+$", "", name) for name in names]
        firsts = [place for place, name in enumerate(above) if not place or name != above[place - 1]]
        if above == list(names) or len(firsts) < 2 or (kind != "Reference" and len(names) <= _MOST_TICKS):
            break
        names, starts, kind = [above[place] for place in firsts], starts[firsts], "Chapter or book"
    if len(books := {name.rpartition(".")[0] for name in names}) == 1 and books != {""}:
        names, kind = [name.rpartition(".")[2] for name in names], f"{kind.split()[0]}, in {books.pop()}"
    room = edges[-1] * (min(16, max(map(len, names))) + 2) / _LETTERS
    shown = [0]
    while (place := int(np.searchsorted(starts, starts[shown[-1]] + room))) < len(starts):
        shown.append(place)
    axes.set_xticks(starts[shown], [label(names[place], 16) for place in shown], fontsize=8)
    if len(starts) <= _MOST_TICKS:  # as one line of markers, since each tick of an axis is five objects to draw
        style: dict = {"marker": TICKDOWN, "markersize": 2, "markeredgewidth": 0.6, "color": "black", "linestyle": ""}
        for panel in axes.get_shared_x_axes().get_siblings(axes):
            panel.plot(starts, np.zeros(len(starts)), transform=panel.get_xaxis_transform(), clip_on=False, **style)
    axes.set_xlabel(label(kind), fontsize=9)
