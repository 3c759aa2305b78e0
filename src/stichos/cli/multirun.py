"""Run a sweep through any of Hydra's launchers, then gather its jobs."""

import functools
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from stichos import cache
from stichos.cli.jobs import kind_of, launch, run_job
from stichos.errors import StichosError
from stichos.parallel import default_workers, outside_this_job
from stichos.processes import exit_with
from stichos.storage import digest
from stichos.workflows.composing import literal, plain_values
from stichos.workflows.output import Output, new_name

if TYPE_CHECKING:
    from stichos.report.results import Results


def run_sweep(command: str, flags: list[str], overrides: list[str]) -> None:
    from stichos.cli import terminal
    from stichos.tracking.settings import Tracking
    from stichos.workflows.sweep import gather

    folder = cache.cache_folder() / "sweeps" / new_name("sweep")
    key = digest(command, sorted(o for o in overrides if not o.startswith(("hydra", "compute", "overwrite"))))
    task = functools.partial(_sweep_job, command, folder, key, Path.cwd(), os.getpid())
    try:
        with outside_this_job() if any("launcher=submitit" in one for one in overrides) else nullcontext():
            launch(command, task, flags, [*overrides, f"hydra.sweep.dir={literal(str(folder))}"])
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
    cache.discard([folder])


def _sweep_job(command: str, folder: Path, key: str, start: Path, starter: int, config: DictConfig) -> None:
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

    def work() -> Results:
        print(f"\nJob {job.num}: {' '.join(record['overrides'])}")
        Output(root, "sweep", key, config.overwrite).check()
        values = plain_values(config)
        values["out"] = str(root / str(job.num))
        if "n_jobs" in launcher and values["compute"]["workers"] is None:  # joblib's jobs share this machine's cores
            values["compute"]["workers"] = max(1, default_workers() // launcher.n_jobs) if launcher.n_jobs > 0 else 1
        return run_job(kind_of(command, values, record["overrides"]), values)

    if failure := run_recorded(folder, job.num, record, work).get("error"):
        print(f"Job {job.num} failed: {failure}", file=sys.stderr)
