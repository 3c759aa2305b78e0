from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NARRATIVES, PAUL, book, books, config, greek_corpus

from stichos.attribution.calibration import Calibration, Control
from stichos.attribution.clusters import two_means
from stichos.attribution.contrasts import contrasts
from stichos.attribution.evidence import change_points
from stichos.attribution.overlap import shared_passages
from stichos.attribution.scores import Scatter, pool_scatter, score_document
from stichos.attribution.segments import cut
from stichos.attribution.splits import split


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([34.0, 26.5, 7.8, 67.6, 67.6, 70.0], (22.8, 68.4, 45.6)),
        ([36.1, 37.4, 35.1, 59.5, 58.6, 60.2, 61.1], (36.2, 59.9, 48.0)),
        ([26.9, 28.8, 33.3, 38.9, 41.9, 32.1, 63.1, 51.6, 53.5, 55.7], (33.7, 56.0, 44.8)),
    ],
)
def test_clusters_of_the_papers_tables(scores, expected):
    clusters = two_means(np.array(scores))
    assert (clusters.low, clusters.high, clusters.boundary) == pytest.approx(expected, abs=0.051)


@given(st.lists(st.integers(0, 100), min_size=2, max_size=7, unique=True).map(np.array))
def test_no_other_split_is_better(scores):
    def inertia(side):
        return sum(len(part) * part.var() for part in (scores[side], scores[~side]) if len(part))

    best = min(inertia(np.array(side)) for side in product([False, True], repeat=len(scores)))
    assert inertia(scores > two_means(scores).boundary) == pytest.approx(best)


def splits_of(corpus, *overrides):
    design = config("model=conv_bilstm", *overrides).design
    pieces, passages = cut(corpus.documents, design.model), shared_passages(corpus.documents)
    contrast = contrasts(corpus, pieces, passages)[0]
    return pieces, [
        split(contrast, pieces, passages, design, seed) for seed in range(design.seed, design.seed + design.seeds)
    ]


@pytest.mark.parametrize("authors", [PAUL, PAUL[:1]])
@pytest.mark.parametrize("overrides", [["seeds=7", "seed=3"], ["seeds=2"], ["seeds=2", "protocol=paper"]])
def test_nothing_held_out_or_for_validation_reaches_training(authors, overrides):
    pieces, splits = splits_of(
        greek_corpus(books(authors, 1000), books(NARRATIVES, 4000), books(["Titus"])), *overrides
    )
    for one in splits:
        train, validation, scored = set(one.lesson.train), set(one.lesson.validation), set(one.scored)
        assert len(train) < len(one.lesson.train), "balancing should have repeated segments"
        assert validation and not train & validation and not (train | validation) & scored
        assert one.lesson.labels[one.lesson.train].mean() == 0.5
        torn = set(pieces.owners[one.scored]) & set(pieces.owners[one.lesson.train])
        assert torn == ({0} if len(authors) == 1 and "protocol=paper" not in overrides else set())
    if "protocol=paper" not in overrides:
        assert {row for one in splits for row in one.scored} == set(range(len(pieces.segments)))


def test_a_quotation_is_found_and_never_both_learnt_and_scored():
    quoted = book("Romans").split()[500:700]
    quoted[30::31] = ["ἄλλως"] * len(quoted[30::31])
    author = books(PAUL, 1500) | {"1 Corinthians": " ".join([*book("1 Corinthians", 1000).split(), *quoted])}
    corpus = greek_corpus(author, books(NARRATIVES, 1500), books(["Titus"]))
    [(first, second)] = shared_passages(corpus.documents)
    assert (first.document, first.start, first.stop, second.document, second.start) == (0, 500, 700, 1, 1000)
    pieces, splits = splits_of(corpus, "seeds=6")
    copies = [set(pieces.rows(0)[20:28]), set(pieces.rows(1)[40:])]
    for one, (here, there) in product(splits, [copies, copies[::-1]]):
        assert not (here & set(one.scored) and there & {*one.lesson.train, *one.lesson.validation})
    assert any(copies[0] & set(one.lesson.train) for one in splits)


def test_two_editions_of_a_work_are_held_out_together():
    edition = book("Romans", 1500).replace("καὶ", "τε")
    pieces, splits = splits_of(
        greek_corpus(books(PAUL, 1500) | {"Edition": edition}, books(NARRATIVES, 1500), books(["Titus"]))
    )
    assert {tuple(np.isin([0, 3], pieces.owners[one.scored])) for one in splits} == {(True, True), (False, False)}


def calibration(own, others, whole=True):
    shares = [(0, share) for share in own] + [(1, share) for share in others]
    controls = [Control(f"book {n}", side, n, share, 0.001, whole) for n, (side, share) in enumerate(shares)]
    return Calibration(controls, Scatter(0.2, []), 0.05)


def test_verdicts():
    clear = calibration([0.05, 0.1, 0.15, 0.2], [0.7, 0.8, 0.85, 0.9])
    assert [clear.judge(share, 0.001).verdict for share in (0.1, 0.45, 0.8)] == ["author", "undecided", "other"]
    assert (clear.judge(0.7, 0.001).verdict, clear.judge(0.7, 0.2).verdict) == ("other", "undecided")
    assert calibration([0.3, 0.5, 0.4], [0.45, 0.6, 0.35]).judge(0.99, 0.001).verdict == "undecided"
    assert calibration([0.02], [0.98], whole=False).judge(0.02, 0.001).verdict == "undecided"
    outlier = calibration([0.05, 0.1, 0.15, 0.2], [0.11, *[0.9] * 9]).judge(0.1, 0.001)
    assert (outlier.verdict, "book 4" in outlier.reason) == ("undecided", True)


@pytest.mark.parametrize("gap", [0, 0.2, 0.4])
def test_an_authors_own_text_is_rarely_called_other(gap):
    random = np.random.default_rng(0)
    wrong = 0
    for _ in range(400):
        own, others, [text] = (
            np.sin(random.normal(mean, 0.12, n)) ** 2 for mean, n in ((0.6, 5), (0.6 + gap, 5), (0.6, 1))
        )
        wrong += calibration(own, others).judge(text, 0.001).verdict == "other"
    assert wrong / 400 <= 0.05


def test_intervals_cover_the_truth_when_neighbouring_chunks_are_alike():
    random, documents = np.random.default_rng(0), []
    for _ in range(200):
        drift = np.convolve(random.normal(size=64), np.ones(5) / 5**0.5, "valid").repeat(8)
        documents.append(score_document((drift + random.normal(size=480))[None], np.arange(0, 481, 8)))
    scatter = pool_scatter(documents, 8)
    assert 0.88 < np.mean([low < 0.5 < high for low, high in map(scatter.interval, documents)]) < 0.99


def test_change_points():
    noise = np.random.default_rng(0).normal(size=300)
    assert change_points(noise) == [0, 300]
    assert change_points(noise + 6 * (abs(np.arange(300) - 102) < 3)) == [0, 100, 105, 300]
