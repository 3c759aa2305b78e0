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
from stichos.features.ngrams import commonest, count_ngrams
from stichos.features.segments import Segments
from stichos.models.bags import sum_bags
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
        self.word_dropout, self.pool_size = settings.word_dropout, settings.pool_size
        self.projection = nn.Linear(dimension, settings.width)
        self.subwords = nn.Embedding(settings.subwords + 1, settings.width)
        nn.init.normal_(self.subwords.weight, std=0.05)  # small, so that the word vectors lead at first
        self.lstm = nn.LSTM(settings.width, settings.lstm_units, bidirectional=True)
        self.head = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(settings.width + 2 * settings.lstm_units, 1))

    def forward(self, batch: Batch) -> Tensor:
        vectors, subwords = batch["vectors"], batch["subwords"]  # (time, batch, dimension), (batch, time, 4)
        (size, length, parts), pool = subwords.shape, self.pool_size
        kept = nn.functional.dropout(vectors.new_ones(size, length), self.word_dropout, self.training) / pool
        # Each step of the LSTM reads the mean of a few words, and so do the layers before it.
        steps = torch.arange(length, device=vectors.device) // pool
        pooling = kept[:, None] * (steps == steps.unique()[:, None])  # (batch, steps, time)
        x = self.projection(pooling @ vectors.transpose(0, 1))  # (batch, steps, width)
        starts = torch.arange(size * length, dtype=subwords.dtype, device=vectors.device).view(size, -1)[:, ::pool]
        edges = parts * torch.cat([starts.flatten(), starts.new_tensor([size * length])])
        bags = sum_bags(self.subwords.weight, subwords.flatten(), kept.repeat_interleave(parts), edges)
        x = (x + bags.view_as(x).to(x.dtype)).transpose(0, 1)
        states, _ = self.lstm(x)  # (steps, batch, 2 x units)
        return self.head(torch.cat([states.mean(0), x.mean(0)], 1))[:, 0]


class HybridModel(NetworkModel[HybridSettings, HybridWeights]):
    weights_type = HybridWeights

    def network(self, dimension: int) -> nn.Module:
        return RecurrentPath(self.settings, dimension)

    def fit(self, inputs: Inputs, split: Split) -> Fit[HybridWeights]:
        names, of_word = _subwords(inputs.segments)
        frequencies = np.bincount(inputs.segments.tokens[split.train].ravel(), minlength=len(of_word))
        totals = np.bincount(of_word.ravel(), frequencies.repeat(of_word.shape[1]))
        listed = list(names)
        subwords = [listed[index] for index in commonest(totals, 1, self.settings.subwords).tolist()]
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


def _collate(inputs: Inputs, subwords: list[str]) -> Collate:
    names, of_word = _subwords(inputs.segments)
    rows_of_names = np.zeros(len(names) + 1, np.int32)  # the last takes the subwords that these segments lack
    rows_of_names[[names.get(name, -1) for name in subwords]] = np.arange(1, len(subwords) + 1)
    ids = rows_of_names[of_word]
    vectors, tokens = collate_vectors(inputs), inputs.segments.tokens
    return lambda rows: vectors(rows) | {"subwords": torch.from_numpy(ids.take(tokens[rows], 0))}


@functools.lru_cache(maxsize=2)  # the known segments and the questioned ones
def _subwords(segments: Segments) -> tuple[dict[str, int], np.ndarray]:
    """Each word itself and its edges, where Hebrew, Greek and Arabic keep their grammar: numbered, and (words, 4)."""
    parts = [(word, f"{word[:2]}-", f"-{word[-2:]}", f"-{word[-3:]}") for word in segments.vocabulary]
    places = {name: place for place, name in enumerate(sorted({name for own in parts for name in own}))}
    return places, np.array([[places[name] for name in own] for own in parts], np.int32)


MODEL = HybridModel
