"""Stichos: who wrote an old text, and how far to trust the answer."""

from stichos.errors import StichosError
lazy from stichos.api import (
    delta_distances,
    divide_text,
    explore_texts,
    read_text,
    run_partition,
    run_study,
    score_texts,
)

__version__ = "0.2.0"
__all__ = [
    "StichosError",
    "delta_distances",
    "divide_text",
    "explore_texts",
    "read_text",
    "run_partition",
    "run_study",
    "score_texts",
]
