"""Texts as standardised profiles of style, with their inner products: there are far fewer texts than features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from stichos.features.style import StyleCounts, feature_weights

_USUAL_BLOCKS = 32


@dataclass(frozen=True)
class Works:
    """Texts on one list of features, each in up to three parts."""

    titles: list[str]
    writers: list[str]
    sums: np.ndarray  # (parts, features); see StyleCounts
    blocks: np.ndarray  # of each part
    owners: np.ndarray  # the work of each part

    @classmethod
    def of(
        cls, titles: Sequence[str], writers: Sequence[str], texts: Sequence[StyleCounts], features: np.ndarray
    ) -> Self:
        sums = np.concatenate([np.zeros((0, len(features)), np.float32), *(text.on(features) for text in texts)])
        blocks = np.array([count for text in texts for count in text.blocks], int)
        owners = np.repeat(np.arange(len(texts)), np.array([len(text.blocks) for text in texts], int))
        return cls(list(titles), list(writers), sums, blocks, owners)

    def select(self, kept: np.ndarray) -> Self:
        """`kept` is true or false for each work."""
        places, parts = np.flatnonzero(kept), kept[self.owners]
        titles, writers = [self.titles[place] for place in places], [self.writers[place] for place in places]
        return type(self)(
            titles, writers, self.sums[parts], self.blocks[parts], np.cumsum(kept)[self.owners[parts]] - 1
        )


@dataclass(frozen=True)
class Point:
    """A text in a `Space`."""

    products: np.ndarray  # with each part of the space's works
    square: float
    blocks: int


class Space:
    def __init__(self, features: np.ndarray, groups: Sequence[Works]) -> None:
        """The groups' works are numbered in turn. Writers of different groups are different people."""
        self.features = features
        self.titles = [title for works in groups for title in works.titles]
        keys = [(number, writer) for number, works in enumerate(groups) for writer in works.writers]
        places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
        self.names = [name for _, name in places]
        self.writers = np.array([places[key] for key in keys])  # of each work
        firsts = np.cumsum([0] + [len(works.titles) for works in groups])
        self.owners = np.concatenate([works.owners + first for works, first in zip(groups, firsts, strict=False)])
        self.blocks = np.concatenate([works.blocks for works in groups]).astype(np.float32)
        self.of_works = averaging(self.owners, self.blocks)  # a work is the mean of its blocks

        profiles = np.concatenate([works.sums for works in groups], dtype=np.float32) / self.blocks[:, None]
        weights = self.centre(np.arange(len(keys))).astype(np.float32)
        self.mean = weights @ profiles
        profiles -= self.mean
        variance = weights @ np.square(profiles)
        # A few texts show a feature's variance poorly, so the usual one is added to it.
        self.scale = np.sqrt(2 * feature_weights(features) / (variance + np.median(variance) + np.float32(1e-9)))
        self.profiles = profiles * self.scale
        self.gram = (self.profiles @ self.profiles.T).astype(float)

    def place(self, text: StyleCounts) -> Point:
        profile = (text.on(self.features).sum(0) / np.float32(text.blocks.sum()) - self.mean) * self.scale
        return Point((self.profiles @ profile).astype(float), float(profile @ profile), int(text.blocks.sum()))

    def point(self, work: int) -> Point:
        products = self.gram @ self.of_works[work]
        return Point(products, float(products @ self.of_works[work]), int(self.blocks[self.owners == work].sum()))

    @cached_property
    def sampling_error(self) -> float:
        """The squared distance between two samples of one work, at the usual length."""
        first, second = np.nonzero(np.triu(self.owners[:, None] == self.owners, 1))
        apart = self.gram[first, first] + self.gram[second, second] - 2 * self.gram[first, second]
        of_a_block = apart / (1 / self.blocks[first] + 1 / self.blocks[second])
        return 2 * float(np.median(of_a_block) if len(apart) else 1) / _USUAL_BLOCKS + 1e-9

    def distances(self, known: np.ndarray, works: np.ndarray) -> np.ndarray:
        """Each work's mean squared distance from the known works, over theirs from each other, all at one length."""
        count, both = len(known), np.append(known, works)
        products = self.of_works[both] @ self.gram @ self.of_works[both].T
        shortness = _USUAL_BLOCKS / np.bincount(self.owners, self.blocks)[both]
        squares = np.diag(products) + self.sampling_error / 2 * (1 - shortness)
        apart = np.maximum(squares[:count, None] + squares - 2 * products[:count], self.sampling_error)
        # A single work shows nothing of how his works differ: it is usually by half as much again as two samples.
        own = apart[:, :count][~np.eye(count, dtype=bool)].mean() if count > 1 else 1.5 * self.sampling_error
        return apart[:, count:].mean(0) / own

    def centre(self, works: np.ndarray) -> np.ndarray:
        """The mean of these works' writers, as weights of the parts."""
        return averaging(self.writers[works]).mean(0) @ self.of_works[works]


def averaging(labels: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    """(distinct labels, items): the matrix that takes the mean of the items with each label, in rising order."""
    members = (labels == np.unique(labels)[:, None]) * weights
    return members / members.sum(1, keepdims=True)
