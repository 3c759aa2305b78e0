"""A text as the rest of Stichos sees it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter
from typing import Self

import numpy as np
import regex

from stichos.corpus.reading import Omission, Reading
from stichos.storage import digest
from stichos.text.language import Language
from stichos.text.tokenise import number, offsets, renumber, tokenise

FOREIGN = "another script"
_raw_words = lru_cache(maxsize=2)(str.split)  # a whole book may be one line, and be quoted many times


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

    @property
    def units(self) -> np.ndarray:
        """The unit of each token."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))

    def spellings(self) -> list[str]:
        """The vocabulary as it is shown. Lemmas that are spelt alike keep their tags."""
        shared = Counter(names := [self.glosses.get(tag, tag) for tag in self.vocabulary])
        return [
            name if shared[name] == 1 else f"{name} ({tag})" for name, tag in zip(names, self.vocabulary, strict=True)
        ]

    def find(self, tokens: Sequence[str]) -> np.ndarray:
        """Each place where this run of tokens begins."""
        try:
            first, *rest = map(self.vocabulary.index, tokens)
        except ValueError:
            return np.zeros(0, int)
        places = np.flatnonzero(self.ids[: max(0, len(self) - len(rest))] == first)
        for shift, token in enumerate(rest, 1):
            places = places[self.ids[places + shift] == token]
        return places


@dataclass(frozen=True)
class Document:
    title: str
    refs: list[str]
    texts: list[str]  # each unit in its original spelling
    layers: dict[str, Layer]
    raw_words: np.ndarray  # for each word, which run of non-spaces in its unit's text it came from
    tagged_words: dict[str, np.ndarray]  # for each tag of a layer, which of its unit's tagged words it belongs to
    omitted: list[Omission]

    @classmethod
    def from_reading(cls, title: str, reading: Reading, language: Language) -> Self:
        """The reading is finished."""
        texts = reading.texts
        if language.ignore:
            texts, ignored = list(texts), regex.compile(language.ignore)
            for unit, text in enumerate(texts):
                if found := " ".join(one[0] for one in ignored.finditer(text)):
                    texts[unit] = ignored.sub(" ", text)
                    if regex.search(r"\p{L}", found):
                        reading.drop("the edition's signs", found, unit)
        words = tokenise(texts, language)
        for why, dropped in ((FOREIGN, words.foreign), ("numbers and lone signs", words.wordless)):
            for unit, own in groupby(dropped, itemgetter(0)):
                reading.drop(why, " ".join(word for _, word in own), unit)
        starts = np.searchsorted(words.raw_words, words.raw_starts)
        layers, tagged_words = {"word": Layer(words.vocabulary, words.ids, starts)}, {}
        for name in dict.fromkeys(name for own in reading.tags.values() for word in own for name in word if word[name]):
            units = [[word.get(name, []) for word in reading.tags.get(unit, [])] for unit in range(len(texts))]
            vocabulary, ids = number(tag for unit in units for word in unit for tag in word)
            sizes = offsets(sum(map(len, unit)) for unit in units)
            layers[name] = Layer(vocabulary, ids, sizes, reading.glosses.get(name, {}))
            places = (place for unit in units for place, word in enumerate(unit) for _ in word)
            tagged_words[name] = np.fromiter(places, np.int32)
        raw_words = (words.raw_words - np.repeat(words.raw_starts[:-1], np.diff(starts))).astype(np.int32)
        omitted = sorted(reading.omitted, key=attrgetter("unit"))
        return cls(title, reading.refs, texts, layers, raw_words, tagged_words, omitted)

    @property
    def dropped(self) -> Counter[str]:
        """How many words were left out for each reason."""
        counts: Counter[str] = Counter()
        for one in self.omitted:
            counts[one.why] += one.text.count(" ") + 1
        return counts

    @property
    def foreign_examples(self) -> list[str]:
        words = (word for one in self.omitted if one.why == FOREIGN for word in one.text.split())
        return list(dict.fromkeys(islice(words, 100)))[:3]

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

    def words_of_tags(self, layer: str) -> tuple[np.ndarray, np.ndarray]:
        """The word of each tag, and whether that is known. Where the edition's words are not ours, it is not."""
        owners, units, starts = self.tagged_words[layer], self.layers[layer].units, self.layers["word"].starts
        known = owners[self.layers[layer].starts[units + 1] - 1] + 1 == np.diff(starts)[units]
        return starts[units] + owners * known, known

    def excerpt(self, layer: str, start: int, stop: int) -> str:
        """The original spelling of some tokens. Tags are not aligned with words, so they give their whole units."""
        first, last = self.layers[layer].unit_of(start), self.layers[layer].unit_of(stop - 1)
        units = list(map(_raw_words, self.texts[first : last + 1]))
        if layer == "word":
            begin, end = self.raw_words[start], self.raw_words[stop - 1] + 1
            units = [units[0][begin:end]] if first == last else [units[0][begin:], *units[1:-1], units[-1][:end]]
        return " ".join(chain.from_iterable(units))

    def select(self, units: Sequence[int]) -> Self:
        """Only the given units, which must be in rising order."""
        chosen = np.zeros(len(self.refs), bool)
        chosen[list(units)] = True
        kept = {name: np.repeat(chosen, np.diff(layer.starts)) for name, layer in self.layers.items()}
        layers = {}
        for name, layer in self.layers.items():
            vocabulary, ids = renumber(layer.vocabulary, layer.ids[kept[name]])
            layers[name] = Layer(vocabulary, ids, offsets(np.diff(layer.starts)[chosen]), layer.glosses)
        places = {unit: place for place, unit in enumerate(units)}
        return type(self)(
            self.title,
            [self.refs[unit] for unit in units],
            [self.texts[unit] for unit in units],
            layers,
            self.raw_words[kept["word"]],
            {name: words[kept[name]] for name, words in self.tagged_words.items()},
            [replace(one, unit=places[one.unit]) for one in self.omitted if one.unit in places],
        )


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
    firsts = offsets(len(part.refs) for part in parts).tolist()
    return Document(
        title,
        [ref for part in parts for ref in part.refs],
        [text for part in parts for text in part.texts],
        {name: merge_layers([part.layers[name] for part in parts]) for name in shared},
        np.concatenate([part.raw_words for part in parts]),
        {name: np.concatenate([part.tagged_words[name] for part in parts]) for name in shared if name != "word"},
        [
            replace(one, unit=first + one.unit)
            for first, part in zip(firsts, parts, strict=False)
            for one in part.omitted
        ],
    )
