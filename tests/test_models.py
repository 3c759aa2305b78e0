from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from support import NARRATIVES, PAUL, SMALL_VECTORS, books, config, greek_corpus

from stichos import storage
from stichos.cache import discard
from stichos.explore.stylo import write_table
from stichos.features.embedding.vectors import Vectors
from stichos.features.inputs import Inputs
from stichos.features.ngrams import count_ngrams
from stichos.features.segmentation import segment
from stichos.features.segments import Segments
from stichos.features.tfidf import inverse_frequencies, weighted
from stichos.models.bags import sum_bags, sum_bags_directly
from stichos.models.convolution import TimeConvolution
from stichos.models.delta import DeltaModel
from stichos.models.distances import distance_matrix, frequent_columns
from stichos.models.interface import balanced_accuracy, build_model, row_weights
from stichos.parallel import Compute, in_a_worker, prepare_workers
from stichos.settings import CONF
from stichos.validation.contrasts import make_contrasts
from stichos.validation.folds import make_fold
from stichos.verification.ensemble import load_ensemble
from stichos.verification.study import run_study

VARIANTS = [[f"model={path.stem}"] for path in sorted((CONF / "model").glob("*.yaml"))]
VARIANTS += [
    ["model=ngram", "model.function_words=true"],
    ["model=delta", "model.distance=wurzburg", "model.culling=50"],
]
ONE = Compute(workers=1)


@pytest.fixture(scope="module")
def corpus():
    return greek_corpus(books(PAUL, 4000), books(NARRATIVES, 4000), books(["Galatians", "Mark"], 2000))


def study_of(corpus, *overrides, compute=ONE, on_seed=None):
    study = run_study(corpus, config("seeds=2", *SMALL_VECTORS, *overrides).design, compute, on_seed=on_seed)
    discard(study.cache_entries)
    return study


def first_fold(corpus, design, texts=None):
    texts = texts or segment(corpus.documents, design.model)
    return make_fold(make_contrasts(corpus.members, [], texts, [])[0], texts, [], design, 0)


def with_random_vectors(segments):
    table = np.random.default_rng(0).normal(size=(len(segments.vocabulary), 8)).astype(np.float32)
    return Inputs(segments, Vectors(table, segments.tokens, 1.0, np.zeros(8, np.float32), np.ones(8, np.float32)))


@pytest.mark.parametrize("overrides", VARIANTS, ids=" ".join)
def test_every_model_learns_and_scores_alike_when_stored(corpus, overrides, tmp_path):
    study = study_of(corpus, *overrides, "embedding.epochs=40", "embedding.dimension=32")
    assert study.metrics["heldout_accuracy"] > 0.65
    scores = study.attribution.table.set_index("document").score
    assert scores["Galatians"] + 20 < scores["Mark"]
    storage.save(tmp_path / "model.npz", study.ensemble)
    again = load_ensemble(tmp_path / "model.npz").score([corpus.documents[-1], corpus.documents[0]], ONE).table
    assert again.score[0] == pytest.approx(scores["Mark"])
    assert (list(again.in_training), again.verdict[1]) == ([False, True], "undecided")


@pytest.mark.parametrize("overrides", VARIANTS, ids=" ".join)
def test_a_fit_is_the_same_whatever_the_held_out_rows_say(corpus, overrides):
    design = config(*overrides).design
    texts = segment(corpus.documents[:-2], design.model)
    corpus = replace(corpus, members=corpus.members[:-2])
    changed = texts.segments.tokens.copy()
    held_out = first_fold(corpus, design).held_out
    changed[held_out] = changed[0, :3].repeat(changed.shape[1])[::3]
    fits = []
    for segments in (texts.segments, Segments(texts.segments.vocabulary, changed)):
        fold = first_fold(corpus, design, replace(texts, segments=segments))
        inputs = with_random_vectors(segments).masked(fold.unmasked)
        fits.append(storage.digest(build_model(design.model, ONE).fit(inputs, fold.split)))
    assert fits[0] == fits[1]


def test_the_workers_import_lightning_without_its_metrics_libraries_and_keep_no_stand_in():
    prepare_workers(["stichos.models.worker_imports"], two := Compute(workers=2))
    loaded = in_a_worker(eval, ("list(__import__('sys').modules)",), two)
    assert "lightning" in loaded and "transformers" not in loaded
    assert in_a_worker(eval, ("__import__('scipy').signal.detrend([1, 3], type='constant')[0]",), two) == -1


