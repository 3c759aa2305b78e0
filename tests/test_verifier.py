"""The verifier of whole documents: its arithmetic, its library and its guards."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NARRATIVES, PAUL, ROOT, book, books, need

import stichos
from stichos import storage
from stichos.corpus.listing import library_entries
from stichos.corpus.load import documents_from_texts, load_document
from stichos.features.style import choose_features, count_style, is_first_occurrence
from stichos.settings import DATA
from stichos.text.language import built_in_language
from stichos.verification.calibration import cllr
from stichos.verification.impostors import Impostors
from stichos.verification.judging import judge_questioned
from stichos.verification.known_texts import KnownTexts
from stichos.verification.library import Library
from stichos.verification.names import may_be_same
from stichos.verification.space import Space, Works
from stichos.verification.verdict import TextChecks, verdict
from stichos.verification.verifier import Evidence, Grounds, HeldOut

QUICK = {"model": "delta", "seeds": 2, "compute__workers": 1}
GREEK = built_in_language("greek")


def study(*texts, language="greek", **settings):
    results = stichos.run_study(*texts, language=language, **QUICK | settings)
    return results.tables["attribution"].set_index("document"), " ".join(results.context["findings"]), results


def words_of(text):
    return documents_from_texts([("", text)], GREEK, "word")[0].layers["word"]


def another_edition(text, every=8):
    words = text.split()
    for place in np.flatnonzero(np.random.default_rng(0).random(len(words)) < 1 / every):
        words[place] += "α"
    return " ".join(words)


@pytest.fixture(scope="module")
def latin(mirror):
    def read(name, words=6000):
        path = mirror / f"cltk/lat_text_tesserae/texts/{name}.tess"
        return " ".join(" ".join(load_document(str(path), built_in_language("latin")).texts).split()[:words])

    return read


def test_the_inner_products_give_what_the_full_metric_gives():
    texts = [
        count_style(layer.vocabulary, layer.ids)
        for layer in map(words_of, books([*PAUL, *NARRATIVES, "Galatians"], 2000).values())
    ]
    writers = ["Paul"] * 3 + ["A", "A", "B"]
    features = choose_features(texts[:6], writers)[::12]
    space = Space(features, [Works.of(writers, writers, texts[:6], features)])
    found = Impostors(space, np.arange(3), np.arange(3, 6)).measure(space.place(texts[6]))

    def profile(text):
        return (text.on(features).sum(0) / text.blocks.sum() - space.mean) * space.scale

    def cosine(works, text, metric):
        mean = sum(work / (work @ metric @ work) ** 0.5 for work in works)
        return mean @ metric @ text / ((mean @ metric @ mean) * (text @ metric @ text)) ** 0.5

    points = np.array([profile(text) for text in texts])
    centre = (points[3:5].mean(0) + points[5]) / 2
    theirs = space.profiles[9:] - centre
    metric = np.linalg.inv(theirs.T @ theirs + 0.05 * np.eye(len(features)))
    assert found.distinctive == pytest.approx(cosine(points[:3] - centre, points[6] - centre, metric), abs=1e-4)
    points -= (points[:3].mean(0) + 2 * centre) / 3
    plain = [cosine(points[rows], points[6], np.eye(len(features))) for rows in ([0, 1, 2], [3, 4], [5])]
    assert (found.plain, found.plain_to_rival) == pytest.approx((plain[0], max(plain[1:])), abs=1e-4)


def test_a_short_text_is_as_far_within_the_range_as_a_long_one():
    romans = book("Romans").split()
    pieces = {f"{size} {n}": " ".join(romans[n : n + size]) for size in (500, 7000) for n in range(0, 7000, size)}
    table, *_ = study(books(["1 Corinthians", "2 Corinthians", "Galatians"]), (), pieces)
    assert table.own_range.filter(like="500 ").mean() == pytest.approx(table.own_range["7000 0"], abs=0.15)


def test_cllr():
    truth = np.array([True, False, False])
    assert [cllr(np.array(ratios), truth) for ratios in ([0, 0, 0], [9, -9, -9])] == pytest.approx([1, 0], abs=1e-6)
    assert cllr(np.log10([3, 1 / 7, 1]), truth) == pytest.approx((np.log2(4 / 3) + (np.log2(8 / 7) + 1) / 2) / 2)


EASY = HeldOut("work", "Y", "outsider", 0.1, False, -2, 2)
SOUND = Grounds(3, 3, True, False, [], [], [])
FOR, AGAINST = Evidence("author", 2, 1, True, "X", False, SOUND), Evidence("author", -2, 0, False, "X", True, SOUND)


@pytest.mark.parametrize(
    ("evidence", "changes", "expected"),
    [
        (FOR, {}, "author"),
        (AGAINST, {}, "other"),
        (replace(FOR, log10_lr=0.5), {}, "undecided"),
        (replace(FOR, within_range=False), {}, "undecided"),
        (replace(AGAINST, rival_is_nearer=False), {}, "undecided"),
        (FOR, {"a_rival_is_near": False}, "undecided"),
        (FOR, {"inseparable": ["Y"]}, "undecided"),
        (FOR, {"held_out": [replace(EASY, own_range=0.95), *[EASY] * 40]}, "undecided"),
        (FOR, {"held_out": [EASY] * 40}, "author"),
        (FOR, {"separate_rival_works": 1}, "undecided"),
        (AGAINST, {"separate_works": 1}, "undecided"),
        (AGAINST, {"may_be_him": ["X"]}, "undecided"),
        (AGAINST, {"sides_are_confused": True}, "undecided"),
    ],
)
def test_the_policy(evidence, changes, expected):
    answer, reason = verdict(TextChecks(), [replace(evidence, grounds=replace(SOUND, **changes))], 0.05)
    assert (answer, reason.count(". ")) == (expected, 1)


@pytest.mark.parametrize(("runner_up", "expected"), [(-0.1, "A"), (0.1, "undecided"), (2, "undecided")])
def test_a_candidate_is_named_only_with_the_odds_against_the_rest(runner_up, expected):
    evidence = [replace(FOR, candidate="A", log10_lr=3), replace(FOR, candidate="B", log10_lr=runner_up)]
    assert verdict(TextChecks(), evidence, 0.05)[0] == expected


@given(st.floats(-3, 3), st.floats(0.001, 0.49), st.floats(0.001, 0.49))
def test_a_lower_risk_only_withholds_verdicts(ratio, first, second):
    evidence = [replace(FOR if ratio > 0 else AGAINST, log10_lr=ratio)]
    strict, lax = (verdict(TextChecks(), evidence, risk)[0] for risk in sorted([first, second]))
    assert strict in (lax, "undecided")


@pytest.mark.parametrize(
    ("typed", "writer"),
    [
        *[(name, "Plato") for name in ("PLATO", "Platon", "Πλάτων", "Pseudo-Plato")],
        *[(name, "Aeschylus") for name in ("Aischylos", "Eschilo", "Αἰσχύλος")],
        *[(name, "Cicero") for name in ("M. Tullius Cicero", "Cicéron")],
        *[(name, "Vergil") for name in ("Virgil", "P. Vergilius Maro")],
        *[(name, "al-Ghazali") for name in ("Abū Ḥāmid al-Ġazālī", "ghazzali", "أبو حامد الغزالي")],
        ("IbnHazm", "Ibn Hazm"),
        ("Ibn ʿAbd al-Barr", "Ibn Abd al-Barr"),
        ("Thukydides", "Thucydides"),
        ("Ovidius", "Ovid"),
        ("Sueton", "Suetonius"),
    ],
)
def test_a_name_finds_its_writer_and_few_others(typed, writer):
    [names] = [
        own for own in (Library.built_in(name).other_names for name in ("greek", "latin", "arabic")) if writer in own
    ]
    found = [name for name, others in names.items() if any(may_be_same(typed, one) for one in [name, *others])]
    assert writer in found and len(found) <= 2


def test_the_libraries_are_small_and_are_what_their_sources_give(mirror):
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 15e6
    sys.path.append(str(ROOT / "scripts"))
    from build_library import SOURCES, library_text

    for language, rows in SOURCES.groupby("language"):
        library = Library.built_in(language)
        assert library.works.titles == list(rows.work) and library.credits
        for work in range(0, len(rows), 40):
            again = Library.of("", [library_text(rows.index[work])], library.features)
            assert storage.digest(again.works) == storage.digest(library.works.select(np.arange(len(rows)) == work))


def test_no_spurious_work_is_in_a_library(mirror):
    need((path := mirror.parent / "authorship/works.tsv").is_file(), "needs authorship/ beside STICHOS_MIRROR")
    works, sources = (pd.read_csv(file, sep="\t") for file in (path, ROOT / "scripts/library_sources.tsv"))
    assert set(works.status[works.path.isin(sources.path)]) == {"secure"}


def test_senecas_plays_without_outsiders_or_his_name(latin, tmp_path):
    plays = {
        name: latin(f"seneca.{name}")
        for name in ("agamemnon", "hercules_furens", "medea", "oedipus", "phaedra", "thyestes")
    }
    asked = {name: latin(f"seneca.{name}") for name in ("troades", "octavia")} | {
        "Lucan": latin("lucan.bellum_civile.part.1")
    }
    table, findings, results = study(
        {title: another_edition(text, 50) for title, text in plays.items()},
        (),
        asked,
        language="latin",
        track=True,
        tracking__dir=tmp_path,
    )
    assert table.verdict["troades"] == "author" != table.verdict["octavia"]
    assert table.log10_lr["Lucan"] < 0 and not table.nearest_rival[:3].isin(["Seneca the Younger"]).any()
    assert table.nearest_rival["Lucan"] != "Lucan"
    assert "Left out of the library: Seneca the Younger" in findings and "for Lucan: Lucan" in findings
    assert table.score.isna().all() and "No outsiders were given" in results.html()
    again = stichos.score_texts(results.summary["model_uri"], asked, tracking__dir=tmp_path).tables["attribution"]
    pd.testing.assert_frame_equal(
        again.set_index("document")[["verdict", "reason", "log10_lr"]], table[["verdict", "reason", "log10_lr"]][:3]
    )


def test_the_author_is_found_by_his_style_when_the_library_lacks_the_known_texts(latin):
    library = Library.built_in("latin")
    known = {n: latin(f"caesar.de_bello_gallico.part.{n}") for n in range(2, 7)}
    assert not any(
        library.writers_of(one) for one in documents_from_texts(list(known.items()), built_in_language("latin"), "word")
    )
    table, findings, _ = study(
        known, (), {n: latin(f"caesar.de_bello_gallico.part.{n}") for n in (7, 8)}, language="latin"
    )
    assert "Left out of the library: Caesar, because his style" in findings
    assert table.verdict["7"] == "author" != table.verdict["8"]


def test_another_edition_is_recognised_in_the_library(latin):
    text = another_edition(latin("cicero.orator", 9000).split(" ", 7000)[-1], every=5)
    [document] = documents_from_texts([("", text)], built_in_language("latin"), "word")
    assert Library.built_in("latin").writers_of(document) == ["Cicero"]


def test_ones_own_library(novels, tmp_path):
    for title in novels.keys() - {"Austen_Pride", "Austen_Sense"}:
        (tmp_path / f"{title}.txt").write_text(novels[title][:100_000], "utf-8")
    (tmp_path / "Anonymous_Novel.txt").write_text(novels["Austen_Pride"][:100_000], "utf-8")
    (tmp_path / "AUSTEN_Other.txt").write_text(novels["Austen_Sense"][400_000:500_000], "utf-8")
    known = {title: novels[title][:100_000] for title in ("Austen_Pride", "Austen_Sense")}
    asked = {"Hers": novels["Austen_Pride"][300_000:330_000], "Not hers": novels["CBronte_Jane"][300_000:330_000]}
    table, findings, _ = study(
        known, (), asked, language="english", library__path=tmp_path, corpus__author="Jane Austen"
    )
    assert list(table.verdict[:2]) == ["author", "other"] and table.nearest_rival["Not hers"] == "CBronte"
    assert "AUSTEN, because his name" in findings and "Anonymous, because he has the text" in findings
    table, findings, _ = study(known, (), asked, language="english")
    assert set(table.verdict) == {"undecided"} and "no rivals" in findings


def test_a_library_that_is_all_far_off_gives_nothing_to_the_author(latin, tmp_path):
    for name in ("caesar.de_bello_gallico.part.1", "celsus.de_medicina.part.1", "sallust.jugurtha"):
        (tmp_path / f"{name.replace('.', '_', 1)}.txt").write_text(latin(name), "utf-8")
    plays = {name: latin(f"seneca.{name}") for name in ("agamemnon", "medea", "oedipus")}
    prose = [latin("cicero.orator"), latin("sallust.catilina")]
    table, findings, _ = study(plays, prose, [latin("seneca.troades")], language="latin", library__path=tmp_path)
    assert table.log10_lr.iloc[0] > 0.6 and "author" not in set(table.verdict) and "No rival is near" in findings


@pytest.mark.parametrize(
    ("name", "author"),
    [
        ("Austen_Pride.txt", "Austen"),
        ("Jane Austen - Emma.docx", "Jane Austen"),
        ("Austen/novels/Emma_1.txt", "Austen"),
        ("silius_italicus.punica.tess", "silius_italicus"),
        ("0505Ghazali.Munqidh.JK1-ara1", "0505Ghazali"),
        ("Beowulf.txt", "Beowulf"),
    ],
)
def test_a_librarys_writers_are_read_from_its_files(tmp_path, name, author):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("text", "utf-8")
    assert [entry.author for entry in library_entries(tmp_path, (), [])] == [author]
    (tmp_path / "list.csv").write_text(f"My library\n\nFile;Author\n{name};\n{name};Given\n", "utf-16")
    assert [entry.author for entry in library_entries(tmp_path / "list.csv", (), [])][1:] == ["Given"]


def test_very_short_known_texts_are_read_together():
    words = book("Romans").split()
    table, *_ = study([" ".join(words[n : n + 230]) for n in range(0, 6900, 230)], (), books(["Galatians", "Mark"]))
    assert table.own_range["Galatians"] > table.own_range["Mark"] and table.verdict["Mark"] != "author"


def test_repeated_text_counts_once():
    once = book("Galatians", 600)
    assert is_first_occurrence(words_of(" ".join([once] * 12))).sum() == len(words_of(once))
    asked = {"Once": once, "Pasted": " ".join([once] * 12), "Refrain": " ".join([book("Philippians", 250)] * 12)}
    table, *_ = study(books(PAUL), books(NARRATIVES, 4000), asked)
    assert table.log10_lr["Pasted"] == table.log10_lr["Once"]
    assert table.reason["Refrain"].startswith("Too short")


@pytest.mark.parametrize("library", ["built_in", "none"])
def test_easy_outsiders_do_not_cancel_the_veto_of_a_near_one(library):
    easy = {
        f"{title} {n}": " ".join(book(title).split()[n * 1500 :][:1500])
        for title in [*NARRATIVES, "Mark", "Revelation"]
        for n in range(5)
    }
    author, asked = books(["Romans", "1 Corinthians", "Philippians"]), books(["Galatians"])
    assert study(author, easy, asked, library=library)[0].verdict["Galatians"] == "author"
    table, findings, _ = study(author, easy | books(["2 Corinthians"]), asked, library=library)
    assert table.verdict["Galatians"] == "undecided" and "2 Corinthians cannot be told from" in findings


def test_two_candidates_who_are_one_man_get_nothing_however_many_others_there_are():
    candidates = {"A": books(["Romans", "1 Corinthians"]), "B": books(["2 Corinthians", "Philippians"])}
    candidates |= {
        title: {f"{title} {n}": " ".join(book(title).split()[n * 4000 :][:4000]) for n in range(2)}
        for title in [*NARRATIVES, "Revelation"]
    }
    table, findings, _ = study((), (), books(["Galatians", "1 Thessalonians"]), candidates=candidates)
    assert not {"A", "B"} & set(table.verdict) and set(table.verdict[:2]) == {"undecided"}
    assert "B cannot be told from A" in findings


@pytest.mark.parametrize("edition", [str, str.lower])
def test_one_work_in_several_files_is_still_one_work(novels, edition):
    def files(title):
        return {f"{title} {n}": edition(novels[title][n * 40_000 :][:40_000]) for n in range(4)}

    asked = [novels[title][300_000:330_000] for title in ("Austen_Pride", "Austen_Sense")]
    table, findings, _ = study(files("Austen_Pride"), files("Austen_Sense"), asked, language="english")
    assert set(table.verdict) == {"undecided"} and "seem to be one work" in findings


def test_a_text_was_in_training_in_another_edition_or_in_part():
    known = KnownTexts.of(documents_from_texts(list(books(PAUL).items()), GREEK, "word"))
    texts = [
        another_edition(book("Romans", 2000)),
        f"{book('Romans', 900)} {book('Mark', 1100)}",
        f"{book('Romans', 200)} {book('Mark', 1800)}",
        book("Galatians"),
    ]
    found = [
        judge_questioned(one, None, known, 0.05).in_training
        for one in documents_from_texts(list(enumerate(texts)), GREEK, "word")
    ]
    assert found == [True, True, False, False]


def test_the_cluster_is_shown_only_under_the_papers_protocol():
    texts = books(PAUL, 1500), books(NARRATIVES, 1500), books(["Galatians", "Mark"], 1000)
    table, _, results = study(*texts)
    assert list(table.cluster[:2]) == ["author", "other"] and ">Cluster<" not in results.html()
    assert "<th>Cluster" in study(*texts, protocol="paper")[2].html()
