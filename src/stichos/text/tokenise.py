"""Text to numbered words. Each distinct spelling is normalised once, however often it occurs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import regex

from stichos.text.hyphens import HYPHENATED, LINE_END, SURE_HYPHENS, Hyphen, breaks_word
from stichos.text.language import Language
from stichos.text.normalise import in_script, normalise, remove_ignored


@dataclass(frozen=True)
class Words:
    """A raw word is a run of raw text between spaces. It yields no word, one word or several."""

    vocabulary: list[str]
    ids: np.ndarray
    raw_words: np.ndarray  # for each word, the number of the raw word that it begins in
    raw_starts: np.ndarray  # the first raw word of each text, then the number of raw words
    foreign: list[tuple[int, str]]  # each word in another script, after the number of its text
    wordless: list[tuple[int, str]]  # likewise each raw word without a letter


def number(items: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct items in order of first appearance, and each item's place among them."""
    places: dict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, items), np.int32)
    return list(places), ids


def renumber(vocabulary: Sequence[str], ids: np.ndarray) -> tuple[list[str], np.ndarray]:
    """What `number` gives for these tokens."""
    firsts = np.full(len(vocabulary), len(ids))
    np.minimum.at(firsts, ids, np.arange(len(ids)))
    order = np.argsort(firsts)
    used = order[: np.count_nonzero(firsts < len(ids))]
    return [vocabulary[index] for index in used.tolist()], np.argsort(order).astype(np.int32)[ids]


def offsets(sizes: Iterable[int]) -> np.ndarray:
    """Where each of some consecutive runs starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.fromiter(sizes, np.int64))])


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(start, start + size)` for each pair."""
    return np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)


def tokenise(texts: Sequence[str], language: Language) -> Words:
    """Split texts that have been through `remove_ignored`."""
    split = [(text if "\n" not in text else _marking_line_ends(text)).split() for text in texts]
    raw_starts = offsets(map(len, split))
    spellings, raw_ids = number(chain.from_iterable(split))
    # One pass over all spellings. Normalising leaves no '|', so it can mark where each spelling's words begin.
    listed = "\n".join(["", *spellings])
    vocabulary, marked = number(normalise(listed, language).replace("\n", " | ").split())
    vocabulary, is_word = vocabulary[1:], marked > 0
    sizes = np.bincount(np.cumsum(~is_word)[is_word] - 1, minlength=len(spellings))
    raw_sizes = sizes[raw_ids]
    ids = (marked[is_word] - 1)[ranges((np.cumsum(sizes) - sizes)[raw_ids], raw_sizes)]
    raw_words = np.repeat(np.arange(len(raw_ids), dtype=np.int32), raw_sizes)

    def placed(raw: np.ndarray, words: list[str], which: np.ndarray) -> list[tuple[int, str]]:
        texts = np.searchsorted(raw_starts, raw, side="right") - 1
        return [(text, words[index]) for text, index in zip(texts.tolist(), which.tolist(), strict=True)]

    native = np.array(in_script(vocabulary, language), bool)[ids]
    foreign = placed(raw_words[~native], vocabulary, ids[~native])
    wordless = placed(np.flatnonzero(raw_sizes == 0), spellings, raw_ids[raw_sizes == 0])
    words = Words(vocabulary, ids[native], raw_words[native], raw_starts, foreign, wordless)

    goes_on = np.isin(words.ids, [vocabulary.index(word) for word in language.proclitics if word in vocabulary])
    if not language.unspaced:
        goes_on[_broken_words(words, spellings, listed, raw_ids, language)] = True
    return _joined(words, goes_on, language)


def words_of(text: str, language: Language) -> list[str]:
    words = tokenise([remove_ignored(text, language)], language)
    return [words.vocabulary[index] for index in words.ids]


def _marking_line_ends(text: str) -> str:
    return regex.sub(r"[-‐⸗](?=[^\S\n]*+\n)", rf"\g<0>{LINE_END}", text)


def _broken_words(
    words: Words, spellings: list[str], listed: str, raw_ids: np.ndarray, language: Language
) -> np.ndarray:
    """The places of the words that are only first halves."""
    ends = [found.end() for found in HYPHENATED.finditer(listed)]
    if not ends:
        return np.zeros(0, int)
    hyphenated = np.zeros(len(spellings), bool)
    hyphenated[np.searchsorted(offsets(len(spelling) + 1 for spelling in spellings), ends) - 1] = True
    spelt = raw_ids[words.raw_words]
    places = np.flatnonzero(hyphenated[spelt[:-1]] & (np.diff(words.raw_words) > 0))
    halves = [[words.vocabulary[index] for index in words.ids[places + step].tolist()] for step in (0, 1)]
    wholes = normalise("\n".join(map("".join, zip(*halves, strict=True))), language).split("\n")
    ends_text = np.isin(words.raw_words[places] + 1, words.raw_starts)
    hyphens = []
    for place, first, second, whole, last in zip(places, *halves, wholes, ends_text, strict=False):
        before, after = spellings[spelt[place]], spellings[spelt[place + 1]]
        capital = after[0].isupper() and not before.isupper()
        hyphens.append(
            Hyphen(first, second, whole, before.endswith(SURE_HYPHENS), last or before.endswith(LINE_END), capital)
        )
    counts = Counter(dict(zip(words.vocabulary, np.bincount(words.ids).tolist(), strict=False)))
    within_lines = "\n".join(spelling for spelling in spellings if "-" in spelling)
    pairs = regex.findall(r"(?<!\w)(\w++)-(?=(\w+))", within_lines)
    compounds = set(normalise("\n".join(map("".join, pairs)), language).split("\n"))
    return places[np.array(breaks_word(hyphens, counts, compounds), bool)]


def _joined(words: Words, goes_on: np.ndarray, language: Language) -> Words:
    """Each word that `goes_on` takes in the next one."""
    goes_on[-1:] = False
    vocabulary, ids, kept = words.vocabulary, words.ids, ~np.roll(goes_on, 1)
    if goes_on.any():
        firsts, lasts = np.flatnonzero(goes_on & kept), np.flatnonzero(~goes_on & ~kept)
        runs = (ids[first : last + 1].tolist() for first, last in zip(firsts, lasts, strict=True))
        wholes = normalise("\n".join("".join(map(vocabulary.__getitem__, run)) for run in runs), language).split("\n")
        vocabulary, new_ids = number([*vocabulary, *wholes])
        ids[firsts] = new_ids[len(words.vocabulary) :]
    if goes_on.any() or words.foreign:
        vocabulary, ids = renumber(vocabulary, ids[kept])
    return Words(vocabulary, ids, words.raw_words[kept], words.raw_starts, words.foreign, words.wordless)
