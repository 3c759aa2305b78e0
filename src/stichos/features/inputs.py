"""What a model reads."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from stichos.features.embedding.vectors import Vectors
from stichos.features.segments import Segments


@dataclass(frozen=True)
class Inputs:
    segments: Segments
    vectors: Vectors | None = None  # only for a model whose settings say that it reads them

    def masked(self, unmasked: Collection[str] | None) -> Self:
        return replace(self, segments=self.segments.masked(unmasked))
