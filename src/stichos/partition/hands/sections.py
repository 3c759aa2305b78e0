"""From the splits that were made to the table of sections."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.references import ref_range
from stichos.partition.hands.boundaries import LONG_VERSE, Start, locate
from stichos.partition.hands.single_works import LEVEL

_OPENING = 8  # words


@dataclass(frozen=True)
class Split:
    """One hand's blocks, shared between two."""

    rows: np.ndarray  # the blocks
    second: np.ndarray  # whether each goes to the new hand
    evidence: np.ndarray  # of each, for the new hand
    p: float
    p_function_words: float
    lowest_p: float  # that of a split which is stronger than every single work's

    def needed(self, hands: int) -> float:
        """The p at which it passes. Each hand that there is already is one more chance of a false split."""
        return max(LEVEL / hands, self.lowest_p)


def section_tables(document: Document, block_edges: np.ndarray, made: list[Split]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sections and the splits."""
    owners = np.zeros(len(block_edges) - 1, int)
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
        starts.append(locate(document.layers["word"], block_edges[before : after + 1], at - before, evidence))
        p_values.append(split.p)

    firsts = np.array([start.word for start in starts])
    stops = np.append(firsts[1:], document.words)
    spans = list(zip(firsts.tolist(), stops.tolist(), strict=True))
    doubts = pd.DataFrame(starts[1:], range(1, len(starts)), ["earliest", "latest"]).astype(int)
    sections = pd.DataFrame(
        {
            "first_ref": [document.ref_of("word", word) for word in firsts.tolist()],
            "last_ref": [document.ref_of("word", word - 1) for word in stops.tolist()],
            "words": stops - firsts,
            "hand": hands[edges[:-1]],
            "support": [start.support for start in starts],
            "p_value": p_values,
            **{f"{end}_ref": doubts[end].map(lambda word: document.ref_of("word", word)) for end in doubts},
            "first_word": firsts + 1,
            **{f"{end}_word": (doubts[end] + 1).astype("Int64").reindex(range(len(starts))) for end in doubts},
            "passage": [_passage(document, first, stop - 1) for first, stop in spans],
            "could_start_at": ["", *(_passage(document, start.earliest, start.latest) for start in starts[1:])],
            "opening": [document.excerpt("word", first, min(first + _OPENING, stop)) for first, stop in spans],
        },
        range(len(starts)),
    )
    # Verses without words at either end still belong to a section.
    sections.loc[0, "first_ref"], sections.loc[len(starts) - 1, "last_ref"] = document.refs[0], document.refs[-1]
    splits = [
        (*(" ".join(map(str, side)) for side in sorted(own)), split.p, split.needed(count), split.p_function_words)
        for count, (split, own) in enumerate(zip(made, sides, strict=True), 1)
    ]
    return sections, pd.DataFrame(splits, columns=["hands", "against", "p_value", "p_needed", "p_function_words"])


def place(document: Document, word: int) -> str:
    """A word's reference, and where that is not enough, its number in the verse."""
    words = document.layers["word"]
    verse = words.unit_of(word)
    first, stop = words.starts[verse : verse + 2]
    return document.refs[verse] + f" (word {word - first + 1:,})" * int(stop - first > LONG_VERSE)


def _passage(document: Document, first: int, last: int) -> str:
    return ref_range(place(document, first), place(document, last))


def _parts(sides: list[list[int]], one: int, other: int) -> bool:
    return all({one, other} & set(side) for side in sides)
