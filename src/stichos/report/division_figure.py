"""A book as a strip, coloured by hand and marked by chapter."""

import numpy as np
from matplotlib.figure import Figure

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.hands.division import Division
from stichos.report.chapters import mark_chapters
from stichos.report.drawing import FILLS, GREY, INK, canvas, draw_band, ink_on, label_rows, legend_of_fills

_GREYS = ["0.85", "0.25", "0.6", "0.05", "0.72", "0.42", "0.95"]


def strip_figure(document: Document, division: Division, labels: Labels | None) -> Figure:
    sections, starts = division.sections, document.layers["word"].starts
    figure = canvas(2.7 if labels else 1.9)
    axes = figure.add_subplot()
    names = {f"Hand {hand + 1}": FILLS[hand] for hand in range(division.count)}
    if division.count == 1:  # which is no finding that one person wrote it
        names = {"Not divided": GREY}
    edges = np.append(sections.first_word - 1, document.words)
    draw_band(axes, 0, edges, sections.hand.to_numpy() - 1, list(names.values()))
    for section in sections.iloc[1:].itertuples():
        axes.plot([section.earliest_word, section.latest_word], [-0.48] * 2, color=INK, linewidth=2.5)
    for section in sections[sections.words.between(document.words / 40, document.words - 1)].itertuples():
        colour, middle = FILLS[section.hand - 1], section.first_word + section.words / 2
        ground = {"facecolor": colour, "linewidth": 0, "pad": 1}
        axes.text(middle, 0, section.hand, ha="center", va="center", color=ink_on(colour), bbox=ground)
    if labels:
        draw_band(axes, 1, starts, labels.classes, _GREYS)
        names |= {f"Label {name}": grey for name, grey in zip(labels.names, _GREYS, strict=False)}
    label_rows(axes, ["Hands", "Labels"][: 1 + bool(labels)])
    axes.set_ylim(0.45 + bool(labels), -0.6)
    axes.spines[["top", "right", "left"]].set_visible(False)
    mark_chapters(axes, document.refs, starts)
    legend_of_fills(figure, list(names), list(names.values()))
    return figure
