"""The tables of an attribution: a verdict for each document, and its chunks, sections and evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stichos.attribution import evidence
from stichos.attribution.admission import IN_TRAINING, UNFAMILIAR, Admission
from stichos.attribution.calibration import Calibration, Judgement
from stichos.attribution.clusters import Clusters, two_means
from stichos.attribution.contrasts import OTHER
from stichos.attribution.scores import Scores, score_document
from stichos.attribution.segments import Cut
from stichos.attribution.settings import Design
from stichos.corpus.load import Member
from stichos.storage import Data

_PLACE = ["document", "first_ref", "last_ref", "first_word", "last_word"]
_COLUMNS = [
    *["document", "role", "known", "words", "score", "score_sd", "cluster", "verdict", "score_low", "score_high"],
    *["p_author", "p_other", "reason", "outsiders_as_low"],
]


@dataclass(frozen=True)
class Hearing:
    """All documents under one contrast."""

    name: str
    scores: list[Scores | None]
    calibration: Calibration
    word_weights: Data
    kin: dict[str, set[str]] = field(default_factory=dict)  # the controls to leave out when a control is judged


@dataclass(frozen=True)
class Attribution:
    table: pd.DataFrame
    chunks: pd.DataFrame
    sections: pd.DataFrame
    evidence: pd.DataFrame
    seed_scores: pd.DataFrame  # documents by seeds
    clusters: Clusters | None
    boundary: float
    calibrations: dict[str, Calibration]

    @property
    def candidates(self) -> list[str]:
        return list(self.calibrations) if len(self.calibrations) > 1 else []


def hear(cut: Cut, margins: np.ndarray) -> list[Scores | None]:
    return [score_document(margins[:, cut.rows(index)], cut.chunk_edges(index)) for index in range(len(cut.documents))]


def attribute(
    members: Sequence[Member],
    cut: Cut,
    hearings: Sequence[Hearing],
    design: Design,
    admission: Admission,
    boundary: float | None = None,
) -> Attribution:
    """Questioned documents come first. A stored model gives its `boundary`; a study finds it from their scores."""
    order = [index for index, member in enumerate(members) if member.role == "questioned"]
    if design.protocol == "controlled":
        order += [index for index, member in enumerate(members) if member.role != "questioned"]
    weights = {
        h.name: dict(zip(h.word_weights["words"], h.word_weights["weights"].tolist(), strict=True)) for h in hearings
    }
    rows, chunks, sections, found, by_seed = [], [], [], [], {}
    for index in order:
        member = members[index]
        row = _describe(member)
        rows.append(row)
        heard = [(scores, hearing) for hearing in hearings if (scores := hearing.scores[index]) is not None]
        if len(heard) < len(hearings):
            too_short = f"Too short to score: a segment needs {design.model.sequence_length} words."
            row |= {"verdict": "undecided", "reason": "No seed held it out." if len(cut.rows(index)) else too_short}
            continue
        scores, nearest = min(heard, key=lambda pair: pair[0].share)
        row |= _scored(member, scores, nearest) | _verdict(member, heard, nearest, design)
        by_seed[member.document.title] = 100 * scores.seeds
        edges = cut.chunk_edges(index)
        chunks += [
            cut.place(index, edges[chunk], edges[chunk + 1]) | {"chunk": chunk + 1, "score": 100 * share}
            for chunk, share in enumerate(scores.chunks)
        ]
        if member.role == "questioned":
            if admission.is_unfamiliar(member.document):
                row |= {"verdict": "undecided", "reason": UNFAMILIAR}
            sections += evidence.sections(cut, index, scores)
            found += evidence.telling_passages(cut, index, scores)
            found += evidence.telling_words(cut, index, weights[nearest.name])

    extra = ["nearest", *(f"score: {hearing.name}" for hearing in hearings)] if len(hearings) > 1 else []
    table = pd.DataFrame(rows, columns=_COLUMNS + extra)
    clusters = None
    if boundary is not None:
        table["in_training"] = [admission.was_in_training(member.document) for member in members]
        table.loc[table.in_training, ["verdict", "reason"]] = ["undecided", IN_TRAINING]
    else:
        # Among candidates, scores are against different people, and their clusters would mean nothing.
        if len(hearings) == 1:
            clusters = two_means(table.score[table.role == "questioned"].to_numpy(float))
        boundary = clusters.boundary if clusters else 50.0
    table["cluster"] = ["" if np.isnan(score) else "other" if score > boundary else "author" for score in table.score]
    texts = ["known", "reason", "outsiders_as_low", *extra[:1]]
    table[texts] = table[texts].astype(object).fillna("")
    return Attribution(
        table,
        pd.DataFrame(chunks, columns=[*_PLACE, "chunk", "score"]),
        pd.DataFrame(sections, columns=[*_PLACE, "first_chunk", "last_chunk", "score", "opening"]),
        pd.DataFrame(found, columns=[*_PLACE, "kind", "towards", "strength", "count", "text"]),
        pd.DataFrame.from_dict(by_seed, "index", columns=list(range(design.seed, design.seed + design.seeds))),
        clusters,
        boundary,
        {hearing.name: hearing.calibration for hearing in hearings},
    )


def _describe(member: Member) -> Data:
    known = {"questioned": "", "known": member.author}.get(member.role, member.role)
    role = "questioned" if member.role == "questioned" else "control"
    return {"document": member.document.title, "role": role, "known": known, "words": member.document.words}


def _scored(member: Member, scores: Scores, hearing: Hearing) -> Data:
    low, high = hearing.calibration.scatter.interval(scores)
    row = {"score": scores.share, "score_sd": scores.seed_deviation, "score_low": low, "score_high": high}
    alike = []
    if member.role == "questioned" and scores.share < 0.5:
        alike = hearing.calibration.reaching(OTHER, scores.share, hearing.calibration.scatter.variance(scores))
    return {key: 100 * share for key, share in row.items()} | {"outsiders_as_low": "; ".join(alike)}


def _verdict(member: Member, heard: list[tuple[Scores, Hearing]], nearest: Hearing, design: Design) -> Data:
    judgements = {}
    for scores, hearing in heard:
        calibration = hearing.calibration.without(hearing.kin.get(member.document.title, set()))
        judgements[hearing.name] = calibration.judge(scores.share, calibration.scatter.variance(scores))
    row = vars(judgements[nearest.name]).copy()
    if len(heard) > 1:
        intervals = {hearing.name: hearing.calibration.scatter.interval(scores) for scores, hearing in heard}
        row |= _among_candidates(judgements, intervals, nearest.name) | {"nearest": nearest.name}
        row |= {f"score: {hearing.name}": 100 * scores.share for scores, hearing in heard}
    controls = [control for _, hearing in heard for control in hearing.calibration.controls]
    if any(control.title == member.document.title and not control.whole for control in controls):
        row |= {"verdict": "undecided", "reason": "It is its side's only book, so it could be held out only in blocks."}
    if len(member.document.layers[design.model.layer]) < design.model.chunk_length:
        row |= {"verdict": "undecided", "reason": f"Too short for a verdict: under {design.model.chunk_length} words."}
    return row


def _among_candidates(
    judgements: dict[str, Judgement], intervals: dict[str, tuple[float, float]], nearest: str
) -> Data:
    """A name needs that candidate accepted and each rival rejected or clearly behind. 'None' needs all rejected."""
    still_open = [name for name, judgement in judgements.items() if judgement.verdict != "other"]
    level = [name for name in still_open if intervals[name][0] <= intervals[nearest][1]]
    if level == [nearest] and judgements[nearest].verdict == "author":
        return {"verdict": nearest, "reason": f"It scores like known texts by {nearest}, and unlike other people's."}
    if not still_open:
        return {"verdict": "other", "reason": "None of these: it scores unlike the known texts of every candidate."}
    detail = judgements[nearest].reason if judgements[nearest].verdict == "undecided" else ""
    return {"verdict": "undecided", "reason": f"Not ruled out: {', '.join(still_open)}. {detail}".strip()}
