"""Texts whose hands are known, made of stretches of real works."""

from dataclasses import dataclass

import numpy as np

from stichos.corpus.document import Document, join_documents
from stichos.corpus.reading import Reading
from stichos.text.language import built_in_language


@dataclass(frozen=True)
class MadeText:
    document: Document
    language: str
    authors: list[str]
    starts: list[int]  # the words at which another work begins


def from_spans(spans, language, authors=()):
    """`spans` are (document, first word, words). The verses stay as they were, and a seam does not end one."""
    words, breaks, starts = [], [], []
    for document, first, count in spans:
        layer = document.layers["word"]
        breaks += list(len(words) - first + layer.starts[(layer.starts > first) & (layer.starts < first + count)])
        starts.append(len(words))
        words += layer.tokens(first, first + count)
    lines = [" ".join(words[a:b]) for a, b in zip([0, *breaks], [*breaks, len(words)], strict=True)]
    reading = Reading([str(number + 1) for number in range(len(lines))], lines)
    return MadeText(
        Document.from_reading("", reading, built_in_language(language)), language, list(authors), starts[1:]
    )


class Maker:
    """From the secure works of works.tsv in one language."""

    def __init__(self, texts, language, seed):
        self.texts, self.language, self.random = texts, language, np.random.default_rng(seed)
        works = texts.works[(texts.works.language == language) & (texts.works.status == "secure")]
        self.works = works.assign(words=[texts.document(work).words for work in works.index])

    def singles(self, words):
        return [self._made([self._span(work, words)], [work]) for work in self.works.index[self.works.words >= words]]

    def join(self, words, same_author=False):
        first = int(words * self.random.uniform(0.25, 0.75))
        return self.sequence([first, words - first], same_author)

    def sequence(self, sizes, same_author=False):
        works = self._of_one_genre(sizes, same_author)
        return self._made(list(map(self._span, works, sizes, strict=True)), works)

    def insertion(self, words, inserted):
        works = self._of_one_genre([words - inserted, inserted], False)
        host, first, count = self._span(works[0], words - inserted)
        cut = int(count * self.random.uniform(0.1, 0.9))
        return self._made([(host, first, cut), self._span(works[1], inserted), (host, first + cut, count - cut)], works)

    def _of_one_genre(self, sizes, same_author):
        """Each author is as likely as another, however many works he has."""
        while True:
            chosen, works = [], self.works[self.works.genre != ""]
            for size in sizes:
                if (fitting := works[works.words >= size]).empty:
                    break
                author = self.random.choice(fitting.author.unique())
                chosen.append(work := self.random.choice(fitting.index[fitting.author == author]))
                kept = (works.genre == works.genre[work]) & ((works.author == author) == same_author)
                works = works[kept & (works.index != work)]
            else:
                return chosen

    def _span(self, work, words):
        return self.texts.document(work), self.random.integers(self.works.words[work] - words + 1), words

    def _made(self, spans, works):
        return from_spans(spans, self.language, self.works.author[works])


def interleaved(books, random, longest=200):
    """Runs of each of two books in turn, until both are used up. Also whether each verse is the second's."""
    left, parts, second = [list(range(len(book.refs))) for book in books], [], []
    while any(left):
        for number, book in enumerate(books):
            count = random.integers(1, longest + 1)
            run, left[number] = left[number][:count], left[number][count:]
            parts += [book.select(run)] if run else []
            second += [number] * len(run)
    return join_documents("", parts), np.array(second)
