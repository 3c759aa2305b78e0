"""The policy: what a verdict needs. No other file gives or withholds one."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10

import regex

from stichos.errors import some_of
from stichos.verification.calibration import STRONGEST, rounded_ratio
from stichos.verification.verifier import Evidence

LEAST_WORDS = 500  # in trials, a tenth of the verdicts on shorter texts were wrong
UPGRADE = (
    "This model was stored by Stichos 0.1, whose rule for verdicts was often wrong. Train it anew with `stichos rerun`."
)


@dataclass(frozen=True)
class TextChecks:
    model_is_outdated: bool = False
    in_training: bool = False
    words: int = LEAST_WORDS  # not counting what is repeated or quoted
    unfamiliar: bool = False


def threshold(risk: float) -> float:
    """The likelihood ratio that a verdict needs. Most have far more, so in trials about `risk` are wrong."""
    return max(2, 1 / (5 * risk))


def verdict(text: TextChecks, evidence: Sequence[Evidence], risk: float) -> tuple[str, str]:
    """The verdict and its reason. There is evidence for the author, or for each candidate, the likeliest first."""
    if text.model_is_outdated:
        return "undecided", UPGRADE
    if text.in_training:
        return "undecided", "Much of this text is among the known texts. So its likeness to them proves nothing."
    if text.unfamiliar:
        return "undecided", "Few of its words are common in the known texts. Check its language and spelling."
    if text.words < LEAST_WORDS:
        return "undecided", f"Too short for a verdict. It needs {LEAST_WORDS} words, not counting what is repeated."
    if not evidence:
        return (
            "undecided",
            "There is too little to compare it with. That needs another work by the author, and one by a rival.",
        )
    found, needed = [], log10(threshold(risk))
    for one in evidence:
        known, answer = one.grounds, "undecided"
        if known.sides_are_confused:
            why = "But the known texts of the two sides cannot be told apart, so nothing is decided."
        elif abs(one.log10_lr) < needed:
            why = "That is too little to decide on."
        elif one.log10_lr > 0:
            if not one.within_range:
                why = "But it is too little like his known works, as an imitation or another genre might be."
            elif known.inseparable:
                why = f"But the known texts of {some_of(known.inseparable, 3)} cannot be told from his either."
            elif one.outsiders_as_like:
                why = f"But the known texts of {some_of(one.outsiders_as_like, 3)} are about as like his."
            elif not known.a_rival_is_near:
                why = "But no rival is near him, so any text of his kind might pass; add outsiders of that kind."
            elif known.separate_rival_works < 2:
                why = "But there is only one work by anyone else, so nothing shows how near others can come."
            else:
                answer, why = "author", "It is also about as like his known works as they are like each other."
        elif known.separate_works < 2:
            why = "But his known texts are all one work, so nothing shows how far his other works may differ."
        elif not one.rival_is_nearer or one.nearest_rival in known.may_be_him or one.within_range:
            why = "But nothing points to anyone else, and an author can be unlike himself."
        else:
            answer, why = "other", f"It is also nearer to {one.nearest_rival} than to him."
        found.append((answer, f"{_in_words(one)} {why}"))
    if len(found) == 1:
        return found[0]
    # A name needs one candidate accepted, with the odds against every other. 'None of these' needs all rejected.
    still_open = [one.candidate for one, (answer, _) in zip(evidence, found, strict=True) if answer != "other"]
    if not still_open:
        return "other", "It is by none of these. For each candidate, the evidence is that someone else wrote it."
    if found[0][0] == "author" and evidence[1].log10_lr < 0:
        return evidence[0].candidate, found[0][1]
    if found[0][0] == "undecided":
        return found[0]
    return "undecided", f"{_in_words(evidence[0])} But these are not ruled out: {some_of(still_open)}."


def without_figure(reason: str) -> str:
    return regex.sub(r"^(Its style is) (?:about|at least) [\d,]+ times", r"\1", reason)


def _in_words(one: Evidence) -> str:
    who, ratio = "the author" if one.candidate == "author" else one.candidate, rounded_ratio(one.log10_lr)
    if ratio < 2:
        return f"Its style is about as likely from {who} as from someone else."
    likelier, than = (who, "someone else") if one.log10_lr > 0 else ("someone else", who)
    how = "at least" if abs(one.log10_lr) >= STRONGEST else "about"
    return f"Its style is {how} {ratio:,.0f} times likelier from {likelier} than from {than}."
