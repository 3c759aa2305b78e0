"""The default model: a linear path over n-grams beside a small recurrent network. Their log odds are added.

The linear path's weights are counted, as in naive Bayes, which carries over to unseen books better than a fitted
regression does. The recurrent path is trained by itself: beside a path that has already memorised the training
segments, it would have nothing left to learn.
"""

import functools
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from stichos.features.inputs import Inputs
from stichos.features.ngrams import choose_ngrams, count_ngrams
from stichos.features.segments import Segments
from stichos.features.tfidf import inverse_frequencies, weighted
from stichos.models.batches import Batch, Collate, collate_vectors
from stichos.models.interface import Fit, Split, row_weights
from stichos.models.linear import LinearWeights
from stichos.models.network import NetworkModel, Parameters
from stichos.models.settings import HybridSettings


@dataclass(frozen=True)
class HybridWeights:
    linear: LinearWeights
    subwords: list[str]  # those that have trainable vectors
    network: Parameters


class RecurrentPath(nn.Module):
    def __init__(self, settings: HybridSettings, dimension: int) -> None:
        super().__init__()
        self.word_dropout = settings.word_dropout
        self.projection = nn.Linear(dimension, settings.width)
        self.subwords = nn.EmbeddingBag(settings.subwords + 1, settings.width, mode="sum")
        nn.init.normal_(self.subwords.weight, std=0.05)  # small, so that the word vectors lead at first
        self.lstm = nn.LSTM(settings.width, settings.lstm_units, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(settings.width + 2 * settings.lstm_units, 1))

    def forward(self, batch: Batch) -> Tensor:
        x = self.projection(batch["vectors"])  # (time, batch, width)
        x = x + self.subwords(batch["subwords"].flatten(0, 1)).view_as(x).to(x.dtype)
        x = x * nn.functional.dropout(torch.ones_like(x[..., :1]), self.word_dropout, self.training)
        states, _ = self.lstm(x)  # (time, batch, 2 x units)
        return self.head(torch.cat([states.mean(0), x.mean(0)], 1))[:, 0]


class HybridModel(NetworkModel[HybridSettings, HybridWeights]):
    weights_type = HybridWeights

    def network(self, dimension: int) -> nn.Module:
        return RecurrentPath(self.settings, dimension)

    def fit(self, inputs: Inputs, split: Split) -> Fit[HybridWeights]:
        names, of_word = _subwords(inputs.segments)
        totals = np.bincount(of_word[inputs.segments.tokens[split.train]].ravel())
        commonest = np.argsort(-totals, kind="stable")[: self.settings.subwords]
        subwords = [names[index] for index in commonest if totals[index]]
        recurrent = self.fit_network(inputs, _collate(inputs, subwords), split)
        return Fit(HybridWeights(self._naive_bayes(inputs, split), subwords, recurrent.weights), recurrent.curves)

    def predict(self, weights: HybridWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        recurrent = self.predict_network(weights.network, inputs, _collate(inputs, weights.subwords), rows)
        return weights.linear.margins(inputs, rows, self.settings.ngrams) + recurrent

    def _naive_bayes(self, inputs: Inputs, split: Split) -> LinearWeights:
        ngrams, labels = choose_ngrams(inputs.segments, split.train, self.settings.ngrams), split.labels[split.train]
        counts = count_ngrams(ngrams, inputs.segments, split.train, self.settings.ngrams)
        idf = inverse_frequencies(counts)
        idf[len(ngrams.characters) :] *= self.settings.word_ngram_weight
        sides = np.array([labels == 0, labels == 1]) * row_weights(split, split.train, self.settings.levelling)
        own, others = sides @ weighted(counts, idf)
        # Both sides are scaled to the mass that the smaller one has unweighted, so that smoothing favours neither.
        mass = min(own.sum(), others.sum()) * 2 * np.bincount(labels).min() / len(labels)
        own, others = (side * mass / max(side.sum(), 1e-9) + self.settings.smoothing for side in (own, others))
        return LinearWeights(ngrams, idf, np.log(others / own).astype(np.float32))


def _collate(inputs: Inputs, subwords: list[str]) -> Collate:
    places = {name: place for place, name in enumerate(subwords, 1)}
    names, of_word = _subwords(inputs.segments)
    ids = np.array([places.get(name, 0) for name in names], np.int32)[of_word]
    vectors, tokens = collate_vectors(inputs), inputs.segments.tokens
    return lambda rows: vectors(rows) | {"subwords": torch.from_numpy(ids.take(tokens[rows].T, 0))}


@functools.lru_cache(maxsize=2)  # the known segments and the questioned ones
def _subwords(segments: Segments) -> tuple[list[str], np.ndarray]:
    """Each word itself and its edges, where Hebrew, Greek and Arabic keep their grammar: sorted, and (words, 4)."""
    parts = [(word, f"{word[:2]}-", f"-{word[-2:]}", f"-{word[-3:]}") for word in segments.vocabulary]
    places = {name: place for place, name in enumerate(sorted({name for own in parts for name in own}))}
    return list(places), np.array([[places[name] for name in own] for own in parts], np.int32)


MODEL = HybridModel
