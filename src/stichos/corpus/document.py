"""A text as the rest of Stichos sees it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from stichos.storage import digest
from stichos.text.language import Language
from stichos.text.normalise import remove_ignored
from stichos.text.tokenise import number, offsets, tokenise

FOREIGN = "words in another script"


@dataclass
class Reading:
    """What a reader finds in a file. A unit is a verse, line, sentence or paragraph."""

    refs: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    tags: dict[str, dict[int, list[str]]] = field(default_factory=dict)  # layer, then unit
    glosses: dict[str, dict[str, str]] = field(default_factory=dict)  # layer, then the readable form of a tag
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, ref: str, text: str, **tags: Sequence[str]) -> None:
        """Append to the last unit if it has this reference, or else begin a new one."""
        if self.refs and self.refs[-1] == ref:
            self.texts[-1] += " " + text
        else:
            self.refs.append(ref)
            self.texts.append(text)
        for layer, values in tags.items():
            if values:
                self.tags.setdefault(layer, {}).setdefault(len(self.refs) - 1, []).extend(values)

    def drop(self, what: str, text: str) -> None:
        if words := len(text.split()):
            self.dropped[f"words in {what}"] += words


@dataclass(frozen=True)
class Layer:
    vocabulary: list[str]
    ids: np.ndarray
    starts: np.ndarray  # the first token of each unit, then the number of tokens
    glosses: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    def tokens(self, start: int = 0, stop: int | None = None) -> list[str]:
        return list(map(self.vocabulary.__getitem__, self.ids[start:stop].tolist()))

    def unit_of(self, token: int) -> int:
        return int(np.searchsorted(self.starts, token, side="right")) - 1


@dataclass(frozen=True)
class Document:
    title: str
    refs: list[str]
    texts: list[str]  # each unit in its original spelling
    layers: dict[str, Layer]
    raw_words: np.ndarray  # for each word, which run of non-spaces in its unit's text it came from
    dropped: dict[str, int]
    foreign_examples: list[str]

    @classmethod
    def from_reading(cls, title: str, reading: Reading, language: Language) -> Self:
        texts = [remove_ignored(text, language) for text in reading.texts]
        words = tokenise(texts, language)
        starts = np.searchsorted(words.raw_words, words.raw_starts)
        layers = {"word": Layer(words.vocabulary, words.ids, starts)}
        for name, by_unit in reading.tags.items():
            units = [by_unit.get(unit, []) for unit in range(len(texts))]
            vocabulary, ids = number(chain.from_iterable(units))
            layers[name] = Layer(vocabulary, ids, offsets(map(len, units)), reading.glosses.get(name, {}))
        dropped = reading.dropped + Counter(
            {FOREIGN: sum(words.foreign.values()), "numbers and lone signs": words.wordless}
        )
        raw_words = (words.raw_words - np.repeat(words.raw_starts[:-1], np.diff(starts))).astype(np.int32)
        return cls(title, reading.refs, texts, layers, raw_words, dict(dropped), list(words.foreign)[:5])

    @property
    def words(self) -> int:
        return len(self.layers["word"])

    @cached_property
    def words_fingerprint(self) -> str:
        """Equal for texts with the same normalised words, whatever their files."""
        return digest(self.layers["word"].vocabulary, self.layers["word"].ids)

    def fingerprint(self, *facts: str | None) -> str:
        """Of the words, then of the tags, the verses and any other facts about the text."""
        return f"{self.words_fingerprint}-{digest(self.layers, self.refs, facts)}"

    def ref_of(self, layer: str, token: int) -> str:
        return self.refs[self.layers[layer].unit_of(token)]

    def excerpt(self, layer: str, start: int, stop: int) -> str:
        """The original spelling of some tokens. Tags are not aligned with words, so they give their whole units."""
        first, last = self.layers[layer].unit_of(start), self.layers[layer].unit_of(stop - 1)
        units = [text.split() for text in self.texts[first : last + 1]]
        if layer == "word":
            units[-1] = units[-1][: self.raw_words[stop - 1] + 1]
            units[0] = units[0][self.raw_words[start] :]
        return " ".join(chain.from_iterable(units))

    def select(self, units: Sequence[int]) -> Self:
        """Only the given units, which must be in rising order."""
        chosen = np.zeros(len(self.refs), bool)
        chosen[list(units)] = True
        kept = {name: np.repeat(chosen, np.diff(layer.starts)) for name, layer in self.layers.items()}
        layers = {}
        for name, layer in self.layers.items():
            vocabulary, ids = number(map(layer.vocabulary.__getitem__, layer.ids[kept[name]].tolist()))
            layers[name] = Layer(vocabulary, ids, offsets(np.diff(layer.starts)[chosen]), layer.glosses)
        refs, texts = [self.refs[unit] for unit in units], [self.texts[unit] for unit in units]
        return replace(self, refs=refs, texts=texts, layers=layers, raw_words=self.raw_words[kept["word"]])


def merge_layers(layers: Sequence[Layer]) -> Layer:
    """The layers one after another, over one vocabulary."""
    vocabulary, new_ids = number(chain.from_iterable(layer.vocabulary for layer in layers))
    firsts = offsets(len(layer.vocabulary) for layer in layers)
    return Layer(
        vocabulary,
        np.concatenate([new_ids[first + layer.ids] for first, layer in zip(firsts, layers, strict=False)]),
        offsets(np.concatenate([np.diff(layer.starts) for layer in layers])),
        {tag: gloss for layer in reversed(layers) for tag, gloss in layer.glosses.items()},
    )


def join_documents(title: str, parts: Sequence[Document]) -> Document:
    """The parts one after another, with the layers that all of them have."""
    shared = [name for name in parts[0].layers if all(name in part.layers for part in parts)]
    return Document(
        title,
        [ref for part in parts for ref in part.refs],
        [text for part in parts for text in part.texts],
        {name: merge_layers([part.layers[name] for part in parts]) for name in shared},
        np.concatenate([part.raw_words for part in parts]),
        dict(sum((Counter(part.dropped) for part in parts), Counter[str]())),
        parts[0].foreign_examples,
    )
