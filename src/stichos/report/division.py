"""The results of dividing a text among hands."""

import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.references import ref_range
from stichos.partition.hands.boundaries import DOUBT
from stichos.partition.hands.description import Description
from stichos.partition.hands.division import Division
from stichos.partition.hands.reference import Reference
from stichos.partition.hands.single_works import LEVEL
from stichos.partition.settings import MOST_HANDS
from stichos.report.division_figure import strip_figure
from stichos.report.results import Results
from stichos.storage import Json

_NOTABLE_REPETITION = 100  # words
GENRE = (
    "A change of genre, subject or edition can look like a change of hand: a speech in a history, a list, a long "
    "quotation, or two works by one writer. Read the sections before you say that another person wrote them."
)


def division_results(
    document: Document,
    division: Division,
    description: Description,
    reference: Reference,
    name: str,
    credits: list[str],
) -> Results:
    tables = {"sections": division.sections, "assignments": division.assignments}
    if division.count > 1:
        tables |= {"splits": division.splits, "marks": description.marks}
    if description.agreement is not None:
        tables["agreement"] = description.agreement
    findings = [*_answer(division), *_function_words(division), *_against_labels(description)]
    if division.repeated_words >= _NOTABLE_REPETITION:
        findings.append(
            f"{division.repeated_words:,} words repeat an earlier passage. They were not counted, and go with the "
            "words before them."
        )
    findings.append(reference.basis(document.words))
    context: Json = {
        "findings": [*findings, GENRE],
        "prose": findings,
        "genre": GENRE,
        "credits": credits + reference.credits,
        "function_words": description.function_words,
        "level": LEVEL,
        "doubt": DOUBT,
        "verses": dict(zip(document.refs, document.texts, strict=True)),
    }
    summary: Json = description.metrics | {"calibration": reference.source}
    title = f"{name}: {'no change of hand found' if division.count == 1 else f'{division.count} hands'}"
    title += ", as asked" * division.is_forced
    figures = {"strip": strip_figure(document, division, description.labels)}
    return Results(title, "division.html", summary, tables, figures, context)


def _answer(division: Division) -> list[str]:
    if division.count == 1:
        if division.p <= LEVEL:
            return [
                f"One hand was asked for, but single works seldom split as strongly as this (p = {division.p:.2g})."
            ]
        answer = [
            f"No change of hand was found (p = {division.p:.2g}): single works of this length often split as strongly. "
            "That does not show that one person wrote it all, since a short passage or a like style can be missed."
        ]
        if division.candidate is not None:
            answer.append(f"Its strongest split, which does not pass, {_shape(division.candidate)}.")
        return answer
    splits, count = division.splits, division.count
    if failed := _pairs(splits[splits.p_value > LEVEL], "p_value"):
        return [
            f"You asked for {count} hands, and any text can be cut so. Single works of this length often split as "
            f"strongly as {failed}, so the text itself is no evidence for that division."
        ]
    answer = [
        f"The text falls into {count} hands, in {len(division.sections):,} sections. Single works of this length "
        f"seldom split as strongly: {_pairs(splits, 'p_value')}."
    ]
    if division.p_next is not None and count < MOST_HANDS:
        answer.append(
            f"The best further split has p = {division.p_next:.2g}, and needed {LEVEL / count:.2g}, "
            f"as each of the {count} hands is one more chance of a false one."
        )
    elif division.p_next is not None:
        answer.append(f"No more than {MOST_HANDS} hands are looked for.")
    return answer


def _function_words(division: Division) -> list[str]:
    if division.count == 1:
        return []
    splits = division.splits
    if failed := _pairs(splits[splits.p_function_words > LEVEL], "p_function_words"):
        return [f"On function words alone this does not survive, and may follow the subject: {failed}."]
    return [f"The division survives on function words alone (p = {splits.p_function_words.max():.2g} at most)."]


def _against_labels(description: Description) -> list[str]:
    if "accuracy" not in description.metrics:
        return []
    return [
        f"The labels were not used. The hands match them with a balanced accuracy of "
        f"{description.metrics['accuracy']:.1%}, where a guess gets {1 / description.metrics['hands']:.0%}."
    ]


def _pairs(splits: pd.DataFrame, column: str) -> str:
    def side(hands: str) -> str:
        return f"hand{'s' * (' ' in hands)} {hands.replace(' ', ', ')}"

    return "; ".join(
        f"{side(r['hands'])} against {side(r['against'])} (p = {r[column]:.2g})" for _, r in splits.iterrows()
    )


def _shape(sections: pd.DataFrame) -> str:
    if len(sections) == 2:
        return f"is at {sections.first_ref[1]}"
    if len(sections) == 3:
        return f"sets {ref_range(sections.first_ref[1], sections.last_ref[1])} apart"
    return f"is into {len(sections):,} alternating sections"
