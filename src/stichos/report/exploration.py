"""The results of an exploration."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.errors import some_of
from stichos.explore import stylo
from stichos.explore.classification import CLASSIFIERS
from stichos.explore.exploration import Exploration
from stichos.explore.settings import Exploring
from stichos.explore.trees import RESAMPLES, newick, per_cent
from stichos.report import map_figures, tree_figures
from stichos.report.groups import Texts
from stichos.report.methods import DISTANCES, counted, features_in_words
from stichos.report.reader import MOST_WORDS, Reader
from stichos.report.results import Results, square_table, to_csv
from stichos.storage import Json

CAUTION = (
    "Texts are alike by genre, date, subject and edition as well as by writer, and every text has a nearest one. "
    "To ask whether someone wrote a text, and how sure that is, run `stichos train`."
)
_SHORT_TEXT, _WELL_SUPPORTED = 2000, 0.9


def exploration_results(
    found: Exploration, settings: Exploring, name: str, documents: Sequence[Document], account: str
) -> Results:
    """There are no documents if the frequencies came from a table."""
    titles, frequencies, size = list(found.texts.title), found.frequencies, found.sizes[0]
    texts, distance = Texts(titles, list(found.texts.group)), DISTANCES[settings.distance][0]
    what = features_in_words(settings) if documents else "features"
    figures = {
        "consensus": tree_figures.tree_figure(found.consensus, texts, None),
        "dendrogram": tree_figures.tree_figure(found.tree, texts, f"Ward's linkage of {distance}, on {size:,} {what}"),
        "pca": map_figures.pca_figure(found.components, texts),
        "loadings": map_figures.loadings_figure(found.components, frequencies.names),
        "mds": map_figures.scaling_figure(found.scaling, texts),
        "heat_map": tree_figures.distances_figure(found.distances, found.tree.order, texts, distance),
        "network": map_figures.network_figure(found.network, found.links, texts),
    }
    tables = _tables(found)
    summary: Json = {"texts": len(titles), "groups": found.texts.group.replace("", None).nunique(), "features": size}
    if len(groups := found.groups):
        tables["groups"], summary["groups_joined"] = groups, int(groups.support.notna().sum())
    if found.contrast and len(marks := found.contrast.words):
        figures["zeta"] = tree_figures.zeta_figure(marks, *found.contrast.groups)
        tables["zeta"] = marks.drop(columns="tokens")
    if validation := found.validation:
        tables["cross_validation"] = accuracies = validation.accuracies
        tables["predictions"] = validation.predictions.assign(text=np.array(titles)[validation.predictions.text])
        figures["cross_validation"] = map_figures.validation_figure(accuracies, validation.groups, what)
        summary |= accuracies.groupby("classifier").accuracy.mean().add_prefix("accuracy_").to_dict()
    pairs = np.argwhere(np.triu(found.links))
    edges = pd.DataFrame(np.array(titles)[pairs], columns=["Source", "Target"])
    files = {
        "tree.nwk": newick(found.tree, titles, with_lengths=True),
        "consensus.nwk": newick(found.consensus, titles, with_lengths=False),
        "table_with_frequencies.txt": stylo.write_table(pd.DataFrame(frequencies.table.T, frequencies.names, titles)),
        # For Gephi, so without the byte-order mark that the other tables have for Excel.
        "edges.csv": to_csv(edges.assign(Weight=found.links[tuple(pairs.T)], Type="Undirected")),
        "nodes.csv": to_csv(pd.DataFrame({"Id": titles, "Label": titles, "Group": found.texts.group})),
    }
    unit = "sample" if settings.sample_length else "text"
    answer, notes = [*_branches(found), *_ungrouped(found), *_attribution(found, unit)], _notes(found, settings, what)
    words = sum(document.words for document in documents)
    if words > MOST_WORDS:
        notes.append(f"A page can hold {MOST_WORDS:,} words, so this one has neither the texts nor links to them.")
    context = {
        "findings": [*notes, CAUTION],
        "found": found,
        "settings": settings,
        "what": what,
        "distance": distance,
        "resamples": RESAMPLES,
        "classifiers": CLASSIFIERS,
        "loadings": map_figures.strongest_loadings(found.components),
        "most_rows": tree_figures.MOST_ROWS,
        "most_numbered": map_figures.MOST_NUMBERED,
    }
    quoting = ["frequencies", "loadings", "table_with_frequencies.txt"] * settings.quotes
    return Results(
        f"{name}: which texts are alike", "exploration.html", summary, tables, figures, context, files,
        answer=answer, account=account, reader=Reader(documents) if 0 < words <= MOST_WORDS else None, quoting=quoting,
    )  # fmt: skip


def _tables(found: Exploration) -> dict[str, pd.DataFrame]:
    titles, frequencies, components = list(found.texts.title), found.frequencies, found.components
    texts = found.texts[["title", "group", "words", "nearest", "distance"]].dropna(axis=1, how="all")
    texts = texts.assign(
        **dict(zip(["pc1", "pc2", "mds1", "mds2"], [*components.scores.T, *found.scaling.T], strict=True))
    )
    loadings = pd.DataFrame(components.loadings, frequencies.names[: found.sizes[0]], ["pc1", "pc2"])
    return {
        "texts": texts,
        "distances": square_table(pd.DataFrame(found.distances, titles, titles)),
        "frequencies": square_table(pd.DataFrame(frequencies.table.T, frequencies.names, titles)),
        "loadings": loadings.reset_index(names="feature"),
    }


def _branches(found: Exploration) -> list[str]:
    groups, texts, consensus = found.groups, found.texts, found.consensus
    if len(groups):
        joined = [
            f"{row.group} ({per_cent(row.support)}%{f', with {_some_of_cell(row.beside)}' * bool(row.beside)})"
            for row in groups.dropna().itertuples()
        ]
        parted = list(groups.group[groups.support.isna()])
        together = (
            f"These groups stand together in the tree, apart from the others, with this support: {some_of(joined, 12)}."
        )
        apart = f"These groups do not stand together by themselves: {some_of(parted, 12)}."
        return [together] * bool(joined) + [apart] * bool(parted)
    # The largest branches that are firm, and that leave out some other work.
    firm: list[frozenset[int]] = []
    for clade in reversed(consensus.children):
        is_telling = 1 < texts.work.iloc[list(clade)].nunique() <= max(2, texts.work.nunique() / 2)
        if is_telling and clade != consensus.root and consensus.support[clade] >= _WELL_SUPPORTED:
            firm += [clade] * (not any(clade < larger for larger in firm))
    if not firm:
        return [f"No small set of works forms a firm branch: none has {_WELL_SUPPORTED:.0%} support."]
    named = [
        f"{some_of(list(texts.title.iloc[sorted(clade)]), 5)} ({per_cent(consensus.support[clade])}%)"
        for clade in firm[:6]
    ]
    return [f"These texts belong together in style, with this support: {'; '.join(named)}."]


def _some_of_cell(titles: str) -> str:
    return some_of(titles.split("; "), 3)


def _ungrouped(found: Exploration) -> list[str]:
    """Each text of no group, by the groups' texts that it, or its samples, lie nearest to."""
    texts = found.texts
    known = np.flatnonzero(texts.group != "")
    if not 0 < len(known) < len(texts):
        return []
    nearest = texts.group.iloc[known[found.distances[:, known].argmin(1)]].to_numpy()
    asked = texts.assign(nearest=nearest)[texts.group == ""].groupby("document", sort=False).nearest
    said = [f"{title} to {' or '.join(own.value_counts().index[:3])}" for title, own in asked]
    return [f"The texts in no group lie nearest as follows, which does not show who wrote them: {some_of(said)}."]


