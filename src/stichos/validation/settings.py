"""Everything that decides a study's result, apart from its texts."""

from typing import Literal

from pydantic import Field, PositiveInt

from stichos.features.embedding.settings import EmbeddingSettings
from stichos.models.settings import ModelSettings
from stichos.settings import Settings


class Design(Settings):
    model: ModelSettings
    embedding: EmbeddingSettings
    protocol: Literal["controlled", "paper"]
    seeds: PositiveInt
    seed: int = Field(ge=0, lt=2**31)
    folds: int = Field(ge=2)
    risk: float = Field(gt=0, lt=0.5)

    @property
    def reads_printed_words(self) -> bool:
        """The paper gives its transformers normalised words."""
        return self.model.reads_vectors and self.embedding.kind == "contextual" and self.protocol != "paper"

    @property
    def fold_count(self) -> int:
        return max(2, min(self.folds, self.seeds))

    @property
    def seed_numbers(self) -> range:
        return range(self.seed, self.seed + self.seeds)
