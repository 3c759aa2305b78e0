"""fastText vectors trained on the study's own texts.

gensim trains them, on one thread so that they repeat. A word's vector is the mean of its own and its n-grams'.
"""

import functools
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from stichos import cache
from stichos.features.embedding.settings import TrainedSettings, gensim_version
from stichos.features.embedding.vectors import Lookup
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import Progress
from stichos.text.tokenise import offsets

if TYPE_CHECKING:
    from gensim.models import FastText

_SENTENCE_WORDS = 1000
_WORDS_AT_ONCE = 20_000


@dataclass(frozen=True)
class SubwordVectors:
    words: list[str]
    matrix: np.ndarray  # a row for each bucket of n-grams, then for each word
    buckets: int
    ngrams: tuple[int, int]  # the shortest and the longest

    def embed(self, segments: Segments, compute: Compute, progress: Progress) -> Lookup:
        bucket_of = functools.cache(lambda ngram: _fasttext_hash(ngram) % self.buckets)
        own_rows = {word: self.buckets + index for index, word in enumerate(self.words)}
        table = np.empty((len(segments.vocabulary), self.matrix.shape[1]), np.float16)
        for start in range(0, len(table), _WORDS_AT_ONCE):
            parts = [
                [bucket_of(ngram) for ngram in _ngrams(word, *self.ngrams)]
                + ([own_rows[word]] if word in own_rows else [])
                for word in segments.vocabulary[start : start + _WORDS_AT_ONCE]
            ]
            used, columns = np.unique(np.fromiter(chain.from_iterable(parts), np.int64), return_inverse=True)
            starts = offsets(map(len, parts))
            sizes = np.diff(starts)
            weights = 1 / np.repeat(sizes, sizes).astype(np.float32)
            means = sparse.csr_array((weights, columns, starts), shape=(len(parts), len(used)))
            table[start : start + len(parts)] = means @ self.matrix[used].astype(np.float32)
        return Lookup(table, segments.tokens, 1.0)


def train(settings: TrainedSettings, segments: Segments, progress: Progress) -> SubwordVectors:
    key = (segments.fingerprint, settings.model_dump(exclude={"name"}), gensim_version())
    path = cache.entry("vectors", *key, cache.code_version("features/embedding")) / "fasttext.npz"
    return cache.cached(path, SubwordVectors, lambda: _train(settings, segments, progress))


def _ngrams(word: str, shortest: int, longest: int) -> list[str]:
    marked = f"<{word}>"
    ngrams = [marked[start : start + n] for n in range(shortest, longest + 1) for start in range(len(marked) - n + 1)]
    return [ngram for ngram in ngrams if ngram not in ("<", ">")]


def _fasttext_hash(ngram: str) -> int:
    """FNV-1a over signed bytes. gensim has it too, but importing gensim takes longer than scoring a letter."""
    value = 2166136261
    for byte in memoryview(ngram.encode()).cast("b"):
        value = (value ^ byte) * 16777619 & 0xFFFFFFFF
    return value


def _train(settings: TrainedSettings, segments: Segments, progress: Progress) -> SubwordVectors:
    from gensim.models import FastText
    from gensim.models.callbacks import CallbackAny2Vec

    class Report(CallbackAny2Vec):
        def on_epoch_end(self, model: FastText) -> None:
            progress.advance()

    epochs = min(settings.epochs, -(-settings.word_budget // segments.tokens.size))
    progress.stage("Learning word vectors (once for these texts)", epochs)
    words = [segments.vocabulary[token] for token in segments.tokens.ravel().tolist()]
    # Shuffled, or the vectors drift towards whichever text happens to come last.
    starts = np.random.default_rng(0).permutation(np.arange(0, len(words), _SENTENCE_WORDS))
    vectors = FastText(
        [words[start : start + _SENTENCE_WORDS] for start in starts],
        sg=1,
        vector_size=settings.dimension,
        epochs=epochs,
        window=settings.window,
        min_count=min(settings.min_count, np.bincount(segments.tokens.ravel()).max()),
        min_n=settings.shortest_ngram,
        max_n=settings.longest_ngram,
        bucket=settings.buckets,
        workers=1,
        seed=0,
        callbacks=[Report()],
    ).wv
    order = np.argsort(vectors.index_to_key)  # gensim leaves words of one frequency in the order of the text
    matrix = np.concatenate([vectors.vectors_ngrams, vectors.vectors_vocab[order]]).astype(np.float16)
    sizes = (settings.shortest_ngram, settings.longest_ngram)
    return SubwordVectors([vectors.index_to_key[row] for row in order], matrix, settings.buckets, sizes)
