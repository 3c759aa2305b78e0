"""Beta Code, in which the TLG and the older Perseus write Greek: mh=nin a)/eide."""

import functools

import regex

_MARKED_VOWEL = regex.compile(r"(?i)[aehiouw][()+|]?[/\\=]|(?<![a-z])[aehiouw]{1,2}[()]|\*[()][/\\=]?[a-z]")
# A mark that the library does not know in its place must not part the word.
_STRAY_MARKS = regex.compile(r"(?<=\p{Greek})[()/\\=+|^_?]++(?=\p{Greek})|\*[()/\\=+|]*")


def is_beta_code(text: str) -> bool:
    """Nearly every Greek word has an accent or a breathing."""
    return len(_MARKED_VOWEL.findall(text)) > max(2, len(text.split()) / 2)


def to_greek(text: str) -> str:
    return regex.sub(r"\S+", lambda word: _greek_word(word[0]), text)


@functools.lru_cache(100_000)
def _greek_word(word: str) -> str:
    from betacode.conv import beta_to_uni

    return _STRAY_MARKS.sub("", beta_to_uni(word))
