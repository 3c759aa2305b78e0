"""What an exploration counts and how it compares. The values are in conf/explore.yaml."""

from typing import Literal

from pydantic import Field, field_validator

from stichos.models.settings import Distance
from stichos.settings import Settings

MOST_FEATURES, MOST_TEXTS = 10_000, 2000
_CHARACTER_NGRAM = 3
SHORTEST_QUOTATION = 3  # words. A table of n-grams so long can be chained into stretches of the text again
_QUOTING = {"words": SHORTEST_QUOTATION, "lemma": SHORTEST_QUOTATION, "characters": 8}


class Exploring(Settings):
    features: Literal["words", "characters", "lemma", "pos", "morph", "pdp"]
    ngram: int | None = Field(ge=1, le=10)
    most_frequent: tuple[int, ...]
    culling: float = Field(ge=0, le=100)
    stop_list: tuple[str, ...] | str | None
    sample_length: int | None = Field(ge=50)
    distance: Distance
    zeta: tuple[str, str] | None
    seed: int = Field(ge=0)

    @field_validator("most_frequent", mode="before")
    @classmethod
    def _one_number_is_a_range(cls, value: object) -> object:
        ends = value if isinstance(value, list | tuple) else str(value).replace("–", "-").split("-")
        if not 1 <= len(ends) <= 2 or not all(str(end).isdecimal() and 2 <= int(end) <= MOST_FEATURES for end in ends):
            raise ValueError(f"give a number from 2 to {MOST_FEATURES:,}, or a range such as [100,500]")
        return ends

    @field_validator("culling")
    @classmethod
    def _in_per_cent(cls, culling: float) -> float:
        if 0 < culling < 1:
            raise ValueError("it is in per cent, so half the texts is 50")
        return culling

    @field_validator("features", mode="before")
    @classmethod
    def _either_number(cls, value: object) -> object:
        return {"word": "words", "character": "characters", "lemmas": "lemma"}.get(str(value), value)

    @property
    def layer(self) -> str:
        return "word" if self.features in ("words", "characters") else self.features

    @property
    def size(self) -> int:
        """Of the n-grams."""
        return self.ngram or (_CHARACTER_NGRAM if self.features == "characters" else 1)

    @property
    def quotes(self) -> bool:
        return self.size >= _QUOTING.get(self.features, 100)
