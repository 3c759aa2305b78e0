"""Hebrew Bibles print the word that is read (qere) beside the one that is written (ketiv). We keep the ketiv."""

from difflib import SequenceMatcher

import regex

from stichos.corpus.reading import Reading

_BARE = r"[א-ת]++(?:[ ־][א-ת]++)?+(?!\p{M})"  # a ketiv has no points
_ANY = r"[א-ת][א-ת\p{M} ־]{0,60}+"
_POINTED = rf"(?=[א-ת ־]{{1,30}}+\p{{M}}){_ANY}"
_MARKED = regex.compile(
    "|".join(
        [
            rf"(?<=\([א-ת ־]{{1,30}}\)[ ־]?)\[{_ANY}\]",  # (ketiv) [qere]
            rf"\[{_POINTED}\](?=[ ־]?\({_BARE}\))",  # [qere] (ketiv)
            rf"\({_POINTED}(?<= ק)\)|(?<=\[[א-ת ־]{{1,30}}) כ(?=\])",  # [ketiv כ] (qere ק)
            r"(?<=(?<!\*)\*[א-ת][א-ת\p{M}]*[ ־])\*\*[א-ת\p{M}]++",  # *ketiv **qere
        ]
    )
)
# This may also be a quotation, or an editor's restoration.
_BRACKETED = regex.compile(rf"(?<=(?P<before>[א-ת][א-ת\p{{M}}]{{0,40}})[ ־]?)[\[(](?P<inside>{_ANY})[\])]")
_ALIKE = 0.6  # most pairs differ in one letter


def drop_qere(reading: Reading) -> None:
    units = [unit for unit, text in enumerate(reading.texts) if regex.search(r"[\[(*]", text)]
    alike = [_is_alike(found) for unit in units for found in _BRACKETED.finditer(reading.texts[unit])]
    is_usual = sum(alike) >= len(alike) / 2
    for unit in units:
        reading.drop("qere readings", " ".join(_MARKED.findall(reading.texts[unit])), unit)
        text, kept, start = _MARKED.sub(" ", reading.texts[unit]), [], 0
        # In a pointed text, a word without points is a ketiv.
        rest = _BRACKETED.sub("", text)
        is_pointed = len(regex.findall(r"\p{M}", rest)) > len(regex.findall("[א-ת]", rest)) / 3
        for found in _BRACKETED.finditer(text):
            follows_ketiv = is_pointed and found["before"].isalpha() and regex.search(r"\p{M}", found["inside"])
            if follows_ketiv or (is_usual and _is_alike(found)):
                reading.drop("qere readings", found[0], unit)
                kept.append(text[start : found.start()])
                start = found.end()
        reading.texts[unit] = " ".join([*kept, text[start:]])


def _is_alike(found: regex.Match) -> bool:
    ketiv, qere = (regex.sub("[^א-ת]", "", found[part]) for part in ("before", "inside"))
    return SequenceMatcher(None, ketiv, qere).ratio() >= _ALIKE
