"""What every model does: tell an author's segments (0) from other people's (1)."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from stichos.errors import StichosError
from stichos.features.inputs import Inputs
from stichos.models.settings import MODEL_KINDS, CommonSettings, ModelSettings
from stichos.parallel import Compute


@dataclass(frozen=True)
class Split:
    """The rows of the inputs that one seed may learn from. All else is held out, and must play no part in a fit."""

    seed: int
    train: np.ndarray  # a row may recur, where the classes are balanced by repeating
    validation: np.ndarray
    labels: np.ndarray  # of every row: 0 for the author, 1 for others, -1 if held out
    documents: np.ndarray  # of every row


@dataclass(frozen=True)
class Fit[Weights]:
    weights: Weights
    curves: dict[str, list[float]] = field(default_factory=dict)  # a value for each epoch


class Model[SettingsType: CommonSettings, Weights](ABC):
    """Holds settings and no state. What it learns is a `weights_type`: a dataclass of arrays and JSON values."""

    weights_type: ClassVar[type]
    seeds_at_once = 1  # the most splits that `fit_many` is given

    def __init__(self, settings: SettingsType, compute: Compute) -> None:
        self.settings = settings
        self.compute = compute

    @abstractmethod
    def fit(self, inputs: Inputs, split: Split) -> Fit[Weights]: ...

    @abstractmethod
    def predict(self, weights: Weights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        """Each row's margin: above zero means not the author. The inputs may have another vocabulary than the fit's."""

    def fit_many(self, inputs: Inputs, splits: Sequence[Split]) -> Iterator[Fit[Weights]]:
        """Override to share work or to batch. Each result must be what `fit` gives for its split alone."""
        return (self.fit(inputs, split) for split in splits)

    def most_workers(self) -> int | None:
        """A limit on how many workers this machine should run at once, besides its cores."""
        return None

    def environment(self) -> list[str]:
        """What decides a fit besides its inputs, split, settings and code: a library's version, or the device."""
        return []


def model_class(kind: str) -> type[Model]:
    """The model in the module that a `kind` names."""
    if kind not in MODEL_KINDS:
        raise StichosError(f"This Stichos has no model of the kind '{kind}'. Use the one that trained the model.")
    return importlib.import_module(f"stichos.models.{kind}").MODEL


def build_model(settings: ModelSettings, compute: Compute) -> Model:
    return model_class(settings.kind)(settings, compute)


def balanced_accuracy(labels: np.ndarray, called_other: np.ndarray) -> float:
    """The mean over the classes of the share that was called rightly. A call is 0 or 1, or a share of votes."""
    return float(np.mean([1 - abs(called_other[labels == label].mean() - label) for label in np.unique(labels)]))


def row_weights(split: Split, rows: np.ndarray, levelling: float) -> np.ndarray:
    """Weights that average one and give both classes the same total.

    A document of n rows weighs n ** (1 - levelling) in its class: by its length at 0, and like any other at 1.
    """
    labels, documents = split.labels[rows], split.documents[rows]
    weights = np.bincount(documents)[documents] ** -float(levelling)
    return (weights * len(rows) / (2 * np.bincount(labels, weights)[labels])).astype(np.float32)
