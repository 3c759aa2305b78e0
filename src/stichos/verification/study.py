"""Run a study, from a corpus to verdicts. `run_study` reads from top to bottom."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stichos.corpus.members import Corpus, Member
from stichos.features.embedding.learning import Embedding, learn_embedding
from stichos.features.inputs import Inputs
from stichos.features.segmentation import Segmentation, function_words, segment
from stichos.models.interface import build_model
from stichos.parallel import Compute, one_thread
from stichos.progress import SILENT, Progress
from stichos.validation.contrasts import make_contrasts
from stichos.validation.folds import Fold, make_fold
from stichos.validation.overlap import passage_table, shared_passages
from stichos.validation.scores import (
    DocumentScores,
    held_out_scores,
    heldout_accuracy,
    joined,
    mean_margins,
    score_table,
)
from stichos.validation.seeds import SeedResult, StudyInputs, fit_seeds
from stichos.validation.settings import Design
from stichos.verification.attribution import Attribution, attribute, confusion_matrix, control_record
from stichos.verification.calibration import Calibration
from stichos.verification.controls import collect_controls
from stichos.verification.ensemble import Classifier, Ensemble, TrainedSeed, model_inputs
from stichos.verification.evidence import word_weights
from stichos.verification.judging import Judgement, judge_control, judge_questioned
from stichos.verification.known_texts import KnownTexts
from stichos.verification.known_works import KnownWork, known_works
from stichos.verification.library import open_library
from stichos.verification.rivals import build_verifier
from stichos.verification.verifier import Verifier


@dataclass(frozen=True)
class SeedReport:
    candidate: str
    seed: int
    curves: dict[str, list[float]]
    metrics: dict[str, float]
    scores: dict[str, float]  # of the documents that it scored, by title


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    design: Design
    scores: pd.DataFrame  # see validation/scores.py
    attribution: Attribution
    ensemble: Ensemble[Any]
    shared_passages: pd.DataFrame
    confusion: pd.DataFrame | None  # among candidates
    metrics: dict[str, float | None]
    cache_entries: list[Path]  # the finished seeds, to be discarded once the result is stored


def run_study(
    corpus: Corpus,
    design: Design,
    compute: Compute,
    progress: Progress = SILENT,
    on_seed: Callable[[SeedReport], None] | None = None,
) -> Study:
    # 1. The texts, in segments.
    members = training_order(corpus.members)
    known = [member for member in members if member.role != "questioned"]
    texts = segment(
        [member.document for member in members], design.model, corpus.language if design.reads_printed_words else None
    )
    progress.stage("Looking for shared passages")
    known_texts, passages = KnownTexts.of(texts.documents[: len(known)]), shared_passages(texts.documents[: len(known)])

    # 2. Verdicts, from the verifier of whole documents. Questioned ones are shown first, and all in the user's order.
    listed = {id(member): place for place, member in enumerate(corpus.members)}
    order = sorted(range(len(members)), key=lambda i: (i < len(known), listed[id(members[i])]))
    shown = {i: members[i] for i in order if i >= len(known) or design.protocol == "controlled"}
    verdicts = functools.cache(lambda: _verdicts(corpus, known_works(known, passages), shown, known_texts, design.risk))

    # 3. The segment model, for the author or each candidate against the rest. It needs outsiders to learn from.
    has_two_sides = any(member.role != "author" for member in known)
    contrasts = make_contrasts(members, corpus.candidates, texts, passages) if has_two_sides else []
    folds = [
        make_fold(contrast, texts, passages, design, seed) for contrast in contrasts for seed in design.seed_numbers
    ]
    embedding, finished, metrics = None, {}, {}
    if folds:
        embedding, inputs = _inputs(texts, texts.starts[len(known)], corpus, design, compute, progress)
        metrics = {"embedding_coverage": inputs.known.vectors.coverage} if inputs.known.vectors else {}
        with closing(fit_seeds(build_model(design.model, compute), inputs, folds, progress)) as results:
            for result, part in _with_scores(results, folds, texts, known_texts, len(known)):
                finished[result.fold.contrast.name, result.fold.split.seed] = result, part
                if on_seed:
                    on_seed(_seed_report(result, part, texts))
                verdicts()  # now, while the workers go on
    seeds = [finished[key][0] for key in sorted(finished)]
    table = joined([finished[key][1] for key in sorted(finished)], texts)

    # 4. All that is read from the table of scores.
    progress.stage("Weighing the evidence")
    verifier, judgements = verdicts()
    scores = DocumentScores(table, texts)
    controls = collect_controls(contrasts, texts, scores)
    # Without held-out rows, only the questioned ones show what the model responds to.
    telling = table[table.held_out] if design.protocol == "controlled" else table
    weights = {name: word_weights(texts, *mean_margins(telling[telling.candidate == name], texts)) for name in controls}
    attribution = attribute(shown, judgements, texts, scores, controls, weights, design)
    if curves := [own for seed in seeds if (own := seed.saved.fit.curves.get("validation_accuracy"))]:
        metrics["validation_accuracy"] = float(np.mean([curve[-1] for curve in curves]))

    # 5. What is kept.
    classifiers = [Classifier(name, list(_seeds(name, seeds)), controls[name], weights[name]) for name in controls]
    boundary = attribution.boundary
    return Study(
        corpus,
        design,
        table,
        attribution,
        Ensemble(
            corpus.name,
            corpus.author,
            design,
            corpus.language,
            embedding,
            classifiers,
            boundary,
            known_texts,
            verifier,
            tuple(corpus.footers),
        ),
        passage_table(corpus.documents),
        confusion_matrix(attribution.table, corpus.candidates) if corpus.candidates else None,
        {"heldout_accuracy": heldout_accuracy(table), **control_record(attribution.table), **metrics},
        [seed.cache_entry for seed in seeds],
    )


def training_order(members: Sequence[Member]) -> list[Member]:
    """Known texts first, in an order that their words decide and the user's listing does not."""
    return sorted(members, key=lambda member: (member.role == "questioned", member.document.words_fingerprint))


