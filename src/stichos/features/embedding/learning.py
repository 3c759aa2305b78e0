"""Learn an embedding of any kind, with all that it takes to embed other texts later."""

from dataclasses import dataclass

import numpy as np

from stichos.errors import StichosError
from stichos.features.embedding import contextual, pretrained, trained
from stichos.features.embedding.settings import ContextualSettings, EmbeddingSettings, PretrainedSettings
from stichos.features.embedding.vectors import MIN_COVERAGE, Lookup, Vectors
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import Progress
from stichos.text.language import Language

Encoder = trained.SubwordVectors | pretrained.StaticVectors | contextual.Transformer
_SAMPLE_SEGMENTS = 2000


@dataclass(frozen=True)
class Embedding:
    name: str
    encoder: Encoder
    unmasked: list[str] | None  # if given, the encoder sees a mask in place of any other word
    mean: np.ndarray
    scale: np.ndarray

    def vectors(self, segments: Segments, compute: Compute, progress: Progress) -> Vectors:
        lookup = _covering(self.encoder.embed(segments.masked(self.unmasked), compute, progress), self.name)
        return Vectors(lookup.table, lookup.rows, lookup.coverage, self.mean, self.scale)


def learn_embedding(
    settings: EmbeddingSettings,
    segments: Segments,
    unmasked: list[str] | None,
    language: Language,
    compute: Compute,
    progress: Progress,
) -> tuple[Embedding, Vectors]:
    """The embedding, and its vectors for the segments that it was learnt from."""
    segments = segments.masked(unmasked)
    encoder: Encoder
    if isinstance(settings, ContextualSettings):
        encoder = contextual.pin(settings, compute)
    elif isinstance(settings, PretrainedSettings):
        encoder = pretrained.read(settings, segments, language, progress)
    else:
        encoder = trained.train(settings, segments, progress)
    lookup = _covering(encoder.embed(segments, compute, progress), settings.name)
    rows = lookup.rows[:: max(1, len(segments) // _SAMPLE_SEGMENTS)]
    sample = lookup.open_table()[rows.ravel()].astype(np.float32)
    mean, scale = sample.mean(0), 1 / np.maximum(sample.std(0), np.float32(1e-6))
    vectors = Vectors(lookup.table, lookup.rows, lookup.coverage, mean, scale)
    return Embedding(settings.name, encoder, unmasked, mean, scale), vectors


def _covering(lookup: Lookup, name: str) -> Lookup:
    if lookup.coverage < MIN_COVERAGE:
        raise StichosError(
            f"The embedding '{name}' knows only {lookup.coverage:.0%} of the words of these texts. "
            "Choose one for their language, or use embedding=fasttext, which learns from the texts themselves."
        )
    return lookup
