"""A shared MLflow server on PostgreSQL, started as docs/tracking.md says."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from mlflow import MlflowClient
from support import (
    QUICK,
    finish,
    free_port,
    kill_tree,
    need,
    quotations,
    serving,
    start,
    stichos,
    summary,
    table,
    wait_for,
    write_study,
)


@pytest.fixture(scope="module")
def database():
    found = [shutil.which("initdb"), *Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    need(any(found), "needs PostgreSQL")
    programs, port = Path(next(filter(None, found))).parent, free_port()
    with tempfile.TemporaryDirectory() as folder:
        options = {"check": True, "cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "postgres")
            options["user"] = "postgres"
        subprocess.run(
            [programs / "initdb", "-D", "data", "-U", "mlflow", "-A", "trust", "-E", "UTF8", "--no-sync"], **options
        )
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        subprocess.run([programs / "pg_ctl", "-D", "data", "-l", "log", "-o", settings, "-w", "start"], **options)
        yield f"postgresql+psycopg2://mlflow@127.0.0.1:{port}/postgres"
        subprocess.run([programs / "pg_ctl", "-D", "data", "-m", "immediate", "stop"], **options)


def test_a_study_a_sweep_and_the_registry_survive_the_server_going_away(database, tmp_path):
    port = free_port()
    server = [sys.executable, "-m", "mlflow", "server", "--backend-store-uri", database, "--port", port, "--workers", 1]
    server += ["--artifacts-destination", tmp_path / "artifacts"]
    study = write_study(tmp_path / "study")
    env = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{port}", "STICHOS_CACHE": str(tmp_path / "cache")}
    command = ["train", *study, *QUICK, "model=imposters", "model.iterations=1500", "out=o", "tracking.alias=best"]
    with serving(server, port, tmp_path) as (_, process):
        training = start(*command, cwd=tmp_path, env=env)
        wait_for(lambda: list(tmp_path.glob("cache/seeds/*/seed-*.npz")))
        kill_tree(process)
        assert "Could not use the MLflow server" in finish(training, ok=False)

    with serving(server, port, tmp_path) as (url, _):
        assert "Resuming: " in stichos(*command, cwd=tmp_path, env=env)
        stichos("sweep", *study, *QUICK, "grid.model.c=[1,2]", "out=sweep", cwd=tmp_path, env=env)
        assert list(tmp_path.glob("artifacts/**/chunks.csv")) and quotations(tmp_path / "artifacts") == []
        assert {"report.html", "chunks.csv"} <= set(quotations(tmp_path / "o"))
        again = ["model_uri=models:/study@best", "texts=study/questioned", "out=again", "tracking.send_texts=true"]
        stichos("evaluate", *again, cwd=tmp_path, env=env)
        assert "report.html" in quotations(tmp_path / "artifacts")
        tracker = MlflowClient(url, url)
        runs = tracker.search_runs([tracker.get_experiment_by_name("stichos").experiment_id])
        unfinished = [run for run in runs if run.info.status != "FINISHED"]
        assert {run.info.status for run in unfinished} == {"KILLED"}
        assert [run.data.tags["kind"] for run in unfinished].count("train") == 1
        assert [run.data.tags.get("mlflow.parentRunId") for run in runs].count(
            summary(tmp_path / "sweep")["run_id"]
        ) == 2
        assert tracker.get_registered_model("study").latest_versions[0].version == "3"
    assert list(table(tmp_path / "again").score) == list(table(tmp_path / "o").score[:2])
    assert not (tmp_path / "mlruns").exists()
