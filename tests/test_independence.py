"""A text's score depends on the known texts and the settings, and on nothing else."""

import json

import pandas as pd
import pytest
from support import NARRATIVES, PAUL, book, books, config

import stichos
from stichos.progress import SILENT
from stichos.workflows import train

SMALL = {"seeds": 3, "compute__workers": 1, "embedding__dimension": 16, "embedding__buckets": 2000, "language": "greek"}
SMALL |= {"embedding__epochs": 3, "model__epochs": 1}
AUTHOR, OTHER = books(PAUL, 1500), books(NARRATIVES, 1500)
QUOTING = " ".join([book("Titus"), *book("Romans").split()[500:700]])
ASKED = {"Galatians": book("Galatians"), "Quoting": QUOTING}


def table_of(results):
    return results.tables["attribution"].set_index("document").drop(columns=["cluster"])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    store = tmp_path_factory.mktemp("store")
    return stichos.run_study(AUTHOR, OTHER, ASKED, track=True, tracking__dir=store, **SMALL), store


def test_other_questioned_texts_change_no_score(study):
    alone = table_of(stichos.run_study(AUTHOR, OTHER, books(["Galatians", "Mark"], 2230), **SMALL)).drop("Mark")
    pd.testing.assert_frame_equal(alone, table_of(study[0]).drop("Quoting"))


def test_a_stored_model_gives_what_a_study_gives(study):
    results, store = study
    texts = {"Revelation": book("Revelation", 900), "Quoting": QUOTING}
    stored = table_of(stichos.score_texts(results.summary["model_uri"], texts, tracking__dir=store))
    fresh = table_of(stichos.run_study(AUTHOR, OTHER, texts, **SMALL))[:2]
    pd.testing.assert_frame_equal(stored.drop(columns="in_training"), fresh)


def test_the_order_of_the_known_texts_changes_only_the_order_of_the_rows(study):
    turned = table_of(stichos.run_study(*(dict(reversed(texts.items())) for texts in (AUTHOR, OTHER, ASKED)), **SMALL))
    assert list(turned.index) == ["Quoting", "Galatians", *PAUL[::-1], *NARRATIVES[::-1]]
    pd.testing.assert_frame_equal(turned.sort_index(), table_of(study[0]).sort_index())


def test_a_quotation_is_scored_by_seeds_that_did_not_train_on_its_source():
    settings = {"language": "greek", "model": "ngram", "seeds": 3, "compute__workers": 1}
    held_out = stichos.run_study(AUTHOR, OTHER | {"John": book("John", 1400)}, {"Copy": book("John", 1410)}, **settings)
    copy, source = (
        list(own.score)
        for _, own in held_out.tables["chunks"].query("document in ('Copy', 'John')").groupby("document")
    )
    assert copy == source != [100] * len(copy)
    assert table_of(held_out).verdict["Copy"] == "undecided"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.conllu", "NOUN", "VERB"),
        ("a.conllu", "\n\n1\t", "\n2\t"),
        ("list.csv", "Paul", "Saul"),
        ("list.csv", "Letters", "Epistles"),
    ],
    ids=["tags", "verse boundaries", "author", "work"],
)
def test_the_corpus_digest_notices(tmp_path, name, before, after):
    words = book("Romans", 300).split()
    (tmp_path / "a.conllu").write_text("".join(f"1\t{w}\t{w}\tNOUN\t_\t_\t0\troot\t_\t_\n\n" for w in words), "utf-8")
    (tmp_path / "b.txt").write_text(book("John", 300), "utf-8")
    (tmp_path / "list.csv").write_text("path,role,author,work\na.conllu,author,Paul,Letters\nb.txt,other,,\n", "utf-8")

    def fingerprints():
        study = ["corpus=folder", f"corpus.path={tmp_path}/list.csv", "language=greek", "model=ngram", "seeds=1"]
        train.run(config(*study, "tracking.enabled=false", f"out={tmp_path}/o", "overwrite=true"), SILENT)
        return json.loads((tmp_path / "o/config.json").read_bytes())["fingerprints"]

    first = fingerprints()
    (tmp_path / name).write_text((tmp_path / name).read_text("utf-8").replace(before, after, 1), "utf-8")
    assert [value == first[title] for title, value in fingerprints().items()] == [False, True, True]


def test_the_papers_protocol_mentions_no_controls():
    page = stichos.run_study(AUTHOR, OTHER, ASKED, protocol="paper", **SMALL).html()
    assert "A control is" not in page and "trained on the document" not in page
