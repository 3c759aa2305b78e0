from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from support import book

import stichos
from stichos.cli.arguments import literal
from stichos.corpus.document import Layer
from stichos.corpus.load import load_document
from stichos.errors import StichosError
from stichos.parallel import Compute
from stichos.partition import kmeans, many_means
from stichos.partition.accuracy import (
    LEVEL,
    accuracy,
    blocks_per_label,
    cyclic_test,
    held_out_accuracy,
    permutation_test,
)
from stichos.partition.grid import run_grid
from stichos.partition.windows import CompactNgrams, count_ngrams
from stichos.progress import SILENT
from stichos.text.language import built_in_language
from stichos.text.tokenise import offsets
from stichos.workflows import partition
from stichos.workflows.composing import compose
from stichos.workflows.config import PartitionConfig, checked


def settings(*overrides):
    return checked(PartitionConfig, compose("sweep", ["tracking.enabled=false", "compute.workers=1", *overrides]))


def plain_tfidf(layer, size, window):
    verses = len(layer.starts) - 1
    texts = [
        " ".join(map(str, layer.ids[layer.starts[max(0, i - window)] : layer.starts[min(verses, i + window + 1)]]))
        for i in range(verses)
    ]
    return TfidfVectorizer(token_pattern=r"\S+", ngram_range=(size, size), sublinear_tf=True).fit_transform(texts)


def inertia(points, clusters):
    parts = [points[np.flatnonzero(clusters == side)] for side in np.unique(clusters)]
    return sum(part.multiply(part).sum() - (np.asarray(part.sum(0)) ** 2).sum() / part.shape[0] for part in parts)


@given(st.lists(st.lists(st.integers(0, 5), max_size=6), min_size=1, max_size=9), st.integers(1, 4), st.integers(0, 3))
def test_the_tfidf_matrix_is_scikit_learns(verses, size, window):
    verses = [*verses, [0, 1, 2, 3]]
    layer = Layer(list("abcdef"), np.array([token for verse in verses for token in verse]), offsets(map(len, verses)))
    ngrams, theirs = count_ngrams(layer, size), plain_tfidf(layer, size, window).toarray()
    ours = ngrams.tfidf(window).toarray()
    np.testing.assert_allclose(ours[:, ours.any(0)], theirs, atol=1e-6)
    np.testing.assert_allclose(kmeans.gram_matrix(CompactNgrams(ngrams).tfidf(window)), theirs @ theirs.T, atol=1e-5)


@pytest.mark.parametrize("longest_gram", [2000, 400], ids=["gram", "long text"])
@pytest.mark.parametrize(("name", "size", "window"), [("lemma", 1, 4), ("pos", 3, 8), ("word", 2, 2)])
def test_the_inertia_is_no_worse_than_scikit_learns(name, size, window, longest_gram, monkeypatch):
    monkeypatch.setattr(kmeans, "LONGEST_GRAM", longest_gram)
    layer = load_document("sblgnt:62-Mk-morphgnt.txt", built_in_language("greek")).layers[name]
    plain, rows = plain_tfidf(layer, size, window), np.arange(0, 600, 3)
    points = CompactNgrams(count_ngrams(layer, size)).tfidf(window)
    whole, [part] = kmeans.split_points(points, rows[None], 50, np.random.default_rng(0))
    for matrix, clusters in ((plain, whole), (plain[rows], part)):
        assert inertia(matrix, clusters) <= 1.001 * KMeans(2, n_init=50, random_state=0).fit(matrix).inertia_


def test_lloyds_steps_by_moves_alone_end_where_scikit_learns_do(monkeypatch):
    monkeypatch.setattr(kmeans, "_FEW_POINTS", 0)
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 5)).astype(np.float32)
    for start in random.random((10, 300)) < 0.5:
        plain = KMeans(2, init=np.array([points[start].mean(0), points[~start].mean(0)]), n_init=1, tol=0).fit(points)
        found = kmeans.lloyd(lambda moves: kmeans._times(moves, points @ points.T), start[None])[0]
        np.testing.assert_array_equal(found, plain.labels_ != plain.labels_[0])


