"""Which n-grams part the two clusters."""

import numpy as np
import pandas as pd
from scipy import sparse

from stichos.corpus.document import Document
from stichos.partition.accuracy import contrast_weights
from stichos.partition.grid import Cell
from stichos.partition.windows import count_ngrams
from stichos.text.tokenise import offsets

MOST_FEATURES = 5000
_EXAMPLES = 3


def feature_table(document: Document, cell: Cell, clusters: np.ndarray, names: tuple[str, str]) -> pd.DataFrame:
    """Strongest first. `clusters` are the cell's, turned so that cluster i is called `names[i]`.

    weight: cluster 1's centroid less cluster 0's. Its square is the feature's part of the between-cluster variance.
    stability: the share of subsamples whose own clusters give the feature that sign and at least half that weight.
    """
    layer = document.layers[cell.layer]
    ngrams = count_ngrams(layer, cell.ngram)
    points = ngrams.tfidf(cell.window)
    weights = _axis(points, clusters)
    order = np.argsort(-np.abs(weights), kind="stable")[:MOST_FEATURES]
    order = order[weights[order] != 0]
    upheld = []
    for rows, own in zip(cell.subsamples, cell.subsample_clusters, strict=True):
        axis = _axis(points[rows], own)
        upheld.append(np.sign(axis @ weights) * axis[order] / weights[order] >= 0.5)

    places, edges = np.argsort(ngrams.ids, kind="stable"), offsets(np.bincount(ngrams.ids))
    verse_of = np.repeat(np.arange(ngrams.verses), np.diff(layer.starts))
    separator = " " if cell.layer in ("word", "lemma") else " + "
    features, examples = [], []
    for feature in order:
        starts = places[edges[feature] : edges[feature + 1]]
        features.append(
            separator.join(layer.glosses.get(tag, tag) for tag in layer.tokens(starts[0], starts[0] + cell.ngram))
        )
        verses, counts = np.unique(verse_of[starts], return_counts=True)
        best = np.lexsort((-counts, clusters[verses] != (weights[feature] > 0)))[:_EXAMPLES]
        examples.append(verses[best])
    return pd.DataFrame(
        {
            "feature": features,
            "weight": weights[order],
            "share": weights[order] ** 2 / ((weights**2).sum() or 1),
            "stability": np.mean(upheld, axis=0),
            "class": [names[int(weight > 0)] for weight in weights[order]],
            "examples": ["; ".join(document.refs[verse] for verse in verses) for verses in examples],
        }
    )


def _axis(points: sparse.csr_array, clusters: np.ndarray) -> np.ndarray:
    return np.nan_to_num(contrast_weights(clusters.astype(int))) @ points