def _attribution(found: Exploration, unit: str) -> list[str]:
    if found.validation is None:
        return []
    accuracies = found.validation.accuracies
    low, high, tested = accuracies.right.min(), accuracies.right.max(), counted(int(accuracies.tested.max()), unit)
    if low == high:
        return [f"When their works were hidden, {low} of {tested} were put in the right group, by every method."]
    return [
        f"When their works were hidden, {low} to {high} of {tested} were put in the right group, depending on the "
        "method and the number of features."
    ]


def _notes(found: Exploration, settings: Exploring, what: str) -> list[str]:
    texts, notes = found.texts, []
    if found.left_out:
        notes.append(f"Left out as too short: {some_of(list(found.left_out), 30)}.")
    if len(short := texts[texts.words < _SHORT_TEXT]):
        which = "the samples" if settings.sample_length else some_of(list(short.title))
        notes.append(f"With under {_SHORT_TEXT:,} words a text's place is largely chance. That holds for {which}.")
    if pairs := [" and ".join(pair) for pair in found.overlaps]:
        notes.append(
            f"These share much of their text, which makes them alike. Each pair counts as one work: {some_of(pairs)}."
        )
    elif len(copies := texts[texts.distance < 1e-9]):
        notes.append(
            f"These have the very same frequencies as another, and may be copies: {some_of(list(copies.title))}."
        )
    if found.sizes[-1] < max(settings.most_frequent):
        notes.append(f"There are only {found.sizes[-1]:,} {what} to use, not {max(settings.most_frequent):,}.")
    return notes
