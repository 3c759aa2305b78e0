"""Each reader on real files, against counts that are taken another way."""

import re
from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import pysblgnt
import pytest
from support import config

from stichos import read_text
from stichos.corpus.habits import spelling_warnings
from stichos.corpus.load import load_document
from stichos.corpus.members import Corpus, Member
from stichos.progress import SILENT
from stichos.text.language import built_in_language
from stichos.workflows.train import survey

GREEK, HEBREW, ARABIC = map(built_in_language, ["greek", "hebrew", "arabic"])


@pytest.mark.parametrize(("name", "verses"), [("Gen", 1533), ("Lev", 859), ("Ezra", 280)])
def test_osis(mirror, name, verses):
    path = mirror / f"openscriptures/morphhb/wlc/{name}.xml"
    source = re.sub(r"<note.*?</note>", "", path.read_text("utf-8"), flags=re.DOTALL)
    document = load_document(str(path), HEBREW)
    assert len(document.refs) == verses
    assert document.words == source.count("<w ")
    assert len(document.layers["morph"]) == sum(tag.count("/") + 1 for tag in re.findall(r'morph="(.*?)"', source))
    lemmas = document.layers["lemma"]
    assert not any(re.search(r"\d", lemmas.glosses[lemma]) for lemma in lemmas.vocabulary)


def test_a_range_of_a_book(mirror):
    document = load_document(str(mirror / "openscriptures/morphhb/wlc/Isa.xml"), HEBREW, "Isaiah 40-66")
    assert (document.refs[0], document.refs[-1], len(document.refs)) == ("Isa.40.1", "Isa.66.24", 525)
    assert document.layers["word"].tokens(0, 3) == ["נחמו", "נחמו", "עמי"]


def test_morphgnt_in_both_layouts(mirror):
    path = mirror / "morphgnt/sblgnt/69-Ga-morphgnt.txt"
    newer, older = load_document(str(path), GREEK), load_document("sblgnt:69-Ga-morphgnt.txt", GREEK)
    assert (len(newer.refs), newer.refs[-1]) == (len(older.refs), older.refs[-1]) == (149, "Gal.6.18")
    assert newer.words == len(path.read_text("utf-8").splitlines())
    assert older.layers["lemma"].tokens() == [row["lemma"] for row in pysblgnt.morphgnt_rows(9)]


def test_tei_and_tesserae_agree_on_the_persians(mirror):
    path = mirror / "dracor-org/greekdracor/tei/aeschylus-persians.xml"
    lines = ["".join(line.itertext()) for line in ElementTree.parse(path).iterfind(".//{*}body//{*}l")]
    tei = load_document(str(path), GREEK)
    unbroken = re.sub(r"[-‐]\s*\n", "", "\n".join(lines))
    assert tei.words == pytest.approx(sum(bool(re.search(r"\w", word)) for word in unbroken.split()), abs=5)
    tesserae = load_document(str(mirror / "cltk/grc_text_tesserae/texts/aeschylus.persians.tess"), GREEK)
    assert tesserae.refs[0] == "aesch. per. 1"
    common = Counter(tei.layers["word"].tokens()) & Counter(tesserae.layers["word"].tokens())
    assert common.total() > 0.99 * max(tei.words, tesserae.words)


def test_openiti(mirror):
    paths = list((mirror / "OpenITI/0525AH/data/0505Ghazali").rglob("*-ara1"))
    assert len(paths) >= 3
    for path in paths:
        body = path.read_text("utf-8").split("#META#Header#End#")[1]
        printed = re.findall(r"[\u0621-\u0652]+", re.sub(r"(?m)^### \|.*", "", body))
        expected = len(printed) - printed.count("و")
        assert load_document(str(path), ARABIC).words == pytest.approx(expected, abs=3)


def test_conllu_joins_multi_word_tokens(mirror):
    path = mirror / "UniversalDependencies/UD_Ancient_Hebrew-PTNK/hbo_ptnk-ud-dev.conllu"
    source, document = path.read_text("utf-8"), load_document(str(path), HEBREW)
    sentences = re.findall(r"(?m)^# text = (.*)", source)
    assert len(document.refs) == len(sentences)
    assert len(document.layers["pos"]) == len(re.findall(r"(?m)^\d+\t[^\t]*\t[^\t]*\t(?!PUNCT)", source))
    plain = [word for word in re.split(r"[\s־׃׀]+", " ".join(sentences)) if word not in ("", "פ", "ס")]
    assert document.words == pytest.approx(len(plain), abs=3)


