"""The tables of an attribution: a verdict for each document, and its chunks, sections and evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.load import Member
from stichos.features.segmentation import Segmentation
from stichos.validation.scores import DocumentScores
from stichos.validation.settings import Design
from stichos.verification import evidence
from stichos.verification.clusters import Clusters, two_means
from stichos.verification.controls import Controls
from stichos.verification.known_texts import KnownTexts
from stichos.verification.verdict import TextChecks, verdict

Row = dict[str, object]
_PLACE = ["document", "first_ref", "last_ref", "first_word", "last_word"]
_COLUMNS = [
    *["document", "role", "known", "words", "score", "score_sd", "cluster", "verdict", "score_low", "score_high"],
    *["p_author", "p_other", "reason", "outsiders_as_low"],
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
    controls: Mapping[str, Controls]  # by candidate

    @property
    def candidates(self) -> list[str]:
        return list(self.controls) if len(self.controls) > 1 else []


def attribute(
    members: Mapping[int, Member],
    texts: Segmentation,
    scores: DocumentScores,
    controls: Mapping[str, Controls],
    word_weights: Mapping[str, Mapping[str, float]],
    known_texts: KnownTexts,
    design: Design,
    boundary: float | None = None,
) -> Attribution:
    """A row for each of `members`, which are keyed by their places in `texts`.

    A stored model gives its `boundary`; a study finds it from the questioned documents' scores.
    """
    rows, chunks, sections, found, by_seed = [], [], [], [], {}
    for index, member in members.items():
        document, questioned = member.document, member.role == "questioned"
        scored = {name: own for name in controls if (own := scores.of(name, index))}
        scored = scored if len(scored) == len(controls) else {}
        # A control is judged without itself, and without the other parts of its work.
        comparisons = [
            (controls[name] if questioned else controls[name].without(document.title)).compare(name, own)
            for name, own in sorted(scored.items(), key=lambda item: (item[1].share, item[0]))
        ]
        checks = TextChecks(
            design.model.chunk_length,
            too_short=not texts.fills_a_chunk(index),
            in_training=questioned and known_texts.was_in_training(document),
            unfamiliar=questioned and known_texts.is_unfamiliar(document),
            held_out_in_blocks=not questioned
            and (not scored or any(own.in_blocks(document.title) for own in controls.values())),
        )
        answer, reason = verdict(checks, comparisons, design.risk)
        row = _describe(member) | {"verdict": answer, "reason": reason, "in_training": checks.in_training}
        rows.append(row)
        if not comparisons:
            continue
        nearest = comparisons[0]
        own, edges = scored[nearest.candidate], texts.chunk_edges(index)
        shares = {"score": own.share, "score_sd": own.seed_deviation, "score_low": nearest.low}
        shares |= {"score_high": nearest.high} | {f"score: {name}": one.share for name, one in scored.items()}
        row |= {column: 100 * share for column, share in shares.items()}
        row |= {"nearest": nearest.candidate, "p_author": nearest.author.p, "p_other": nearest.others.p}
        by_seed[document.title] = {seed: 100 * share for seed, share in own.seeds.items()}
        chunks += [
            texts.place(index, edges[chunk], edges[chunk + 1]) | {"chunk": chunk + 1, "score": 100 * share}
            for chunk, share in enumerate(own.chunks)
        ]
        if questioned:
            row["outsiders_as_low"] = "; ".join(nearest.others.alike if own.share < 0.5 else [])
            sections += evidence.sections(texts, index, own)
            found += evidence.telling_passages(texts, index, own)
            found += evidence.telling_words(texts, index, word_weights[nearest.candidate])

    extra = ["nearest", *(f"score: {name}" for name in controls)] if len(controls) > 1 else []
    table = pd.DataFrame(rows, columns=_COLUMNS + extra + ([] if boundary is None else ["in_training"]))
    clusters = None
    if boundary is None:
        # Among candidates, scores are against different people, and their clusters would mean nothing.
        if len(controls) == 1:
            clusters = two_means(table.score[table.role == "questioned"].to_numpy(float))
        boundary = clusters.boundary if clusters else 50.0
    table["cluster"] = ["" if np.isnan(score) else "other" if score > boundary else "author" for score in table.score]
    words = ["known", "reason", "outsiders_as_low", *extra[:1]]
    table[words] = table[words].astype(object).fillna("")
    return Attribution(
        table,
        pd.DataFrame(chunks, columns=[*_PLACE, "chunk", "score"]),
        pd.DataFrame(sections, columns=[*_PLACE, "first_chunk", "last_chunk", "score", "opening"]),
        pd.DataFrame(found, columns=[*_PLACE, "kind", "towards", "strength", "count", "text"]),
        pd.DataFrame(list(by_seed.values()), list(by_seed), list(design.seed_numbers)),
        clusters,
        boundary,
        controls,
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
    return table[(table.role == "control") & table.score.notna()]


def _describe(member: Member) -> Row:
    known = {"questioned": "", "known": member.author}.get(member.role, member.role)
    role = "questioned" if member.role == "questioned" else "control"
    return {"document": member.document.title, "role": role, "known": known, "words": member.document.words}
