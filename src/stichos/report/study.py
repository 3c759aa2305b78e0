"""The results of a study, or of new texts scored by a stored one."""

from itertools import cycle

import pandas as pd

from stichos.corpus.load import Corpus
from stichos.explore.overview import RESAMPLES, Overview
from stichos.report import overview_figures, study_figures
from stichos.report.drawing import INK, PALETTE
from stichos.report.results import Results
from stichos.storage import Json
from stichos.validation.contrasts import AUTHOR, OTHER
from stichos.verification.attribution import Attribution
from stichos.verification.controls import Controls
from stichos.verification.ensemble import Ensemble
from stichos.verification.study import Study

_MOST_DOCUMENT_FIGURES = 40


def study_results(study: Study, overview: Overview | None) -> Results:
    results = attribution_results(study.attribution, study.ensemble, dict(study.metrics))
    results.title = f"Authorship study: {study.corpus.name}"
    results.tables["shared_passages"] = study.shared_passages
    results.context |= {"credits": study.corpus.credits, "corpus": study.corpus}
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
    figures = {}
    scored = table[table.score.notna()]
    if len(scored) and attribution.candidates:
        by_candidate = scored.set_index("document").filter(like="score: ").set_axis(attribution.candidates, axis=1)
        scale = "Score: 0 = like the candidate, 100 = like the others"
        figures["scores"] = study_figures.heat_map(by_candidate, "Candidate", scale, numbers=True)
    elif len(scored):
        figures["scores"] = study_figures.scores_figure(attribution, author)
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
    context = {
        "author": author,
        "design": design,
        "language": ensemble.language,
        "candidates": attribution.candidates,
        "documents": documents,
        "findings": control_findings(attribution, summary, author),
        "credits": (),
        "corpus": None,
    }
    return Results(f"Texts scored by the model '{ensemble.name}'", "study.html", summary, tables, figures, context)


def control_findings(attribution: Attribution, summary: Json, author: str) -> list[str]:
    """How the known documents fared, in plain words."""
    by_candidate = attribution.controls
    if not any(known.controls for known in by_candidate.values()):
        return [
            "No known document was held out, so nothing shows how often this method is wrong on these texts, and "
            "there are no verdicts."
            + ("" if attribution.candidates else " The clusters are the paper's split, which always finds two groups.")
        ]
    findings = []
    if "controls" in summary:
        total, decided, wrong = summary["controls"], summary["controls_decided"], summary["controls_wrong"]
        findings.append(
            f"Of {total} known documents, each judged as if it were questioned, {decided - wrong} got the right "
            f"verdict, {wrong} the wrong one, and {total - decided} none."
        )
        findings.append(
            f"Their single segments were classed rightly {summary['heldout_accuracy']:.0%} of the time (chance is 50%)."
        )
    if not attribution.candidates:
        findings += _ranges(by_candidate["author"], author)
    for name, known in by_candidate.items():
        if not known.separates:
            who = name if attribution.candidates else author
            findings.append(
                f"The known texts of {who} were not reliably told from the others, so no verdict rests on them."
            )
    return findings


def _ranges(known: Controls, author: str) -> list[str]:
    sentences = []
    for side, who in ((AUTHOR, author), (OTHER, "other people")):
        if controls := sorted(known.side(side), key=lambda control: control.share):
            low, high = (f"{100 * control.share:.0f} ({control.title})" for control in (controls[0], controls[-1]))
            spread = f"from {low} to {high}" if len(controls) > 1 else low
            caveat = ""
            if not controls[0].whole:
                caveat = " That is one book held out in blocks, which flatters the method."
            elif known.has_one_source(side):
                caveat = " They all come from one work or writer, so a text of another kind may score very differently."
            sentences.append(f"Held-out texts by {who} scored {spread}.{caveat}")
    return sentences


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
