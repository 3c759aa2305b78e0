"""The rules that turn raw text into comparable words.

Every language shares them: decompose, drop diacritics, fold case, and split at anything that is not a letter.
"""

import unicodedata

import regex

from stichos.text.language import Language, Rules

APOSTROPHES = "'’‘ʼʹ᾽᾿´`′\u0374\u1ffd"
# These stand inside words: editors' brackets around restored letters, OCR's hyphen, and Armenian's marks of tone.
INNER_SIGNS = "[]⟦⟧⟨⟩\u2329\u232a〈〉<>{}⸢⸣⸤⸥¬՛՜՞՟"
_ACCENT = regex.compile(r"[\u0300-\u036f\u1dc0-\u1dff]")
# Vowel points and cantillation are a later layer in these scripts. Elsewhere a mark may be part of the spelling.
_POINTING = regex.compile(r"[\p{M}&&[\u034f\u0590-\u08ff\ufb1e\ufe00-\ufe2f\U000e0100-\U000e01ef]]", regex.V1)
# Modifier letters that lengthen or repeat a syllable, in Thai, Lao, Japanese and Chinese.
_SPELLING_MODIFIER = regex.compile(r"[\u0e46\u0ec6\u3005-\u30fe\uff70\uff9e\uff9f]")
_LOOSE_SIGNS = regex.compile(r"(?<![\p{L}\p{M}])[\p{M}']+|'(?!\p{L})")


class _Spellings(dict[int, str]):
    """A table for `str.translate` that works each character out when it first appears."""

    def __init__(self, language: Language) -> None:
        super().__init__({ord("\n"): "\n"})
        self.language, self.kept = language, unicodedata.normalize("NFD", language.marked_letters)

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in APOSTROPHES:
            character = "'"
        elif _SPELLING_MODIFIER.match(character) or _is_letter_or_mark(character):
            # The isolated forms of Arabic vowels decompose to a space and a mark, yet split no word.
            character = unicodedata.normalize("NFKD", character).lstrip(" ")
            if " " in character:  # a ligature of a whole phrase
                character = f" {character} "
        self[code] = spelling = "".join(map(self._spell, character))
        return spelling

    def _spell(self, character: str) -> str:
        category = unicodedata.category(character)
        if category[0] == "M":
            return character if character in self.kept or not _is_dropped(character, self.language) else ""
        folded = character.casefold()
        if folded in self.language.letters:
            return self.language.letters[folded]
        # Lm holds tatweel and footnote letters; Cf holds direction marks, joiners and soft hyphens.
        silent = category in ("Lm", "Cf") and character != "\u200b" and not _SPELLING_MODIFIER.match(character)
        if silent or character in INNER_SIGNS:
            return ""
        return folded if category[0] == "L" or character == "'" else " "


def remove_ignored(text: str, language: Language) -> str:
    return regex.sub(language.ignore, " ", text) if language.ignore else text


def normalise(text: str, language: Language) -> str:
    """Leave only normalised words, spaces and the line breaks."""
    text = _without_lookalikes(apply_rules(language.signs, text), language).translate(_Spellings(language))
    if language.marked_letters:
        text = _with_marked_letters_only(text, language)
    text = _LOOSE_SIGNS.sub("", text)
    if language.unspaced:
        text = regex.sub(rf"\p{{Script={language.script}}}" if language.script else r"\X", r" \g<0> ", text)
    for letter, final in language.final_letters.items():
        text = regex.sub(rf"{regex.escape(letter)}(?<=\S.)(?!\S)", final, text)
    return apply_rules(language.spellings, unicodedata.normalize("NFC", text))


def apply_rules(rules: Rules, text: str) -> str:
    for pattern, replacement in rules:
        text = regex.sub(pattern, replacement, text)
    return text


def in_script(words: list[str], language: Language) -> list[bool]:
    """Whether each word has a letter of the language's script."""
    if language.script is None or regex.fullmatch(rf"[\p{{Script={language.script}}}' ]*+", " ".join(words)):
        return [True] * len(words)
    search = regex.compile(rf"\p{{Script={language.script}}}").search
    return [search(word) is not None for word in words]


def _is_letter_or_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Lu", "Ll", "Lt", "Lo", "Mn", "Mc")


def _is_dropped(mark: str, language: Language) -> bool:
    return bool(_POINTING.match(mark) or (_ACCENT.match(mark) and not language.keep_accents))


def _without_lookalikes(text: str, language: Language) -> str:
    """A Latin o in a Greek word is an omicron. A word that is all in Latin letters is left as it is."""
    foreign, own = language.lookalikes
    if not foreign or not language.script:
        return text
    table, ours = str.maketrans(foreign, own), rf"\p{{Script={language.script}}}"
    run = rf"[{regex.escape(foreign)}][{regex.escape(foreign)}\p{{M}}]*+"
    beside_ours = rf"(?={run})(?:(?<={ours}\p{{M}}*){run}|{run}(*SKIP)(?={ours}))"
    return regex.sub(beside_ours, lambda found: found[0].translate(table), unicodedata.normalize("NFD", text))


def _with_marked_letters_only(text: str, language: Language) -> str:
    """The acute of Sanskrit's ś makes a letter, and that of á is only an accent."""
    letters = sorted((unicodedata.normalize("NFD", letter) for letter in language.marked_letters), key=len)
    marks = {mark for letter in letters for mark in letter[1:] if _is_dropped(mark, language)}
    pattern = rf"(?:{'|'.join(reversed(letters))})(*SKIP)(*FAIL)|[{''.join(sorted(marks))}]"
    return regex.sub(pattern, "", unicodedata.normalize("NFD", text)) if marks else text
