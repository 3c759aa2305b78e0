"""Divide a text among hands: split it in two, then split a hand again for as long as single works seldom split so."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.errors import StichosError
from stichos.features.style import is_first_occurrence
from stichos.partition.hands.blocks import Blocks, Cutting
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.sections import Split, section_tables
from stichos.partition.hands.single_works import ALL_FEATURES, FUNCTION_WORDS, LEVEL, SHORTEST_TEXT, SingleWorks
from stichos.partition.hands.splits import best_splits, merit
from stichos.partition.settings import MOST_HANDS

MOST_WORDS = 2_000_000
_SHAPE_DISCOUNT = np.array([1, 1, 1.3])  # an alternation always fits a little better, by its stray sections
_LEMMA_WEIGHT = 2
_SLIVER = 100  # words


@dataclass(frozen=True)
class Division:
    hands: np.ndarray  # of each word, from 1 in the order in which they appear
    sections: pd.DataFrame
    assignments: pd.DataFrame
    splits: pd.DataFrame  # in the order in which they were made
    repeated_words: int
    p: float  # of the first split, whether or not it was made
    further: tuple[float, float] | None  # the p of the best split that was not made, and the p that it needed
    is_forced: bool
    candidate: pd.DataFrame | None  # if the text is left whole, the sections of its best split

    @property
    def count(self) -> int:
        return int(self.hands.max())


def require_length(document: Document) -> None:
    if not SHORTEST_TEXT <= document.words <= MOST_WORDS:
        raise StichosError(
            f"The text has {document.words:,} words. To be divided it needs from {SHORTEST_TEXT:,} to {MOST_WORDS:,}. "
            "Choose another text or corpus.range."
        )
    if is_first_occurrence(document.layers["word"]).sum() < SHORTEST_TEXT:
        raise StichosError(f"The text repeats itself: without its repetitions it has under {SHORTEST_TEXT:,} words.")


def divide(document: Document, works: SingleWorks, hands: int | None = None, layer: str | None = None) -> Division:
    """Each split is tested against `works`. With `hands`, the best splits are made whether they pass or not."""
    words = document.layers["word"]
    cutting = Cutting.of(words)
    blocks = cutting.blocks()
    views = blocks, cutting.function_word_blocks(), _tagged(document, cutting, blocks, layer)
    first = _best_split(np.arange(len(blocks.words)), *views, works, LEVEL if hands is None else 1)
    made: list[Split] = []
    waiting = [first] if first else []
    while waiting and len(made) + 1 < (hands or MOST_HANDS):
        waiting.sort(key=lambda split: (split.p, -abs(split.evidence).sum()))
        if hands is None and waiting[0].p > waiting[0].needed(len(made) + 1):
            break
        made.append(split := waiting.pop(0))
        if len(made) + 1 != hands:
            halves = (split.rows[side] for side in (split.second, ~split.second))
            level = LEVEL / (len(made) + 1) if hands is None else 1
            waiting += filter(None, (_best_split(rows, *views, works, level) for rows in halves))
    if hands and len(made) + 1 < hands:
        raise StichosError(
            f"The text cannot be shared among {hands} hands: no hand of the {len(made) + 1} found has "
            f"{SHORTEST_TEXT:,} words that differ among themselves. Lower hands=."
        )

    further = min(((split.p, split.needed(len(made) + 1)) for split in waiting), default=None)
    sections, splits = section_tables(document, cutting.edges, made)
    by_word = np.repeat(sections.hand.to_numpy(), sections.words)
    middles = np.minimum((words.starts[:-1] + words.starts[1:]) // 2, len(words) - 1)
    return Division(
        by_word,
        sections,
        pd.DataFrame({"ref": document.refs, "hand": by_word[middles]}),
        splits,
        int((~cutting.counted).sum()),
        first.p if first else 1.0,
        further if made and hands is None else None,
        hands is not None,
        section_tables(document, cutting.edges, [first])[0] if first and not made else None,
    )


def _tagged(document: Document, cutting: Cutting, blocks: Blocks, layer: str | None) -> Blocks | None:
    """What the search reads, if not the words alone. By default, lemmas are read beside them."""
    tags = document.layers.get(layer or "lemma")
    if tags is None or tags is cutting.words:
        return None
    return cutting.blocks(tags) if layer else blocks.beside(cutting.blocks(tags), _LEMMA_WEIGHT)


def _best_split(
    rows: np.ndarray, blocks: Blocks, function_words: Blocks, tags: Blocks | None, works: SingleWorks, level: float
) -> Split | None:
    """Of the shapes that pass at `level`, if any do. Tags may choose it, but words test it, as in single works."""
    total = int(blocks.words[rows].sum())
    if total < SHORTEST_TEXT or len(rows) < 8:
        return None
    testing = Discriminant.fit(blocks.select(rows))
    finding = testing if tags is None else Discriminant.fit(tags.select(rows))
    splits = best_splits(finding)
    merits = merit(finding, splits)
    if not np.isfinite(merits).any():
        return None
    p = works.p_values(testing.strength(splits), total, ALL_FEATURES)
    eligible = np.isfinite(merits) & (p <= max(level, p[np.isfinite(merits)].min()))
    shape = np.where(eligible, merits / _SHAPE_DISCOUNT ** np.sign(merits), -np.inf).argmax()
    on_function_words = Discriminant.fit(function_words.select(rows)).strength(splits)
    second = _without_slivers(splits[:, shape] > 0.5, rows, blocks.words[rows])
    return Split(
        rows,
        second,
        finding.evidence(second[:, None].astype(float))[:, 0],
        float(p[shape]),
        float(works.p_values(on_function_words, total, FUNCTION_WORDS)[shape]),
        1 / (1 + len(works.near(total).words)),
    )


def _without_slivers(second: np.ndarray, rows: np.ndarray, words: np.ndarray) -> np.ndarray:
    """A few words beside another hand's section are the error of that boundary, and no section of their own."""
    tidy = second.copy()
    for piece in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(rows) > 1) + 1):
        for blocks in (piece, piece[::-1]):
            run = np.argmax(tidy[blocks] != tidy[blocks[0]])
            if words[blocks[:run]].sum() < _SLIVER:
                tidy[blocks[:run]] = tidy[blocks[run]]
    return tidy if 0 < tidy.sum() < len(tidy) else second
