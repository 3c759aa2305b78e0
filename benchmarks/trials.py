"""Trials with known answers, drawn at random from the secure works of works.tsv.

Each is a text against a made-up study. The study's author and its strangers are never in its library. To be as hard as
users' own, most outsiders and strangers share the author's genre, some studies have a single work or one work cut
up, and some libraries lack the genre altogether.
"""

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stichos.corpus.load import load_document
from stichos.features.style import choose_features, count_style
from stichos.text.language import built_in_language
from stichos.verification.calibration import Calibration
from stichos.verification.impostors import Impostors, Measures
from stichos.verification.space import Space, Works

LENGTHS = [500, 1000, 2000, 4000, 4000, 8000, 16000]
STUDIES_OF_AN_AUTHOR = 8


@dataclass(frozen=True)
class Trial:
    language: str
    author: str
    writer: str
    kind: str
    measures: Measures

    @property
    def same_author(self):
        return self.author == self.writer


class Texts:
    """The works of the folder with works.tsv, read from the mirror."""

    def __init__(self, folder, mirror):
        self.mirror = mirror
        self.works = pd.read_csv(folder / "works.tsv", sep="\t", keep_default_na=False)
        self.works.index = self.works.author + "/" + self.works.work
        self.document, self.counts = functools.cache(self._document), functools.cache(self._counts)

    def _document(self, work):
        row = self.works.loc[work]
        return load_document(str(self.mirror / row.repository / row.path), built_in_language(row.language))

    def span(self, work, words):
        """So many words from a fifth of the way in, or from earlier if the work would run out."""
        total = self.document(work).words
        start = max(0, min(total // 5, total - words))
        return start, min(total, start + words)

    def _counts(self, work, words, third=None):
        layer = self.document(work).layers["word"]
        ids = (
            layer.ids[slice(*self.span(work, words))] if third is None else np.array_split(layer.ids, 3)[third][:words]
        )
        return count_style(layer.vocabulary, ids)


def fit(trials, language=None):
    """For one language, whose few authors borrow a little from the other languages', or else for any."""
    measures, same_genre = [trial.measures for trial in trials], [trial.kind == "same genre" for trial in trials]
    weights = np.array([1 if language in (None, trial.language) else 0.2 for trial in trials])
    return Calibration.fit(measures, [trial.same_author for trial in trials], same_genre, weights)


def make_trials(texts, language, library):
    """`library` has all the language's secure works, in the order of works.tsv."""
    works = texts.works[(texts.works.language == language) & (texts.works.status == "secure")]
    assert list(works.work) == library.works.titles
    by_author, genre_of = {author: list(own.index) for author, own in works.groupby("author")}, works.genre.to_dict()
    random, trials = np.random.default_rng(0), []
    for author, own in by_author.items():
        for _ in range(STUDIES_OF_AN_AUTHOR if len(own) > 2 else 2 * len(own) - 2):
            genre = genre_of[random.choice(own)]

            def of_the_genre_first(writer, genre=genre):
                return sorted(random.permutation(by_author[writer]), key=lambda one: genre_of[one] != genre)

            mine, size = of_the_genre_first(author), random.choice([3000, 8000, 8000, 30000])
            count = min(len(own) - 1, random.choice([1, 2, 3, 3, 4, 4, 6]))
            known = [texts.counts(work, size) for work in mine[:count]]
            if count == 1 and random.random() < 0.5:
                known = [texts.counts(mine[0], size, third) for third in range(3)]

            others = [of_the_genre_first(writer) for writer in random.permutation(list(by_author)) if writer != author]
            others.sort(key=lambda theirs: genre_of[theirs[0]] != genre)
            others[:10] = [others[place] for place in random.permutation(10)]
            strangers, outsiders = others[:4], others[4 : 4 + random.choice([1, 2, 3, 4, 4, 5, 6, 12])]
            asked = {
                work: "same genre" if genre_of[work] == genre else "other genre"
                for work in random.permutation(mine[count:])[:4]
            }
            asked |= {theirs[0]: "stranger" for theirs in strangers}
            asked |= {theirs[2]: "known outsider" for theirs in outsiders[:4] if len(theirs) > 2}

            barred = {author, *(works.author[theirs[0]] for theirs in strangers)}
            kept = ~works.author.isin(barred) & ~works.index.isin(asked)
            has_genre = not genre or random.random() > 0.15
            given = [work for theirs in outsiders for work in theirs[:2]]
            for rivals, shelf in ((given, None), (given if has_genre and random.random() < 0.5 else [], kept)):
                counts = known + [texts.counts(work, size) for work in rivals]
                writers = [author] * len(known) + list(works.author[rivals])
                features = choose_features(counts, writers) if shelf is None else library.features
                groups = [Works.of(writers, writers, counts, features)]
                if shelf is not None:
                    groups.append(library.works.select((shelf & (has_genre | (works.genre != genre))).to_numpy()))
                space = Space(features, groups)
                impostors = Impostors(space, np.arange(len(known)), np.arange(len(known), len(space.titles)))
                for work, kind in asked.items():
                    for length in random.choice(LENGTHS, 3, replace=False):
                        measures = impostors.measure(space.place(texts.counts(work, length)))
                        trials.append(Trial(language, author, works.author[work], kind, measures))
    return trials
