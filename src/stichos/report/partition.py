"""The results of a partition test."""

import math

import numpy as np

from stichos.partition.accuracy import NEARLY_RIGHT
from stichos.partition.analysis import CONFIDENT, Partition
from stichos.partition.settings import Grid
from stichos.report import partition_figures
from stichos.report.results import Results
from stichos.storage import Json

_LEVEL = 0.05
_FEW_BLOCKS = 6
_PERFECT = 1 - 1e-9  # to within rounding


def partition_results(partition: Partition, name: str, grid: Grid, credits: list[str]) -> Results:
    labels = partition.labels.names if partition.labels else partition.names
    figures = {"strip": partition_figures.strip_figure(partition)}
    if partition.tests:
        figures["null"] = partition_figures.null_figure(partition.tests, len(labels))
    if len(partition.features):
        figures["importance"] = partition_figures.importance_figure(partition.features, partition.names)
    for layer in partition.grid.layer.unique():
        figures[f"grid-{layer}"] = partition_figures.grid_figure(partition.grid, layer)
    summary: Json = {"best": _without_nan(partition.best), "p_cyclic": None, "p_permutation": None}
    summary |= _without_nan(partition.metrics) | {"classes": list(labels), "clusters": list(partition.names)}
    tables = {table: getattr(partition, table) for table in ("grid", "assignments", "features", "disagreements")}
    if partition.marks is not None:
        tables["marks"] = partition.marks
    findings = _findings(partition)
    # The page shows the marks in tables instead.
    context = {
        "findings": findings + _marks(partition),
        "prose": findings,
        "credits": credits,
        "grid": grid,
        "confident": CONFIDENT,
    }
    context["verses"] = dict(zip(partition.document.refs, partition.document.texts, strict=True))
    versus = f"{labels[1]} against {labels[0]}" if len(labels) == 2 else ", ".join(labels)
    title = f"{name}: {versus if partition.labels else 'two clusters'}"
    return Results(title, "partition.html", summary, tables, figures, context)


def _marks(partition: Partition) -> list[str]:
    table, column = (partition.features, "class") if partition.marks is None else (partition.marks, "label")
    names = partition.labels.names if partition.labels else partition.names
    return [
        f"Strongest marks of {name}: {', '.join(table.feature[table[column] == name].head(5)) or 'none'}."
        for name in (names[::-1] if len(names) == 2 else names)
    ]


def _significance(partition: Partition) -> str:
    metrics, test = partition.metrics, f"(cyclic test over the whole grid, p = {partition.metrics['p_cyclic']:.2g})"
    if metrics["p_cyclic"] < _LEVEL:
        return f"Clusters found without the labels match them better than chance does {test}."
    needed = np.quantile(partition.tests["cyclic"].null, 1 - _LEVEL)
    bar = f"To pass, a cell needed an accuracy above {needed:.1%}." if needed < _PERFECT else "No cell could pass."
    power = (
        f"{bar} With these {metrics['blocks']} blocks, a perfect one would have attained "
        f"p = {metrics['p_attainable']:.2g}, and one that was {NEARLY_RIGHT:.0%} right, and wrong only at their edges, "
        f"p = {metrics['p_nearly_right']:.2g}."
    )
    if metrics["p_nearly_right"] >= _LEVEL / 2 or metrics["blocks"] < _FEW_BLOCKS:
        return f"With so few blocks the test has little power, and decides nothing {test}. {power}"
    return f"The match between the clusters and the labels could be chance {test}. {power}"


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
        f"± {best['accuracy_sd']:.1%} on subsamples and {best['accuracy_whole']:.1%} on the whole text; "
        f"chance is {1 / len(names):.0%}.",
        f"That cell was chosen with the labels. {checked} "
        f"The consensus of all cells, which needs no labels, reaches {metrics['accuracy_consensus']:.1%}.",
        f"The arbitrary permutation test gives p = {metrics['p_permutation']:.2g}, "
        "but almost any labelling in blocks passes it.",
    ]
    if unmatched := [name for name in names if name not in partition.names]:
        findings.append(f"No cluster of that cell agrees with {' or '.join(unmatched)}, so none is given that name.")
    if metrics["unlabelled"]:
        findings.append(
            f"{metrics['unlabelled']:,} of {metrics['verses']:,} verses are unlabelled. They are not scored, but "
            "are clustered, and so can change the result. To leave them out, add corpus.labelled_only=true."
        )
    return findings


def _without_nan(values: Json) -> Json:
    return {key: None if isinstance(value, float) and math.isnan(value) else value for key, value in values.items()}
