"""What each seed holds out, validates on and trains on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stichos.attribution.contrasts import AUTHOR, OTHER, QUESTIONED, Contrast, groups_of_side
from stichos.attribution.overlap import Passage, Side
from stichos.attribution.segments import Cut
from stichos.attribution.settings import Design
from stichos.errors import StichosError
from stichos.models.interface import Lesson


@dataclass(frozen=True)
class Split:
    lesson: Lesson
    scored: np.ndarray  # the rows that are held out or questioned


def split(contrast: Contrast, cut: Cut, passages: Sequence[Passage], design: Design, seed: int) -> Split:
    labels = contrast.sides[cut.owners]
    scored = labels == QUESTIONED
    usable = ~scored
    if design.protocol == "controlled":
        for side in (AUTHOR, OTHER):
            scored[_fold(contrast, cut, side, design, seed - design.seed)] = True
        usable = ~scored & ~_echoes(cut, passages, scored)

    random = np.random.default_rng(seed)
    classes = [random.permutation(np.flatnonzero(usable & (labels == side))) for side in (AUTHOR, OTHER)]
    if not all(map(len, classes)):
        raise StichosError(
            f"Nothing of the '{'other' if len(classes[AUTHOR]) else contrast.name}' side is left to learn from, once "
            "the passages that it shares with the texts to be scored are set aside. Add other known texts."
        )
    # Validation comes out before balancing, or a repeated segment would land on both sides.
    sizes = [int(len(rows) * design.model.validation_split) for rows in classes]
    sizes = sizes if all(sizes) else [0, 0]
    validation = np.concatenate([rows[:size] for rows, size in zip(classes, sizes, strict=True)])
    train = _balanced([rows[size:] for rows, size in zip(classes, sizes, strict=True)], design.model.max_repeats)
    return Split(Lesson(np.sort(train), np.sort(validation), labels, cut.owners), np.flatnonzero(scored))


def _balanced(classes: list[np.ndarray], max_repeats: float | None) -> np.ndarray:
    """Cut the larger class and repeat the smaller until they meet, at the geometric mean of their sizes."""
    if max_repeats is None:  # the model weights the classes
        return np.concatenate(classes)
    smaller, larger = sorted(map(len, classes))
    size = int(min((smaller * larger) ** 0.5, smaller * max_repeats))
    return np.concatenate([np.resize(rows, size) for rows in classes])


def _fold(contrast: Contrast, cut: Cut, side: int, design: Design, turn: int) -> np.ndarray:
    """The rows of one side that the seed with this turn holds out. Each round of folds deals the documents anew."""
    groups = groups_of_side(contrast, cut, side)
    folds = max(2, min(design.folds, design.seeds))
    if len(groups) == 1:
        blocks = [
            np.array_split(cut.rows(index), folds) for index in np.flatnonzero(contrast.groups == groups[0]).tolist()
        ]
        return np.concatenate([parts[turn % folds] for parts in blocks])
    # A rival candidate is held out in turn as a whole, to stand for a stranger, and book by book, to be judged fairly.
    schemes = [contrast.groups]
    if side == OTHER and len(np.unique(contrast.books[np.isin(contrast.groups, groups)])) > len(groups):
        schemes.append(contrast.books)
    units = [np.unique(scheme[np.isin(contrast.groups, groups)]) for scheme in schemes]
    plan = [(number, fold) for number, own in enumerate(units) for fold in range(min(folds, len(own)))]
    number, fold = plan[turn % len(plan)]
    dealt = np.random.default_rng([design.seed, side, turn // len(plan)]).permutation(units[number])
    return np.flatnonzero(np.isin(schemes[number][cut.owners], dealt[fold :: min(folds, len(dealt))]))


def _echoes(cut: Cut, passages: Sequence[Passage], scored: np.ndarray) -> np.ndarray:
    """The rows that share a passage with a row to be scored. Learning them would give its answer away."""
    echoes = np.zeros(len(scored), bool)
    for first, second in passages:
        for here, there in ((_rows(cut, first), _rows(cut, second)), (_rows(cut, second), _rows(cut, first))):
            if len(here) and len(there):
                # A passage may be a whole book, of which only a block is scored: match its rows in proportion.
                reached = np.convolve(scored[there], np.ones(5))[2:-2] > 0
                echoes[here] |= reached[np.arange(len(here)) * len(there) // len(here)]
    return echoes


def _rows(cut: Cut, side: Side) -> np.ndarray:
    document, length = cut.documents[side.document], cut.settings.sequence_length
    start, stop = side.start, side.stop
    if cut.settings.layer != "word":
        words, tags = document.layers["word"], document.layers[cut.settings.layer]
        start, stop = tags.starts[words.unit_of(start)], tags.starts[words.unit_of(stop - 1) + 1]
    return cut.rows(side.document)[start // length : -(-stop // length)]
