"""Texts as they come from the web, from OCR and from word processors."""

import json
import shutil

import documents
import pytest
from playwright.sync_api import sync_playwright
from support import need, read, units, words

from stichos import StichosError

PAGES = [
    "the river ran on and",
    "the boats went with it to",
    "the sea, where they",
    "were never seen again.",
    "So it ends.",
]
STORY = "the river ran on and the boats went with it to the sea where they were never seen again so it ends"


def paged(heads):
    return "\n".join(f"{head}\n\n{page}" for head, page in zip(heads, PAGES, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        paged([f"{page}  THE RIVER." for page in range(10, 15)]),
        paged(["10 THE RIVER", "DOWNSTREAM. 11", "12 THE RIVER", "AT SEA. 13", "14 THE RIVER"]),
        paged(["[10] The River", "Boats [11]", "[12] The River", "Boats [13]", "[14] The River"]),
        paged(["xii PREFACE", "PREFACE xiii", "xiv PREFACE", "PREFACE xv", "xvi PREFACE"]),
        paged([f"THE WAR OF 1812 {page}" if page % 2 else f"{page} THE WAR OF 1812" for page in range(10, 15)]),
        "\n".join(PAGES).replace("boats", "bo[Pg 3]ats[A] [Sidenote: on [old]\nships]"),
        paged([f"{page}\n\nThe River" for page in range(10, 15)]),
        paged(["The River", *["\fThe River"] * 4]),
        "A free book\n*** START OF THIS PROJECT GUTENBERG EBOOK THE\nRIVER ***\n\nProduced by the\nvolunteers\n\n"
        + "\n[Illustration: a boat\nat dawn]\n".join(PAGES)
        + "\nEnd of Project Gutenberg's The River\n\n*** END OF THIS PROJECT GUTENBERG EBOOK THE RIVER ***\nlicence",
        "small print\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n" + "\n".join(PAGES),
        "\n".join(PAGES) + "\n\nTaken from a site\nwww.example.org\n",
        "\0\0" + "\n".join(PAGES) + "\0" * 500,
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_what_the_printer_or_the_site_added_is_dropped(tmp_path, text):
    assert words(read(tmp_path, "a.txt", text)) == STORY


def test_headings_and_refrains_are_not_running_heads(tmp_path):
    chapters = "\n".join(f"Chapter {number}\n\nIt rained.\nWe stayed in.\n" for number in range(1, 6))
    assert words(read(tmp_path, "a.txt", chapters)) == " ".join(["chapter it rained we stayed in"] * 5)
    psalm = "\n".join(f"{2 * verse + 1} give thanks,\n{2 * verse + 2} for ever" for verse in range(5))
    assert words(read(tmp_path, "a.txt", psalm)) == " ".join(["give thanks for ever"] * 5)
    for joint in (" ", "\nand\n"):
        psalm = "\n\n".join(f"{2 * n + 1} Praise him.\n\n{2 * n + 2} His mercy endures{joint}always." for n in range(5))
        assert "running heads" not in read(tmp_path, "a.txt", psalm).dropped


@pytest.mark.parametrize(
    ("language", "name", "content", "expected"),
    [
        (
            "english",
            "a.txt",
            "Title\none\n(2) two\n(3) three\n(4) four",
            {"1": "one", "2": "two", "3": "three", "4": "four"},
        ),
        (
            "english",
            "a.txt",
            'G<small>OD</small>&nbsp;<in>deed<sup>b</sup><i class="footnote">no</i><br>so',
            {"1": "god indeed so"},
        ),
        (
            "latin",
            "a.txt",
            "LIBER\nprima pars est.\naltera\n[2] b\n[3] c\n[4] d\n[5] e",
            {"1": "prima pars est altera", "2": "b", "3": "c", "4": "d", "5": "e"},
        ),
        (
            "english",
            "a.txt",
            "1:1 a\nb\nat 10:30 c\n\n1:2 d\ne\nf\n\n1:3 g\nh\ni",
            {"1:1": "a b at c", "1:2": "d e f", "1:3": "g h i"},
        ),
        ("latin", "a.txt", "<p>ater <et> mater", {"1": "pater et mater"}),
        ("english", "a.txt", "one\n<div class=x>two</div><p>three</p>", {"1": "one", "2": "two three"}),
        (
            "english",
            "a.htm",
            '<p><img alt="I">T M<sup>r</sup> so<sup>1</sup>we<a href="#n">[a]</a></p><p id="footer">no',
            {"1": "it mr so we"},
        ),
        ("hebrew", "a.htm", "<h2>רות פרק ב</h2><p><b>א</b> אור {ר} <b>ב</b> יום", {"2:1": "אור", "2:2": "יום"}),
        ("hebrew", "a.txt", "שנאמר (וְאָהַבְתָּ לְרֵעֲךָ) והוא הוצא [היצא] אתך", {"1": "שנאמר ואהבת לרעך והוא הוצא אתך"}),
        ("arabic", "a.txt", "قال\n__________\n(1) حاشية\nطويلة\n(1/5)\nثم", {"1": "قال", "5": "", "6": "ثم"}),
        ("latin", "a.txt", "sed &lt;ad&gt;est &nota", {"1": "sed adest et nota"}),
        (
            "english",
            "a.htm",
            "<div>one</p>two</div><p hidden>no<p>th<sup>r</sup>ee<span class=pagenum>Pg</span>",
            {"1": "one", "2": "two", "3": "three"},
        ),
        (
            "hebrew",
            "a.htm",
            "<p><b>ב,יד</b> אור\n<b>ב,טו</b> יום <b>גד</b> בא</p>",
            {"2:14": "אור", "2:15": "יום גד בא"},
        ),
        ("hebrew", "a.htm", "<p><b>א</b> אור <b>ב</b> יום <b>ב</b>ראשית</p>", {"1": "אור", "2": "יום בראשית"}),
        (
            "hebrew",
            "a.txt",
            "אֶת הוצא [הַיְצֵא] אִתָּךְ (צביים) [צְבוֹיִם] *גיים **גוֹיִם בגד (בָּא גָד) אֶת [הַיּוֹם]",
            {"1": "את הוצא אתך צביים גיים בגד את היום"},
        ),
        (
            "greek",
            "a.txt",
            "1.1 *)EN A)RXH=| H)=N O( LO/GOS\n1.2 ou(=tos h)=n",
            {"1.1": "εν αρχη ην ο λογος", "1.2": "ουτος ην"},
        ),
        (
            "greek",
            "a.xml",
            '<?xml version="1.0" encoding="ISO-8859-7"?><TEI><p>Άρης</p></TEI>'.encode("iso-8859-7"),
            {"1": "αρης"},
        ),
        ("greek", "a.xml", '<?xml version="1.0" encoding="ISO-8859-7"?><TEI><p>Άρης</p></TEI>', {"1": "αρης"}),
        ("generic", "a.htm", '<meta charset="koi8-r"><p>Слово о полку</p>'.encode("koi8-r"), {"1": "слово о полку"}),
        ("english", "a.htm", '<meta charset="iso-8859-1"><p>it’s so</p>'.encode("cp1252"), {"1": "it's so"}),
        (
            "arabic",
            "a.htm",
            "<div><div class=PageText>الناشر</div><div class=PageText><div class=PageHead>كتاب</div>قال</div></div>",
            {"1": "قال"},
        ),
    ],
)
def test_a_page_or_its_text_gives_the_authors_words(tmp_path, language, name, content, expected):
    assert units(read(tmp_path, name, content, language)) == expected


@pytest.mark.parametrize(
    ("language", "text", "encodings"),
    [
        (
            "russian",
            "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему.",
            ["cp1251", "koi8_r"],
        ),
        (
            "chinese",
            "天地玄黃，宇宙洪荒。日月盈昃，辰宿列張。寒來暑往，秋收冬藏。我們的人生是有不同的。",
            ["gb18030", "big5"],
        ),
        ("french", "Où est la clé de l’été ? À côté du château.", ["cp1252"]),
    ],
)
def test_a_languages_own_code_pages(tmp_path, language, text, encodings):
    for encoding in encodings:
        assert words(read(tmp_path, "a", text.encode(encoding), language)) == words(read(tmp_path, "b", text, language))


def test_utf_8_with_a_damaged_byte_is_not_taken_for_a_code_page(tmp_path):
    with pytest.raises(StichosError, match="damaged character in line 2"):
        read(tmp_path, "a.txt", "¿Qué año?\nél ".encode() + b"\xf1u", "spanish")


def test_usfm(tmp_path):
    text = (
        "\\id PSA a sample\n\\ip An introduction\n\\c 3\n\\s1 Heading\n\\d Of David\n\\q1\n\\v 1 \\nd Lord\\nd*, "
        '\\w how|strong="H4100"\\w*\\f + \\ft a note\\f*\n\\q2 many\n\\r (Ps 4)\n\\v 2-3 say\\x - \\xt Gen\\x*\n'
        "\\id 1SA\n\\c 1\n\\p\n\\v 1 There was"
    )
    assert units(read(tmp_path, "a.sfm", text)) == {
        "Ps.3.1": "of david lord how many",
        "Ps.3.2": "say",
        "1Sam.1.1": "there was",
    }


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            {"title": "I Samuel", "text": [["one", ""], [], ["two<sup>*</sup><i class='footnote'>no</i>"]]},
            {"1Sam.1.1": "one", "1Sam.3.1": "two"},
        ),
        (
            {"title": "Guide", "text": {"Preface": ["one"], "Part": {"": [["two"]]}}},
            {"Preface 1": "one", "Part 1.1": "two"},
        ),
        (
            {"title": "Peah", "sectionNames": ["Daf", "Line"], "text": [[], [], ["one"], ["two"]]},
            {"2a.1": "one", "2b.1": "two"},
        ),
    ],
)
def test_sefaria(tmp_path, export, expected):
    assert units(read(tmp_path, "a.json", json.dumps(export))) == expected


