"""Train, report, track and register a study."""

import functools
from typing import TYPE_CHECKING

from stichos import cache
from stichos.corpus.members import Corpus, survey_corpus, with_library
from stichos.errors import StichosError
from stichos.features.embedding.settings import ContextualSettings, PretrainedSettings, gensim_version
from stichos.models.settings import NetworkSettings
from stichos.parallel import RESUME
from stichos.progress import Progress
from stichos.workflows.config import LIBRARY, TrainConfig
from stichos.workflows.job import prepare_job, start_job

if TYPE_CHECKING:
    from stichos.report.results import Results
    from stichos.tracking.runs import Run
    from stichos.verification.study import SeedReport, Study


def survey(config: TrainConfig, progress: Progress) -> tuple[Corpus, list[str]]:
    model = config.model
    corpus, problems = survey_corpus(config.corpus, config.language, model.layer, model.sequence_length, progress)
    try:
        _require_vectors(config)
    except StichosError as error:
        problems += error.args
    return with_library(corpus, config.library, problems, progress), problems


def run(config: TrainConfig, progress: Progress) -> Results:
    prepare_training(config)
    corpus, problems = survey(config, progress)
    if problems:
        raise StichosError(*problems)
    return run_on(corpus, config, progress)


def run_on(corpus: Corpus, config: TrainConfig, progress: Progress) -> Results:
    """The corpus has been checked for `side_problems`."""
    prepare_training(config)
    if config.model.reads_vectors and isinstance(config.embedding, ContextualSettings):
        from stichos.features.embedding.contextual import pin

        pin(config.embedding, config.compute)  # a mistyped name fails now
    _require_vectors(config)
    try:
        return _run_and_store(corpus, config, progress)
    except (KeyboardInterrupt, OSError) as error:
        error.add_note(RESUME)
        raise


def _require_vectors(config: TrainConfig) -> None:
    if config.model.reads_vectors and isinstance(config.embedding, PretrainedSettings):
        config.embedding.file()
    if config.model.reads_vectors and config.embedding.kind == "trained":
        gensim_version()


def prepare_training(config: TrainConfig) -> None:
    """Only the slow imports are named, as each new name starts the workers' server again."""
    for_networks = ["stichos.models.worker_imports"] * isinstance(config.model, NetworkSettings)
    prepare_job(config, "stichos.validation.seeds", *for_networks, *["sklearn.svm"] * (config.model.kind == "linear"))


def _run_and_store(corpus: Corpus, config: TrainConfig, progress: Progress) -> Results:
    from stichos.explore.overview import overview
    from stichos.report.results import edition_table
    from stichos.report.study import study_results
    from stichos.verification.library import library_fingerprint
    from stichos.verification.study import run_study

    if config.tracking.enabled:
        from stichos.tracking import registry

    config = config.with_seeds_for(len(corpus.candidates))
    config = config.model_copy(update={"corpus": config.corpus.model_copy(update={"name": corpus.name})})
    parts = [corpus.name, config.model.name, config.embedding.name if config.model.reads_vectors else ""]
    name = " ".join(filter(None, [*parts, "paper" if config.protocol == "paper" else ""]))
    fingerprints = {f"{member.document.title} ({member.role})": member.fingerprint for member in corpus.members}
    if corpus.library:
        fingerprints[LIBRARY] = library_fingerprint(corpus)
    with start_job("train", name, config, fingerprints, progress) as job:
        if job.run and config.tracking.register_model:
            registry.check_name(job.run.store, corpus.name)
        log_seed = functools.partial(_log_seed, job.run, name, corpus, config) if job.run else None
        study = run_study(corpus, config.design, config.compute, progress, log_seed)
        results = study_results(study, overview(corpus, config.model, config.seed) if corpus.candidates else None)
        results.tables["editions"] = edition_table(corpus.members, config.report.edition)
        metrics = {key: value for key, value in results.summary.items() if isinstance(value, int | float)}
        results.summary["model_uri"] = None
        if job.run:
            progress.stage("Storing the model")
            table = study.attribution.table
            for column in ("score", "log10_lr"):
                metrics |= _by_document(corpus, column, dict(zip(table.document, table[column], strict=True)))
            results.summary["model_uri"] = registry.log_ensemble(job.run, study.ensemble)
        results = job.deliver(results, metrics)
    # Only a run that has finished, with its results in place, may register a version or move an alias.
    if job.run and config.tracking.register_model:
        description = " ".join([_description(study), *results.context["findings"]])
        results.summary["model_uri"] = registry.register(job.run, study.ensemble, description, config.tracking.alias)
        job.amend(results)
    cache.discard(study.cache_entries)
    return results


def _log_seed(parent: Run, name: str, corpus: Corpus, config: TrainConfig, report: SeedReport) -> None:
    params: dict[str, object] = {"seed": report.seed, "model": config.model.name, "corpus": corpus.name}
    if corpus.candidates:
        params["candidate"], name = report.candidate, f"{name} {report.candidate}"
    metrics: dict[str, float | list[float]] = {
        **report.curves,
        **report.metrics,
        **_by_document(corpus, "score", report.scores),
    }
    parent.log_child(f"seed {report.seed} {name}", "seed", params, metrics)


def _by_document(corpus: Corpus, column: str, values: dict[str, float]) -> dict[str, float]:
    """A document has the same key in the study's run and in each seed's."""
    from stichos.tracking.runs import metric_keys

    titles = (member.document.title for member in sorted(corpus.members, key=lambda m: m.role != "questioned"))
    keys = metric_keys(column, titles)
    return {keys[title]: value for title, value in values.items()}


def _description(study: Study) -> str:
    known = [member.document for member in study.corpus.members if member.role != "questioned"]
    return (
        f"Model {study.design.model.name}, trained on {len(known)} known documents of the corpus '{study.corpus.name}' "
        f"({sum(document.words for document in known):,} words, language {study.corpus.language.name})."
    )
