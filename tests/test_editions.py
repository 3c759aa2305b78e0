"""Scholarly editions: their references, and which of their words are the author's."""

import pytest
from support import read, units, words

from stichos import StichosError, read_text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '<div type="episode"><l>a</l></div><milestone unit="card" n="40"/><div type="strophe" n="1"><l>b</l></div>'
            '<div subtype="antistrophe" n="1"><l>c</l><l part="F">d</l><l>e</l><l>f</l><l n="43">g</l></div>',
            {"1": "a", "40": "b", "41": "c d", "42": "e f", "43": "g"},
        ),
        ('<div n="1"><div n="pr."><p>a</p></div><div n="1.2"><p>b</p></div></div>', {"1.pr.1": "a", "1.2.1": "b"}),
        ('<div1 type="translation"><p>x</p></div1><div1 subtype="commentary"><p>a</p></div1>', {"1": "a"}),
        ('<lg n="7"><l n="1">a</l><l>b</l></lg><lg n="8"><l n="1">c</l></lg>', {"7.1": "a", "7.2": "b", "8.1": "c"}),
        (
            '<div n="3"><p>a</p><p><milestone unit="chapter" n="1"/><milestone unit="section" n="1"/>b</p><p>c'
            '<milestone unit="section" n="2"/>d<quote><l>e</l><l>f</l></quote></p>'
            '<milestone unit="chapter" n="2"/><p>g</p></div>',
            {"3.0": "a", "3.1.1": "b c", "3.1.2": "d e f", "3.2": "g"},
        ),
        (
            '<div n="1"><p>a</p><div n="2"><p>b</p></div></div><div n="2"><p>c</p></div>',
            {"1.1": "a", "1.2.1": "b", "2.1": "c"},
        ),
    ],
)
def test_tei_is_cited_as_its_readers_cite_it(tmp_path, body, expected):
    assert units(read(tmp_path, "a.xml", f"<TEI><text><body>{body}</body></text></TEI>", "latin")) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<abbr>cos.<expan>consul</expan></abbr> <expan><abbr>M.</abbr><ex>Marcus</ex></expan>", "consul marcus"),
        (
            "<expan><abbr>d<am>d</am></abbr><ex>ominis</ex></expan> <abbr>tr.</abbr> <expan>tribunus</expan>",
            "dominis tribunus",
        ),
        ("<abbr>HS</abbr><expan>sestertium</expan> <expan><abbr>cos.</abbr>consul</expan>", "sestertium consul"),
        ('dis<g type="hedera">hedera</g>manibus<gap quantity="20" unit="character"/>filio', "dis manibus filio"),
        ("<sic>rax</sic> <corr>rex</corr> <sic>sic</sic> <abbr>m</abbr>", "rex sic m"),
        ("l<choice>\n<orig>y</orig>\n<reg>i</reg>\n</choice>ra <choice><seg>a</seg><seg>b</seg></choice>", "lira a"),
        ('po<gap unit="character" quantity="1"/>ta<gap unit="word"/>est<note>n</note>hic<space/>et', "pota est hic et"),
        ('contra-\n<pb/><lb/>dixit mi<g ref="char:EOLhyphen"/>\nhi', "contradixit mihi"),
        ("<opener><salute>aue</salute><dateline>Romae</dateline></opener>ego", "aue romae ego"),
        ('dixit <foreign xml:lang="grc">gnw=qi seauto/n</foreign> et', "dixit et"),
        ('<div type="edition">uita</div><div type="translation">life</div><div subtype="argument">x</div>', "uita"),
        ('<div type="translation">life</div>', "life"),
    ],
)
def test_tei_gives_one_reading_of_each_word(tmp_path, body, expected):
    text = f"<TEI><text><p>{body}</p><p>sunt sunt sunt</p></text></TEI>"
    assert words(read(tmp_path, "a.xml", text, "latin")) == f"{expected} sunt sunt sunt"


def test_the_older_perseus_is_in_beta_code(tmp_path):
    text = '<TEI.2><text lang="greek"><l>a)/n<hi>dra</hi> moi <foreign lang="la">sic</foreign></l></text></TEI.2>'
    assert words(read(tmp_path, "a.xml", text, "greek")) == "ανδρα μοι"


def test_osis_keeps_a_psalms_title_and_drops_the_editors_words(tmp_path):
    document = read(
        tmp_path,
        "a.xml",
        """<osis><div type="introduction"><p>modern words</p></div><chapter osisID="Ps.4"><verse osisID="Ps.4.8">sleep
        </verse></chapter><chapter osisID="Ps.5"><title canonical="true">for flutes</title><title>heading</title>
        <verse sID="x" osisID="Ps.5.1"/>give ear<verse eID="x"/>stray</chapter><div type="colophon">end</div></osis>""",
    )
    assert units(document) == {"Ps.4.8": "sleep", "Ps.5.1": "for flutes give ear"}
    assert document.dropped == {"introductions and colophons": 3, "headings": 1, "text outside the verses": 1}


