import os
import unicodedata
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import book, read, words

from stichos.corpus import files
from stichos.corpus.load import load_document
from stichos.errors import StichosError
from stichos.text.language import built_in_language

GREEK, HEBREW, ENGLISH = map(built_in_language, ["greek", "hebrew", "english"])
SAMPLES = {
    "greek": ("cp1253", "Παύλος απόστολος, ουκ απ' ανθρώπων ουδέ δι' ανθρώπου\nαλλά διά Ιησού Χριστού και θεού πατρός"),
    "hebrew": ("cp1255", "בְּרֵאשִׁית בָּרָא אֱלֹהִים אֵת הַשָּׁמַיִם וְאֵת הָאָרֶץ׃\nוְהָאָרֶץ הָיְתָה תֹהוּ וָבֹהוּ וְחֹשֶׁךְ עַל־פְּנֵי תְהוֹם"),
    "arabic": ("cp1256", "الحمدُ لله الذي يفتتح بحمده كل رسالة ومقالة،\nوالصلاة على محمد المصطفى صاحب النبوة والرسالة"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_one_text_gives_the_same_tokens_however_it_is_saved(tmp_path, name):
    (legacy, text), language = SAMPLES[name], built_in_language(name)
    word = docx.Document()
    for line in text.split("\n"):
        word.add_paragraph(line)
    word.save(tmp_path / "saved.docx")
    copies = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", legacy)]
    copies += [text.replace("\n", "\r\n"), unicodedata.normalize("NFD", text), text.replace(" ", "\xa0")]
    copies += [(tmp_path / "saved.docx").read_bytes()]
    clean = read(tmp_path, "clean.txt", text, language)
    assert clean.words == len(text.replace("־", " ").split())
    for copy in copies:
        document = read(tmp_path, "copy", copy, language)
        assert (words(document), document.refs) == (words(clean), ["1", "2"])


def test_references_before_lines_are_kept_and_are_not_words(tmp_path):
    text = "My title\n\nGenesis 1:1 In the beginning\nGen 1:2\tAnd the earth\nwas void\n1 Sam 2:3 Talk no more\n"
    document = read(tmp_path, "a.txt", text)
    assert document.refs == ["Gen.1.1", "Gen.1.2", "1Sam.2.3"]
    assert words(document) == "in the beginning and the earth was void talk no more"
    assert words(read(tmp_path, "a.txt", text, span="Gen 1:2")) == "and the earth was void"


def test_a_number_early_in_a_verse_is_no_reference(tmp_path):
    verses = ["They went up", "And they fought", "The people fled", "There fell 3,000 men", "Seth lived 105 years"]
    document = read(tmp_path, "a.txt", "".join(f"{number} {verse}\n" for number, verse in enumerate(verses, 1)))
    assert (document.refs, document.texts) == ([*"12345"], verses)


@pytest.mark.parametrize(
    ("heads", "refs"),
    [
        (["Gen 1,1", "2", "3", "4", "Gen 2,1"], ["Gen.1.1", "2", "3", "4", "Gen.2.1"]),
        (["1 Enoch 1:1", "1:2", "1:3", "1:4", "App. 2.1"], ["1 Enoch 1:1", "1:2", "1:3", "1:4", "App 2.1"]),
    ],
)
def test_a_book_may_be_named_on_few_lines(tmp_path, heads, refs):
    assert read(tmp_path, "a.txt", "".join(f"{head} and so on\n" for head in heads)).refs == refs


def test_a_folder_read_as_one_text_refuses_xml_that_it_cannot_read(tmp_path):
    (tmp_path / "1.txt").write_text("the first chapter")
    (tmp_path / "map.xml").write_text('<?xml version="1.0"?><verseMap/>')
    assert words(load_document(str(tmp_path), ENGLISH)) == "the first chapter"
    (tmp_path / "2.xml").write_text('<?xml version="1.0"?><chapter><para>the second</para></chapter>')
    with pytest.raises(StichosError, match=r"2\.xml: it is XML with the root <chapter>"):
        load_document(str(tmp_path), ENGLISH)


def test_tei_keeps_only_the_authors_words(tmp_path):
    document = read(
        tmp_path,
        "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>header</teiHeader><text><front>cast</front><body>
        <div n="2"><head>heading</head><sp><speaker>name</speaker><stage>exit</stage>
        <l n="5">one<note>note</note> t<hi>w</hi>o <app><lem>three</lem><rdg>tree</rdg></app></l><!-- remark -->
        <l><choice><sic>for</sic><corr>four</corr></choice> fi-<lb break="no"/>ve<lb/>six <del>sex</del></l>
        </sp></div></body></text></TEI>""",
    )
    assert (words(document), document.refs) == ("one two three four five six", ["2.5", "2.6"])
    assert document.dropped["speaker names and stage directions"] == 2


def test_html_keeps_only_the_text(tmp_path):
    page = """<!DOCTYPE html><html><head><title>t</title><style>p {}</style></head><body><nav>menu</nav>
    <p>caf&eacute; <b>o</b>ne<sup>a</sup><br>two</p><script>x</script><div class="footnote">see</div></body></html>"""
    assert words(read(tmp_path, "a.html", page)) == "cafe one two"


def test_word_tables_and_tracked_insertions_count_but_headers_and_deletions_do_not(tmp_path):
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "header"
    paragraph = word.add_paragraph("one ")
    namespace = docx.oxml.ns.nsdecls("w")
    paragraph._p.append(docx.oxml.parse_xml(f"<w:ins {namespace}><w:r><w:t>two</w:t></w:r></w:ins>"))
    paragraph._p.append(docx.oxml.parse_xml(f"<w:del {namespace}><w:r><w:delText>no</w:delText></w:r></w:del>"))
    word.add_table(1, 1).cell(0, 0).text = "three"
    word.save(tmp_path / "a.docx")
    assert words(load_document(str(tmp_path / "a.docx"), ENGLISH)) == "one two three"


@pytest.mark.parametrize("separator", "\t;")
def test_tahot_uses_hebrew_numbers_and_splits_morphemes(tmp_path, separator):
    rows = [
        "TAHOT: a preamble\t\t",
        "Eng (Heb) Ref & Type\tHebrew\tTransliteration\tTranslation\tdStrongs\tGrammar",
        "# Mal.4.1\ta summary",
        "Mal.4.1(3.19)#01=L\tהַ/יּוֹם\t-\t-\tH9009/{H3117G}\tHTd/Ncmsa",
        "Mal.4.1(3.19)#0101=X\tיְהוָה\t-\t-\t{H3068G}\tHNpt",
        "Mal.4.1(3.19)#02=Q(K)\tעַמִּ/י\\׃\\ \\פ\t-\t-\t{H5971A}/H9020\\H9016\\ \\H9017\tHNcmsc/Sp1bs",
    ]
    document = read(tmp_path, "TAHOT Isa-Mal.txt", "\n".join(rows).replace("\t", separator), HEBREW)
    assert (document.refs, words(document)) == (["Mal.3.19"], "היום עמי")
    assert words(document, "lemma") == "H9009 H3117G H5971A H9020"
    assert document.layers["lemma"].glosses["H3117G"] == "יום"
    assert document.layers["morph"].glosses["Ncmsc"] == "noun masc. sing. construct"


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret", "utf-8")
    declarations = f'<!ENTITY a "inner"><!ENTITY b SYSTEM "{(tmp_path / "secret").as_uri()}">'
    document = read(tmp_path, "a.xml", f"<!DOCTYPE TEI [{declarations}]><TEI><text><p>one &a; &b; two</p></text></TEI>")
    assert words(document) == "one two"
    assert document.dropped["XML entities, which are not expanded"] == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", bytes(range(256)) * 4, "not text"),
        ("a.pdf", b"%PDF-1.7 words", "as a PDF"),
        ("a.docx", b"PK\x03\x04 broken", "cannot be read"),
        ("a.xml", "<TEI><text><p>open</text></TEI>", "not well-formed XML"),
        ("a.xml", "<TEI>" + "<div>" * 5000 + "</div>" * 5000 + "</TEI>", "limits"),
        ("a.html", "<html>" + "<div>" * 5000 + "deep", "limits"),
        ("a.xml", "<recipe>soup</recipe>", "not TEI or OSIS"),
        ("a.txt", book("Titus"), "not in Latin script"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(StichosError, match=cause):
        read(tmp_path, name, content)


def test_files_past_the_limit_are_refused_unread(tmp_path, monkeypatch):
    (tmp_path / "huge.txt").touch()
    os.truncate(tmp_path / "huge.txt", files.MAX_FILE_BYTES + 1)
    with pytest.raises(StichosError, match="past the limit"):
        load_document(str(tmp_path / "huge.txt"), GREEK)
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 20_000)
    with pytest.raises(StichosError, match="past the limit"):
        load_document(str(tmp_path / "packed.docx"), GREEK)


@pytest.mark.parametrize(
    ("language", "name", "content", "expected", "refs"),
    [
        (ENGLISH, "a.txt", "one\n<page 12>\ntwo", "one page two", ["1", "2", "3"]),
        (ENGLISH, "a.txt", "one\nIn 1820 we\nAbout 12 men", "one in we about men", ["1", "2", "3"]),
        (ENGLISH, "a.txt", "hy\xad\nphen and\nso", "hyphen and so", ["1", "2", "3"]),
        (ENGLISH, "a.txt", "Genesis\t1\t1\tone\nGenesis\t1\t2\ttwo", "one two", ["Gen.1.1", "Gen.1.2"]),
        (HEBREW, "a.txt", "בראשית א:א אור\nבראשית א:טו יום", "אור יום", ["Gen.1.1", "Gen.1.15"]),
        (ENGLISH, "a.txt", "<p>Gen 1:1 one</p><p>Gen 1:2 two</p>", "one two", ["Gen.1.1", "Gen.1.2"]),
        (ENGLISH, "a.xml", '<!DOCTYPE TEI SYSTEM "x"><TEI><p>one&mdash;caf&eacute;</p></TEI>', "one cafe", ["1"]),
        (ENGLISH, "a.xml", "<TEI><p><s>a</s><s><abbr>b</abbr> <expan>c</expan></s></p></TEI>", "a b c", ["1"]),
        (ENGLISH, "a.xml", "<TEI><p><app><rdg>a</rdg><rdgGrp><lem>b</lem></rdgGrp></app></p></TEI>", "b", ["1"]),
    ],
)
def test_layouts_that_could_be_mistaken(tmp_path, language, name, content, expected, refs):
    document = read(tmp_path, name, content, language)
    assert (words(document), document.refs) == (expected, refs)


def test_a_range_that_the_text_cannot_place_is_refused(tmp_path):
    with pytest.raises(StichosError, match="only numbered lines"):
        read(tmp_path, "a.txt", "words\n" * 70, span="Isa 40-66")
    with pytest.raises(StichosError, match="more than once"):
        read(tmp_path, "a.txt", "1 one\n2 two\n1 three\n2 four", span="1-2")


@given(st.text("abc de\n’—é\xa0\xad", max_size=30), st.sampled_from([GREEK, HEBREW, ENGLISH]))
def test_utf_8_is_never_taken_for_a_code_page(text, language):
    text = f"It was the best of times, {text} it was the worst of times."
    assert files.decode(text.encode(), language.encodings) == text
