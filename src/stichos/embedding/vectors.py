"""The interface of embeddings, and the vectors that they give to a network."""

import importlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from stichos.embedding.settings import EmbeddingSettings
from stichos.errors import StichosError
from stichos.progress import Progress
from stichos.storage import Data
from stichos.text.language import Language
from stichos.text.segments import Segments

MIN_COVERAGE = 0.1
_SAMPLE_SEGMENTS = 2000


@dataclass(frozen=True)
class Vectors:
    table: np.ndarray | Path  # a path is an .npy file, to be memory-mapped
    rows: np.ndarray  # (segments, words): each word's row of the table
    coverage: float  # the share of words that the embedding knows


class Embedding(Protocol):
    """What each module named by a `kind` offers."""

    def learn(self, settings: Any, segments: Segments, language: Language, progress: Progress) -> Data:
        """All that `embed` needs, for this text or any other."""

    def embed(self, state: Data, segments: Segments, progress: Progress) -> Vectors: ...


def learn_vectors(
    settings: EmbeddingSettings, segments: Segments, language: Language, progress: Progress
) -> tuple[Data, Data]:
    """Returns what to store with a model, and the inputs of a network for these segments."""
    state = _module(settings.kind).learn(settings, segments, language, progress) | {"kind": settings.kind}
    inputs = vector_inputs(state, segments, progress)
    require_coverage(inputs, settings.name)
    rows = inputs["rows"][:: max(1, len(segments) // _SAMPLE_SEGMENTS)]
    sample = open_table(inputs)[rows.ravel()].astype(np.float32)
    standard = {"mean": sample.mean(0), "scale": 1 / np.maximum(sample.std(0), np.float32(1e-6))}
    return state | standard, inputs | standard


def vector_inputs(state: Data, segments: Segments, progress: Progress) -> Data:
    vectors = _module(state["kind"]).embed(state, segments, progress)
    return {
        "table": str(vectors.table) if isinstance(vectors.table, Path) else vectors.table,
        "rows": vectors.rows,
        "coverage": vectors.coverage,
        "mean": state.get("mean"),
        "scale": state.get("scale"),
    }


def require_coverage(inputs: Data, name: str) -> None:
    if inputs["coverage"] < MIN_COVERAGE:
        raise StichosError(
            f"The embedding '{name}' knows only {inputs['coverage']:.0%} of the words of these texts. "
            "Choose one for their language, or use embedding=fasttext, which learns from the texts themselves."
        )


def open_table(inputs: Data) -> np.ndarray:
    return np.load(inputs["table"], mmap_mode="r") if isinstance(inputs["table"], str) else inputs["table"]


def _module(kind: str) -> Embedding:
    return importlib.import_module(f"stichos.embedding.{kind}")
