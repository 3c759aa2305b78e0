"""Fit on a PAN training folder, and answer a test folder."""

from pathlib import Path

from stichos.corpus.pan import read_problems
from stichos.progress import Progress
from stichos.report.pan import pan_results
from stichos.report.results import Results, credited
from stichos.storage import digest
from stichos.verification.pan import answer
from stichos.workflows.config import PanConfig
from stichos.workflows.job import start_job


def run(config: PanConfig, progress: Progress) -> Results:
    progress.stage("Reading the problems")
    folders = {"train": config.corpus.train, "test": config.corpus.test}
    sets = {
        name: read_problems(Path(folder).expanduser(), config.language.encodings) for name, folder in folders.items()
    }
    fingerprints = {name: digest([vars(problem) for problem in problems]) for name, problems in sets.items()}
    with start_job("pan", f"pan {config.language.name}", config, fingerprints, progress) as job:
        answers = answer(sets["train"], sets["test"], config.seed, progress)
        results = pan_results(sets["train"], sets["test"], answers, config.seed)
        inputs = [
            {"title": f"{name} problems", "file": folders[name], "fingerprint": fingerprints[name]} for name in sets
        ]
        results.tables["editions"] = credited(inputs, config.report.edition)
        return job.deliver(results, dict(results.summary))
