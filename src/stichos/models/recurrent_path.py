"""The default model's network: a small bidirectional LSTM over word vectors and trainable vectors of subwords."""

import torch
from torch import Tensor, nn

from stichos.models.bags import sum_bags
from stichos.models.batches import Batch
from stichos.models.settings import HybridSettings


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
