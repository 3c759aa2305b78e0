"""Logistic regression or a linear support vector machine, on tf-idf of character and word n-grams."""

import warnings

import numpy as np

from stichos.models.interface import Fit, Lesson, Model
from stichos.models.ngrams import as_matrix, choose_ngrams, count_ngrams
from stichos.models.settings import LinearSettings
from stichos.storage import Data
from stichos.text.segments import Segments
from stichos.text.tfidf import inverse_frequencies, weighted


class LinearModel(Model[LinearSettings]):
    def choose_features(self, known: Segments) -> Data:
        return choose_ngrams(known, self.settings.ngrams)

    def features(self, chosen: Data, segments: Segments) -> Data:
        return {"ngrams": count_ngrams(chosen, segments, self.settings.ngrams)}

    def fit(self, inputs: Data, lesson: Lesson, seed: int) -> Fit:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        counts = as_matrix(inputs["ngrams"])[lesson.train]
        idf = inverse_frequencies(counts)
        # There are far more features than segments, so the dual problem is the smaller.
        options = {"C": self.settings.c, "class_weight": "balanced", "dual": True, "tol": 1e-2, "random_state": seed}
        logistic = self.settings.loss == "logistic"
        solver = LogisticRegression(solver="liblinear", **options) if logistic else LinearSVC(**options)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            solver.fit(weighted(counts, idf), lesson.labels[lesson.train])
        return Fit({"idf": idf, "slopes": solver.coef_[0].astype(np.float32), "intercept": float(solver.intercept_[0])})

    def predict(self, weights: Data, inputs: Data, rows: np.ndarray) -> np.ndarray:
        return weighted(as_matrix(inputs["ngrams"])[rows], weights["idf"]) @ weights["slopes"] + weights["intercept"]


MODEL = LinearModel
