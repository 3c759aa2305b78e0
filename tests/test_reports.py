"""What a report gives for publishing, and what it keeps of the texts."""

import io
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
import yaml
from fontTools.ttLib import TTFont
from lxml import etree
from matplotlib.figure import Figure
from pdfminer.high_level import extract_text
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1
from PIL import Image
from support import NARRATIVES, PAUL, ROOT, book, books, quotations, stichos

import stichos as api
from stichos.parallel import Compute
from stichos.report.images import render, render_all
from stichos.report.references import resolve
from stichos.verification.agreement import compare_settings

QUICK = {"language": "greek", "model": "ngram", "seeds": 2, "compute__workers": 1}
JOINED = [*book("John", 2400).splitlines(), *book("Romans", 2400).splitlines()]
VERSES = {f"{number // 25 + 1}:{number % 25 + 1}": line for number, line in enumerate(JOINED)}
LABELS = ["J"] * 170 + ["P"] * 230


def study(**settings):
    asked = {"Mixed": book("Galatians", 1200) + "\n" + book("John", 1200)}
    return api.run_study(books(PAUL, 1500), books(NARRATIVES, 1500), asked, **QUICK | settings)


JOBS = {
    "study": study,
    "division": lambda **settings: api.divide_text(VERSES, language="greek", **settings),
    "partition": lambda **settings: api.run_partition(VERSES, LABELS, language="greek", **PHRASES | settings),
    "exploration": lambda **settings: api.explore_texts(books(PAUL, 900), language="greek", ngram=4, **settings),
}
PHRASES = {"grid__ngram": [4], "grid__window": [20]}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return study(out=folder, corpus__author="Paul", report__edition="Holmes <2010>", risk=0.02, seed=7), folder


@pytest.mark.parametrize("kind", JOBS)
def test_without_texts_no_file_quotes_them(kind, tmp_path):
    whole = JOBS[kind]()
    (tmp_path / "report.html").write_text(whole.html(), "utf-8")
    assert quotations(tmp_path) and "This page holds your texts" in whole.html()
    bare = JOBS[kind](out=tmp_path / "bare", report__texts=False)
    assert quotations(tmp_path / "bare") == []
    assert "were left out of this page" in bare.html() and 'href="#reader"' not in bare.html()
    with pytest.raises(api.StichosError, match="another run"):
        JOBS[kind](out=tmp_path / "bare")
    assert (bare.answer, bare.methods) == (whole.answer, whole.methods)


@pytest.mark.parametrize("style", [{}, {"savefig.transparent": True}])
def test_workers_draw_the_figures_that_the_command_would(results, style, monkeypatch):
    for key, value in style.items():
        monkeypatch.setitem(matplotlib.rcParams, key, value)
    figures = dict(list(results[0].figures.items())[:3])
    drawn = render_all(figures, Compute(workers=2))
    assert len(drawn) > 8
    assert [key for key in drawn if drawn[key] != render(figures[key[0]], key[1])] == []


def test_the_methods_follow_the_settings_and_each_citation_has_its_reference(results):
    found, folder = results
    for words in ("3 texts by Paul (4,5", "a ratio of 10", "logistic regression", "2 times, with seeds from 7"):
        assert words in found.methods
    assert "vectors" not in found.methods and "[@" not in (folder / "methods.txt").read_text("utf-8")
    bibtex = (folder / "references.bib").read_text("utf-8")
    assert re.findall(r"(?m)^@\w+\{(\w+),", bibtex) == ["avros", "koppel2014", "stichos"]
    assert bibtex.count("{") == bibtex.count("}") and "author = {Koppel, M. and Winter, Y.}" in bibtex
    assert set(found.tables["editions"].edition) == {"Holmes <2010>"} and "Holmes &lt;2010&gt;" in found.html()


def test_every_key_that_the_methods_cite_is_known():
    source = (ROOT / "src/stichos/report/methods.py").read_text("utf-8")
    keys = set(re.findall(r"\[@(\w+)\]", source.split("import", 1)[1]) + re.findall(r'"([a-z]+\d{4})"', source))
    assert {one.key for one in resolve(" ".join(f"[@{key}]" for key in keys))[1]} == keys | {"stichos"}


def test_figures_are_fit_for_print(results):
    figures = results[1] / "figures"
    assert "1 Corinthians" in etree.parse(figures / "scores.svg").xpath("//*[local-name() = 'text']/text()")
    assert "1 Corinthians" in extract_text(figures / "scores.pdf")
    assert round(min(Image.open(figures / "scores.png").info["dpi"])) == 300


