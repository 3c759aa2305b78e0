"""Run a study: from a corpus to verdicts, and to an ensemble that can score other texts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from stichos import cache
from stichos.attribution.admission import Admission
from stichos.attribution.calibration import Calibration, Control
from stichos.attribution.contrasts import AUTHOR, QUESTIONED, Contrast, by_acquaintance, contrasts, groups_of_side
from stichos.attribution.ensemble import Ensemble, Verifier
from stichos.attribution.evidence import word_weights
from stichos.attribution.overlap import Passage, shared_passages
from stichos.attribution.scores import pool_scatter
from stichos.attribution.seeds import SeedResult, load_seed, read_inputs, train_seed
from stichos.attribution.segments import Cut, cut, function_words
from stichos.attribution.settings import Design
from stichos.attribution.splits import split
from stichos.attribution.verdicts import Attribution, Hearing, attribute, hear
from stichos.corpus.load import Corpus, side_problems
from stichos.embedding.vectors import learn_vectors
from stichos.errors import StichosError
from stichos.models.interface import balanced_accuracy, build_model
from stichos.parallel import Compute, default_workers, run_tasks
from stichos.progress import SILENT, Progress
from stichos.storage import Data, save_data
from stichos.text.segments import Segments


@dataclass(frozen=True)
class SeedRecord:
    contrast: str
    seed: int
    curves: dict[str, list[float]]
    metrics: dict[str, float]
    scores: dict[str, float]  # of the documents that it scored


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    design: Design
    attribution: Attribution
    ensemble: Ensemble
    seeds: list[SeedRecord]
    shared_passages: pd.DataFrame
    metrics: dict[str, float]
    work: Path  # where the finished seeds lie, until the caller has stored the result


def run_study(corpus: Corpus, design: Design, compute: Compute, progress: Progress = SILENT) -> Study:
    settings, documents = design.model, corpus.documents
    if problems := side_problems(corpus.members, settings.layer, settings.sequence_length):
        raise StichosError(*problems)
    known = [member.document for member in corpus.members if member.role != "questioned"]
    unmasked = None
    if settings.function_words:
        unmasked = function_words([document.layers[settings.layer] for document in known], settings.function_word_count)
    pieces = cut(documents, settings, unmasked)
    progress.stage("Looking for shared passages")
    passages = shared_passages(documents)
    questions = contrasts(corpus, pieces, passages)

    progress.stage("Preparing the model's input")
    model = build_model(settings, compute)
    if compute.engine == "local" and compute.workers is None and (most := model.most_workers()):
        compute = compute.model_copy(update={"workers": min(most, default_workers())})
    known_rows = questions[0].sides[pieces.owners] != QUESTIONED
    features = model.choose_features(Segments(pieces.segments.vocabulary, pieces.segments.tokens[known_rows]))
    inputs, embedding = model.features(features, pieces.segments), None
    if settings.reads_vectors:
        embedding, inputs["vectors"] = learn_vectors(design.embedding, pieces.segments, corpus.language, progress)

    # Everything that a seed's result depends on.
    key = [inputs, [document.fingerprint for document in documents], [vars(question) for question in questions]]
    key += [design.model_dump(), compute.device, compute.precision, version("torch"), cache.code_version(".")]
    work = cache.entry("seeds", *key)
    results = list(_train(work, inputs, questions, pieces, passages, design, compute, progress))
    results.sort(key=lambda result: result.seed)

    progress.stage("Weighing the evidence")
    own_results = [[result for result in results if result.contrast == question.name] for question in questions]
    margins = [_margins(own, len(pieces.segments)) for own in own_results]
    hearings = _pooled([_hearing(*pair, pieces, design) for pair in zip(questions, margins, strict=True)])
    admission = Admission.from_known(known)
    attribution = attribute(corpus.members, pieces, hearings, design, admission)
    verifiers = [
        Verifier(hearing.name, [result.weights for result in own], hearing.calibration, hearing.word_weights)
        for hearing, own in zip(hearings, own_results, strict=True)
    ]
    ensemble = Ensemble(
        corpus.name,
        corpus.author,
        design,
        corpus.language,
        unmasked,
        features,
        embedding,
        verifiers,
        attribution.boundary,
        admission,
    )
    records = [
        _record(result, turn, question, hearing, pieces)
        for question, hearing, own in zip(questions, hearings, own_results, strict=True)
        for turn, result in enumerate(own)
    ]
    metrics = _metrics(questions, margins, records, pieces)
    if settings.reads_vectors:
        metrics["embedding_coverage"] = inputs["vectors"]["coverage"]
    return Study(corpus, design, attribution, ensemble, records, _passage_table(corpus, passages), metrics, work)


def _train(
    work: Path,
    inputs: Data,
    questions: Sequence[Contrast],
    pieces: Cut,
    passages: Sequence[Passage],
    design: Design,
    compute: Compute,
    progress: Progress,
) -> Iterator[SeedResult]:
    work.parent.mkdir(parents=True, exist_ok=True)
    # A second command with the same study waits here, then finds the seeds done.
    with FileLock(f"{work}.lock"):
        seeds = {
            work / f"seed-{number}-{seed}.npz": (question, seed)
            for number, question in enumerate(questions)
            for seed in range(design.seed, design.seed + design.seeds)
        }
        done = [path for path in seeds if cache.is_sound(path)]
        if done:
            progress.note(f"Resuming: {len(done)} of {len(seeds)} seeds were already trained.")
        inputs_file = work / "inputs.npz"
        tasks = [
            (
                path,
                inputs_file,
                design.model,
                compute,
                split(question, pieces, passages, design, seed),
                question.name,
                seed,
            )
            for path, (question, seed) in seeds.items()
            if path not in done
        ]
        progress.stage(f"Training {design.model.name}", len(tasks))
        save_data(inputs_file, inputs)
        try:
            for path in chain(done, run_tasks(train_seed, tasks, compute)):
                yield load_seed(path)
                if path not in done:
                    progress.advance()
        finally:
            read_inputs.cache_clear()
            inputs_file.unlink()


def _margins(results: Sequence[SeedResult], rows: int) -> np.ndarray:
    margins = np.full((len(results), rows), np.nan, np.float32)
    for own, result in zip(margins, results, strict=True):
        own[result.rows] = result.margins
    return margins


def _hearing(question: Contrast, margins: np.ndarray, pieces: Cut, design: Design) -> Hearing:
    scores, as_strangers = (hear(pieces, own) for own in by_acquaintance(question, pieces, margins))
    titles = [document.title for document in pieces.documents]
    scored = {index: own for index, own in enumerate(as_strangers) if own is not None}
    held_out = {index: own for index, own in scored.items() if question.sides[index] != QUESTIONED}
    scatter = pool_scatter(
        list((held_out or scored).values()), design.model.chunk_length // design.model.sequence_length
    )
    controls = [
        Control(
            titles[index],
            side := int(question.sides[index]),
            int(question.groups[index]),
            own.share,
            scatter.variance(own),
            whole=len(groups_of_side(question, pieces, side)) > 1,
            one_source=question.one_source[side],
        )
        for index, own in held_out.items()
        if len(pieces.documents[index].layers[design.model.layer]) >= design.model.chunk_length
    ]
    kin = {
        titles[index]: {titles[i] for i in np.flatnonzero(question.groups == question.groups[index])}
        for index in held_out
    }
    with np.errstate(invalid="ignore"):
        mean_margins = np.nansum(margins, 0) / np.isfinite(margins).sum(0)
    return Hearing(
        question.name, scores, Calibration(controls, scatter, design.risk), word_weights(pieces, mean_margins), kin
    )


def _pooled(hearings: list[Hearing]) -> list[Hearing]:
    """Candidates have few books each, so how a held-out book scores for its own author is learnt from all of them."""
    pooled = []
    for hearing in hearings:
        borrowed = [
            replace(control, group=-1 - control.group - number * len(hearing.scores))
            for number, other in enumerate(hearings)
            for control in other.calibration.side(AUTHOR)
            if other is not hearing and control.whole
        ]
        controls = hearing.calibration.controls + borrowed
        pooled.append(replace(hearing, calibration=replace(hearing.calibration, controls=controls)))
    return pooled


def _record(result: SeedResult, turn: int, question: Contrast, hearing: Hearing, pieces: Cut) -> SeedRecord:
    labels = question.sides[pieces.owners[result.rows]]
    known = labels != QUESTIONED
    metrics = {"seconds": result.seconds}
    if known.any():
        metrics["heldout_accuracy"] = balanced_accuracy(labels[known], result.margins[known] > 0)
    scores = {
        document.title: 100 * float(own.seeds[turn])
        for document, own in zip(pieces.documents, hearing.scores, strict=True)
        if own is not None and np.isfinite(own.seeds[turn])
    }
    return SeedRecord(result.contrast, result.seed, result.curves, metrics, scores)


def _metrics(
    questions: Sequence[Contrast], margins: Sequence[np.ndarray], records: Sequence[SeedRecord], pieces: Cut
) -> dict[str, float]:
    accuracies = []
    for question, own in zip(questions, margins, strict=True):
        labels, seeds = question.sides[pieces.owners], np.isfinite(own).sum(0)
        # Every held-out segment counts once, by the share of its seeds that were right.
        held_out = (labels != QUESTIONED) & (seeds > 0)
        if held_out.any():
            votes = (own > 0).sum(0)[held_out] / seeds[held_out]
            accuracies.append(balanced_accuracy(labels[held_out], votes))
    validation = [
        record.curves["validation_accuracy"][-1] for record in records if "validation_accuracy" in record.curves
    ]
    found = {"heldout_accuracy": accuracies, "validation_accuracy": validation}
    return {name: float(np.mean(values)) for name, values in found.items() if values}


def _passage_table(corpus: Corpus, passages: Sequence[Passage]) -> pd.DataFrame:
    rows = []
    for pair in passages:
        row: list[str | int] = []
        for side in pair:
            document = corpus.members[side.document].document
            row += [document.title, document.ref_of("word", side.start), document.ref_of("word", side.stop - 1)]
        opening = corpus.members[pair[0].document].document.excerpt("word", pair[0].start, pair[0].start + 12)
        rows.append([*row, pair[0].stop - pair[0].start, opening])
    columns = ["document", "first_ref", "last_ref", "also_in", "also_first_ref", "also_last_ref", "words", "opening"]
    return pd.DataFrame(rows, columns=columns)
