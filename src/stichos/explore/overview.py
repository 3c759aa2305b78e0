"""The classical views of several candidates' books: distances, a tree with support, a PCA map and Craig's Zeta."""

from dataclasses import dataclass

import pandas as pd

from stichos.corpus.members import Corpus
from stichos.explore.frequencies import count_features
from stichos.explore.maps import Components, principal_components
from stichos.explore.trees import Tree, resampled_support, ward_tree
from stichos.explore.zeta import zeta
from stichos.models.distances import distance_matrix
from stichos.models.settings import CommonSettings, Distance, FrequentWordSettings

_ZETA_WORDS = 15


@dataclass(frozen=True)
class Overview:
    distance: Distance
    frequencies: pd.DataFrame  # words by documents, per cent
    distances: pd.DataFrame
    tree: Tree
    components: Components
    zeta: pd.DataFrame


def overview(corpus: Corpus, settings: CommonSettings, seed: int) -> Overview:
    documents = [document for document in corpus.documents if len(document.layers[settings.layer])]
    titles = [document.title for document in documents]
    kind: Distance = "delta"
    most, culling = 100, 0.0  # stylo's defaults
    if isinstance(settings, FrequentWordSettings):
        kind, most, culling = settings.distance, settings.frequent_words, settings.culling
    found = count_features([document.layers[settings.layer] for document in documents], most, culling)
    distances, known = distance_matrix(found.table, kind), [m for m in corpus.members if m.role == "known"]
    return Overview(
        kind,
        pd.DataFrame(found.table.T, [word for (word,) in found.tokens], titles),
        pd.DataFrame(distances, titles, titles),
        ward_tree(distances, resampled_support(found.table, [len(found.names)], kind, seed)),
        principal_components(found.table),
        zeta([m.document.layers[settings.layer] for m in known], [str(m.author) for m in known], _ZETA_WORDS),
    )
