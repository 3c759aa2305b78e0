"""The verifier of whole documents: is a text nearer the author than his rivals, and within his own range?"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.features.style import StyleCounts
from stichos.verification.calibration import Calibration
from stichos.verification.impostors import Impostors
from stichos.verification.library import Library
from stichos.verification.space import Space, Works

_RANGE_ERROR = 0.1  # an allowance for sampling error in `own_range`; chosen, not fitted


@dataclass(frozen=True)
class HeldOut:
    """A known work, weighed as if it were questioned: the author's without itself, a rival's without its writer."""

    title: str
    writer: str
    source: str  # "author", "outsider" or "library"
    own_range: float
    within_range: bool
    log10_lr: float
    distance: float  # from the author's works, over theirs from each other


@dataclass(frozen=True)
class Grounds:
    """What the known texts show of one author or candidate, before any text is asked about."""

    separate_works: int  # his own
    separate_rival_works: int
    a_rival_is_near: bool
    sides_are_confused: bool  # the outsiders as a whole cannot be told from him
    inseparable: list[str]  # the outsiders who cannot be told from him
    may_be_him: list[str]  # those, and library writers whose works resemble his
    held_out: list[HeldOut]  # his works, and those of his nearest rivals


@dataclass(frozen=True)
class Evidence:
    """One text against one author or candidate."""

    candidate: str
    log10_lr: float
    own_range: float
    within_range: bool
    nearest_rival: str
    rival_is_nearer: bool  # than the author
    grounds: Grounds

    @property
    def outsiders_as_like(self) -> list[str]:
        """Those with a work that is about as like the author as this text is. One is enough, however many are not."""
        given = (one for one in self.grounds.held_out if one.source == "outsider")
        return list(dict.fromkeys(one.writer for one in given if one.own_range > self.own_range - _RANGE_ERROR))


@dataclass(frozen=True)
class Verifier:
    features: np.ndarray
    given: Works  # the study's known works
    library: Library | None  # without the writers left out
    calibration: Calibration
    left_out: dict[str, str] = field(default_factory=dict)  # each writer, with the reason
    grounds: dict[str, Grounds] = field(default_factory=dict)  # by candidate

    @property
    def has_outsiders(self) -> bool:
        return len(set(self.given.writers)) > 1

    @property
    def has_rivals(self) -> bool:
        return self.has_outsiders or self.library is not None

    @cached_property
    def space(self) -> Space:
        return Space(self.features, [self.given, *([self.library.works] if self.library else [])])

    @cached_property
    def _whole(self) -> dict[str, Impostors]:
        return {}

    def held_out_table(self) -> pd.DataFrame:
        rows = [{"candidate": name} | vars(one) for name, grounds in self.grounds.items() for one in grounds.held_out]
        return pd.DataFrame(rows, columns=["candidate", *(one.name for one in fields(HeldOut))])

    def least_range(self, candidate: str) -> float:
        impostors = self.impostors(candidate)
        return self.calibration.least_range(impostors.measure(self.space.point(0))) if impostors else np.nan

    def works_of(self, writers: Collection[str], in_library: bool = False) -> list[int]:
        """Their numbers in the space."""
        if in_library:
            listed = self.library.works.writers if self.library else []
            return [len(self.given.titles) + work for work, writer in enumerate(listed) if writer in writers]
        return [work for work, writer in enumerate(self.given.writers) if writer in writers]

    def copies(self, documents: Sequence[Document]) -> list[int]:
        """All the works of any library writer who has one of these texts. He may be the author, by another name."""
        writers = {writer for one in documents for writer in self.library.writers_of(one)} if self.library else ()
        return self.works_of(writers, in_library=True)

    def impostors(self, candidate: str, without: Sequence[int] = (), roughly: bool = False) -> Impostors | None:
        """None if that leaves no work of his, or of anyone else. Known works, being many, are held out `roughly`."""
        own = self.works_of([candidate])
        known, rivals = np.setdiff1d(own, without), np.setdiff1d(np.arange(len(self.space.titles)), [*own, *without])
        if not len(known) or not len(rivals):
            return None
        if without:
            whole = self.impostors(candidate) if roughly else None
            return Impostors(self.space, known, rivals, whole.rival_range if whole else None)
        if candidate not in self._whole:
            self._whole[candidate] = Impostors(self.space, known, rivals)
        return self._whole[candidate]

    def weigh(self, text: StyleCounts, without: Sequence[int] = (), roughly: bool = False) -> list[Evidence]:
        """The likeliest candidate first, or nothing if any cannot be compared once some works are left out."""
        if not self.grounds:
            return []
        point, found = self.space.place(text), []
        for candidate, grounds in self.grounds.items():
            if (impostors := self.impostors(candidate, without, roughly)) is None:
                return []
            one = impostors.measure(point)
            rival, nearer = self.space.names[one.nearest_rival], one.plain_to_rival > one.plain
            ratio, within = self.calibration.log10_lr(one), self.calibration.is_within_range(one)
            found.append(Evidence(candidate, ratio, one.own_range, within, rival, nearer, grounds))
        return sorted(found, key=lambda one: (-one.log10_lr, -one.own_range))
