"""What the benchmarks share: a scratch project, the real texts, and the table that they print."""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from measure import measure

from stichos.workflows.composing import compose
from stichos.workflows.config import checked

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Bench:
    folder: Path
    mirror: Path
    peers: Path
    quick: bool

    @property
    def novels(self):
        return self.mirror / "computationalstylistics/A_Small_Collection_of_British_Fiction/corpus"

    def stichos(self, *arguments, cache=None, expect=0, commit=None):
        env = os.environ | ({"STICHOS_CACHE": str(self.folder / cache)} if cache else {})
        env |= {"PYTHONPATH": str(self.source(commit))} if commit else {}
        return measure([sys.executable, "-m", "stichos", *arguments], self.folder, env, expect)

    def source(self, commit):
        if not (folder := self.folder / commit).exists():
            subprocess.run(["git", "archive", "-o", f"{folder}.zip", commit], cwd=HERE.parent, check=True)
            shutil.unpack_archive(f"{folder}.zip", folder)
            # That release predates Python 3.14, where Hydra needs what `launch` now does.
            mend = "import argparse; argparse.ArgumentParser._check_help = lambda *_: None"
            (folder / "src/sitecustomize.py").write_text(mend)
        return folder / "src"

    def python(self, code):
        return measure([sys.executable, "-c", code], self.folder)

    def peer(self, script, *arguments):
        """The whole command's time, and what it prints as JSON."""
        python = self.peers / ("Scripts" if os.name == "nt" else "bin") / "python"
        if not python.exists():
            subprocess.run(["python3.14", "-m", "venv", self.peers], check=True)  # TensorFlow has no later build
            subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", HERE / "peers.txt"], check=True)
        result = measure([python, HERE / script, *arguments])
        return result.seconds, json.loads(next(line for line in result.output.splitlines() if line.startswith("{")))

    def summary(self, out):
        return json.loads((self.folder / out / "summary.json").read_bytes())


def settings(schema, command, *overrides):
    return checked(schema, compose(command, list(overrides)))


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def row(work, seconds, peak_gb=None, peer=None, peer_seconds=None):
    cells = [work, f"{seconds:.2f}", f"{peak_gb:.2f}" if peak_gb else "", peer or ""]
    cells += [f"{peer_seconds:.2f}", f"{peer_seconds / seconds:.1f}x"] if peer else ["", ""]
    print("|", " | ".join(cells), "|", flush=True)
