"""The results of dividing a text among hands."""

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.partition.hands.boundaries import DOUBT
from stichos.partition.hands.description import Description
from stichos.partition.hands.division import Division
from stichos.partition.hands.reference import Reference
from stichos.partition.hands.single_works import LEVEL
from stichos.partition.settings import MOST_HANDS
from stichos.report.division_figure import strip_figure
from stichos.report.drawing import FILLS, tint
from stichos.report.methods import counted
from stichos.report.page import Link, links_along
from stichos.report.reader import Reader, Shading
from stichos.report.results import FOR_LINKS, Results
from stichos.storage import Json

_NOTABLE_REPETITION, _TOO_LONG, _MARKED = 100, 50_000, 8  # words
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
    account: str,
) -> Results:
    tables = {"sections": division.sections, "assignments": division.assignments}
    if division.count > 1:
        tables |= {"splits": division.splits, "marks": description.marks.drop(columns=FOR_LINKS)}
    if division.candidate is not None:
        tables["best_split"] = division.candidate
    if description.agreement is not None:
        tables["agreement"] = description.agreement
    answer = _answer(division)
    findings = [*_function_words(division), *_against_labels(description)]
    if division.repeated_words >= _NOTABLE_REPETITION:
        findings.append(
            f"{division.repeated_words:,} words repeat an earlier passage. They were not counted, and go with the "
            "words before them."
        )
    findings.append(reference.basis(document.words) + reference.advice)
    context: Json = {
        "findings": [*findings, GENRE],
        "prose": findings,
        "genre": GENRE,
        "marks": description.marks,
        "text": document.title,
        "function_words": description.function_words,
        "level": LEVEL,
        "doubt": DOUBT,
        "verses": description.examples,
    }
    summary: Json = description.metrics | {"library": reference.name}
    count = counted(division.count, "hand")
    title = f"{name}: {count}, as asked" if division.is_forced else f"{name}: {count}"
    if division.count == 1 and not division.is_forced:
        title = f"{name}: no change of hand found"
    figures = {"strip": strip_figure(document, division, description.labels)}
    sections = division.sections
    links = [
        Link(start, start + row.words, document.title, "word", start, start + min(_MARKED, row.words), row.passage)
        for row, start in zip(sections.itertuples(), sections.first_word - 1, strict=True)
    ]
    shadings = {}
    if division.count > 1:
        edges, colours = np.append(sections.first_word - 1, document.words), [tint(FILLS[n - 1]) for n in sections.hand]
        shadings[document.title] = Shading(
            "word", edges, colours, [f"hand {n}" for n in sections.hand], "Shaded by hand."
        )
    else:
        links = links_along(document)
    return Results(
        title, "division.html", summary, tables, figures, context,
        answer=answer, account=account, credits=credits + reference.credits,
        reader=Reader([document], shadings), links={"strip": links},
    )  # fmt: skip


def _answer(division: Division) -> list[str]:
    if division.count == 1:
        return _one_hand(division)
    splits, count = division.splits, division.count
    passes = splits.p_value <= splits.p_needed
    passed = f"Single works seldom split as strongly as {_pairs(splits[passes], 'p_value')}."
    if not passes.all():
        failed = f"This does not pass the test against single works: {_pairs(splits[~passes], 'p_value')}."
        answer = [f"You asked for {count} hands, and any text can be cut so; the text does not show them. {failed}"]
        return answer + [passed] * int(passes.any())
    answer = [f"The text falls into {count} hands, in {len(division.sections):,} sections. {passed}"]
    if division.further and count < MOST_HANDS:
        answer.append(
            "The best further split has p = {:.2g}, and needed {:.2g}. Each hand makes the bar higher, since it is "
            "one more chance of a false split.".format(*division.further)
        )
    elif division.further:
        answer.append(f"No more than {MOST_HANDS} hands are looked for.")
    return answer


def _one_hand(division: Division) -> list[str]:
    if division.p <= LEVEL:
        answer = f"One hand was asked for, but single works seldom split as strongly as this (p = {division.p:.2g})."
    else:
        answer = (
            f"No change of hand was found: {division.p:.1%} of single works have as strong a split, and a change "
            f"is accepted only if {LEVEL:.0%} or fewer do. That does not show that one person wrote it all. A like "
            "style, a short passage and sources that alternate are often missed; hands=2 shows the best division "
            "there is."
        )
    if len(division.hands) > _TOO_LONG and division.p > LEVEL:
        answer += " In a text this long even many hands are missed: divide a part of it, with corpus.range."
    if division.candidate is None:
        return [answer]
    return [answer, f"Its strongest split, in best_split.csv, {_shape(division.candidate)}."]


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
    if len(sections) > 3:
        return f"is into {len(sections):,} alternating sections"
    return f"sets {'lines ' * sections.first_ref[1].isdecimal()}{sections.passage[1]} apart from the rest"
