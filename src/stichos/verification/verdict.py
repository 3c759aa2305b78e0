"""The policy: what a verdict needs. No other file gives or withholds one."""

from collections.abc import Sequence
from dataclasses import dataclass

from stichos.errors import some_of
from stichos.verification.controls import Comparison

_CLEARLY_LIKELIER = 4


@dataclass(frozen=True)
class TextChecks:
    least_words: int
    too_short: bool = False
    in_training: bool = False
    unfamiliar: bool = False
    held_out_in_blocks: bool = False


def verdict(text: TextChecks, comparisons: Sequence[Comparison], risk: float) -> tuple[str, str]:
    """The verdict and its reason. There is a comparison for the author, or for each candidate, the nearest first."""
    if text.in_training:
        return "undecided", "Much of this text was in the model's training data, so its score proves nothing."
    if text.too_short:
        return "undecided", f"Too short for a verdict: under {text.least_words} words."
    if text.unfamiliar:
        return "undecided", "Few of its words are common in the known texts. Check its language and spelling."
    if text.held_out_in_blocks:
        return "undecided", "It is its side's only book, so it could be held out only in blocks."
    found = {}
    for one in comparisons:
        # One side must be rejected at the risk, while the other stays plausible.
        kept, rejected = sorted([one.others, one.author], key=lambda side: side.p, reverse=True)
        if not one.author.controls or not one.others.controls:
            doubt = "There are no held-out documents of both sides to compare it with."
        elif not one.sides_separate:
            doubt = "The known documents of the two sides were not told apart reliably."
        elif not rejected.has_whole_books:
            doubt = f"There is only one known book by {rejected.name}, so nothing shows how such books vary."
        elif len(rejected.alike) > risk * rejected.controls:
            doubt = f"Known texts by {rejected.name} score about the same, or beyond: {some_of(rejected.alike, 4)}."
        elif rejected.p >= risk:
            doubt = "A text of this length by either side could score so."
        elif kept.p < max(_CLEARLY_LIKELIER * rejected.p, risk / _CLEARLY_LIKELIER):
            doubt = "It scores between the two sides, and like neither."
        else:
            doubt = ""
        reason = doubt or f"It scores like known texts by {kept.name}, and unlike those by {rejected.name}."
        found[one.candidate] = ("undecided" if doubt else "author" if kept is one.author else "other", reason)
    nearest = comparisons[0]
    answer, reason = found[nearest.candidate]
    if len(comparisons) == 1:
        return answer, reason
    # A name needs that candidate accepted, and each rival rejected or clearly behind. 'None' needs all rejected.
    still_open = [one for one in comparisons if found[one.candidate][0] != "other"]
    if not still_open:
        return "other", "None of these: it scores unlike the known texts of every candidate."
    if answer == "author" and all(rival.low > nearest.high for rival in still_open[1:]):
        return nearest.candidate, f"It scores like known texts by {nearest.candidate}, and unlike other people's."
    names = ", ".join(one.candidate for one in still_open)
    return "undecided", f"Not ruled out: {names}. {reason if answer == 'undecided' else ''}".strip()
