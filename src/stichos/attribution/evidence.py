"""What in a text pulls its score each way, and where its style changes."""

from itertools import pairwise

import numpy as np
import regex
from scipy.sparse.linalg import lsqr

from stichos.attribution.scores import Scores
from stichos.attribution.segments import MASK, Cut
from stichos.storage import Data

_PASSAGES, _WORDS = 3, 8
_RIDGE = 2.0
_CHANGE_PENALTY = 4.0
_SMALLEST_CHANGE = 0.25
_PUNCTUATION_AT_EDGES = regex.compile(r"^[^\p{L}]+|[^\p{L}\p{M}]+$")


def word_weights(cut: Cut, margins: np.ndarray) -> Data:
    """How any model responds to each word: a ridge regression of its margins on the segments' word counts."""
    rows = np.flatnonzero(np.isfinite(margins))
    weights = lsqr(cut.segments.counts()[rows], margins[rows], damp=_RIDGE, iter_lim=100)[0] if len(rows) else []
    used = np.flatnonzero(weights)
    return {"words": [cut.segments.vocabulary[index] for index in used], "weights": np.float32(np.take(weights, used))}


def telling_passages(cut: Cut, document: int, scores: Scores) -> list[Data]:
    text, layer, length = cut.documents[document], cut.settings.layer, cut.settings.sequence_length
    return [
        cut.place(document, row, row + 1)
        | {"kind": "passage", "towards": side, "strength": abs(float(scores.margins[row]))}
        | {"text": text.excerpt(layer, row * length, (row + 1) * length)}
        for side, row in _extremes(scores.margins, _PASSAGES)
    ]


def telling_words(cut: Cut, document: int, weights: dict[str, float]) -> list[Data]:
    """A word pulls by its weight times its count. Each is given as it is spelt where it first occurs."""
    text, layer = cut.documents[document], cut.settings.layer
    ids, firsts, counts = np.unique(cut.segments.tokens[cut.rows(document)], return_index=True, return_counts=True)
    words = [cut.segments.vocabulary[index] for index in ids]
    pulls = counts * np.array([weights.get(word, 0) if word != MASK else 0 for word in words]) / len(cut.rows(document))
    found = []
    for side, index in _extremes(pulls, _WORDS):
        first, word = int(firsts[index]), words[index]
        spelling = text.layers[layer].glosses.get(word, word) if layer != "word" else _spelling(cut, document, first)
        found.append(
            {"document": text.title, "kind": "word", "towards": side, "strength": abs(float(pulls[index]))}
            | {"text": spelling, "count": int(counts[index]), "first_ref": text.ref_of(layer, first)}
        )
    return found


def sections(cut: Cut, document: int, scores: Scores) -> list[Data]:
    """The stretches of a text between the points where its style changes."""
    edges = cut.chunk_edges(document)
    bounds = change_points(np.add.reduceat(scores.margins, edges[:-1]) / np.diff(edges))
    # A change that hardly moves the score is one of topic, as far as anyone can tell.
    while len(bounds) > 2:
        steps = np.abs(np.diff([scores.chunks[first:stop].mean() for first, stop in pairwise(bounds)]))
        if steps.min() >= _SMALLEST_CHANGE:
            break
        del bounds[int(steps.argmin()) + 1]
    text, layer, length = cut.documents[document], cut.settings.layer, cut.settings.sequence_length
    return [
        cut.place(document, edges[first], edges[stop])
        | {"first_chunk": first + 1, "last_chunk": stop, "score": 100 * scores.chunks[first:stop].mean()}
        | {"opening": text.excerpt(layer, edges[first] * length, edges[first] * length + min(8, length))}
        for first, stop in pairwise(bounds)
    ]


def change_points(series: np.ndarray) -> list[int]:
    """The bounds of the runs that minimise squared error plus a penalty for each run (optimal partitioning)."""
    count = len(series)
    if count < 6:
        return [0, count]
    # Values two apart, because neighbours are alike; the median, because a few steps are real changes.
    noise = (np.median(np.abs(series[2:] - series[:-2])) / 0.954) ** 2
    penalty = _CHANGE_PENALTY * max(noise, 1e-9) * np.log(count)
    sums = np.concatenate([[0], np.cumsum(series, dtype=float)])
    cost, previous = np.full(count + 1, np.inf), np.zeros(count + 1, int)
    cost[0] = 0
    for stop in range(2, count + 1):  # a run has at least two chunks
        options = cost[: stop - 1] - (sums[stop] - sums[: stop - 1]) ** 2 / np.arange(stop, 1, -1) + penalty
        previous[stop], cost[stop] = options.argmin(), options.min()
    bounds = [count]
    while bounds[0]:
        bounds.insert(0, int(previous[bounds[0]]))
    return bounds


def _extremes(values: np.ndarray, count: int) -> list[tuple[str, int]]:
    order = np.argsort(values, kind="stable").tolist()
    low = [("author", index) for index in order[:count] if values[index] < 0]
    return low + [("other", index) for index in order[::-1][:count] if values[index] > 0]


def _spelling(cut: Cut, document: int, token: int) -> str:
    """One piece of text may hold several words, as with a maqaf: take the right one."""
    text = cut.documents[document]
    piece = _PUNCTUATION_AT_EDGES.sub("", text.excerpt("word", token, token + 1))
    unit_start = text.layers["word"].starts[text.layers["word"].unit_of(token)]
    earlier = int((text.pieces[unit_start:token] == text.pieces[token]).sum())
    parts = regex.split(r"[\p{Pd}]+", piece)
    return parts[earlier] if earlier < len(parts) else piece
