"""The base of every typed group of settings."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

LayerName = Literal["word", "lemma", "pos", "morph", "pdp"]
Share = Annotated[float, Field(gt=0, lt=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]

_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "data"
# A wheel carries conf/ inside the package; a clone has it at the top.
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1] / "conf"


class Settings(BaseModel):
    """Immutable values that are checked on construction. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )


def explain_invalid(error: ValidationError, values: dict[str, Any]) -> list[str]:
    """One sentence for each wrong setting."""
    problems = []
    for fault in error.errors():
        path = list(map(str, fault["loc"]))
        if len(path) > 1 and isinstance(group := values.get(path[0]), dict) and path[1] == group.get("kind"):
            del path[1]  # pydantic names the kind of model or embedding, which is no part of the key
        key = ".".join(path)
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            problems.append(f"There is no setting '{key}'. Check its spelling.")
        elif fault["type"] == "missing" or fault["input"] is None:
            problems.append(f"The setting '{key}' needs a value.")
        elif isinstance(fault["input"], dict):
            problems.append(f"{key}: {message}." if key else f"{message}.")
        else:
            problems.append(f"{key}={fault['input']} is not possible: {message}.")
    return problems
