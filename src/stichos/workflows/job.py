"""What all jobs share: an output folder, and an MLflow run if tracking is on."""

import platform
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING

import stichos
from stichos.parallel import Compute, prepare_workers
from stichos.progress import Progress
from stichos.storage import Json, digest, write_json
from stichos.tracking.settings import server_uri
from stichos.workflows.config import IN_MEMORY, JobConfig, input_paths
from stichos.workflows.output import Output

if TYPE_CHECKING:
    from stichos.report.results import Results
    from stichos.tracking.runs import Run

_LIBRARIES = ("torch", "lightning", "numpy", "scikit-learn", "gensim", "mlflow")
_FOR_FIGURES = ("stichos.report.images", "matplotlib.backends.backend_pdf", "fontTools.subset")
_NOT_PARAMETERS = ("corpus.documents", "corpus.credits", "corpus.class_names", "language.", "compute.job")


@dataclass(frozen=True)
class Job:
    stored: Json  # config.json: all that it takes to run the job again
    output: Output | None
    run: Run | None
    progress: Progress
    keeps_texts: bool = False
    sends_texts: bool = False  # to a tracking server
    compute: Compute = Compute(workers=1)  # noqa: RUF009 (it is frozen)

    def deliver(self, results: Results, metrics: Mapping[str, float]) -> Results:
        """Returns the results as they were stored."""
        results = results if self.keeps_texts else results.without_texts()
        results.summary = {"run_id": self.run.id if self.run else None} | results.summary
        results.context["from_files"] = IN_MEMORY not in input_paths(self.stored.get("config", {}))
        self.progress.stage("Writing the report")
        if self.output or self.run:
            results.draw(self.compute)

        def write(own: Results, folder: Path) -> None:
            write_json(folder / "config.json", self.stored)
            own.write(folder)

        if self.run:
            self.run.log({}, metrics)
        self._store(results, write, lambda own: own.file_names(), amending=False)
        return results

    def amend(self, results: Results) -> None:
        """After a change to the summary."""
        self._store(results, type(results).write_summary, lambda _: ["report.html", "summary.json"], amending=True)

    def _store(
        self,
        results: Results,
        write: Callable[[Results, Path], None],
        names: Callable[[Results], list[str]],
        amending: bool,
    ) -> None:
        if self.output:
            for name in self.output.publish(lambda folder: write(results, folder), amending):
                self.progress.note(f"A file that Stichos did not write as it stands was kept, as {name}.")
        if not self.run:
            return
        logged = results.without_texts() if server_uri() and not self.sends_texts else results
        if self.output and logged is results:
            self.run.log_files(self.output.folder, names(results))
        else:
            with tempfile.TemporaryDirectory() as scratch:
                write(logged, Path(scratch))
                self.run.log_files(Path(scratch), names(logged))
        report = self.output.folder.resolve() / "report.html" if self.output else None
        self.run.describe(results.answer, report, results.summary.get("model_uri"))


def prepare_job(config: JobConfig, *modules: str) -> bool:
    """Have workers ready that have imported these modules, and what draws the figures if any are stored."""
    wanted = [*modules, *_FOR_FIGURES * bool(config.out is not None or config.tracking.enabled)]
    return bool(wanted) and prepare_workers(wanted, config.compute)


@contextmanager
def start_job(
    kind: str, name: str, config: JobConfig, fingerprints: Mapping[str, str], progress: Progress
) -> Iterator[Job]:
    """`fingerprints` has a digest for each input, by title."""
    output = None
    if config.out is not None:
        # Results that were made to be shared must not get the texts back unasked.
        key = digest(kind, config.result_settings(), fingerprints, *["without texts"] * (not config.report.texts))
        output = Output(Path(config.out), kind, key, config.overwrite)
        output.prepare()
    versions = {"stichos": stichos.__version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):  # gensim is optional
            versions[library] = version(library)
    stored = {"kind": kind, "folder": str(Path.cwd()), "config": config.model_dump(mode="json")}
    stored |= {"fingerprints": dict(fingerprints), "versions": versions}
    with ExitStack() as stack:
        run = None
        if config.tracking.enabled:
            progress.stage("Opening the MLflow store")
            from stichos.tracking import runs, store
            from stichos.tracking.names import distinct_name

            opened = store.open_store(config.tracking, may_be_read_only=kind == "evaluate")
            if opened.is_read_only:
                progress.note("The store is read-only, so this run is not logged.")
            else:
                runs.close_abandoned_runs(opened)
                params = _parameters(config) | {"corpus.fingerprint": digest(stored["fingerprints"])}
                name, tags = distinct_name(opened, name, params)
                tags |= {f"version.{library}": number for library, number in versions.items()}
                run = stack.enter_context(runs.start_run(opened, name, kind, tags))
                run.log(params, {})
                corpus = str(params.get("corpus", "texts"))
                run.log_dataset(corpus, digest(stored["fingerprints"]), {"inputs": len(fingerprints)})
                run.log_config(stored)
        yield Job(stored, output, run, progress, config.report.texts, config.tracking.send_texts, config.compute)


def _parameters(config: JobConfig) -> dict[str, object]:
    """Each group also stands under its bare name, as it is typed on the command line."""
    from stichos.tracking.runs import flatten

    settings = config.result_settings()
    groups = {
        group: value["name"] for group, value in settings.items() if isinstance(value, dict) and value.get("name")
    }
    return groups | {key: value for key, value in flatten(settings).items() if not key.startswith(_NOT_PARAMETERS)}
