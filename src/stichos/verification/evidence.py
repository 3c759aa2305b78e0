"""What in a text pulls its score each way, and where its style changes."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import regex
from scipy.sparse.linalg import lsqr

from stichos.features.segmentation import Segmentation, function_words
from stichos.features.segments import MASK
from stichos.validation.scores import Scores

_PASSAGES, _WORDS = 3, 8
_OPENING, _LONGEST_OPENING = 8, 400  # words, and characters
_RIDGE = 2.0
_CHANGE_PENALTY = 4.0
_SMALLEST_CHANGE = 0.25
_PUNCTUATION_AT_EDGES = regex.compile(r"^[^\p{L}]+|[^\p{L}\p{M}]+$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


def word_weights(texts: Segmentation, rows: np.ndarray, margins: np.ndarray) -> dict[str, float]:
    """How any model responds to each word: a ridge regression of its margins on the rows' word counts."""
    if not len(rows):
        return {}
    segments = texts.segments.select(rows).masked(function_words(texts, rows))
    weights = lsqr(segments.counts(), margins, damp=_RIDGE, iter_lim=100)[0].round(5).tolist()
    # Sorted, because a model stores them, and in order of first appearance they would spell out the texts.
    return {word: weight for word, weight in sorted(zip(segments.vocabulary, weights, strict=True)) if word != MASK}


def telling_passages(texts: Segmentation, document: int, scores: Scores) -> list[dict[str, object]]:
    text, layer, length = texts.documents[document], texts.settings.layer, texts.settings.sequence_length
    return [
        texts.place(document, row, row + 1)
        | {"kind": "passage", "towards": side, "strength": abs(float(scores.margins[row]))}
        | {"text": text.excerpt(layer, row * length, (row + 1) * length)}
        for side, row in _extremes(scores.margins, _PASSAGES)
    ]


def telling_words(texts: Segmentation, document: int, weights: Mapping[str, float]) -> list[dict[str, object]]:
    """A word pulls by its weight times its count. Each is given as it is spelt where it first occurs."""
    text, layer = texts.documents[document], texts.settings.layer
    ids, firsts, counts = np.unique(texts.segments.tokens[texts.rows(document)], return_index=True, return_counts=True)
    words = [texts.segments.vocabulary[index] for index in ids]
    pulls = counts * np.array([weights.get(word, 0) for word in words]) / len(texts.rows(document))
    found = []
    for side, index in _extremes(pulls, _WORDS):
        first, word = int(firsts[index]), words[index]
        spelling = text.layers[layer].glosses.get(word, word) if layer != "word" else _spelling(texts, document, first)
        found.append(
            {"document": text.title, "kind": "word", "towards": side, "strength": abs(float(pulls[index]))}
            | {"text": spelling, "count": int(counts[index]), "first_ref": text.ref_of(layer, first)}
            | {"layer": layer, "tokens": (word,)}
        )
    return found


def sections(texts: Segmentation, document: int, scores: Scores) -> list[dict[str, object]]:
    """The stretches of a text between the points where its style changes."""
    edges = texts.chunk_edges(document)
    bounds = change_points(np.add.reduceat(scores.margins, edges[:-1]) / np.diff(edges))
    # A change that hardly moves the score is one of topic, as far as anyone can tell.
    while len(bounds) > 2:
        steps = np.abs(np.diff([scores.chunks[first:stop].mean() for first, stop in pairwise(bounds)]))
        if steps.min() >= _SMALLEST_CHANGE:
            break
        del bounds[int(steps.argmin()) + 1]
    return [
        texts.place(document, edges[first], edges[stop])
        | {"first_chunk": first + 1, "last_chunk": stop, "score": 100 * scores.chunks[first:stop].mean()}
        | {"opening": opening(texts, document, edges[first])}
        for first, stop in pairwise(bounds)
    ]


def opening(texts: Segmentation, document: int, segment: int) -> str:
    """A segment's first words, as they are spelt. A tag brings its whole verse, and a script without spaces more."""
    length = texts.settings.sequence_length
    words = texts.documents[document].excerpt(
        texts.settings.layer, segment * length, segment * length + min(_OPENING, length)
    )
    return words[:_LONGEST_OPENING]


def change_points(series: np.ndarray) -> list[int]:
    """The bounds of the runs that minimise squared error plus a penalty for each run (PELT)."""
    from ruptures import KernelCPD

    count = len(series)
    if count < 6:
        return [0, count]
    # Values two apart, because neighbours are alike; the median, because a few steps are real changes.
    noise = (np.median(np.abs(series[2:] - series[:-2])) / 0.954) ** 2
    penalty = _CHANGE_PENALTY * max(noise, 1e-9) * np.log(count)
    return [0, *map(int, KernelCPD("linear", min_size=2).fit(series.astype(float)).predict(pen=penalty))]


def _extremes(values: np.ndarray, count: int) -> list[tuple[str, int]]:
    order = np.argsort(values, kind="stable").tolist()
    low = [("author", index) for index in order[:count] if values[index] < 0]
    return low + [("other", index) for index in order[::-1][:count] if values[index] > 0]


def _spelling(texts: Segmentation, document: int, token: int) -> str:
    """One raw word may hold several words, as with a maqaf: take the right one."""
    text = texts.documents[document]
    word = text.layers["word"].tokens(token, token + 1)[0]
    raw = _PUNCTUATION_AT_EDGES.sub("", text.excerpt("word", token, token + 1))
    if _UNSPACED.fullmatch(word):
        return word
    unit_start = text.layers["word"].starts[text.layers["word"].unit_of(token)]
    earlier = int((text.raw_words[unit_start:token] == text.raw_words[token]).sum())
    parts = regex.split(r"[\p{Pd}]+", raw)
    return parts[earlier] if earlier < len(parts) else raw
