"""Craig's Zeta: the words that one group of texts prefers and avoids."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from stichos.corpus.document import Layer, merge_layers
from stichos.explore.frequencies import slices, stopped
from stichos.features.segments import count_rows
from stichos.text.tokenise import offsets

_SLICE = 2000


def slice_length(layers: Sequence[Layer], groups: Sequence[str]) -> int:
    """Short enough for each group to have four slices."""
    longest = pd.Series(map(len, layers)).groupby(list(groups)).max()
    return max(1, min(_SLICE, int(longest.min()) // 4))


def zeta(layers: Sequence[Layer], groups: Sequence[str], most: int, stop_list: Collection[str] = ()) -> pd.DataFrame:
    """For each group and word: the share of its slices that hold the word, less the share of the others' slices."""
    merged, length = merge_layers(layers), slice_length(layers, groups)
    cut = [slices(ids, length) for ids in np.split(merged.ids, offsets(map(len, layers))[1:-1])]
    holds = count_rows(np.concatenate(cut), len(merged.vocabulary)).sign()
    owners = np.repeat(groups, [len(own) for own in cut])
    names, is_kept = merged.spellings(), ~stopped(merged, stop_list)
    rows = []
    for group in dict.fromkeys(groups):
        scores = (holds[owners == group].mean(0) - holds[owners != group].mean(0)) * is_kept
        order = np.argsort(-scores, kind="stable")
        for use, sign, indices in (("preferred", 1, order[:most]), ("avoided", -1, order[::-1][:most])):
            rows += [
                (group, use, names[index], float(scores[index]), (merged.vocabulary[index],))
                for index in indices
                if sign * scores[index] > 0
            ]
    return pd.DataFrame(rows, columns=["group", "use", "word", "zeta", "tokens"])
