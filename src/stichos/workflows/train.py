"""Train, report, track and register a study."""

import functools
from typing import TYPE_CHECKING

from stichos import cache
from stichos.corpus.load import Corpus, survey_corpus, with_library
from stichos.errors import StichosError
from stichos.features.embedding.settings import PretrainedSettings
from stichos.progress import Progress
from stichos.workflows.config import LIBRARY, TrainConfig
from stichos.workflows.job import start_job

if TYPE_CHECKING:
    from stichos.report.results import Results
    from stichos.tracking.runs import Run
    from stichos.verification.study import SeedReport, Study

_EXAMPLE_WORDS = 250


def survey(config: TrainConfig, progress: Progress) -> tuple[Corpus, list[str]]:
    model = config.model
    corpus, problems = survey_corpus(config.corpus, config.language, model.layer, model.sequence_length, progress)
    if model.reads_vectors and isinstance(config.embedding, PretrainedSettings):
        try:
            config.embedding.file()
        except StichosError as error:
            problems += error.args
    return with_library(corpus, config.library, problems, progress), problems


def run(config: TrainConfig, progress: Progress) -> "Results":
    corpus, problems = survey(config, progress)
    if problems:
        raise StichosError(*problems)
    return run_on(corpus, config, progress)


def run_on(corpus: Corpus, config: TrainConfig, progress: Progress) -> "Results":
    """The corpus has been checked for `side_problems`."""
    from stichos.explore.overview import overview
    from stichos.report.study import study_results
    from stichos.verification.library import library_fingerprint
    from stichos.verification.study import run_study

    config = config.model_copy(update={"corpus": config.corpus.model_copy(update={"name": corpus.name})})
    parts = [corpus.name, config.model.name, config.embedding.name if config.model.reads_vectors else ""]
    name = " ".join(filter(None, [*parts, "paper" if config.protocol == "paper" else ""]))
    fingerprints = {f"{member.document.title} ({member.role})": member.fingerprint for member in corpus.members}
    if corpus.library:
        fingerprints[LIBRARY] = library_fingerprint(corpus)
    with start_job("train", name, config, fingerprints, progress) as job:
        log_seed = functools.partial(_log_seed, job.run, name, corpus, config) if job.run else None
        study = run_study(corpus, config.design, config.compute, progress, log_seed)
        results = study_results(study, overview(corpus, config.model, config.seed) if corpus.candidates else None)
        metrics = {key: value for key, value in results.summary.items() if isinstance(value, int | float)}
        results.summary["model_uri"] = None
        if job.run:
            progress.stage("Storing the model")
            table = study.attribution.table
            for column in ("score", "log10_lr"):
                metrics |= _by_document(corpus, column, dict(zip(table.document, table[column], strict=True)))
            results.summary["model_uri"] = _register(job.run, study, results, config)
        job.deliver(results, metrics)
    cache.discard(study.cache_entries)
    return results


def _log_seed(parent: "Run", name: str, corpus: Corpus, config: TrainConfig, report: "SeedReport") -> None:
    params: dict[str, object] = {"seed": report.seed, "model": config.model.name, "corpus": corpus.name}
    if corpus.candidates:
        params["candidate"], name = report.candidate, f"{name} {report.candidate}"
    metrics: dict[str, float | list[float]] = {
        **report.curves,
        **report.metrics,
        **_by_document(corpus, "score", report.scores),
    }
    parent.log_child(f"{name} seed {report.seed}", "seed", params, metrics)


def _by_document(corpus: Corpus, column: str, values: dict[str, float]) -> dict[str, float]:
    """A document has the same key in the study's run and in each seed's."""
    from stichos.tracking.runs import score_keys

    keys = score_keys(member.document.title for member in sorted(corpus.members, key=lambda m: m.role != "questioned"))
    return {keys[title].replace("score", column, 1): value for title, value in values.items()}


def _register(parent: "Run", study: "Study", results: "Results", config: TrainConfig) -> str:
    from stichos.tracking.registry import log_ensemble

    known = [member.document for member in study.corpus.members if member.role != "questioned"]
    longest = max(known, key=lambda document: document.words)
    example = " ".join(longest.excerpt("word", 0, min(_EXAMPLE_WORDS, longest.words)).split())
    corpus = (
        f"Model {config.model.name}, trained on {len(known)} known documents of the corpus '{study.corpus.name}' "
        f"({sum(document.words for document in known):,} words, language {config.language.name})."
    )
    return log_ensemble(
        parent, study.ensemble, example, " ".join([corpus, *results.context["findings"]]), config.tracking
    )
