"""The best way to share a text's blocks between two hands, in each of three shapes."""

import numpy as np
from scipy.special import entr, log_expit, logit

from stichos.partition.hands.discriminant import Discriminant

JOIN, INSERTION, ALTERNATION = range(3)
SHORTEST_HAND = 500  # words; in a very short text, a quarter of it
_MOST_CUTS = 500
_SMOOTHING, _MOST_WINDOWS = 50, 800  # words; windows
_PATTERNS, _ROUNDS = 6, 8
_FIRST_SWITCH = 1 / 200  # for each word
_DOUBT_COST = 0.3  # of the labels' own entropy, which stray sections raise
_SHARE_POWER = 0.25
_TEMPER = 0.6  # neighbouring blocks are not independent witnesses


def best_splits(discriminant: Discriminant) -> np.ndarray:
    """(blocks, shapes): the probability of one hand. A shape that finds nothing is all zero."""
    edges = np.append(0, discriminant.words.cumsum())
    total, least = edges[-1], min(SHORTEST_HAND, edges[-1] / 4)
    cuts = np.unique(np.linspace(0, len(edges) - 2, _MOST_CUTS).round().astype(int))
    sizes = edges[cuts] - edges[cuts, None]
    fits = np.where((sizes >= least) & (total - sizes >= least), discriminant.interval_fits(cuts), -2)
    inside = (edges[cuts] >= least / 2) & (total - edges[cuts] >= least / 2)
    first, last = divmod(np.where(inside & inside[:, None], fits, -2).argmax(), len(cuts))
    blocks = np.arange(len(edges) - 1)
    simple = np.column_stack([blocks >= cuts[fits[0].argmax()], (blocks >= cuts[first]) & (blocks < cuts[last])])

    paths = _refined(discriminant, np.column_stack([simple, _slow_patterns(discriminant)]))
    words = discriminant.words @ (paths > 0.5)
    paths *= np.minimum(words, total - words) >= least
    return np.column_stack([simple, paths[:, merit(discriminant, paths).argmax()]])


def merit(discriminant: Discriminant, splits: np.ndarray) -> np.ndarray:
    """What chooses among splits: how much the blocks tell of their labels, less a cost for labels in doubt.

    That is bounded by the entropy of the hands' shares. So a short list that is very easy to predict does not win, but
    nor would a lesser source against a cut through the middle, and a root of the bound is divided out.
    """
    share = discriminant.share(splits).clip(1e-4, 1 - 1e-4)
    odds, bound = discriminant.evidence(splits) + logit(share), _entropy(share)
    loss = -(splits * log_expit(odds) + (1 - splits) * log_expit(-odds)).mean(0)
    told = bound - loss - _DOUBT_COST * _entropy(splits).mean(0)
    return np.where(np.diff(splits > 0.5, axis=0).any(0), told / bound**_SHARE_POWER, -np.inf)


def posterior(evidence: np.ndarray, switch: np.ndarray) -> np.ndarray:
    """The probability of state 1 in a hidden Markov chain of two states, for each column of log likelihood ratios.

    A belief is held as P(1) - P(0). The forward and backward passes run side by side.
    """
    own = np.tanh(evidence / 2)
    both, staying = np.hstack([own, own[::-1]]), np.tile(1 - 2 * switch, 2)
    before = np.zeros_like(both)
    for block in range(1, len(both)):
        prior, seen = before[block - 1], both[block - 1]
        before[block] = staying * (prior + seen) / (1 + prior * seen)
    forward, backward = np.hsplit(np.arctanh(before), 2)
    return (1 + np.tanh(forward + backward[::-1] + evidence / 2)) / 2


def _entropy(share: np.ndarray) -> np.ndarray:
    return entr(share) + entr(1 - share)


def _slow_patterns(discriminant: Discriminant) -> np.ndarray:
    """Starts for the search: the slow labellings that are best predicted, and blends of the first three."""
    middles = discriminant.words.cumsum() - discriminant.words / 2
    width = max(_SMOOTHING, middles[-1] / _MOST_WINDOWS)
    windows = np.exp(-0.5 * np.square((middles[:, None] - np.arange(0, middles[-1], width)) / width))
    windows = (windows * (windows > 1e-6)).astype(np.float32)  # numbers near zero are very slow to multiply
    weighted = windows * np.sqrt(discriminant.words, dtype=np.float32)[:, None]
    products = weighted.T @ discriminant.matrix @ weighted
    patterns = windows @ np.linalg.eigh(products + products.T)[1][:, ::-1][:, :_PATTERNS]
    first, second = np.triu_indices(3, 1)
    return np.hstack([patterns, *(patterns[:, first] + sign * patterns[:, second] for sign in (1, -1))]) > 0


def _refined(discriminant: Discriminant, starts: np.ndarray) -> np.ndarray:
    """Learn the hands from the labels, then the labels from the hands, in turn."""
    labels, count = starts.astype(float), len(starts)
    switch = np.full(starts.shape[1], min(0.05, _FIRST_SWITCH * discriminant.words.mean()))
    for _ in range(_ROUNDS):
        labels = posterior(_TEMPER * discriminant.evidence(labels), switch)
        switch = (np.count_nonzero(np.diff(labels > 0.5, axis=0), axis=0) + 1) / (count + 2)
    return labels
