"""The results of a study, or of new texts scored by a stored one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.habits import spelling_warnings
from stichos.corpus.members import Corpus
from stichos.explore import stylo
from stichos.explore.overview import Overview
from stichos.explore.trees import RESAMPLES
from stichos.report import map_figures, study_figures, tree_figures
from stichos.report.findings import answer, grouped_reasons, score_findings, verdict_findings
from stichos.report.groups import Texts
from stichos.report.methods import DISTANCES, study_methods
from stichos.report.page import MOST_LINKS, Link
from stichos.report.reader import Reader, Shading
from stichos.report.results import FOR_LINKS, Results, square_table
from stichos.report.verdict_figure import verdict_figure
from stichos.storage import Json, digest
from stichos.verification.attribution import Attribution
from stichos.verification.ensemble import Ensemble
from stichos.verification.study import Study
from stichos.verification.verdict import threshold

_MOST_DOCUMENTS, _MOST_CANDIDATES = 40, 12  # that get figures of their own
_WHOLE_NUMBERS = dict.fromkeys(["first_word", "last_word", "count"], "Int64")  # empty cells would make them floats


def study_results(study: Study, overview: Overview | None) -> Results:
    corpus = study.corpus
    results = attribution_results(study.attribution, study.ensemble, corpus.documents, dict(study.metrics), corpus)
    warnings = spelling_warnings(corpus)
    results.title = f"Authorship study: {corpus.name}"
    results.tables["shared_passages"] = study.shared_passages.drop(columns="spans")
    results.context["shared_passages"] = study.shared_passages
    results.credits = [*corpus.credits, *results.credits]
    for key in ("findings", "verdict_findings"):
        results.context[key] = [*warnings, *results.context[key]]
    if study.confusion is not None:
        results.tables["confusion"] = study.confusion
    if overview:
        _add_overview(results, corpus, overview)
    return results


def attribution_results(
    attribution: Attribution,
    ensemble: Ensemble,
    documents: Sequence[Document],
    summary: Json,
    corpus: Corpus | None = None,
) -> Results:
    table, design, layer = attribution.table, ensemble.design, ensemble.design.model.layer
    author = "the nearest candidate" if attribution.candidates else ensemble.author or "the author"
    summary = summary | {"model": design.model.name, "protocol": design.protocol, "boundary": attribution.boundary}
    summary["embedding"] = design.embedding.name if design.model.reads_vectors else None
    if attribution.clusters:
        summary["centroids"] = [attribution.clusters.low, attribution.clusters.high]
    tables = {"attribution": table, "chunks": attribution.chunks, "sections": attribution.sections}
    tables["evidence"], figures = attribution.evidence.drop(columns=FOR_LINKS).astype(_WHOLE_NUMBERS), {}
    if verifier := ensemble.verifier:
        summary["verifier"] = digest(verifier)  # the same for settings that differ only in their segment model
        tables["rivals"] = verifier.held_out_table()
        asked = table[(table.role == "questioned") & table.own_range.notna()]
        for number, (name, held_out) in enumerate(
            list(tables["rivals"].groupby("candidate", sort=False))[:_MOST_CANDIDATES], 1
        ):
            own, who = (asked[asked.likeliest == name], name) if attribution.candidates else (asked, author)
            key = f"verdicts-{number}" if attribution.candidates else "verdicts"
            figures[key] = verdict_figure(held_out, own, verifier.least_range(name), who)
    scored = table[table.score.notna()]
    if len(scored) and attribution.candidates:
        by_candidate = scored.set_index("document").filter(like="score: ").set_axis(attribution.candidates, axis=1)
        scale = "Score: 0 = like the candidate, 100 = like the others"
        figures["scores"] = study_figures.heat_map(by_candidate, "Candidate", scale, numbers=True)
    elif len(scored):
        figures["scores"] = study_figures.scores_figure(attribution, author, design.protocol == "paper")
    if len(scored):
        figures["seeds"] = study_figures.seeds_figure(attribution, author)

    items, shadings, links, by_title = [], {}, {}, {document.title: document for document in documents}
    parts = [
        (part, part.groupby("document").indices)
        for part in (attribution.chunks, attribution.sections, attribution.evidence)
    ]
    for number, row in enumerate(scored[scored.role == "questioned"].itertuples(), 1):
        chunks, sections, evidence = (part.iloc[rows.get(row.document, [])] for part, rows in parts)
        shadings[row.document] = _shading(chunks, layer, getattr(row, "nearest", author))
        if number <= _MOST_DOCUMENTS:
            name = f"along-{number}"
            known = attribution.controls[getattr(row, "nearest", "author")]
            figures[name] = study_figures.along_figure(chunks, sections, known, by_title[row.document], layer)
            links[name] = _links(chunks, layer)
            items.append({"row": row, "figure": name, "chunks": chunks, "sections": sections, "evidence": evidence})
    findings = (
        verdict_findings(ensemble.verifier, attribution, summary, author),
        score_findings(attribution, summary, author),
    )
    context = {
        "author": author,
        "design": design,
        "candidates": attribution.candidates,
        "documents": items,
        "more_documents": len(shadings) - len(items),
        "findings": [*findings[0], *findings[1]],
        "verdict_findings": findings[0],
        "score_findings": findings[1],
        "questioned_reasons": grouped_reasons(table[table.role == "questioned"]),
        "control_reasons": grouped_reasons(table[table.role == "control"]),
        "threshold": threshold(design.risk),
    }
    return Results(
        f"Texts scored by the model '{ensemble.name}'", "study.html", summary, tables, figures, context,
        answer=answer(table, author, bool(attribution.candidates)),
        account=study_methods(ensemble, corpus, author, bool(len(scored))),
        credits=verifier.library.credits if verifier and verifier.library else [],
        reader=Reader(documents, shadings), links=links,
    )  # fmt: skip


def _shading(chunks: pd.DataFrame, layer: str, author: str) -> Shading:
    edges = np.append(chunks.first_word - 1, chunks.last_word.iloc[-1])
    legend = f"Shaded by score: blue (0) is like {author}, and orange (100) like the other known texts."
    notes = [f"score {score:.0f}" for score in chunks.score]
    return Shading(layer, edges, study_figures.tints(chunks.score.to_numpy()), notes, legend)


def _links(chunks: pd.DataFrame, layer: str) -> list[Link]:
    """Where several chunks share a link, it leads to the one that stands out most."""
    links, apart = [], (chunks.score - chunks.score.median()).abs().to_numpy()
    rows = list(chunks.itertuples())
    for own in np.array_split(np.arange(len(rows)), min(len(rows), MOST_LINKS)):
        left, right, peak = rows[own[0]].first_word - 1, rows[own[-1]].last_word, rows[own[apart[own].argmax()]]
        hint = f"{peak.first_ref}: score {peak.score:.0f}"
        links.append(Link(left, right, peak.document, layer, peak.first_word - 1, peak.last_word, hint))
    return links


def _add_overview(results: Results, corpus: Corpus, view: Overview) -> None:
    authors = {member.document.title: member.author for member in corpus.members if member.role == "known"}
    titles = list(view.distances.index)
    texts = Texts(titles, [authors.get(title) or "" for title in titles], "Questioned")
    axis = f"Ward's linkage of {DISTANCES[view.distance][0]}"
    results.figures["dendrogram"] = tree_figures.tree_figure(view.tree, texts, axis)
    results.figures["pca"] = map_figures.pca_figure(view.components, texts)
    for number, name in enumerate(corpus.candidates[:_MOST_CANDIDATES], 1):
        if len(words := view.zeta[view.zeta.group == name]):
            results.figures[f"zeta-{number}"] = tree_figures.zeta_figure(words, name, "the others")
    results.tables["distances"] = square_table(view.distances)
    results.tables["zeta"] = view.zeta.drop(columns="tokens").rename(columns={"group": "candidate"})
    results.texts["table_with_frequencies.txt"] = stylo.write_table(view.frequencies)
    results.context |= {"overview": view, "resamples": RESAMPLES, "known_titles": list(authors)}
