"""Train one seed, in whichever process or job, and save it at once."""

import functools
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stichos import cache
from stichos.attribution.splits import Split
from stichos.models.interface import build_model
from stichos.models.settings import ModelSettings
from stichos.parallel import Compute
from stichos.storage import Data, load_data, save_data


@dataclass(frozen=True)
class SeedResult:
    contrast: str
    seed: int
    weights: Data
    curves: dict[str, list[float]]
    rows: np.ndarray
    margins: np.ndarray  # of those rows
    seconds: float


def train_seed(
    path: Path, inputs_file: Path, settings: ModelSettings, compute: Compute, split: Split, contrast: str, seed: int
) -> Path:
    def build(scratch: Path) -> None:
        model, inputs = build_model(settings, compute), read_inputs(inputs_file)
        started = time.perf_counter()
        fit = model.fit(inputs, split.lesson, seed)
        margins = model.predict(fit.weights, inputs, split.scored) if len(split.scored) else np.zeros(0)
        seconds = time.perf_counter() - started
        save_data(scratch, vars(SeedResult(contrast, seed, fit.weights, fit.curves, split.scored, margins, seconds)))

    return cache.cached_file(path, build)


def load_seed(path: Path) -> SeedResult:
    return SeedResult(**load_data(path))


@functools.lru_cache(maxsize=1)
def read_inputs(path: Path) -> Data:
    """A worker reads the inputs once for all its seeds. The path names their content."""
    return load_data(path)
