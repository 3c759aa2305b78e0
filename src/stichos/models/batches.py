"""Batches for a network, taken from arrays in memory."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from stichos.features.inputs import Inputs
from stichos.models.interface import Split, row_weights
from stichos.models.settings import NetworkSettings

if TYPE_CHECKING:
    import torch

type Batch = dict[str, torch.Tensor]
type Collate = Callable[[np.ndarray], Batch]  # from row numbers


def scoring_batch(settings: NetworkSettings) -> int:
    """With no gradients to keep, there is room for more rows than in training."""
    return max(128, 2 * settings.batch_size)


def collate_vectors(inputs: Inputs) -> Collate:
    """Gives "vectors": the standardised word vectors, (time, batch, dimension)."""
    import torch

    assert inputs.vectors is not None
    table, words, scale = inputs.vectors.open_table(), inputs.vectors.rows, torch.from_numpy(inputs.vectors.scale)
    shift = -torch.from_numpy(inputs.vectors.mean) * scale
    return lambda rows: {"vectors": torch.from_numpy(table.take(words[rows].T, 0)).float().mul_(scale).add_(shift)}


class Batches:
    """Stands in for a DataLoader, whose work on each item would cost more than the network."""

    def __init__(self, collate: Collate, split: Split, settings: NetworkSettings, training: bool) -> None:
        """The training rows, shuffled anew each epoch, or else the validation rows."""
        self.collate = collate
        if training:
            self.rows, self.size = split.train, settings.batch_size
            self.count = min(len(self.rows), settings.epoch_segments or len(self.rows))
        else:
            self.rows, self.size, self.count = split.validation, scoring_batch(settings), len(split.validation)
        self.shuffler = np.random.default_rng(split.seed) if training else None
        self.targets = {
            "labels": split.labels[self.rows].astype(np.float32),
            "weights": row_weights(split, self.rows, settings.levelling),
        }

    def __len__(self) -> int:
        return -(-self.count // self.size)

    def __iter__(self) -> Iterator[Batch]:
        import torch

        order = np.arange(len(self.rows)) if self.shuffler is None else self.shuffler.permutation(len(self.rows))
        for start in range(0, self.count, self.size):
            chosen = order[: self.count][start : start + self.size]
            targets = {name: torch.from_numpy(values[chosen]) for name, values in self.targets.items()}
            yield self.collate(self.rows[chosen]) | targets
