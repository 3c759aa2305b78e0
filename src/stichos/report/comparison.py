"""The results of a sweep: documents by settings, as in the paper's tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from stichos.report.results import Results
from stichos.report.study_figures import heat_map
from stichos.storage import Data


def comparison_results(jobs: Sequence[Data], attributions: Mapping[str, pd.DataFrame]) -> Results:
    """`jobs` has a row for each setting, and `attributions` the table of each setting that has one."""
    settings = pd.DataFrame(jobs).dropna(axis=1, how="all")
    tables, figures = {"settings": settings}, {}
    summary: Data = {"jobs": len(jobs), "failed": int((settings.status != "finished").sum())}
    rows = pd.concat(attributions, names=["setting"]).reset_index("setting") if attributions else pd.DataFrame()
    if len(rows):
        rows = rows.sort_values("role", ascending=False, kind="stable")  # questioned first
        comparison = rows[["document", "role"]].drop_duplicates().set_index(["document", "role"])
        scores = rows.pivot(index=["document", "role"], columns="setting", values="score")
        comparison = comparison.join(scores.reindex(columns=list(attributions)))
        by_document = rows.groupby(["document", "role"])
        for column in ("verdict", "cluster"):
            comparison[f"{column}s"] = by_document[column].agg(lambda values: " / ".join(dict.fromkeys(values)))
            comparison[f"{column}s_agree"] = by_document[column].nunique() == 1
        tables["comparison"] = comparison = comparison.reset_index()
        questioned = comparison[comparison.role == "questioned"]
        summary |= {"questioned": len(questioned), "verdicts_agree": int(questioned.verdicts_agree.sum())}
        summary["clusters_agree"] = int(questioned.clusters_agree.sum())
        shown = comparison.set_index("document")[list(attributions)]
        figures["comparison"] = heat_map(
            shown, "Setting", "Score: 0 = like the author, 100 = like the others", numbers=True
        )
    return Results("Comparison of settings", "comparison.html", summary, tables, figures, {"names": list(attributions)})
