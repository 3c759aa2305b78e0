"""Weighted sums of rows of a trainable table, as `embedding_bag` gives them.

On a CPU its gradient sorts the rows' numbers, and takes ten times as long as SciPy's sparse product.
"""

from typing import Any

import torch
from scipy import sparse
from torch import Tensor, nn


def sum_bags(table: Tensor, ids: Tensor, weights: Tensor, edges: Tensor) -> Tensor:
    """Bag i has the items from edges[i] to edges[i + 1]."""
    if not table.is_cpu:
        return sum_bags_directly(table, ids, weights, edges)
    bags = sparse.csr_array((weights.numpy(), ids.numpy(), edges.numpy()), shape=(len(edges) - 1, len(table)))
    return _SparseProduct.apply(bags, table)


def sum_bags_directly(table: Tensor, ids: Tensor, weights: Tensor, edges: Tensor) -> Tensor:
    options: dict[str, Any] = {"mode": "sum", "per_sample_weights": weights, "include_last_offset": True}
    return nn.functional.embedding_bag(ids, table, edges, **options)


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, bags: sparse.csr_array, table: Tensor) -> Tensor:
        context.bags = bags
        return torch.from_numpy(bags @ table.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, torch.from_numpy(context.bags.T @ gradient.numpy())
