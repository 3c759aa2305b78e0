import gzip
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model
from sklearn.preprocessing import normalize
from support import SMALL_VECTORS, book, config

from stichos.corpus.load import documents_from_texts
from stichos.errors import StichosError
from stichos.features.embedding.contextual import pin, with_best_spelling
from stichos.features.embedding.learning import learn_embedding
from stichos.features.embedding.pretrained import aravec_spelling
from stichos.features.segmentation import segment
from stichos.features.segments import Segments
from stichos.parallel import Compute
from stichos.progress import SILENT
from stichos.text.language import built_in_language
from stichos.text.tokenise import number, words_of
from stichos.workflows.composing import literal

GREEK = built_in_language("greek")


def segments_of(words, length):
    vocabulary, ids = number(words[: len(words) // length * length])
    return Segments(vocabulary, ids.reshape(-1, length))


def learnt(segments, *overrides, language=GREEK, **compute):
    return learn_embedding(config(*overrides).embedding, segments, None, language, Compute(**compute), SILENT)


def vectors(inputs):
    return np.asarray(inputs.open_table()[inputs.rows.ravel()], np.float32)


def test_trained_vectors_are_gensims_for_seen_and_unseen_words_and_repeat(tmp_path, monkeypatch):
    words = words_of(book("Galatians", 1000), GREEK)
    state, inputs = learnt(segments_of(words, 25), "embedding=fasttext", *SMALL_VECTORS)
    options = {"min_count": 3, "min_n": 3, "max_n": 5, "bucket": 2000, "workers": 1, "seed": 0}
    plain = FastText([words], sg=1, vector_size=16, epochs=3, **options).wv
    asked = ["και", "παυλος", "αγνωστοτατος"]
    np.testing.assert_allclose(
        vectors(state.vectors(segments_of(asked, 3), Compute(), SILENT)), plain[asked], atol=1e-4
    )
    monkeypatch.setenv("STICHOS_CACHE", str(tmp_path))
    again = learnt(segments_of(words, 25), "embedding=fasttext", *SMALL_VECTORS)[1]
    np.testing.assert_array_equal(vectors(again), vectors(inputs))


def test_counted_vectors_are_the_svd_of_plainly_counted_ppmi():
    words = words_of(book("Galatians", 1000), GREEK)
    state, _ = learnt(segments_of(words, 25), "embedding.dimension=4", "embedding.epochs=60", "embedding.window=2")
    words = words[: len(words) // 25 * 25]

    def parts(word):
        return [(word,), *(f" {word} "[n : n + size] for size in (3, 4, 5) for n in range(len(word) + 3 - size))]

    totals, frequencies = Counter(part for word in words for part in parts(word)), Counter(words)
    near = Counter()
    for first, second in product(range(len(words)), repeat=2):
        if 0 < (gap := abs(first - second)) <= 2 and frequencies[words[second]] >= 5:
            for part in parts(words[first]):
                near[str(part), words[second]] += (totals[part] >= 5) / gap
    counts = pd.Series(near).unstack(fill_value=0)
    counts = counts[counts.any(axis=1)]
    usual = counts.sum() ** 0.75 / (counts.sum() ** 0.75).sum()
    ppmi = np.log((counts.div(counts.sum(axis=1), axis=0) / usual).clip(lower=1))
    left, values, _ = np.linalg.svd(normalize(ppmi), full_matrices=False)
    rows = pd.DataFrame(left[:, :4] * values[:4], counts.index)
    asked = ["και", "παυλος", "αγνωστοτατος", "θεου", "ψψψ"]
    plain = normalize([rows.reindex(map(str, parts(word))).sum() for word in asked])
    ours = vectors(state.vectors(segments_of(asked, 5), Compute(), SILENT))
    np.testing.assert_allclose(ours @ ours.T, plain @ plain.T, atol=5e-3)
    assert not ours[-1].any()


@pytest.mark.parametrize("words", [["a"], ["a", "b"], ["a"] * 50, [*"abcdefgh"] * 500])
@pytest.mark.parametrize("budget", [1, 1000])
def test_any_words_get_counted_vectors(words, budget):
    assert np.isfinite(vectors(learnt(segments_of(words, 1), f"embedding.word_budget={budget}")[1])).all()


@pytest.mark.parametrize("setting", ["protocol=paper", "model=conv_bilstm"])
def test_the_papers_network_reads_fasttext_unless_told_otherwise(setting):
    assert config(setting).embedding == config("embedding=fasttext").embedding
    assert config(setting, "embedding=ppmi").embedding == config().embedding


@pytest.mark.parametrize("name", ["a.vec", "a.vec.gz", "a.bin", "a.model", "vectors.model", "aravec_2"])
def test_static_vectors_are_found_under_their_normalised_spelling(tmp_path, name):
    model = Word2Vec([["Λόγος", "Λόγος", "λογος", "θεός"]], vector_size=4, min_count=1)
    if not name.endswith((".vec", ".gz", ".bin")):
        (model.wv if name == "vectors.model" else model).save(str(tmp_path / name))
    else:
        model.wv.save_word2vec_format(str(tmp_path / name), binary=name == "a.bin")
    settings = ["embedding=word2vec", f"embedding.path={literal(str(tmp_path / name))}"]
    state, inputs = learnt(segments_of(["λογος", "φως"], 2), *settings)
    np.testing.assert_allclose(vectors(inputs), [model.wv["Λόγος"], [0] * 4], atol=1e-3)
    assert inputs.coverage == 0.5
    assert state.vectors(segments_of(["θεος"], 1), Compute(), SILENT).coverage == 1
    assert state.vectors(segments_of(["φως"], 1), Compute(), SILENT).coverage == 0  # only known texts are refused
    with pytest.raises(StichosError, match="knows only 0%"):
        learnt(segments_of(["φως", "ζωη"], 2), *settings)


def test_a_fasttext_binary_gives_unknown_words_their_subword_vectors(tmp_path):
    model = FastText([["λόγος", "θεός"] * 9], vector_size=4, min_count=1, bucket=100)
    save_facebook_model(model, str(tmp_path / "a.bin"))
    _, inputs = learnt(
        segments_of(["λογος", "φως"], 2), "embedding=fasttext_pretrained", f"embedding.path={tmp_path}/a.bin"
    )
    np.testing.assert_allclose(vectors(inputs), model.wv[["λόγος", "φως"]], atol=1e-3)


def test_aravec_has_its_own_spelling(tmp_path):
    assert aravec_spelling("مدرسةةة") == "مدرسهه"
    model = Word2Vec([["مدرسه", "داود"]], vector_size=4, min_count=1)
    model.save(str(tmp_path / "a.mdl"))
    arabic = built_in_language("arabic")
    _, inputs = learnt(
        segments_of(["مدرسة", "داوود"], 2), "embedding=aravec", f"embedding.path={tmp_path}/a.mdl", language=arabic
    )
    np.testing.assert_allclose(vectors(inputs), model.wv[["مدرسه", "داود"]], atol=1e-3)


def test_a_file_that_is_not_vectors_is_refused(tmp_path):
    (tmp_path / "a.vec.gz").write_bytes(gzip.compress("λογος one two".encode()))
    with pytest.raises(StichosError, match="cannot be read as word vectors"):
        learnt(segments_of(["λογος"], 1), "embedding=word2vec", f"embedding.path={tmp_path}/a.vec.gz")


@pytest.mark.parametrize("name", ["google-bert/bert-base-multilingual-cased", "distilbert/distilgpt2"])
def test_contextual_vectors_are_the_mean_of_each_words_pieces(name):
    from transformers import AutoModel, AutoTokenizer

    segments = segments_of(("an unremarkable antiquarian said that " * 6).split(), 6)
    settings = ["embedding=transformer", f"embedding.model={name}"]
    state, inputs = learnt(segments, *settings, precision="bf16")
    assert len(state.encoder.revision) == 40
    assert isinstance(inputs.open_table(), np.memmap)
    tokeniser, model = AutoTokenizer.from_pretrained(name, add_prefix_space=True), AutoModel.from_pretrained(name)
    plain = []
    for row in range(len(segments)):
        pieces = tokeniser(segments.spelt(row), is_split_into_words=True, return_tensors="pt")
        with torch.no_grad():
            states = model(**pieces).last_hidden_state[0].numpy()
        plain += [states[[owner == word for owner in pieces.word_ids()]].mean(0) for word in range(6)]
    # One cache serves both precisions, and must not mix them up.
    coarse, exact = (
        (np.linalg.norm(vectors(own) - plain, axis=1) / np.linalg.norm(plain, axis=1)).max()
        for own in (inputs, learnt(segments, *settings, precision="float32", device="cpu")[1])
    )
    assert exact < 0.001 < coarse < 0.1
    np.testing.assert_array_equal(vectors(state.vectors(segments, Compute(), SILENT)), vectors(inputs))
    if not torch.cuda.is_available():
        with pytest.raises(StichosError, match="finds no GPU"):
            learnt(segments, *settings, device="cuda")


def chosen(name, text, language):
    language, settings = built_in_language(language), config("embedding=transformer", f"embedding.model={name}")
    segments = segment(documents_from_texts([("", text)], language, "word"), settings.model, language).segments
    model = with_best_spelling(pin(settings.embedding, Compute()), segments)
    return " ".join(model.spelt(segments).spelt(0)[:4]), model.coverage(segments)


def test_a_transformer_gets_the_spelling_that_it_knows_and_must_know_the_language():
    english = "In London, Mr. Darcy's café was shut, and nobody in the town had been told why it was so. " * 9
    assert chosen("distilbert/distilgpt2", english, "english") == ("In London Mr Darcy's", pytest.approx(0.9, abs=0.1))
    assert chosen("distilbert/distilbert-base-uncased", english, "english")[0] == "in london mr darcy's"
    words, coverage = chosen("google-bert/bert-base-multilingual-cased", book("John", 2000), "greek")
    assert (words, coverage > 0.3) == ("Εν αρχή ήν ο", True)
    for name in ("distilbert/distilgpt2", "distilbert/distilbert-base-uncased"):
        assert chosen(name, book("John", 2000), "greek")[1] < 0.1
    assert not config("embedding=mbert", "protocol=paper").design.reads_printed_words
