"""Train, report, track and register a study."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from stichos import cache
from stichos.corpus.load import Corpus, survey_corpus
from stichos.embedding.settings import PretrainedSettings
from stichos.errors import StichosError
from stichos.progress import Progress
from stichos.workflows.config import TrainConfig
from stichos.workflows.job import start_job

if TYPE_CHECKING:
    from stichos.attribution.study import Study
    from stichos.report.results import Results
    from stichos.tracking.runs import Run

_EXAMPLE_WORDS = 250


def survey(config: TrainConfig, progress: Progress) -> tuple[Corpus, list[str]]:
    model = config.model
    corpus, problems = survey_corpus(config.corpus, config.language, model.layer, model.sequence_length, progress)
    if model.reads_vectors and isinstance(config.embedding, PretrainedSettings):
        try:
            config.embedding.file()
        except StichosError as error:
            problems += error.args
    return corpus, problems


def run(config: TrainConfig, progress: Progress, when_done: Callable[[Path], None] = cache.discard) -> "Results":
    corpus, problems = survey(config, progress)
    if problems:
        raise StichosError(*problems)
    return run_on(corpus, config, progress, when_done)


def run_on(
    corpus: Corpus, config: TrainConfig, progress: Progress, when_done: Callable[[Path], None] = cache.discard
) -> "Results":
    """`when_done` gets the folder of saved seeds, once the results are safely stored."""
    from stichos.attribution.study import run_study
    from stichos.report.study import study_results

    config = config.model_copy(update={"corpus": config.corpus.model_copy(update={"name": corpus.name})})
    parts = [corpus.name, config.model.name, config.embedding.name if config.model.reads_vectors else ""]
    name = " ".join(filter(None, [*parts, "paper" if config.protocol == "paper" else ""]))
    fingerprints = {f"{m.document.title} ({m.role})": m.document.fingerprint for m in corpus.members}
    with start_job("train", name, config, fingerprints, progress) as job:
        study = run_study(corpus, config.design, config.compute, progress)
        results = study_results(study)
        metrics = {key: value for key, value in results.summary.items() if isinstance(value, int | float)}
        results.summary["model_uri"] = None
        if job.run:
            progress.stage("Logging the seeds and the model")
            metrics |= _log_seeds(job.run, study, name)
            results.summary["model_uri"] = _register(job.run, study, results, config)
        job.deliver(results, metrics)
    when_done(study.work)
    return results


def _log_seeds(parent: "Run", study: "Study", name: str) -> dict[str, float]:
    """Returns the documents' scores, under the keys that the seeds' runs have too."""
    from stichos.tracking.runs import score_keys

    table = study.attribution.table
    keys = score_keys(table.document)
    for record in study.seeds:
        params: dict[str, object] = {"seed": record.seed, "model": study.design.model.name, "corpus": study.corpus.name}
        if study.corpus.candidates:
            params["candidate"] = record.contrast
        scores = {keys[title]: score for title, score in record.scores.items()}
        title = f"{name} {params.get('candidate', '')}".strip()
        parent.log_child(f"{title} seed {record.seed}", "seed", params, {**record.curves, **record.metrics, **scores})
    return {keys[title]: score for title, score in zip(table.document, table.score, strict=True)}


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
