"""The Hydra applications: train, inspect, evaluate and sweep."""

import functools
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hydra
import regex
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from stichos import cache
from stichos.cli.arguments import is_multirun, literal, prepare
from stichos.cli.composing import explained, plain_values
from stichos.errors import StichosError
from stichos.settings import CONF
from stichos.storage import digest
from stichos.workflows.config import SCHEMAS, TrainConfig, checked, job_kind
from stichos.workflows.output import Output, new_name

if TYPE_CHECKING:
    from stichos.report.results import Results


def run(command: str, arguments: list[str]) -> None:
    flags, overrides = prepare(arguments, command)
    _refuse_hidden_configs(flags)
    if is_multirun(flags) and command != "inspect":
        _sweep(command, flags, overrides)
        return
    # The job runs after Hydra has returned, so that Hydra adds nothing to its messages.
    composed = []
    _launch(command, lambda config: composed.append(plain_values(config)), flags, overrides)
    for values in composed:  # none after --help or --cfg
        if command == "inspect":
            from stichos.cli.inspect import inspect

            job_kind("train", values)
            inspect(checked(TrainConfig, values))
        else:
            run_job(_kind(command, values, overrides), values)


def _launch(command: str, task: Callable[[DictConfig], None], flags: list[str], overrides: list[str]) -> None:
    def hydra_task(config: DictConfig) -> None:
        task(config)

    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, and the message can be ours
    sys.argv = [f"stichos {command}", *overrides, *flags]
    with explained():
        hydra.main(str(CONF), "train" if command == "inspect" else command, version_base="1.3")(hydra_task)()


def run_job(kind: str, values: dict[str, Any], **options: Any) -> "Results":
    """Check the settings, run the job and show its results."""
    config = checked(SCHEMAS[kind], values)
    if config.out is None:
        name = (values.get("corpus") or {}).get("name") or kind
        config = config.model_copy(update={"out": str(Path("outputs", new_name(name)))})

    from stichos.cli import terminal

    with terminal.TerminalProgress() as progress:
        workflow = import_module(f"stichos.workflows.{kind}")
        results = workflow.run(config, progress, **options if isinstance(config, TrainConfig) else {})
    terminal.show(results, Path(str(config.out)), config.tracking)
    return results


def _kind(command: str, values: dict[str, Any], overrides: list[str]) -> str:
    """The kind of job. A setting that is typed but has no effect on it would mislead, and is refused."""
    kind = job_kind(command, values)
    for override in overrides:
        key = regex.match(r"[+~]*(\w*)", override)[1]
        if key not in SCHEMAS[kind].model_fields and any(key in schema.model_fields for schema in SCHEMAS.values()):
            hints = {"grid": " A study's layer is swept with grid.model.layer.", "language": " The model has its own."}
            raise StichosError(
                f"The setting '{key}' has no effect on this job ({kind}). Leave it out.{hints.get(key, '')}"
            )
    return kind


def _sweep(command: str, flags: list[str], overrides: list[str]) -> None:
    from stichos.cli import terminal
    from stichos.tracking.settings import Tracking
    from stichos.workflows.sweep import gather

    folder = cache.cache_folder() / "sweeps" / new_name("sweep")
    key = digest(command, sorted(o for o in overrides if not o.startswith(("hydra", "compute", "overwrite"))))
    task = functools.partial(_sweep_job, command, folder, key, Path.cwd(), os.getpid())
    try:
        _launch(command, task, flags, [*overrides, f"hydra.sweep.dir={literal(str(folder))}"])
    except Exception as error:  # the launcher failed, or lost a job: what has finished is still worth gathering
        if not any(folder.glob("job-*.json")):
            raise
        failures = [f"The launcher failed: {error}"]
    else:
        failures = []
    if not any(folder.glob("job-*.json")):  # --help
        return
    with terminal.TerminalProgress() as progress:
        results, out = gather(folder, key, progress)
    terminal.show(results, out, Tracking(**results.context["tracking"]))
    settings = results.tables["settings"]
    failures += [
        f"The job {job.setting} failed: {job.error}" for job in settings[settings.status == "failed"].itertuples()
    ]
    if failures:
        raise StichosError(*failures)
    cache.discard(folder)


def _sweep_job(command: str, folder: Path, key: str, start: Path, starter: int, config: DictConfig) -> None:
    from stichos.parallel import default_workers, exit_with
    from stichos.workflows.sweep import run_recorded

    os.chdir(start)
    job, launcher = HydraConfig.get().job, HydraConfig.get().launcher
    root = Path(config.out or Path("outputs", folder.name))
    record: dict[str, Any] = {
        "overrides": list(HydraConfig.get().overrides.task),
        "root": str(root),
        "overwrite": config.overwrite,
    }
    record["tracking"] = OmegaConf.to_container(config.tracking, resolve=True)
    if "n_jobs" in launcher and os.getpid() != starter:
        exit_with(starter)

    def work(when_done: Callable[[Path], None]) -> "Results":
        print(f"\nJob {job.num}: {' '.join(record['overrides'])}")
        Output(root, key, config.overwrite).check()
        values = plain_values(config)
        values["out"] = str(root / str(job.num))
        if "n_jobs" in launcher and values["compute"]["workers"] is None:  # joblib's jobs share this machine's cores
            values["compute"]["workers"] = max(1, default_workers() // launcher.n_jobs) if launcher.n_jobs > 0 else 1
        return run_job(_kind(command, values, record["overrides"]), values, when_done=when_done)

    if failure := run_recorded(folder, job.num, record, work).get("error"):
        print(f"Job {job.num} failed: {failure}", file=sys.stderr)


def _refuse_hidden_configs(flags: list[str]) -> None:
    words = [part for flag in flags for part in (flag.split("=", 1) if flag.startswith("-") else [flag])]
    for flag, folder in zip(words, map(Path, words[1:]), strict=False):
        for path in folder.rglob("*.yaml") if flag in ("--config-dir", "-cd") else ():
            if (CONF / path.relative_to(folder)).exists() and folder.resolve() != CONF:
                raise StichosError(
                    f"{path} has the name of a built-in config, which Hydra would use instead. Rename it."
                )
