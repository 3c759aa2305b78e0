"""An exploration, from top to bottom: texts to frequencies, and those to distances, trees, maps and contrasts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stichos.corpus.members import Member
from stichos.errors import StichosError, some_of
from stichos.explore import maps, trees, zeta
from stichos.explore.classification import CrossValidation, cross_validate
from stichos.explore.frequencies import Frequencies, count_features
from stichos.explore.settings import MOST_TEXTS, Exploring
from stichos.explore.works import number_works, overlapping, work_of_column
from stichos.models.distances import distance_matrix, frequent_columns
from stichos.parallel import Compute, default_workers
from stichos.progress import Progress

FEWEST_TEXTS, FEWEST_WORDS = 3, 50
_STEPS, _ZETA_WORDS = 10, 100
_WORTH_THREADS = 200  # texts


@dataclass(frozen=True)
class Contrast:
    groups: tuple[str, str]
    slice_length: int
    words: pd.DataFrame  # that the first group prefers and avoids


@dataclass(frozen=True)
class Exploration:
    texts: pd.DataFrame  # a row for each text or sample: title, document, start, group, work, words, nearest, distance
    frequencies: Frequencies
    sizes: list[int]  # the numbers of features. What is made from one number is made from the first
    distances: np.ndarray
    tree: trees.Tree
    consensus: trees.Tree
    components: maps.Components
    scaling: np.ndarray
    links: np.ndarray
    network: np.ndarray
    validation: CrossValidation | None
    contrast: Contrast | None = None
    left_out: Sequence[str] = ()  # as too short
    overlaps: Sequence[tuple[str, str]] = ()  # titles, of which one is largely in the other

    @property
    def groups(self) -> pd.DataFrame:
        """For each group of two works or more, the support for the least branch that has all of its texts.

        That is empty if the branch has another group's too. Texts of no group may be on it, and are listed `beside`.
        """
        texts, rows = self.texts, []
        for name, own in texts[texts.group != ""].groupby("group", sort=False):
            if own.work.nunique() > 1 and len(own) < len(texts):
                least = min((clade for clade in self.consensus.support if clade >= set(own.index)), key=len)
                others = texts.iloc[sorted(least - set(own.index))]
                is_own = least != self.consensus.root and not any(others.group)
                support = self.consensus.support[least] if is_own else np.nan
                rows.append((name, len(own), support, "; ".join(others.title) * is_own))
        return pd.DataFrame(rows, columns=["group", "texts", "support", "beside"])


def explore(
    members: Sequence[Member], settings: Exploring, stop_list: Collection[str], compute: Compute, progress: Progress
) -> Exploration:
    layer, length = settings.layer, settings.sample_length
    least = length or FEWEST_WORDS
    left_out = [member.document.title for member in members if len(member.document.layers[layer]) < least]
    members = [member for member in members if member.document.title not in left_out]
    count = sum(len(member.document.layers[layer]) // length if length else 1 for member in members)
    _require_texts(count, f" These have under {least:,} words: {some_of(left_out)}." * bool(left_out))
    progress.stage("Counting")
    overlaps = overlapping(members)
    texts = _texts(members, number_works(members, overlaps), layer, length)
    pair = _pair(texts, settings.zeta)
    frequencies = count_features(
        [member.document.layers[layer] for member in members],
        max(settings.most_frequent),
        settings.culling,
        size=settings.size,
        characters=settings.features == "characters",
        stop_list=stop_list,
        sample_length=length,
    )
    copies = [(members[first].document.title, members[second].document.title) for first, second in overlaps]
    exploration = replace(_compare(texts, frequencies, settings, compute, progress), left_out=left_out, overlaps=copies)
    if pair is None:
        return exploration
    sides = [member for group in pair for member in members if member.author == group]
    layers, groups = [member.document.layers[layer] for member in sides], [str(member.author) for member in sides]
    words = zeta.zeta(layers, groups, _ZETA_WORDS, stop_list)
    return replace(
        exploration, contrast=Contrast(pair, zeta.slice_length(layers, groups), words[words.group == pair[0]])
    )


def explore_table(
    table: pd.DataFrame, groups: Sequence[str], settings: Exploring, compute: Compute, progress: Progress
) -> Exploration:
    """From features by texts, with the commonest feature first."""
    left_out, used = list(table.columns[~table.any()]), table.any().to_numpy()
    works = [work_of_column(title) for title in table.columns]
    texts = pd.DataFrame(
        {"title": table.columns, "document": table.columns, "group": groups, "work": works, "words": np.nan}
    )[used]
    _require_texts(len(texts), "")
    values = table.to_numpy(float).T[used]
    columns = np.sort(frequent_columns(values, len(table), settings.culling))[: max(settings.most_frequent)]
    names = list(table.index[columns])
    frequencies = Frequencies(names, [(name,) for name in names], values[:, columns])
    return replace(_compare(texts.reset_index(drop=True), frequencies, settings, compute, progress), left_out=left_out)


def _compare(
    texts: pd.DataFrame, frequencies: Frequencies, settings: Exploring, compute: Compute, progress: Progress
) -> Exploration:
    table, kind = frequencies.table, settings.distance
    low, high = (min(end(settings.most_frequent), table.shape[1]) for end in (min, max))
    sizes = np.unique(np.linspace(low, high, _STEPS).round().astype(int)).tolist()
    matrices = [distance_matrix(table[:, :size], kind) for size in sizes]
    if not np.ptp(table[:, :low], axis=0).any():
        raise StichosError("The texts do not differ in their commonest features. Check that they are not copies.")
    distances, nearest = matrices[0], maps.by_nearness(matrices[0])[:, 0]
    texts = texts.assign(nearest=texts.title.to_numpy()[nearest], distance=distances[np.arange(len(texts)), nearest])
    progress.stage("Resampling the trees")
    threads = (compute.workers or default_workers()) if len(texts) > _WORTH_THREADS else 1
    first = trees.resampled_support(table, [low], kind, settings.seed, threads)
    whole = first if low == high else trees.resampled_support(table, sizes, kind, settings.seed, threads)
    progress.stage("Mapping and cross-validating")
    links = maps.neighbour_weights(matrices)
    return Exploration(
        texts,
        frequencies,
        sizes,
        distances,
        trees.ward_tree(distances, first),
        trees.consensus_tree(whole),
        maps.principal_components(table[:, :low]),
        maps.classical_scaling(distances),
        links,
        maps.network_layout(links, settings.seed),
        cross_validate(table, texts.group.to_numpy(str), texts.work.to_numpy(str), sizes, kind),
    )


def _texts(members: Sequence[Member], works: np.ndarray, layer: str, length: int | None) -> pd.DataFrame:
    rows = []
    for member, work in zip(members, works, strict=True):
        title, tokens = member.document.title, len(member.document.layers[layer])
        for number in range(tokens // length if length else 1):
            name, start = (f"{title}_{number + 1}", number * length) if length else (title, 0)
            rows.append((name, title, start, member.author or "", work, length or tokens))
    return pd.DataFrame(rows, columns=["title", "document", "start", "group", "work", "words"])


def _require_texts(count: int, cause: str) -> None:
    if count < FEWEST_TEXTS:
        raise StichosError(
            f"It takes {FEWEST_TEXTS} texts or more, and there are {count}.{cause} Add texts, or cut long ones into "
            "samples, as with sample_length=2000."
        )
    if count > MOST_TEXTS:
        raise StichosError(
            f"There are {count:,} texts or samples, past the limit of {MOST_TEXTS:,}. Take fewer, or longer samples."
        )


def _pair(texts: pd.DataFrame, asked: tuple[str, str] | None) -> tuple[str, str] | None:
    """The groups for Zeta: by default the two with the most words."""
    words = texts[texts.group != ""].groupby("group").words.sum().sort_values(ascending=False, kind="stable")
    if asked is None:
        return (words.index[0], words.index[1]) if len(words) > 1 else None
    names = {name.casefold(): name for name in words.index}
    first, second = (names.get(name.casefold()) for name in asked)
    if not first or not second or first == second:
        known = some_of(sorted(names.values()), 30) or "there are none; name the files Author_Title"
        raise StichosError(f"zeta=[{','.join(asked)}] must name two of the groups ({known}).")
    return first, second