def test_epub_follows_its_spine_without_notes_and_front_matter(tmp_path):
    chapters = {
        "b": '<p>three<a epub:type="noteref">a</a></p><div epub:type="footnote">no</div>',
        "a": "<p>one&nbsp;two</p>",
        "extra": "<p>no</p>",
    }
    spine = '<itemref idref="extra" linear="no"/><itemref idref="a"/><itemref idref="b"/>'
    assert words(read(tmp_path, "a.epub", documents.epub(chapters, spine))) == "one two three"
    with pytest.raises(StichosError, match="DRM"):
        read(tmp_path, "a.epub", documents.epub({"a": bytes(range(1, 200))}, '<itemref idref="a"/>'))


def test_odt(tmp_path):
    body = (
        "<text:h>one</text:h><text:p>two<text:s/>th<text:span>ree</text:span><text:note><text:p>no</text:p></text:note>"
        '<text:line-break/>four</text:p><text:section text:display="none"><text:p>no</text:p></text:section>'
    )
    assert units(read(tmp_path, "a.odt", documents.odt(body))) == {"1": "one", "2": "two three", "3": "four"}


@pytest.mark.parametrize("namespace", [documents.WORD, "http://purl.oclc.org/ooxml/wordprocessingml/main"])
def test_words_hidden_text_and_notes_are_dropped(tmp_path, namespace):
    runs = {"one ": "", "no ": "<w:vanish/>", "two ": '<w:vanish w:val="0"/>', "nor ": '<w:rStyle w:val="Aside"/>'}
    runs |= {"a": '<w:vertAlign w:val="superscript"/>'}
    body = "".join(f"<w:r><w:rPr>{form}</w:rPr><w:t>{text}</w:t></w:r>" for text, form in runs.items())
    styles = '<w:style w:styleId="Hid"><w:rPr><w:vanish/></w:rPr></w:style>'
    styles += '<w:style w:styleId="Aside"><w:basedOn w:val="Hid"/></w:style>'
    notes = "<w:p><w:r><w:t>see page</w:t></w:r></w:p>"
    document = read(tmp_path, "a.docx", documents.docx(f"<w:p>{body}</w:p>", namespace, styles=styles, footnotes=notes))
    assert (words(document), document.dropped) == ("one two", {"hidden text": 2, "notes": 3})


