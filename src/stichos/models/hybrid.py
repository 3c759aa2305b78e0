"""The default model: a linear path over n-grams beside a small recurrent network. Their log odds are added.

The linear path's weights are counted, as in naive Bayes, which carries over to unseen books better than a fitted
regression does. The recurrent path is trained by itself: beside a path that has already memorised the training
segments, it would have nothing left to learn.
"""

from collections import Counter

import numpy as np
import torch
from torch import Tensor, nn

from stichos.models.interface import Fit, Lesson, row_weights
from stichos.models.network import Batch, Gather, NetworkModel, vector_gatherer
from stichos.models.ngrams import as_matrix, choose_ngrams, count_ngrams
from stichos.models.settings import HybridSettings
from stichos.storage import Data
from stichos.text.segments import Segments
from stichos.text.tfidf import inverse_frequencies, weighted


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


class HybridModel(NetworkModel[HybridSettings]):
    def choose_features(self, known: Segments) -> Data:
        totals: Counter[str] = Counter()
        for word, count in zip(known.vocabulary, np.bincount(known.tokens.ravel()).tolist(), strict=False):
            for part in _subwords(word) if count else ():
                totals[part] += count
        subwords = [part for part, _ in totals.most_common(self.settings.subwords)]
        return choose_ngrams(known, self.settings.ngrams) | {"subwords": subwords}

    def features(self, chosen: Data, segments: Segments) -> Data:
        places = {part: place for place, part in enumerate(chosen["subwords"], 1)}
        subwords = [[places.get(part, 0) for part in _subwords(word)] for word in segments.vocabulary]
        return {
            "ngrams": count_ngrams(chosen, segments, self.settings.ngrams),
            "character_ngrams": len(chosen["characters"]),
            "subwords": np.array(subwords, np.int32),
            "tokens": segments.tokens,
        }

    def network(self, inputs: Data) -> nn.Module:
        return RecurrentPath(self.settings, len(inputs["vectors"]["mean"]))

    def gatherer(self, inputs: Data) -> Gather:
        vectors, subwords, tokens = vector_gatherer(inputs["vectors"]), inputs["subwords"], inputs["tokens"]
        return lambda rows: {"vectors": vectors(rows), "subwords": torch.from_numpy(subwords.take(tokens[rows].T, 0))}

    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit:
        counts, labels = as_matrix(inputs["ngrams"])[lesson.train], lesson.labels[lesson.train]
        idf = inverse_frequencies(counts)
        idf[inputs["character_ngrams"] :] *= self.settings.word_ngram_weight
        sides = np.array([labels == 0, labels == 1]) * row_weights(lesson, lesson.train, self.settings.levelling)
        own, others = sides @ weighted(counts, idf)
        # Both sides are scaled to the mass that the smaller one has unweighted, so that smoothing favours neither.
        mass = min(own.sum(), others.sum()) * 2 * np.bincount(labels).min() / len(labels)
        own, others = (side * mass / max(side.sum(), 1e-9) + self.settings.smoothing for side in (own, others))
        recurrent = super().fit(inputs, lesson, seed)
        return Fit(
            recurrent.weights | {"idf": idf, "slopes": np.log(others / own).astype(np.float32)}, recurrent.curves
        )

    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        linear = weighted(as_matrix(inputs["ngrams"])[rows], weights["idf"]) @ weights["slopes"]
        return linear + super().predict(weights, inputs, rows)


def _subwords(word: str) -> tuple[str, ...]:
    """The word itself, and its edges, where Hebrew, Greek and Arabic keep their grammar."""
    return word, f"{word[:2]}-", f"-{word[-2:]}", f"-{word[-3:]}"


MODEL = HybridModel
