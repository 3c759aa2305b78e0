"""The results of a partition test."""

import math

import numpy as np

from stichos.explore.settings import SHORTEST_QUOTATION
from stichos.partition.accuracy import LEVEL, NEARLY_RIGHT, TOO_FEW_BLOCKS
from stichos.partition.analysis import CONFIDENT, Partition
from stichos.partition.hands import single_works
from stichos.partition.hands.direct import DirectTest
from stichos.partition.hands.reference import ALL_LANGUAGES
from stichos.partition.hands.splits import SHORTEST_HAND
from stichos.partition.settings import Grid
from stichos.report import partition_figures
from stichos.report.drawing import tint
from stichos.report.page import links_along
from stichos.report.reader import Reader, Shading
from stichos.report.results import FOR_LINKS, Results
from stichos.storage import Json


def partition_results(
    partition: Partition, direct: DirectTest | None, name: str, grid: Grid, credits: list[str], account: str
) -> Results:
    labels = partition.class_names
    figures = {"strip": partition_figures.strip_figure(partition)}
    if partition.tests:
        figures["null"] = partition_figures.null_figure(partition.tests, len(labels))
    if len(partition.features):
        figures["importance"] = partition_figures.importance_figure(partition.features, partition.names)
    for layer in partition.grid.layer.unique():
        figures[f"grid-{layer}"] = partition_figures.grid_figure(partition.grid, layer)
    summary: Json = {"best": _without_nan(partition.best), "p_cyclic": None, "p_permutation": None}
    summary |= _without_nan(partition.metrics) | {"classes": list(labels), "clusters": list(partition.names)}
    tables = {table: getattr(partition, table) for table in ("grid", "assignments", "disagreements")}
    tables["features"] = partition.features.drop(columns=FOR_LINKS)
    if partition.marks is not None:
        tables["marks"] = partition.marks.drop(columns=FOR_LINKS)
    findings, document = _findings(partition), partition.document
    if direct:
        tables["differences"], credits = direct.pairs, credits + direct.reference.credits
        summary |= _without_nan(direct.metrics)
        findings[1:1] = _differences(direct)
    # The page shows the marks in tables instead.
    context = {
        "findings": findings + _marks(partition),
        "prose": findings,
        "marks": partition.marks,
        "features": partition.features,
        "text": document.title,
        "grid": grid,
        "bars": partition_figures.BARS,
        "confident": CONFIDENT,
        "level": LEVEL,
        "direct_level": single_works.LEVEL,
        "basis": direct.basis + direct.reference.advice if direct else "",
    }
    context["verses"] = dict(zip(partition.document.refs, partition.document.texts, strict=True))
    versus = f"{labels[1]} against {labels[0]}" if len(labels) == 2 else ", ".join(labels)
    title = f"{name}: {versus if partition.labels else 'two clusters'}"
    quotes = partition.best["layer"] in ("word", "lemma") and partition.best["ngram"] >= SHORTEST_QUOTATION
    return Results(
        title, "partition.html", summary, tables, figures, context,
        answer=_answer(partition, direct), account=account, credits=credits,
        reader=Reader([document], {document.title: _shading(partition)}), links={"strip": links_along(document)},
        quoting=["features", "importance"] * quotes,
    )  # fmt: skip


def _answer(partition: Partition, direct: DirectTest | None) -> list[str]:
    metrics = partition.metrics
    if direct is None:
        return ["The verses were sorted into two kinds by their wording. Any text can be, so this is no test."]
    if metrics["passed"]:
        sentences = [
            "The wording bears out this division. Sorted with no sight of the labels, the verses fall into kinds that "
            "match them better than chance would. The difference may be of genre or subject as well as of writer."
        ]
    elif metrics["blocks_per_label"] <= TOO_FEW_BLOCKS or metrics["p_nearly_right"] >= LEVEL:
        sentences = ["Sorting the verses by their wording cannot test this division: its parts are too few and long."]
    else:
        sentences = [
            "The wording does not confirm this division. Sorted with no sight of the labels, the verses fall into "
            "kinds whose match with them could be chance. That does not refute it."
        ]
    if len(tested := direct.pairs.differ.dropna()):
        how = "differ" if tested.all() else "are not shown to differ"
        which = "only some of the labelled parts differ" if tested.any() and not tested.all() else f"the parts {how}"
        sentences.append(f"Compared directly, {which} more than the parts of a single work do.")
    return sentences


def _shading(partition: Partition) -> Shading:
    table = partition.assignments
    firsts = np.flatnonzero((table.cluster != table.cluster.shift()) | (table.label != table.label.shift()))
    runs = list(table.iloc[firsts].itertuples())
    return Shading(
        "word",
        partition.document.layers["word"].starts[[*firsts, len(table)]],
        [tint(partition_figures.COLOURS[run.cluster]) for run in runs],
        [f"labelled {run.label}, " * bool(run.label) + f"sorted with {partition.names[run.cluster]}" for run in runs],
        "Shaded by the clusters of the best cell.",
    )


def _marks(partition: Partition) -> list[str]:
    table, column = (partition.features, "class") if partition.marks is None else (partition.marks, "label")
    names = partition.class_names
    return [
        f"Strongest marks of {name}: {', '.join(table.feature[table[column] == name].head(5)) or 'none'}."
        for name in (names[::-1] if len(names) == 2 else names)
    ]


