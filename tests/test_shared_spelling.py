"""What a study's files share that is not their authors': a site's footer, and an editor's spelling."""

import unicodedata

import pandas as pd
from support import book, books, config, greek_corpus, write_study

from stichos import run_study
from stichos.cli.inspect import inspect
from stichos.corpus.habits import spelling_warnings
from stichos.corpus.load import documents_from_texts
from stichos.parallel import Compute
from stichos.verification.study import run_study as run_corpus

FOOTER = "\n{} η ψηφιακή βιβλιοθήκη των αρχαίων\nόλα τα δικαιώματα διατηρούνται"


def adscript(text):
    return unicodedata.normalize("NFD", text).replace("\u0345", "ι")


def test_a_footer_is_dropped_in_a_study_and_by_its_model():
    sides = (["Romans", "Galatians"], ["John"], ["Titus"])
    texts = [{title: book(title, 600) + FOOTER.format(title[0] * 2 + "α") for title in side} for side in sides]
    corpus = greek_corpus(*texts).without_footers()
    assert [document.words for document in corpus.documents] == [600] * 4
    assert corpus.documents[0].dropped["a site's footer"] == 10
    model = run_corpus(corpus, config("model=delta", "seeds=1", "library=none").design, Compute(workers=1)).ensemble
    asked = documents_from_texts(list(texts[2].items()), corpus.language, "word")
    assert list(model.score(asked, Compute()).table.words) == [600]


def test_a_shared_amen_or_passage_is_no_footer():
    for ending, words in (("\nἀμήν", 1), ("\n" + book("Titus", 240), 240)):
        corpus = greek_corpus({"a": book("Romans", 60) + ending}, {"b": book("John", 60) + ending}, {})
        assert [document.words for document in corpus.without_footers().documents] == [60 + words] * 2


def test_a_spelling_that_follows_the_sides_is_named_with_examples():
    author, other = books(["Romans"], 3000), books(["John"], 3000)
    assert spelling_warnings(greek_corpus(author, other, {})) == []
    asked = {"Letter": adscript(book("Galatians"))}
    results = run_study(
        author, [adscript(other["John"])], asked, language="greek", model="delta", seeds=1, library=None
    )
    sides, questioned = results.context["findings"][:2]
    assert "than the other known texts: τω (" in sides and ") against τωι (" in sides
    assert "than Letter" in questioned
    assert sides in results.html()


def test_inspect_writes_out_what_was_read_and_what_was_not(tmp_path):
    study = write_study(tmp_path / "study", 240)
    (tmp_path / "study/questioned/Mark.txt").write_text("=Title\nMark 1:1 Ἀρχὴ τοῦ (sic)\nMark 1:2 Καθὼς", "utf-8")
    for _ in range(2):
        inspect(config(*study, f"out={tmp_path}/o"))
    assert len(list((tmp_path / "o/words").iterdir())) == 8
    assert (tmp_path / "o/words/8_Mark.txt").read_text("utf-8") == "Mark.1.1\tαρχη του\nMark.1.2\tκαθως\n"
    assert pd.read_csv(tmp_path / "o/dropped.csv").query("document == 'Mark'").to_numpy()[:, 1:].tolist() == [
        ["Mark.1.1", "lines above the first reference", "'=Title"],
        ["Mark.1.1", "another script", "sic"],
    ]
