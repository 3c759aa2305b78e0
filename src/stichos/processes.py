"""Worker processes that start at once, run on one thread each, and never outlive the command.

Importing Lightning takes longer than training a small study. So one server imports it, while the command reads and
weighs the texts, and every worker is a fork of that server. It stays for the later jobs of a sweep or a notebook.
"""

import atexit
import functools
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from multiprocessing import forkserver, resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.forkserver import ForkServer
from types import ModuleType
from typing import Any

import psutil

_ONE_LAUNCH = threading.RLock()  # a launch changes, for a moment, what all threads share
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
# Otherwise glibc hands each step's large tensors back to the system, and faults them in again.
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}


class _Server(ForkServer):
    """Not multiprocessing's own, whose workers are the user's."""

    def __init__(self) -> None:
        super().__init__()
        self.modules = ["stichos.worker_setup"]
        self.process: psutil.Process | None = None
        self.pools = 0  # that are at work

    def start(self, modules: Sequence[str]) -> bool:
        """Returns at once, with whether there is a server. An idle one that lacks some modules starts again."""
        if sys.platform != "linux":  # macOS's own libraries do not survive a fork
            return False
        with _launching(), _as_parent(self):
            if not self.pools and not set(modules) <= set(self.modules):
                self.modules = list(dict.fromkeys([*self.modules, *modules]))
                self.kill()
            self.set_forkserver_preload(self.modules)
            before = psutil.Process().children()
            try:
                self.ensure_running()
            except OSError:  # as where sockets are not allowed
                return False
            self.process = next(iter(set(psutil.Process().children()) - set(before)), self.process)
        return True

    def kill(self) -> None:
        if self.process:
            with suppress(psutil.Error, ChildProcessError):
                self.process.kill()
                os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOWAIT)  # `ensure_running` reaps it


_SERVER = _Server()
atexit.register(_SERVER.kill)  # or whoever reads our output would wait for its imports
start_server = _SERVER.start


def run_in_processes[Result](
    function: Callable[..., Result], tasks: Sequence[tuple], workers: int
) -> Generator[Result]:
    """Yield `function(*task)` for each task as it finishes. Raises BrokenExecutor if a worker dies."""
    with _ONE_LAUNCH:
        server = _SERVER if _SERVER.start([]) else None
        _SERVER.pools += 1
    context: Any = multiprocessing.get_context("forkserver" if server else "spawn")
    reader, writer = multiprocessing.Pipe(duplex=False)  # workers end when it closes, so also on kill -9
    pool = ProcessPoolExecutor(workers, context, _exit_on_close, (reader,))
    try:
        if server:
            with _as_parent(server):  # wait for its imports here, where Ctrl-C is answered
                (first := context.Process()).start()
            first.join()
        with _launching(), _as_parent(server):
            futures = [pool.submit(function, *task) for task in tasks]
        for future in as_completed(futures):
            yield future.result()
    finally:
        writer.close()
        pool.shutdown()
        reader.close()
        with _ONE_LAUNCH:
            _SERVER.pools -= 1


@contextmanager
def _launching() -> Iterator[None]:
    """A new interpreter finds its modules where this one does, and not among the user's files."""
    own = _ONE_THREAD | _KEEP_MEMORY | {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    with _ONE_LAUNCH, _stops_deferred(), _interrupts_blocked():
        before = {name: os.environ[name] for name in own if name in os.environ}
        os.environ.update(own)
        try:
            yield
        finally:
            for name in own:
                del os.environ[name]
            os.environ.update(before)


@contextmanager
def _as_parent(server: ForkServer | None) -> Iterator[None]:
    """New processes come from this server, and do not run the user's script again."""
    with _ONE_LAUNCH:
        before = sys.modules["__main__"], forkserver.connect_to_new_process
        sys.modules["__main__"] = ModuleType("__main__")
        forkserver.connect_to_new_process = server.connect_to_new_process if server else before[1]
        try:
            yield
        finally:
            sys.modules["__main__"], forkserver.connect_to_new_process = before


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
