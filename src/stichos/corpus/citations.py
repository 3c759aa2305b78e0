"""References that are more than a book and numbers, such as `boe. con. 3.P1`, `cic. scaur. 45n` or `sen. med. 10-4`."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

import regex

from stichos.errors import StichosError

Key = tuple[str, ...]
_DEEPEST = 12  # levels
_WIDEST_BLOCK = 200  # lines under one reference


class CitationIndex:
    """A citation is the beginning of a reference, with or without the name of the work."""

    def __init__(self, refs: Sequence[str]) -> None:
        keys = list(map(_key, refs))
        columns = takewhile(lambda parts: len(set(parts)) == 1, zip(*(key[:-1] for key in keys), strict=False))
        self.work = tuple(parts[0] for parts in columns)
        while self.work and self.work[-1].isdigit():  # the number of the only book is still cited
            self.work = self.work[:-1]
        self.extents: dict[Key, list[int]] = {}
        self.repeated = {key[len(self.work) : -1] for key in keys if key and key[-1].startswith("(")}
        for unit, whole in enumerate(keys):
            key = whole[len(self.work) :]
            for beginning in [key] if key and key[-1].startswith("(") else _beginnings(key):
                self.extents.setdefault(beginning, [unit, unit])[1] = unit

    def units(self, text: str) -> range | None:
        """Of one citation, or from one to another. None if the text has no such place."""
        if extent := self._extent(self._own(text), text):
            return range(extent[0], extent[1] + 1)
        for dash in regex.finditer(r"\p{Pd}", text[:200]):
            first, last = self._own(text[: dash.start()]), self._own(text[dash.end() :])
            start = self._extent(first, text)
            # The end may leave out what it shares with the start: 3.P1-M2.
            ends = (self._extent(first[:kept] + last, text) for kept in (max(0, len(first) - len(last)), 0))
            if start and last and (end := next(filter(None, ends), None)) and start[0] <= end[1]:
                return range(start[0], end[1] + 1)
        return None

    def _own(self, text: str) -> Key:
        key = _key(text)
        return key[len(self.work) :] if key[: len(self.work)] == self.work else key

    def _extent(self, key: Key, text: str) -> list[int] | None:
        if key in self.repeated:
            raise StichosError(f"'{text}' is ambiguous: the text has that reference more than once")
        return self.extents.get(key)


def _key(ref: str) -> Key:
    return tuple(regex.findall(r"\(\d+\)$|[^\s.:,]+", ref.casefold()))


def _beginnings(key: Key) -> Iterator[Key]:
    """313c lies within 313, and each of the lines 10 to 14 within 10-4."""
    for depth, part in enumerate(key[:_DEEPEST]):
        yield key[: depth + 1]
        if lettered := regex.fullmatch(r"(\d+)\p{L}", part):
            yield (*key[:depth], lettered[1])
        elif block := regex.fullmatch(r"([0-9]{1,6})-([0-9]{1,6})", part):
            first, last = int(block[1]), int(block[1][: -len(block[2])] + block[2])
            yield from ((*key[:depth], str(line)) for line in range(first, min(last, first + _WIDEST_BLOCK) + 1))
