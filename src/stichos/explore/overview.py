"""The classical views of several candidates' books: distances, a tree with support, a PCA map and Craig's Zeta."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.decomposition import PCA

from stichos.corpus.document import merge_layers
from stichos.corpus.load import Corpus
from stichos.features.segments import count_rows
from stichos.models.distances import distance_matrix, frequency_table, standardisation
from stichos.models.settings import CommonSettings, Distance, FrequentWordSettings
from stichos.text.tokenise import offsets

RESAMPLES = 200
_SLICE, _ZETA_WORDS = 2000, 15


@dataclass(frozen=True)
class Overview:
    distance: Distance
    frequencies: pd.DataFrame  # words by documents, per cent
    distances: pd.DataFrame
    tree: np.ndarray  # SciPy's linkage matrix
    support: list[float]  # for each row of it, the share of resamplings of the words that give the same group
    components: np.ndarray  # (documents, 2)
    explained: list[float]
    zeta: pd.DataFrame


def overview(corpus: Corpus, settings: CommonSettings, seed: int) -> Overview:
    documents = [document for document in corpus.documents if len(document.layers[settings.layer])]
    titles = [document.title for document in documents]
    kind: Distance = "delta"
    most, culling = 100, 0.0  # stylo's defaults
    if isinstance(settings, FrequentWordSettings):
        kind, most, culling = settings.distance, settings.frequent_words, settings.culling
    words, table = frequency_table([document.layers[settings.layer] for document in documents], most, culling)
    tree, random = _tree(table, kind), np.random.default_rng(seed)
    found: Counter[frozenset[int]] = Counter()
    for _ in range(RESAMPLES):
        found.update(_groups(_tree(table[:, np.sort(random.integers(len(words), size=len(words)))], kind)))
    mean, deviation = standardisation(table)
    pca = PCA(min(2, *table.shape), svd_solver="full")
    with np.errstate(invalid="ignore"):  # texts that do not differ leave no variance to explain
        components = pca.fit_transform((table - mean) / deviation)
    return Overview(
        kind,
        pd.DataFrame(table.T, words, titles),
        pd.DataFrame(distance_matrix(table, kind), titles, titles),
        tree,
        [found[group] / RESAMPLES for group in _groups(tree)],
        np.pad(components, ((0, 0), (0, 1)))[:, :2],
        np.pad(np.nan_to_num(pca.explained_variance_ratio_), (0, 1))[:2].tolist(),
        zeta(corpus, settings.layer),
    )


def zeta(corpus: Corpus, layer: str) -> pd.DataFrame:
    """The share of a candidate's slices that hold a word, less the share of the other candidates' slices."""
    known = [member for member in corpus.members if member.role == "known"]
    layers = [member.document.layers[layer] for member in known]
    merged = merge_layers(layers)
    longest = [
        max(len(own) for own, m in zip(layers, known, strict=True) if m.author == name) for name in corpus.candidates
    ]
    size = max(1, min(_SLICE, min(longest) // 4))
    slices = [
        merged.ids[start : start + len(own) // size * size].reshape(-1, size)
        for start, own in zip(offsets(map(len, layers)), layers, strict=False)
    ]
    holds = count_rows(np.concatenate(slices), len(merged.vocabulary)).sign()
    authors = np.repeat([str(member.author) for member in known], [len(own) for own in slices])
    rows = []
    for name in corpus.candidates:
        scores = holds[authors == name].mean(0) - holds[authors != name].mean(0)
        order = np.argsort(-scores, kind="stable")
        for use, sign, indices in (("preferred", 1, order[:_ZETA_WORDS]), ("avoided", -1, order[::-1][:_ZETA_WORDS])):
            tags = [(merged.vocabulary[index], float(scores[index])) for index in indices if sign * scores[index] > 0]
            rows += [(name, use, merged.glosses.get(tag, tag), score) for tag, score in tags]
    return pd.DataFrame(rows, columns=["candidate", "use", "word", "zeta"])


def _tree(table: np.ndarray, kind: Distance) -> np.ndarray:
    return linkage(squareform(distance_matrix(table, kind), checks=False), "ward")


def _groups(tree: np.ndarray) -> list[frozenset[int]]:
    leaves = len(tree) + 1
    groups = [frozenset([leaf]) for leaf in range(leaves)]
    for left, right in tree[:, :2].astype(int):
        groups.append(groups[left] | groups[right])
    return groups[leaves:]
