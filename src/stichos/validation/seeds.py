"""Fit the seeds of a study, in whichever processes or jobs, and save each as it finishes."""

import functools
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from stichos import cache, storage
from stichos.features.inputs import Inputs
from stichos.models.interface import Fit, Model
from stichos.parallel import default_workers, run_tasks
from stichos.progress import Progress
from stichos.validation.folds import Fold

# These reach a fit only through its inputs and its fold, if at all.
_NOT_READ_BY_A_FIT = {"name", "chunk_length", "function_words", "function_word_count"}


@dataclass(frozen=True)
class StudyInputs:
    known: Inputs
    questioned: Inputs | None


@dataclass(frozen=True)
class SavedFit[Weights]:
    fit: Fit[Weights]
    held_out_margins: np.ndarray
    seconds: float


@dataclass(frozen=True)
class SeedResult:
    fold: Fold
    saved: SavedFit[Any]
    questioned_margins: np.ndarray
    cache_entry: Path  # to be discarded once the study is stored


@dataclass(frozen=True)
class _Task:
    fold: Fold
    fit_file: Path
    questioned_file: Path  # apart from the fit, which does not depend on what is asked


def fit_seeds(model: Model, inputs: StudyInputs, folds: Sequence[Fold], progress: Progress) -> Generator[SeedResult]:
    """Yield each seed as it finishes, beginning with any that a stopped run left."""
    tasks, compute = _tasks(model, inputs, folds), model.compute
    if compute.engine == "local" and compute.workers is None and (most := model.most_workers()):
        compute = compute.model_copy(update={"workers": min(most, default_workers())})
    study = cache.entry("seeds", [str(task.fit_file) for task in tasks])
    inputs_file = study.with_name(f"inputs-{study.name}-{tasks[0].questioned_file.name}")
    # A second command with the same seeds waits here, then finds them done.
    with FileLock(f"{study}.lock"):
        fitted = [cache.is_sound(task.fit_file) for task in tasks]
        if any(fitted):
            progress.note(f"Resuming: {sum(fitted)} of {len(tasks)} seeds were already trained.")
        done = [is_fit and cache.is_sound(task.questioned_file) for task, is_fit in zip(tasks, fitted, strict=True)]
        yield from _results(model, inputs, [task for task, is_done in zip(tasks, done, strict=True) if is_done])
        if all(done):
            return
        batches = _batches(
            [task for task, is_done in zip(tasks, done, strict=True) if not is_done], model.seeds_at_once
        )
        progress.stage(f"Training {model.settings.name}", done.count(False))
        storage.save(inputs_file, inputs)
        work = [(number, model, inputs_file, batch) for number, batch in enumerate(batches)]
        try:
            with closing(run_tasks(_work, work, compute)) as finished:
                for number in finished:
                    for result in _results(model, inputs, batches[number]):
                        yield result
                        progress.advance()
        finally:
            _read_inputs.cache_clear()
            inputs_file.unlink()


def _tasks(model: Model, inputs: StudyInputs, folds: Sequence[Fold]) -> list[_Task]:
    """A seed's entry in the cache is named by all that decides its fit, and by nothing else."""
    shared = storage.digest(
        inputs.known,
        model.settings.model_dump(exclude=_NOT_READ_BY_A_FIT),
        [*model.environment(), version("numpy"), version("scipy")],
        cache.code_version("features", "models", "validation"),
    )
    questioned = f"questioned-{storage.digest(inputs.questioned)}.npz"
    entries = [cache.entry("seeds", shared, fold.split, fold.held_out, fold.unmasked) for fold in folds]
    return [
        _Task(fold, entry / f"seed-{fold.split.seed}.npz", entry / questioned)
        for fold, entry in zip(folds, entries, strict=True)
    ]


def _batches(tasks: Sequence[_Task], size: int) -> list[list[_Task]]:
    """Seeds that are fitted together read the same inputs, and so must mask the same words."""
    runs = [list(run) for _, run in groupby(tasks, lambda task: task.fold.unmasked)]
    return [run[start : start + size] for run in runs for start in range(0, len(run), size)]


def _work(number: int, model: Model, inputs_file: Path, tasks: Sequence[_Task]) -> int:
    """A worker leaves its results in the cache, so that they outlive the command."""
    list(_results(model, _read_inputs(inputs_file), tasks))
    return number


def _results(model: Model, inputs: StudyInputs, tasks: Sequence[_Task]) -> Iterator[SeedResult]:
    """From the cache, after computing whatever it lacks."""
    kind: Any = SavedFit[model.weights_type]  # type: ignore[name-defined]
    for batch in _batches(tasks, model.seeds_at_once):
        saved = {task.fit_file: cache.read(task.fit_file, kind) for task in batch}
        if missing := [task for task in batch if saved[task.fit_file] is None]:
            known, started = inputs.known.masked(batch[0].fold.unmasked), time.perf_counter()
            for task, fit in zip(missing, model.fit_many(known, [task.fold.split for task in missing]), strict=True):
                margins = predict(model, fit.weights, known, task.fold.held_out)
                saved[task.fit_file] = SavedFit(fit, margins, time.perf_counter() - started)
                cache.write(task.fit_file, saved[task.fit_file])
                started = time.perf_counter()
        for task in batch:
            own: Any = saved[task.fit_file]
            score = functools.partial(predict_all, model, own.fit.weights, inputs.questioned, task.fold.unmasked)
            yield SeedResult(
                task.fold, own, cache.cached(task.questioned_file, np.ndarray, score), task.fit_file.parent
            )


def predict[Weights](model: Model[Any, Weights], weights: Weights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
    return np.asarray(model.predict(weights, inputs, rows) if len(rows) else [], np.float32)


def predict_all[Weights](
    model: Model[Any, Weights], weights: Weights, inputs: Inputs | None, unmasked: list[str] | None
) -> np.ndarray:
    if inputs is None:
        return np.zeros(0, np.float32)
    return predict(model, weights, inputs.masked(unmasked), np.arange(len(inputs.segments)))


@functools.lru_cache(maxsize=1)
def _read_inputs(path: Path) -> StudyInputs:
    """A worker reads the inputs once for all its seeds. The path names their content."""
    return storage.load(path, StudyInputs)
