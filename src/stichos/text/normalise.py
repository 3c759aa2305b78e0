"""The rules that turn raw text into comparable words.

Every language shares them: decompose, drop diacritics, fold case, and split at anything that is not a letter.
"""

import unicodedata

import regex

from stichos.text.language import Language

_APOSTROPHES = "'’‘ʼʹ᾽᾿´`′\u0374\u1ffd"
# Editors put these inside words, around restored letters.
_BRACKETS = "[]⟦⟧⟨⟩\u2329\u232a〈〉<>{}⸢⸣⸤⸥"
_ACCENT = regex.compile(r"[\u0300-\u036f\u1dc0-\u1dff]")
# Vowel points and cantillation are a later layer in these scripts. Elsewhere a mark may be part of the spelling.
_POINTING = regex.compile(r"[\p{M}&&[\u034f\u0590-\u08ff\ufb1e\ufe00-\ufe2f]]", regex.V1)
_LOOSE_SIGNS = regex.compile(r"(?<![\p{L}\p{M}])[\p{M}']+|'(?!\p{L})")


class _Spellings(dict[int, str]):
    """A table for `str.translate` that works each character out when it first appears."""

    def __init__(self, language: Language) -> None:
        super().__init__({ord("\n"): "\n"})
        self.language = language

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _APOSTROPHES:
            character = "'"
        elif unicodedata.category(character) in ("Lu", "Ll", "Lt", "Lo", "Mn", "Mc"):
            # The isolated forms of Arabic vowels decompose to a space and a mark, yet split no word.
            character = unicodedata.normalize("NFKD", character).lstrip(" ")
        self[code] = spelling = "".join(map(self._spell, character))
        return spelling

    def _spell(self, character: str) -> str:
        category = unicodedata.category(character)
        if category[0] == "M":
            dropped = _POINTING.match(character) or (_ACCENT.match(character) and not self.language.keep_accents)
            return "" if dropped else character
        folded = character.casefold()
        if folded in self.language.letters:
            return self.language.letters[folded]
        # Lm holds tatweel and footnote letters; Cf holds direction marks, joiners and soft hyphens.
        if character in _BRACKETS or (category in ("Lm", "Cf") and character != "\u200b"):
            return ""
        return folded if category[0] == "L" or character == "'" else " "


def remove_ignored(text: str, language: Language) -> str:
    return regex.sub(language.ignore, " ", text) if language.ignore else text


def normalise(text: str, language: Language) -> str:
    """Leave only normalised words, spaces and the line breaks."""
    text = _LOOSE_SIGNS.sub("", text.translate(_Spellings(language)))
    for letter, final in language.final_letters.items():
        text = regex.sub(rf"{regex.escape(letter)}(?<=\S.)(?!\S)", final, text)
    return unicodedata.normalize("NFC", text)


def in_script(words: list[str], language: Language) -> list[bool]:
    """Whether each word has a letter of the language's script."""
    if language.script is None or regex.fullmatch(rf"[\p{{Script={language.script}}}' ]*+", " ".join(words)):
        return [True] * len(words)
    search = regex.compile(rf"\p{{Script={language.script}}}").search
    return [search(word) is not None for word in words]
