"""Texts and helpers that several test files use."""

import functools
import gzip
import json
import multiprocessing
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import unicodedata
import urllib.request
from base64 import b64decode
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import psutil
import pysblgnt
import pytest
from forked_command import run_command

from stichos.corpus.load import documents_from_texts, load_document
from stichos.corpus.members import Corpus, Member
from stichos.text.language import built_in_language
from stichos.workflows.composing import compose
from stichos.workflows.config import TrainConfig, checked

ROOT = Path(__file__).parents[1]
BOOKS = {"Matthew": 1, "Mark": 2, "Luke": 3, "John": 4, "Acts": 5, "Romans": 6, "1 Corinthians": 7, "2 Corinthians": 8}
BOOKS |= {"Galatians": 9, "Philippians": 11, "1 Thessalonians": 13, "Titus": 17, "Revelation": 27}
PAUL = ["Romans", "1 Corinthians", "2 Corinthians"]
NARRATIVES = ["Matthew", "John", "Acts"]
QUICK = ["model=ngram", "seeds=3", "compute.workers=1"]
SMALL_VECTORS = ["embedding.dimension=16", "embedding.buckets=2000", "embedding.epochs=3"]


def need(condition, reason):
    if not condition:
        (pytest.fail if os.environ.get("STICHOS_TESTS_MAY_NOT_SKIP") else pytest.skip)(reason)


@functools.cache
def book(title, words=None):
    """A book of the Greek New Testament as plain text, twelve words to a line."""
    tokens = [row["text"] for row in pysblgnt.morphgnt_rows(BOOKS[title])][:words]
    return "\n".join(" ".join(tokens[start : start + 12]) for start in range(0, len(tokens), 12))


def books(titles, words=None):
    return {title: book(title, words) for title in titles}


def read(folder, name, content, language="english", **options):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    language = built_in_language(language) if isinstance(language, str) else language
    return load_document(str(folder / name), language, **options)


def words(document, layer="word"):
    return " ".join(document.layers[layer].tokens())


def units(document):
    """The words under each reference."""
    layer = document.layers["word"]
    return {ref: " ".join(layer.tokens(*layer.starts[unit : unit + 2])) for unit, ref in enumerate(document.refs)}


def config(*overrides):
    return checked(TrainConfig, compose("train", list(overrides)))


def greek_corpus(author, other, questioned):
    greek, roles = built_in_language("greek"), {"author": author, "other": other, "questioned": questioned}
    members = [
        Member(document, role)
        for role, texts in roles.items()
        if texts
        for document in documents_from_texts(list(texts.items()), greek, "word")
    ]
    return Corpus("test", greek, members)


def write_study(folder, words=1500):
    for role, titles in {"author": PAUL, "other": NARRATIVES, "questioned": ["Galatians", "Mark"]}.items():
        (folder / role).mkdir(parents=True)
        for title in titles:
            (folder / role / f"{title}.txt").write_text(book(title, words), "utf-8")
    return ["corpus=folder", f"corpus.path={folder}", "language=greek"]


def start(*arguments, cwd, env=None, **options):
    return psutil.Popen(
        [sys.executable, "-m", "stichos", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"} | options,
    )


def finish(process, ok=True):
    return checked_output(process.communicate(timeout=400)[0], process.returncode, ok)


def checked_output(output, code, ok):
    """Whether a command succeeds or fails, a user must never see a traceback."""
    assert code is not None and (code == 0) == ok, output
    assert "Traceback" not in output and "nanobind" not in output, output
    return output


def stichos(*arguments, cwd, ok=True, env=None):
    """To save time, in a fork of a process that has the big libraries, unless `env` is for the interpreter itself."""
    env = env or {}
    if (
        not all(name.startswith(("STICHOS", "MLFLOW")) for name in env)
        or "forkserver" not in multiprocessing.get_all_start_methods()
    ):
        return finish(start(*arguments, cwd=cwd, env=env), ok)
    context = multiprocessing.get_context("forkserver")
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        process = context.Process(target=run_command, args=(list(map(str, arguments)), cwd, os.environ | env, log.name))
        process.start()
        process.join(400)
        process.kill()
        return checked_output(log.read(), process.exitcode, ok)


def summary(folder):
    return json.loads((folder / "summary.json").read_bytes())


def table(folder, name="attribution"):
    return pd.read_csv(folder / f"{name}.csv")


def client(folder, experiment="stichos"):
    from stichos.tracking.settings import Tracking
    from stichos.tracking.store import open_store

    store = open_store(Tracking(dir=str(folder / "mlruns"), experiment=experiment))
    return store.client, [store.experiment_id]


def quotations(folder):
    """The files below a folder that have four words in a row from the test books, however spelt or packed."""

    def runs(text):
        found = re.findall(r"[α-ω]+|[\n<>]", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)).lower())
        return {run for run in zip(found, found[1:], found[2:], found[3:], strict=False) if all(map(str.isalpha, run))}

    known, quoting = runs(" ".join(book(title, 2400) for title in BOOKS).replace("\n", " ")), []
    for path in (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".py"):
        text = path.read_bytes().decode(errors="ignore")
        packed = [gzip.decompress(b64decode(part)) for part in re.findall(r"H4sI[\w+/=]{20,}(?=</script>)", text)]
        packed += map(b64decode, re.findall(r"svg\+xml;base64,([\w+/=]+)", text))
        quoting += [path.name] * bool(known & runs("\n".join([text, *map(bytes.decode, packed)])))
    return quoting


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def serving(command, port, cwd, env=None):
    """Run a web server on loopback until the block ends."""
    url = f"http://127.0.0.1:{port}"
    with (Path(cwd) / f"server-{port}.log").open("w+", encoding="utf-8") as log:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        settings = {"PATH": path, "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"} | (env or {})
        process = psutil.Popen(list(map(str, command)), cwd=cwd, env=os.environ | settings, stdout=log, stderr=log)

        def answers():
            assert process.poll() is None, Path(log.name).read_text("utf-8")
            with suppress(OSError):
                return urllib.request.urlopen(f"{url}/health", timeout=5).status == 200

        try:
            wait_for(answers)
            yield url, process
        finally:
            kill_tree(process)
