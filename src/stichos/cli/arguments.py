"""Turn arguments as a person types them into Hydra's override grammar."""

from pathlib import Path

import regex

from stichos.partition.settings import Grid
from stichos.text.language import built_in_languages
from stichos.workflows.composing import literal

# These take any text, so nothing in their values is syntax.
_TEXT_KEYS = {"out", "texts", "model_uri", "tracking.dir", "tracking.experiment", "embedding.path", "embedding.model"}
_TEXT_KEYS |= {"library.path", "corpus.frequencies", "report.edition"}
_TEXT_KEYS |= {
    f"corpus.{key}" for key in ("path", "text", "labels", "train", "test", "name", "author", "range", "column")
}
_LISTS_OF_NAMES = {"corpus.contrast", "zeta"}
_NEVER_SWEPT = {"out", "tracking.dir", "tracking.experiment", "corpus.range", "report.edition"}
_WHOLE_HELP = """\
== Choose with GROUP=OPTION ==

$APP_CONFIG_GROUPS
== Change with KEY=VALUE, such as seed=1 ==

$CONFIG
-m runs every combination of comma-separated values. --cfg job prints the settings and stops.
--config-dir DIR adds your own YAML options."""
_OVERRIDE = regex.compile(r"(?P<prefix>[+~]{0,2})(?P<key>[A-Za-z_][\w./@-]*)=(?P<value>.*)", regex.DOTALL)


def prepare(arguments: list[str], command: str) -> tuple[list[str], list[str]]:
    """Returns the flags and the overrides. Hydra accepts no flag between two overrides."""
    flags = [argument for argument in arguments if not _OVERRIDE.fullmatch(argument)]
    multirun, overrides = is_multirun(flags), []
    if "--help-all" in flags:
        flags[flags.index("--help-all")] = "--help"
        overrides.append(f"hydra.help.template={literal(_WHOLE_HELP)}")
    for match in filter(None, map(_OVERRIDE.fullmatch, arguments)):
        prefix, key, value = match.groups()
        if key == "language" and value.lower() in built_in_languages():
            value = value.lower()
        setting = key.removeprefix("grid.")
        if command == "sweep" and key != setting and setting not in Grid.model_fields:
            # A grid over a study's settings is a multirun.
            items = value[1:-1] if value.startswith("[") and value.endswith("]") else value
            overrides.append(f"{prefix}{setting}={_quoted(setting, items.replace(', ', ','), multirun=True)}")
            if not is_multirun(flags) and not {"--cfg", "-c"} & set(flags):
                flags.append("--multirun")
        else:
            overrides.append(f"{prefix}{key}={_quoted(key, value, multirun)}")
    return flags, overrides


def is_multirun(flags: list[str]) -> bool:
    return bool({"-m", "--multirun"} & set(flags))


def _quoted(key: str, value: str, multirun: bool) -> str:
    if value == "null" or (len(value) > 1 and value[0] == value[-1] and value[0] in "'\""):
        return value
    if key in _TEXT_KEYS or (key == "stop_list" and not value.startswith("[") and "null" not in value.split(",")):
        swept = multirun and key not in _NEVER_SWEPT and not Path(value).exists()
        return ",".join(map(literal, value.split(",") if swept else [value]))
    is_list = key in _LISTS_OF_NAMES or (key == "stop_list" and value.startswith("["))
    if is_list and not regex.search(r"[\[,] *['\"]", value):  # a label may be anything: P (late)
        lists = regex.findall(r"\[(.*?)\](?:,(?=\[)|$)", value) or [value]
        items = (filter(None, map(str.strip, regex.split(r",(?![^(]*\))", one))) for one in lists)
        return ",".join(f"[{','.join(map(literal, own))}]" for own in items)
    if value.isascii() or "'" in value or '"' in value:
        return value
    return regex.sub(r"[^\[\],]+", lambda item: literal(item[0].strip()), value)
