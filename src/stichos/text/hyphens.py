"""Which hyphens break one word, as in wis- dom, and which stand between two, as in well- known.

No dictionary covers these languages, so the text's own words decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

LINE_END = "\u2060"  # put after a hyphen at the end of a line. Normalising drops it.
# Hebrew, Arabic and Syriac do not break words, and there a hyphen is a maqaf or a dash.
HYPHENATED = regex.compile(rf"(?m)[-‐⸗¬\xad](?<=[^\P{{L}}\u0590-\u08ff][\p{{M}}\]>⟩]*.){LINE_END}?$")
INNER_HYPHEN = regex.compile(r"-(?<=\p{L}-)\p{L}")
SURE_HYPHENS = ("¬", "\xad")
_FEWEST = 3  # hyphens that show how a text was set


@dataclass(frozen=True)
class Hyphen:
    is_sure: bool  # a sign that is used for nothing else
    ends_line: bool
    capital_follows: bool
    # What the rest of the text has:
    whole_is_word: bool
    halves_are_words: int  # how many of the two
    is_compound: bool  # the two with no space between; or else the language knows them as one

    @property
    def parts_two_words(self) -> bool:
        return not self.whole_is_word and (self.is_compound or self.halves_are_words == 2)


def breaks_word(hyphens: Sequence[Hyphen], compounds: int) -> list[bool]:
    """`compounds` is the number that the text has within its lines."""
    # A printer breaks words, but a typist ends a line only at a compound's own hyphen.
    at_ends = [one.parts_two_words for one in hyphens if one.ends_line]
    typed = sum(at_ends) > max(_FEWEST, len(at_ends) / 2)
    few = len(at_ends) <= compounds / 3  # no more than would fall at a line's end by chance
    # A printed text whose lines were run together has its breaks inside lines, where others have only dashes.
    inside = [one.whole_is_word for one in hyphens if not one.ends_line]
    run_together = sum(inside) >= max(_FEWEST, len(inside) / 5)

    def breaks(one: Hyphen) -> bool:
        if one.is_sure or one.capital_follows:
            return one.is_sure
        if one.ends_line:
            return one.whole_is_word or not (typed or one.is_compound or (few and one.halves_are_words))
        return one.whole_is_word or (run_together and not one.parts_two_words)

    return list(map(breaks, hyphens))
