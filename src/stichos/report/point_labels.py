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
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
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
    centres, reaches = places.copy(), np.full(places.shape, float(_MARK))  # of all that is in the way
    lines, to_data = [], axes.transData.inverted().transform
    crowding = (np.abs(places[:, None] - places).max(2) < 25).sum(1)
    for number in np.argsort(-crowding, kind="stable"):
        place, half = places[number], halves[number]
        for gap in _GAPS:
            # A line's end touches the label at the side or corner that faces its point.
            ends = place + gap * _DIRECTIONS
            options = ends + np.clip(1.5 * _DIRECTIONS, -1, 1) * half
            clearance = (np.abs(options[:, None] - centres) - reaches - half).max(2)
            is_free = (clearance.min(1) >= -1e-9) & ((options - half >= low) & (options + half <= high)).all(1)
            if is_free.any():
                break
        # The place farthest from other points is least open to doubt.
        apart = np.delete(clearance[:, : len(places)], number, 1).min(1, initial=8)
        best = int(np.lexsort((-apart.round(1), ~is_free))[0])
        centres, reaches = np.vstack([centres, options[best]]), np.vstack([reaches, half])
        texts[number].set_position(to_data(options[best] / scale))
        if gap > _GAPS[0]:
            lines.append(to_data(np.array([place, ends[best]]) / scale))
    axes.add_collection(LineCollection(lines, colors="#555555", linewidths=0.4, zorder=2), autolim=False)
