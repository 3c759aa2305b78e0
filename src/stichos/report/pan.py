"""The results of a set of PAN problems."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stichos.corpus.pan import Problem
from stichos.report.methods import pan_methods
from stichos.report.results import Results
from stichos.storage import Json
from stichos.verification.pan import NO_ANSWER, Answers


def pan_results(train: Sequence[Problem], test: Sequence[Problem], answers: Answers, seed: int) -> Results:
    table = pd.DataFrame({"problem": [problem.name for problem in test], "probability": answers.test})
    table["verdict"] = np.select([answers.test > NO_ANSWER, answers.test < NO_ANSWER], ["author", "other"], "undecided")
    training = pd.DataFrame({"problem": [problem.name for problem in train], "probability": answers.cross_validated})
    training["same_author"] = [problem.same_author for problem in train]
    checked = answers.cross_validated_scores
    summary: Json = {"problems": len(test)} | {f"cross_validated_{name}": value for name, value in checked.items()}
    findings = [
        f"{(table.verdict != 'undecided').sum()} of {len(test)} test problems are answered, in answers.txt.",
        f"On the {len(train)} training problems, each scored from those that share no text with it: {_say(checked)}.",
    ]
    if test[0].same_author is not None:
        table["same_author"] = [problem.same_author for problem in test]
        summary |= answers.test_scores
        findings.append(f"On the test problems: {_say(answers.test_scores)}.")
    if repeated := answers.repeated:
        findings.append(f"{repeated} test problems are also training problems, which flatters any score on them.")
    lines = "".join(f"{problem.name} {value:g}\n" for problem, value in zip(test, answers.test, strict=True))
    tables = {"problems": table, "cross_validation": training}
    counts = table.verdict.value_counts().reindex(["author", "other", "undecided"], fill_value=0)
    answer = "The style points to one writer in {} of the problems, and to two in {}. It leaves {} open.".format(
        *counts
    )
    return Results(
        "PAN author verification", "pan.html", summary, tables, {}, {"findings": findings}, {"answers.txt": lines},
        answer=[answer], account=pan_methods(len(train), len(test), seed),
    )  # fmt: skip


def _say(scores: dict[str, float]) -> str:
    names = {"auc": "AUC", "c_at_1": "c@1", "auc_x_c_at_1": "AUC x c@1"}
    return ", ".join(f"{name} {scores[key]:.3f}" for key, name in names.items() if key in scores)
