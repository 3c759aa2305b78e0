"""What Delta and the imposters method share: segments as frequencies of the commonest words."""

from dataclasses import dataclass

import numpy as np

from stichos.features.segments import Segments, count_rows
from stichos.models.distances import frequent_columns, standardisation
from stichos.models.interface import Split
from stichos.models.settings import FrequentWordSettings


@dataclass(frozen=True)
class FrequentWords:
    """Commonest first, with their mean and deviation over the training segments."""

    words: list[str]
    mean: np.ndarray
    deviation: np.ndarray


def choose_words(segments: Segments, split: Split, settings: FrequentWordSettings) -> FrequentWords:
    seen, counts = segments.counts_by_document(split.train, split.documents)
    words = [seen[column] for column in frequent_columns(counts, settings.frequent_words, settings.culling)]
    return FrequentWords(words, *standardisation(frequencies(words, segments, split.train)))


def frequencies(words: list[str], segments: Segments, rows: np.ndarray) -> np.ndarray:
    """(rows, words), per cent."""
    places = {word: place for place, word in enumerate(words)}
    ids = np.array([places.get(word, -1) for word in segments.vocabulary], np.int32)[segments.tokens[rows]]
    return 100 * count_rows(ids, len(words)).toarray() / ids.shape[1]
