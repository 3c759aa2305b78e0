"""The texts inside a report, and the links into them. templates/reader.js shows them.

A place is the number of a raw word, a run of non-spaces, from the start of its text. Only the texts that the page
links to are packed, each by itself, so the browser unpacks none until it is asked for.
"""

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex

from stichos.corpus.document import Document
from stichos.text.tokenise import offsets

MOST_HITS, MOST_WORDS = 500, 20_000_000  # the second makes a page of about 80 MB
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


@dataclass(frozen=True)
class Shading:
    """Stretches of one layer's tokens, each with its colour and a few words about it."""

    layer: str
    edges: np.ndarray
    colours: Sequence[str]
    notes: Sequence[str]
    legend: str


@dataclass
class _Text:
    document: Document
    shading: Shading | None
    _spans: dict[str, np.ndarray] = field(default_factory=dict)

    @cached_property
    def raw_starts(self) -> np.ndarray:
        return offsets(len(text.split()) for text in self.document.texts)

    def spans(self, layer: str) -> np.ndarray:
        """(tokens, 2): where each begins and ends. A tag whose word is not known takes its whole unit."""
        if layer not in self._spans:
            document = self.document
            places = (document.raw_words + self.raw_starts[document.layers["word"].units]).astype(np.int32)
            spans = np.column_stack([places, places + 1])
            if layer != "word":
                words, known = document.words_of_tags(layer)
                units = document.layers[layer].units
                whole = np.column_stack([self.raw_starts[units], self.raw_starts[units + 1]])
                whole[known] = spans[words[known]]
                spans = whole
            self._spans[layer] = spans
        return self._spans[layer]

    @cached_property
    def packed(self) -> str:
        document, shading = self.document, self.shading
        sample = document.layers["word"].vocabulary[:200]
        content = {"title": document.title, "refs": document.refs, "starts": self.raw_starts.tolist()}
        content |= {"words": " ".join(" ".join(document.texts).split())}
        content |= {
            "dir": "rtl" if 2 * sum(bool(_RIGHT_TO_LEFT.match(word)) for word in sample) > len(sample) else "ltr"
        }
        if shading is None:
            return _pack(content | {"edges": [], "colours": [], "notes": [], "legend": ""})
        spans = self.spans(shading.layer)
        edges = np.append(spans[:, 0], spans[-1, 1])[shading.edges].tolist()
        return _pack(content | vars(shading) | {"edges": edges})


class Reader:
    def __init__(self, documents: Iterable[Document], shadings: dict[str, Shading] | None = None) -> None:
        self._texts = [_Text(document, (shadings or {}).get(document.title)) for document in documents]
        self._numbers = {text.document.title: number for number, text in enumerate(self._texts)}
        self._linked: set[int] = set()
        self._concordances: dict[tuple, tuple[int, dict]] = {}

    def passage(self, title: str, layer: str, start: int, stop: int) -> str:
        """The address of some tokens."""
        spans = self._texts[number := self._numbers[title]].spans(layer)
        return self._address(number, spans[start, 0], spans[stop - 1, 1])

    def verses(self, title: str, first: str, last: str) -> str:
        text = self._texts[number := self._numbers[title]]
        start = text.document.refs.index(first)
        return self._address(number, text.raw_starts[start], text.raw_starts[text.document.refs.index(last, start) + 1])

    def opening(self, title: str) -> str:
        return self._address(self._numbers[title], 0, 0)

    def concordance(self, layer: str, tokens: Sequence[str], titles: Sequence[str] = ()) -> int:
        """The number of the concordance of a run of tokens: in some texts, or else in all."""
        key = (layer, tuple(tokens), tuple(titles))
        if key not in self._concordances:
            numbers = [self._numbers[title] for title in titles] or list(range(len(self._texts)))
            places = [self._texts[number].document.layers[layer].find(tokens) for number in numbers]
            owners, starts = np.repeat(numbers, list(map(len, places))), np.concatenate(places)
            shown = np.unique(np.linspace(0, len(starts) - 1, min(len(starts), MOST_HITS)).round().astype(int))
            hits = []
            for number, start in zip(owners[shown].tolist(), starts[shown], strict=True):
                spans = self._texts[number].spans(layer)
                hits.append([number, int(spans[start, 0]), int(spans[start + len(tokens) - 1, 1])])
                self._linked.add(number)
            self._concordances[key] = len(self._concordances), {"total": len(starts), "hits": hits}
        return self._concordances[key][0]

    def packed(self) -> dict[str, str]:
        """By the id of the element that holds each. It is asked for last, when the page has made its links."""
        texts = {f"text-{number}": self._texts[number].packed for number in sorted(self._linked)}
        return texts | {"concordances": _pack([found for _, found in self._concordances.values()])}

    def _address(self, number: int, start: int, stop: int) -> str:
        self._linked.add(number)
        return f"{number},{start},{stop}"


def _pack(content: object) -> str:
    """Base64 has no character that could end its element."""
    written = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return b64encode(gzip.compress(written, compresslevel=3, mtime=0)).decode()
