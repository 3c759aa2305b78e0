"""What marks the hands of a division, and how they compare with a scholar's labels."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.accuracy import accuracy, recalls
from stichos.partition.hands.blocks import choose_function_words
from stichos.partition.hands.boundaries import LONG_VERSE
from stichos.partition.hands.division import Division
from stichos.partition.hands.sections import place
from stichos.partition.hands.single_works import LEVEL
from stichos.partition.importance import mark_table

_EXAMPLE = 30  # words


@dataclass(frozen=True)
class Description:
    marks: pd.DataFrame
    examples: dict[str, str]  # the text at each of the marks' references
    function_words: list[str]
    labels: Labels | None
    agreement: pd.DataFrame | None  # for each label, the share of its verses that each hand has
    metrics: dict[str, float]


def describe(document: Document, division: Division, labels: Labels | None) -> Description:
    words, hands = document.layers["word"], division.assignments.hand.to_numpy() - 1
    names = tuple(str(hand + 1) for hand in range(division.count))
    pieces = _with_short_verses(document, division.sections.first_word.to_numpy() - 1)
    owners = division.hands[np.minimum(pieces.layers["word"].starts[:-1], len(words) - 1)] - 1
    marks = mark_table(pieces, Labels(names, owners)).rename(columns={"label": "hand"}).astype({"hand": int})
    metrics = {"hands": division.count, "p_value": division.p, "sections": len(division.sections), "words": len(words)}
    if division.count > 1:
        metrics["passed"] = int((division.splits.p_value <= division.splits.p_needed).all())
        metrics["survives_on_function_words"] = int((division.splits.p_function_words <= LEVEL).all())
    if division.further:
        metrics["p_next"] = division.further[0]
    agreement = None
    if labels:
        count = max(len(labels.names), division.count)
        shares = recalls(hands, labels.classes, count)[: len(labels.names), : division.count]
        sizes = np.bincount(labels.classes[labels.classes >= 0], minlength=len(shares))
        agreement = pd.DataFrame({"label": labels.names, "verses": sizes})
        agreement[[f"hand_{name}" for name in names]] = shares
        if len(labels.names) == division.count:
            metrics["accuracy"] = float(accuracy(hands, labels.classes, count))
    return Description(
        marks,
        dict(zip(pieces.refs, pieces.texts, strict=True)),
        [words.vocabulary[word] for word in choose_function_words(words)],
        labels,
        agreement,
        metrics,
    )


def _with_short_verses(document: Document, section_starts: np.ndarray) -> Document:
    """A long verse may hold several hands, and is no use as an example, so it is cut up. That leaves only the words."""
    words, refs, texts, starts = document.layers["word"], [], [], []
    if np.diff(words.starts).max() <= LONG_VERSE:
        return document
    for ref, text, first, stop in zip(document.refs, document.texts, words.starts, words.starts[1:], strict=False):
        cuts = [first]
        if stop - first > LONG_VERSE:
            inside = section_starts[slice(*np.searchsorted(section_starts, [first, stop]))]
            cuts = np.union1d(np.arange(first, stop, _EXAMPLE), inside).tolist()
        spelt, edges = text.split(), [0, *document.raw_words[cuts[1:]], None]
        texts += [" ".join(spelt[start:end]) for start, end in pairwise(edges)]
        refs += [place(document, cut) for cut in cuts] if len(cuts) > 1 else [ref]
        starts += cuts
    return replace(
        document, refs=refs, texts=texts, layers={"word": replace(words, starts=np.append(starts, len(words)))}
    )
