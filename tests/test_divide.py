"""Dividing a text among hands, and the direct test of labelled parts."""

import itertools
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pysblgnt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from support import BOOKS, ROOT, book, client, stichos, summary, table

from stichos import StichosError, divide_text, run_partition
from stichos.corpus.document import Layer
from stichos.corpus.load import documents_from_texts, load_document
from stichos.parallel import Compute
from stichos.partition.hands.blocks import Cutting
from stichos.partition.hands.discriminant import Discriminant
from stichos.partition.hands.single_works import ALL_FEATURES, LEVEL, SingleWorks, Work
from stichos.partition.hands.splits import posterior
from stichos.text.language import built_in_language

TINY_GRID = {"grid__ngram": 1, "grid__window": 2, "grid__starts": 3, "grid__permutations": 19, "compute__workers": 1}


def lines(title, first, last):
    """Of twelve words each."""
    return book(title).splitlines()[first:last]


def starts(results):
    return results.tables["sections"].first_ref.astype(int).tolist()[1:]


@pytest.fixture(scope="module")
def joined():
    return lines("John", 100, 350) + lines("Romans", 100, 350)


@pytest.fixture(scope="module")
def blocks(joined):
    [document] = documents_from_texts([("", "\n".join(joined))], built_in_language("greek"), "word")
    return Cutting.of(document.layers["word"]).blocks()


