"""Learn an embedding of any kind, with all that it takes to embed other texts later."""

from dataclasses import dataclass

import numpy as np

from stichos.errors import StichosError
from stichos.features.embedding import contextual, counted, pretrained, trained
from stichos.features.embedding.settings import ContextualSettings, EmbeddingSettings, PretrainedSettings
from stichos.features.embedding.vectors import Vectors
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import Progress
from stichos.text.language import Language

Encoder = counted.CountedVectors | trained.SubwordVectors | pretrained.StaticVectors | contextual.Transformer
_SAMPLE_SEGMENTS = 2000
_LEAST_COVERAGE = 0.1


@dataclass(frozen=True)
class Embedding:
    encoder: Encoder
    unmasked: list[str] | None  # if given, the encoder sees a mask in place of any other word
    mean: np.ndarray
    scale: np.ndarray

    def vectors(self, segments: Segments, compute: Compute, progress: Progress) -> Vectors:
        lookup = self.encoder.embed(segments.masked(self.unmasked), compute, progress)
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
        encoder = contextual.with_best_spelling(contextual.pin(settings, compute), segments)
        _require_coverage(encoder.coverage(segments), settings.name)  # now, to spare the work
    elif isinstance(settings, PretrainedSettings):
        encoder = pretrained.read(settings, segments, language, progress)
    elif settings.kind == "counted":
        encoder = counted.count_vectors(settings, segments, progress)
    else:
        encoder = trained.train(settings, segments, progress)
    lookup = encoder.embed(segments, compute, progress)
    _require_coverage(lookup.coverage, settings.name)
    rows = lookup.rows[:: max(1, len(segments) // _SAMPLE_SEGMENTS)]
    sample = lookup.open_table()[rows.ravel()].astype(np.float32)
    mean, scale = sample.mean(0), 1 / np.maximum(sample.std(0), np.float32(1e-6))
    vectors = Vectors(lookup.table, lookup.rows, lookup.coverage, mean, scale)
    return Embedding(encoder, unmasked, mean, scale), vectors


def _require_coverage(coverage: float, name: str) -> None:
    if coverage < _LEAST_COVERAGE:
        raise StichosError(
            f"The embedding '{name}' knows only {coverage:.0%} of the words of these texts. "
            "Choose one for their language, or use embedding=fasttext, which learns from the texts themselves."
        )
