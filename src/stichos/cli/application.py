"""The Hydra applications: explore, train, inspect, evaluate, divide and sweep."""

from pathlib import Path

from stichos.cli.arguments import is_multirun, prepare
from stichos.cli.jobs import kind_of, launch, run_job
from stichos.cli.multirun import run_sweep
from stichos.errors import StichosError
from stichos.settings import CONF
from stichos.workflows.composing import plain_values
from stichos.workflows.config import TrainConfig, checked, job_kind


def run(command: str, arguments: list[str]) -> None:
    flags, overrides = prepare(arguments, command)
    _refuse_hidden_configs(flags)
    if is_multirun(flags) and command != "inspect":
        run_sweep(command, flags, overrides)
        return
    # The job runs after Hydra has returned, so that Hydra adds nothing to its messages.
    composed = []
    launch(command, lambda config: composed.append(plain_values(config)), flags, overrides)
    for values in composed:  # none after --help or --cfg
        if command == "inspect":
            from stichos.cli.inspect import inspect

            job_kind("train", values)
            inspect(checked(TrainConfig, values))
        else:
            run_job(kind_of(command, values, overrides), values)


def _refuse_hidden_configs(flags: list[str]) -> None:
    words = [part for flag in flags for part in (flag.split("=", 1) if flag.startswith("-") else [flag])]
    for flag, folder in zip(words, map(Path, words[1:]), strict=False):
        for path in folder.rglob("*.yaml") if flag in ("--config-dir", "-cd") else ():
            if (CONF / path.relative_to(folder)).exists() and folder.resolve() != CONF:
                raise StichosError(
                    f"{path} has the name of a built-in config, which Hydra would use instead. Rename it."
                )
