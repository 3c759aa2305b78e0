"""How strongly works by one writer can be split: what a division must exceed, since subject drifts in any book."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stichos import storage
from stichos.corpus.document import Layer
from stichos.parallel import Compute, run_tasks
from stichos.partition.hands.blocks import Cutting
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.splits import JOIN, best_splits
from stichos.settings import DATA
from stichos.text.tokenise import renumber

ALL_FEATURES, FUNCTION_WORDS = range(2)
LEVEL = 0.05
SHORTEST_TEXT = 1000  # words
LENGTHS = SHORTEST_TEXT * 2 ** np.arange(12)
# How many times a high strength doubles from each length to the next. Past 128,000 words it is a cautious guess.
_DOUBLINGS = np.cumsum([0, 0.5, 0.6, 1, 1.1, 1.3, 0.7, 0.7, 1, 1, 1, 1])
_ENOUGH_WORKS = 80
# A join gets most of the false findings that are allowed. An alternation most often follows speeches or quotations.
_HANDICAPS = np.array([1, 1.25, 1.4])
BUILT_IN = DATA / "single_works" / "strengths.npz"


@dataclass(frozen=True)
class Work:
    language: str
    writer: str
    words: Layer


@dataclass(frozen=True)
class SingleWorks:
    """Stretches of several lengths, each from one work."""

    languages: np.ndarray
    writers: np.ndarray
    works: np.ndarray  # a number for each
    words: np.ndarray
    strengths: np.ndarray  # (stretches, all features or function words, shapes)

    @classmethod
    def measure(cls, works: Sequence[Work], lengths: Sequence[int], each: int, compute: Compute) -> Self:
        """Up to `each` stretches of each length from each work, spread from its beginning to its end."""
        stretches = [
            (number, int(start), int(length))
            for number, work in enumerate(works)
            for length in lengths
            for start in np.linspace(0, len(work.words) - length, min(each, len(work.words) // length))
        ]
        tasks = [(place, _stretch(works[own].words, *span)) for place, (own, *span) in enumerate(stretches)]
        strengths = dict(run_tasks(_measure, tasks, compute))
        numbers, _, words = np.array(stretches, int).reshape(-1, 3).T
        return cls(
            np.array([work.language for work in works])[numbers],
            np.array([work.writer for work in works])[numbers],
            numbers,
            words,
            np.array([strengths[place] for place in range(len(tasks))], np.float32),
        )

    @classmethod
    def built_in(cls) -> Self:
        return storage.load(BUILT_IN, cls)

    def select(self, kept: np.ndarray) -> Self:
        return replace(self, **{name: values[kept] for name, values in vars(self).items()})

    def without(self, writers: Collection[str]) -> Self:
        return self.select(~np.isin(self.writers, list(writers)))

    def near(self, words: int) -> Self:
        """The stretches within a factor of two of this length, and the nearest of other works if those are too few."""
        distances, nearest = abs(np.log2(self.words / words)).clip(1), np.full(self.works.max() + 1, np.inf)
        np.minimum.at(nearest, self.works, distances)
        return self.select(distances <= np.minimum(nearest[self.works], np.sort(nearest)[:_ENOUGH_WORKS][-1]))

    def p_values(self, strengths: np.ndarray, words: int, view: int) -> np.ndarray:
        """For each shape, the share of stretches that split as strongly in any shape, each on its own scale."""
        null = self._scaled(words, view)
        scales = np.quantile(null, 0.9, axis=0) * _HANDICAPS + 1e-9
        return _share_above((null / scales).max(1), strengths / scales)

    def p_of_parts(self, strength: float, words: int, view: int) -> float:
        """The share of stretches that differ as much at their best join."""
        return float(_share_above(self._scaled(words, view)[:, JOIN], np.array([strength]))[0])

    def _scaled(self, words: int, view: int) -> np.ndarray:
        near = self.near(words)
        wanted, own = (np.interp(np.log(size), np.log(LENGTHS), _DOUBLINGS) for size in (words, near.words))
        return near.strengths[:, view] * np.exp2(wanted - own)[:, None]


def _share_above(null: np.ndarray, observed: np.ndarray) -> np.ndarray:
    return (1 + (null[:, None] >= observed).sum(0)) / (1 + len(null))


def _stretch(words: Layer, start: int, length: int) -> Layer:
    vocabulary, ids = renumber(words.vocabulary, words.ids[start : start + length])
    return Layer(vocabulary, ids, np.unique((words.starts - start).clip(0, length)))


def _measure(place: int, words: Layer) -> tuple[int, list[np.ndarray]]:
    cutting = Cutting.of(words)
    if cutting.counted.sum() < SHORTEST_TEXT / 4:  # it is nearly all repetition
        return place, [np.zeros(3)] * 2
    discriminant = Discriminant.fit(cutting.blocks())
    splits = best_splits(discriminant)
    return place, [discriminant.strength(splits), Discriminant.fit(cutting.function_word_blocks()).strength(splits)]
