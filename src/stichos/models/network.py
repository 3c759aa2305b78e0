"""What the neural models share. Scoring needs only PyTorch; Lightning loads when training starts."""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from stichos.embedding.vectors import open_table
from stichos.hardware import choose_device
from stichos.models.interface import Fit, Lesson, Model
from stichos.models.settings import NetworkSettings
from stichos.storage import Data

Batch = dict[str, Tensor]
Gather = Callable[[np.ndarray], Batch]
NetworkSettingsType = TypeVar("NetworkSettingsType", bound=NetworkSettings)
SCORING_BATCH = 128
_WORKERS_ON_GPU = 4  # each takes half a gigabyte of its memory before it starts


def vector_gatherer(vectors: Data) -> Callable[[np.ndarray], Tensor]:
    """A function from segment numbers to their standardised word vectors, (time, batch, dimension)."""
    table, scale = open_table(vectors), torch.from_numpy(vectors["scale"])
    shift = -torch.from_numpy(vectors["mean"]) * scale
    return lambda rows: torch.from_numpy(table.take(vectors["rows"][rows].T, 0)).float().mul_(scale).add_(shift)


class NetworkModel(Model[NetworkSettingsType]):
    @abstractmethod
    def network(self, inputs: Data) -> nn.Module:
        """An untrained network for these inputs, from a batch to each segment's log odds of not being the author's."""

    @abstractmethod
    def gatherer(self, inputs: Data) -> Gather:
        """A function from segment numbers to a batch."""

    def most_workers(self) -> int | None:
        return _WORKERS_ON_GPU if choose_device(self.compute.device).type == "cuda" else None

    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit:
        from stichos.models.training import reproducibly, train

        with reproducibly(seed):
            network = self.network(inputs)
            curves = train(network, self.gatherer(inputs), lesson, self.settings, self.compute, seed)
        return Fit({"network": {name: x.cpu().numpy() for name, x in network.state_dict().items()}}, curves)

    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        """Always in float32, so that a stored model scores alike on every machine."""
        device = choose_device(self.compute.device)
        network = self.network(inputs)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights["network"].items()})
        network.to(device).eval()
        gather = self.gatherer(inputs)
        with torch.inference_mode():
            margins = [
                network({name: x.to(device) for name, x in gather(rows[start : start + SCORING_BATCH]).items()}).cpu()
                for start in range(0, len(rows), SCORING_BATCH)
            ]
        return torch.cat(margins).numpy()
