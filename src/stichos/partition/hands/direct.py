"""The direct test of labelled parts: do two of them differ more than contiguous parts of one work do?"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.hands.blocks import Cutting
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.reference import Reference
from stichos.partition.hands.single_works import ALL_FEATURES, FUNCTION_WORDS, LEVEL, SingleWorks
from stichos.partition.hands.splits import SHORTEST_HAND


@dataclass(frozen=True)
class DirectTest:
    pairs: pd.DataFrame
    reference: Reference

    @property
    def basis(self) -> str:
        return self.reference.basis(int((self.pairs.words + self.pairs.words_against).max()))

    @property
    def metrics(self) -> dict[str, float]:
        """The highest p, at which every pair of labels differs."""
        return {"p_direct": float(self.pairs.p_value.max(skipna=False))}


def compare_parts(document: Document, labels: Labels, reference: Reference) -> DirectTest:
    """A row for each pair of labels, whose verses are read as one text. A pair with a short part has no p.

    Whoever made the labels has read the text, so they are set against each work's sharpest cut, not a blind one.
    """
    rows = []
    sizes = np.diff(document.layers["word"].starts)
    for pair in combinations(range(len(labels.names)), 2):
        verses = np.flatnonzero(np.isin(labels.classes, pair))
        second = np.repeat(labels.classes[verses] == pair[1], sizes[verses])
        counts, p = [int((~second).sum()), int(second.sum())], [np.nan, np.nan]
        if min(counts) >= SHORTEST_HAND:
            p = _p_values(Cutting.of(document.select(verses.tolist()).layers["word"]), second, reference.works)
        rows.append((*(labels.names[label] for label in pair), *counts, *p, None if np.isnan(p[0]) else p[0] <= LEVEL))
    columns = ["label", "against", "words", "words_against", "p_value", "p_function_words", "differ"]
    return DirectTest(pd.DataFrame(rows, columns=columns).astype({"differ": "boolean"}), reference)


def _p_values(cutting: Cutting, second: np.ndarray, works: SingleWorks) -> list[float]:
    """On all features, and on function words."""
    own = cutting.sums(second)
    if min(own.sum(), cutting.sums(~second).sum()) < SHORTEST_HAND:
        return [np.nan, np.nan]
    return [
        works.p_of_parts(Discriminant.fit(blocks).strength((own / blocks.words)[:, None])[0], blocks.words.sum(), view)
        for view, blocks in ((ALL_FEATURES, cutting.blocks()), (FUNCTION_WORDS, cutting.function_word_blocks()))
    ]
