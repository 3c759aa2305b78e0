"""The tables of an attribution: a verdict for each document, and its chunks, sections and evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.members import Member
from stichos.features.segmentation import Segmentation
from stichos.validation.scores import DocumentScores
from stichos.validation.settings import Design
from stichos.verification import evidence
from stichos.verification.clusters import Clusters, two_means
from stichos.verification.controls import Controls
from stichos.verification.judging import Judgement

Row = dict[str, object]
_PLACE = ["document", "first_ref", "last_ref", "first_word", "last_word"]
_COLUMNS = [
    *["document", "role", "known", "words", "score", "score_sd", "cluster", "verdict", "score_low", "score_high"],
    *["p_author", "p_other", "reason", "outsiders_as_low", "log10_lr", "nearest_rival", "own_range", "within_range"],
]


@dataclass(frozen=True)
class Attribution:
    table: pd.DataFrame
    chunks: pd.DataFrame
    sections: pd.DataFrame
    evidence: pd.DataFrame
    seed_scores: pd.DataFrame  # documents by seeds
    clusters: Clusters | None
    boundary: float
    controls: Mapping[str, Controls]  # by candidate; none without outsiders
    left_out: dict[str, list[str]]  # by document, the library writers who have its very text

    @property
    def candidates(self) -> list[str]:
        return list(self.controls) if len(self.controls) > 1 else []


def attribute(
    members: Mapping[int, Member],
    judgements: Mapping[int, Judgement],
    texts: Segmentation,
    scores: DocumentScores,
    controls: Mapping[str, Controls],
    word_weights: Mapping[str, Mapping[str, float]],
    design: Design,
    boundary: float | None = None,
) -> Attribution:
    """A row for each of `members`, which are keyed by their places in `texts`.

    A stored model gives its `boundary`; a study finds it from the questioned documents' scores.
    """
    rows, chunks, sections, found, by_seed = [], [], [], [], {}
    for index, member in members.items():
        title, questioned = member.document.title, member.role == "questioned"
        rows.append(row := _describe(member) | _judged(judgements[index]))
        scored = {name: own for name in controls if (own := scores.of(name, index))}
        if not scored or len(scored) < len(controls):
            continue
        nearest, own = min(scored.items(), key=lambda item: (item[1].share, item[0]))
        # A control is compared without itself, and without the other parts of its work.
        known, edges = controls[nearest] if questioned else controls[nearest].without(title), texts.chunk_edges(index)
        shares = dict(zip(["score_low", "score_high"], known.scatter.interval(own), strict=True))
        shares |= {"score": own.share, "score_sd": own.seed_deviation}
        shares |= {f"score: {name}": one.share for name, one in scored.items()}
        row |= {column: 100 * share for column, share in shares.items()}
        row |= dict(zip(["p_author", "p_other"], known.p_values(own), strict=True)) | {"nearest": nearest}
        by_seed[title] = {seed: 100 * share for seed, share in own.seeds.items()}
        chunks += [
            texts.place(index, edges[chunk], edges[chunk + 1])
            | {"chunk": chunk + 1, "score": 100 * share, "opening": evidence.opening(texts, index, edges[chunk])}
            for chunk, share in enumerate(own.chunks)
        ]
        if questioned:
            row["outsiders_as_low"] = "; ".join(known.outsiders_as_low(own))
            sections += evidence.sections(texts, index, own)
            found += evidence.telling_passages(texts, index, own)
            found += evidence.telling_words(texts, index, word_weights[nearest])

    names = ["nearest", "likeliest"] if len(controls) > 1 else []
    extra = [f"{column}: {name}" for column in ("score", "log10_lr") for name in controls if names]
    table = pd.DataFrame(rows, columns=_COLUMNS + names + extra + ([] if boundary is None else ["in_training"]))
    clusters = None
    if boundary is None:
        # Among candidates, scores are against different people, and their clusters would mean nothing.
        if len(controls) == 1:
            clusters = two_means(table.score[table.role == "questioned"].to_numpy(float))
        boundary = clusters.boundary if clusters else 50.0
    table["cluster"] = ["" if np.isnan(score) else "other" if score > boundary else "author" for score in table.score]
    words = ["known", "reason", "outsiders_as_low", "nearest_rival", *names]
    table[words] = table[words].astype(object).fillna("")
    return Attribution(
        table,
        pd.DataFrame(chunks, columns=[*_PLACE, "chunk", "score", "opening"]),
        pd.DataFrame(sections, columns=[*_PLACE, "first_chunk", "last_chunk", "score", "opening"]),
        pd.DataFrame(found, columns=[*_PLACE, "kind", "towards", "strength", "count", "text", "layer", "tokens"]),
        pd.DataFrame(list(by_seed.values()), list(by_seed), list(design.seed_numbers)),
        clusters,
        boundary,
        controls,
        {members[index].document.title: list(one.left_out) for index, one in judgements.items() if one.left_out},
    )


def control_record(table: pd.DataFrame) -> dict[str, int]:
    """How many known documents were judged as if questioned, how many got a verdict, and how many the wrong one."""
    controls = _controls(table)
    decided = controls[controls.verdict != "undecided"]
    wrong = int((decided.verdict != decided.known).sum())
    return {"controls": len(controls), "controls_decided": len(decided), "controls_wrong": wrong}


def confusion_matrix(table: pd.DataFrame, candidates: Sequence[str]) -> pd.DataFrame:
    controls = _controls(table)
    counts = pd.crosstab(controls.known, controls.verdict)
    counts = counts.reindex(index=candidates, columns=[*candidates, "other", "undecided"], fill_value=0)
    return counts.rename_axis("known author").reset_index()


def _controls(table: pd.DataFrame) -> pd.DataFrame:
    return table[(table.role == "control") & (table.score.notna() | table.log10_lr.notna())]


def _judged(judgement: Judgement) -> Row:
    row: Row = {"verdict": judgement.verdict, "reason": judgement.reason, "in_training": judgement.in_training}
    for one in judgement.evidence[:1]:
        row |= {"log10_lr": one.log10_lr, "nearest_rival": one.nearest_rival, "likeliest": one.candidate}
        row |= {"own_range": one.own_range, "within_range": one.within_range}
    return row | {f"log10_lr: {one.candidate}": one.log10_lr for one in judgement.evidence}


def _describe(member: Member) -> Row:
    known = {"questioned": "", "known": member.author}.get(member.role, member.role)
    role = "questioned" if member.role == "questioned" else "control"
    return {"document": member.document.title, "role": role, "known": known, "words": member.document.words}
