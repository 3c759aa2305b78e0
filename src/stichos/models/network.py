"""What the neural models share. Scoring needs only PyTorch; Lightning loads when training starts."""

from abc import abstractmethod
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from stichos.features.inputs import Inputs
from stichos.hardware import choose_device, describe_hardware, repeatable_on_gpu, uses_bf16
from stichos.models.batches import Collate, scoring_batch
from stichos.models.interface import Fit, Model, Split
from stichos.models.settings import NetworkSettings
from stichos.parallel import in_a_worker

if TYPE_CHECKING:
    from torch import nn

Parameters = dict[str, np.ndarray]  # a network's state_dict
_WORKERS_ON_GPU = 4  # each takes half a gigabyte of its memory before it starts


class NetworkModel[SettingsType: NetworkSettings, Weights](Model[SettingsType, Weights]):
    @abstractmethod
    def network(self, dimension: int) -> nn.Module:
        """An untrained network for vectors of this size, from a batch to the log odds of not being the author's."""

    def most_workers(self) -> int | None:
        return _WORKERS_ON_GPU if self._hardware[0] == "cuda" else None

    def environment(self) -> list[str]:
        libraries = [version("torch"), version("lightning")]
        if self.compute.engine != "local":  # the nodes' hardware cannot be seen from here
            return [*libraries, self.compute.engine, self.compute.device, self.compute.precision]
        return [*libraries, *self._hardware]

    def fit_network(self, inputs: Inputs, collate: Collate, split: Split) -> Fit[Parameters]:
        from stichos.models.training import reproducibly, train

        with reproducibly(split.seed):
            network, device = self._untrained(inputs), choose_device(self.compute.device)
            curves = train(network, collate, split, self.settings, device, uses_bf16(self._precision, device))
        return Fit({name: x.cpu().numpy() for name, x in network.state_dict().items()}, curves)

    def predict_network(self, parameters: Parameters, inputs: Inputs, collate: Collate, rows: np.ndarray) -> np.ndarray:
        """Always in float32, so that a stored model scores alike on every machine."""
        import torch

        device = choose_device(self.compute.device)
        network, size = self._untrained(inputs), scoring_batch(self.settings)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in parameters.items()})
        network.to(device).eval()
        with torch.inference_mode(), repeatable_on_gpu():
            margins = [
                network({name: x.to(device) for name, x in collate(rows[start : start + size]).items()}).cpu()
                for start in range(0, len(rows), size)
            ]
        return torch.cat(margins).numpy()

    @property
    def _precision(self) -> str:
        is_pointless = self.compute.precision == "auto" and not self.settings.gains_by_bf16
        return "float32" if is_pointless else self.compute.precision

    @cached_property
    def _hardware(self) -> tuple[str, str]:
        """A worker has PyTorch loaded already, and the command need never load it."""
        return in_a_worker(describe_hardware, (self.compute.device, self._precision), self.compute)

    def _untrained(self, inputs: Inputs) -> nn.Module:
        assert inputs.vectors is not None
        return self.network(len(inputs.vectors.mean))
