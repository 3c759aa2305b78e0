"""The settings of each kind of model. Their values are in conf/model."""

from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field, PositiveFloat, PositiveInt

from stichos.features.settings import NgramSettings, SegmentSettings
from stichos.settings import Rate, Share

Distance = Literal["delta", "argamon", "eder", "wurzburg", "cosine", "minmax", "simple"]


class CommonSettings(SegmentSettings):
    reads_vectors: ClassVar[bool] = False

    name: str
    validation_split: Rate
    max_repeats: float | None = Field(ge=1)


class NetworkSettings(CommonSettings):
    reads_vectors: ClassVar[bool] = True
    gains_by_bf16: ClassVar[bool] = True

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
    loss: Literal["categorical_crossentropy"]  # the only one, named as in the paper's table


class HybridSettings(NetworkSettings):
    gains_by_bf16: ClassVar[bool] = False  # its matrices are too small

    kind: Literal["hybrid"]
    ngrams: NgramSettings
    smoothing: PositiveFloat
    word_ngram_weight: PositiveFloat
    width: PositiveInt
    lstm_units: PositiveInt
    subwords: PositiveInt
    word_dropout: Rate
    pool_size: PositiveInt = 1  # models of format 1 have none


class LinearSettings(CommonSettings):
    kind: Literal["linear"]
    ngrams: NgramSettings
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
MODEL_KINDS = [get_args(option.__annotations__["kind"])[0] for option in get_args(get_args(ModelSettings)[0])]