def test_a_pdf_draws_the_same_glyphs_without_its_fonts_layout_tables():
    def drawn(pdf):
        [page], tables, shapes = PDFPage.get_pages(io.BytesIO(pdf)), set(), []
        for font in resolve1(page.resources["Font"]).values():
            described = resolve1(resolve1(resolve1(font)["DescendantFonts"])[0])
            embedded = TTFont(io.BytesIO(resolve1(resolve1(described["FontDescriptor"])["FontFile2"]).get_data()))
            numbers, outlines = resolve1(described["CIDToGIDMap"]).get_data(), embedded["glyf"]
            glyphs = [outlines[embedded.getGlyphName(number)] for number in np.frombuffer(numbers, ">u2").tolist()]
            shapes += [list(glyph.getCoordinates(outlines)[0]) for glyph in glyphs]
            tables.update(embedded.keys())
        return "GPOS" in tables, resolve1(page.contents[0]).get_data(), shapes

    (figure := Figure()).text(0.1, 0.5, "AVAT office Ἐπιστολή בְּרֵאשִׁית رسالة الغزالي")
    ours = drawn(render(figure, "pdf"))
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(plain := io.BytesIO(), format="pdf", dpi=300)
    assert drawn(plain.getvalue()) == (True, *ours[1:]) and not ours[0]


def test_a_chunk_has_its_opening_words(results):
    chunks, words = results[0].tables["chunks"].query("document == 'Mixed'"), book("Galatians").split()
    assert list(chunks.opening[:2]) == [" ".join(words[first - 1 : first + 7]) for first in chunks.first_word[:2]]


def test_a_page_has_no_empty_table_and_no_reason_twice():
    page = etree.HTML(api.run_study(books(PAUL, 900), questioned=["λόγος", "νόμος"], **QUICK).html())
    assert all(len(table.xpath(".//tr")) > 1 for table in page.xpath("//table"))
    text = " ".join(page.xpath("//body//*[not(self::script)]/text()"))
    assert text.count("Too short for a verdict") == 1 and "Score" not in text


def test_without_rivals_no_test_is_described():
    found = api.run_study(books(PAUL, 900), questioned=books(["Mark"], 900), library="none", **QUICK)
    assert found.answer == ["The style of Mark could not be weighed."]
    assert "there were no rivals" in found.methods and "likelihood ratio" not in found.methods


def test_a_shared_passage_in_one_long_line_is_linked_by_its_words():
    own, quoted = book("Galatians", 900).split(), book("John", 300).split()
    page = api.run_study(books(PAUL, 900), books(NARRATIVES, 900), [" ".join(own + quoted)], **QUICK).html()
    places = re.findall(r'data-passage="\d+,(\d+),(\d+)"', page.partition("Shared passages")[2])
    assert (str(len(own)), str(len(own + quoted))) in places


def test_a_verdict_that_one_setting_withholds_does_not_count_as_kept():
    def row(verdict, ratio):
        own = {"verdict": verdict, "log10_lr": ratio, "score": 1.0, "cluster": ""}
        return pd.DataFrame([{"document": "d", "role": "questioned"} | own])

    tables = {"a": row("author", 1.0), "b": row("author", 2.0), "none": row("undecided", float("nan"))}
    for names, agree in ((["a", "b"], True), (["a", "b", "none"], False), (["a", "none"], False), (["a"], None)):
        assert compare_settings({n: tables[n] for n in names}, {n: n for n in names}).verdicts_agree[0] == agree


def test_a_strip_has_its_ticks_at_chapters():
    figure = api.run_partition(VERSES, language="greek", grid__ngram=[1], grid__window=[4]).figures["strip"]
    assert [tick.get_text() for tick in figure.axes[1].get_xticklabels()] == [str(n) for n in range(1, 17)]
    assert figure.axes[1].get_xticks()[1] == 25 * 12


@pytest.mark.parametrize("command", ["train", "explore", "divide", "sweep", "evaluate"])
def test_help_fits_one_screen_and_points_to_the_rest(command, tmp_path):
    lines = stichos(command, "--help", cwd=tmp_path).rstrip().splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and "--help-all" in lines[-1]
    everything = stichos(command, "--help-all", *["corpus=folder"] * (command == "train"), cwd=tmp_path)
    assert all(f"{key}:" in everything for key in re.findall(r"(?m)^(?:\w+\.)?([a-z_]+)=", "\n".join(lines)))


def test_the_citation_file_is_for_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == api.__version__
