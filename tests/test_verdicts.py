"""The default model and verdicts on real books, through the Python API."""

import pandas as pd
import pytest
from support import NARRATIVES, PAUL, book, books

import stichos
from stichos.text.language import built_in_language
from stichos.text.tokenise import words_of

QUICK = {"seeds": 4, "compute__workers": 1, "embedding__dimension": 32, "embedding__buckets": 5000}


def verdicts(results, role=None):
    table = results.tables["attribution"]
    return (table[table.role == role] if role else table).set_index("document").verdict.to_dict()


def english(text):
    return words_of(text, built_in_language("english"))


def opening(novels, title, words=15_000):
    return " ".join(novels[title].split()[:words])


def test_one_authors_letters_on_both_sides_decide_nothing():
    sides = books(["Romans", "2 Corinthians", "Philippians"]), books(["1 Corinthians", "1 Thessalonians"])
    assert set(verdicts(stichos.run_study(*sides, books(["Galatians"]), language="greek", **QUICK)).values()) == {
        "undecided"
    }


def test_one_authors_two_novels_decide_nothing_though_names_tell_them_apart(novels):
    later = " ".join(novels["Austen_Sense"].split()[50_000:55_000])
    results = stichos.run_study(
        [opening(novels, "Austen_Pride")], [opening(novels, "Austen_Sense")], [later], language="english", **QUICK
    )
    assert results.summary["heldout_accuracy"] > 0.7
    assert set(verdicts(results).values()) == {"undecided"}


@pytest.fixture(scope="module")
def pauline():
    genuine = books(["Galatians", "Philippians", "1 Thessalonians"])
    questioned = genuine | {"Short": book("Titus", 20), "Brief": book("Mark", 100), "Empty": ""}
    return stichos.run_study(books(PAUL), books(NARRATIVES, 6000), questioned, language="greek", **QUICK)


def test_when_all_questioned_books_are_the_authors_none_is_called_other(pauline):
    table = pauline.tables["attribution"][:3]
    assert set(table.verdict) == {"author"}
    controls = verdicts(pauline, "control")
    assert {controls[title] for title in PAUL} == {"author"}
    assert {controls[title] for title in NARRATIVES} - {"undecided"} == {"other"}


def test_short_texts_keep_their_rows(pauline):
    table = pauline.tables["attribution"].set_index("document").loc[["Short", "Brief", "Empty"]]
    assert list(table.score.notna()) == [False, True, False]
    assert set(table.verdict) == {"undecided"}
    assert table.reason.str.startswith("Too short").all()


def test_the_score_is_the_mean_of_the_chunks_and_evidence_is_in_the_original_spelling(pauline):
    row, chunks, evidence = (
        pauline.tables[name].query("document == 'Galatians'") for name in ("attribution", "chunks", "evidence")
    )
    assert chunks.score.mean() == pytest.approx(row.score.item())
    assert row.score_low.item() < row.score.item() < row.score_high.item()
    assert set(zip(evidence.kind, evidence.towards, strict=True)) == {
        (k, s) for k in ("word", "passage") for s in ("author", "other")
    }
    assert all(text in book("Galatians").replace("\n", " ") for text in evidence.text)


def test_a_planted_passage_is_located():
    host = book("Romans").split()
    planted = " ".join([*host[:3100], *book("Luke").split()[8000:9000], *host[3100:]])
    author = books(["1 Corinthians", "2 Corinthians", "Galatians"])
    sections = stichos.run_study(author, books(NARRATIVES, 5000), [planted], language="greek", **QUICK).tables[
        "sections"
    ]
    assert len(sections) == 3
    assert (sections.first_word[1], sections.last_word[1]) == pytest.approx((3100, 4100), abs=400)


def test_candidates(novels, tmp_path):
    known = {
        "Austen": ["Pride", "Sense"],
        "CBronte": ["Jane", "Professor"],
        "ABronte": ["Agnes", "Tenant"],
        "Sterne": ["Tristram"],
    }
    candidates = {
        name: {title: opening(novels, f"{name}_{title}", 60_000) for title in titles} for name, titles in known.items()
    }
    questioned = {
        "Sentimental": opening(novels, "Sterne_Sentimental"),
        "Wuthering": opening(novels, "EBronte_Wuthering"),
    }
    results = stichos.run_study(
        questioned=questioned,
        candidates=candidates,
        language="english",
        model="delta",
        model__distance="wurzburg",
        compute__workers=1,
        out=tmp_path,
    )
    table = results.tables["attribution"].set_index("document")
    assert table.nearest["Sentimental"] == "Sterne"
    assert table.verdict["Wuthering"] in ("other", "undecided")
    confusion = pd.read_csv(tmp_path / "confusion.csv", index_col=0)
    assert confusion.to_numpy().sum() == 7
    assert confusion[list(known)].to_numpy().sum() == sum(confusion.at[name, name] for name in known) >= 2
    slices = {
        name: [
            set(words[n : n + 2000]) for words in map(english, own.values()) for n in range(0, len(words) - 1999, 2000)
        ]
        for name, own in candidates.items()
    }
    own, rest = slices.pop("Austen"), [one for others in slices.values() for one in others]
    zeta = {
        w: sum(w in s for s in own) / len(own) - sum(w in s for s in rest) / len(rest) for w in set().union(*own, *rest)
    }
    listed, ranked = results.tables["zeta"].query("candidate == 'Austen'"), sorted(zeta.values())
    assert list(listed.zeta) == pytest.approx([zeta[word] for word in listed.word], abs=1e-5)
    assert list(listed.zeta) == pytest.approx(ranked[:-16:-1] + ranked[:15], abs=1e-5)
    assert list(listed.use) == ["preferred"] * 15 + ["avoided"] * 15
    assert {"dendrogram.svg", "pca.png", "zeta-1.svg"} <= {path.name for path in (tmp_path / "figures").iterdir()}


def test_delta_on_whole_novels_is_close_to_stylos(novels, reference):
    expected = pd.read_csv(reference / "stylo/distance_delta.csv", index_col=0)
    # stylo splits words at apostrophes, so the two tables differ a little.
    pd.testing.assert_frame_equal(stichos.delta_distances(novels, language="english"), expected, rtol=0.1)


def test_a_text_in_another_language_gets_no_verdict():
    foreign = "In the beginning was the word, and the word was with God. " * 50
    results = stichos.run_study(books(PAUL, 2000), books(NARRATIVES, 2000), [foreign], model="ngram", **QUICK)
    row = results.tables["attribution"].iloc[0]
    assert (row.verdict, "Check its language" in row.reason) == ("undecided", True)
