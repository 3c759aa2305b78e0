"""Time a whole command, and watch the memory of all its processes."""

import contextlib
import subprocess
import tempfile
import time
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_gb: float  # summed over the processes
    output: str


def memory_of(process):
    """Linux can share out the pages that forked workers have in common. Elsewhere each counts them all."""
    return getattr(sizes := process.memory_full_info(), "pss", sizes.rss)


def measure(command, cwd=None, env=None, expect=0):
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = psutil.Popen([str(part) for part in command], cwd=cwd, env=env, stdout=log, stderr=subprocess.STDOUT)
        peak = 0
        while True:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(map(memory_of, [process, *process.children(recursive=True)])))
            with contextlib.suppress(psutil.TimeoutExpired):
                code = process.wait(1)
                break
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read().decode(errors="replace")
    if code != expect:
        raise RuntimeError(f"{command} ended with {code}:\n{output[-2000:]}")
    return Measurement(seconds, peak / 1e9, output)
