"""`stichos ui`: the MLflow UI on this project's store."""

import argparse
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from stichos.cli.terminal import say, ui_hint
from stichos.errors import StichosError
from stichos.tracking.settings import Tracking, server_uri


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("stichos ui", description="Open the MLflow UI on this project's runs.")
    parser.add_argument("--dir", default=Tracking().dir, help="the store; tracking.dir=DIR works too (%(default)s)")
    parser.add_argument("--port", type=int, default=5000, help="(%(default)s)")
    parser.add_argument("--host", default="127.0.0.1", help="any other lets the network in, with no password")
    options = parser.parse_args([argument.replace("tracking.dir=", "--dir=", 1) for argument in arguments])
    tracking = Tracking(dir=options.dir)
    if (server_uri() or "").startswith("http"):
        say(f"Your runs are on the server that MLFLOW_TRACKING_URI names. Open {ui_hint(tracking)}")
        return
    if not server_uri() and not Path(options.dir).expanduser().is_dir():
        raise StichosError(f"There are no runs in {options.dir}. Run a study first, or give tracking.dir=DIR.")
    try:
        socket.create_server((options.host, options.port)).close()
    except (OSError, OverflowError) as error:
        raise StichosError(f"Cannot listen on {options.host}:{options.port} ({error}). Try another --port.") from error

    from stichos.tracking.runs import close_abandoned_runs
    from stichos.tracking.store import open_store

    store = open_store(tracking, may_be_read_only=True)
    if store.is_read_only:
        say("The store is read-only, so nothing that you change in the UI is kept.")
    close_abandoned_runs(store)
    page = (
        f"http://{options.host}:{options.port}/#/experiments/{store.experiment_id}/runs?workflowType=machine_learning"
    )
    say(f"The MLflow UI opens in a few seconds at\n\n  {page}\n\nPress Ctrl-C to stop it.")
    server = psutil.Popen(
        [
            *[sys.executable, "-m", "mlflow", "server", "--backend-store-uri", store.uri, "--no-serve-artifacts"],
            *["--default-artifact-root", store.client.get_experiment(store.experiment_id).artifact_location],
            *["--host", options.host, "--port", str(options.port), "--workers", "1"],
            *["--uvicorn-opts", "--log-level error"],
        ],
        env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PYTHONWARNINGS": "ignore"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    try:
        complaints = server.communicate()[1].decode(errors="replace").splitlines()
        raise StichosError("The MLflow UI stopped.", *complaints[-3:])
    except KeyboardInterrupt:
        pass
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                process.terminate()
