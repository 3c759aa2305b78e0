"""A text as a study reads it, for the user to check."""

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


def token_table(document: Document) -> "pd.DataFrame":
    import pandas as pd

    words = document.layers["word"]
    columns = {"ref": np.array(document.refs, object).repeat(np.diff(words.starts)), "word": words.tokens()}
    return pd.DataFrame(columns | {name: _tags_by_word(document, name) for name in document.tagged_words}, dtype="str")


def _tags_by_word(document: Document, name: str) -> list[str | None]:
    """A word of several morphemes has their tags, parted by '/'."""
    layer, owners, starts = document.layers[name], document.tagged_words[name], document.layers["word"].starts
    tags, by_word = layer.tokens(), [list[str]() for _ in range(document.words)]
    for unit in np.flatnonzero((np.diff(layer.starts) > 0) & (np.diff(starts) > 0)):
        own = slice(*layer.starts[unit : unit + 2])
        # Where the edition's words are not ours, no tag is put beside a word that it may not belong to.
        in_step = owners[own][-1] + 1 == starts[unit + 1] - starts[unit]
        for owner, tag in zip(owners[own].tolist(), tags[own], strict=True):
            by_word[starts[unit] + owner * in_step].append(tag)
    return ["/".join(own) or None for own in by_word]
