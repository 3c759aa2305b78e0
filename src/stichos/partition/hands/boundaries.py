"""Where exactly a section starts, and how sure that is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from stichos.corpus.document import Layer

DOUBT = 0.9  # how often the range of doubt is meant to hold the true start
_TEMPER = 0.4  # neighbouring blocks are not independent witnesses
# From how often, in made texts, a start with so much evidence is within 300 words of a true one.
_SUPPORT_SLOPE, _EVEN_EVIDENCE = 1.4, 20.0
LONG_VERSE = 200  # words; inside a shorter one, no section starts


@dataclass(frozen=True)
class Start:
    word: int
    earliest: int
    latest: int
    support: float  # the chance that the hand changes near here, if the two hands are real


def locate(words: Layer, edges: np.ndarray, cut: int, evidence: np.ndarray) -> Start:
    """The blocks of two sections have these `edges`, and meet at `cut`. `evidence` is each one's for the second."""
    after = np.cumsum(evidence[::-1])[::-1]
    chances = softmax(_TEMPER * after[1:]).cumsum()
    earliest, latest = edges[1 + np.searchsorted(chances, [(1 - DOUBT) / 2, (1 + DOUBT) / 2])]

    # A start may move to the middle of either section, so that no two can cross.
    cuts = np.arange(cut // 2 + 1, (cut + len(evidence)) // 2 + 1)
    verses = np.searchsorted(words.starts, edges[cuts], side="right") - 1
    fitting = (words.starts[verses] == edges[cuts]) | (np.diff(words.starts)[verses] > LONG_VERSE)
    word = edges[cuts[np.lexsort((-abs(cuts - cut), after[cuts], fitting))[-1]]]
    weaker = min(after[cut], after[cut] - after[0])
    support = expit(_SUPPORT_SLOPE * np.log(max(weaker, 1) / _EVEN_EVIDENCE))
    return Start(int(word), int(min(earliest, word)), int(max(latest, word)), float(support))