def _differences(direct: DirectTest) -> list[str]:
    pairs = direct.pairs
    outcomes = {
        "These labelled parts differ more than contiguous parts of a single work do, whether by writer or by genre": (
            pairs.differ.fillna(False)
        ),
        "These are not shown to differ, as over 5% of single works differ as much": ~pairs.differ.fillna(True),
        f"Not tested, since a part needs {SHORTEST_HAND} words that repeat no earlier passage": pairs.p_value.isna(),
    }
    findings = []
    for outcome, own in outcomes.items():
        named = [
            f"{row.label} and {row.against}"
            + f" (p = {row.p_value:.2g}, and {row.p_function_words:.2g} on function words alone)" * (row.p_value > 0)
            for row in pairs[own].itertuples()
        ]
        findings += [f"Direct test. {outcome}: {'; '.join(named)}."] * bool(named)
    if direct.reference.name == ALL_LANGUAGES and pairs.p_value.notna().any():
        findings[-1] += f" Its single works are {direct.reference.source}, as no library of this language was used."
    return findings


def _significance(partition: Partition) -> str:
    metrics, test = partition.metrics, f"(cyclic test over the whole grid, p = {partition.metrics['p_cyclic']:.2g})"
    if metrics["passed"]:
        return f"Clusters found without the labels match them better than chance does {test}."
    attainable = (
        f"With these {metrics['blocks']} blocks, a perfect cell would have attained p = {metrics['p_attainable']:.2g}, "
        f"and one that was {NEARLY_RIGHT:.0%} right, and wrong only at their edges, "
        f"p = {metrics['p_nearly_right']:.2g}."
    )
    if metrics["blocks_per_label"] <= TOO_FEW_BLOCKS:
        return (
            f"The labels lie in too few long blocks, so the test decides nothing {test}. Windows cut even a shuffled "
            f"text into long stretches, so here neither a low p nor a high accuracy is evidence. {attainable}"
        )
    needed = partition.tests["cyclic"].critical
    bar = f"a cell needed more than {needed:.1%} on the whole text" if needed < 1 else "no cell could pass"
    bar = f"It takes a p below {LEVEL}, so {bar}."
    if metrics["p_nearly_right"] >= LEVEL:
        return f"With these labels the test has little power, and decides nothing {test}. {bar} {attainable}"
    return f"The match between the clusters and the labels could be chance {test}. {bar} {attainable}"


def _findings(partition: Partition) -> list[str]:
    best, metrics = partition.best, partition.metrics
    cell = f"{best['layer']} layer, n-grams of {best['ngram']}, window {best['window']}"
    if partition.labels is None:
        confident = (partition.assignments.confidence >= CONFIDENT).mean()
        return [
            f"There are no labels, so nothing is tested: any text can be split in two. The {metrics['cells']} cells "
            f"of the grid agree confidently on {confident:.0%} of the {metrics['verses']:,} verses.",
            f"The cell most like their consensus: {cell}.",
        ]
    held_out, names = metrics["accuracy_heldout"], partition.labels.names
    checked = f"Chosen on some blocks of the text and scored on the others, the accuracy is {held_out:.1%}."
    if math.isnan(held_out):
        checked = "A class lies within too few blocks to check the choice on others."
    findings = [
        _significance(partition),
        f"Best of {metrics['cells']} cells: {cell}. Its balanced accuracy is {best['accuracy_mean']:.1%} "
        f"± {best['accuracy_sd']:.1%} on subsamples and {best['accuracy_whole']:.1%} on the whole text. "
        f"A guess gets {1 / len(names):.0%}, but against rotated labels the best cell gets "
        f"{partition.tests['cyclic'].null.mean():.0%} on average.",
        f"That cell was chosen with the labels. {checked} "
        f"The consensus of all cells, which needs no labels, reaches {metrics['accuracy_consensus']:.1%}.",
        f"The arbitrary permutation test gives p = {metrics['p_permutation']:.2g}, "
        "but almost any labelling in blocks passes it.",
    ]
    sizes = ", ".join(f"{name} {(partition.labels.classes == place).sum():,}" for place, name in enumerate(names))
    findings.append(f"Verses of each label: {sizes}.")
    if unmatched := [name for name in names if name not in partition.names]:
        findings.append(
            f"No cluster of that cell is named {' or '.join(unmatched)}. For that it must hold two thirds of the "
            "label's verses and under half of any other's, and most of its verses must be labelled."
        )
    if metrics["unlabelled"]:
        findings.append(
            f"{metrics['unlabelled']:,} of {metrics['verses']:,} verses have none of these labels. They are not "
            "scored, but are clustered, and so can change the result. To leave them out, add corpus.labelled_only=true."
        )
    if metrics["left_out"]:
        findings.append(
            f"{metrics['left_out']:,} verses have none of these labels and were left out. The other "
            f"{metrics['verses']:,} are read as the whole text, with windows that reach across the gaps."
        )
    return findings


def _without_nan(values: Json) -> Json:
    return {key: None if isinstance(value, float) and math.isnan(value) else value for key, value in values.items()}