def test_a_seeds_weights_depend_on_its_number_and_not_on_the_workers(corpus):
    prepare_workers(["stichos.models.worker_imports"], Compute(workers=2))
    # With no learning to speak of, the weights are the initial ones, so different folds cannot make them differ.
    for rate, apart in ((1e-3, 0), (1e-12, 0.01)):
        small = ["model=conv_bilstm", "model.epochs=1", "model.filters=8", f"model.learning_rate={rate}"]
        studies = [study_of(corpus, *small, compute=Compute(workers=n)) for n in ((1,) if apart else (1, 2))]
        weights = [
            [seed.weights.network["lstm.weight_ih_l0"] for seed in s.ensemble.classifiers[0].seeds] for s in studies
        ]
        np.testing.assert_array_equal(weights[0], weights[-1])
        assert np.abs(weights[0][0] - weights[0][1]).mean() > apart


def test_a_model_may_fit_many_seeds_at_once(corpus, monkeypatch):
    plain, sizes = study_of(corpus, "model=delta", "seeds=5"), []

    def fit_many(self, inputs, splits):
        sizes.append(len(splits))
        return iter([self.fit(inputs, split) for split in splits])

    monkeypatch.setattr(DeltaModel, "seeds_at_once", 3)
    monkeypatch.setattr(DeltaModel, "fit_many", fit_many)
    pd.testing.assert_frame_equal(study_of(corpus, "model=delta", "seeds=5").scores, plain.scores)
    assert sizes == [3, 2]


def test_the_table_of_scores_gives_every_figure(corpus):
    study = study_of(corpus, "model=ngram", "seeds=3")
    scores = study.scores
    assert not scores.duplicated(["seed", "document", "segment"]).any()
    assert list(scores.groupby(["held_out", "document"]).seed.nunique()) == [3, 3, 1, 1, 1, 1, 1, 1]
    by_document = scores.groupby(["document", "chunk"]).score.mean().groupby("document").mean()
    assert sorted(by_document) == pytest.approx(sorted(study.attribution.table.score))
    own, others = scores[scores.held_out].groupby("side").score.mean()
    assert study.metrics["heldout_accuracy"] == pytest.approx((100 - own + others) / 200)


def test_the_networks_options_train(corpus):
    options, seeds = ["model.convolutions=parallel", "model.pool_size=2", "model.filters=4", "model.epochs=2"], []
    bf16 = Compute(workers=1, precision="bf16")
    study = study_of(corpus, "protocol=paper", *options, compute=bf16, on_seed=seeds.append)
    assert [len(curve) for curve in seeds[0].curves.values()] == [2] * 4
    assert set(study.attribution.table.role) == {"questioned"}


def test_after_early_stopping_the_validation_accuracy_is_that_of_the_weights_kept(corpus):
    stopping = ["model.validation_split=0.3", "model.patience=3", "model.epochs=60", "model.learning_rate=0.003"]
    design = config("model=conv_bilstm", "model.filters=8", *stopping).design
    model, split = build_model(design.model, Compute(precision="float32")), first_fold(corpus, design).split
    inputs = with_random_vectors(segment(corpus.documents, design.model).segments)
    fit = model.fit(inputs, split)
    losses = fit.curves["validation_loss"]
    assert np.argmin(losses) == len(losses) - 4 < 56
    called_other = model.predict(fit.weights, inputs, split.validation) > 0
    assert fit.curves["validation_accuracy"][-1] == balanced_accuracy(split.labels[split.validation], called_other)


def test_many_candidates_get_fewer_seeds_unless_a_number_is_given():
    plain, given = (
        config("corpus=candidates", "corpus.path=x"),
        config("corpus=candidates", "corpus.path=x", "seeds=20"),
    )
    assert [one.with_seeds_for(count).design.seeds for one in (plain, given) for count in (20, 21)] == [20, 10, 20, 20]


def test_the_papers_protocol_has_table_6():
    paper = config("protocol=paper")
    table_6 = {
        "epochs": 10,
        "batch_size": 32,
        "lstm_units": 50,
        "kernel_sizes": (3, 9, 12),
        "pool_size": 1,
        "filters": 100,
    }
    table_6 |= {"dropout": 0.5, "learning_rate": 0.001, "validation_split": 0.3, "sequence_length": 25}
    assert (paper.seeds, {key: getattr(paper.model, key) for key in table_6}) == (20, table_6)


@given(st.integers(1, 30), st.integers(1, 13))
def test_the_transformed_convolution_is_the_plain_one(length, kernel):
    torch.manual_seed(0)
    layer, x = TimeConvolution(3, 4, kernel), torch.randn(length, 2, 3, requires_grad=True)
    results = [
        (y := way(x), *torch.autograd.grad(y.square().sum(), [x, layer.weight]))
        for way in (layer.by_transform, layer.by_unfolding, layer.directly)
    ]
    torch.testing.assert_close(results[:2], [results[2]] * 2, atol=1e-3, rtol=1e-4)


