"""Static vectors from a file: fastText's .bin and .vec, word2vec's formats, and gensim models such as AraVec.

The file's words are normalised as the texts are, and the first (commonest) of several spellings stands for all.
Only the known texts' words and the `spare_words` commonest others are kept, so a stored model does not need the file.
"""

import contextlib
import gzip
import io
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import regex

from stichos import cache
from stichos.errors import StichosError, import_extra
from stichos.features.embedding.settings import PretrainedSettings, gensim_version
from stichos.features.embedding.vectors import Lookup
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import Progress
from stichos.text.language import Language
from stichos.text.normalise import normalise

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_ARAVEC_LETTERS = str.maketrans("أإآةى", "اااهي")

# Each word of a file with a handle, and the function that turns a handle into a vector.
Source = tuple[Iterator[tuple[str, Any]], Callable[[Any], np.ndarray]]


@dataclass(frozen=True)
class StaticVectors:
    words: list[str]
    matrix: np.ndarray
    listed: int  # so many are the file's own; the rest are made from its subwords
    aravec_spelling: bool

    def embed(self, segments: Segments, compute: Compute, progress: Progress) -> Lookup:
        places = {word: place for place, word in enumerate(self.words)}
        found = np.array([places.get(key, -1) for key in _keys(segments.vocabulary, self.aravec_spelling)], np.int64)
        table = np.where(found[:, None] >= 0, self.matrix[found], np.float16(0))
        listed = (found >= 0) & (found < self.listed)
        return Lookup(table, segments.tokens, float(listed[segments.tokens].mean()))


def read(settings: PretrainedSettings, segments: Segments, language: Language, progress: Progress) -> StaticVectors:
    path = settings.file()
    # Hashing gigabytes on every run would cost more than the cache saves. gensim keeps its arrays in side files.
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in _with_side_files(path)]
    key = (str(path.resolve()), stamps, segments.vocabulary, settings.model_dump(), language.model_dump())
    return cache.cached(
        cache.entry("vectors", *key, cache.code_version("features/embedding", "text")) / "pretrained.npz",
        StaticVectors,
        lambda: _extract(settings, segments, language, progress),
    )


def aravec_spelling(word: str) -> str:
    word = regex.sub(r"(.)\1{2,}", r"\1\1", word.translate(_ARAVEC_LETTERS))
    return regex.sub(r"([ويا])\1", r"\1", word)


def _keys(words: list[str], aravec: bool) -> list[str]:
    return [aravec_spelling(word) for word in words] if aravec else words


def _with_side_files(path: Path) -> list[Path]:
    return sorted(file for file in path.parent.iterdir() if file.name.startswith(path.name))


def _extract(settings: PretrainedSettings, segments: Segments, language: Language, progress: Progress) -> StaticVectors:
    progress.stage("Reading the word vectors (once for these texts)")
    wanted = set(_keys(segments.vocabulary, settings.aravec_spelling))
    kept: dict[str, np.ndarray] = {}
    path = settings.file()
    try:
        with path.open("rb") as stream:
            has_subwords = stream.read(4) == _FASTTEXT_MAGIC
        entries, vector_of = _open_fasttext(path) if has_subwords else _open_word2vec(path)
        while batch := list(islice(entries, 10_000)):
            spellings = normalise("\n".join(word.replace("\n", " ") for word, _ in batch), language).split("\n")
            for key, (_, handle) in zip(_keys(spellings, settings.aravec_spelling), batch, strict=True):
                if key not in kept and (key in wanted or (len(kept) < settings.spare_words and key.isalpha())):
                    kept[key] = vector_of(handle).astype(np.float16)
        listed = len(kept)
        if has_subwords:
            kept |= {word: vector_of(word).astype(np.float16) for word in sorted(wanted - kept.keys())}
        matrix = np.stack(list(kept.values()))
    except (ValueError, EOFError, OSError, AttributeError, pickle.UnpicklingError) as error:
        raise StichosError(
            f"{path}: it cannot be read as word vectors ({error}). Give an unpacked .bin, .vec, .vec.gz or .mdl file."
        ) from error
    return StaticVectors(list(kept), matrix, listed, settings.aravec_spelling)


def _open_fasttext(path: Path) -> Source:
    with contextlib.redirect_stderr(io.StringIO()):
        model = import_extra("fasttext", "fasttext").load_model(str(path))
    return ((word, word) for word in model.get_words(on_unicode_error="replace")), model.get_word_vector


def _open_word2vec(path: Path) -> Source:
    suffix = Path(path.name.removesuffix(".gz")).suffix.lower()
    with path.open("rb") as stream:
        is_aravec_2 = not suffix and stream.read(1) == pickle.PROTO  # its files have no suffix
    if suffix not in (".bin", ".mdl", ".model", ".kv") and not is_aravec_2:
        return _stream_text(path), lambda numbers: np.array(numbers.split(), np.float32)

    gensim_version()
    from gensim.models import KeyedVectors

    if suffix == ".bin":
        vectors = KeyedVectors.load_word2vec_format(path, binary=True, unicode_errors="replace")
    else:
        saved = KeyedVectors.load(str(path))  # a whole model, or its vectors alone
        vectors = getattr(saved, "wv", saved)
    return ((word, word) for word in vectors.index_to_key), vectors.get_vector


def _stream_text(path: Path) -> Iterator[tuple[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
        for line in lines:
            word, _, numbers = line.strip("\r\n ").partition(" ")
            if " " in numbers:  # not the first line, which gives the table's size
                yield word, numbers
