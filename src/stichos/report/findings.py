"""What a study's verdicts rest on and how far to trust them, in plain words."""

import pandas as pd

from stichos.errors import some_of
from stichos.features.style import BLOCK
from stichos.storage import Json
from stichos.validation.contrasts import AUTHOR, OTHER
from stichos.verification.attribution import Attribution
from stichos.verification.calibration import MANY_RIVALS, measured_rates
from stichos.verification.controls import Controls
from stichos.verification.verdict import UPGRADE, without_figure
from stichos.verification.verifier import Grounds, Verifier


def answer(table: pd.DataFrame, author: str, among_candidates: bool) -> list[str]:
    """A sentence for each verdict that the questioned texts got."""
    asked, sentences = table[table.role == "questioned"], {}
    for (verdict, weighed), titles in asked.groupby(["verdict", asked.log10_lr.notna()], sort=False).document:
        listed = some_of(list(titles), 12)
        if not weighed:
            sentences[3, verdict] = f"The style of {listed} could not be weighed."
        elif verdict == "undecided":
            sentences[2, verdict] = f"The style does not settle who wrote {listed}."
        elif verdict == "other":
            whom = "none of the candidates" if among_candidates else f"someone other than {author}"
            sentences[1, verdict] = f"The style points to {whom} in {listed}."
        else:
            sentences[0, verdict] = f"The style points to {verdict if among_candidates else author} in {listed}."
    return [sentences[key] for key in sorted(sentences)] or ["No text was questioned. The known ones were checked."]


def grouped_reasons(table: pd.DataFrame) -> dict[str, list[str]]:
    """The titles that share each reason, which is said without the figure of its ratio."""
    grouped: dict[str, list[str]] = {}
    for row in table.itertuples():
        grouped.setdefault(without_figure(row.reason), []).append(row.document)
    return grouped


def error_rate(verifier: Verifier) -> str:
    library, setup = verifier.library, "outsiders alone"
    if library and len(library.writers) >= MANY_RIVALS:
        setup = "outsiders and library" if verifier.has_outsiders else "library alone"
    rates = measured_rates()[setup]
    return (
        f"On {rates['cases']} Greek, Latin and Arabic cases with known answers, judged with {setup}, "
        f"{rates['decided'] / rates['cases']:.1%} got a verdict and {rates['wrong'] / rates['decided']:.1%} of those "
        "verdicts were wrong."
    )


def verdict_findings(verifier: Verifier | None, attribution: Attribution, summary: Json, author: str) -> list[str]:
    if verifier is None:
        return [UPGRADE]
    library = verifier.library
    left_out = [f"Left out of the library: {writer}, because {why}." for writer, why in verifier.left_out.items()]
    if not verifier.grounds:
        return [f"The known texts have under {BLOCK} words that are not repeated, so there are no verdicts."]
    if not verifier.has_rivals:
        return [
            f"There are no rivals, so there are no verdicts. Add outsiders or library.path, with {BLOCK} words or more "
            "to a work. A built-in library serves only Greek, Latin and Arabic, with their settings unchanged.",
            *left_out,
        ]
    findings = [f"{error_rate(verifier)} Most errors are close imitations, or an author writing in another genre."]
    if summary.get("controls"):
        total, decided, wrong = summary["controls"], summary["controls_decided"], summary["controls_wrong"]
        findings.append(
            f"Of {total} known documents, each judged as if it were questioned, {decided - wrong} got the right "
            f"verdict, {wrong} the wrong one, and {total - decided} none."
        )
    findings.append(
        f"Library: {library.name}. Writers in it: {len(library.writers)}." if library else "No library was used."
    )
    findings += left_out
    findings += [
        f"Left out of the library for {title}: {some_of(writers)}, under whose name it has this text."
        for title, writers in attribution.left_out.items()
    ]
    for candidate, grounds in verifier.grounds.items():
        if not attribution.candidates and len(rivals := set(verifier.given.writers) - {candidate}) == 1 and not library:
            findings.append(f"The only rival is {rivals.pop()}. Add more.")
        findings += _of_candidate(candidate if attribution.candidates else author, grounds)
    return findings


def _of_candidate(name: str, grounds: Grounds) -> list[str]:
    rivals = {
        source: dict.fromkeys(one.writer for one in grounds.held_out if one.source == source)
        for source in ("outsider", "library")
    }
    listed = [
        f"{some_of(list(own), 6)} ({'given' if source == 'outsider' else 'library'})"
        for source, own in rivals.items()
        if own
    ]
    findings = [f"The rivals nearest to {name}: {'; '.join(listed)}."] if listed else []
    if not grounds.a_rival_is_near:
        findings.append(f"No rival is near {name}, so no text is given to him. Add outsiders of his genre and time.")
    if grounds.sides_are_confused:
        findings.append(f"The known texts of {name} cannot be told from the others, so no verdict rests on them.")
    elif grounds.inseparable:
        findings.append(f"{some_of(grounds.inseparable)} cannot be told from {name}, so no text is given to him.")
    if grounds.separate_works < 2:
        findings.append(
            f"The known texts of {name} seem to be one work, so no text is called another's. Add a second work."
        )
    return findings


def score_findings(attribution: Attribution, summary: Json, author: str) -> list[str]:
    """How the segment model fared on the known documents."""
    if not attribution.controls:
        return ["No outsiders were given, so the segment model had no second class to learn, and there are no scores."]
    if not any(known.controls for known in attribution.controls.values()):
        split = "" if attribution.candidates else " The clusters are the paper's split, which always finds two groups."
        return [f"No known document was held out, so nothing shows how such a text would score.{split}"]
    findings = []
    if (accuracy := summary.get("heldout_accuracy")) is not None:
        findings.append(f"The segment model classed {accuracy:.0%} of held-out segments rightly (chance is 50%).")
    if not attribution.candidates:
        findings += _ranges(attribution.controls["author"], author)
    return findings


def _ranges(known: Controls, author: str) -> list[str]:
    sentences = []
    for side, who in ((AUTHOR, author), (OTHER, "other people")):
        if controls := sorted(known.side(side), key=lambda control: control.share):
            low, high = (f"{100 * control.share:.0f} ({control.title})" for control in (controls[0], controls[-1]))
            spread = f"from {low} to {high}" if len(controls) > 1 else low
            caveat = ""
            if not controls[0].whole:
                caveat = " That is one book held out in blocks, which flatters the method."
            elif known.has_one_source(side):
                caveat = " They all come from one work or writer, so a text of another kind may score very differently."
            sentences.append(f"Held-out texts by {who} scored {spread}.{caveat}")
    return sentences