def test_openiti_keeps_entries_and_drops_editorial_matter(tmp_path):
    lines = [
        "######OpenITI#",
        "#META#Header#End#",
        "### $$ زينب بنت",
        "~~احمد PageV00P000",
        "### $BIO_MAN$ زيد PageV02P003",
    ]
    lines += ["# ### |EDITOR|", "# حاشية PageV02P004", "### | فصل", "# قال", "### |PARATEXT|", "# تم"]
    assert units(read(tmp_path, "a-ara1", "\n".join(lines), "arabic")) == {"2.3": "زينب بنت احمد زيد", "end": "قال"}


def test_tesserae_without_its_cast_list_and_summaries(tmp_path):
    lines = [
        "<x. y. a> Rex   Regina  Nuntius   Chorus",
        "<x. y. a> unus",
        "<x. y. 1.hypothesis> fabula",
        "<x. y. 1> du-",
    ]
    lines += ["<x. y. 2> o tres<x. y. 3> quattuor", "<x. y. 2> quinque", "<x. y. a> unus"]
    found = units(read(tmp_path, "a.tess", "\n".join(lines), "latin"))
    assert found == {"x. y. a": "unus", "x. y. 1": "duo", "x. y. 2": "tres", "x. y. 3": "quattuor quinque"}


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ("1.P1", "b"),
        ("x. y. 1.P1-1.M2", "b c"),
        ("1.p1-m2", "b c"),
        ("1", "a b c"),
        ("2.12-16; 3.5", "d e f g"),
        ("3.5b", "g"),
    ],
)
def test_a_range_of_references_with_letters(tmp_path, span, expected):
    refs = ["1.pr", "1.P1", "1.M2", "2.10-4", "2.15-9", "3.5a", "3.5b", "3.6"]
    text = "\n".join(f"<x. y. {ref}> {word}" for ref, word in zip(refs, "abcdefgh", strict=True))
    assert words(read(tmp_path, "a.tess", text, "latin", span=span)) == expected


def test_stepbibles_files_are_read_by_their_own_columns_and_codes(tmp_path):
    rows = ["Psa.1.1#01=Q(K)\tמַה//זֶּה\t-\t-\t{H4100}//{H2088}\tHPi//Tm", "Psa.1.1#02=L\tאֵלְכָה\t-\t-\t{H1980}\tHVqc1cs"]
    rows += ["Psa.1.1#03=L\tלֶכֶת\t-\t-\t{H1980}\tHVqcc", "Psa.1.1#04=L\tמַלְכָּ/א\t-\t-\t{H4430}/H9010\tANcbsd/Ta"]
    document = read(tmp_path, "a.txt", "\n".join(rows), "hebrew")
    assert words(document) == "מה זה אלכה לכת מלכא"
    glosses = document.layers["morph"].glosses
    assert ["cohortative" in glosses["Vqc1cs"], "infinitive" in glosses["Vqcc"], "article" in glosses["Ta"]] == [
        True
    ] * 3
    assert list(read_text(tmp_path / "a.txt", language="hebrew").morph) == ["Pi", "Tm", "Vqc1cs", "Vqcc", "Ncbsd/Ta"]

    rows = [
        "Jhn.1.1#01=NKO\tἘν (En)\tIn\tG1722=PREP\tἐν=in\tNA28",
        "Jhn.1.1#02=K\tδὲ (de)\tbut\tG1161=CONJ\tδέ=but\tTR",
    ]
    (tmp_path / "b.txt").write_text("\n".join(rows), "utf-8")
    assert read_text(tmp_path / "b.txt", language="greek").to_dict("records") == [
        {"ref": "John.1.1", "word": "εν", "lemma": "ἐν", "pos": "PREP", "morph": "PREP"}
    ]


def test_text_fabric_with_signs_for_slots(tmp_path):
    features = {
        "otype": "@node\n@valueType=str\n\n1-4\tsign\n5\tline\n6-7\tword",
        "oslots": "@edge\n@valueType=str\n\n5\t1-4\n6\t1-2\n7\t3-4",
        "otext": "@config\n@fmt:text-orig-full={glyph}{after}\n@sectionFeatures=line\n@sectionTypes=line\n",
        "glyph": "@node\n@valueType=str\n\ni\nn\nt\ne",
        "after": "@node\n@valueType=str\n\n2\t \n4\t ",
        "line": "@node\n@valueType=str\n\n5\t1",
        "lemma": "@node\n@valueType=str\n\n6\tin\n7\ttu",
    }
    for name, content in features.items():
        (tmp_path / f"{name}.tf").write_text(content + "\n", "utf-8")
    assert read_text(tmp_path, language="latin").to_dict("list") == {
        "ref": ["1", "1"],
        "word": ["in", "te"],
        "lemma": ["in", "tu"],
    }


def test_read_text_takes_a_range_and_names_the_file_in_an_error(tmp_path):
    (tmp_path / "a.txt").write_text("Gen 1:1 In the\nGen 1:2 beginning 12 λόγος", "utf-8")
    table = read_text(tmp_path / "a.txt", language="english", range="Gen 1:2")
    assert table.to_dict("list") == {"ref": ["Gen.1.2"], "word": ["beginning"]}
    assert table.attrs["dropped"] == {"another script": 1, "numbers and lone signs": 1}
    with pytest.raises(StichosError, match=r"b\.txt: there is no such file"):
        read_text(tmp_path / "b.txt")
