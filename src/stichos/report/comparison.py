"""The results of a sweep: for each corpus, its documents by settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from stichos.errors import some_of
from stichos.report.methods import counted, sweep_methods
from stichos.report.results import Results
from stichos.report.study_figures import heat_map
from stichos.storage import Json

_MOST_ANSWERS = 6


@dataclass(frozen=True)
class SweptJob:
    number: int  # and the name of its folder
    setting: str
    heading: str  # what tells it from the other jobs on its corpus
    corpus: str
    answer: Sequence[str] = ()  # none if it failed
    account: str = ""
    credits: Sequence[str] = ()
    editions: Sequence[Json] = ()


def comparison_results(
    jobs: Sequence[SweptJob], settings: pd.DataFrame, comparisons: Mapping[str, pd.DataFrame], summary: Json
) -> Results:
    """`settings` has a row for each job. `comparisons` are by corpus, and have columns for each setting."""
    tables, figures, corpora, findings = {"settings": settings}, {}, [], []
    for number, (corpus, table) in enumerate(comparisons.items(), 1):
        own = [job for job in jobs if job.corpus == corpus and job.setting in table]
        name = "comparison" + f"-{number}" * (len(comparisons) > 1)
        scores = table.set_index("document")[[job.setting for job in own]].astype(float)
        if scores.notna().any(axis=None):
            scale = "Score: 0 = like the author, 100 = like the others"
            scores = scores.set_axis([job.heading if len(own) > 1 else corpus for job in own], axis=1).dropna(how="all")
            figures[name] = heat_map(scores, "Setting", scale, numbers=True)
        corpora.append({"name": corpus, "jobs": own, "rows": table, "figure": name})
    if comparisons:
        joined = pd.concat([table.assign(corpus=corpus) for corpus, table in comparisons.items()], ignore_index=True)
        scored = [job.setting for job in jobs if job.setting in joined]
        tables["comparison"] = joined[list(dict.fromkeys(["document", "role", *scored, *joined]))]
        if len(scored) > summary["verifiers"]:
            count = "one verifier" if summary["verifiers"] == 1 else f"only {summary['verifiers']} different verifiers"
            findings.append(
                f"These {len(scored)} settings have {count}: a verdict does not depend on the segment model, so its "
                "recurring is no confirmation. To test a verdict, change the library or the known texts."
            )
    done = [job for job in jobs if job.answer]
    tables["editions"] = pd.DataFrame([row for job in done for row in job.editions]).drop_duplicates().fillna("")
    answer = _verdicts_answer(comparisons) if comparisons else _jobs_answer(done)
    if failed := [job.setting for job in jobs if not job.answer]:
        answer.append(f"These settings failed: {some_of(failed)}.")
    return Results(
        f"{some_of(list(dict.fromkeys(job.corpus for job in done)), 3)}: {counted(len(jobs), 'setting')} compared",
        "comparison.html", summary, tables, figures, {"corpora": corpora, "findings": findings},
        answer=answer, account=sweep_methods([job.setting for job in done], done[0].setting, done[0].account),
        credits=list(dict.fromkeys(credit for job in done for credit in job.credits)),
    )  # fmt: skip


def _verdicts_answer(comparisons: Mapping[str, pd.DataFrame]) -> list[str]:
    sentences = []
    for corpus, table in comparisons.items():
        asked, where = table[table.role == "questioned"], f"{corpus}: " * (len(comparisons) > 1)
        if changing := list(asked.document[asked.verdicts_agree.eq(False)]):
            said = f"The verdict changes with the setting for {some_of(changing, 12)}. Do not rely on such a verdict."
        elif asked.verdicts_agree.notna().any():
            said = "Every questioned text keeps its verdict under every setting that ran."
        else:
            said = "These settings do not put the verdicts to a test, since no two of them weigh different evidence."
        sentences.append(where + said)
    return sentences


def _jobs_answer(jobs: Sequence[SweptJob]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for job in jobs:
        alike.setdefault(" ".join(job.answer), []).append(job.setting)
    if len(alike) == 1:
        return [f"Under every setting that ran: {next(iter(alike))}"]
    sentences = [f"With {some_of(settings)}: {answer}" for answer, settings in alike.items()]
    return sentences[:_MOST_ANSWERS] + ["Each other setting's answer is in its report."] * (len(alike) > _MOST_ANSWERS)
