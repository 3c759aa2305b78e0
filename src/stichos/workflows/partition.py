"""Test a hypothesised partition, or explore a text that has none."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from stichos.corpus.document import Document
from stichos.corpus.downloads import is_built_in
from stichos.corpus.labels import UNLABELLED, Labels, read_labels
from stichos.corpus.load import load_document, require_layers, select_range
from stichos.errors import StichosError
from stichos.partition.analysis import analyse, scored_verses
from stichos.partition.grid import grid_layers, require_room, run_grid
from stichos.progress import Progress
from stichos.storage import as_unicode, digest
from stichos.workflows.config import PartitionConfig
from stichos.workflows.job import start_job

if TYPE_CHECKING:
    from stichos.report.results import Results


def load(config: PartitionConfig) -> tuple[Document, Labels | None]:
    corpus = config.corpus
    try:
        whole = load_document(corpus.text, config.language, form=corpus.format)
        document = select_range(whole, corpus.range)
        require_layers(document, config.grid.layer or [])
    except StichosError as error:
        raise StichosError(*(f"{corpus.text}: {problem}" for problem in error.args)) from error
    scored_verses(document, None)
    return document, read_labels(
        corpus, document.refs, whole.refs, config.language.encodings
    ) if corpus.labels else None


def run(config: PartitionConfig, progress: Progress) -> "Results":
    progress.stage("Reading the text")
    return run_on(*load(config), config, progress)


def run_on(document: Document, labels: Labels | None, config: PartitionConfig, progress: Progress) -> "Results":
    from stichos.report.partition import partition_results

    corpus, grid = config.corpus, config.grid
    name = as_unicode(corpus.name or Path(corpus.text).stem)
    config = config.model_copy(update={"corpus": corpus.model_copy(update={"name": name})})
    kept = np.ones(len(document.refs), bool)
    if corpus.labelled_only:
        if labels is None:
            raise StichosError("corpus.labelled_only needs labels. Give corpus.labels, or leave the setting out.")
        scored_verses(document, labels)
        kept = labels.classes != UNLABELLED
        document, labels = document.select(kept.nonzero()[0].tolist()), replace(labels, classes=labels.classes[kept])
    scored, classes = scored_verses(document, labels), None if labels is None else labels.classes
    require_room(document, grid)
    fingerprints = {name: document.fingerprint()} | ({} if labels is None else {"labels": digest(vars(labels))})
    with start_job("partition", f"{name} partition", config, fingerprints, progress) as job:
        progress.stage("Clustering", len(grid_layers(document, grid)) * len(grid.ngram) * len(grid.window))
        cells = []
        for cell in run_grid(document, scored, grid, config.seed, config.compute, len(labels.names) if labels else 2):
            cells.append(cell)
            if job.run:  # while the workers go on
                title = f"{name} {cell.layer} n={cell.ngram} w={cell.window}"
                job.run.log_child(title, "cell", cell.settings | {"corpus": name}, cell.accuracies(classes))
            progress.advance()
        progress.stage("Testing the result")
        partition = analyse(document, labels, kept, cells, grid, config.seed)
        # A built-in credit is for the built-in file, not for one that has been swapped in.
        credits = [
            credit for key, credit in corpus.credits.items() if is_built_in(str(getattr(corpus, key, "github:")))
        ]
        results = partition_results(partition, name, grid, credits or [f"The text of {Path(corpus.text).name}."])
        job.deliver(results, partition.metrics)
    return results
