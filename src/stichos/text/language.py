"""What one language adds to the shared rules of normalisation."""

import codecs
from typing import Self

import regex
import yaml
from pydantic import ValidationInfo, field_validator

from stichos.errors import StichosError
from stichos.settings import CONF, Settings

Rules = tuple[tuple[str, str], ...]  # each a pattern and its replacement, applied in turn


class Language(Settings):
    name: str
    script: str | None = None  # a Unicode script name; words in any other script are dropped
    encodings: tuple[str, ...] = ()  # legacy encodings that files may have, besides Unicode's
    keep_accents: bool = False
    marked_letters: str = ""  # these keep their marks, even where accents are dropped
    unspaced: bool = False  # each character is a word
    ignore: str | None = None  # a pattern for stretches of raw text that count as a space
    signs: Rules = ()  # for a word as it is printed
    lookalikes: tuple[str, str] = ("", "")  # letters of other scripts, and what they stand for beside one of ours
    letters: dict[str, str] = {}  # noqa: RUF012 (pydantic copies defaults)
    final_letters: dict[str, str] = {}  # noqa: RUF012
    spellings: Rules = ()  # for a word once it is normalised
    compounds: str | None = None  # a pattern for two words that a hyphen parts even at a line's end
    proclitics: tuple[str, ...] = ()  # these join the next word
    variants: Rules = ()  # what editors also differ in, but is not safe to level: a study only warns of it

    def reads_like(self, other: Self) -> bool:
        """Whether a text has the same words under both."""
        unused = {"encodings", "variants"}
        return self.model_dump(exclude=unused) == other.model_dump(exclude=unused)

    @field_validator("script", "ignore", "compounds")
    @classmethod
    def _compiles(cls, value: str | None, field: ValidationInfo) -> str | None:
        if value is not None:
            _check(rf"\p{{Script={value}}}" if field.field_name == "script" else value)
        return value

    @field_validator("signs", "spellings", "variants")
    @classmethod
    def _all_compile(cls, rules: Rules) -> Rules:
        for pattern, _ in rules:
            _check(pattern)
        return rules

    @field_validator("lookalikes")
    @classmethod
    def _paired(cls, letters: tuple[str, str]) -> tuple[str, str]:
        if len(letters[0]) != len(letters[1]):
            raise ValueError("the two rows of letters must be of one length")
        return letters

    @field_validator("encodings")
    @classmethod
    def _known_encodings(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(codecs.lookup(name).name for name in names)
        except LookupError as error:
            raise ValueError(str(error)) from error


def built_in_languages() -> list[str]:
    return sorted(path.stem for path in (CONF / "language").glob("*.yaml"))


def built_in_language(name: str) -> Language:
    if name not in built_in_languages():
        raise StichosError(f"There is no language '{name}'. Choose one of: {', '.join(built_in_languages())}.")
    return Language(**yaml.safe_load((CONF / "language" / f"{name}.yaml").read_bytes()))


def _check(pattern: str) -> None:
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(str(error)) from error
