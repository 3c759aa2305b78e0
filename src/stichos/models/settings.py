"""The settings of each kind of model. Their values are in conf/model."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from stichos.settings import LayerName, Rate, Settings, Share

Distance = Literal["delta", "argamon", "eder", "wurzburg", "cosine", "minmax", "simple"]


class CommonSettings(Settings):
    reads_vectors: ClassVar[bool] = False

    name: str
    layer: LayerName
    function_words: bool
    function_word_count: PositiveInt
    sequence_length: int = Field(ge=2, le=100_000)
    chunk_length: PositiveInt
    validation_split: Rate
    max_repeats: float | None = Field(ge=1)

    @model_validator(mode="after")
    def _chunk_holds_a_segment(self) -> Self:
        if self.chunk_length < self.sequence_length:
            raise ValueError("chunk_length must be at least sequence_length")
        return self


class NetworkSettings(CommonSettings):
    reads_vectors: ClassVar[bool] = True

    epochs: PositiveInt
    batch_size: PositiveInt
    optimizer: Literal["adam", "adamw"]
    learning_rate: PositiveFloat
    learning_rate_decay: bool
    levelling: float = Field(ge=0, le=1)
    epoch_segments: PositiveInt | None
    patience: PositiveInt | None
    dropout: Rate


class ConvBiLstmSettings(NetworkSettings):
    kind: Literal["conv_bilstm"]
    kernel_sizes: tuple[PositiveInt, ...] = Field(min_length=1)
    convolutions: Literal["stacked", "parallel"]
    filters: PositiveInt
    pool_size: PositiveInt
    lstm_units: PositiveInt
    dense_units: PositiveInt
    activation: Literal["relu", "gelu", "tanh"]
    loss: Literal["categorical_crossentropy"]


class NgramFeatures(Settings):
    characters: tuple[PositiveInt, ...]
    words: tuple[PositiveInt, ...]
    min_count: PositiveInt
    most: PositiveInt

    @model_validator(mode="after")
    def _has_features(self) -> Self:
        if not self.characters and not self.words:
            raise ValueError("give at least one size of character or word n-gram")
        return self


class HybridSettings(NetworkSettings):
    kind: Literal["hybrid"]
    ngrams: NgramFeatures
    smoothing: PositiveFloat
    word_ngram_weight: PositiveFloat
    width: PositiveInt
    lstm_units: PositiveInt
    subwords: PositiveInt
    word_dropout: Rate


class LinearSettings(CommonSettings):
    kind: Literal["linear"]
    ngrams: NgramFeatures
    loss: Literal["logistic", "squared_hinge"]
    c: PositiveFloat


class FrequentWordSettings(CommonSettings):
    distance: Distance
    frequent_words: PositiveInt
    culling: float = Field(ge=0, le=100)


class DeltaSettings(FrequentWordSettings):
    kind: Literal["delta"]


class ImpostersSettings(FrequentWordSettings):
    kind: Literal["imposters"]
    iterations: PositiveInt
    feature_share: Share
    imposter_share: Share


ModelSettings = Annotated[
    HybridSettings | ConvBiLstmSettings | LinearSettings | DeltaSettings | ImpostersSettings,
    Field(discriminator="kind"),
]