def test_pdf_without_heads_and_footnotes(tmp_path):
    pages = [
        [("The River", 12), (line, 12), ("1 A note on it.", 8), (str(page), 12)] for page, line in enumerate(PAGES)
    ]
    assert words(read(tmp_path, "a.pdf", documents.pdf(*pages))) == STORY
    with pytest.raises(StichosError, match="it is a scan"):
        read(tmp_path, "a.pdf", documents.pdf(None, None, pages[0]))


def test_a_pdf_that_a_browser_printed_reads_from_the_right(tmp_path):
    need(browser := shutil.which("chromium"), "needs Chromium")
    lines = ["וַיֹּאמֶר אֱלֹהִים יְהִי אוֹר וַיְהִי־אוֹר", "لا خير في علم بلا عمل، والسلام"]
    lines += ["Once upon a time they would say שלום לך and go on their way"]
    initial = "<style>p:last-child::first-letter {float: left; font-size: 3em}</style>"
    (tmp_path / "a.htm").write_text(f"<meta charset=utf-8>{initial}<p dir=auto>" + "<p dir=auto>".join(lines), "utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.goto((tmp_path / "a.htm").as_uri())
        printed = page.pdf()
    assert words(read(tmp_path, "a.pdf", printed, "generic")) == words(
        read(tmp_path, "a.txt", "\n".join(lines), "generic")
    )
