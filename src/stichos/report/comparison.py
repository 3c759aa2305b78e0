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
    return Results("Comparison of settings", "comparison.html", summary, tables, figures, {"names": names})
