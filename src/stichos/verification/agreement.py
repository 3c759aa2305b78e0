"""How far the settings of a sweep agree about each document."""

from collections.abc import Mapping

import pandas as pd


def compare_settings(attributions: Mapping[str, pd.DataFrame]) -> tuple[pd.DataFrame | None, dict[str, int]]:
    """From each setting's attribution table: documents by settings, and how many questioned ones agree."""
    rows = pd.concat(attributions, names=["setting"]).reset_index("setting") if attributions else pd.DataFrame()
    if not len(rows):
        return None, {}
    rows = rows.sort_values("role", ascending=False, kind="stable")  # questioned first
    comparison = rows[["document", "role"]].drop_duplicates().set_index(["document", "role"])
    scores = rows.pivot(index=["document", "role"], columns="setting", values="score")
    comparison = comparison.join(scores.reindex(columns=list(attributions)))
    by_document = rows.groupby(["document", "role"])
    for column in ("verdict", "cluster"):
        comparison[f"{column}s"] = by_document[column].agg(lambda values: " / ".join(dict.fromkeys(values)))
        comparison[f"{column}s_agree"] = by_document[column].nunique() == 1
    comparison = comparison.reset_index()
    questioned = comparison[comparison.role == "questioned"]
    agreeing = {column: int(questioned[column].sum()) for column in ("verdicts_agree", "clusters_agree")}
    return comparison, {"questioned": len(questioned)} | agreeing
