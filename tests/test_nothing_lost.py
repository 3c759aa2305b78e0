"""Results and stored models: never lost, never half registered, and never holding the texts."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SMALL_VECTORS, book, books, client

from stichos import StichosError, run_partition, run_study, score_texts, storage
from stichos.report.results import Results
from stichos.text.language import built_in_language
from stichos.text.tokenise import words_of
from stichos.tracking.runs import Run
from stichos.workflows.output import Output

TEXTS = books(["Romans"], 600), books(["John"], 600)


def study(folder, **settings):
    quick = {"model": "ngram", "seeds": 1, "compute__workers": 1, "library": "none", "tracking__dir": folder / "mlruns"}
    return run_study(*TEXTS, language="greek", **quick | settings)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    small = {key.replace(".", "__"): int(value) for key, value in (one.split("=") for one in SMALL_VECTORS)}
    return folder, study(folder, track=True, model="hybrid", model__epochs=1, **small).summary


@pytest.mark.parametrize("name", ["chunks.csv", "figures/scores.png"])
def test_an_out_with_someones_file_is_refused_before_training(tmp_path, monkeypatch, name):
    monkeypatch.setattr("stichos.verification.study.run_study", None)
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine", "utf-8")
    with pytest.raises(StichosError, match=f"{name}, which Stichos did not write"):
        study(tmp_path, out=tmp_path, track=True, tracking__alias="best")
    assert not (tmp_path / "mlruns").exists()


def test_only_a_finished_run_registers_a_model(tmp_path, monkeypatch):
    def stop(self, folder, names):
        if "summary.json" in names:
            raise KeyboardInterrupt

    settings = {"out": tmp_path / "o", "track": True, "tracking__alias": "best"}
    with monkeypatch.context() as patch:
        patch.setattr(Run, "log_files", stop)
        with pytest.raises(KeyboardInterrupt):
            study(tmp_path, **settings)
    tracker = client(tmp_path)[0]
    assert not tracker.search_registered_models()
    run_id = study(tmp_path, **settings).summary["run_id"]
    assert tracker.get_model_version_by_alias("study", "best").run_id == run_id
    for folder in (tmp_path / "o", Path(tracker.download_artifacts(run_id, "", str(tmp_path / "o")))):
        assert json.loads((folder / "summary.json").read_bytes())["model_uri"] == "models:/study/1"


def test_results_stay_until_the_new_ones_are_whole_and_edits_stay_for_good(tmp_path, monkeypatch):
    study(tmp_path, out=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(StichosError, match="results of another run"):
        study(tmp_path, out=tmp_path, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(Results, "write_summary", lambda self, folder: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            study(tmp_path, out=tmp_path, seed=1, overwrite=True)
    assert contents(tmp_path) == before

    (tmp_path / "attribution.csv").write_text("my notes", "utf-8")
    with pytest.raises(StichosError, match=r"attribution\.csv, edited since"):
        study(tmp_path, out=tmp_path)
    study(tmp_path, out=tmp_path, seed=1, overwrite=True)
    assert [path.read_bytes() for path in tmp_path.glob("attribution.*kept*.csv")] == [b"my notes"]
    assert "verdict" in (tmp_path / "attribution.csv").read_text("utf-8")


def test_a_file_behind_a_linked_folder_is_kept(tmp_path):
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper/scores.svg").write_text("mine")
    (output := Output(tmp_path / "out", "train", "k", overwrite=True)).prepare()
    (tmp_path / "out/figures").symlink_to(tmp_path / "paper")
    [kept] = output.publish(lambda folder: storage.write_text(folder / "figures/scores.svg", "new"))
    assert [(tmp_path / "paper" / name).read_text() for name in (kept, "scores.svg")] == ["mine", "new"]


def test_an_edit_is_noticed_in_a_folder_of_format_1(tmp_path):
    (tmp_path / ".stichos.json").write_text(json.dumps({"key": "k", "files": ["grid.csv", "summary.json"]}), "utf-8")
    for moment, name in enumerate(["grid.csv", "summary.json"]):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (moment, moment))
    Output(tmp_path, "partition", "k", overwrite=False).check()
    (tmp_path / "grid.csv").touch()
    with pytest.raises(StichosError, match="edited since"):
        Output(tmp_path, "partition", "k", overwrite=False).check()


def test_a_stored_model_holds_no_running_text(stored):
    model = next((stored[0] / "mlruns").rglob("MLmodel")).parent
    files = [path.read_bytes() for path in model.glob("*") if path.is_file()]
    files.append(np.load(model / "data/ensemble.npz")["outline"].tobytes())
    held = " ".join(file.decode() for file in files)
    held = words_of(
        re.sub(r"\\u(\w{4})", lambda code: chr(int(code[1], 16)), held), greek := built_in_language("greek")
    )
    assert len(held) > 500
    for text in (book("Romans", 600), book("John", 600)):
        # Nor in the order in which the words first appear.
        for words in (words_of(text, greek), list(dict.fromkeys(words_of(text, greek)))):
            assert not set(pairwise(pairwise(words))) & set(pairwise(pairwise(held)))


def test_a_mistyped_store_is_not_made(tmp_path):
    with pytest.raises(StichosError, match="no store of runs"):
        score_texts("models:/study/1", ["λόγος"], tracking__dir=tmp_path / "mlrnus", track=True)
    assert not list(tmp_path.iterdir())


def test_a_read_only_store_is_read_even_after_a_move(stored, tmp_path, monkeypatch):
    shutil.copytree(stored[0] / "mlruns", tmp_path / "mlruns")
    before, access = contents(tmp_path), os.access
    # Permissions do not bind root, so the system's answer is given for it, and the files show that none was written.
    monkeypatch.setattr(
        os, "access", lambda path, mode, **_: not Path(path).is_relative_to(tmp_path) and access(path, mode)
    )
    results = score_texts("models:/study/1", [book("Titus")], tracking__dir=tmp_path / "mlruns", track=True)
    assert results.tables["attribution"].score.notna().all()
    assert contents(tmp_path) == before
    with pytest.raises(StichosError, match="is read-only"):
        study(tmp_path, track=True)


def test_the_manuals_command_frees_a_deleted_run_and_its_model_then_says_what_it_lacks(stored, tmp_path):
    shutil.copytree(stored[0] / "mlruns", tmp_path / "mlruns")
    client(tmp_path)[0].delete_run(stored[1]["run_id"])
    data = next(tmp_path.rglob("ensemble.npz"))
    shutil.copytree(data.parents[1], tmp_path / "model", ignore=shutil.ignore_patterns(data.name))
    command = re.search(r"(?m)^mlflow gc .*", (ROOT / "docs/tracking.md").read_text("utf-8"))[0]
    subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=tmp_path, check=True)
    assert not data.exists()
    for uri in ("models:/study/1", str(tmp_path / "model")):
        with pytest.raises(StichosError, match=r"lacks its file .*ensemble\.npz"):
            score_texts(uri, ["λόγος"], tracking__dir=tmp_path / "mlruns")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seeds": 100_000}, "seeds=100000 is not possible.*1000"),
        ({"track": True, "corpus__name": ".."}, "cannot be registered"),
        ({"model": "hybrid", "embedding": "transformer", "embedding__model": "./no/such/model"}, "could not be loaded"),
    ],
)
def test_what_would_fail_late_fails_at_the_start(stored, monkeypatch, settings, cause):
    monkeypatch.setattr("stichos.verification.study.run_study", None)
    with pytest.raises(StichosError, match=cause):
        study(stored[0], **settings)


def test_a_window_that_would_not_fit_in_memory_is_refused():
    with pytest.raises(StichosError, match=r"past the limit.*grid\.window to 178"):
        run_partition(["a b " * 700] * 500, grid__window=200)
