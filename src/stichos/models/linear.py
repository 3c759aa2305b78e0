"""Logistic regression or a linear support vector machine, on tf-idf of character and word n-grams."""

import warnings
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np

from stichos.features.inputs import Inputs
from stichos.features.ngrams import NgramVocabulary, count_ngrams
from stichos.features.settings import NgramSettings
from stichos.features.tfidf import weighted
from stichos.models.interface import Fit, Model, Split
from stichos.models.settings import LinearSettings


@dataclass(frozen=True)
class LinearWeights:
    ngrams: NgramVocabulary
    idf: np.ndarray
    slopes: np.ndarray
    intercept: float = 0.0

    def margins(self, inputs: Inputs, rows: np.ndarray, settings: NgramSettings) -> np.ndarray:
        counts = count_ngrams(inputs.segments, settings, self.ngrams.numbered_words)
        idf, slopes = counts.spread(self.ngrams, np.array([self.idf, self.slopes]))
        return (counts.tf @ (idf * slopes) / counts.lengths(idf))[rows] + self.intercept


class LinearModel(Model[LinearSettings, LinearWeights]):
    weights_type = LinearWeights

    def fit(self, inputs: Inputs, split: Split) -> Fit[LinearWeights]:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        counts = count_ngrams(inputs.segments, self.settings.ngrams, None)
        ngrams, columns = counts.choose(split.train)
        idf = counts.idf(split.train, columns)
        points = weighted(counts.tf[split.train][:, columns], idf)
        options = {"class_weight": "balanced", "random_state": split.seed}
        if self.settings.loss == "logistic":
            solver = LogisticRegression(alpha=1 / self.settings.c, solver="newton-cg", **options)
        else:  # there are far more features than segments, so the dual problem is the smaller
            solver = LinearSVC(C=self.settings.c, dual=True, tol=1e-2, **options)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            solver.fit(points, split.labels[split.train])
        return Fit(LinearWeights(ngrams, idf, solver.coef_[0].astype(np.float32), float(solver.intercept_[0])))

    def predict(self, weights: LinearWeights, inputs: Inputs, rows: np.ndarray) -> np.ndarray:
        return weights.margins(inputs, rows, self.settings.ngrams)

    def environment(self) -> list[str]:
        return [version("scikit-learn")]


MODEL = LinearModel
