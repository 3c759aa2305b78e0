"""A trained study: all that it takes to score new texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from stichos import storage
from stichos.corpus.document import Document
from stichos.corpus.footers import without_footer
from stichos.corpus.members import Member
from stichos.features.embedding.learning import Embedding
from stichos.features.inputs import Inputs
from stichos.features.segmentation import segment
from stichos.features.segments import Segments
from stichos.models.interface import build_model, model_class
from stichos.parallel import Compute, one_thread
from stichos.progress import SILENT, Progress
from stichos.text.language import Language
from stichos.validation.scores import DocumentScores, joined, score_table
from stichos.validation.seeds import predict_all
from stichos.validation.settings import Design
from stichos.verification.attribution import Attribution, attribute
from stichos.verification.controls import Controls
from stichos.verification.judging import judge_questioned
from stichos.verification.known_texts import KnownTexts
from stichos.verification.migration import from_format_1
from stichos.verification.verifier import Verifier


@dataclass(frozen=True)
class TrainedSeed[Weights]:
    seed: int
    weights: Weights
    unmasked: list[str] | None
    held_out_documents: list[int]


@dataclass(frozen=True)
class Classifier[Weights]:
    """One author or candidate against the rest."""

    candidate: str
    seeds: list[TrainedSeed[Weights]]
    controls: Controls
    word_weights: dict[str, float]


@dataclass(frozen=True)
class Ensemble[Weights]:
    name: str
    author: str | None
    design: Design
    language: Language
    embedding: Embedding | None
    classifiers: list[Classifier[Weights]]  # none without outsiders
    boundary: float
    known_texts: KnownTexts
    verifier: Verifier | None  # a model of format 1 has none, and gives no verdicts
    footers: tuple[str, ...] = ()  # see corpus/footers.py

    def score(self, documents: Sequence[Document], compute: Compute, progress: Progress = SILENT) -> Attribution:
        documents = [without_footer(document, self.footers) for document in documents]
        texts = segment(documents, self.design.model, self.language if self.design.reads_printed_words else None)
        inputs = model_inputs(texts.segments, self.embedding, compute, progress)
        progress.stage("Scoring", sum(len(classifier.seeds) for classifier in self.classifiers))
        parts = []
        for classifier in self.classifiers:
            model = build_model(self.design.model, compute)
            held_out = [seed.held_out_documents for seed in classifier.seeds]
            may_score = self.known_texts.may_score(texts, range(len(documents)), held_out)
            for seed, rows in zip(classifier.seeds, map(np.flatnonzero, may_score), strict=True):
                margins = predict_all(model, seed.weights, inputs, seed.unmasked)[rows]
                parts.append(score_table(texts, classifier.candidate, seed.seed, rows, margins))
                progress.advance()
        with one_thread():
            judgements = [judge_questioned(one, self.verifier, self.known_texts, self.design.risk) for one in documents]
        return attribute(
            {index: Member(document, "questioned") for index, document in enumerate(documents)},
            dict(enumerate(judgements)),
            texts,
            DocumentScores(joined(parts, texts), texts),
            {classifier.candidate: classifier.controls for classifier in self.classifiers},
            {classifier.candidate: classifier.word_weights for classifier in self.classifiers},
            self.design,
            self.boundary,
        )


def model_inputs(
    segments: Segments, embedding: Embedding | None, compute: Compute, progress: Progress
) -> Inputs | None:
    if not len(segments):
        return None
    segments = segments.select(np.arange(len(segments)))
    return Inputs(segments, embedding.vectors(segments, compute, progress) if embedding else None)


def load_ensemble(path: Path) -> Ensemble[Any]:
    version, plain = storage.load_plain(path)
    weights = model_class(plain["design"]["model"]["kind"]).weights_type
    return storage.typed(from_format_1(plain) if version == 1 else plain, Ensemble[weights])  # type: ignore[valid-type]
