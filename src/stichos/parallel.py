"""Run independent tasks on this machine's cores, or as Slurm jobs."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, contextmanager
from multiprocessing import current_process
from typing import Any, Literal

import psutil
from pydantic import PositiveInt

from stichos.cache import cache_folder
from stichos.errors import StichosError, import_extra
from stichos.processes import run_in_processes, start_server
from stichos.settings import Settings

Precision = Literal["auto", "float32", "bf16"]
RESUME = "Run the same command again: a study goes on from its finished seeds."
_WORKER_BYTES = 900 * 2**20


class Compute(Settings):
    engine: Literal["local", "slurm", "submitit_local"] = "local"
    workers: PositiveInt | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Precision = "auto"
    job: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)


def default_workers() -> int:
    """One for each physical core that this process may use, as far as memory allows."""
    import joblib

    return max(1, min(joblib.cpu_count(only_physical_cores=True), psutil.virtual_memory().available // _WORKER_BYTES))


def prepare_workers(modules: Sequence[str], compute: Compute) -> bool:
    """Begin to import what the coming tasks need, in the background. Returns whether that can be done here."""
    return _has_workers(compute) and start_server(modules)


def in_a_worker[Result](function: Callable[..., Result], task: tuple, compute: Compute) -> Result:
    """Here, if there are none."""
    [result] = _run_in_workers(function, [task], 1) if _has_workers(compute) else [function(*task)]
    return result


def _has_workers(compute: Compute) -> bool:
    return compute.engine == "local" and _local_workers(compute) > 1


def _local_workers(compute: Compute) -> int:
    """A worker of the user's own pool may start no process."""
    return 1 if current_process().daemon else compute.workers or default_workers()


def run_tasks[Result](function: Callable[..., Result], tasks: Sequence[tuple], compute: Compute) -> Generator[Result]:
    """Yield `function(*task)` for each task as it finishes. Each runs on one thread, wherever it runs."""
    workers = min(len(tasks), _local_workers(compute))
    if tasks and compute.engine != "local":
        yield from _run_as_jobs(function, tasks, compute)
    elif workers > 1:
        yield from _run_in_workers(function, tasks, workers)
    else:
        yield from (_run_on_one_thread(function, task) for task in tasks)


def one_thread() -> AbstractContextManager:
    """Sums then repeat exactly, and on small matrices BLAS's threads only get in each other's way."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def _run_in_workers[Result](function: Callable[..., Result], tasks: Sequence[tuple], workers: int) -> Iterator[Result]:
    try:
        yield from run_in_processes(function, tasks, workers)
    except (BrokenExecutor, EOFError, ConnectionError) as error:
        raise StichosError(f"A worker process died. If memory ran out, lower compute.workers. {RESUME}") from error


def _run_on_one_thread[Result](function: Callable[..., Result], task: tuple) -> Result:
    with one_thread():
        return function(*task)


@contextmanager
def outside_this_job() -> Iterator[None]:
    """A Slurm job that is submitted from inside another would inherit its memory, its CPUs and its rank."""
    # submitit also hides the cluster's address and the user's own defaults, which sbatch needs.
    kept = {key: value for key, value in os.environ.items() if key.startswith(("SLURM_CONF", "SLURM_JWT", "SBATCH_"))}
    with import_extra("submitit", "slurm").helpers.clean_env():
        os.environ.update(kept)
        yield


def _run_as_jobs[Result](function: Callable[..., Result], tasks: Sequence[tuple], compute: Compute) -> Iterator[Result]:
    submitit = import_extra("submitit", "slurm")
    folder = cache_folder() / "jobs"
    jobs = []
    try:
        executor = submitit.AutoExecutor(folder, cluster="slurm" if compute.engine == "slurm" else "local")
        executor.update_parameters(name="stichos", slurm_array_parallelism=compute.workers or len(tasks))
        executor.update_parameters(**{key: value for key, value in compute.job.items() if value is not None})
        with outside_this_job():
            jobs = executor.map_array(_run_on_one_thread, [function] * len(tasks), tasks)
        for job in submitit.helpers.as_completed(jobs, poll_frequency=1):
            yield job.result()
    except (RuntimeError, NameError) as error:  # what submitit raises for a failed job and an unknown job setting
        raise StichosError(f"A job failed; its log is in {folder}. {RESUME}", str(error).strip()) from error
    finally:
        for job in jobs:
            if not job.done():
                job.cancel(check=False)
