"""A same-padded convolution over time, computed through the discrete Fourier transform.

A segment is short and the kernels are long, so the transform saves most of the arithmetic: 25 words under a kernel of
12 need 46 matrix products in place of 300. The result is exact up to rounding.
"""

import functools

import numpy as np
import torch
from torch import Tensor, nn

_LONGEST_TRANSFORM = 64  # the transform's own cost grows with the square of the length


@functools.cache
def _fourier_factors(length: int, kernel: int) -> tuple[Tensor, ...]:
    """Real matrices with `convolution(x, w) = out @ ((of_input @ x) * (of_kernel @ w))`."""
    period = length + kernel // 2  # whatever wraps around falls into the padding
    time, lag = np.arange(length), (kernel - 1) // 2 - np.arange(kernel)
    products = []
    for frequency in range(period // 2 + 1):
        x, w = (np.exp(-2j * np.pi * frequency * steps / period) for steps in (time, lag))
        if 2 * frequency % period == 0:
            products.append((x.real, w.real, x.real / period))
        else:  # a complex product in three real ones (Gauss)
            cos, sin = 2 * x.real / period, 2 * x.imag / period
            products += [
                (x.real, w.real, cos - sin),
                (x.imag, w.imag, -cos - sin),
                (x.real + x.imag, w.real + w.imag, sin),
            ]
    of_input, of_kernel, out = (np.array(rows) for rows in zip(*products, strict=True))
    with torch.inference_mode(False):  # cached tensors must also serve training
        return tuple(torch.tensor(matrix, dtype=torch.float32) for matrix in (of_input, of_kernel, out.T))


class TimeConvolution(nn.Module):
    """(time, batch, inputs) to (time, batch, outputs)."""

    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__()
        bound = (6 / (kernel * (inputs + outputs))) ** 0.5  # Glorot, as in Keras
        self.weight = nn.Parameter(torch.empty(kernel, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        return self.by_transform(x) if x.is_cpu and len(x) <= _LONGEST_TRANSFORM else self.directly(x)

    def directly(self, x: Tensor) -> Tensor:
        kernel = len(self.weight)
        padded = nn.functional.pad(x.permute(1, 2, 0), ((kernel - 1) // 2, kernel // 2))
        return nn.functional.conv1d(padded, self.weight.permute(2, 1, 0), self.bias).permute(2, 0, 1)

    def by_transform(self, x: Tensor) -> Tensor:
        length, batch, inputs = x.shape
        of_input, of_kernel, out = _fourier_factors(length, len(self.weight))
        products = torch.bmm(
            (of_input @ x.flatten(1)).view(len(of_input), batch, inputs),
            (of_kernel @ self.weight.flatten(1)).view(len(of_kernel), inputs, -1),
        )
        y = (out @ products.flatten(1)).view(length, batch, -1)
        return y + self.bias.to(y.dtype)
