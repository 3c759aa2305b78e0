"""What Delta and the imposters method share: segments and known texts as frequencies of the commonest words."""

from typing import TypeVar

import numpy as np
from scipy import sparse

from stichos.models.distances import frequent_columns, standardisation
from stichos.models.interface import Lesson, Model
from stichos.models.settings import FrequentWordSettings
from stichos.storage import Data
from stichos.text.segments import Segments, count_rows

SettingsType = TypeVar("SettingsType", bound=FrequentWordSettings)
_SPARE = 10  # culling and holding out change which words are commonest, so more are counted than are used


class FrequentWordModel(Model[SettingsType]):
    def choose_features(self, known: Segments) -> Data:
        counts = np.bincount(known.tokens.ravel())[None]
        return {
            "words": [known.vocabulary[i] for i in frequent_columns(counts, _SPARE * self.settings.frequent_words, 0)]
        }

    def features(self, chosen: Data, segments: Segments) -> Data:
        places = {word: place for place, word in enumerate(chosen["words"])}
        ids = np.array([places.get(word, -1) for word in segments.vocabulary], np.int32)
        return {"ids": ids[segments.tokens], "size": len(places)}

    def scale(self, inputs: Data, lesson: Lesson) -> Data:
        """The words to use, with their mean and deviation over the training segments."""
        owners = np.unique(lesson.documents[lesson.train], return_inverse=True)[1]
        by_document = sparse.coo_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))
        counts = (by_document @ count_rows(inputs["ids"][lesson.train], inputs["size"])).toarray()
        columns = frequent_columns(counts, self.settings.frequent_words, self.settings.culling)
        mean, deviation = standardisation(self.frequencies(inputs, lesson.train, columns))
        return {"columns": columns, "mean": mean, "deviation": deviation}

    def frequencies(self, inputs: Data, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return 100 * count_rows(inputs["ids"][rows], inputs["size"])[:, columns].toarray() / inputs["ids"].shape[1]
