"""Which files are one work, and so must not vouch for each other: its parts, its editions, and excerpts from it."""

from collections.abc import Sequence

import numpy as np
import regex
from scipy import sparse

from stichos.corpus.members import Member
from stichos.validation.contrasts import components, sharing_a_label
from stichos.validation.sketch import Sketch

_STEP = 16
_SHARED = 0.3  # of a text's runs of six words. An edition that differs in one word of eight keeps nearly half
_PART = regex.compile(r"(?i)[\W_]+(?:part|book|vol|volume|liber|chapter)[\W_]*(?:\d+|[ivxlc]+)(?![^\W_]).*")
_SAMPLE = regex.compile(r"(?<=_.+)_\d+$")  # stylo's Author_Title_2. Author_2 is a work of its own


def overlapping(members: Sequence[Member]) -> list[tuple[int, int]]:
    """The pairs of texts of which one is largely in the other."""
    sketch = Sketch.joined([Sketch.sample(member.document, _STEP) for member in members], _STEP)
    codes, columns = np.unique(sketch.codes, return_inverse=True)
    holds = sparse.csr_array((np.ones(len(columns)), (sketch.owners, columns)), shape=(len(members), len(codes)))
    shared, sizes = sparse.triu(holds @ holds.T, 1).tocoo(), holds.sum(1)
    is_much = shared.data >= np.maximum(2, _SHARED * np.minimum(sizes[shared.row], sizes[shared.col]))
    return sorted(zip(shared.row[is_much].tolist(), shared.col[is_much].tolist(), strict=True))


def number_works(members: Sequence[Member], overlaps: Sequence[tuple[int, int]]) -> np.ndarray:
    """Parts have one `work` in the list, or titles such as Iliad.part.3 or Emma vol 2."""
    names = [(member.author, member.work or _PART.sub("", member.document.title)) for member in members]
    return components([*overlaps, *sharing_a_label(dict(enumerate(names)))], len(members))


def work_of_column(title: str) -> str:
    """In a table of frequencies, where only the names can tell."""
    return _PART.sub("", _SAMPLE.sub("", title))
