"""What a reader finds in a file, before its words are normalised."""

from collections import Counter
from dataclasses import dataclass, field

Tags = dict[str, list[str]]  # of one word, by layer. A Hebrew word has a tag for each of its morphemes.


@dataclass(frozen=True, slots=True)
class Omission:
    unit: int  # that it stood in, or next to
    why: str
    text: str


@dataclass
class Reading:
    """A unit is a verse, line, sentence or paragraph."""

    refs: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # whole only after `finish`
    tags: dict[int, list[Tags]] = field(default_factory=dict)  # by unit
    glosses: dict[str, dict[str, str]] = field(default_factory=dict)  # layer, then the readable form of a tag
    omitted: list[Omission] = field(default_factory=list)
    _continued: dict[int, list[str]] = field(default_factory=dict)  # adding to a string would take quadratic time

    def add(self, ref: str, text: str, *tags: Tags) -> None:
        """Append to the last unit if it has this reference, or else begin a new one."""
        if self.refs and self.refs[-1] == ref:
            self._continued.setdefault(len(self.refs) - 1, []).append(text)
        else:
            self.refs.append(ref)
            self.texts.append(text)
        if tags:
            self.tags.setdefault(len(self.refs) - 1, []).extend(tags)

    def drop(self, why: str, text: str, unit: int | None = None) -> None:
        if text := " ".join(text.split()):
            self.omitted.append(Omission(max(0, len(self.refs) - 1) if unit is None else unit, why, text))

    def finish(self) -> Reading:
        """Join each unit's parts, and number a reference that recurs: 7.1, 7.1 (2)."""
        for unit, parts in self._continued.items():
            self.texts[unit] = "\n".join([self.texts[unit], *parts])
        self._continued = {}
        if len(set(self.refs)) < len(self.refs):
            seen: Counter[str] = Counter()
            for unit, ref in enumerate(self.refs):
                seen[ref] += 1
                self.refs[unit] = ref if seen[ref] == 1 else f"{ref} ({seen[ref]})"
        return self
