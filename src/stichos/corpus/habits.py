"""Spelling habits that follow the sides of a study, such as Haedui on one and Aedui on the other.

They are usually an editor's, and a model takes them for the author's.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from math import comb

import numpy as np

from stichos.corpus.document import Document
from stichos.corpus.members import Corpus
from stichos.errors import some_of
from stichos.text.normalise import apply_rules

_FEWEST = 3  # occurrences, on each side
_PURITY = 0.9  # of a word's occurrences on one side, which must have one spelling
_CHANCE = 1e-3  # that two spellings would part so, were they dealt to the sides at random
_ALONE = 8  # occurrences on each side, for a single pair of spellings to be a habit
_LEAST_SHARE = 1 / 12  # of the pairs that differ in one way. Among hundreds, a few are simply different words.
_MOST_TEXTS = 5


@dataclass(frozen=True)
class _Habit:
    ours: str
    theirs: str
    counts: tuple[int, int]


def spelling_warnings(corpus: Corpus) -> list[str]:
    known = [member for member in corpus.members if member.role != "questioned"]
    every = {id(member): _counts(member.document) for member in corpus.members}
    words = list({word for own in every.values() for word in own})
    groups = defaultdict(list)
    for word, levelled in zip(words, apply_rules(corpus.language.variants, "\n".join(words)).split("\n"), strict=False):
        groups[levelled].append(word)
    alike = [sorted(group) for group in groups.values() if len(group) > 1]
    wanted = {word for group in alike for word in group}
    counts = {key: Counter({word: own[word] for word in wanted & own.keys()}) for key, own in every.items()}

    def pooled(members: Sequence[object]) -> Counter[str]:
        total: Counter[str] = Counter()
        for member in members:
            total.update(counts[id(member)])
        return total

    everyone, warnings = pooled(known), []
    for name in corpus.candidates[:-1] if len(corpus.candidates) == 2 else corpus.candidates or [""]:
        own = pooled([member for member in known if member.role == "author" or (name and member.author == name)])
        who = name or "the author"
        if examples := _examples(alike, own, everyone - own):
            warnings.append(f"The texts of {who} are spelt otherwise than the other known texts: {examples}.")
        asked = [] if name else [member for member in corpus.members if member.role == "questioned"]
        differing = [(m.document.title, found) for m in asked if (found := _examples(alike, own, counts[id(m)]))]
        warnings += [
            f"The texts of {who} are spelt otherwise than {title}: {found}." for title, found in differing[:_MOST_TEXTS]
        ]
        if rest := [title for title, _ in differing[_MOST_TEXTS:]]:
            warnings.append(f"They are also spelt otherwise than {some_of(rest)}.")
    remedy = (
        "Such habits are often an editor's, yet count as style. Take the texts from one edition, or level the spelling."
    )
    return [*warnings, remedy] if warnings else []


def _counts(document: Document) -> dict[str, int]:
    layer = document.layers["word"]
    return dict(zip(layer.vocabulary, np.bincount(layer.ids).tolist(), strict=True))


def _examples(alike: list[list[str]], ours: Counter[str], theirs: Counter[str]) -> str:
    pairs: Counter[frozenset[str]] = Counter()
    found, often = defaultdict(list), {word for word, count in theirs.items() if count >= _FEWEST}
    for group in filterfalse(often.isdisjoint, alike):
        first, second = max(group, key=ours.__getitem__), max(group, key=theirs.__getitem__)
        m, n = ours[first], theirs[second]
        if m < _FEWEST:
            continue
        other = (
            second if second != first else max(set(group) - {first}, key=lambda word: (ours[word] + theirs[word], word))
        )
        pairs[frozenset(_difference(first, other))] += 1
        is_pure = m >= _PURITY * (m + ours[second]) and n >= _PURITY * (n + theirs[first])
        if first != second and is_pure and comb(m + n, min(m, n, 20)) * _CHANCE > 1:
            found[_difference(first, second)].append(_Habit(first, second, (m, n)))
    habits = [one for way, own in found.items() if len(own) >= _LEAST_SHARE * pairs[frozenset(way)] for one in own]
    habits.sort(key=lambda habit: (-min(habit.counts), habit.ours))
    if len(habits) == 1 and (min(habits[0].counts) < _ALONE or abs(len(habits[0].ours) - len(habits[0].theirs)) > 1):
        return ""
    return some_of([f"{one.ours} ({one.counts[0]}) against {one.theirs} ({one.counts[1]})" for one in habits], 4)


def _difference(first: str, second: str) -> tuple[str, str]:
    """The letters that each has and the other lacks."""
    mine, yours = Counter(first), Counter(second)
    return "".join(sorted(mine - yours)), "".join(sorted(yours - mine))
