"""Words as they are printed, for a pretrained model that knows capitals and accents."""

import unicodedata
from collections.abc import Callable
from typing import Literal

import numpy as np
import regex

from stichos.corpus.document import Document, Layer
from stichos.text.language import Language
from stichos.text.normalise import INNER_SIGNS, normalise
from stichos.text.tokenise import number, raw_words_of

Spelling = Literal["printed", "modern", "modern lower", "unaccented", "unaccented lower", "normalised"]
_SILENT = dict.fromkeys(map(ord, f"{INNER_SIGNS}\xad\u0640"))
_WITH_APOSTROPHES = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?:['’]\p{L}[\p{L}\p{M}]*+)++")
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*+")


def printed_words(document: Document, language: Language) -> Layer:
    """In step with the layer of words. One that is not printed in one piece stays as it is normalised."""
    words, (raw, raw_ids, raw_starts) = document.layers["word"], raw_words_of(document.texts)
    places = np.repeat(raw_starts[:-1], np.diff(words.starts)) + document.raw_words
    pairs, pair_ids = np.unique(raw_ids[places].astype(np.int64) << 32 | words.ids, return_inverse=True)
    bare = (word.translate(_SILENT) for word in raw)
    pieces = [[*_WITH_APOSTROPHES.findall(word), *_LETTERS.findall(word)] for word in bare]
    distinct = list({piece for own in pieces for piece in own})
    plain = dict(zip(distinct, normalise("\n".join(distinct), language).split("\n"), strict=False))
    vocabulary, ids = number(
        next((piece for piece in pieces[pair >> 32] if plain[piece] == word), word)
        for pair, word in zip(pairs.tolist(), (words.vocabulary[index] for index in pairs & 0xFFFFFFFF), strict=True)
    )
    return Layer(vocabulary, ids[pair_ids], words.starts)


def _modern(word: str) -> str:
    """Greek with one kind of accent, and Hebrew and Arabic without points."""
    letters = regex.sub(r"(?<=\p{Greek}\p{M}*)[\u0300\u0342]", "\u0301", unicodedata.normalize("NFD", word))
    letters = regex.sub(r"(?<=\p{Greek}\p{M}*)[\u0304\u0306\u0313\u0314\u0323\u0345]", "", letters)
    return regex.sub(r"[\p{M}&&[\u0590-\u08ff]]", "", unicodedata.normalize("NFC", letters), flags=regex.V1)


def _unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", regex.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", _modern(word))))


# From the fullest.
RESPELLINGS: dict[Spelling, Callable[[str], str]] = {
    "printed": lambda word: unicodedata.normalize("NFC", word),
    "modern": _modern,
    "modern lower": lambda word: _modern(word).lower(),
    "unaccented": _unaccented,
    "unaccented lower": lambda word: _unaccented(word).lower(),
}
