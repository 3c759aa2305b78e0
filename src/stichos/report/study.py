"""The results of a study, or of new texts scored by a stored one."""

from itertools import cycle

import pandas as pd

from stichos.corpus.habits import spelling_warnings
from stichos.corpus.load import Corpus
from stichos.explore.overview import RESAMPLES, Overview
from stichos.report import overview_figures, study_figures
from stichos.report.drawing import INK, PALETTE
from stichos.report.findings import score_findings, verdict_findings
from stichos.report.results import Results
from stichos.report.verdict_figure import verdict_figure
from stichos.storage import Json, digest
from stichos.verification.attribution import Attribution
from stichos.verification.ensemble import Ensemble
from stichos.verification.study import Study
from stichos.verification.verdict import threshold

_MOST_DOCUMENT_FIGURES, _MOST_CANDIDATES = 40, 12


def study_results(study: Study, overview: Overview | None) -> Results:
    results = attribution_results(study.attribution, study.ensemble, dict(study.metrics))
    warnings = spelling_warnings(study.corpus)
    results.title = f"Authorship study: {study.corpus.name}"
    results.tables["shared_passages"] = study.shared_passages
    results.context |= {"credits": [*study.corpus.credits, *results.context["credits"]], "corpus": study.corpus}
    for key in ("findings", "verdict_findings"):
        results.context[key] = [*warnings, *results.context[key]]
    if study.confusion is not None:
        results.tables["confusion"] = study.confusion
    if overview:
        _add_overview(results, study.corpus, overview)
    return results


def attribution_results(attribution: Attribution, ensemble: Ensemble, summary: Json) -> Results:
    table, design = attribution.table, ensemble.design
    author = "the nearest candidate" if attribution.candidates else ensemble.author or "the author"
    summary = summary | {"model": design.model.name, "protocol": design.protocol, "boundary": attribution.boundary}
    summary["embedding"] = design.embedding.name if design.model.reads_vectors else None
    if attribution.clusters:
        summary["centroids"] = [attribution.clusters.low, attribution.clusters.high]
    figures, rivals = {}, {}
    if verifier := ensemble.verifier:
        summary["verifier"] = digest(verifier)  # the same for settings that differ only in their segment model
        rivals["rivals"] = verifier.held_out_table()
        asked = table[(table.role == "questioned") & table.own_range.notna()]
        for number, (name, held_out) in enumerate(
            list(rivals["rivals"].groupby("candidate", sort=False))[:_MOST_CANDIDATES], 1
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
    documents = []
    for number, row in enumerate(scored[scored.role == "questioned"].itertuples(), 1):
        chunks, sections, evidence = (
            part[part.document == row.document]
            for part in (attribution.chunks, attribution.sections, attribution.evidence)
        )
        if number <= _MOST_DOCUMENT_FIGURES:
            known = attribution.controls[getattr(row, "nearest", "author")]
            figures[f"along-{number}"] = study_figures.along_figure(chunks, sections, known, row.document)
        documents.append({"row": row, "figure": f"along-{number}", "sections": sections, "evidence": evidence})
    tables = {"attribution": table} | {name: getattr(attribution, name) for name in ("chunks", "sections", "evidence")}
    tables |= rivals
    findings = (
        verdict_findings(ensemble.verifier, attribution, summary, author),
        score_findings(attribution, summary, author),
    )
    context = {
        "author": author,
        "design": design,
        "language": ensemble.language,
        "candidates": attribution.candidates,
        "documents": documents,
        "findings": [*findings[0], *findings[1]],
        "verdict_findings": findings[0],
        "score_findings": findings[1],
        "threshold": threshold(design.risk),
        "credits": ensemble.verifier.library.credits if ensemble.verifier and ensemble.verifier.library else [],
        "corpus": None,
    }
    return Results(f"Texts scored by the model '{ensemble.name}'", "study.html", summary, tables, figures, context)


def _add_overview(results: Results, corpus: Corpus, view: Overview) -> None:
    palette = dict(zip(corpus.candidates, cycle(PALETTE)))
    colours = {m.document.title: palette[str(m.author)] if m.role == "known" else INK for m in corpus.members}
    results.figures["dendrogram"] = overview_figures.dendrogram_figure(view, colours)
    results.figures["pca"] = overview_figures.pca_figure(view, colours)
    for number, name in enumerate(corpus.candidates, 1):
        if len(words := view.zeta[view.zeta.candidate == name]):
            results.figures[f"zeta-{number}"] = overview_figures.zeta_figure(words, name)
    results.tables["distances"] = view.distances.reset_index(names="", allow_duplicates=True)
    results.tables["zeta"] = view.zeta
    results.texts["table_with_frequencies.txt"] = stylo_table(view.frequencies)
    results.context |= {"overview": view, "resamples": RESAMPLES}


def stylo_table(frequencies: pd.DataFrame) -> str:
    """As R's write.table does it: quoted names, spaces between, and no heading over the words."""

    def quoted(name: str) -> str:
        return '"{}"'.format(name.replace("\\", "\\\\").replace('"', '\\"'))

    lines = [" ".join(map(quoted, frequencies.columns))]
    lines += [" ".join([quoted(word), *(f"{value:.15g}" for value in row)]) for word, *row in frequencies.itertuples()]
    return "\n".join(lines) + "\n"
