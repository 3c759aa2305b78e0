"""Score new texts with a stored model."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stichos.corpus.listing import questioned_entries
from stichos.corpus.members import Member, load_members
from stichos.errors import StichosError
from stichos.parallel import in_a_worker
from stichos.progress import Progress
from stichos.storage import digest
from stichos.workflows.config import IN_A_STORE, MODEL, EvaluateConfig
from stichos.workflows.job import prepare_job, start_job

if TYPE_CHECKING:
    from stichos.report.results import Results
    from stichos.verification.ensemble import Ensemble

_FOR_SCORING = ("stichos.verification.ensemble", "torch")
_FEW_WORDS = 20_000  # are scored on one thread in less time than PyTorch takes to import


def load_model(config: EvaluateConfig) -> tuple[Ensemble, str]:
    from stichos.tracking.pyfunc import read_ensemble
    from stichos.tracking.registry import fetch_ensemble
    from stichos.tracking.store import open_existing_store

    if config.model_uri.startswith(IN_A_STORE):
        return fetch_ensemble(open_existing_store(config.tracking), config.model_uri)
    return read_ensemble(Path(config.model_uri).expanduser()), config.model_uri


def run(config: EvaluateConfig, progress: Progress) -> Results:
    path = Path(config.texts).expanduser()
    if not path.exists():
        raise StichosError(f"{path}: there is no such file or folder. Check texts=.")
    has_workers = prepare_job(config, *_FOR_SCORING)
    progress.stage("Loading the model")
    ensemble, uri = load_model(config)
    problems: list[str] = []
    members = load_members(questioned_entries(path), ensemble.language, ensemble.design.model.layer, problems, progress)
    if problems:
        raise StichosError(*problems)
    words = sum(member.document.words for member in members)
    has_network = bool(ensemble.classifiers) and ensemble.design.model.reads_vectors
    is_quick = has_network and words <= _FEW_WORDS and ensemble.design.embedding.kind != "contextual"
    return run_on(members, ensemble, uri, config, progress, by_a_worker=has_workers and is_quick)


def run_on(
    members: Sequence[Member],
    ensemble: Ensemble,
    uri: str,
    config: EvaluateConfig,
    progress: Progress,
    by_a_worker: bool = False,
) -> Results:
    """A worker has imported PyTorch while this process imported MLflow."""
    from stichos.report.results import edition_table
    from stichos.report.study import attribution_results
    from stichos.tracking.runs import metric_keys

    config, documents = config.model_copy(update={"model_uri": uri}), [member.document for member in members]
    fingerprints = {document.title: document.fingerprint() for document in documents} | {MODEL: digest(ensemble)}
    with start_job("evaluate", f"{ensemble.name} on {Path(config.texts).name}", config, fingerprints, progress) as job:
        if by_a_worker:
            progress.stage("Scoring")
            attribution = in_a_worker(ensemble.score, (documents, config.compute), config.compute)
        else:
            attribution = ensemble.score(documents, config.compute, progress)
        results = attribution_results(attribution, ensemble, documents, {"model_uri": uri})
        results.tables["editions"] = edition_table(members, config.report.edition)
        table = attribution.table
        metrics = {
            key: value
            for column in ("score", "log10_lr")
            for key, value in zip(metric_keys(column, table.document).values(), table[column], strict=True)
        }
        return job.deliver(results, metrics)
