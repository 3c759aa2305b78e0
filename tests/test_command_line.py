"""One study is run as a user runs it, in a folder with an awkward name, and then reused in every way."""

import json
import re
import shutil
import subprocess
import sys
import urllib.request

import mlflow
import numpy as np
import pandas as pd
import pytest
from support import QUICK, SMALL_VECTORS, book, client, free_port, serving, stichos, summary, table, write_study

from stichos import StichosError, score_texts, storage
from stichos.cli.arguments import prepare
from stichos.cli.terminal import ui_hint
from stichos.tracking.runs import metric_keys
from stichos.tracking.settings import Tracking
from stichos.workflows.composing import compose

ODD_TITLES = ["=SUM(A1) [bold]$x_$ <script>alert(1)", "פָּאוּל's Ἐπιστολή رسالة"]
STUDY = ["seeds=3", "model.epochs=2", *SMALL_VECTORS, "compute.workers=1", "corpus.name=letters"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project") / "my 100%20 work?"
    study = write_study(folder / "מכתבים, (α) [1]=#")
    for title, source in zip(ODD_TITLES, ["Titus", "Philippians"], strict=True):
        (folder / f"מכתבים, (α) [1]=#/questioned/{title}.txt").write_text(book(source), "utf-8")
    study[1] = "corpus.path=מכתבים, (α) [1]=#"
    plain_c = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = stichos("train", *study, *STUDY, "out=result", "tracking.alias=best", cwd=folder, env=plain_c)
    (folder / "output.txt").write_text(output, "utf-8")
    return folder


def test_the_terminal_shows_a_table_and_no_chatter(project):
    output = (project / "output.txt").read_text("utf-8")
    for expected in (*ODD_TITLES, "result/report.html", "models:/letters/1", "stichos ui", "Of 6 known documents"):
        assert expected in output
    assert not re.search(r"INFO|WARN|Warning|GPU|\d\d:\d\d:\d\d", output)


def test_the_result_files_keep_users_text_as_text(project):
    result = project / "result"
    assert (
        (result / "attribution.csv").read_bytes().startswith(b"\xef\xbb\xbfdocument,role,known,words,score,score_sd,")
    )
    assert {"'" + ODD_TITLES[0], ODD_TITLES[1]} <= set(table(result).document)
    assert list(table(result).role) == ["questioned"] * 4 + ["control"] * 6
    page = (result / "report.html").read_text("utf-8")
    assert "<script>alert" not in page and "&lt;script&gt;alert(1)" in page
    assert {"scores.svg", "seeds.pdf", "seeds.png", "along-1.svg"} <= {
        path.name for path in (result / "figures").iterdir()
    }


def test_mlflow_has_the_study_its_seeds_and_the_model(project):
    tracker, experiments = client(project)
    run = tracker.get_run(summary(project / "result")["run_id"])
    assert (run.info.status, run.info.run_name) == ("FINISHED", "letters hybrid ppmi")
    assert (run.data.params["model"], run.data.params["model.epochs"]) == ("hybrid", "2")
    assert run.data.metrics["score/Mark"] == pytest.approx(
        table(project / "result").set_index("document").score["Mark"], 1e-5
    )
    assert run.inputs.dataset_inputs[0].dataset.digest == run.data.params["corpus.fingerprint"]
    assert {"attribution.csv", "config.json", "figures", "model", "report.html"} <= {
        a.path for a in tracker.list_artifacts(run.info.run_id)
    }
    seeds = tracker.search_runs(experiments, f"tags.mlflow.parentRunId = '{run.info.run_id}'")
    assert sorted(seed.data.params["seed"] for seed in seeds) == ["0", "1", "2"]
    assert [point.step for point in tracker.get_metric_history(seeds[0].info.run_id, "train_loss")] == [1, 2]
    assert "Of 6 known documents" in tracker.get_model_version_by_alias("letters", "best").description


def test_the_model_scores_alike_after_a_move_with_no_cache_or_corpus(project, tmp_path):
    shutil.copytree(project / "mlruns", tmp_path / "first/mlruns")
    client(tmp_path / "first")
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    (moved / "new").mkdir()
    for name, text in {"Titus": book("Titus"), "Unseen": book("Revelation", 900), "Known": book("John", 900)}.items():
        (moved / f"new/{name}.txt").write_text(text, "utf-8")
    stichos(
        "evaluate",
        "model_uri=models:/letters@best",
        "texts=new/",
        "out=o",
        cwd=moved,
        env={"STICHOS_CACHE": str(tmp_path / "empty")},
    )
    scored = table(moved / "o").set_index("document")
    assert scored.score["Titus"] == table(project / "result").score[0]
    assert scored.in_training.to_dict() == {"Known": True, "Titus": False, "Unseen": False}
    assert scored.score["Unseen"] > 50
    assert not (tmp_path / "first").exists()
    assert client(moved)[0].get_run(summary(moved / "o")["run_id"]).info.artifact_uri.startswith(moved.as_uri())


def model_folder(project):
    return project / "mlruns/artifacts" / summary(project / "result")["run_id"] / "artifacts/model"


def test_pyfunc_loads_it_without_pickles_from_its_own_copy_of_the_code(project, tmp_path):
    folder = shutil.copytree(model_folder(project), tmp_path / "model")
    script = (
        "import json, sys, mlflow, pandas; model = mlflow.pyfunc.load_model('model'); text = sys.stdin.read();"
        "print(json.dumps([model.predict(pandas.DataFrame({'title': ['t'], 'text': [text]})).score[0],"
        "model.predict({'text': [text]}).score[0], sys.modules['stichos'].__file__]))"
    )
    options = {"input": book("Titus"), "capture_output": True, "encoding": "utf-8", "cwd": tmp_path}
    result = subprocess.run([sys.executable, "-c", script], **options)
    assert result.returncode == 0, result.stderr
    *scores, code = json.loads(result.stdout)
    assert scores == pytest.approx([table(project / "result").score[0]] * 2, 1e-5)
    assert (tmp_path / code).is_relative_to(folder)
    assert not list(folder.rglob("*.pkl")) and mlflow.models.Model.load(folder).signature.inputs.input_names() == [
        "text",
        "title",
    ]


def test_mlflow_serves_it(project, tmp_path):
    port, folder = free_port(), shutil.copytree(model_folder(project), tmp_path / "model")
    command = [sys.executable, "-m", "mlflow", "models", "serve", "-m", folder, "-p", port, "--env-manager", "local"]
    with serving(command, port, tmp_path) as (url, _):
        body = json.dumps({"dataframe_records": [{"text": book("Titus")}, {"text": "λόγος"}]}).encode()
        request = urllib.request.Request(f"{url}/invocations", body, {"Content-Type": "application/json"})
        answers = json.load(urllib.request.urlopen(request, timeout=100), parse_constant=pytest.fail)["predictions"]
    assert answers[0]["score"] == pytest.approx(table(project / "result").score[0], 1e-5)
    assert answers[1]["reason"].startswith("Too short") and answers[1]["score"] is None


def test_a_newer_format_and_a_pickle_are_refused(project, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        storage.save(tmp_path / "newer.npz", {})
    with pytest.raises(StichosError, match="newer Stichos"):
        score_texts(str(tmp_path / "newer.npz"), ["λόγος"])
    storage.save(tmp_path / "toy.npz", {"design": {"model": {"kind": "toy", "size": np.float32(1)}}})
    with pytest.raises(StichosError, match="no model of the kind 'toy'"):
        score_texts(str(tmp_path / "toy.npz"), ["λόγος"])
    np.savez(tmp_path / "pickled.npz", outline=np.array([print], object))
    with pytest.raises(StichosError, match="not a Stichos model"):
        score_texts(str(tmp_path / "pickled.npz"), ["λόγος"])
    with pytest.raises(StichosError, match=r"no model models:/leters/latest.*letters"):
        score_texts("models:/leters/latest", ["λόγος"], tracking__dir=project / "mlruns")


def test_a_password_with_a_space_is_not_printed(monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "https://me:two words@localhost/runs")
    assert ui_hint(Tracking()) == "https://localhost/runs"


def test_a_rerun_gives_the_same_table_and_says_what_changed(project, tmp_path):
    copy, run_id = shutil.copytree(project, tmp_path / "copy"), summary(project / "result")["run_id"]
    output = stichos("rerun", run_id, "out=again", cwd=copy, env={"STICHOS_CACHE": str(tmp_path / "empty")})
    assert "unchanged" in output
    pd.testing.assert_frame_equal(table(copy / "again"), table(project / "result"), check_exact=True)
    next(copy.rglob("Mark.txt")).write_text(book("Mark", 900), "utf-8")
    assert "changed since that run: Mark (questioned)" in stichos("rerun", run_id, cwd=copy)


def test_a_rerun_from_elsewhere_scores_with_the_same_model_or_says_that_it_is_another(project, tmp_path):
    copy, elsewhere = shutil.copytree(project, tmp_path / "copy"), tmp_path / "elsewhere"
    stichos("evaluate", "model_uri=models:/letters/1", f"texts={next(copy.rglob('Mark.txt'))}", "out=one", cwd=copy)
    stichos("train", *write_study(elsewhere / "study"), *QUICK, "corpus.name=letters", cwd=elsewhere)
    assert "unchanged" in stichos("rerun", copy / "one", "out=again", cwd=elsewhere)
    pd.testing.assert_frame_equal(table(elsewhere / "again"), table(copy / "one"))
    assert "changed since that run: the model" in stichos("rerun", copy / "one", "--dir=mlruns", cwd=elsewhere)
    stichos("rerun", "one", "out=two", cwd=(second := shutil.copytree(copy, tmp_path / "second")))
    assert client(second)[0].get_run(summary(second / "two")["run_id"]).info.status == "FINISHED"


def test_a_rerun_from_elsewhere_finds_relative_labels_beside_an_absolute_text(tmp_path):
    words, text = book("Mark", 1200).split(), tmp_path / "book.tsv"
    text.write_text("".join(f"1:{n + 1}\t{' '.join(words[20 * n : 20 * n + 20])}\n" for n in range(60)), "utf-8")
    (there := tmp_path / "there").mkdir()
    (there / "labels.csv").write_text("ref,label\n1:1-30,A\n1:31-60,B\n", "utf-8")
    settings = [f"corpus.text={text}", "corpus.labels=labels.csv", "language=greek", "tracking.enabled=false"]
    stichos("divide", *settings, "out=first", cwd=there)
    assert "unchanged" in stichos("rerun", "there/first", cwd=tmp_path)


def test_a_rerun_from_elsewhere_reads_the_folder_that_was_the_current_one(tmp_path):
    write_study(study := tmp_path / "study", 400)
    settings = ["corpus.path=.", "language=greek", "tracking.enabled=false", "compute.workers=1"]
    stichos("explore", *settings, f"out={tmp_path / 'first'}", cwd=study / "author")
    output = stichos("rerun", tmp_path / "first", f"out={tmp_path / 'again'}", cwd=study / "other")
    assert "unchanged" in output and "where that run was made" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "seds=3"], "Did you mean 'seeds'"),
        (["train", "+model.epoch=3"], "no setting 'model.epoch'"),
        (["train", "model.dropout=1.5", "seeds=0"], "model.dropout=1.5 is not possible"),
        (["train", "model=bert"], "conv_bilstm"),
        (["train", "corpus=exodus"], "stichos sweep"),
        (["train", "corpus=folder"], "corpus.path=FOLDER"),
        (["train", "embedding=aravec"], "'embedding.path' needs a value"),
        (["sweep", "corpus=paul", "grid.layer=[lemma]"], "grid.model.layer"),
        (["sweep", "grid.window=[900]"], "the limit is 200"),
        (["evaluate", "texts=x"], "'model_uri' needs a value"),
        (["inspect", "language=hebrew"], "not in Hebrew script"),
    ],
    ids=str,
)
def test_a_wrong_setting_stops_before_any_work(tmp_path, arguments, message):
    assert message in stichos(*arguments, cwd=tmp_path, ok=False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "path", ["a b", "a,b", "[α]", "(1)", "שלום.txt", "it's", "1_2", "~x", "${x}", "C:\\a\\", "a=b#c", "true"]
)
def test_a_path_arrives_as_it_was_typed(path):
    assert compose("train", prepare(["corpus=folder", f"corpus.path={path}"], "train")[1])["corpus"]["path"] == path


