"""What all jobs share: an output folder, and an MLflow run if tracking is on."""

import platform
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import stichos
from stichos.progress import Progress
from stichos.storage import Json, digest, write_json
from stichos.workflows.config import JobConfig
from stichos.workflows.output import Output

if TYPE_CHECKING:
    from stichos.report.results import Results
    from stichos.tracking.runs import Run

_LIBRARIES = ("torch", "lightning", "numpy", "scikit-learn", "gensim", "mlflow")
_NOT_PARAMETERS = ("corpus.documents", "corpus.credits", "corpus.class_names", "language.", "compute.job")


@dataclass(frozen=True)
class Job:
    stored: Json  # config.json: all that it takes to run the job again
    output: Output | None
    run: "Run | None"
    progress: Progress

    def deliver(self, results: "Results", metrics: Mapping[str, float]) -> None:
        """Write the result files, then log them."""
        results.summary = {"run_id": self.run.id if self.run else None} | results.summary
        self.progress.stage("Writing the report")
        with tempfile.TemporaryDirectory() as scratch:
            folder = self.output.folder if self.output else Path(scratch)
            if self.output:
                self.output.claim([*results.file_names(), "config.json"])
                write_json(folder / "config.json", self.stored)
            if self.output or self.run:
                results.write(folder)
            if self.run:
                self.run.log({}, metrics)
                self.run.log_files(folder, results.file_names())


@contextmanager
def start_job(
    kind: str, name: str, config: JobConfig, fingerprints: Mapping[str, str], progress: Progress
) -> Iterator[Job]:
    """`fingerprints` has a digest for each input, by title."""
    output = None
    if config.out is not None:
        output = Output(Path(config.out), digest(kind, config.result_settings(), fingerprints), config.overwrite)
        output.prepare()
    versions = {"stichos": stichos.__version__, "python": platform.python_version()}
    versions |= {library: version(library) for library in _LIBRARIES}
    stored = {"kind": kind, "folder": str(Path.cwd()), "config": config.model_dump(mode="json")}
    stored |= {"fingerprints": dict(fingerprints), "versions": versions}
    with ExitStack() as stack:
        run = None
        if config.tracking.enabled:
            progress.stage("Opening the MLflow store")
            from stichos.tracking import runs, store

            opened = store.open_store(config.tracking)
            runs.close_abandoned_runs(opened)
            tags = {f"version.{library}": number for library, number in versions.items()}
            run = stack.enter_context(runs.start_run(opened, name, kind, tags))
            _describe(run, config, stored)
        yield Job(stored, output, run, progress)


def _describe(run: "Run", config: JobConfig, stored: Json) -> None:
    from stichos.tracking.runs import flatten

    settings = config.result_settings()
    params = {key: value for key, value in flatten(settings).items() if not key.startswith(_NOT_PARAMETERS)}
    # Each group also stands under its bare name, as it is typed on the command line.
    params |= {
        group: value["name"] for group, value in settings.items() if isinstance(value, dict) and value.get("name")
    }
    fingerprints = stored["fingerprints"]
    run.log(params | {"corpus.fingerprint": digest(fingerprints)}, {})
    run.log_dataset(str(params.get("corpus", "texts")), digest(fingerprints), {"inputs": len(fingerprints)})
    run.log_config(stored)
