"""Stichos in a notebook: texts in memory go in, pandas tables and Matplotlib figures come out.

Keyword arguments are the command line's settings, with `__` for a dot: `model="ngram", model__c=1, seeds=5`.
Nothing is logged unless `track=True`, and no result file is written unless `out=` names a folder.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.export import token_table
from stichos.corpus.labels import labels_in_order
from stichos.corpus.listing import group_in_title
from stichos.corpus.load import documents_from_texts, load_document, require_layers, require_script, select_range
from stichos.corpus.members import Corpus, Member, side_problems, with_library
from stichos.corpus.readers import finished
from stichos.corpus.reading import Reading
from stichos.corpus.settings import Format
from stichos.errors import StichosError, about
from stichos.models.settings import Distance
from stichos.progress import SILENT
from stichos.text.language import Language, built_in_language
from stichos.workflows.config import (
    IN_MEMORY,
    DivideConfig,
    EvaluateConfig,
    ExploreConfig,
    JobConfig,
    PartitionConfig,
    TrainConfig,
    checked,
)

if TYPE_CHECKING:
    from stichos.report.results import Results

# By title, or untitled in a list.
Texts = Mapping[str, str] | Sequence[str]
_LONGEST_PATH = 1000  # characters; no text that can be divided is so short


def read_text(
    path: str | Path, *, language: str = "generic", range: str | None = None, format: Format | None = None
) -> pd.DataFrame:
    """What a study would read in a file: a row for each word, with its `ref` and its tags on any other layers.

    The table's `attrs["dropped"]` has how many words were left out, and why.
    """
    settings = built_in_language(language)
    with about(path):
        document = load_document(str(path), settings, range if range is None else str(range), format)
    table = token_table(document)
    table.attrs["dropped"] = dict(document.dropped)
    return table


def explore_texts(
    texts: str | Path | Texts,
    groups: Mapping[str, str | None] | Sequence[str | None] | None = None,
    *,
    track: bool = False,
    **settings: Any,
) -> Results:
    """Which texts are alike. `texts` may also be the path of a folder, a list of files or stylo's table.

    `groups` has each text's group, by title or in order. By default it is what stands before `_` in the title.
    """
    from stichos.workflows import explore

    if isinstance(texts, str | Path):
        if groups is not None or len(str(texts)) > _LONGEST_PATH:
            raise StichosError("Give a path alone, or else several texts in a dict or a list, with or without groups.")
        return explore.run(_compose("explore", ExploreConfig, track, {"corpus__path": texts} | settings), SILENT)
    config = _compose("explore", ExploreConfig, track, {"corpus__path": IN_MEMORY, "corpus__name": "texts"} | settings)
    documents = documents_from_texts(_titled(texts, "text"), config.language, config.layer)
    titles = [document.title for document in documents]
    if isinstance(groups, Mapping | pd.Series):
        by_title = {str(title): group for title, group in groups.items()}
        if strays := sorted(by_title.keys() - set(titles)):
            raise StichosError(f"There is a group for '{strays[0]}', which is not one of the texts.")
        groups = [by_title.get(title) for title in titles]
    groups = list(map(group_in_title, titles)) if groups is None else groups
    if len(groups) != len(titles) or len(set(titles)) < len(titles):
        raise StichosError("Each text needs a title of its own, and one group. Use None for a text that has no group.")
    names = [None if pd.isna(group) else str(group) for group in groups]
    members = [Member(document, "known", name) for document, name in zip(documents, names, strict=True)]
    return explore.run_on(members, config, SILENT)


def run_study(
    author: Texts = (),
    other: Texts = (),
    questioned: Texts = (),
    *,
    candidates: Mapping[str, Texts] | None = None,
    track: bool = False,
    **settings: Any,
) -> Results:
    """Verify one author against `other` and the library, or choose among `candidates`: each one's texts by name."""
    from stichos.workflows import train

    if bool(candidates) == bool(len(author)) or (candidates and len(other)):
        raise StichosError("Give texts as author=, with or without other=, or else as candidates=.")
    group = {"corpus": "candidates" if candidates else "folder", "corpus__path": IN_MEMORY, "corpus__name": "study"}
    config = _compose("train", TrainConfig, track, group | settings)
    sides: list[tuple[str, str | None, Texts]] = [("author", None, author), ("other", None, other)]
    sides += [("known", name, texts) for name, texts in (candidates or {}).items()] + [("questioned", None, questioned)]
    parts = [(role, name, pair) for role, name, texts in sides for pair in _titled(texts, name or role)]
    if len({title for _, _, (title, _) in parts}) < len(parts):
        raise StichosError("Two texts have the same title. Give each its own.")
    documents = documents_from_texts([pair for _, _, pair in parts], config.language, config.model.layer)
    members = [Member(document, role, name) for document, (role, name, _) in zip(documents, parts, strict=True)]
    problems = side_problems(members, config.model.layer, config.model.sequence_length)
    corpus = Corpus(str(config.corpus.name), config.language, members, config.corpus.author).without_footers()
    corpus = with_library(corpus, config.library, problems)
    if problems:
        raise StichosError(*problems)
    return train.run_on(corpus, config, SILENT)


