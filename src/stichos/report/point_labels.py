"""Labels for the points of a map, placed so that none overprints another or a point."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from stichos.report.images import lay_out, quietly

_MARK = 4  # half a point's width. All lengths are typographic points
_GAPS = np.array([4, 9, 15, *range(22, 420, 9)])
_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_SPARE = 1.08  # an SVG may be shown in a slightly wider font


def label_points(axes: Axes, points: np.ndarray, labels: Sequence[str], size: float) -> None:
    """Each label takes the nearest free place, with a line to its point if that is not beside it.

    This fixes the figure's layout, so it comes last.
    """
    figure = axes.get_figure(root=True)
    assert isinstance(figure, Figure)
    texts = [
        axes.text(x, y, text, ha="center", va="center", fontsize=size, in_layout=False, zorder=4)
        for (x, y), text in zip(points, labels, strict=True)
    ]
    lay_out(figure)
    axes.apply_aspect()
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim(), aspect="auto")
    scale, renderer = 72 / figure.dpi, RendererAgg(1, 1, figure.dpi)
    places, (low, high) = scale * axes.transData.transform(points), scale * axes.bbox.get_points()
    with quietly():
        halves = np.array([text.get_window_extent(renderer).size for text in texts]) * scale * _SPARE / 2 + 0.5
    centres, reaches = list(places), [np.full(2, _MARK)] * len(places)  # of all that is in the way
    directions, lines = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), []
    to_data = axes.transData.inverted().transform
    crowding = (np.abs(places[:, None] - places).max(2) < 25).sum(1)
    for number in np.argsort(-crowding, kind="stable"):
        place, half = places[number], halves[number]
        # A line's end touches the label at the side or corner that faces its point.
        ends = (place + _GAPS[:, None, None] * directions).reshape(-1, 2)
        options = ends + np.tile(np.clip(1.5 * directions, -1, 1) * half, (len(_GAPS), 1))
        clearance = (np.abs(options[:, None] - centres) - reaches - half).max(2).min(1)
        is_free = (clearance >= -1e-9) & ((options - half >= low) & (options + half <= high)).all(1)
        ring = np.arange(len(options)) // len(_ANGLES)
        # In the nearest ring that has room, the place farthest from other points is least open to doubt.
        others = np.delete(places, number, 0)
        apart = (np.abs(options[:, None] - others) - half).max(2).min(1, initial=12)
        best = int(np.lexsort((-apart.round(1), ring, ~is_free))[0])
        centres.append(options[best])
        reaches.append(half)
        texts[number].set_position(to_data(options[best] / scale))
        if ring[best]:
            lines.append(to_data(np.array([place, ends[best]]) / scale))
    axes.add_collection(LineCollection(lines, colors="#555555", linewidths=0.4, zorder=2), autolim=False)