def test_the_predictions_are_those_of_scikit_learns_ridge_without_the_neighbours(blocks):
    labels = (np.arange(len(blocks.words)) // 50 % 2).astype(float)
    roots, middles = np.sqrt(blocks.words), blocks.words.cumsum() - blocks.words / 2
    profiles = blocks.profiles()
    rates = profiles / np.sqrt(np.square(profiles).sum(1).mean()) / roots[:, None]
    expected = np.zeros(len(labels))
    for start in range(0, 6000, 100):
        seen, asked = (middles < start - 300) | (middles >= start + 400), (middles >= start) & (middles < start + 100)
        ridge = Ridge(1).fit(rates[seen], labels[seen], blocks.words[seen])
        expected[asked] = ridge.predict(rates[asked]) - np.average(labels[seen], weights=blocks.words[seen])
    expected -= np.average(expected, weights=blocks.words)
    assert Discriminant.fit(blocks).matrix @ (roots * labels) / roots == pytest.approx(expected, abs=0.005)
    assert expected.std() > 0.05


def test_every_interval_at_once_is_each_by_itself(blocks):
    discriminant, cuts = Discriminant.fit(blocks), np.array([0, 40, 170, 300])
    fits, places = discriminant.interval_fits(cuts), np.arange(len(blocks.words))
    for first, last in itertools.combinations(range(4), 2):
        labels = (places >= cuts[first]) & (places < cuts[last])
        centred = np.sqrt(blocks.words) * (labels - np.average(labels, weights=blocks.words))
        predicted = discriminant.matrix @ centred
        assert fits[first, last] == pytest.approx(
            centred @ predicted / np.prod(np.linalg.norm([centred, predicted], axis=1)), abs=1e-4
        )


@given(st.lists(st.floats(-4, 4), min_size=1, max_size=7), st.floats(0.001, 0.5))
def test_the_posterior_is_the_sum_over_all_paths(evidence, switch):
    paths = np.array(list(itertools.product([0, 1], repeat=len(evidence))))
    chances = np.exp(paths @ evidence) * np.where(np.diff(paths), switch, 1 - switch).prod(1)
    assert posterior(np.array(evidence)[:, None], np.array([switch]))[:, 0] == pytest.approx(
        chances @ paths / chances.sum()
    )


@given(st.lists(st.sampled_from([0, 0, 1, 7, 15, 60, 900]), min_size=1, max_size=60), st.integers(0, 99))
def test_blocks_hold_every_word_and_tag_once_whatever_the_verses(sizes, seed):
    sizes, random = np.array([*sizes, 1000]), np.random.default_rng(seed)
    tags = random.permutation(sizes) + 1
    words, tagged = (
        Layer(list("abcdefghij"), random.integers(10, size=n.sum()), np.append(0, n.cumsum()))
        for n in (random.permutation(sizes), tags)
    )
    for layer, blocks in ((words, Cutting.of(words).blocks()), (tagged, Cutting.of(words).blocks(tagged))):
        assert blocks.words.min() > 0 and blocks.words.max() <= 33 and blocks.words.sum() == len(words)
        assert blocks.counts[:, :10].power(2).sum(0) == pytest.approx(np.bincount(layer.ids), rel=1e-4)


def test_a_join_is_found_with_its_doubt_and_its_marks(joined):
    results = divide_text("\n".join(joined), language="greek")
    sections, hands = results.tables["sections"], results.tables["assignments"]
    assert (results.summary["hands"], results.summary["passed"]) == (2, 1) and results.summary["p_value"] <= LEVEL
    assert abs(starts(results)[0] - 251) <= 8
    assert int(sections.earliest_ref[1]) <= 251 <= int(sections.latest_ref[1]) < int(sections.earliest_ref[1]) + 25
    assert sections.support[1] > 0.9 and np.isnan(sections.support[0])
    assert list(hands.ref) == [str(number) for number in range(1, 501)]
    assert list(hands.hand) == [1] * (starts(results)[0] - 1) + [2] * (501 - starts(results)[0])
    marks = results.tables["marks"].groupby("hand").head(8)
    assert {(1, "ιησους"), (2, "δια")} <= set(zip(marks.hand, marks.feature, strict=True))
    assert results.summary["survives_on_function_words"] == 1
    assert {"και", "δε"} <= set(results.context["function_words"]) and "ιησους" not in results.context["function_words"]
    assert "change of genre" in results.html() and "of the Greek library" in results.html()


@pytest.mark.parametrize("title", ["Mark", "Romans", "John"])
def test_a_single_work_has_one_hand(title):
    results = divide_text(lines(title, 0, 580), language="greek")
    assert results.summary["hands"] == 1 and results.summary["p_value"] > LEVEL
    assert results.tables["sections"][["first_ref", "last_ref", "hand"]].values.tolist() == [["1", "580", 1]]
    assert set(results.tables["assignments"].hand) == {1}


@pytest.mark.parametrize("title", ["Mark", "Romans"])
def test_a_passage_that_stands_twice_makes_no_hand(title):
    verses = lines(title, 0, 400) + lines(title, 100, 170) + lines(title, 400, 500)
    results = divide_text(verses, language="greek")
    assert results.summary["hands"] == 1 and "repeat an earlier passage" in results.html()
    labels = ["twice" if 100 <= place < 170 or 400 <= place < 470 else "once" for place in range(570)]
    assert run_partition(verses, labels, language="greek", **TINY_GRID).summary["p_direct"] > LEVEL


def test_hands_that_are_asked_for_are_not_called_evidence():
    results = divide_text(lines("Mark", 0, 400), language="greek", hands=3)
    assert set(results.tables["sections"].hand) == {1, 2, 3} and results.summary["passed"] == 0
    assert "does not show them" in results.html() and "as asked" in results.title


def test_an_insertion_is_found():
    results = divide_text(lines("Mark", 0, 200) + lines("Romans", 200, 325) + lines("Mark", 200, 460), language="greek")
    assert list(results.tables["sections"].hand) == [1, 2, 1]
    assert starts(results) == pytest.approx([201, 326], abs=10)


def test_three_hands_are_found():
    results = divide_text(
        lines("John", 300, 550) + lines("Romans", 0, 250) + lines("Revelation", 300, 550), language="greek"
    )
    assert list(results.tables["sections"].hand) == [1, 2, 3]
    assert starts(results) == pytest.approx([251, 501], abs=15)


def test_sources_that_alternate_are_found():
    sources, verses, truth = [iter(lines(title, 0, 600)) for title in ("Romans", "John")], [], []
    for run, size in enumerate([70, 40, 100, 90, 30, 60, 80, 110]):
        verses += itertools.islice(sources[run % 2], size)
        truth += [1 + run % 2] * size
    results = divide_text(verses, language="greek")
    assert results.summary["hands"] == 2 and (results.tables["assignments"].hand == truth).mean() > 0.95


def test_a_change_of_subject_alone_does_not_survive_on_function_words():
    random = np.random.default_rng(0)
    subjects = [[f"{stem}{letter}{ending}" for letter in "βγδκλμ" for ending in "αεηιουω"] for stem in ("ξαν", "ψορ")]
    verses = random.permutation(lines("Mark", 0, 400))
    verses = [f"{verse} {' '.join(random.choice(subjects[place >= 200], 1))}" for place, verse in enumerate(verses)]
    results = divide_text(verses, language="greek")
    assert results.summary["hands"] == 2 and results.summary["survives_on_function_words"] == 0
    assert "does not survive" in results.html()


def test_a_text_on_one_line_is_divided_inside_it(joined):
    results = divide_text(" ".join(joined), language="greek")
    sections, marks = results.tables["sections"], results.tables["marks"].groupby("hand").first()
    assert sections.passage[1] == f"1 (word {sections.first_word[1]:,})–1 (word 6,000)"
    assert marks.feature[1] == "ιησους" and "Ἰησοῦς" in results.context["verses"][marks.examples[1].split("; ")[0]]
    assert marks.per_1000[1] == pytest.approx(1000 * marks["count"][1] / sections.words[0])
    assert list(sections.first_ref) == ["1", "1"] and abs(sections.first_word[1] - 3001) < 100
    assert sections.opening[1] in " ".join(joined[240:260])


def test_verses_without_words_belong_to_a_section(joined):
    results = divide_text(["", *joined[:100], "", "12", *joined[100:], ""], language="greek")
    sections = results.tables["sections"]
    assert (sections.first_ref[0], sections.last_ref[1]) == ("1", "504")
    assert results.tables["assignments"].hand.is_monotonic_increasing


@pytest.mark.parametrize("layer", [None, "lemma", "pos", "morph"])
def test_every_layer_finds_the_join_of_two_tagged_books(tmp_path, layer):
    rows = [row for title in ("John", "Romans") for row in list(pysblgnt.morphgnt_rows(BOOKS[title]))[1000:3500]]
    keys = ["bcv", "ccat-pos", "ccat-parse", "text", "word", "norm", "lemma"]
    (tmp_path / "book.txt").write_text("\n".join(" ".join(row[key] for key in keys) for row in rows), "utf-8")
    sections = divide_text(str(tmp_path / "book.txt"), language="greek", layer=layer).tables["sections"]
    assert len(sections) == 2 and abs(sections.first_word[1] - 2501) < 150


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        (["και λογος"] * 499, {}, "998 words"),
        (["και λογος"] * 600, {"hands": 8}, "hands"),
        (["και λογος"] * 600, {"layer": "pos"}, "no 'pos' layer"),
        (["και λογος"] * 1000, {}, "repeats itself"),
        (lines("Mark", 0, 100), {"hands": 3}, "cannot be shared among 3"),
        (Path("missing.txt"), {}, "missing.txt"),
        ("missing.txt", {}, "no such"),
        (None, {}, "as a string"),
    ],
)
def test_what_cannot_be_divided_is_refused(text, settings, message):
    with pytest.raises(StichosError, match=message):
        divide_text(text, language="greek", **settings)


