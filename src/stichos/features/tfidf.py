"""Sublinear tf-idf with rows of unit length, as scikit-learn computes it.

Its TfidfTransformer takes twice as long on a cell of the grid, and importing it would add half a second to each of
the grid's workers and to `evaluate`. It also cannot silence a column that training never saw.
"""

import numpy as np
from scipy import sparse


def sublinear(counts: np.ndarray) -> np.ndarray:
    return 1 + np.log(counts)


def smoothed_idf(seen: np.ndarray, rows: int) -> np.ndarray:
    """log((1 + rows) / (1 + seen)) + 1, and zero for a column that no row has."""
    return np.where(seen > 0, np.log((1 + rows) / (1 + seen)) + 1, 0).astype(np.float32)


def inverse_frequencies(rows: sparse.csr_array) -> np.ndarray:
    return smoothed_idf(np.bincount(rows.indices, minlength=rows.shape[1]), rows.shape[0])


def weighted(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of tf-idf at unit length."""
    data = counts.data * idf[counts.indices]
    squares = sparse.csr_array((data * data, counts.indices, counts.indptr), shape=counts.shape)
    data /= np.repeat(np.sqrt(np.maximum(squares.sum(1), 1e-12)), np.diff(counts.indptr))
    return sparse.csr_array((data, counts.indices, counts.indptr), shape=counts.shape)
