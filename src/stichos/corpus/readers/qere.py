"""Hebrew Bibles print the word that is read (qere) beside the one that is written (ketiv). We keep the ketiv."""

import regex

from stichos.corpus.reading import Reading

_BARE = r"[א-ת]++(?:[ ־][א-ת]++)?+(?!\p{M})"  # a ketiv has no points
_ANY = r"[א-ת][א-ת\p{M} ־]{0,60}+"
_POINTED = rf"(?=[א-ת ־]{{1,30}}+\p{{M}}){_ANY}"
_QERE = regex.compile(
    "|".join(
        [
            rf"(?<=(?<![\p{{L}}\p{{M}}])[א-ת]+\]?[ ־]?)[\[(]{_POINTED}[\])]",  # ketiv [qere]
            rf"(?<=\([א-ת ־]{{1,30}}\)[ ־]?)\[{_ANY}\]",  # (ketiv) [qere]
            rf"\[{_POINTED}\](?=[ ־]?\({_BARE}\))",  # [qere] (ketiv)
            rf"\({_POINTED}(?<= ק)\)|(?<=\[[א-ת ־]{{1,30}}) כ(?=\])",  # [ketiv כ] (qere ק)
            r"(?<=(?<!\*)\*[א-ת][א-ת\p{M}]*[ ־])\*\*[א-ת\p{M}]++",  # *ketiv **qere
        ]
    )
)


def drop_qere(reading: Reading) -> None:
    for unit, text in enumerate(reading.texts):
        if regex.search(r"[\[(*]", text):
            reading.drop("qere readings", " ".join(_QERE.findall(text)), unit)
            reading.texts[unit] = _QERE.sub(" ", text)
