"""Choose the single works that a text is measured against, and say what they are."""

from dataclasses import dataclass

import numpy as np

from stichos import cache, storage
from stichos.corpus.document import Document
from stichos.corpus.members import Corpus, Member
from stichos.errors import StichosError, some_of
from stichos.parallel import Compute
from stichos.partition.hands.single_works import BUILT_IN, LENGTHS, LEVEL, SingleWorks, Work
from stichos.verification.library import Library, open_library

ALL_LANGUAGES, OWN = "all languages", "own"
_FEWEST_WORKS = 3
_FEWEST, _ENOUGH, _MOST_WORKS = round(1 / LEVEL), 80, 200
_LONGEST = 32_000  # words of a stretch from the user's library, to bound the time


@dataclass(frozen=True)
class Reference:
    works: SingleWorks
    name: str  # a language, ALL_LANGUAGES or OWN
    left_out: list[str]  # the writers who have this very text
    credits: list[str]
    fingerprint: str

    @property
    def source(self) -> str:
        """Completes "works ..."."""
        others = {ALL_LANGUAGES: "in Greek, Latin and Arabic", OWN: "of your library"}
        return others.get(self.name, f"of the {self.name.title()} library")

    def basis(self, words: int) -> str:
        """What a p-value rests on, for a text of this length."""
        near = self.works.near(words)
        low, high = near.words.min(), near.words.max()
        size = f"{low:,}" if low == high else f"{low:,} to {high:,}"
        basis = (
            f"The p-values rest on {len(near.words):,} stretches of {size} words, from {len(set(near.works)):,} single "
            f"works {self.source}, scaled to this length."
        )
        if self.left_out:
            basis += f" Left out, for having this very text: {some_of(self.left_out)}."
        if self.name == OWN and (len(set(near.works)) < _FEWEST or high < words / 4):
            basis += " Those are few or short, so the p-values are rough. Twenty works as long as the text serve well."
        if self.name == ALL_LANGUAGES:
            basis += " No library of this text's language was used, so the rate of false findings in it is not known."
        return basis

    @property
    def advice(self) -> str:
        return " To measure it on works like yours, give library.path." * (self.name == ALL_LANGUAGES)


def choose_reference(document: Document, corpus: Corpus, compute: Compute) -> Reference:
    """`corpus` has the language and the library."""
    library = open_library(corpus)
    if isinstance(corpus.library, list) and isinstance(library, list):
        left_out = Library.of("", library).writers_of(document) if library else []
        barred = set(map(str.casefold, left_out))
        members = [member for member in corpus.library if str(member.author).casefold() not in barred]
        return _own(members, document.words, left_out, compute)
    works, fingerprint = SingleWorks.built_in(), storage.file_digest(BUILT_IN)
    if not isinstance(library, Library):
        credits = [credit for name in np.unique(works.languages) for credit in Library.built_in(name).credits]
        return Reference(works, ALL_LANGUAGES, [], credits, fingerprint)
    name, left_out = corpus.language.name, library.writers_of(document)
    works = works.select(works.languages == name).without(left_out)
    return Reference(works, name, left_out, library.credits, fingerprint)


def _own(members: list[Member], words: int, left_out: list[str], compute: Compute) -> Reference:
    members = sorted(members, key=lambda member: (-member.document.words, member.fingerprint))[:_MOST_WORKS]
    sizes = np.array([member.document.words for member in members], int)
    nearest = LENGTHS[abs(np.log(LENGTHS / min(words, _LONGEST))).argmin()]
    possible = [int(length) for length in LENGTHS if length <= nearest and (sizes // length).sum() >= _FEWEST]
    if not possible or (sizes >= LENGTHS[0]).sum() < _FEWEST_WORKS:
        raise StichosError(
            f"The library is too small to test against: it needs {_FEWEST} stretches of {LENGTHS[0]:,} words, from "
            f"{_FEWEST_WORKS} works or more"
            f"{', apart from the works of ' + some_of(left_out) if left_out else ''}. Add works, or use library=none."
        )
    lengths = possible[::-2][:2]  # the shorter serves the hands that are split again
    each = next((n for n in range(1, _ENOUGH) if np.minimum(sizes // lengths[0], n).sum() >= _ENOUGH), _ENOUGH)
    fingerprint = storage.digest([member.fingerprint for member in members])
    works = cache.cached(
        cache.entry("single_works", fingerprint, lengths, cache.code_version("partition", "features")) / "works.npz",
        SingleWorks,
        lambda: SingleWorks.measure(
            [Work("", str(member.author), member.document.layers["word"]) for member in members], lengths, each, compute
        ),
    )
    return Reference(works, OWN, left_out, [], fingerprint)
