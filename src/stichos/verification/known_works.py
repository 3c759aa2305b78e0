"""A study's known documents as whole works, since files are not works: one may be cut up, or given in two editions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import regex

from stichos.corpus.document import Document, merge_layers
from stichos.corpus.members import Member
from stichos.features.style import BLOCK, StyleCounts, count_style, is_first_occurrence
from stichos.text.tokenise import offsets
from stichos.validation.contrasts import components, editions, sharing_a_label
from stichos.validation.overlap import Passage

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]+")
_NAMES = 10
_RECURRING = 2 / 3  # separate works of one writer pass this about once in fifty studies


@dataclass(frozen=True)
class KnownWork:
    title: str
    writer: str
    documents: list[Document]
    counts: StyleCounts

    @cached_property
    def spellings(self) -> Counter[str]:
        """The words of its opening, with their capitals."""
        opening = " ".join(text for document in self.documents for text in document.texts)[:300_000]
        return Counter(_WORD.findall(opening))


def known_works(members: Sequence[Member], passages: Sequence[Passage]) -> list[KnownWork]:
    """The author's are by the writer "author". What a writer repeats counts once. His very short works count as one."""
    sides = [member.author if member.role == "known" else member.role for member in members]
    links = sharing_a_label({i: (sides[i], one.author, one.work) for i, one in enumerate(members) if one.work})
    links += [(first, second) for first, second in editions(members, passages) if sides[first] == sides[second]]
    work_of = components(links, len(members))
    by_writer: dict[str, list[list[Member]]] = {}
    for work in np.unique(work_of):
        parts = [members[index] for index in np.flatnonzero(work_of == work).tolist()]
        name = parts[0].author or parts[0].work or parts[0].document.title
        if parts[0].role != "known":  # an outsider's file may well be called "author"
            name = "author" if parts[0].role == "author" else name + " (outsider)" * (name == "author")
        by_writer.setdefault(name, []).append(parts)

    works = []
    for writer, own in by_writer.items():
        if short := [parts for parts in own if sum(member.document.words for member in parts) < BLOCK]:
            own = [parts for parts in own if not any(parts is one for one in short)] + [list(chain(*short))]
        words = merge_layers([member.document.layers["word"] for parts in own for member in parts])
        first, starts = is_first_occurrence(words), offsets(sum(m.document.words for m in parts) for parts in own)
        for parts, start, stop in zip(own, starts, starts[1:], strict=False):
            if counts := count_style(words.vocabulary, words.ids[start:stop][first[start:stop]]):
                title = parts[0].work or parts[0].document.title
                works.append(KnownWork(title, writer, [member.document for member in parts], counts))
    return works


def count_separate(works: Sequence[KnownWork], others: Sequence[KnownWork]) -> int:
    """How many works these are: one, if the commonest names in each recur in the rest but not in the others' texts."""
    if not 1 < len(works) <= 200:
        return len(works)
    each, elsewhere = [work.spellings for work in works], set[str]().union(*(work.spellings for work in others))
    total: Counter[str] = Counter()
    for own in each:
        total.update(own)
    has_capitals = any(word != word.lower() for word, _ in total.most_common(2000))

    def is_name(word: str) -> bool:
        """In a script or an edition without capitals, any word that the others lack must do."""
        capital = word != word.lower() and word.lower() not in total
        return word not in elsewhere and (capital or (bool(others) and not has_capitals))

    shares = []
    for own in each:
        names = [(word, count) for word, count in own.most_common() if count > 1 and is_name(word)][:_NAMES]
        recurring = sum(count for word, count in names if total[word] > count + 1)
        shares.append(recurring / max(1, sum(count for _, count in names)))
    return 1 if np.mean(shares) >= _RECURRING else len(works)