def test_text_fabric(mirror):
    before = sorted((mirror / "bhsa-gen-exod-lev").iterdir())
    whole = load_document(str(mirror / "bhsa-gen-exod-lev"), HEBREW)
    assert (len(whole.refs), len(whole.layers["pdp"])) == (1533 + 1213 + 859, 69611)
    assert whole.refs[:1533] == load_document(str(mirror / "openscriptures/morphhb/wlc/Gen.xml"), HEBREW).refs
    assert sorted((mirror / "bhsa-gen-exod-lev").iterdir()) == before


@pytest.mark.parametrize(
    ("name", "counts", "last"),
    [
        ("moses", [3, 3, 6], "Job"),
        ("paul_aeschylus", [7, 19, 7], "Hebrews"),
        ("ghazali", [41, 9, 10], "Mishkat al-Anwar"),
    ],
)
def test_the_built_in_studies_are_the_papers(mirror, name, counts, last):
    corpus, problems = survey(config(f"corpus={name}"), SILENT)
    assert problems == []
    assert list(Counter(member.role for member in corpus.members).values()) == counts
    assert corpus.documents[-1].title == last
    assert corpus.credits


def test_a_play_is_cited_by_its_lines(mirror):
    plays = sorted((mirror / "dracor-org/greekdracor/tei").glob("*.xml"))
    for path in plays:
        lines = [int(re.fullmatch(r"(\d+)[a-z]?", ref)[1]) for ref in load_document(str(path), GREEK).refs]
        assert sum(after < before for before, after in pairwise(lines)) <= 5  # an editor moves a few
    assert load_document(str(plays[0]), GREEK, "1-3").words == 16


@pytest.mark.parametrize(
    ("name", "span", "opening", "dropped"),
    [
        ("lat/seneca.hercules_furens", None, "soror tonantis", "cast lists"),
        ("lat/ammianus.rerum_gestarum.part.14", "14.1", "post emensos", "summaries and headings"),
        ("grc/isaeus.speeches.part.1", None, "πολλη μεν", "summaries and headings"),
        ("lat/priscian.perihegesis", "1087", None, "lines that the file has twice"),
        ("lat/cicero.pro_scauro", "a", "maxime fuit", None),
        ("lat/boethius.consolatio_philosophiae.part.3", "3.P1-3.M2", "iam cantum", None),
    ],
)
def test_tesserae_gives_the_authors_words(mirror, name, span, opening, dropped):
    code, work = name.split("/")
    language = GREEK if code == "grc" else built_in_language("latin")
    document = load_document(str(mirror / f"cltk/{code}_text_tesserae/texts/{work}.tess"), language, span)
    assert opening in (None, " ".join(document.layers["word"].tokens(0, 2)))
    assert dropped in (None, *document.dropped)


@pytest.mark.parametrize(
    ("name", "language", "last"),
    [
        ("openscriptures/morphhb/wlc/Ruth.xml", "hebrew", "morph"),
        ("UniversalDependencies/UD_Ancient_Hebrew-PTNK/hbo_ptnk-ud-dev.conllu", "hebrew", "pos"),
        ("morphgnt/sblgnt/69-Ga-morphgnt.txt", "greek", "lemma"),
    ],
)
def test_each_word_has_its_own_tags(mirror, name, language, last):
    tags = read_text(mirror / name, language=language)[last]
    assert tags.notna().mean() > 0.99
    assert (
        "/".join(tags.dropna()).split("/")
        == load_document(str(mirror / name), built_in_language(language)).layers[last].tokens()
    )


def test_two_editions_of_caesar_are_told_by_their_spelling(mirror):
    latin, folder = built_in_language("latin"), mirror / "cltk/lat_text_tesserae/texts"
    books = {n: load_document(str(folder / f"caesar.de_bello_gallico.part.{n}.tess"), latin) for n in (1, 2, 6, 7)}

    def warnings(*sides):
        members = [Member(books[n], role) for role, own in zip(("author", "other"), sides, strict=True) for n in own]
        return " ".join(spelling_warnings(Corpus("", latin, members)))

    assert "haeduorum (13) against aeduorum (19)" in warnings([1, 2], [6, 7])
    assert warnings([1, 6], [2, 7]) == ""