def test_accuracy_and_rotations_against_plain_loops():
    random = np.random.default_rng(0)
    clusters, classes = random.random((3, 40)) < 0.5, random.integers(-1, 2, 40)

    def best(labels):
        known = labels >= 0
        return max(balanced_accuracy_score(labels[known], side[known]) for cell in clusters for side in (cell, ~cell))

    test = cyclic_test(clusters, classes)
    assert [test.observed, *test.null] == pytest.approx([best(np.roll(classes, shift)) for shift in range(40)])
    assert accuracy(clusters, classes).max() == pytest.approx(best(classes))


def test_choosing_the_cell_earns_nothing_on_held_out_blocks():
    random = np.random.default_rng(0)
    trials = [(random.random((200, 100)) < 0.5, random.integers(0, 2, 100)) for _ in range(20)]
    assert np.mean([accuracy(*trial).max() for trial in trials]) > 0.62
    assert np.mean([held_out_accuracy(*trial) for trial in trials]) == pytest.approx(0.5, abs=0.04)


def test_the_cyclic_test_holds_its_level_and_the_arbitrary_one_does_not(mirror):
    config = settings("corpus=exodus", "grid.layer=[lemma,morph]", "grid.ngram=[1,2]", "grid.window=[2,8]")
    document, _ = partition.load(config)
    count, random = len(document.refs), np.random.default_rng(0)
    clusters = np.array(
        [cell.clusters for cell in run_grid(document, np.arange(count), config.grid, 0, Compute(workers=1))]
    )
    labellings = [
        np.searchsorted(np.sort(random.choice(count, 12, replace=False)), np.arange(count)) % 2 for _ in range(600)
    ]
    assert 0.025 < np.mean([cyclic_test(clusters, labels).p < 0.05 for labels in labellings]) < 0.075
    assert np.mean([permutation_test(clusters, labels, 99, random).p < 0.05 for labels in labellings[:50]]) > 0.5


@pytest.mark.parametrize(
    ("name", "layer", "size", "window"),
    [("genesis", "lemma", 1, 4), ("exodus", "lemma", 3, 6), ("exodus", "pdp", 2, 8)],
)
def test_the_released_partitions_are_matched(mirror, reference, name, layer, size, window):
    grid = [f"grid.layer=[{layer}]", f"grid.ngram=[{size}]", f"grid.window=[{window}]"]
    tables = partition.run(
        settings(f"corpus={name}", f"corpus.text={literal(str(mirror / 'bhsa-gen-exod-lev'))}", *grid), SILENT
    ).tables
    stem = reference / f"partitions/{name}_{layer}_n{size}_w{window}"
    released = pd.read_csv(f"{stem}.csv")
    assert list(tables["assignments"].ref) == list(released.ref)
    agreement = (tables["assignments"].cluster == released.cluster).mean()
    assert max(agreement, 1 - agreement) >= 0.95
    if name == "genesis":
        weights = tables["features"].merge(pd.read_csv(f"{stem}_features.tsv", sep="\t"), on="feature")
        assert len(weights) > 150
        assert abs(weights.weight_x.corr(weights.weight_y)) >= 0.8


