"""The figures of an attribution. The first three are the paper's."""

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from stichos.corpus.document import Document
from stichos.report.chapters import mark_chapters
from stichos.report.drawing import (
    BLUE,
    GREEN,
    INK,
    ORANGE,
    RED,
    annotate_cells,
    axes_for_rows,
    canvas,
    draw_cells,
    label,
    label_rows,
    tint,
)
from stichos.validation.contrasts import AUTHOR, OTHER
from stichos.verification.attribution import Attribution
from stichos.verification.controls import Controls

# The scale grows steadily lighter, for print in grey. The tints are for the screen, where no side is no colour.
_SCALE = LinearSegmentedColormap.from_list("scores", ["#003a63", "#8a9099", "#ffd27a"])
_TINTS = LinearSegmentedColormap.from_list("tints", [BLUE, "white", ORANGE])
_MOST_NUMBERED_COLUMNS = 16


def scores_figure(attribution: Attribution, author: str, with_clusters: bool) -> Figure:
    """Error bars, with the controls on the same axis or with the paper's centroids and boundary."""
    table = attribution.table.dropna(subset="score")
    rows: list[tuple] = [
        (row.document, row.score, row.score_low, row.score_high, row.role, row.known) for row in table.itertuples()
    ]
    if not attribution.candidates and not (table.role == "control").any():  # a stored model brings its own
        controls = attribution.controls["author"].controls
        rows += [(c.title, *[100 * c.share] * 3, "control", "other" if c.side else "author") for c in controls]
    figure, axes = axes_for_rows(len(rows), 1.6)
    kinds = [("", INK, "D", "Questioned"), ("author", BLUE, "o", f"Known: {label(author, 24)}")]
    kinds += [("other", ORANGE, "s", "Known: someone else")]
    for known, colour, marker, name in kinds:
        places = [place for place, row in enumerate(rows) if row[5] == known]
        if places:
            score, low, high = np.array([rows[place][1:4] for place in places], float).T
            reach = np.maximum([score - low, high - score], 0)
            axes.errorbar(
                score, places, xerr=reach, fmt=marker, color=colour, ms=5, capsize=2, label=name, clip_on=False
            )
    if with_clusters and attribution.clusters:
        for centroid, name in ((attribution.clusters.low, "Cluster centroids"), (attribution.clusters.high, "")):
            axes.axvline(centroid, color=GREEN, linestyle=":", label=name)
    if with_clusters:
        axes.axvline(attribution.boundary, color=RED, linestyle="--", linewidth=1, label="Cluster boundary")
    label_rows(axes, [row[0] for row in rows])
    axes.set(xlim=(0, 100), xlabel=_axis_name(author))
    axes.grid(axis="y", color="#eeeeee")
    figure.legend(loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    return figure


def seeds_figure(attribution: Attribution, author: str) -> Figure:
    scores = attribution.seed_scores
    has_blanks = bool(scores.isna().any(axis=None))
    return heat_map(scores, "Seed" + " (blank: it trained on the document)" * has_blanks, _axis_name(author))


def heat_map(scores: pd.DataFrame, columns_name: str, scale_name: str, numbers: bool = False) -> Figure:
    """Scores of 0 to 100, with documents as rows."""
    figure, axes = axes_for_rows(len(scores), 2.6 if numbers else 1.7)
    values = scores.to_numpy(float)
    image = draw_cells(axes, values, _SCALE, 0, 100)
    label_rows(axes, scores.index)
    shown = range(0, len(scores.columns), 1 + len(scores.columns) // 26)
    slant: dict = {"rotation": 30 if len(shown) < 12 else 60, "ha": "right"} if numbers else {}
    axes.set_xticks(shown, [label(scores.columns[column]) for column in shown], fontsize=8, **slant)
    axes.set_xlabel(columns_name)
    if numbers and len(scores.columns) <= _MOST_NUMBERED_COLUMNS:
        annotate_cells(axes, values, values < 50)
    figure.colorbar(image, location="top", aspect=45, fraction=0.3, pad=0.1 / figure.get_figheight(), label=scale_name)
    return figure


def tints(scores: np.ndarray) -> list[str]:
    palette = [tint(_TINTS(score / 100)) for score in range(101)]
    return [palette[round(score)] for score in scores]


def along_figure(chunks: pd.DataFrame, sections: pd.DataFrame, known: Controls, text: Document, layer: str) -> Figure:
    """One document's chunks in order, against the span of the controls' scores."""
    figure = canvas(2.8)
    axes, middles = figure.add_subplot(), (chunks.first_word + chunks.last_word) / 2
    grounds: dict[int, dict] = {
        OTHER: {"label": "Span of the known: others", "facecolor": "#fcf1da", "hatch": "//", "hatchcolor": "#e8bd62"},
        AUTHOR: {"label": "Span of the known: author", "facecolor": (BLUE, 0.2)},
    }
    for side, ground in grounds.items():
        if scores := [100 * control.share for control in known.side(side)]:
            axes.axhspan(min(scores) - 0.5, max(scores) + 0.5, linewidth=0, **ground)
    axes.plot(middles, chunks.score, ".", color="#666666", ms=5 if len(chunks) < 100 else 2, label="Chunk")
    rolling = chunks.score.rolling(5 if len(chunks) < 200 else 15, center=True, min_periods=1).mean()
    axes.plot(middles, rolling, color=INK, linewidth=1.2, label="Rolling mean")
    for number, first in enumerate(sections.first_word[1:]):
        axes.axvline(first, color=RED, linestyle="--", linewidth=1, label=None if number else "Change")
    mark_chapters(axes, text.refs, text.layers[layer].starts)
    axes.set(ylim=(-3, 103), ylabel="Score")
    axes.set_title(label(text.title), fontsize=10, loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize=8)
    return figure


def _axis_name(author: str) -> str:
    return f"Score: 0 = like {label(author, 24)}, 100 = like the others"
