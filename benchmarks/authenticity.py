"""Every case of cases.tsv through the default verdict, with the right, wrong and undecided counts.

    STICHOS_MIRROR=FOLDER python benchmarks/authenticity.py [--record]

works.tsv and cases.tsv are read from the folder `authorship` beside the mirror. For each study the library is rebuilt
without its author, its strangers and its questioned works, and the calibration is fitted without the trials of
those authors. They remain among the rivals in other authors' trials, so two last setups leave the whole language out of
the calibration, as it is for a language that has no trials. --record stores the rates that reports quote.
"""

import functools
import os
import sys
from pathlib import Path

import pandas as pd
from trials import Texts, fit, make_trials

from stichos.corpus.document import Document
from stichos.corpus.members import Member
from stichos.corpus.reading import Reading
from stichos.settings import DATA
from stichos.storage import write_json
from stichos.text.language import built_in_language
from stichos.validation.overlap import shared_passages
from stichos.verification.calibration import cllr
from stichos.verification.judging import judge_questioned
from stichos.verification.known_texts import KnownTexts
from stichos.verification.known_works import known_works
from stichos.verification.library import Library
from stichos.verification.rivals import build_verifier
from stichos.verification.study import training_order

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from build_library import SOURCES, build

KNOWN_WORDS, RISK = 8000, 0.05
KINDS = ["same genre", "other genre", "known outsider", "stranger", "spurious"]
# (outsiders, library, questioned words)
SETUPS = {
    "outsiders and library": (True, True, 4000),
    "library alone": (False, True, 4000),
    "outsiders alone": (True, False, 4000),
    "outsiders and library, 1,000 words": (True, True, 1000),
}
STRICT = {f"{name}, language unseen": SETUPS[name] for name in ("outsiders and library", "outsiders alone")}


@functools.cache
def excerpt(texts, work, words):
    text = texts.document(work).excerpt("word", *texts.span(work, words))
    return Document.from_reading(work, Reading(["1"], [text]), built_in_language(texts.works.language[work]))


def barred_authors(study):
    return set(study.work[(study.role == "author") | (study.kind == "stranger")].str.partition("/")[0])


def fair_library(study):
    asked, barred = study[study.role == "questioned"], barred_authors(study)
    rows = SOURCES[(SOURCES.language == study.language.iloc[0]) & ~SOURCES.author.isin(barred)]
    return build(rows[~(rows.author + "/" + rows.work).isin(asked.work)])


def judge_study(texts, study, library, calibration, setups=SETUPS):
    """What `run_study` does for a verdict, without the network, which has no part in it."""
    for setup, (with_outsiders, with_library, words) in setups.items():
        known = study[study.role.isin(["author", "other"] if with_outsiders else ["author"])]
        members = training_order(
            [
                Member(excerpt(texts, row.work, KNOWN_WORDS), row.role, row.work.partition("/")[0])
                for row in known.itertuples()
            ]
        )
        documents = [member.document for member in members]
        works, known_texts = known_works(members, shared_passages(documents)), KnownTexts.of(documents)
        verifier = build_verifier(works, {"author": None}, library if with_library else None, calibration)
        for row in study[study.role == "questioned"].itertuples():
            judgement = judge_questioned(excerpt(texts, row.work, words), verifier, known_texts, RISK)
            truth = "author" if row.kind in KINDS[:2] else "other"
            outcome = {"undecided": "undecided", truth: "right"}.get(judgement.verdict, "wrong")
            ratio = judgement.evidence[0].log10_lr if judgement.evidence else 0.0
            yield row._asdict() | {"setup": setup, "outcome": outcome, "log10_lr": ratio, "reason": judgement.reason}


def rates(cases):
    decided = cases.outcome[cases.outcome != "undecided"]
    cost = cllr(cases.log10_lr.to_numpy(), cases.kind.isin(KINDS[:2]).to_numpy())
    return {
        "cases": len(cases),
        "decided": len(decided),
        "wrong": int((decided == "wrong").sum()),
        "cllr": round(cost, 3),
    }


def show(cases):
    for setup, own in cases.groupby("setup", sort=False):
        print(f"\n{setup}: right / wrong / undecided\n\n| | {' | '.join(KINDS)} | Decided | Of those, wrong | Cllr |")
        for name, part in [*own.groupby("language"), ("all", own)]:
            counts = (
                pd.crosstab(part.kind, part.outcome).reindex(KINDS, columns=["right", "wrong", "undecided"]).fillna(0)
            )
            cells, found = ["/".join(f"{count:.0f}" for count in row) for row in counts.to_numpy()], rates(part)
            shares = f"{found['decided'] / len(part):.1%} | {found['wrong'] / max(1, found['decided']):.1%}"
            print(f"| {name} | {' | '.join(cells)} | {shares} | {found['cllr']:.2f} |")
    print("\nWrong verdicts, with outsiders and library:")
    for row in cases[(cases.outcome == "wrong") & (cases.setup == next(iter(SETUPS)))].itertuples():
        print(f"  {row.work} ({row.kind}) against {row.study}: {row.log10_lr:+.1f}")


def main():
    mirror = Path(os.environ["STICHOS_MIRROR"]).resolve()
    folder = mirror.parent / "authorship"
    texts, studies = Texts(folder, mirror), pd.read_csv(folder / "cases.tsv", sep="\t", keep_default_na=False)
    trials = [one for name in studies.language.unique() for one in make_trials(texts, name, Library.built_in(name))]
    found, strict = [], []
    for language, own in studies.groupby("language"):
        foreign = fit([trial for trial in trials if trial.language != language])
        for _, study in own.groupby("study"):
            barred, library = barred_authors(study), fair_library(study)
            unseen = [trial for trial in trials if barred.isdisjoint([trial.author, trial.writer])]
            found += judge_study(texts, study, library, fit(unseen, language))
            strict += judge_study(texts, study, library, foreign, STRICT)
    found += strict
    show(cases := pd.DataFrame(found))
    if "--record" in sys.argv:
        write_json(
            DATA / "record.json", {"rates": {name: rates(own) for name, own in cases.groupby("setup", sort=False)}}
        )


if __name__ == "__main__":
    main()
