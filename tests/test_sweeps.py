import pytest
from support import QUICK, book, client, stichos, summary, table, write_study


def test_a_failing_job_stops_no_other(tmp_path):
    study = write_study(tmp_path / "study")
    output = stichos(
        "sweep", *study, *QUICK, "grid.model.layer=[lemma,word]", "grid.seed=[0,1]", "out=o", cwd=tmp_path, ok=False
    )
    assert "The job model.layer=lemma seed=0 failed" in output
    assert list(table(tmp_path / "o", "settings").status) == ["failed", "failed", "finished", "finished"]
    comparison = table(tmp_path / "o", "comparison")
    assert list(comparison["model.layer=word seed=1"]) == list(table(tmp_path / "o/3").score)
    tracker, experiments = client(tmp_path)
    children = tracker.search_runs(experiments, f"tags.mlflow.parentRunId = '{summary(tmp_path / 'o')['run_id']}'")
    assert {run.info.run_name for run in children} == {f"{n + 2}: word {n} (model.layer=word seed={n})" for n in (0, 1)}


@pytest.mark.parametrize(
    "launcher", [["hydra/launcher=joblib", "hydra.launcher.n_jobs=2"], ["hydra/launcher=submitit_local"]], ids=str
)
def test_hydras_launchers(tmp_path, launcher):
    stichos("train", *write_study(tmp_path / "study"), "model=ngram,delta", "-m", "seeds=2", *launcher, cwd=tmp_path)
    [out] = (tmp_path / "outputs").iterdir()
    settings = table(out, "settings")
    assert (list(settings.setting), set(settings.status)) == (["model=ngram", "model=delta"], {"finished"})
    assert settings.heldout_accuracy.min() > 0.6


def test_one_studys_seeds_as_separate_jobs(tmp_path):
    command = ["train", *write_study(tmp_path / "study"), *QUICK, "tracking.enabled=false"]
    stichos(
        *command,
        "out=jobs",
        "compute=slurm",
        "compute.engine=submitit_local",
        cwd=tmp_path,
        env={"STICHOS_CACHE": str(tmp_path / "c")},
    )
    assert len(list((tmp_path / "c/jobs").glob("*_result.pkl"))) == 3
    stichos(*command, "out=local", cwd=tmp_path)
    assert table(tmp_path / "jobs").equals(table(tmp_path / "local"))


def test_a_partition_logs_a_run_for_each_cell(tmp_path):
    lines = [*book("Romans", 600).split("\n"), *book("Revelation", 600).split("\n")]
    (tmp_path / "book.txt").write_text(
        "\n".join(f"{1 + n // 25}:{1 + n % 25} {line}" for n, line in enumerate(lines)), "utf-8"
    )
    (tmp_path / "labels.csv").write_text("ref;label\n1-2;Παῦλος\n3:1-4:20;J\n4:21-25;R\n", "utf-8")
    corpus = ["corpus=labelled", "corpus.text=book.txt", "corpus.labels=labels.csv", "corpus.contrast=[Παῦλος,J]"]
    output = stichos("sweep", *corpus, "language=greek", "grid.ngram=1", "grid.window=[2,4]", "out=o", cwd=tmp_path)
    assert "5 of 100 verses have none of these labels" in output
    best = summary(tmp_path / "o")["best"]
    assert best["accuracy_whole"] > 0.9
    assert list(table(tmp_path / "o", "assignments").iloc[0][:3]) == ["1:1", "Παῦλος", 1]
    tracker, experiments = client(tmp_path)
    cells = {
        run.data.params["window"]: run.data.metrics for run in tracker.search_runs(experiments, "params.layer = 'word'")
    }
    assert (set(cells), cells[str(best["window"])]["accuracy"]) == ({"2", "4"}, best["accuracy_mean"])


def test_an_unused_embedding_is_flagged_and_a_refused_sweep_leaves_the_earlier_one(tmp_path):
    command = ["sweep", *write_study(tmp_path / "study"), *QUICK, "grid.embedding=[fasttext,mbert]", "out=o"]
    output = stichos(*command, "tracking.enabled=false", cwd=tmp_path)
    assert "says nothing about embeddings" in output and "2 settings have one verifier" in output
    assert summary(tmp_path / "o")["verdicts_agree"] is None
    before = table(tmp_path / "o", "comparison")
    (tmp_path / "study/questioned/Mark.txt").write_text(book("Mark", 900), "utf-8")
    assert "another run" in stichos(*command, "tracking.enabled=false", cwd=tmp_path, ok=False)
    assert table(tmp_path / "o", "comparison").equals(before)
