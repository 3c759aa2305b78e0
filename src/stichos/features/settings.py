"""The settings that say how texts become features. Their values are in conf/model."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from stichos.settings import LayerName, Settings


class SegmentSettings(Settings):
    layer: LayerName
    function_words: bool
    function_word_count: PositiveInt
    sequence_length: int = Field(ge=2, le=100_000)
    chunk_length: PositiveInt

    @model_validator(mode="after")
    def _chunk_holds_a_segment(self) -> Self:
        if self.chunk_length < self.sequence_length:
            raise ValueError("chunk_length must be at least sequence_length")
        return self

    @property
    def segments_in_chunk(self) -> int:
        return self.chunk_length // self.sequence_length


class NgramSettings(Settings):
    characters: tuple[PositiveInt, ...]
    words: tuple[PositiveInt, ...]
    min_count: PositiveInt
    most: PositiveInt

    @model_validator(mode="after")
    def _has_features(self) -> Self:
        if not self.characters and not self.words:
            raise ValueError("give at least one size of character or word n-gram")
        return self
