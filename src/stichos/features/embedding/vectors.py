"""The vectors that an embedding gives to a network."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Lookup:
    table: np.ndarray | str  # a string names an .npy file, to be memory-mapped
    rows: np.ndarray  # (segments, words): each word's row of the table
    coverage: float  # the share of words that the embedding knows

    def open_table(self) -> np.ndarray:
        return np.load(self.table, mmap_mode="r") if isinstance(self.table, str) else self.table


@dataclass(frozen=True)
class Vectors(Lookup):
    """A network reads (vector - mean) x scale."""

    mean: np.ndarray
    scale: np.ndarray
