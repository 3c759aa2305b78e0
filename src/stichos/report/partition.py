"""The results of a partition test."""

import math

from stichos.partition.analysis import CONFIDENT, Partition
from stichos.partition.settings import Grid
from stichos.report import partition_figures
from stichos.report.results import Results
from stichos.storage import Json

_LEVEL = 0.05


def partition_results(partition: Partition, name: str, grid: Grid, credits: list[str]) -> Results:
    figures = {"strip": partition_figures.strip_figure(partition)}
    if partition.tests:
        figures["null"] = partition_figures.null_figure(partition.tests)
    if len(partition.features):
        figures["importance"] = partition_figures.importance_figure(partition.features, partition.names)
    for layer in partition.grid.layer.unique():
        figures[f"grid-{layer}"] = partition_figures.grid_figure(partition.grid, layer)
    summary: Json = {"best": _without_nan(partition.best), "p_cyclic": None, "p_permutation": None}
    summary |= _without_nan(partition.metrics) | {"classes": list(partition.names)}
    tables = {table: getattr(partition, table) for table in ("grid", "assignments", "features", "disagreements")}
    context = {"findings": _findings(partition), "credits": credits, "grid": grid, "confident": CONFIDENT}
    context["verses"] = dict(zip(partition.document.refs, partition.document.texts, strict=True))
    title = (
        f"{name}: {partition.names[1]} against {partition.names[0]}" if partition.labels else f"{name}: two clusters"
    )
    return Results(title, "partition.html", summary, tables, figures, context)


def _findings(partition: Partition) -> list[str]:
    """The last two name the features, which the page shows in a table instead."""
    features = partition.features
    marks = [
        f"Strongest marks of {name}: {', '.join(features.feature[features['class'] == name].head(5)) or 'none'}."
        for name in partition.names[::-1]
    ]
    best, metrics = partition.best, partition.metrics
    cell = f"{best['layer']} layer, n-grams of {best['ngram']}, window {best['window']}"
    if partition.labels is None:
        confident = (partition.assignments.confidence >= CONFIDENT).mean()
        return [
            f"There are no labels, so nothing is tested: any text can be split in two. The {metrics['cells']} cells "
            f"of the grid agree confidently on {confident:.0%} of the {metrics['verses']:,} verses.",
            f"The cell most like their consensus: {cell}.",
            *marks,
        ]
    p, held_out = metrics["p_cyclic"], metrics["accuracy_heldout"]
    checked = f"Chosen on some blocks of the text and scored on the others, the accuracy is {held_out:.1%}."
    if math.isnan(held_out):
        checked = "A class lies within too few blocks to check the choice on others."
    findings = [
        f"Clusters found without the labels match them {'better' if p < _LEVEL else 'no better'} than chance does "
        f"(cyclic test over the whole grid, p = {p:.2g}).",
        f"Best of {metrics['cells']} cells: {cell}. Its balanced accuracy is {best['accuracy_mean']:.1%} "
        f"± {best['accuracy_sd']:.1%} on subsamples and {best['accuracy_whole']:.1%} on the whole text; chance is 50%.",
        f"That cell was chosen with the labels. {checked} "
        f"The consensus of all cells, which needs no labels, reaches {metrics['accuracy_consensus']:.1%}.",
        f"The arbitrary permutation test gives p = {metrics['p_permutation']:.2g}, "
        "but almost any labelling in blocks passes it.",
    ]
    if metrics["unlabelled"]:
        findings.append(
            f"{metrics['unlabelled']:,} of {metrics['verses']:,} verses are unlabelled: clustered, but not scored."
        )
    return findings + marks


def _without_nan(values: Json) -> Json:
    return {key: None if isinstance(value, float) and math.isnan(value) else value for key, value in values.items()}
