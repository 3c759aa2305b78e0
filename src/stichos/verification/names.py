"""Whether two spellings may name one person. A false match costs a rival; a miss sets an author against himself."""

import unicodedata
from difflib import SequenceMatcher

import regex

_GREEK = str.maketrans(dict(zip("αβγδεζηθικλμνξοπρσςτυφχψω", "abgdezeticlmnxoprsstufcpo", strict=True)))
_ARABIC = str.maketrans({"ة": "ه", "ى": "ي", "ی": "ي", "ک": "ك"})
_SOUNDS = [
    ("ph", "f"),
    ("ch|k|q", "c"),
    ("[yj]", "i"),
    ("[vw]|ou", "u"),
    ("ae|ai|oe|oi", "e"),
    ("h", ""),
    (r"(.)\1", r"\1"),
]
_ENDING = regex.compile(r"(?<=\w{3})[aeiou]*[ns]?$")
_PARTICLE = regex.compile("ibn|bin|abu|abi|abd|din|the|and|von|der|saint|elder|younger|pseudo|imam|ابن|ابو|ابي|عبد|دين")
_ALIKE = 0.84


def may_be_same(first: str, second: str) -> bool:
    """True if any telling word of one name is nearly a word of the other."""
    pairs = ((a, b) for a in _stems(first) for b in _stems(second))
    return any(SequenceMatcher(None, a, b).ratio() >= _ALIKE or _begins(a, b) or _begins(b, a) for a, b in pairs)


def _begins(word: str, start: str) -> bool:
    return len(start) > 3 and len(word) - len(start) < 3 and word.startswith(start)


def _stems(name: str) -> set[str]:
    spaced = regex.sub(r"(?<=\p{L})(?=\p{Lu}\p{Ll})", " ", name)  # IbnHazm, CBronte
    plain = regex.sub(r"[\p{M}\p{Lm}'‘’`]", "", unicodedata.normalize("NFKD", spaced.casefold()))
    words = [word.removeprefix("ال") for word in regex.findall(r"\p{L}+", plain.translate(_GREEK).translate(_ARABIC))]
    stems = set()
    for word in [*(word for word in words if len(word) > 2 and not _PARTICLE.fullmatch(word)), "".join(words)]:
        for pattern, sound in _SOUNDS:
            word = regex.sub(pattern, sound, word)
        stems.add(_ENDING.sub("", word))
    return stems - {""}
