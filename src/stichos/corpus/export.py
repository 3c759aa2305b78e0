"""A text as a study reads it, for the user to check."""

from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from stichos.corpus.document import Document

if TYPE_CHECKING:
    import pandas as pd


def as_lines(document: Document, layer: str) -> str:
    """A line for each unit: its reference, a tab, and its tokens."""
    tokens, starts = document.layers[layer].tokens(), document.layers[layer].starts.tolist()
    units = zip(document.refs, starts, starts[1:], strict=False)
    return "".join(f"{ref}\t{' '.join(tokens[start:stop])}\n" for ref, start, stop in units if stop > start)


def omissions(document: Document) -> list[tuple[str, str, str]]:
    """Each thing that was left out: the nearest reference, why, and its text."""
    refs = document.refs or [""]
    return [(refs[min(one.unit, len(refs) - 1)], one.why, one.text) for one in document.omitted]


def token_table(document: Document) -> pd.DataFrame:
    import pandas as pd

    words = document.layers["word"]
    columns = {"ref": np.array(document.refs, object).repeat(np.diff(words.starts)), "word": words.tokens()}
    return pd.DataFrame(columns | {name: _tags_by_word(document, name) for name in document.tagged_words}, dtype="str")


def _tags_by_word(document: Document, name: str) -> list[str | None]:
    """A word of several morphemes has their tags, parted by '/'. A tag of no known word stands at its unit's first."""
    layer, by_word = document.layers[name], [list[str]() for _ in range(document.words)]
    has_words = np.diff(document.layers["word"].starts)[layer.units] > 0
    for word, tag in compress(zip(document.words_of_tags(name)[0].tolist(), layer.tokens(), strict=True), has_words):
        by_word[word].append(tag)
    return ["/".join(own) or None for own in by_word]
