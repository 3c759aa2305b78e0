"""Launch Hydra, and run one composed job with its progress and results on the terminal."""

import argparse
import os
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import hydra
import regex
from omegaconf import DictConfig

from stichos.errors import StichosError
from stichos.settings import CONF
from stichos.workflows.composing import explained
from stichos.workflows.config import SCHEMAS, checked, job_kind
from stichos.workflows.output import new_name

if TYPE_CHECKING:
    from stichos.report.results import Results


def launch(command: str, task: Callable[[DictConfig], None], flags: list[str], overrides: list[str]) -> None:
    def hydra_task(config: DictConfig) -> None:
        task(config)

    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises, and the message can be ours
    if sys.version_info < (3, 15):  # whose check of help texts fails on one that Hydra builds on demand
        argparse.ArgumentParser._check_help = lambda *_: None  # type: ignore[attr-defined]
    sys.argv = [f"stichos {command}", *overrides, *flags]
    with explained():
        hydra.main(str(CONF), "train" if command == "inspect" else command, version_base="1.3")(hydra_task)()


def run_job(kind: str, values: dict[str, Any]) -> Results:
    """Check the settings, run the job and show its results."""
    from stichos.cli import terminal

    config = checked(SCHEMAS[kind], values)
    if config.out is None:
        name = (values.get("corpus") or {}).get("name") or kind
        config = config.model_copy(update={"out": str(Path("outputs", new_name(name)))})

    with terminal.TerminalProgress() as progress:
        workflow = import_module(f"stichos.workflows.{kind}")
        results = workflow.run(config, progress)
    terminal.show(results, Path(str(config.out)), config.tracking)
    return results


def kind_of(command: str, values: dict[str, Any], overrides: list[str]) -> str:
    """The kind of job. A setting that is typed but has no effect on it must not pass in silence."""
    kind = job_kind(command, values)
    typed = {regex.match(r"[+~]*(\w*)", override)[1] for override in overrides}
    known = {key for schema in SCHEMAS.values() for key in schema.model_fields}
    unused = (typed & known) - set(SCHEMAS[kind].model_fields)
    if "grid" in unused:
        raise StichosError("That grid is for a partition test. A study's layer is swept with grid.model.layer.")
    for key in sorted(unused):
        print(f"The setting '{key}' has no effect on this job ({kind}).", file=sys.stderr)
    return kind
