"""Which hyphens break one word, as in wis- dom, and which stand between two, as in well- known.

No dictionary covers these languages, so the text's own words decide.
"""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

import regex

LINE_END = "\u2060"  # put after a hyphen at the end of a line. Normalising drops it.
# Hebrew, Arabic and Syriac do not break words, and there a hyphen is a maqaf or a dash.
HYPHENATED = regex.compile(rf"(?m)[-‐⸗¬\xad](?<=[^\P{{L}}\u0590-\u08ff][\p{{M}}\]>⟩]*.){LINE_END}?$")
SURE_HYPHENS = ("¬", "\xad")
_FEWEST = 3  # hyphens that show how a text was set


@dataclass(frozen=True)
class Hyphen:
    first: str
    second: str
    whole: str
    is_sure: bool  # a sign that is used for nothing else
    ends_line: bool
    capital_follows: bool


def breaks_word(hyphens: Sequence[Hyphen], counts: Counter[str], compounds: Container[str]) -> list[bool]:
    """`counts` are of the text's words, and `compounds` those that it hyphenates within a line, without the hyphen."""
    elsewhere = counts - Counter(half for one in hyphens for half in (one.first, one.second))

    def is_attested(one: Hyphen) -> bool:
        return elsewhere[one.whole] > 0

    def is_two_words(one: Hyphen) -> bool:
        return one.whole in compounds or (
            elsewhere[one.first] > 0 and elsewhere[one.second] > 0 and not is_attested(one)
        )

    # A printer breaks words, but a typist ends a line only at a compound's own hyphen.
    at_ends = [one for one in hyphens if one.ends_line]
    typed = sum(map(is_two_words, at_ends)) > max(_FEWEST, len(at_ends) / 2)
    # A printed text whose lines were run together has its breaks inside lines, where others have only dashes.
    inside = [is_attested(one) for one in hyphens if not one.ends_line]
    run_together = sum(inside) >= max(_FEWEST, len(inside) / 5)

    def breaks(one: Hyphen) -> bool:
        if one.is_sure:
            return True
        if one.capital_follows:
            return False
        if not one.ends_line:
            return is_attested(one) or (run_together and not is_two_words(one))
        return is_attested(one) or not (typed or one.whole in compounds)

    return list(map(breaks, hyphens))
