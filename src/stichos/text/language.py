"""What one language adds to the shared rules of normalisation."""

import codecs

import regex
import yaml
from pydantic import ValidationInfo, field_validator

from stichos.errors import StichosError
from stichos.settings import CONF, Settings


class Language(Settings):
    name: str
    script: str | None = None  # a Unicode script name; words in any other script are dropped
    encodings: tuple[str, ...] = ()  # legacy encodings that files may have, besides Unicode's
    keep_accents: bool = False
    ignore: str | None = None  # a pattern for stretches of raw text that count as a space
    letters: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    final_letters: dict[str, str] = {}  # noqa: RUF012

    @field_validator("script", "ignore")
    @classmethod
    def _compiles(cls, value: str | None, field: ValidationInfo) -> str | None:
        try:
            if value is not None:
                regex.compile(rf"\p{{Script={value}}}" if field.field_name == "script" else value)
        except regex.error as error:
            raise ValueError(str(error)) from error
        return value

    @field_validator("encodings")
    @classmethod
    def _known_encodings(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(codecs.lookup(name).name for name in names)
        except LookupError as error:
            raise ValueError(str(error)) from error


def built_in_language(name: str) -> Language:
    choices = {path.stem: path for path in sorted((CONF / "language").glob("*.yaml"))}
    if name not in choices:
        raise StichosError(f"There is no language '{name}'. Choose one of: {', '.join(choices)}.")
    return Language(**yaml.safe_load(choices[name].read_bytes()))
