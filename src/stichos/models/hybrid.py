"""The default model: a linear path over n-grams beside a small recurrent network. Their log odds are added.

The linear path's weights are counted, as in naive Bayes, which carries over to unseen books better than a fitted
regression does. The recurrent path is trained by itself: beside a path that has already memorised the training
segments, it would have nothing left to learn.
"""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from stichos.features.inputs import Inputs
from stichos.features.ngrams import commonest, count_ngrams, places_in
from stichos.features.segments import Segments, word_codes
from stichos.models.batches import Collate, collate_vectors
from stichos.models.interface import Fit, Split, row_weights
from stichos.models.linear import LinearWeights
from stichos.models.network import NetworkModel, Parameters
from stichos.models.settings import HybridSettings

if TYPE_CHECKING:
    from stichos.models.recurrent_path import RecurrentPath


@dataclass(frozen=True)
class HybridWeights:
    linear: LinearWeights
    subwords: np.ndarray  # the codes of those that have trainable vectors
    network: Parameters


class HybridModel(NetworkModel[HybridSettings, HybridWeights]):
    weights_type = HybridWeights

    def network(self, dimension: int) -> RecurrentPath:
        from stichos.models.recurrent_path import RecurrentPath

        return RecurrentPath(self.settings, dimension)

    def fit(self, inputs: Inputs, split: Split) -> Fit[HybridWeights]:
        codes, of_word = _subwords(inputs.segments)
        frequencies = np.bincount(inputs.segments.tokens[split.train].ravel(), minlength=len(of_word))
        totals = np.bincount(of_word.ravel(), frequencies.repeat(of_word.shape[1]))
        subwords = codes[commonest(totals, 1, self.settings.subwords)]
        recurrent = self.fit_network(inputs, _collate(inputs, subwords), split)
        return Fit(HybridWeights(self._naive_bayes(inputs, split), subwords, recurrent.weights), recurrent.curves)

    def predict(self, weights: HybridWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        recurrent = self.predict_network(weights.network, inputs, _collate(inputs, weights.subwords), rows)
        return weights.linear.margins(inputs, rows, self.settings.ngrams) + recurrent

    def _naive_bayes(self, inputs: Inputs, split: Split) -> LinearWeights:
        counts, train = count_ngrams(inputs.segments, self.settings.ngrams, None), split.train
        (ngrams, columns), labels = counts.choose(train), split.labels[train]
        idf = counts.idf(train, columns)
        idf[len(ngrams.characters) :] *= self.settings.word_ngram_weight
        # Each side's weighted sum of tf-idf. Weights of zero leave out the other rows and columns, with no copy.
        weights = row_weights(split, train, self.settings.levelling) / counts.lengths(counts.spread(ngrams, idf))[train]
        sides = (np.bincount(train, weights * (labels == side), len(split.labels)) for side in (0, 1))
        own, others = ((side.astype(np.float32) @ counts.tf)[columns] * idf for side in sides)
        # Both sides are scaled to the mass that the smaller one has unweighted, so that smoothing favours neither.
        mass = min(own.sum(), others.sum()) * 2 * np.bincount(labels).min() / len(labels)
        own, others = (side * mass / max(side.sum(), 1e-9) + self.settings.smoothing for side in (own, others))
        return LinearWeights(ngrams, idf, np.log(others / own).astype(np.float32))


def _collate(inputs: Inputs, subwords: np.ndarray) -> Collate:
    import torch

    codes, of_word = _subwords(inputs.segments)
    rows_of_codes, (rows, places) = np.zeros(len(codes), np.int32), places_in(codes, subwords)
    rows_of_codes[places] = rows + 1  # the first row is for all other subwords
    ids = rows_of_codes[of_word]
    vectors, tokens = collate_vectors(inputs), inputs.segments.tokens
    return lambda rows: vectors(rows) | {"subwords": torch.from_numpy(ids.take(tokens[rows], 0))}


@functools.lru_cache(maxsize=2)  # the known segments and the questioned ones
def _subwords(segments: Segments) -> tuple[np.ndarray, np.ndarray]:
    """Each word and its edges, where Hebrew, Greek and Arabic keep their grammar: rising codes, and (words, 4)."""
    parts = (part for word in segments.vocabulary for part in (word, f"{word[:2]}-", f"-{word[-2:]}", f"-{word[-3:]}"))
    codes, places = np.unique(word_codes(parts), return_inverse=True)
    return codes, places.reshape(-1, 4)


MODEL = HybridModel
