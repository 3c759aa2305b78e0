"""How far the settings of a sweep agree about each document."""

from collections.abc import Iterable, Mapping

import pandas as pd


def compare_settings(attributions: Mapping[str, pd.DataFrame], verifiers: Mapping[str, object]) -> pd.DataFrame:
    """From each setting's attribution table of one corpus: each document's score and verdict under each."""
    rows = pd.concat(attributions, names=["setting"]).reset_index("setting")
    rows = rows.sort_values("role", ascending=False, kind="stable")  # questioned first
    comparison = rows[["document", "role"]].drop_duplicates().set_index(["document", "role"])
    scores = rows.pivot(index=["document", "role"], columns="setting", values="score")
    comparison = comparison.join(scores.reindex(columns=list(attributions)))
    by_document = rows.groupby(["document", "role"])
    for column in ("verdict", "cluster"):
        comparison[f"{column}s"] = by_document[column].agg(lambda values: " / ".join(dict.fromkeys(values)))
        comparison[f"{column}s_agree"] = by_document[column].nunique() == 1
    # One verifier, repeated under several segment models, cannot be said to agree with itself.
    weighed = rows.assign(verifier=rows.setting.map(verifiers)).dropna(subset="log10_lr")
    is_tested = weighed.groupby(["document", "role"]).verifier.nunique().reindex(comparison.index) > 1
    agree = comparison.verdicts_agree
    comparison["verdicts_agree"] = agree.astype(object).where(is_tested | ~agree, None)
    verdicts = rows.pivot(index=["document", "role"], columns="setting", values="verdict")
    comparison = comparison.join(verdicts.reindex(columns=list(attributions)).add_prefix("verdict: ")).reset_index()
    return comparison


def count_agreement(comparisons: Iterable[pd.DataFrame]) -> dict[str, int | None]:
    questioned = pd.concat(comparisons).query("role == 'questioned'")
    compared = questioned.verdicts_agree.dropna()
    return {
        "questioned": len(questioned),
        "verdicts_agree": int(compared.sum()) if len(compared) else None,
        "clusters_agree": int(questioned.clusters_agree.sum()),
    }