def score_texts(model_uri: str, texts: Texts, *, track: bool = False, **settings: Any) -> Results:
    """Score new texts with a stored model."""
    from stichos.workflows import evaluate

    config = _compose("evaluate", EvaluateConfig, track, {"model_uri": model_uri, "texts": IN_MEMORY} | settings)
    ensemble, uri = evaluate.load_model(config)
    documents = documents_from_texts(_titled(texts, "text"), ensemble.language, ensemble.design.model.layer)
    return evaluate.run_on([Member(document, "questioned") for document in documents], ensemble, uri, config, SILENT)


def run_partition(
    verses: Texts,
    labels: Sequence[object] | Mapping[str, object] | None = None,
    *,
    track: bool = False,
    **settings: Any,
) -> Results:
    """`verses` are in order, by reference or in a list. `labels` has one for each, or None for an unlabelled verse."""
    from stichos.workflows import partition
    from stichos.workflows.one_text import load_labels

    group = {"corpus": "labelled", "corpus__text": IN_MEMORY, "corpus__name": "text"}
    config = _compose("sweep", PartitionConfig, track, group | settings)
    whole = _from_verses(verses, config.language, config.grid.layer or [])
    document = select_range(whole, config.corpus.range)
    if labels is None:
        return partition.run_on(document, load_labels(config, document, whole.refs), config, SILENT)
    if config.corpus.labels:
        raise StichosError("Give labels or corpus__labels, not both.")
    by_ref = _labels_by_reference(labels, verses, whole.refs)
    in_order = [None if pd.isna(label) else str(label) for label in map(by_ref.get, document.refs)]
    return partition.run_on(document, labels_in_order(in_order, config.corpus), config, SILENT)


def divide_text(text: str | Path | Texts, *, track: bool = False, **settings: Any) -> Results:
    """How many hands wrote a text, and where they change. `hands=2` fixes the number.

    `text` is a whole text in one string, the path of a file, or its verses in order, by reference or in a list.
    """
    from stichos.workflows import divide
    from stichos.workflows.one_text import load_labels

    if isinstance(text, pd.DataFrame) or not isinstance(text, Path | Iterable):
        raise StichosError("Give the text as a string, as the path of a file, or as its verses in a list or a dict.")
    if isinstance(text, Path) or (isinstance(text, str) and len(text) < _LONGEST_PATH and "\n" not in text):
        return divide.run(_compose("divide", DivideConfig, track, {"corpus__text": text} | settings), SILENT)
    config = _compose("divide", DivideConfig, track, {"corpus__text": IN_MEMORY, "corpus__name": "text"} | settings)
    if isinstance(text, str):
        document = documents_from_texts([("text", text)], config.language, config.layer or "word")[0]
    else:
        document = _from_verses(text, config.language, [config.layer or "word"])
    whole, document = document, select_range(document, config.corpus.range)
    return divide.run_on(document, load_labels(config, document, whole.refs), config, SILENT)