@pytest.fixture(scope="module")
def woven():
    """Blocks of thirty lines from Romans and from Revelation in turn."""
    sources = [book(title).split("\n") for title in ("Romans", "Revelation")]
    labels = [line // 30 % 2 for line in [*range(100), *range(115, 215), *range(230, 330)]]
    return [sources[label][line] for line, label in enumerate(labels)], labels


def test_a_true_partition_is_found_and_a_wrong_label_is_named(woven):
    verses, labels = woven
    given = [None, *(["Paul", "John"][label] for label in labels[1:])]
    given[38:52] = ["Paul"] * 14
    results = stichos.run_partition(verses, given, language="greek", grid__ngram=[1, 2], grid__window=[2, 4])
    assert results.summary["p_cyclic"] < 0.05 and results.summary["best"]["accuracy_whole"] > 0.9
    assert results.summary["unlabelled"] == 1
    assert results.tables["disagreements"].sort_values("verses").passage.iloc[-1] == "39–52"
    features = results.tables["features"].set_index("feature")
    assert (features.at["γαρ", "class"], features.at["και", "class"], features.at["γαρ", "stability"]) == (
        "Paul",
        "John",
        1,
    )
    assert features.share.sum() == pytest.approx(1)


def test_labels_in_a_series_or_a_file_go_by_reference_and_a_range_is_kept_to(woven, tmp_path):
    verses = {f"{1 + number // 100}:{1 + number % 100}": verse for number, verse in enumerate(woven[0])}
    labels = pd.Series(woven[1], list(verses), name="label").map({0: "A", 1: "B"})
    labels.rename_axis("ref").to_csv(path := tmp_path / "labels.csv")
    settings = {"language": "greek", "grid__ngram": [1], "grid__window": [2], "corpus__range": "2-3"}
    for way in ({"labels": labels[::-1]}, {"labels": labels.reset_index(drop=True)}, {"corpus__labels": path}):
        found = stichos.run_partition(pd.Series(verses), **way | settings).tables["assignments"]
        assert dict(zip(found.ref, found.label, strict=True)) == labels[100:].to_dict()


def test_verses_in_memory_lose_their_qere_as_a_file_does():
    verses = [f"ויאמר (הוצא) [היצא] {word}" for word in ["אתך", "משה"] for _ in range(15)]
    results = stichos.run_partition(verses, language="hebrew", grid__ngram=[1], grid__window=[1])
    assert list(results.tables["editions"].words) == [3 * len(verses)]


def test_a_text_without_labels_is_explored(woven):
    verses, labels = woven
    results = stichos.run_partition(verses, language="greek", grid__ngram=[1], grid__window=[1, 2, 4])
    assert results.summary["p_cyclic"] is None
    assert accuracy(results.tables["assignments"].consensus.to_numpy(), np.array(labels)) > 0.9
    assert "nothing is tested" in results.html()


@pytest.mark.parametrize("count", [3, 4])
def test_several_classes_against_plain_loops(count):
    random = np.random.default_rng(0)
    clusters, classes = random.integers(count, size=(2, 30)), random.integers(-1, count, 30)

    def best(labels):
        orders = np.array(list(permutations(range(count))))
        return max(
            np.mean([(order[cell][labels == c] == c).mean() for c in range(count)])
            for cell in clusters
            for order in orders
        )

    test = cyclic_test(clusters, classes, count)
    assert [test.observed, *test.null] == pytest.approx([best(np.roll(classes, shift)) for shift in range(30)])
    shuffled = np.where(classes < 0, -1, 0)
    shuffled[classes >= 0] = np.random.default_rng(1).permuted(classes[classes >= 0][None], axis=1)[0]
    assert permutation_test(clusters, classes, 1, np.random.default_rng(1), count).null == pytest.approx(
        [best(shuffled)]
    )


@pytest.mark.parametrize("longest_gram", [2000, 400], ids=["gram", "long text"])
def test_three_clusters_are_as_tight_as_scikit_learns(longest_gram, monkeypatch):
    monkeypatch.setattr(many_means, "LONGEST_GRAM", longest_gram)
    layer = load_document("sblgnt:62-Mk-morphgnt.txt", built_in_language("greek")).layers["lemma"]
    plain, points = plain_tfidf(layer, 1, 4), CompactNgrams(count_ngrams(layer, 1)).tfidf(4)
    whole = many_means.cluster_points(points, np.arange(30)[None], 3, 50, np.random.default_rng(0))[0]
    assert inertia(plain, whole) <= 1.003 * KMeans(3, n_init=50, random_state=0).fit(plain).inertia_


def test_three_sources_are_found_and_named():
    titles = ["Romans", "Revelation", "John"]
    sources = {title: iter(book(title).split("\n")) for title in titles}
    labels = [
        titles[block]
        for block, size in zip([0, 1, 2, 0, 2, 1, 0, 1, 2], [50, 90, 40, 70, 80, 30, 60, 55, 45], strict=True)
        for _ in range(size)
    ]
    verses = [next(sources[label]) for label in labels]
    results = stichos.run_partition(verses, labels, language="greek", grid__ngram=[1], grid__window=[2, 4, 6])
    assert results.summary["p_cyclic"] < 0.05 and results.summary["accuracy_consensus"] > 0.8
    assert results.summary["classes"] == results.summary["clusters"] == titles
    assert results.tables["features"].set_index("feature").at["γαρ", "class"] == "Romans"
    assert "A guess gets 33%" in results.html() and "better than chance" in results.html()


def test_clusters_that_are_not_the_labels_do_not_take_their_names(woven):
    """The labels are two halves, and the clusters two books. Only the first half has the word that is added."""
    verses = [f"{verse} ξενον" if number < 140 and number % 5 == 0 else verse for number, verse in enumerate(woven[0])]
    results = stichos.run_partition(
        verses, ["First"] * 140 + ["Second"] * 160, language="greek", grid__ngram=[1], grid__window=[2]
    )
    assert set(results.tables["features"]["class"]) == {"cluster 0", "cluster 1"}
    assert results.tables["marks"].query("label == 'First'").iloc[0][["feature", "count"]].tolist() == ["ξενον", 28]
    assert results.tables["disagreements"].empty
    assert results.summary["p_attainable"] < 0.01 < 0.04 < results.summary["p_nearly_right"]
    assert "decides nothing" in results.context["findings"][0]


def test_unlabelled_verses_can_be_left_out(woven):
    verses, labels = woven
    verses, labels = [*verses, *["αμην λεγω υμιν"] * 200], [*labels, *[None] * 200]
    kept, left_out = (
        stichos.run_partition(
            verses, labels, language="greek", grid__ngram=[1], grid__window=[3], corpus__labelled_only=only
        )
        for only in (False, True)
    )
    assert kept.summary["accuracy_best_whole"] < 0.6 < 0.9 < left_out.summary["accuracy_best_whole"]
    assert "corpus.labelled_only=true" in kept.html() and left_out.summary["verses"] == 300


def test_shuffled_verses_in_thirds_do_not_pass_though_their_p_is_low():
    lines, low = book("John").split("\n"), 0
    for seed in range(4):
        verses = np.random.default_rng(seed).choice(lines, 210, replace=False).tolist()
        results = stichos.run_partition(
            verses, np.repeat(list("ABC"), 70).tolist(), language="greek", grid__ngram=[2], grid__window=[6, 10]
        )
        assert not results.summary["passed"] and "decides nothing" in results.context["findings"][0]
        low += results.summary["p_cyclic"] < LEVEL
    assert low


@pytest.mark.parametrize(
    ("sizes", "expected"), [([50, 9], 1), ([30, 5, 30, 5], 2), ([7] * 12, 6), ([99, 1, 1, 99], 1 / (0.99**2 + 0.01**2))]
)
def test_short_blocks_among_long_ones_hardly_count(sizes, expected):
    classes = np.repeat(np.arange(len(sizes)) % 2, sizes)
    assert blocks_per_label(np.insert(classes, [0, 3], -1), 2) == pytest.approx(expected)


@pytest.mark.parametrize("verses", [20, 40, 41, 80, 81, 137])
def test_the_accuracy_said_to_be_needed_is_the_one_that_passes(verses):
    random = np.random.default_rng(verses)
    test = cyclic_test(random.integers(2, size=(3, verses)), random.integers(2, size=verses))
    assert replace(test, observed=test.critical).p >= LEVEL or test.critical == 1
    assert (replace(test, observed=test.critical + 1e-6).p < LEVEL) == (test.critical < 1) == (verses > 40)


def test_a_passage_ends_where_verses_were_left_out(woven):
    verses, labels = woven
    given = [*labels[:36], *[0] * 8, None, None, *[0] * 8, *labels[54:]]
    results = stichos.run_partition(
        verses, given, language="greek", grid__ngram=[1], grid__window=[3], corpus__labelled_only=True
    )
    assert {"37–44", "47–54"} <= set(results.tables["disagreements"].passage)
    assert "2 verses have none of these labels and were left out" in results.html()


@pytest.mark.parametrize(
    ("labels", "message"), [(None, "needs labels"), ([0] * 5 + [1] * 5 + [None] * 290, "Only 10 of the text's 300")]
)
def test_leaving_out_needs_enough_labels(woven, labels, message):
    with pytest.raises(StichosError, match=message):
        stichos.run_partition(woven[0], labels, language="greek", corpus__labelled_only=True)
