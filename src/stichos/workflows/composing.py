"""Hydra's composition of conf/, with its errors in plain words."""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import hydra
import regex
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from stichos.errors import StichosError
from stichos.settings import CONF


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise StichosError(_explain(error)) from error


def compose(command: str, overrides: list[str]) -> dict[str, Any]:
    with explained(), hydra.initialize_config_dir(str(CONF), version_base="1.3"):
        return plain_values(hydra.compose(command, overrides))


def literal(text: str) -> str:
    """Any text as the value of an override."""
    return QuotedString(text.replace("${", "\\${"), Quote.single).with_quotes()


def _explain(error: Exception) -> str:
    message = str(error).partition("Config search path")[0].strip()
    if unknown := regex.match(r"Could not override '([^']+)'", message):
        keys = {key for path in CONF.rglob("*.yaml") for key in regex.findall(r"(\w+):", path.read_text("utf-8"))}
        keys |= {path.name for path in CONF.iterdir() if path.is_dir()}
        group, dot, key = unknown[1].rpartition(".")
        if key in keys:
            return (
                f"The setting '{unknown[1]}' does not apply to this command or option. --help-all lists those that do."
            )
        guesses = [f" Did you mean '{group}{dot}{guess}'?" for guess in difflib.get_close_matches(key, keys, 1)]
        return f"There is no setting '{unknown[1]}'.{''.join(guesses)} --help-all lists the settings."
    if "missing EQUAL" in message:
        return "A setting is written KEY=VALUE, such as corpus.path=my_texts or corpus.text=book.txt. See --help."
    if "submitit" in message and "Could not find" in message:
        return "This launcher needs the optional 'slurm' extra. In a clone of Stichos, run: pip install \".[slurm]\""
    return regex.sub(r"\n\s*", " ", message.replace("\n\t", ", ").replace(":,", ":"))


def plain_values(config: DictConfig) -> dict[str, Any]:
    values: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    return values
