"""Stichos: who wrote an old text, and how far to trust the answer."""

from typing import TYPE_CHECKING, Any

from stichos.errors import StichosError

if TYPE_CHECKING:
    from stichos.api import (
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


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that importing any one module stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'stichos' has no attribute '{name}'")
    from stichos import api

    return getattr(api, name)
