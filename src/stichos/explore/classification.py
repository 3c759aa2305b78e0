"""How well known groups can be told apart: attribution, cross-validated by whole works."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.models.distances import distances, standardisation
from stichos.models.settings import Distance

CLASSIFIERS = {"nearest_text": "Nearest text", "shrunken_centroids": "Nearest shrunken centroids", "svm": "Linear SVM"}
SHRINKAGE = 1.0
_MOST_FOLDS = 10


@dataclass(frozen=True)
class CrossValidation:
    predictions: pd.DataFrame  # classifier, features, text (its row), group, predicted
    folds: int
    groups: int  # that a text could be given to

    @property
    def accuracies(self) -> pd.DataFrame:
        """`accuracy` is balanced: the mean over groups of the share of each one's texts that are right."""
        keys = ["classifier", "features"]
        marked = self.predictions.assign(right=self.predictions.group == self.predictions.predicted)
        table = marked.groupby(keys, sort=False).right.agg(right="sum", tested="size")
        return table.assign(accuracy=marked.groupby([*keys, "group"]).right.mean().groupby(keys).mean()).reset_index()


def cross_validate(
    table: np.ndarray, groups: np.ndarray, works: np.ndarray, sizes: Sequence[int], kind: Distance
) -> CrossValidation | None:
    """A work is tested if its group has another to learn from. It takes two such groups; '' is no group."""
    from sklearn.svm import SVC

    listed = pd.DataFrame({"group": groups, "work": works})[groups != ""].drop_duplicates("work")
    tested = listed[listed.group.duplicated(keep=False)].sort_values("group", kind="stable")
    if tested.group.nunique() < 2:
        return None
    # Dealt out in turn, so that no fold has all of a group's works.
    folds = pd.Series(np.arange(len(tested)) % _MOST_FOLDS, tested.work).reindex(works, fill_value=-1).to_numpy()
    parts = []
    for fold in range(folds.max() + 1):
        test, train = np.flatnonzero((folds == fold) & (groups != "")), (folds != fold) & (groups != "")
        names, labels = np.unique(groups[train], return_inverse=True)
        for size in sizes:
            known, asked = table[train, :size], table[test, :size]
            mean, deviation = standardisation(known)
            z_known, z_asked = (known - mean) / deviation, (asked - mean) / deviation
            machine = SVC(kernel="precomputed", class_weight="balanced").fit(z_known @ z_known.T, labels)
            answers = (
                labels[distances(asked, known, kind, mean, deviation).argmin(1)],
                nearest_shrunken_centroid(z_known, labels, z_asked),
                machine.predict(z_asked @ z_known.T),
            )
            parts += [
                pd.DataFrame({"classifier": name, "features": size, "text": test, "predicted": names[answer]})
                for name, answer in zip(CLASSIFIERS, answers, strict=True)
            ]
    predictions = pd.concat(parts).sort_values(["classifier", "features", "text"], ignore_index=True)
    predictions.insert(3, "group", groups[predictions.text])
    return CrossValidation(predictions, int(folds.max()) + 1, listed.group.nunique())


def shrunken_centroids(known: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centroids, and each feature's scale: its deviation s within classes, plus the median of s.

    A class's lead over the mean of all is brought nearer to zero by SHRINKAGE x scale x sqrt(1 / its size - 1 / n).
    """
    sizes = np.bincount(labels)
    centroids = np.array([known[labels == label].mean(0) for label in range(len(sizes))])
    within = np.sqrt(((known - centroids[labels]) ** 2).sum(0) / max(1, len(known) - len(sizes)))
    scale = np.maximum(within + np.median(within), 1e-9)
    leads, cut = centroids - known.mean(0), SHRINKAGE * scale * np.sqrt(1 / sizes - 1 / len(known))[:, None]
    return centroids - np.clip(leads, -cut, cut), scale


def nearest_shrunken_centroid(known: np.ndarray, labels: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """With equal priors. scikit-learn's would measure the last step without the scale."""
    centroids, scale = shrunken_centroids(known, labels)
    centroids, asked = centroids / scale, asked / scale
    return ((centroids**2).sum(1) - 2 * asked @ centroids.T).argmin(1)