def test_ones_own_option_is_one_yaml_file(tmp_path):
    (tmp_path / "conf/model").mkdir(parents=True)
    (tmp_path / "conf/model/mine.yaml").write_text("defaults: [ngram, _self_]\nname: mine\nc: 7\n", "utf-8")
    assert "c: 7" in stichos("train", "model=mine", "--config-dir", "conf", "--cfg", "job", cwd=tmp_path)
    (tmp_path / "conf/model/svm.yaml").touch()
    assert "Rename it" in stichos("train", "--config-dir", "conf", *QUICK, cwd=tmp_path, ok=False)


def test_titles_become_distinct_metric_keys():
    assert list(metric_keys("score", ["a'b", "a b", "שָׁלוֹם", "?"]).values()) == [
        "score/a_b",
        "score/a_b_",
        "score/שלום",
        "score/_",
    ]


@pytest.mark.parametrize(
    ("system", "quoted"), [("linux", "'tracking.dir=my runs'"), ("win32", '"tracking.dir=my runs"')]
)
def test_a_suggested_command_is_quoted_for_the_systems_shell(monkeypatch, system, quoted):
    monkeypatch.setattr("shutil.which", lambda command: command)
    monkeypatch.setattr(sys, "platform", system)
    assert ui_hint(Tracking(dir="my runs")).endswith(f" ui {quoted}")