def test_words_that_never_recur_still_get_an_answer():
    words = np.random.default_rng(0).permutation(list(map("".join, itertools.product("αβγδεζηθικλ", repeat=3))))
    results = divide_text(" ".join(words), language="greek")
    assert results.summary["hands"] == 1 and results.summary["words"] == 11**3


def test_without_a_library_the_report_says_what_the_p_rests_on(joined):
    results = divide_text(joined, language="greek", library=None)
    assert results.summary["hands"] == 2 and results.summary["library"] == "all languages"
    assert "No library of this text's language" in results.context["prose"][-1]


def test_ones_own_library_calibrates_and_never_holds_the_text(tmp_path):
    for title in ("Luke", "Mark", "Acts", "John"):
        (tmp_path / f"{title}_Book.txt").write_text(book(title), "utf-8")
    settings = {"language": "greek", "library__path": tmp_path, "compute__workers": 1}
    results = divide_text(lines("John", 100, 350) + lines("Romans", 100, 350), **settings)
    assert results.summary["hands"] == 2 and results.summary["p_value"] == 1 / 24
    assert results.tables["splits"].p_needed[0] == LEVEL and "the p-values are rough" in results.context["prose"][-1]
    three = lines("John", 100, 350) + lines("Romans", 100, 350) + lines("Revelation", 300, 550)
    assert divide_text(three, hands=3, **settings).tables["splits"].p_needed[1] == 1 / 24  # no lower p can be had
    assert "from 3 single works of your library" in results.context["prose"][-1]
    assert "very text: John." in results.context["prose"][-1]
    (tmp_path / "Acts_Book.txt").unlink()
    (tmp_path / "Luke_Book.txt").unlink()
    with pytest.raises(StichosError, match=r"too small.*apart from the works of John"):
        divide_text(lines("John", 100, 200), **settings)


@pytest.mark.parametrize("words", [1400, 3000, 7000, 12000])
def test_the_level_holds_on_writers_who_are_left_out(words):
    works = SingleWorks.built_in()
    near, p = works.near(words), []
    for writer in np.unique(near.writers):
        own, others = near.select(near.writers == writer), works.without([writer])
        others = others.select(others.languages == own.languages[0])
        p += [
            others.p_values(one, size, ALL_FEATURES).min()
            for one, size in zip(own.strengths[:, 0], own.words, strict=True)
        ]
    assert 0.025 < np.mean(np.array(p) <= LEVEL) < 0.065


