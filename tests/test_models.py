import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from support import NARRATIVES, PAUL, SMALL_VECTORS, books, config, greek_corpus

from stichos.attribution.ensemble import Ensemble
from stichos.attribution.segments import cut
from stichos.attribution.study import run_study
from stichos.cache import discard
from stichos.models.convolution import TimeConvolution
from stichos.models.distances import distance_matrix, frequent_columns
from stichos.models.ngrams import as_matrix, choose_ngrams, count_ngrams
from stichos.parallel import Compute
from stichos.report.study import stylo_table
from stichos.settings import CONF
from stichos.text.tfidf import inverse_frequencies, weighted

VARIANTS = [[f"model={path.stem}"] for path in sorted((CONF / "model").glob("*.yaml"))]
VARIANTS += [
    ["model=ngram", "model.function_words=true"],
    ["model=delta", "model.distance=wurzburg", "model.culling=50"],
]
ONE = Compute(workers=1)


@pytest.fixture(scope="module")
def corpus():
    return greek_corpus(books(PAUL, 4000), books(NARRATIVES, 4000), books(["Galatians", "Mark"], 2000))


def study_of(corpus, *overrides, compute=ONE):
    study = run_study(corpus, config("seeds=2", *SMALL_VECTORS, *overrides).design, compute)
    discard(study.work)
    return study


@pytest.mark.parametrize("overrides", VARIANTS, ids=" ".join)
def test_every_model_learns_and_scores_alike_when_stored(corpus, overrides, tmp_path):
    study = study_of(corpus, *overrides, "embedding.epochs=40", "embedding.dimension=32")
    assert study.metrics["heldout_accuracy"] > 0.65
    scores = study.attribution.table.set_index("document").score
    assert scores["Galatians"] + 20 < scores["Mark"]
    study.ensemble.save(tmp_path / "model.npz")
    again = Ensemble.load(tmp_path / "model.npz").score([corpus.documents[-1], corpus.documents[0]], ONE).table
    assert again.score[0] == pytest.approx(scores["Mark"])
    assert (list(again.in_training), again.verdict[1]) == ([False, True], "undecided")


def test_a_seed_depends_on_its_number_and_not_on_the_workers(corpus):
    small = ["model=conv_bilstm", "model.epochs=1", "model.filters=8"]
    weights = [
        [
            seed["network"]["lstm.weight_ih_l0"]
            for seed in study_of(corpus, *small, compute=Compute(workers=n)).ensemble.verifiers[0].weights
        ]
        for n in (1, 2)
    ]
    np.testing.assert_array_equal(*weights)
    assert not np.array_equal(*weights[0])


def test_the_networks_options_train(corpus):
    options = ["model.convolutions=parallel", "model.pool_size=2", "model.filters=4", "model.epochs=2"]
    study = study_of(corpus, "protocol=paper", *options, compute=Compute(workers=1, precision="bf16"))
    assert [len(curve) for curve in study.seeds[0].curves.values()] == [2] * 4
    assert set(study.attribution.table.role) == {"questioned"}
    stopping = ["model.validation_split=0.3", "model.patience=1", "model.epochs=60", "model.learning_rate=0.05"]
    losses = study_of(corpus, *stopping).seeds[0].curves["validation_loss"]
    assert np.argmin(losses) == len(losses) - 2 < 58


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
        for way in (layer.by_transform, layer.directly)
    ]
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-4)


def test_ngram_features_are_scikit_learns(corpus):
    settings = config("model=ngram", "model.ngrams.min_count=1", "model.ngrams.characters=[2,3]").model
    segments = cut(corpus.documents[-1:], settings).segments
    counts = as_matrix(count_ngrams(choose_ngrams(segments, settings.ngrams), segments, settings.ngrams))
    ours = weighted(counts, inverse_frequencies(counts))
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 3)).build_analyzer()
    words = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2)).build_analyzer()
    plain = TfidfVectorizer(
        analyzer=lambda text: characters(text) + [f"word:{w}" for w in words(text)], sublinear_tf=True
    )
    theirs = plain.fit_transform(" ".join(segments.spelt(row)) for row in range(len(segments)))
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-5)


@pytest.mark.parametrize("kind", ["delta", "argamon", "eder", "wurzburg", "cosine", "minmax", "simple"])
def test_distances_are_stylos(reference, kind):
    frequencies = pd.read_csv(reference / "stylo/table_with_frequencies.txt", sep=" ")
    expected = pd.read_csv(reference / f"stylo/distance_{kind}.csv", index_col=0)
    np.testing.assert_allclose(distance_matrix(frequencies.to_numpy().T, kind), expected, atol=1e-9, rtol=0)


def test_the_frequency_table_is_written_as_stylo_writes_it(reference):
    path = reference / "stylo/table_with_frequencies.txt"
    assert stylo_table(pd.read_csv(path, sep=" ")) == path.read_text("utf-8")


def test_culling():
    counts = np.array([[9, 1, 2], [0, 1, 2], [0, 1, 0]])
    assert [frequent_columns(counts, 2, culling).tolist() for culling in (0, 50, 100)] == [[0, 2], [2, 1], [1]]
