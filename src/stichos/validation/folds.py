"""What each seed holds out, validates on and trains on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stichos.errors import StichosError
from stichos.features.segmentation import Segmentation, function_words
from stichos.models.interface import Split
from stichos.validation.contrasts import AUTHOR, OTHER, QUESTIONED, Contrast, groups_of_side
from stichos.validation.overlap import Passage
from stichos.validation.settings import Design


@dataclass(frozen=True)
class Fold:
    """The part of one seed in one contrast. Rows are those of the known texts, which come first."""

    contrast: Contrast
    split: Split
    held_out: np.ndarray  # rows
    held_out_documents: list[int]  # those that are held out whole
    unmasked: list[str] | None  # the function words of the training rows, if all others are masked


def make_fold(contrast: Contrast, texts: Segmentation, passages: Sequence[Passage], design: Design, seed: int) -> Fold:
    owners = texts.owners[contrast.sides[texts.owners] != QUESTIONED]
    labels, turn = contrast.sides[owners], seed - design.seed
    held_out = np.zeros(len(labels), bool)
    if design.protocol == "controlled":
        for side in (AUTHOR, OTHER):
            held_out[_held_out_rows(contrast, texts, side, design.fold_count, turn, design.seed)] = True
    usable = ~held_out & ~_sharing_a_passage(texts, passages, held_out)

    random = np.random.default_rng(seed)
    classes = [random.permutation(np.flatnonzero(usable & (labels == side))) for side in (AUTHOR, OTHER)]
    if not all(map(len, classes)):
        raise StichosError(
            f"Nothing of the '{'other' if len(classes[AUTHOR]) else contrast.name}' side is left to learn from, once "
            "the passages that it shares with the held-out texts are set aside. Add other known texts."
        )
    # Validation comes out before balancing, or a repeated segment would land on both sides.
    sizes = [int(len(rows) * design.model.validation_split) for rows in classes]
    sizes = sizes if all(sizes) else [0, 0]
    validation = np.concatenate([rows[:size] for rows, size in zip(classes, sizes, strict=True)])
    train = _balanced([rows[size:] for rows, size in zip(classes, sizes, strict=True)], design.model.max_repeats)
    split = Split(seed, np.sort(train), np.sort(validation), np.where(usable, labels, -1).astype(np.int8), owners)
    whole = np.setdiff1d(owners[held_out], owners[~held_out]).tolist()
    return Fold(contrast, split, np.flatnonzero(held_out), whole, function_words(texts, np.unique(train)))


def _balanced(classes: list[np.ndarray], max_repeats: float | None) -> np.ndarray:
    """Cut the larger class and repeat the smaller until they meet, at the geometric mean of their sizes."""
    if max_repeats is None:  # the model weights the classes
        return np.concatenate(classes)
    smaller, larger = sorted(map(len, classes))
    size = int(min((smaller * larger) ** 0.5, smaller * max_repeats))
    return np.concatenate([np.resize(rows, size) for rows in classes])


def _held_out_rows(contrast: Contrast, texts: Segmentation, side: int, folds: int, turn: int, seed: int) -> np.ndarray:
    """The rows of one side that the seed with this turn holds out. Each round of folds deals the documents anew."""
    groups = groups_of_side(contrast, texts, side)
    documents = np.flatnonzero(np.isin(contrast.groups, groups) & (np.diff(texts.starts) > 0))
    if len(groups) == 1:
        return np.concatenate([np.array_split(texts.rows(index), folds)[turn % folds] for index in documents.tolist()])
    # A rival candidate is held out in turn as a whole, to stand for a stranger, and book by book, to be judged fairly.
    schemes = [contrast.groups[documents]]
    if side == OTHER and len(np.unique(contrast.books[documents])) > len(groups):
        schemes.append(contrast.books[documents])
    counts = [min(folds, len(set(scheme))) for scheme in schemes]
    plan = [(scheme, count, fold) for scheme, count in zip(schemes, counts, strict=True) for fold in range(count)]
    scheme, count, fold = plan[turn % len(plan)]
    deal = int(np.random.SeedSequence([seed, side, turn // len(plan)]).generate_state(1)[0])
    chosen = np.array_split(np.random.RandomState(deal).permutation(np.unique(scheme)), count)[fold]
    return np.flatnonzero(np.isin(texts.owners, documents[np.isin(scheme, chosen)]))


def _sharing_a_passage(texts: Segmentation, passages: Sequence[Passage], held_out: np.ndarray) -> np.ndarray:
    """The rows that share a passage with a held-out row. Learning them would give its answer away."""
    sharing = np.zeros(len(held_out), bool)
    for passage in passages:
        rows = [texts.rows_of_words(span.document, span.start, span.stop) for span in passage]
        for here, there in (rows, rows[::-1]):
            if len(here) and len(there):
                # A passage may be a whole book, of which only a block is held out: match its rows in proportion.
                reached = np.convolve(held_out[there], np.ones(5))[2:-2] > 0
                sharing[here] |= reached[np.arange(len(here)) * len(there) // len(here)]
    return sharing
