"""Find how many hands wrote a text, and where they change."""

from typing import TYPE_CHECKING

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.errors import StichosError
from stichos.partition.hands.division import divide, require_length
from stichos.progress import Progress
from stichos.workflows.config import DivideConfig
from stichos.workflows.job import start_job
from stichos.workflows.one_text import as_member, credits_of, fingerprints, load_labels, load_text, named, reference_for

if TYPE_CHECKING:
    from stichos.report.results import Results


def run(config: DivideConfig, progress: Progress) -> Results:
    progress.stage("Reading the text")
    document, all_refs = load_text(config, [config.layer or "word"])
    return run_on(document, load_labels(config, document, all_refs), config, progress)


def run_on(document: Document, labels: Labels | None, config: DivideConfig, progress: Progress) -> Results:
    """The labels are only compared with the result."""
    from stichos.partition.hands.description import describe
    from stichos.report.division import division_results
    from stichos.report.methods import LAYERS, division_methods
    from stichos.report.results import edition_table

    if config.corpus.labelled_only:
        raise StichosError("corpus.labelled_only is for `stichos sweep`. To divide a part, give corpus.range.")
    require_length(document)
    config = config.model_copy(update={"corpus": named(config.corpus)})
    name, reference = str(config.corpus.name), reference_for(document, config, progress)
    with start_job("divide", f"{name} hands", config, fingerprints(name, document, labels, reference), progress) as job:
        progress.stage("Looking for changes of hand")
        division = divide(document, reference.works, config.hands, config.layer)
        description = describe(document, division, labels)
        member, lemmas = as_member(document, config.corpus), " and their lemmas" * ("lemma" in document.layers)
        read = LAYERS[config.layer] if config.layer else f"words{lemmas}"
        account = division_methods(
            division, member.document.title, config.language, read, reference.basis(document.words)
        )
        results = division_results(
            member.document, division, description, reference, name, credits_of(config.corpus), account
        )
        results.tables["editions"] = edition_table([member], config.report.edition)
        return job.deliver(results, description.metrics)
