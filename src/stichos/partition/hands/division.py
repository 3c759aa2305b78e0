"""Divide a text among hands: split it in two, then split a hand again for as long as single works seldom split so."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.errors import StichosError
from stichos.partition.hands.blocks import Blocks
from stichos.partition.hands.boundaries import Start, locate
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.single_works import ALL_FEATURES, FUNCTION_WORDS, LEAST_TESTED, LEVEL, SingleWorks
from stichos.partition.hands.splits import best_splits, merit
from stichos.partition.settings import MOST_HANDS

MOST_WORDS = 2_000_000
_SHAPE_DISCOUNT = np.array([1, 1, 1.3])  # an alternation always fits a little better, by its stray sections
_OPENING = 8  # words


@dataclass(frozen=True)
class Split:
    """One hand's blocks, shared between two."""

    rows: np.ndarray  # the blocks
    second: np.ndarray  # whether each goes to the new hand
    evidence: np.ndarray  # of each, for the new hand
    p: float
    p_function_words: float


@dataclass(frozen=True)
class Division:
    hands: np.ndarray  # of each word, from 1 in the order in which they appear
    sections: pd.DataFrame
    assignments: pd.DataFrame
    splits: pd.DataFrame  # in the order in which they were made
    p: float  # of the first split, whether or not it was made
    p_next: float | None  # of the best split that was not made
    is_forced: bool
    candidate: pd.DataFrame | None  # if the text is left whole, the sections of its best split

    @property
    def count(self) -> int:
        return int(self.hands.max())


def require_length(document: Document) -> None:
    if not LEAST_TESTED <= document.words <= MOST_WORDS:
        raise StichosError(
            f"The text has {document.words:,} words. To be divided it needs from {LEAST_TESTED:,} to {MOST_WORDS:,}. "
            "Choose another text or corpus.range."
        )


def divide(document: Document, works: SingleWorks, hands: int | None = None, layer: str = "word") -> Division:
    """Each split is tested against `works`. With `hands`, the best splits are made whether they pass or not."""
    words = document.layers["word"]
    blocks = Blocks.of(words)
    views = (
        blocks,
        Blocks.of_function_words(words),
        None if layer == "word" else Blocks.of(words, document.layers[layer]),
    )
    first = _best_split(np.arange(len(blocks.words)), *views, works, forced=hands is not None)
    made: list[Split] = []
    waiting = [first] if first else []
    while waiting and len(made) + 1 < (hands or MOST_HANDS):
        waiting.sort(key=lambda split: (split.p, -abs(split.evidence).sum()))
        if hands is None and waiting[0].p > LEVEL / (len(made) + 1):  # each hand is one more chance of a false split
            break
        made.append(split := waiting.pop(0))
        if len(made) + 1 != hands:
            halves = (split.rows[side] for side in (split.second, ~split.second))
            waiting += filter(None, (_best_split(rows, *views, works, hands is not None) for rows in halves))
    if hands and len(made) + 1 < hands:
        raise StichosError(
            f"The text cannot be shared among {hands} hands: no hand of the {len(made) + 1} found has "
            f"{LEAST_TESTED:,} words that differ among themselves. Lower hands=."
        )

    sections, splits = _tables(document, blocks, made)
    by_word = np.repeat(sections.hand.to_numpy(), sections.words)
    middles = np.minimum((words.starts[:-1] + words.starts[1:]) // 2, len(words) - 1)
    return Division(
        by_word,
        sections,
        pd.DataFrame({"ref": document.refs, "hand": by_word[middles]}),
        splits,
        first.p if first else 1.0,
        min((split.p for split in waiting), default=None) if made and hands is None else None,
        hands is not None,
        _tables(document, blocks, [first])[0] if first and not made else None,
    )


def _best_split(
    rows: np.ndarray, blocks: Blocks, function_words: Blocks, tags: Blocks | None, works: SingleWorks, forced: bool
) -> Split | None:
    """Tags may choose the split, but the words test it, since single works were measured by their words."""
    total = int(blocks.words[rows].sum())
    if total < LEAST_TESTED or len(rows) < 8:
        return None
    testing = Discriminant.fit(blocks.select(rows))
    finding = testing if tags is None else Discriminant.fit(tags.select(rows))
    splits = best_splits(finding)
    merits = merit(finding, splits)
    if not np.isfinite(merits).any():
        return None
    p = works.p_values(testing.strength(splits), total, ALL_FEATURES)
    eligible = np.isfinite(merits) & (forced | (p <= max(LEVEL, p.min())))
    shape = np.where(eligible, merits / _SHAPE_DISCOUNT ** np.sign(merits), -np.inf).argmax()
    on_function_words = Discriminant.fit(function_words.select(rows)).strength(splits)
    second = splits[:, shape] > 0.5
    return Split(
        rows,
        second,
        finding.evidence(second[:, None].astype(float))[:, 0],
        float(p[shape]),
        float(works.p_values(on_function_words, total, FUNCTION_WORDS)[shape]),
    )


def _tables(document: Document, blocks: Blocks, made: list[Split]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sections and the splits."""
    owners = np.zeros(len(blocks.words), int)
    for number, split in enumerate(made, 1):
        owners[split.rows[split.second]] = number
    hands = pd.factorize(owners)[0] + 1
    edges = np.concatenate([[0], np.flatnonzero(np.diff(hands)) + 1, [len(hands)]])
    sides = [
        [sorted(set(hands[split.rows[side]].tolist())) for side in (~split.second, split.second)] for split in made
    ]
    starts, p_values = [Start(0, 0, 0, np.nan)], [np.nan]
    for before, at, after in zip(edges, edges[1:], edges[2:], strict=False):
        split = next(one for one, own in zip(made, sides, strict=True) if _parts(own, hands[before], hands[at]))
        own = slice(*np.searchsorted(split.rows, [before, after]))
        evidence = split.evidence[own] * (1 if split.second[own][-1] else -1)
        starts.append(locate(document.layers["word"], blocks.edges[before : after + 1], at - before, evidence))
        p_values.append(split.p)

    firsts = np.array([start.word for start in starts])
    stops = np.append(firsts[1:], document.words)
    doubts = pd.DataFrame(starts[1:], range(1, len(starts)), ["earliest", "latest"]).astype(int)
    sections = pd.DataFrame(
        {
            "first_ref": [document.ref_of("word", word) for word in firsts],
            "last_ref": [document.ref_of("word", word - 1) for word in stops],
            "words": stops - firsts,
            "hand": hands[edges[:-1]],
            "support": [start.support for start in starts],
            "p_value": p_values,
            **{f"{end}_ref": doubts[end].map(lambda word: document.ref_of("word", word)) for end in doubts},
            "first_word": firsts + 1,
            **{f"{end}_word": (doubts[end] + 1).astype("Int64").reindex(range(len(starts))) for end in doubts},
            "opening": [
                document.excerpt("word", first, min(first + _OPENING, stop))
                for first, stop in zip(firsts, stops, strict=True)
            ],
        },
        range(len(starts)),
    )
    # Verses without words at either end still belong to a section.
    sections.loc[0, "first_ref"], sections.loc[len(starts) - 1, "last_ref"] = document.refs[0], document.refs[-1]
    splits = [
        (*(" ".join(map(str, side)) for side in sorted(own)), split.p, split.p_function_words)
        for split, own in zip(made, sides, strict=True)
    ]
    return sections, pd.DataFrame(splits, columns=["hands", "against", "p_value", "p_function_words"])


def _parts(sides: list[list[int]], one: int, other: int) -> bool:
    return all({one, other} & set(side) for side in sides)
