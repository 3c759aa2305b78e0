"""The grid of a partition test, and the limits on it and on a division."""

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationInfo, field_validator

from stichos.settings import LayerName, Settings

MAX_WINDOW, MAX_NGRAM = 200, 20
MOST_HANDS = 7


class Grid(Settings):
    layer: tuple[LayerName, ...] | None = Field(min_length=1)  # None is every layer that the text offers
    ngram: tuple[PositiveInt, ...] = Field(min_length=1)
    window: tuple[NonNegativeInt, ...] = Field(min_length=1)
    starts: int = Field(ge=1, le=1000)
    subsamples: int = Field(ge=2, le=1000)
    subsample_size: int = Field(ge=10, le=2000)
    permutations: int = Field(ge=19, le=1_000_000)

    @field_validator("layer", "ngram", "window", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str | int) else value

    @field_validator("ngram", "window")
    @classmethod
    def _within_limits(cls, values: tuple[int, ...], field: ValidationInfo) -> tuple[int, ...]:
        limit = MAX_NGRAM if field.field_name == "ngram" else MAX_WINDOW
        if max(values) > limit:
            raise ValueError(f"the limit is {limit}")
        return tuple(sorted(set(values)))
