"""The network of Avros et al.: convolutions over frozen word vectors, a bidirectional LSTM and a dense layer."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from stichos.features.inputs import Inputs
from stichos.models.batches import Batch, collate_vectors
from stichos.models.convolution import TimeConvolution
from stichos.models.interface import Fit, Split
from stichos.models.network import NetworkModel, Parameters
from stichos.models.settings import ConvBiLstmSettings


@dataclass(frozen=True)
class ConvBiLstmWeights:
    network: Parameters


class ConvBiLstm(nn.Module):
    def __init__(self, settings: ConvBiLstmSettings, dimension: int) -> None:
        super().__init__()
        self.stacked, self.pool_size = settings.convolutions == "stacked", settings.pool_size
        self.activation = {"relu": nn.ReLU, "gelu": nn.GELU, "tanh": nn.Tanh}[settings.activation]()
        self.convolutions = nn.ModuleList(
            TimeConvolution(settings.filters if self.stacked and depth else dimension, settings.filters, kernel)
            for depth, kernel in enumerate(settings.kernel_sizes)
        )
        channels = settings.filters * (1 if self.stacked else len(settings.kernel_sizes))
        self.lstm = nn.LSTM(channels, settings.lstm_units, bidirectional=True)
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(2 * settings.lstm_units, settings.dense_units),
            self.activation,
            nn.Dropout(settings.dropout),
            nn.Linear(settings.dense_units, 2),
        )
        self._initialise_as_keras(settings.lstm_units)

    def forward(self, batch: Batch) -> Tensor:
        x = batch["vectors"]  # (time, batch, dimension)
        if self.stacked:
            for convolution in self.convolutions:
                x = self._pool(self.activation(convolution(x)))  # (time, batch, filters)
        else:
            x = torch.cat([self._pool(self.activation(convolution(x))) for convolution in self.convolutions], 2)
        _, (final_states, _) = self.lstm(x)  # (2 directions, batch, units)
        logits = self.head(torch.cat(final_states.unbind(), 1))  # (batch, 2 classes)
        # Softmax and categorical cross-entropy over two classes depend only on this difference.
        return logits[:, 1] - logits[:, 0]

    def _pool(self, x: Tensor) -> Tensor:
        if self.pool_size == 1:
            return x
        return nn.functional.max_pool1d(x.permute(1, 2, 0), self.pool_size, ceil_mode=True).permute(2, 0, 1)

    @torch.no_grad()
    def _initialise_as_keras(self, units: int) -> None:
        for name, parameter in [*self.lstm.named_parameters(), *self.head.named_parameters()]:
            if "bias" in name:
                parameter.zero_()
                if name.startswith("bias_ih"):
                    parameter[units : 2 * units] = 1  # the forget gate starts open
            else:
                (nn.init.orthogonal_ if name.startswith("weight_hh") else nn.init.xavier_uniform_)(parameter)


class ConvBiLstmModel(NetworkModel[ConvBiLstmSettings, ConvBiLstmWeights]):
    weights_type = ConvBiLstmWeights

    def network(self, dimension: int) -> nn.Module:
        return ConvBiLstm(self.settings, dimension)

    def fit(self, inputs: Inputs, split: Split) -> Fit[ConvBiLstmWeights]:
        fit = self.fit_network(inputs, collate_vectors(inputs), split)
        return Fit(ConvBiLstmWeights(fit.weights), fit.curves)

    def predict(self, weights: ConvBiLstmWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        return self.predict_network(weights.network, inputs, collate_vectors(inputs), rows)


MODEL = ConvBiLstmModel
