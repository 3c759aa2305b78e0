"""What marks the hands of a division, and how they compare with a scholar's labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.labels import Labels
from stichos.partition.accuracy import accuracy, recalls
from stichos.partition.hands.blocks import function_words
from stichos.partition.hands.division import Division
from stichos.partition.hands.single_works import LEVEL
from stichos.partition.importance import mark_table


@dataclass(frozen=True)
class Description:
    marks: pd.DataFrame
    function_words: list[str]
    labels: Labels | None
    agreement: pd.DataFrame | None  # for each label, the share of its verses that each hand has
    metrics: dict[str, float]


def describe(document: Document, division: Division, labels: Labels | None) -> Description:
    words, hands = document.layers["word"], division.assignments.hand.to_numpy() - 1
    names = tuple(str(hand + 1) for hand in range(division.count))
    marks = mark_table(document, Labels(names, hands)).rename(columns={"label": "hand"}).astype({"hand": int})
    metrics = {"hands": division.count, "p_value": division.p, "sections": len(division.sections), "words": len(words)}
    if division.count > 1:
        metrics["passed"] = int((division.splits.p_value <= LEVEL).all())
        metrics["survives_on_function_words"] = int((division.splits.p_function_words <= LEVEL).all())
    if division.p_next is not None:
        metrics["p_next"] = division.p_next
    agreement = None
    if labels:
        count = max(len(labels.names), division.count)
        shares = recalls(hands, labels.classes, count)[: len(labels.names), : division.count]
        sizes = np.bincount(labels.classes[labels.classes >= 0], minlength=len(shares))
        agreement = pd.DataFrame({"label": labels.names, "verses": sizes})
        agreement[[f"hand_{name}" for name in names]] = shares
        if len(labels.names) == division.count:
            metrics["accuracy"] = float(accuracy(hands, labels.classes, count))
    return Description(marks, [words.vocabulary[word] for word in function_words(words)], labels, agreement, metrics)
