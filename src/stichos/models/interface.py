"""What every model does: tell an author's segments (0) from other people's (1)."""

import importlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from stichos.models.settings import CommonSettings, ModelSettings
from stichos.parallel import Compute
from stichos.storage import Data
from stichos.text.segments import Segments

SettingsType = TypeVar("SettingsType", bound=CommonSettings)


@dataclass(frozen=True)
class Lesson:
    """The rows that one seed may learn from. `labels` and `documents` cover all segments."""

    train: np.ndarray
    validation: np.ndarray
    labels: np.ndarray
    documents: np.ndarray


@dataclass(frozen=True)
class Fit:
    weights: Data
    curves: dict[str, list[float]] = field(default_factory=dict)  # a value for each epoch


class Model(ABC, Generic[SettingsType]):
    """Holds settings and no state: all that is learnt is plain data, passed in and out.

    `inputs` is what `features` returns, with the embedding's under "vectors" for a model that reads vectors.
    """

    def __init__(self, settings: SettingsType, compute: Compute) -> None:
        self.settings = settings
        self.compute = compute

    def most_workers(self) -> int | None:
        """A limit on how many seeds this machine should train at once, besides its cores."""
        return None

    def choose_features(self, known: Segments) -> Data:
        """What all seeds share, chosen without labels."""
        return {}

    def features(self, chosen: Data, segments: Segments) -> Data:
        return {}

    @abstractmethod
    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit: ...

    @abstractmethod
    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        """Each row's margin: above zero means not the author."""


def build_model(settings: ModelSettings, compute: Compute) -> Model:
    """The model in the module that its `kind` names."""
    return importlib.import_module(f"stichos.models.{settings.kind}").MODEL(settings, compute)


def balanced_accuracy(labels: np.ndarray, called_other: np.ndarray) -> float:
    """The mean over the classes of the share that was called rightly. A call is 0 or 1, or a share of votes."""
    return float(np.mean([1 - abs(called_other[labels == label].mean() - label) for label in np.unique(labels)]))


def row_weights(lesson: Lesson, rows: np.ndarray, levelling: float) -> np.ndarray:
    """Weights that average one and give both classes the same total.

    A document of n rows weighs n ** (1 - levelling) in its class: by its length at 0, and like any other at 1.
    """
    labels, documents = lesson.labels[rows], lesson.documents[rows]
    weights = np.bincount(documents)[documents] ** -float(levelling)
    return (weights * len(rows) / (2 * np.bincount(labels, weights)[labels])).astype(np.float32)
