"""Text to numbered words. Each distinct spelling is normalised once, however often it occurs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, count, pairwise

import numpy as np
import regex

from stichos.text.hyphens import HYPHENATED, INNER_HYPHEN, LINE_END, SURE_HYPHENS, Hyphen, breaks_word
from stichos.text.language import Language
from stichos.text.normalise import in_script, normalise, remove_ignored

_NEXT_TEXT = "\x01"  # a control character, which no text needs
_HYPHEN_AT_END = regex.compile(r"[-‐⸗](?=[^\S\n]*+(?:(?<=\s)\d++ *)?\n)")  # a line's number may follow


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


def lines_with(pattern: regex.Pattern, text: str) -> list[int]:
    """The line of each match, from 0. Where matches are few, this is far quicker than trying each line."""
    ends = [0, *(found.end() for found in pattern.finditer(text))]
    return list(accumulate(text.count("\n", start, stop) for start, stop in pairwise(ends)))


def raw_words_of(texts: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct raw words, each raw word's place among them, and where each text starts."""
    # Texts are split a few at a time, so that their words are looked up while they are in the processor's cache.
    blocks = [f" {_NEXT_TEXT} ".join(["", *texts[first : first + 32]]) for first in range(0, len(texts), 32)]
    if sum(block.count(_NEXT_TEXT) for block in blocks) > len(texts):
        return raw_words_of([text.replace(_NEXT_TEXT, "?") for text in texts])
    marked = (_HYPHEN_AT_END.sub(rf"\g<0>{LINE_END}", block) if "\n" in block else block for block in blocks)
    spellings, ids = number(chain.from_iterable(map(str.split, marked)))
    starts = np.append(np.flatnonzero(ids == 0), len(ids)) - np.arange(len(texts) + 1)
    return spellings[1:], ids[ids > 0] - 1, starts


def tokenise(texts: Sequence[str], language: Language) -> Words:
    """Split texts that have been through `remove_ignored`."""
    spellings, raw_ids, raw_starts = raw_words_of(texts)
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

    wordless = placed(np.flatnonzero(raw_sizes == 0), spellings, raw_ids[raw_sizes == 0])
    words = Words(vocabulary, ids, raw_words, raw_starts, [], wordless)
    if not all(is_native := in_script(vocabulary, language)):
        native = np.array(is_native)[ids]
        foreign = placed(raw_words[~native], vocabulary, ids[~native])
        words = replace(words, ids=ids[native], raw_words=raw_words[native], foreign=foreign)

    goes_on = np.isin(words.ids, [vocabulary.index(word) for word in language.proclitics if word in vocabulary])
    if not language.unspaced:
        goes_on[_broken_words(words, spellings, listed, raw_ids, language)] = True
    return _joined(words, goes_on, language)


def words_of(text: str, language: Language) -> list[str]:
    words = tokenise([remove_ignored(text, language)], language)
    return [words.vocabulary[index] for index in words.ids]


def _broken_words(
    words: Words, spellings: list[str], listed: str, raw_ids: np.ndarray, language: Language
) -> np.ndarray:
    """The places of the words that are only first halves."""
    marked = lines_with(HYPHENATED, listed)
    if not marked:
        return np.zeros(0, int)
    ids, spelt, apart = words.ids, raw_ids[words.raw_words], np.diff(words.raw_words) > 0
    places = np.flatnonzero(np.isin(spelt[:-1] + 1, marked, kind="table") & apart)
    halves = np.array([ids[places], ids[places + 1]])
    joined = "\n".join(words.vocabulary[first] + words.vocabulary[second] for first, second in halves.T.tolist())
    wholes, known = normalise(joined, language).split("\n"), set(words.vocabulary)
    elsewhere = np.bincount(ids) > np.bincount(halves.ravel(), minlength=ids.max(initial=-1) + 1)
    touching = np.flatnonzero(~apart)
    touching = touching[np.isin(ids[touching], halves[0], kind="table")]
    compounds = set(zip(ids[touching].tolist(), ids[touching + 1].tolist(), strict=True))
    units = np.searchsorted(words.raw_starts, words.raw_words[[places, places + 1]], side="right")
    hyphens = []
    for place, (first, second), whole, ends_unit in zip(
        places, halves.T.tolist(), wholes, units[0] < units[1], strict=False
    ):
        before, after = spellings[spelt[place]], spellings[spelt[place + 1]]
        pair = f"{words.vocabulary[first]}-{words.vocabulary[second]}"
        is_compound = (first, second) in compounds or bool(INNER_HYPHEN.search(before))
        hyphens.append(
            Hyphen(
                is_sure=before.endswith(SURE_HYPHENS),
                ends_line=ends_unit or before.endswith(LINE_END),
                capital_follows=after[0].isupper() and not before.isupper(),
                whole_is_word=whole in known,
                halves_are_words=int(elsewhere[first]) + int(elsewhere[second]),
                is_compound=is_compound or bool(language.compounds and regex.fullmatch(language.compounds, pair)),
            )
        )
    return places[np.array(breaks_word(hyphens, len(INNER_HYPHEN.findall(listed))), bool)]


def _joined(words: Words, goes_on: np.ndarray, language: Language) -> Words:
    """Each word that `goes_on` takes in the next one."""
    goes_on[-1:] = False
    if not goes_on.any() and not words.foreign:
        return words
    vocabulary, ids, kept = words.vocabulary, words.ids, ~np.roll(goes_on, 1)
    if goes_on.any():
        firsts, lasts = np.flatnonzero(goes_on & kept), np.flatnonzero(~goes_on & ~kept)
        runs = (ids[first : last + 1].tolist() for first, last in zip(firsts, lasts, strict=True))
        wholes = normalise("\n".join("".join(map(vocabulary.__getitem__, run)) for run in runs), language).split("\n")
        vocabulary, new_ids = number([*vocabulary, *wholes])
        ids[firsts] = new_ids[len(words.vocabulary) :]
    vocabulary, ids = renumber(vocabulary, ids[kept])
    return replace(words, vocabulary=vocabulary, ids=ids, raw_words=words.raw_words[kept])
