from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NARRATIVES, PAUL, book, books, config, greek_corpus

from stichos.features.segmentation import segment
from stichos.validation.contrasts import make_contrasts
from stichos.validation.folds import make_fold
from stichos.validation.overlap import shared_passages
from stichos.validation.scores import Scores, summarise
from stichos.verification.clusters import two_means
from stichos.verification.controls import Control, Controls
from stichos.verification.evidence import change_points
from stichos.verification.uncertainty import Scatter, pool_scatter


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


def folds_of(corpus, *overrides):
    design = config("model=conv_bilstm", *overrides).design
    texts, passages = segment(corpus.documents, design.model), shared_passages(corpus.documents)
    [contrast] = make_contrasts(corpus.members, [], texts, passages)
    return texts, [make_fold(contrast, texts, passages, design, seed) for seed in design.seed_numbers]


@pytest.mark.parametrize("authors", [PAUL, PAUL[:1]])
@pytest.mark.parametrize("overrides", [["seeds=7", "seed=3"], ["seeds=2"], ["seeds=2", "protocol=paper"]])
def test_nothing_held_out_or_for_validation_reaches_training(authors, overrides):
    texts, folds = folds_of(greek_corpus(books(authors, 1000), books(NARRATIVES, 4000), books(["Titus"])), *overrides)
    for one in folds:
        train, validation, held_out = set(one.split.train), set(one.split.validation), set(one.held_out)
        assert len(train) < len(one.split.train), "balancing should have repeated segments"
        assert validation and not train & validation and not (train | validation) & held_out
        assert one.split.labels[one.split.train].mean() == 0.5
        assert (one.split.labels[one.held_out] == -1).all()
        torn = set(texts.owners[one.held_out]) & set(texts.owners[one.split.train])
        assert torn == ({0} if len(authors) == 1 and "protocol=paper" not in overrides else set())
    if "protocol=paper" not in overrides:
        assert {row for one in folds for row in one.held_out} == set(range(texts.starts[-2]))


def test_a_quotation_is_found_and_never_both_learnt_and_scored():
    quoted = book("Romans").split()[500:700]
    quoted[30::31] = ["ἄλλως"] * len(quoted[30::31])
    author = books(PAUL, 1500) | {"1 Corinthians": " ".join([*book("1 Corinthians", 1000).split(), *quoted])}
    corpus = greek_corpus(author, books(NARRATIVES, 1500), books(["Titus"]))
    [(first, second)] = shared_passages(corpus.documents)
    assert (first.document, first.start, first.stop, second.document, second.start) == (0, 500, 700, 1, 1000)
    texts, folds = folds_of(corpus, "seeds=6")
    copies = [set(texts.rows(0)[20:28]), set(texts.rows(1)[40:])]
    for one, (here, there) in product(folds, [copies, copies[::-1]]):
        assert not (here & set(one.held_out) and there & {*one.split.train, *one.split.validation})
    assert any(copies[0] & set(one.split.train) for one in folds)


def test_two_editions_of_a_work_are_held_out_together():
    edition = book("Romans", 1500).replace("καὶ", "τε")
    texts, folds = folds_of(
        greek_corpus(books(PAUL, 1500) | {"Edition": edition}, books(NARRATIVES, 1500), books(["Titus"]))
    )
    assert {tuple(np.isin([0, 3], texts.owners[one.held_out])) for one in folds} == {(True, True), (False, False)}


@pytest.mark.parametrize("gap", [0.3, 0.6])
def test_p_author_is_rarely_small_for_the_authors_own_text(gap):
    random, small = np.random.default_rng(0), []
    for _ in range(400):
        own, others, [text] = (np.sin(random.normal(m, 0.12, n)) ** 2 for m, n in ((0.6, 5), (0.6 + gap, 5), (0.6, 1)))
        shares = [(0, share) for share in own] + [(1, share) for share in others]
        controls = [Control(f"book {n}", side, n, share, 0.001, True) for n, (side, share) in enumerate(shares)]
        scores = Scores(np.full(50, text), {0: text}, np.zeros(0))
        small.append(Controls(controls, Scatter(2.5, [])).p_values(scores)[0] < 0.05)
    assert 0.005 < np.mean(small) <= 0.06


def test_intervals_cover_the_truth_when_neighbouring_chunks_are_alike():
    random, documents = np.random.default_rng(0), []
    for _ in range(200):
        drift = np.convolve(random.normal(size=64), np.ones(5) / 5**0.5, "valid").repeat(8)
        rows, margins = np.arange(480), drift + random.normal(size=480)
        documents.append(summarise(0 * rows, rows // 8, rows, margins, np.arange(0, 481, 8)))
    scatter = pool_scatter(documents, 8)
    assert 0.88 < np.mean([low < 0.5 < high for low, high in map(scatter.interval, documents)]) < 0.99


def test_change_points():
    noise = np.random.default_rng(0).normal(size=300)
    assert change_points(noise) == [0, 300]
    assert change_points(noise + 6 * (abs(np.arange(300) - 102) < 3)) == [0, 100, 105, 300]