def delta_distances(
    texts: Texts,
    *,
    language: str = "generic",
    distance: Distance = "delta",
    frequent_words: int = 100,
    culling: float = 0,
) -> pd.DataFrame:
    """The distances between whole texts, as stylo computes them."""
    from stichos.explore.frequencies import count_features
    from stichos.models.distances import distance_matrix

    documents = documents_from_texts(_titled(texts, "text"), built_in_language(language), "word")
    if len(documents) < 2 or not all(document.words for document in documents) or frequent_words < 1:
        raise StichosError("Distances need two or more texts, each with words in it, and frequent_words of 1 or more.")
    table = count_features([document.layers["word"] for document in documents], frequent_words, culling).table
    titles = [document.title for document in documents]
    return pd.DataFrame(distance_matrix(table, distance), titles, titles)


def _from_verses(verses: Texts, language: Language, layers: Sequence[str]) -> Document:
    pairs = _titled(verses, "")
    if blanks := [ref for ref, text in pairs if not isinstance(text, str)]:
        raise StichosError(f"The verse '{blanks[0]}' is not a string. Give an empty verse as ''.")
    reading = finished(Reading([ref for ref, _ in pairs], [text for _, text in pairs]), language)
    document = Document.from_reading("", reading, language)
    with about("The text"):
        require_script(document, language)
        require_layers(document, layers)
    return document


def _labels_by_reference(
    labels: Sequence[object] | Mapping[str, object], verses: Texts, refs: list[str]
) -> dict[str, Any]:
    if isinstance(labels, Mapping) or (isinstance(labels, pd.Series) and _is_by_reference(labels, verses)):
        if len(by_ref := {str(ref): label for ref, label in labels.items()}) < len(labels):
            raise StichosError("A verse has two labels. Keep one for each.")
        if strays := sorted(by_ref.keys() - set(refs)):
            raise StichosError(f"There is a label for '{strays[0]}', which is not one of the verses.")
    elif len(labels) == (count := len(refs)):
        by_ref = dict(zip(refs, labels, strict=True))
    else:
        raise StichosError(f"There are {count} verses but {len(labels)} labels. Use None for an unlabelled verse.")
    return by_ref


def _is_by_reference(labels: pd.Series, verses: Texts) -> bool:
    """If it has an index of its own that names some verses. Otherwise its labels are in the order of the verses."""
    own, refs = list(map(str, labels.index)), [ref for ref, _ in _titled(verses, "")]
    is_in_order = own in (refs, list(map(str, range(len(labels)))))
    return isinstance(verses, Mapping | pd.Series) and not is_in_order and not set(own).isdisjoint(refs)


def _titled(texts: Texts, stem: str) -> list[tuple[str, str]]:
    if isinstance(texts, Mapping | pd.Series):
        return [(str(title), text) for title, text in texts.items()]
    return [(f"{stem} {n}".strip(), text) for n, text in enumerate([texts] if isinstance(texts, str) else texts, 1)]


def _compose[Config: JobConfig](command: str, schema: type[Config], track: bool, settings: dict[str, Any]) -> Config:
    from stichos.workflows.composing import compose, literal

    def spelt(value: object) -> str:
        if isinstance(value, list | tuple | range | np.ndarray):
            return f"[{','.join(map(spelt, value))}]"
        return literal(str(value)) if isinstance(value, str | Path) else "null" if value is None else str(value)

    if settings.get("library", "") is None:
        settings["library"] = "none"
    overrides = [f"{key.replace('__', '.')}={spelt(value)}" for key, value in settings.items()]
    return checked(schema, compose(command, [*overrides, f"tracking.enabled={track}"]))
