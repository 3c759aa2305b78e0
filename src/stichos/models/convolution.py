"""A same-padded convolution over time, in far fewer matrix products than the definition takes.

A transform turns the convolution into products of single matrices. For 25 words, the Fourier transform leaves 46 of
them in place of 300 under a kernel of 12, and Winograd's 35 in place of 75 under a kernel of 3. Both are exact up to
rounding.
"""

import functools

import numpy as np
import torch
from torch import Tensor, nn

_LONGEST_TRANSFORM = 64  # the transform's own cost grows with the square of the length
_SHORT_KERNEL = 3
_WINOGRAD_POINTS = np.array([0, 1, -1, 0.5, -0.5, 2, -2])


@functools.cache
def _factors(length: int, kernel: int) -> tuple[Tensor, ...]:
    """Real matrices with `convolution(x, w) = out @ ((of_input @ x) * (of_kernel @ w))`.

    Where `of_input` has several times the rows of `of_kernel`, each of the latter serves that many in a row.
    """
    matrices = _winograd(length, kernel) if kernel <= _SHORT_KERNEL else _fourier(length, kernel)
    with torch.inference_mode(False):  # cached tensors must also serve training
        return tuple(torch.tensor(matrix, dtype=torch.float32) for matrix in matrices)


def _winograd(length: int, kernel: int) -> tuple[np.ndarray, ...]:
    """Each tile of outputs is a product of polynomials, found from its values at seven points."""
    points = len(_WINOGRAD_POINTS)
    powers, tile = np.vander(_WINOGRAD_POINTS, increasing=True), points - kernel + 1
    starts = range(0, length, tile)
    windows = np.array([np.eye(points, length, start - (kernel - 1) // 2) for start in starts])
    places = np.array([np.eye(tile, length, start) for start in starts])
    of_input, out = (np.linalg.inv(powers).T @ windows), (powers[:, :tile] @ places)  # (tiles, points, length)
    return of_input.swapaxes(0, 1).reshape(-1, length), powers[:, :kernel], out.swapaxes(0, 1).reshape(-1, length).T


def _fourier(length: int, kernel: int) -> tuple[np.ndarray, ...]:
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
    return of_input, of_kernel, out.T


class TimeConvolution(nn.Module):
    """(time, batch, inputs) to (time, batch, outputs)."""

    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__()
        bound = (6 / (kernel * (inputs + outputs))) ** 0.5  # Glorot, as in Keras
        self.weight = nn.Parameter(torch.empty(kernel, inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        if not x.is_cpu or len(x) > _LONGEST_TRANSFORM:
            return self.directly(x)
        too_coarse = len(self.weight) <= _SHORT_KERNEL and torch.is_autocast_enabled("cpu")  # Winograd's, in bf16
        return self.by_unfolding(x) if too_coarse else self.by_transform(x)

    def directly(self, x: Tensor) -> Tensor:
        kernel = len(self.weight)
        padded = nn.functional.pad(x.permute(1, 2, 0), ((kernel - 1) // 2, kernel // 2))
        return nn.functional.conv1d(padded, self.weight.permute(2, 1, 0), self.bias).permute(2, 0, 1)

    def by_unfolding(self, x: Tensor) -> Tensor:
        """Each word beside its neighbours, in one matrix product."""
        kernel = len(self.weight)
        x = x.to(torch.get_autocast_dtype("cpu")) if torch.is_autocast_enabled("cpu") else x  # before it is copied
        padded = nn.functional.pad(x, (0, 0, 0, 0, (kernel - 1) // 2, kernel // 2))
        unfolded = torch.cat([padded[lag : lag + len(x)] for lag in range(kernel)], 2)
        return torch.addmm(self.bias, unfolded.flatten(0, 1), self.weight.flatten(0, 1)).unflatten(0, x.shape[:2])

    def by_transform(self, x: Tensor) -> Tensor:
        length, batch, inputs = x.shape
        of_input, of_kernel, out = _factors(length, len(self.weight))
        products = torch.bmm(
            (of_input @ x.flatten(1)).view(len(of_kernel), -1, inputs),
            (of_kernel @ self.weight.flatten(1)).view(len(of_kernel), inputs, -1),
        )
        y = (out @ products.view(len(of_input), -1)).view(length, batch, -1)
        return y + self.bias.to(y.dtype)
