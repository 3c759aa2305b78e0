"""The table of the commonest words, character n-grams or tags in each text or sample."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stichos.corpus.document import Layer, merge_layers
from stichos.features.segments import chained
from stichos.models.distances import frequent_columns
from stichos.text.tokenise import offsets, ranges

SPACE = "_"  # how a space is shown in a character n-gram
_STOPPED = 0


@dataclass(frozen=True)
class Frequencies:
    names: list[str]  # of the features, commonest first
    tokens: list[tuple[str, ...]]  # what each is made of
    table: np.ndarray  # (samples, features): 100 x count / all n-grams of the sample


def count_features(
    layers: Sequence[Layer],
    most: int,
    culling: float = 0,
    *,
    size: int = 1,
    characters: bool = False,
    stop_list: Collection[str] = (),
    sample_length: int | None = None,
) -> Frequencies:
    """A row for each layer, or for each whole sample of it. Character n-grams run across spaces, as in stylo.

    An n-gram that touches a word of the stop list is no feature, but counts towards the length of its sample.
    """
    merged, starts = merge_layers(layers), offsets(map(len, layers))
    samples = np.split(merged.ids, starts[1:-1])
    if sample_length:
        samples = [sample for ids in samples for sample in slices(ids, sample_length)]
    is_stopped = stopped(merged, stop_list)
    letters = np.frombuffer(" ".join([*merged.vocabulary, ""]).encode("utf-32-le"), "<u4")
    spelt = offsets(len(word) + 1 for word in merged.vocabulary)
    lengths = np.diff(spelt)

    def symbols_of(ids: np.ndarray) -> np.ndarray:
        if not characters:
            return np.where(is_stopped[ids], _STOPPED, ids + 1)
        own = letters[ranges(spelt[ids], lengths[ids])]
        return np.where(is_stopped[ids].repeat(lengths[ids]) & (own != ord(" ")), _STOPPED, own)[:-1]

    totals, found, amounts = [], [], []
    for symbols in map(symbols_of, samples):
        totals.append(max(1, len(symbols) - size + 1))
        codes, counts = np.unique(_codes(symbols, size)[1], return_counts=True)
        found.append(codes)
        amounts.append(counts.astype(np.int32))
    codes, columns = np.unique(np.concatenate(found), return_inverse=True)
    table = sparse.csr_array((np.concatenate(amounts), columns, offsets(map(len, found))), (len(samples), len(codes)))

    # Only the features that may be chosen are spelt out, each from a sample that has it.
    columns, sums = frequent_columns(table, len(codes), culling), table.sum(0)
    columns = columns[sums[columns] >= sums[columns[:most][-1]]]
    chosen, tokens = table[:, columns].tocsc(), {}
    holders = chosen.indices[chosen.indptr[:-1]]
    for sample in np.unique(holders):
        symbols, wanted = symbols_of(samples[sample]), np.flatnonzero(holders == sample)
        places, own = _codes(symbols, size)
        hits = np.flatnonzero(np.isin(own, codes[columns[wanted]]))
        firsts = places[hits[np.unique(own[hits], return_index=True)[1]]]
        for feature, place in zip(wanted[np.argsort(columns[wanted])], firsts, strict=True):
            run = symbols[place : place + size].tolist()
            tokens[feature] = tuple(chr(symbol) if characters else merged.vocabulary[symbol - 1] for symbol in run)
    order = sorted(tokens, key=lambda feature: (-sums[columns[feature]], tokens[feature]))[:most]
    shown = dict(zip(merged.vocabulary, merged.spellings(), strict=True)) if merged.glosses else {}
    names = [
        "".join(own).replace(" ", SPACE) if characters else " ".join(shown.get(tag, tag) for tag in own)
        for own in map(tokens.__getitem__, order)
    ]
    frequencies = 100 * chosen[:, order].toarray().astype(float) / np.array(totals)[:, None]
    return Frequencies(names, [tokens[feature] for feature in order], frequencies)


def stopped(layer: Layer, stop_list: Collection[str]) -> np.ndarray:
    """For each item of the vocabulary, whether the list has it, by its tag or by its spelling."""
    return np.array([tag in stop_list or layer.glosses.get(tag) in stop_list for tag in layer.vocabulary])


def slices(ids: np.ndarray, length: int) -> np.ndarray:
    """(slices, length). What is left over at the end is in none."""
    return ids[: len(ids) // length * length].reshape(-1, length)


def _codes(symbols: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The place and the 64-bit code of each n-gram that holds no stopped symbol."""
    codes = chained(symbols.astype(np.uint64), size)
    is_whole = np.ones(len(codes), bool)
    for shift in range(size):
        is_whole &= symbols[shift : shift + len(codes)] != _STOPPED
    return np.flatnonzero(is_whole), codes[is_whole]
