"""A book as a strip, coloured by hand and marked by chapter."""

import numpy as np
import regex
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.hands.division import Division
from stichos.report.drawing import GREY, INK, PALETTE, canvas, label, label_rows

_GREYS = ["0.85", "0.25", "0.6", "0.05", "0.72", "0.42", "0.95"]
_LETTERS = 100  # that fit along the axis
_MOST_TICKS = 250


def strip_figure(document: Document, division: Division, labels: Labels | None) -> Figure:
    sections, starts = division.sections, document.layers["word"].starts
    figure = canvas(2.5 if labels else 1.9)
    axes = figure.add_subplot()
    names = {f"Hand {hand + 1}": PALETTE[hand] for hand in range(division.count)}
    if division.count == 1:  # which is no finding that one person wrote it
        names = {"Not divided": GREY}
    edges = np.append(sections.first_word - 1, document.words)
    _band(axes, 0, edges, sections.hand.to_numpy() - 1, list(names.values()))
    for section in sections.iloc[1:].itertuples():
        axes.plot([section.earliest_word, section.latest_word], [-0.48] * 2, color=INK, linewidth=2.5)
    for section in sections[sections.words.between(document.words / 40, document.words - 1)].itertuples():  # for print
        axes.text(section.first_word + section.words / 2, 0, section.hand, ha="center", va="center", color="white")
    if labels:
        _band(axes, 1, starts, labels.classes, _GREYS)
        names |= {f"Label {name}": grey for name, grey in zip(labels.names, _GREYS, strict=False)}
    label_rows(axes, ["Hands", "Labels"][: 1 + bool(labels)])
    axes.set(xlim=(0, document.words), ylim=(0.45 + bool(labels), -0.6))
    axes.spines[["top", "right", "left"]].set_visible(False)
    _mark_chapters(axes, document)
    patches = [Patch(color=colour, label=label(name, 24)) for name, colour in names.items()]
    figure.legend(handles=patches, loc="outside upper center", ncols=min(7, len(names)), frameon=False, fontsize=9)
    return figure


def _band(axes: Axes, row: int, edges: np.ndarray, classes: np.ndarray, colours: list[str]) -> None:
    firsts = np.flatnonzero(np.diff(classes, prepend=-2))
    spans = np.column_stack([edges[firsts], np.diff(edges[firsts], append=edges[-1])])
    for number, colour in enumerate(colours):
        axes.broken_barh(spans[classes[firsts] == number].tolist(), (row - 0.4, 0.8), color=colour, linewidth=0)


def _mark_chapters(axes: Axes, document: Document) -> None:
    """A chapter is a reference without its last number. Where there are too many, the level above is marked."""
    names, starts, kind = document.refs, document.layers["word"].starts[:-1], "Reference"
    while True:
        above = [regex.sub(r"[\s.:]+[^\s.:]+$", "", name) for name in names]
        firsts = [place for place, name in enumerate(above) if not place or name != above[place - 1]]
        if above == names or len(firsts) < 2 or (kind != "Reference" and len(names) <= _MOST_TICKS):
            break
        names, starts, kind = [above[place] for place in firsts], starts[firsts], "Chapter or book"
    if len(books := {name.rpartition(".")[0] for name in names}) == 1 and books != {""}:
        names, kind = [name.rpartition(".")[2] for name in names], f"{kind.split()[0]}, in {books.pop()}"
    names = [label(name, 16) for name in names]
    room = document.words * (max(map(len, names)) + 2) / _LETTERS
    shown = [0]
    while (place := int(np.searchsorted(starts, starts[shown[-1]] + room))) < len(starts):
        shown.append(place)
    axes.set_xticks(starts[shown], [names[place] for place in shown], fontsize=8)
    if len(starts) <= _MOST_TICKS:
        axes.set_xticks(starts, minor=True)
    axes.set_xlabel(label(kind), fontsize=9)
