"""Gather what the policy needs to know of one document, and ask it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stichos.corpus.document import Document
from stichos.features.style import BLOCK, count_style, is_first_occurrence
from stichos.verification.known_texts import KnownTexts
from stichos.verification.known_works import KnownWork
from stichos.verification.verdict import LEAST_WORDS, TextChecks, verdict
from stichos.verification.verifier import Evidence, Verifier

_MOST_KNOWN = 0.3  # with more of its words in the known texts, a text was in training


@dataclass(frozen=True)
class Judgement:
    verdict: str
    reason: str
    evidence: Sequence[Evidence] = ()  # the likeliest candidate first
    in_training: bool = False
    left_out: Sequence[str] = ()  # library writers who have this very text


def judge_questioned(document: Document, verifier: Verifier | None, known_texts: KnownTexts, risk: float) -> Judgement:
    """A model of format 1 has no verifier."""
    words = document.layers["word"]
    quoted = known_texts.sketch.quoted(document)
    counts = count_style(words.vocabulary, words.ids[is_first_occurrence(words) & ~quoted])
    checks = TextChecks(
        model_is_outdated=verifier is None,
        in_training=bool(quoted.sum() > _MOST_KNOWN * document.words),
        words=counts.words if counts else 0,
        unfamiliar=document.words >= BLOCK and known_texts.is_unfamiliar(document),
    )
    evidence, copies = [], []
    if verifier and counts and counts.words >= LEAST_WORDS and not checks.in_training and not checks.unfamiliar:
        copies = verifier.library.writers_of(document) if verifier.library else []
        evidence = verifier.weigh(counts, verifier.works_of(copies, in_library=True))
    return Judgement(*verdict(checks, evidence, risk), evidence, checks.in_training, copies)


def judge_control(document: Document, work: KnownWork | None, verifier: Verifier, risk: float) -> Judgement:
    """A known document as if it were questioned: without its work, or without its writer if he is an outsider."""
    words = document.layers["word"]
    counts = count_style(words.vocabulary, words.ids[is_first_occurrence(words)])
    if counts is None or counts.words < LEAST_WORDS or work is None:
        return Judgement(*verdict(TextChecks(words=0), [], risk))
    own = verifier.grounds.get(work.writer)
    without = [
        place for place in verifier.works_of([work.writer]) if not own or verifier.given.titles[place] == work.title
    ]
    without += verifier.copies([document])
    evidence = []
    for one in [] if own and own.separate_works < 2 else verifier.weigh(counts, without, roughly=True):
        grounds = one.grounds
        if one.candidate == work.writer:
            grounds = replace(grounds, separate_works=grounds.separate_works - 1)
        elif not own and not grounds.sides_are_confused:  # an outsider's own veto would flatter the record
            rest = [held for held in grounds.held_out if held.writer != work.writer]
            grounds = replace(
                grounds, inseparable=[name for name in grounds.inseparable if name != work.writer], held_out=rest
            )
        evidence.append(replace(one, grounds=grounds))
    return Judgement(*verdict(TextChecks(), evidence, risk), evidence)
