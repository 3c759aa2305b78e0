"""Which n-grams part the clusters, and which words mark each label."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import rel_entr

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.accuracy import mean_weights, members
from stichos.partition.grid import Cell
from stichos.partition.windows import count_ngrams
from stichos.text.tokenise import offsets

MOST_FEATURES, MOST_MARKS = 5000, 200
_EXAMPLES = 3


def feature_table(document: Document, cell: Cell, clusters: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """Strongest first. `clusters` are the cell's, numbered so that cluster i is called `names[i]`.

    weight: the highest centroid less the mean of the others. Of two clusters, it is cluster 1's less cluster 0's.
    share: the feature's part of the variance between the centroids.
    stability: the share of subsamples whose own clusters give the feature that sign and at least half that weight.
    """
    layer = document.layers[cell.layer]
    ngrams = count_ngrams(layer, cell.ngram)
    points = ngrams.tfidf(cell.window)
    centroids = _centroids(points, clusters, cell.count)
    variances = centroids.var(0)
    order = np.argsort(-variances, kind="stable")[:MOST_FEATURES]
    order = order[variances[order] > 0]
    marked = centroids.argmax(0)

    def leads(own: np.ndarray) -> np.ndarray:
        return (own[marked[order], order] - own[:, order].mean(0)) * cell.count / (cell.count - 1)

    weights, upheld = leads(centroids), []
    for rows, own in zip(cell.subsamples, cell.subsample_clusters, strict=True):
        theirs = _centroids(points[rows], own, cell.count)
        upheld.append(leads(theirs[linear_sum_assignment(centroids @ theirs.T, True)[1]]) >= weights / 2)

    places, edges = np.argsort(ngrams.ids, kind="stable"), offsets(np.bincount(ngrams.ids))
    verse_of = layer.units
    separator = " " if cell.layer in ("word", "lemma") else " + "
    tokens, examples = [], []
    for feature in order:
        starts = places[edges[feature] : edges[feature + 1]]
        tokens.append(tuple(layer.tokens(starts[0], starts[0] + cell.ngram)))
        verses, counts = np.unique(verse_of[starts], return_counts=True)
        best = np.lexsort((-counts, clusters[verses] != marked[feature]))[:_EXAMPLES]
        examples.append(verses[best])
    return pd.DataFrame(
        {
            "feature": [separator.join(layer.glosses.get(tag, tag) for tag in own) for own in tokens],
            "weight": weights * np.where((marked[order] == 0) & (cell.count == 2), -1, 1),
            "share": variances[order] / (variances.sum() or 1),
            "stability": np.mean(upheld, axis=0),
            "class": [names[cluster] for cluster in marked[order]],
            "examples": ["; ".join(document.refs[verse] for verse in verses) for verses in examples],
            "layer": cell.layer,
            "tokens": tokens,
        }
    )


def mark_table(document: Document, labels: Labels) -> pd.DataFrame:
    """For each label, the words that are commoner in its own verses than in the other labelled ones.

    They are ranked by Dunning's log-likelihood, and owe nothing to the clusters.
    """
    kind = "lemma" if "lemma" in document.layers else "word"
    layer, count = document.layers[kind], len(labels.names)
    by_verse = sparse.csr_array(
        (np.ones(len(layer)), layer.ids, layer.starts), (len(document.refs), len(layer.vocabulary)), copy=True
    )
    by_verse.sum_duplicates()
    inside = members(labels.classes, count).astype(float)
    counts, spread, by_word = inside @ by_verse, inside @ by_verse.sign(), by_verse.T.tocsr()
    rows = []
    for label, name in enumerate(labels.names):
        table = np.array([counts[label], counts.sum(0) - counts[label]])
        sizes = np.maximum(table.sum(1, keepdims=True), 1)
        strength, rates = 2 * rel_entr(table, table.sum(0) * sizes / sizes.sum()).sum(0), 1000 * table / sizes
        words = np.flatnonzero((rates[0] > rates[1]) & (spread[label] >= _EXAMPLES))
        for word in words[np.argsort(-strength[words], kind="stable")][:MOST_MARKS]:
            verses = by_word.indices[by_word.indptr[word] : by_word.indptr[word + 1]]
            examples = "; ".join(document.refs[verse] for verse in verses[inside[label, verses] > 0][:_EXAMPLES])
            tag, measures = layer.vocabulary[word], (int(counts[label, word]), *rates[:, word], strength[word])
            rows.append((name, layer.glosses.get(tag, tag), *measures, examples, kind, (tag,)))
    columns = ["label", "feature", "count", "per_1000", "per_1000_elsewhere", "log_likelihood", "examples"]
    return pd.DataFrame(rows, columns=[*columns, "layer", "tokens"])


def _centroids(points: sparse.csr_array, clusters: np.ndarray, count: int) -> np.ndarray:
    """An empty cluster stands at the mean of the others."""
    centroids = np.nan_to_num(weights := mean_weights(clusters, count)) @ points
    empty = np.isnan(weights[:, 0])
    centroids[empty] = centroids[~empty].mean(0)
    return centroids
