"""Text to numbered words. Each distinct spelling is normalised once, however often it occurs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count

import numpy as np

from stichos.text.language import Language
from stichos.text.normalise import in_script, normalise, remove_ignored


@dataclass(frozen=True)
class Words:
    """A raw word is a run of raw text between spaces. It yields no word, one word or several."""

    vocabulary: list[str]
    ids: np.ndarray
    raw_words: np.ndarray  # for each word, the number of the raw word that it came from
    raw_starts: np.ndarray  # the first raw word of each text, then the number of raw words
    foreign: dict[str, int]  # words in another script, with their counts
    wordless: int


def number(items: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct items in order of first appearance, and each item's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), ids


def offsets(sizes: Iterable[int]) -> np.ndarray:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.fromiter(sizes, np.int64))])


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(start, start + size)` for each pair."""
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


def tokenise(texts: Sequence[str], language: Language) -> Words:
    """Split texts that have been through `remove_ignored`."""
    split = [text.split() for text in texts]
    spellings, raw_ids = number(chain.from_iterable(split))
    # One pass over all spellings. Normalising leaves no '|', so it can mark where each spelling's words begin.
    joined = normalise("".join(f"\n{spelling}" for spelling in spellings), language)
    vocabulary, marked = number(joined.replace("\n", " | ").split())
    is_word = marked > 0
    sizes = np.bincount(np.cumsum(~is_word)[is_word] - 1, minlength=len(spellings))
    raw_sizes = sizes[raw_ids]
    ids = (marked[is_word] - 1)[ranges((np.cumsum(sizes) - sizes)[raw_ids], raw_sizes)]
    raw_words = np.repeat(np.arange(len(raw_ids), dtype=np.int32), raw_sizes)

    vocabulary = vocabulary[1:]
    native = np.array(in_script(vocabulary, language), bool)
    counts = np.bincount(ids, minlength=len(vocabulary))
    kept = native[ids]
    return Words(
        vocabulary=list(compress(vocabulary, native)),
        ids=(np.cumsum(native, dtype=np.int32) - 1)[ids[kept]],
        raw_words=raw_words[kept],
        raw_starts=offsets(map(len, split)),
        foreign={vocabulary[index]: int(counts[index]) for index in np.flatnonzero(~native)},
        wordless=int((raw_sizes == 0).sum()),
    )


def words_of(text: str, language: Language) -> list[str]:
    words = tokenise([remove_ignored(text, language)], language)
    return [words.vocabulary[index] for index in words.ids]
