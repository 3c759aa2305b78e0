"""The direct test of labelled parts: do two of them differ more than contiguous parts of one work do?"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.hands.blocks import Blocks
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.reference import Reference
from stichos.partition.hands.single_works import ALL_FEATURES, FUNCTION_WORDS, LEVEL
from stichos.partition.hands.splits import LEAST_WORDS


@dataclass(frozen=True)
class DirectTest:
    pairs: pd.DataFrame
    reference: Reference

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
        counts, p = [int(sizes[labels.classes == label].sum()) for label in pair], [np.nan, np.nan]
        if min(counts) >= LEAST_WORDS:
            verses = np.flatnonzero(np.isin(labels.classes, pair))
            words = document.select(verses.tolist()).layers["word"]
            second = np.repeat(labels.classes[verses] == pair[1], sizes[verses])
            for view, blocks in ((ALL_FEATURES, Blocks.of(words)), (FUNCTION_WORDS, Blocks.of_function_words(words))):
                shares = np.add.reduceat(second, blocks.edges[:-1]) / blocks.words
                strength = Discriminant.fit(blocks).strength(shares[:, None])[0]
                p[view] = reference.works.p_of_parts(strength, len(words), view)
        rows.append((*(labels.names[label] for label in pair), *counts, *p, p[ALL_FEATURES] <= LEVEL))
    columns = ["label", "against", "words", "words_against", "p_value", "p_function_words", "differ"]
    return DirectTest(pd.DataFrame(rows, columns=columns), reference)
