"""A trained study as plain data: all that it takes to score new texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from stichos.attribution.admission import Admission
from stichos.attribution.calibration import Calibration
from stichos.attribution.segments import cut
from stichos.attribution.settings import Design
from stichos.attribution.verdicts import Attribution, Hearing, attribute, hear
from stichos.corpus.document import Document
from stichos.corpus.load import Member
from stichos.embedding.vectors import require_coverage, vector_inputs
from stichos.models.interface import build_model
from stichos.parallel import Compute
from stichos.progress import SILENT, Progress
from stichos.storage import Data, load_data, save_data
from stichos.text.language import Language


@dataclass(frozen=True)
class Verifier:
    """The seeds of one contrast."""

    name: str
    weights: list[Data]
    calibration: Calibration
    word_weights: Data


@dataclass(frozen=True)
class Ensemble:
    name: str
    author: str | None
    design: Design
    language: Language
    unmasked: list[str] | None
    features: Data
    embedding: Data | None
    verifiers: list[Verifier]
    boundary: float
    admission: Admission

    def score(self, documents: Sequence[Document], compute: Compute, progress: Progress = SILENT) -> Attribution:
        pieces = cut(documents, self.design.model, self.unmasked)
        rows = np.arange(len(pieces.segments))
        margins = np.zeros((len(self.verifiers), self.design.seeds, len(rows)), np.float32)
        if len(rows):
            model = build_model(self.design.model, compute)
            inputs = model.features(self.features, pieces.segments)
            if self.embedding is not None:
                inputs["vectors"] = vector_inputs(self.embedding, pieces.segments, progress)
                require_coverage(inputs["vectors"], self.design.embedding.name)
            progress.stage("Scoring", len(self.verifiers) * self.design.seeds)
            for verifier, own_margins in zip(self.verifiers, margins, strict=True):
                for seed, weights in enumerate(verifier.weights):
                    own_margins[seed] = model.predict(weights, inputs, rows)
                    progress.advance()
        hearings = [
            Hearing(verifier.name, hear(pieces, own_margins), verifier.calibration, verifier.word_weights)
            for verifier, own_margins in zip(self.verifiers, margins, strict=True)
        ]
        members = [Member(document, "questioned") for document in documents]
        return attribute(members, pieces, hearings, self.design, self.admission, self.boundary)

    def save(self, path: Path) -> None:
        verifiers = [vars(verifier) | {"calibration": verifier.calibration.to_data()} for verifier in self.verifiers]
        settings = {"design": self.design.model_dump(), "language": self.language.model_dump()}
        save_data(path, vars(self) | settings | {"verifiers": verifiers, "admission": vars(self.admission)})

    @classmethod
    def load(cls, path: Path) -> Self:
        data = load_data(path)
        verifiers = [
            Verifier(**stored | {"calibration": Calibration.from_data(stored["calibration"])})
            for stored in data["verifiers"]
        ]
        data |= {"design": Design(**data["design"]), "language": Language(**data["language"]), "verifiers": verifiers}
        data["admission"] = Admission(**data["admission"])
        return cls(**data)
