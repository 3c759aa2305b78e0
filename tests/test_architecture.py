import subprocess
import sys

import pytest
from support import ROOT

from stichos.settings import CONF
from stichos.workflows.composing import compose
from stichos.workflows.config import SCHEMAS, checked, job_kind

CORE = ["text", "corpus", "features", "models", "validation", "verification", "explore", "partition"]


def imported_by(code):
    script = f"import sys\ntry:\n    {code}\nexcept SystemExit:\n    pass\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_no_library_brings_hydra_mlflow_or_plotting_into_the_core():
    """Our own imports are checked by import-linter."""
    source = ROOT / "src"
    files = [path for package in CORE for path in (source / "stichos" / package).rglob("*.py")]
    outer = ["hydra", "omegaconf", "mlflow", "matplotlib"]
    # Lightning, which only these two load, imports Matplotlib for itself if it is there.
    files = [path for path in files if path.name not in ("training.py", "worker_imports.py")]
    modules = [".".join(path.relative_to(source).with_suffix("").parts) for path in files]
    assert not imported_by(f"import {', '.join(modules)}") & {*outer, "lightning"}


@pytest.mark.parametrize("arguments", [["train", "--help"], ["train", "seeds=0"], ["divide", "--help"], ["inspect"]])
def test_quick_commands_load_no_heavy_library(arguments):
    loaded = imported_by(f"from stichos.cli.main import main; sys.argv[1:] = {arguments}; main()")
    assert "hydra" in loaded
    assert not loaded & {"torch", "mlflow", "pandas", "matplotlib", "scipy"}


@pytest.mark.parametrize("option", [f"{path.parent.name}={path.stem}" for path in sorted(CONF.glob("*/*.yaml"))])
def test_every_option_composes_and_fits_its_schema(option):
    command = "evaluate" if option == "corpus=pan" else "sweep"
    values = compose(command, [option] if option.startswith("corpus") else ["corpus=paul", option])
    for group, keys in {"corpus": ["text", "train", "test"], "embedding": ["path", "model"]}.items():
        values.get(group, {}).update({key: "given" for key in keys if values.get(group, {}).get(key, "") is None})
    config = checked(SCHEMAS[job_kind(command, values)], values)
    group, name = option.split("=")
    if group in ("model", "embedding", "language"):
        assert getattr(config, group).name == name
