"""`stichos ui`: the MLflow UI on this project's store."""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from urllib.parse import quote

import psutil
import regex

from stichos.cli.terminal import say
from stichos.errors import StichosError
from stichos.tracking.settings import Tracking, server_uri, without_password

# Seeds and cells would push all else off the first page. Each run's own page lists its children.
_FILTER = "tags.kind != 'seed' and tags.kind != 'cell'"


def run(command: str, arguments: list[str]) -> None:
    from stichos.tracking.runs import close_abandoned_runs
    from stichos.tracking.store import open_for_viewing

    parser = argparse.ArgumentParser("stichos ui", description="Open the MLflow UI on this project's runs.")
    parser.add_argument("--dir", default=Tracking().dir, help="the store; tracking.dir=DIR works too (%(default)s)")
    parser.add_argument("--port", type=int, default=5000, help="(%(default)s)")
    parser.add_argument("--host", default="127.0.0.1", help="any other lets the network in, with no password")
    parser.add_argument("--experiment", help="tracking.experiment=NAME works too (that of the latest run)")
    options = parser.parse_args([regex.sub(r"^tracking\.(?=dir=|experiment=)", "--", one) for one in arguments])
    server = server_uri() or ""
    if not server and not Tracking(dir=options.dir).has_runs:
        raise StichosError(f"There are no runs in {options.dir}. Run a study first, or give tracking.dir=DIR.")
    if not server.startswith("http"):
        try:
            socket.create_server((options.host, options.port)).close()
        except (OSError, OverflowError) as error:
            place = f"{options.host}:{options.port}"
            raise StichosError(f"Cannot listen on {place} ({error}). Try another --port.") from error

    store = open_for_viewing(Tracking(dir=options.dir), options.experiment)
    page = f"/#/experiments/{store.experiment_id}/runs?workflowType=machine_learning&searchFilter={quote(_FILTER)}"
    if server.startswith("http"):
        address = without_password(server).rstrip("/")
        say(f"Your runs are on the server that MLFLOW_TRACKING_URI names. Open\n\n  {address}{page}")
        return
    if store.is_read_only:
        say("The store is read-only, so nothing that you change in the UI is kept.")
    close_abandoned_runs(store)
    say("Starting the MLflow UI...")
    artifacts = store.client.get_experiment(store.experiment_id).artifact_location
    _serve(["--backend-store-uri", store.uri, "--default-artifact-root", artifacts], options.host, options.port, page)


def _serve(store: list[str], host: str, port: int, page: str) -> None:
    with tempfile.TemporaryFile() as complaints:
        server = psutil.Popen(
            [
                *[sys.executable, "-m", "mlflow", "server", *store, "--no-serve-artifacts"],
                *["--host", host, "--port", str(port), "--workers", "1", "--uvicorn-opts", "--log-level error"],
            ],
            env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false", "PYTHONWARNINGS": "ignore"},
            stdout=subprocess.DEVNULL,
            stderr=complaints,
        )
        host = "127.0.0.1" if host == "0.0.0.0" else host  # which is for listening, and no address to visit
        try:
            while server.poll() is None and not _answers(host, port):
                time.sleep(0.2)
            if server.poll() is None:
                say(f"It is at\n\n  http://{host}:{port}{page}\n\nPress Ctrl-C to stop it.")
            server.wait()
            complaints.seek(0)
            raise StichosError("The MLflow UI stopped.", *complaints.read().decode(errors="replace").splitlines()[-3:])
        except KeyboardInterrupt:
            pass
        finally:
            with suppress(psutil.NoSuchProcess):
                for process in [*server.children(recursive=True), server]:
                    process.terminate()


def _answers(host: str, port: int) -> bool:
    """Asked directly, whatever proxy is set."""
    with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, timeout=5)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