def test_ngram_features_are_scikit_learns(corpus):
    settings = config("model=ngram", "model.ngrams.min_count=1", "model.ngrams.characters=[2,3]").model
    segments = segment(corpus.documents[-1:], settings).segments
    rows = np.arange(len(segments))
    counts = count_ngrams(segments, settings.ngrams, None)
    ours = weighted(counts.tf, counts.idf(rows, counts.choose(rows)[1]))
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3)).build_analyzer()
    words = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2)).build_analyzer()
    plain = TfidfVectorizer(
        analyzer=lambda text: characters(text) + [f"word:{w}" for w in words(text)], sublinear_tf=True
    )
    theirs = plain.fit_transform(" ".join(segments.spelt(row)) for row in range(len(segments)))
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)


@pytest.mark.parametrize("repeats", ["null", 3])
def test_naive_bayes_on_all_the_counts_is_that_on_the_folds_own(corpus, repeats):
    design = config(f"model.max_repeats={repeats}", "model.ngrams.most=900", "model.epochs=1").design
    segments, fold = segment(corpus.documents[:-2], design.model).segments, first_fold(corpus, design)
    train, labels, inputs = fold.split.train, fold.split.labels[fold.split.train], with_random_vectors(segments)
    linear = build_model(design.model, ONE).fit(inputs, fold.split).weights.linear
    counts = count_ngrams(segments, design.model.ngrams, None)
    tf = counts.tf[:, counts.choose(train)[1]]
    points = weighted(tf, inverse_frequencies(tf[train]) * np.repeat([1, 2], 900)).toarray()
    sums = np.array([labels == 0, labels == 1]) * row_weights(fold.split, train, 0.5) @ points[train]
    own, others = sums / sums.sum(1)[:, None] * sums.sum(1).min() * 2 * min(labels.mean(), 1 - labels.mean()) + 0.1
    margins = linear.margins(inputs, fold.held_out, design.model.ngrams)
    np.testing.assert_allclose(margins, points[fold.held_out] @ np.log(others / own), atol=1e-4)


@given(st.lists(st.integers(0, 6), min_size=1, max_size=8))
def test_sums_of_bags_are_pytorchs(sizes):
    torch.manual_seed(0)
    table, edges = torch.randn(5, 3, requires_grad=True), torch.tensor(np.cumsum([0, *sizes]))
    items = torch.randint(5, [sum(sizes)]), torch.rand(sum(sizes))
    results = [
        (y := way(table, *items, edges), *torch.autograd.grad(y.square().sum(), table))
        for way in (sum_bags, sum_bags_directly)
    ]
    torch.testing.assert_close(*results)


@given(st.integers(1, 12), st.integers(1, 6))
def test_the_recurrent_path_reads_the_means_of_neighbouring_words(length, pool):
    torch.manual_seed(0)
    network = build_model(config(f"model.pool_size={pool}").model, ONE).network(3).eval()
    batch = {"vectors": torch.randn(length, 2, 3), "subwords": torch.randint(9, (2, length, 4), dtype=torch.int32)}
    words = batch["vectors"] @ network.projection.weight.T + network.subwords(batch["subwords"]).sum(2).transpose(0, 1)
    x = torch.stack([own.sum(0) / pool for own in words.split(pool)]) + network.projection.bias
    plain = network.head(torch.cat([network.lstm(x)[0].mean(0), x.mean(0)], 1))[:, 0]
    torch.testing.assert_close(network(batch), plain)


@pytest.mark.parametrize("kind", ["delta", "argamon", "eder", "wurzburg", "cosine", "minmax", "simple"])
def test_distances_are_stylos(reference, kind):
    frequencies = pd.read_csv(reference / "stylo/table_with_frequencies.txt", sep=" ")
    expected = pd.read_csv(reference / f"stylo/distance_{kind}.csv", index_col=0)
    np.testing.assert_allclose(distance_matrix(frequencies.to_numpy().T, kind), expected, atol=1e-9, rtol=0)


def test_the_frequency_table_is_written_as_stylo_writes_it(reference):
    path = reference / "stylo/table_with_frequencies.txt"
    assert write_table(pd.read_csv(path, sep=" ")) == path.read_text("utf-8")


def test_culling():
    counts = np.array([[9, 1, 2], [0, 1, 2], [0, 1, 0]])
    assert [frequent_columns(counts, 2, culling).tolist() for culling in (0, 50, 100)] == [[0, 2], [2, 1], [1]]


def test_a_gpu_would_not_round_to_tf32(monkeypatch):
    seen, forward = set(), torch.nn.LSTM.forward

    def watched(*arguments):
        seen.add((torch.is_grad_enabled(), torch.backends.cudnn.allow_tf32))
        return forward(*arguments)

    monkeypatch.setattr(torch.nn.LSTM, "forward", watched)
    settings = config(*SMALL_VECTORS, "seeds=1", "model.epochs=1", "library=none")
    run_study(greek_corpus(books(["Romans"], 600), books(["John"], 600), {}), settings.design, Compute(workers=1))
    assert seen == {(True, False), (False, False)}
