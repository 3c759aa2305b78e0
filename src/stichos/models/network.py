"""What the neural models share. Scoring needs only PyTorch; Lightning loads when training starts."""

from abc import abstractmethod
from importlib.metadata import version
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from stichos.features.inputs import Inputs
from stichos.hardware import choose_device, repeatable_on_gpu, uses_bf16
from stichos.models.batches import SCORING_BATCH, Collate
from stichos.models.interface import Fit, Model, Split, Weights
from stichos.models.settings import NetworkSettings

Parameters = dict[str, np.ndarray]  # a network's state_dict
NetworkSettingsType = TypeVar("NetworkSettingsType", bound=NetworkSettings)
_WORKERS_ON_GPU = 4  # each takes half a gigabyte of its memory before it starts


class NetworkModel(Model[NetworkSettingsType, Weights]):
    @abstractmethod
    def network(self, dimension: int) -> nn.Module:
        """An untrained network for vectors of this size, from a batch to the log odds of not being the author's."""

    def most_workers(self) -> int | None:
        return _WORKERS_ON_GPU if choose_device(self.compute.device).type == "cuda" else None

    def environment(self) -> list[str]:
        libraries = [version("torch"), version("lightning")]
        if self.compute.engine != "local":  # the nodes' hardware cannot be seen from here
            return [*libraries, self.compute.engine, self.compute.device, self.compute.precision]
        return [*libraries, choose_device(self.compute.device).type, "bf16" if self._uses_bf16() else "float32"]

    def fit_network(self, inputs: Inputs, collate: Collate, split: Split) -> Fit[Parameters]:
        from stichos.models.training import reproducibly, train

        with reproducibly(split.seed):
            network = self._untrained(inputs)
            curves = train(
                network, collate, split, self.settings, choose_device(self.compute.device), self._uses_bf16()
            )
        return Fit({name: x.cpu().numpy() for name, x in network.state_dict().items()}, curves)

    def predict_network(self, parameters: Parameters, inputs: Inputs, collate: Collate, rows: np.ndarray) -> np.ndarray:
        """Always in float32, so that a stored model scores alike on every machine."""
        device = choose_device(self.compute.device)
        network = self._untrained(inputs)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in parameters.items()})
        network.to(device).eval()
        with torch.inference_mode(), repeatable_on_gpu():
            margins = [
                network({name: x.to(device) for name, x in collate(rows[start : start + SCORING_BATCH]).items()}).cpu()
                for start in range(0, len(rows), SCORING_BATCH)
            ]
        return torch.cat(margins).numpy()

    def _uses_bf16(self) -> bool:
        pointless = self.compute.precision == "auto" and not self.settings.gains_by_bf16
        return not pointless and uses_bf16(self.compute.precision, choose_device(self.compute.device))

    def _untrained(self, inputs: Inputs) -> nn.Module:
        assert inputs.vectors is not None
        return self.network(len(inputs.vectors.mean))
