"""Run independent tasks on this machine's cores, or as Slurm jobs."""

import functools
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import AbstractContextManager, contextmanager
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Literal, TypeVar

from pydantic import PositiveInt

from stichos.cache import cache_folder
from stichos.errors import StichosError, import_extra
from stichos.settings import Settings

Result = TypeVar("Result")
Precision = Literal["auto", "float32", "bf16"]
RESUME = "Finished seeds are saved: run the same command again to go on from there."
_WORKER_BYTES = 900 * 2**20
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
# Otherwise glibc hands each step's large tensors back to the system, and faults them in again.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


class Compute(Settings):
    engine: Literal["local", "slurm", "submitit_local"] = "local"
    workers: PositiveInt | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Precision = "auto"
    job: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)


def default_workers() -> int:
    """One for each physical core that this process may use, as far as memory allows."""
    import joblib
    import psutil

    return max(1, min(joblib.cpu_count(only_physical_cores=True), psutil.virtual_memory().available // _WORKER_BYTES))


def run_tasks(function: Callable[..., Result], tasks: Sequence[tuple], compute: Compute) -> Generator[Result]:
    """Yield `function(*task)` for each task as it finishes. Each runs on one thread, wherever it runs."""
    workers = min(len(tasks), compute.workers or default_workers())
    if tasks and compute.engine != "local":
        yield from _run_as_jobs(function, tasks, compute)
    elif workers > 1:
        yield from _run_in_processes(function, tasks, workers)
    else:
        yield from (_run_on_one_thread(function, task) for task in tasks)


def one_thread() -> AbstractContextManager:
    """Sums then repeat exactly, and on small matrices BLAS's threads only get in each other's way."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def _run_on_one_thread(function: Callable[..., Result], task: tuple) -> Result:
    with one_thread():
        return function(*task)


def _run_in_processes(function: Callable[..., Result], tasks: Sequence[tuple], workers: int) -> Iterator[Result]:
    from joblib.externals import loky

    # Workers end when this pipe closes, so also on kill -9. loky's own kill_workers races with its manager thread,
    # which then fails on a task that is queued but forgotten.
    reader, writer = Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_exit_on_close, initargs=(reader,), env=_ONE_THREAD | _KEEP_MEMORY
    )
    try:
        with _stops_deferred(), _interrupts_blocked():
            futures = [pool.submit(function, *task) for task in tasks]
        for future in as_completed(futures):
            yield future.result()
    except loky.BrokenProcessPool as error:
        raise StichosError(f"A worker process died. If memory ran out, lower compute.workers. {RESUME}") from error
    finally:
        writer.close()
        pool.shutdown()
        reader.close()


@contextmanager
def _stops_deferred() -> Iterator[None]:
    """A worker that is launched but never told what to do dies with a traceback.

    Blocking is not enough: another thread would take the signal, and Python would still raise in this one.
    """
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM] if threading.current_thread() is threading.main_thread() else []
    handlers = {number: handler for number in numbers if callable(handler := signal.getsignal(number))}
    for number in handlers:
        signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Workers inherit the block, so that Ctrl-C cannot break into their start. The parent answers it for all."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    resource_tracker.ensure_running()  # now, since starting it lifts the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _exit_on_close(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _exit_after(pipe.recv)


@functools.cache
def exit_with(parent_id: int) -> None:
    """End this process when another one ends, even by kill -9."""
    import psutil

    def wait() -> None:
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)

    _exit_after(wait)


def _exit_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        try:
            wait()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def outside_this_job() -> Iterator[None]:
    """A Slurm job that is submitted from inside another would inherit its memory, its CPUs and its rank."""
    # submitit also hides the cluster's address and the user's own defaults, which sbatch needs.
    kept = {key: value for key, value in os.environ.items() if key.startswith(("SLURM_CONF", "SLURM_JWT", "SBATCH_"))}
    with import_extra("submitit", "slurm").helpers.clean_env():
        os.environ.update(kept)
        yield


def _run_as_jobs(function: Callable[..., Result], tasks: Sequence[tuple], compute: Compute) -> Iterator[Result]:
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
