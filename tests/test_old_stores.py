"""A store made by each released format's own code, taken from git, opens whole."""

import io
import json
import os
import subprocess
import sys
import tarfile
import urllib.request

import pandas as pd
import pytest
from gensim.models import Word2Vec
from support import (
    NARRATIVES,
    PAUL,
    QUICK,
    ROOT,
    book,
    books,
    client,
    free_port,
    need,
    serving,
    stichos,
    summary,
    table,
    write_study,
)

from stichos import score_texts

FORMAT_1 = "a099528"
VECTORS = {"embedding__dimension": 16, "embedding__buckets": 2000, "embedding__epochs": 3, "model__epochs": 1}
VARIANTS = {name: {"model": name} for name in ("ngram", "svm", "delta", "imposters")} | {
    "hybrid": VECTORS,
    "masked": VECTORS | {"model__function_words": True, "model__ngrams__words": [1, 3]},
    "paper": VECTORS | {"protocol": "paper", "model__filters": 8},
    "pretrained": {"embedding": "word2vec", "embedding__path": "words.vec", "model__epochs": 1},
    "contextual": {"embedding": "mbert", "embedding__depth": 1, "model__epochs": 1},
    "candidates": {"model": "ngram"},
}
NEW = {"Unseen": book("Revelation", 600), "Known": book("John", 600), "Short": "λόγος"}


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    archive = subprocess.run(["git", "-C", ROOT, "archive", FORMAT_1, "src", "conf"], capture_output=True)
    need(archive.returncode == 0, f"needs commit {FORMAT_1} in git's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder / "code", filter="data")
    # That release predates Python 3.14, where Hydra needs what `launch` now does.
    mend = "import argparse; argparse.ArgumentParser._check_help = lambda *_: None"
    (folder / "code/src/sitecustomize.py").write_text(mend)
    env = {"PYTHONPATH": str(folder / "code/src")}
    author, other = books(PAUL, 1000), books(NARRATIVES, 1000)
    vectors = Word2Vec([text.split() for text in (author | other).values()], vector_size=8, min_count=1).wv
    vectors.save_word2vec_format(str(folder / "words.vec"))
    texts = {"sides": {"author": author, "other": other}, "candidates": {"Paul": author, "Others": other}}
    texts |= {"questioned": books(["Galatians", "Mark"], 400), "new": NEW, "variants": VARIANTS}
    options = {"cwd": folder, "env": os.environ | env, "capture_output": True, "encoding": "utf-8"}
    made = subprocess.run([sys.executable, ROOT / "tests/format_1_store.py"], input=json.dumps(texts), **options)
    assert made.returncode == 0, made.stderr
    stichos("train", *write_study(folder / "study"), *QUICK, "out=then", cwd=folder, env=env)
    assert summary(folder / "then")["format_version"] == 1
    return folder, json.loads(made.stdout)


@pytest.mark.parametrize("name", VARIANTS)
def test_a_model_keeps_its_scores(old, name):
    folder, answers = old
    now = score_texts(f"models:/{name}/1", NEW, tracking__dir=folder / "mlruns").tables["attribution"]
    kept = [*now.filter(like="score"), "cluster", "p_author", "p_other", "in_training"]
    pd.testing.assert_frame_equal(now[kept], pd.DataFrame(answers[name])[kept], rtol=1e-9)
    assert set(now.verdict) == {"undecided"} and now.reason.str.contains("stichos rerun").all()
    assert list(now.score.notna()) == [True, True, False]


def test_evaluate_and_rerun_work_on_it(old):
    folder, _ = old
    stichos("evaluate", "model_uri=models:/study/1", "texts=study/questioned", "out=scored", cwd=folder)
    assert list(table(folder / "scored").score) == list(table(folder / "then").score[:2])
    assert "texts are unchanged" in stichos("rerun", summary(folder / "then")["run_id"], "out=now", cwd=folder)
    assert table(folder / "now").log10_lr.notna().all()
    assert "library" in set(table(folder / "now", "rivals").source)  # though the language has gained rules since
    assert list(table(folder / "now").document) == list(table(folder / "then").document)


def test_the_ui_shows_it(old):
    folder, port = old[0], free_port()
    run = summary(folder / "then")["run_id"]
    assert len(client(folder)[0].search_registered_models()) == len(VARIANTS) + 1
    with serving([sys.executable, "-m", "stichos", "ui", "--port", port], port, folder) as (url, _):
        page = urllib.request.urlopen(f"{url}/get-artifact?path=report.html&run_uuid={run}", timeout=60).read()
    assert page == (folder / "then/report.html").read_bytes()
