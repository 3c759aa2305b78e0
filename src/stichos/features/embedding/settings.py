"""The settings of each kind of embedding."""

from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from stichos.errors import StichosError
from stichos.settings import Settings

MAX_TRAINED_VALUES = 10**9  # 4 GB


def gensim_version() -> str:
    try:
        return version("gensim")
    except PackageNotFoundError as error:
        raise StichosError(
            "These word vectors need gensim, which is not installed. In a clone of Stichos, run `make gensim`; "
            "for an environment of your own, run scripts/install_gensim.py with its Python."
        ) from error


class TrainedSettings(Settings):
    kind: Literal["trained", "counted"]
    name: str
    dimension: PositiveInt
    epochs: PositiveInt
    word_budget: PositiveInt
    window: PositiveInt
    min_count: PositiveInt
    shortest_ngram: PositiveInt
    longest_ngram: PositiveInt
    buckets: PositiveInt

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.shortest_ngram > self.longest_ngram:
            raise ValueError("shortest_ngram must not be above longest_ngram")
        if self.buckets * self.dimension > MAX_TRAINED_VALUES:
            raise ValueError(f"buckets x dimension is past the limit of {MAX_TRAINED_VALUES:,}")
        return self


class PretrainedSettings(Settings):
    kind: Literal["pretrained"]
    name: str
    path: str
    aravec_spelling: bool = False
    spare_words: int = Field(ge=0)

    def file(self) -> Path:
        path = Path(self.path).expanduser()
        if not path.is_file():
            raise StichosError(f"{path}: there is no such file of vectors. Check embedding.path.")
        return path


class ContextualSettings(Settings):
    kind: Literal["contextual"]
    name: str
    model: str
    revision: str | None = None
    depth: PositiveInt | None = None


EmbeddingSettings = Annotated[TrainedSettings | PretrainedSettings | ContextualSettings, Field(discriminator="kind")]
