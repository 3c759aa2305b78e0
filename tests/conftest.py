import gc
import multiprocessing
import os
from pathlib import Path

import pytest
from forked_command import PRELOADED
from hypothesis import settings
from support import need

multiprocessing.set_forkserver_preload(PRELOADED)
gc.set_threshold(200_000)  # as the command does
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Tests use a cache of their own, and never the developer's tracking server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STICHOS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        yield


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("STICHOS_MIRROR")
    need(folder and Path(folder).is_dir(), "needs the real texts: set STICHOS_MIRROR")
    return Path(folder)


@pytest.fixture(scope="session")
def reference(mirror):
    need((mirror.parent / "reference").is_dir(), "needs other people's results in reference/, beside STICHOS_MIRROR")
    return mirror.parent / "reference"


@pytest.fixture(scope="session")
def novels(mirror):
    folder = mirror / "computationalstylistics/A_Small_Collection_of_British_Fiction/corpus"
    return {path.stem: path.read_text("utf-8") for path in sorted(folder.glob("*.txt"))}