def _verdicts(
    corpus: Corpus, works: list[KnownWork], shown: dict[int, Member], known_texts: KnownTexts, risk: float
) -> tuple[Verifier, dict[int, Judgement]]:
    names: dict[str, str | None] = {name: name for name in corpus.candidates} or {"author": corpus.author}
    work_of = {id(document): work for work in works for document in work.documents}
    library, calibration = open_library(corpus), Calibration.built_in(corpus.language.name)
    with one_thread():
        verifier = build_verifier(works, names, library, calibration)
        return verifier, {
            i: judge_questioned(member.document, verifier, known_texts, risk)
            if member.role == "questioned"
            else judge_control(member.document, work_of.get(id(member.document)), verifier, risk)
            for i, member in shown.items()
        }


def _inputs(
    texts: Segmentation, first_questioned: int, corpus: Corpus, design: Design, compute: Compute, progress: Progress
) -> tuple[Embedding | None, StudyInputs]:
    rows = np.arange(len(texts.segments))
    known, embedding = Inputs(texts.segments.select(rows[:first_questioned])), None
    if design.model.reads_vectors:
        # The paper's vectors know every text, so under its protocol ours are trained on the questioned ones too.
        from_all = design.protocol == "paper" and design.embedding.kind != "contextual"
        source = texts.segments.select(rows) if from_all else known.segments
        unmasked = function_words(texts, rows[:first_questioned])
        embedding, vectors = learn_embedding(design.embedding, source, unmasked, corpus.language, compute, progress)
        known = replace(known, vectors=embedding.vectors(known.segments, compute, progress) if from_all else vectors)
    questioned = model_inputs(texts.segments.select(rows[first_questioned:]), embedding, compute, progress)
    return embedding, StudyInputs(known, questioned)


def _with_scores(
    results: Iterable[SeedResult], folds: Sequence[Fold], texts: Segmentation, known_texts: KnownTexts, known: int
) -> Iterator[tuple[SeedResult, pd.DataFrame]]:
    """Each seed with its part of the table of scores. The first `known` documents are the known ones."""
    first = texts.starts[known]
    asked: dict[tuple[str, int], np.ndarray] = {}
    for name in dict.fromkeys(fold.contrast.name for fold in folds):
        own = [fold for fold in folds if fold.contrast.name == name]
        may_score = known_texts.may_score(
            texts, range(known, len(texts.documents)), [f.held_out_documents for f in own]
        )
        asked |= {(name, fold.split.seed): rows[first:] for fold, rows in zip(own, may_score, strict=True)}
    for result in results:
        fold, name, seed = result.fold, result.fold.contrast.name, result.fold.split.seed
        rows = np.flatnonzero(asked[name, seed])
        questioned = score_table(texts, name, seed, first + rows, result.questioned_margins[rows])
        yield result, pd.concat([held_out_scores(texts, fold, result.saved.held_out_margins), questioned])


def _seeds(candidate: str, results: Sequence[SeedResult]) -> Iterator[TrainedSeed[Any]]:
    for result in results:
        if (fold := result.fold).contrast.name == candidate:
            yield TrainedSeed(fold.split.seed, result.saved.fit.weights, fold.unmasked, fold.held_out_documents)


def _seed_report(result: SeedResult, table: pd.DataFrame, texts: Segmentation) -> SeedReport:
    metrics = {"seconds": result.saved.seconds}
    if (accuracy := heldout_accuracy(table)) is not None:
        metrics["heldout_accuracy"] = accuracy
    by_document = table.groupby(["document", "chunk"]).score.mean().groupby("document").mean()
    scores = {texts.documents[index].title: float(score) for index, score in by_document.items()}
    return SeedReport(result.fold.contrast.name, result.fold.split.seed, result.saved.fit.curves, metrics, scores)
