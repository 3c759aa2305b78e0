"""The `stichos` command in a forked process. This file imports little, as each such process imports it."""

import multiprocessing
import os
import sys

# Stichos sets MLflow's variables, so it comes first.
PRELOADED = ["stichos.tracking.registry", "mlflow.store.tracking.sqlalchemy_store", "stichos.report.study"]
PRELOADED += ["stichos.cli.application", "sklearn.linear_model", "sklearn.svm", "ruptures"]


def run_command(arguments, cwd, environment, log):
    from stichos.cli.main import main

    os.chdir(cwd)
    os.environ.update(environment)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    sys.argv = ["stichos", *arguments]
    try:
        main()
    finally:  # a fork would wait for its idle workers, which a real interpreter stops as it exits
        for worker in multiprocessing.active_children():
            worker.terminate()
