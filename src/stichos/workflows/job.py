"""What all jobs share: an output folder, and an MLflow run if tracking is on."""

import platform
import tempfile
from collections.abc import Callable, Iterator, Mapping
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
        results.summary = {"run_id": self.run.id if self.run else None} | results.summary
        self.progress.stage("Writing the report")

        def write(folder: Path) -> None:
            write_json(folder / "config.json", self.stored)
            results.write(folder)

        if self.run:
            self.run.log({}, metrics)
        self._store(write, results.file_names(), amending=False)

    def amend(self, results: "Results") -> None:
        """After a change to the summary."""
        self._store(results.write_summary, ["report.html", "summary.json"], amending=True)

    def _store(self, write: Callable[[Path], None], names: list[str], amending: bool) -> None:
        if self.output:
            for name in self.output.publish(write, amending):
                self.progress.note(f"A file that Stichos did not write as it stands was kept, as {name}.")
            if self.run:
                self.run.log_files(self.output.folder, names)
        elif self.run:
            with tempfile.TemporaryDirectory() as scratch:
                write(Path(scratch))
                self.run.log_files(Path(scratch), names)


@contextmanager
def start_job(
    kind: str, name: str, config: JobConfig, fingerprints: Mapping[str, str], progress: Progress
) -> Iterator[Job]:
    """`fingerprints` has a digest for each input, by title."""
    output = None
    if config.out is not None:
        output = Output(Path(config.out), kind, digest(kind, config.result_settings(), fingerprints), config.overwrite)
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

            opened = store.open_store(config.tracking, may_be_read_only=kind == "evaluate")
            if opened.is_read_only:
                progress.note("The store is read-only, so this run is not logged.")
            else:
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
