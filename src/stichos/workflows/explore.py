"""Look at a set of texts that have no roles."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stichos.corpus.files import as_saved, decode, read_bytes
from stichos.corpus.listing import group_in_title, grouped_entries
from stichos.corpus.members import Corpus, Member, load_members
from stichos.errors import StichosError, about
from stichos.progress import Progress
from stichos.storage import as_unicode, digest
from stichos.text.tokenise import words_of
from stichos.workflows.config import ExploreConfig
from stichos.workflows.job import prepare_job, start_job

if TYPE_CHECKING:
    from stichos.report.results import Results

_LISTS = (".csv", ".tsv", ".xlsx", ".yaml", ".yml")


def run(config: ExploreConfig, progress: Progress) -> Results:
    prepare_job(config)
    corpus = config.corpus
    if bool(corpus.path) == bool(corpus.frequencies):
        raise StichosError("Say where the texts are, as corpus.path=FOLDER, or else give corpus.frequencies=FILE.")
    path = as_saved(Path(str(corpus.path or corpus.frequencies)).expanduser())
    name = as_unicode(corpus.name or (Path(os.path.normpath(path.absolute())).name if path.is_dir() else path.stem))
    config = config.model_copy(update={"corpus": corpus.model_copy(update={"name": name})})
    if corpus.frequencies or path.name == "table_with_frequencies.txt":
        return _run_on_table(path, config, progress)
    if path.is_file() and path.suffix.lower() not in _LISTS:
        raise StichosError(
            f"{path} is one file. Give corpus.path a folder of texts, or a CSV, .xlsx or YAML list of them. "
            "A table of frequencies is given as corpus.frequencies."
        )
    problems: list[str] = []
    entries = grouped_entries(path, config.language.encodings, problems)
    members = load_members(entries, config.language, config.layer, problems, progress)
    if problems:
        raise StichosError(*problems)
    return run_on(members, config, progress)


def run_on(members: Sequence[Member], config: ExploreConfig, progress: Progress) -> Results:
    """Each member's `author` is its group."""
    from stichos.explore.exploration import explore
    from stichos.report.exploration import exploration_results
    from stichos.report.methods import exploration_methods
    from stichos.report.results import edition_table

    corpus = Corpus(str(config.corpus.name), config.language, list(members)).without_footers()
    stop_list = _stop_list(config)
    fingerprints = {member.document.title: member.fingerprint for member in corpus.members}
    fingerprints |= {"the stop list": digest(sorted(stop_list))} if stop_list else {}
    with start_job("explore", f"{corpus.name} explore", config, fingerprints, progress) as job:
        found = explore(corpus.members, config, stop_list, config.compute, progress)
        account = exploration_methods(found, config, config.language, len(stop_list))
        results = exploration_results(found, config, corpus.name, corpus.documents, account)
        if config.language.name == "generic":
            results.context["findings"].insert(
                0, "No language= was given, so no spelling was levelled, such as u and v."
            )
        used = [member for member in corpus.members if member.document.title not in found.left_out]
        results.tables["editions"] = edition_table(used, config.report.edition)
        return job.deliver(results, dict(results.summary))


def _run_on_table(path: Path, config: ExploreConfig, progress: Progress) -> Results:
    from stichos.explore.exploration import explore_table
    from stichos.explore.stylo import read_table
    from stichos.report.exploration import exploration_results
    from stichos.report.methods import exploration_methods
    from stichos.report.results import credited

    if config.features != "words" or config.size > 1 or config.sample_length or config.zeta:
        raise StichosError("features, ngram, sample_length and zeta need the texts, and a table has only frequencies.")
    with about(path):
        table = read_table(path, config.language.encodings or ("cp1252",))
    name, stop_list = str(config.corpus.name), _stop_list(config)
    table = table[[not stop_list & {feature, *words_of(feature, config.language)} for feature in table.index]]
    fingerprints = {path.name: digest(table.to_dict("split"))}
    with start_job("explore", f"{name} explore", config, fingerprints, progress) as job:
        found = explore_table(
            table, [group_in_title(title) or "" for title in table.columns], config, config.compute, progress
        )
        results = exploration_results(found, config, name, [], exploration_methods(found, config, None, len(stop_list)))
        inputs = [{"title": title, "file": path} for title in found.texts.title]
        results.tables["editions"] = credited(inputs, config.report.edition)
        return job.deliver(results, dict(results.summary))


def _stop_list(config: ExploreConfig) -> set[str]:
    """Words are normalised as the texts are. Tags and lemmas are taken as they are typed."""
    listed = config.stop_list or ()
    if isinstance(listed, str):
        with about(f"stop_list={listed}"):
            text = decode(read_bytes(as_saved(Path(listed).expanduser())), config.language.encodings)
        listed = tuple(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    items = [
        item.strip('"') for line in listed for item in as_unicode(line).replace(",", " ").replace(";", " ").split()
    ]
    if config.layer != "word":
        return set(items)
    return {word for item in items for word in words_of(item, config.language)}