def test_the_shipped_strengths_are_what_the_code_gives_today(mirror):
    sys.path.insert(0, str(ROOT / "scripts"))
    from build_library import SOURCES, read

    shipped = SingleWorks.built_in()
    for place in SOURCES.groupby("language").head(1).index:
        fresh = SingleWorks.measure([Work("", "", read(place).layers["word"])], [2000], 2, Compute(workers=1))
        own = shipped.strengths[(shipped.works == place) & (shipped.words == 2000)]
        assert fresh.strengths[:, :, :2] == pytest.approx(own[:, :, :2], rel=0.02, abs=0.05)


def test_four_latin_authors_are_parted(mirror):
    names = ["caesar.de_bello_gallico.part.1", "plautus.amphitruo", "vergil.aeneid.part.1", "cicero.de_amicitia"]
    texts = [
        load_document(str(mirror / f"cltk/lat_text_tesserae/texts/{name}.tess"), built_in_language("latin"))
        for name in names
    ]
    words = [word for text in texts for word in text.layers["word"].tokens(500, 4000)]
    sections = divide_text(" ".join(words), language="latin", hands=4).tables["sections"]
    assert list(sections.hand) == [1, 2, 3, 4] and list(sections.first_word) == pytest.approx(
        [1, 3501, 7001, 10501], abs=150
    )


def test_interleaved_prophets_are_parted(mirror):
    hebrew, random, verses, truth = built_in_language("hebrew"), np.random.default_rng(1), [], []
    books = [load_document(str(mirror / f"openscriptures/morphhb/wlc/{name}.xml"), hebrew) for name in ("Jer", "Ezek")]
    sources = [iter(one.texts) for one in books]
    for run, size in enumerate(random.integers(1, 200, 16)):
        verses += (own := list(itertools.islice(sources[run % 2], size)))
        truth += [1 + run % 2] * len(own)
    assert (divide_text(verses, language="hebrew", hands=2).tables["assignments"].hand == truth).mean() > 0.95


def test_the_command_is_tracked_swept_and_run_again(tmp_path, joined):
    (tmp_path / "book.txt").write_text("\n".join(joined), "utf-8")
    (tmp_path / "labels.csv").write_text("ref,label\n1-250,=gospel\n251-500,letter\n")
    command = ["divide", "corpus.text=book.txt", "language=greek", "corpus.labels=labels.csv"]
    assert "Could start at" in stichos(*command, "-m", "hands=null,1", "out=o", cwd=tmp_path)
    assert list(table(tmp_path / "o", "settings").hands) == [2, 1]
    found = summary(tmp_path / "o/0")
    assert found["accuracy"] > 0.95 and table(tmp_path / "o/0", "agreement").label.str.startswith("=").sum() == 0
    mlflow = client(tmp_path)[0]
    assert mlflow.get_run(found["run_id"]).data.metrics["p_value"] == found["p_value"]
    assert "sections.csv" in {file.path for file in mlflow.list_artifacts(found["run_id"])}
    assert "unchanged" in stichos("rerun", found["run_id"], "out=again", cwd=tmp_path)
    pd.testing.assert_frame_equal(table(tmp_path / "again", "sections"), table(tmp_path / "o/0", "sections"))


def test_labels_have_no_part_in_a_division(tmp_path, joined):
    (tmp_path / "labels.csv").write_text("ref,label\n1-100,a\n101-300,b\n301-400,c\n")
    labelled = divide_text(joined, language="greek", corpus__labels=tmp_path / "labels.csv")
    assert labelled.tables["sections"].equals(divide_text(joined, language="greek").tables["sections"])
    assert labelled.tables["agreement"].hand_2.tolist() == pytest.approx([0, 0.25, 1], abs=0.04)


def test_the_direct_test_tells_two_writers_from_two_halves():
    verses = lines("John", 100, 500) + lines("Romans", 100, 300) + lines("Titus", 0, 30)
    labels = ["first"] * 200 + ["second"] * 200 + ["Paul"] * 200 + ["short"] * 30
    results = run_partition(verses, labels, language="greek", **TINY_GRID)
    pairs = {frozenset(row[1:3]): row for row in results.tables["differences"].itertuples()}
    assert not pairs[frozenset(["first", "second"])].differ and pairs[frozenset(["first", "second"])].p_value > 0.1
    for half in ("first", "second"):
        assert pairs[frozenset([half, "Paul"])].differ and pairs[frozenset([half, "Paul"])].p_function_words <= LEVEL
        assert pairs[frozenset([half, "short"])].differ is pd.NA
    assert results.summary["passed"] == 0 and results.summary["p_direct"] is None
    assert "differ more than contiguous parts" in results.html()
