"""Test a hypothesised partition, or explore a text that has none."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from stichos.corpus.document import Document
from stichos.corpus.labels import UNLABELLED, Labels
from stichos.errors import StichosError
from stichos.partition.analysis import analyse, scored_verses
from stichos.partition.grid import grid_layers, require_room, run_grid
from stichos.partition.hands.direct import compare_parts
from stichos.progress import Progress
from stichos.workflows.config import PartitionConfig
from stichos.workflows.job import prepare_job, start_job
from stichos.workflows.one_text import as_member, credits_of, fingerprints, load_labels, load_text, named, reference_for

if TYPE_CHECKING:
    from stichos.report.results import Results


def load(config: PartitionConfig) -> tuple[Document, Labels | None]:
    document, all_refs = load_text(config, config.grid.layer or [])
    scored_verses(document, None)
    return document, load_labels(config, document, all_refs)


def run(config: PartitionConfig, progress: Progress) -> Results:
    prepare_job(config, "stichos.partition.grid")
    progress.stage("Reading the text")
    return run_on(*load(config), config, progress)


def run_on(document: Document, labels: Labels | None, config: PartitionConfig, progress: Progress) -> Results:
    from stichos.report.methods import partition_methods
    from stichos.report.partition import partition_results
    from stichos.report.results import edition_table

    config = config.model_copy(update={"corpus": named(config.corpus)})
    corpus, grid, name = config.corpus, config.grid, str(config.corpus.name)
    kept = np.ones(len(document.refs), bool)
    if corpus.labelled_only:
        if labels is None:
            raise StichosError("corpus.labelled_only needs labels. Give corpus.labels, or leave the setting out.")
        scored_verses(document, labels)
        kept = labels.classes != UNLABELLED
        document, labels = document.select(kept.nonzero()[0].tolist()), replace(labels, classes=labels.classes[kept])
    scored, classes = scored_verses(document, labels), None if labels is None else labels.classes
    require_room(document, grid)
    reference = None if labels is None else reference_for(document, config, progress)
    with start_job(
        "partition", f"{name} partition", config, fingerprints(name, document, labels, reference), progress
    ) as job:
        progress.stage("Clustering", len(grid_layers(document, grid)) * len(grid.ngram) * len(grid.window))
        cells = []
        for cell in run_grid(document, scored, grid, config.seed, config.compute, len(labels.names) if labels else 2):
            cells.append(cell)
            if job.run:  # while the workers go on
                title = f"{cell.layer} n={cell.ngram} w={cell.window} {name}"
                metrics = cell.accuracies(classes)
                metrics["accuracy"] = metrics.pop("accuracy_mean")  # as its parent calls it, so that one chart has both
                job.run.log_child(title, "cell", cell.settings | {"corpus": name}, metrics)
            progress.advance()
        progress.stage("Testing the result")
        member = as_member(document, corpus)
        partition = analyse(member.document, labels, kept, cells, grid, config.seed)
        direct = None if labels is None or reference is None else compare_parts(document, labels, reference)
        basis = direct.basis if direct else ""
        account = partition_methods(partition, member.document.title, config.language, grid, config.seed, basis)
        results = partition_results(partition, direct, name, grid, credits_of(corpus), account)
        results.tables["editions"] = edition_table([member], config.report.edition)
        return job.deliver(results, partition.metrics | (direct.metrics if direct else {}))
