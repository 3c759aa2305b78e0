"""The results of a sweep: documents by settings, as in the paper's tables."""

import pandas as pd

from stichos.report.results import Results
from stichos.report.study_figures import heat_map
from stichos.storage import Json


def comparison_results(
    settings: pd.DataFrame, comparison: pd.DataFrame | None, names: list[str], summary: Json
) -> Results:
    """`settings` has a row for each job, and `comparison` a column for each of `names`."""
    tables, figures = {"settings": settings}, {}
    if comparison is not None:
        tables["comparison"] = comparison
        scale = "Score: 0 = like the author, 100 = like the others"
        figures["comparison"] = heat_map(comparison.set_index("document")[names], "Setting", scale, numbers=True)
    findings = []
    if len(names) > summary.get("verifiers", len(names)):
        count = "one verifier" if summary["verifiers"] == 1 else f"only {summary['verifiers']} different verifiers"
        findings.append(
            f"These {len(names)} settings have {count}: a verdict does not depend on the segment model, so its "
            "recurring is no confirmation. To test a verdict, change the library or the known texts."
        )
    return Results(
        "Comparison of settings", "comparison.html", summary, tables, figures, {"names": names, "findings": findings}
    )
