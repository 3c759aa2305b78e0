"""Every parser, on damaged copies of a good file: a result or a clear error, and never a traceback."""

import io
import zipfile
from contextlib import suppress
from pathlib import Path

import documents
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stichos.corpus.document import Document
from stichos.corpus.export import omissions, token_table
from stichos.corpus.files import read_bytes
from stichos.corpus.label_files import read_labels
from stichos.corpus.lists import listed_entries
from stichos.corpus.load import select_range
from stichos.corpus.pan import read_problems
from stichos.corpus.readers import read_file
from stichos.corpus.settings import LabelledCorpus
from stichos.errors import StichosError
from stichos.text.language import built_in_language

GENERIC = built_in_language("generic")
TEXTS = {
    "plain": "Title\nGen 1:1 one wis-\ndom\nGen 1:2 two\n\fGen 1:3 <b>three</b> &amp;",
    "printed": "*** START OF THE PROJECT GUTENBERG\n\n1 HEAD\na\n[Footnote: b]\n2 HEAD\nc\n\f3 HEAD\nd\n\nwww.a.b",
    "beta code": "mh=nin a)/eide qea\\ *phlhi+a/dew",
    "hebrew": "<p><b>א,א</b> ולא [וְלוֹ] מ<sup>נ</sup>שה</p><pre>a\nb</pre>",
    "tei": '<TEI><div n="1"><milestone unit="card" n="5"/><l n="5">a<lb break="no"/>b</l><l><w lemma="c">c</w></l>'
    '<gap/><p lang="grc"><milestone unit="chapter" n="2"/><choice><sic>d</sic><corr>e/</corr></choice></p></div></TEI>',
    "osis": '<osis><title canonical="true">a</title><verse osisID="Gen.1.1">'
    '<w lemma="b/1" morph="HR/Ncmsa">ב/ן</w></verse></osis>',
    "usfm": "\\id GEN\n\\c 1\n\\p\n\\v 1 one\\f + \\ft note\\f*\n\\q1 \\w two|a\\w*",
    "sefaria": '{"title": "Ruth", "sectionNames": ["Daf"], "text": {"a": [["one<br>two"]]}}',
    "openiti": "######OpenITI#\n#META#Header#End#\n### $ قال PageV01P001\n### |EDITOR|\n# ms1 حاشية",
    "tesserae": "<a. b. 1.0> one\n<a. b. 1.1-4> two\n<a. b. 2P> three",
    "tahot": "Gen.1.1(1.2)#01=L\tבְּ/רֵא//שׁ\t-\t-\tH9003/{H7225}//H1\tHR/Ncfsa//Vqc1cp",
    "tagnt": "Mat.1.1#01=NKO\tΒίβλος (Biblos)\tx\tG0976=N-NSF\tβίβλος=book\tNA28",
    "morphgnt": "010101 N- ----NSF- Βίβλος Βίβλος βίβλος βίβλος\n010102 V- 3AAI-S-- a a a a",
    "conllu": "# sent_id = 1\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n1\ta\ta\tDET\t_\t_\t2\tdet\t_\t_\n"
    "2\tb\tb\tNOUN\t_\t_\t0\troot\t_\tA=B\n",
}
FILES = {name: text.encode() for name, text in TEXTS.items()} | {
    "docx": documents.docx("<w:p><w:r><w:rPr><w:vanish/></w:rPr><w:t>one</w:t></w:r></w:p>", styles=""),
    "odt": documents.odt("<text:p>one<text:s/>two</text:p>"),
    "epub": documents.epub({"a": "<p>one</p>"}, '<itemref idref="a"/>'),
    "pdf": documents.pdf([("one two", 12), ("1 note", 8)]),
}
SPLINTERS = [*(sign.encode() for sign in '\n\t\f\0 ,;:.-"#\\/<>=[]{}()²٣א'), b"", b"\xff", b"9" * 5000, b"0"]
cuts = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 12), st.sampled_from(SPLINTERS)), min_size=1, max_size=4)


def damaged(content, changes):
    if content.startswith(b"PK") and len(changes) > 1:  # within a sound archive, to get past its checksums
        archive = zipfile.ZipFile(io.BytesIO(content))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = list(parts)[changes[0][0] % len(parts)]
        return documents.archive(parts | {name: damaged(parts[name], changes[1:])})
    for place, length, splinter in changes:
        start = len(content) * place // 1000
        content = content[:start] + splinter + content[start + length :]
    return content


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("name", FILES)
@given(changes=cuts)
def test_a_text(folder, name, changes):
    (folder / "text").write_bytes(damaged(FILES[name], changes))
    with suppress(StichosError):
        document = Document.from_reading("", read_file(Path("text"), read_bytes(folder / "text"), GENERIC), GENERIC)
        assert len(set(document.refs)) == len(document.refs)
        assert len(token_table(document)) == document.words
        assert len(omissions(document)) == len(document.omitted)
        select_range(document, damaged(b"1.1-2", changes[:1]).decode(errors="replace"))


TABLES = {
    "a.csv": b"Title\nbook;chapter;verse;label\nGen;1;1-2;P\n;2;1;J\n",
    "b.csv": b'path,role,range,ref,label\na.txt,author,"1-2, 3",Gen 1:1,P\n#1,other,,Gen 2,J\n',
    "a.yaml": b"documents:\n- {path: a.txt, role: author, range: 1-2}\n- path: ~/b\n  role: other",
    "a.xlsx": workbook(["path", "role", "ref", "label"], ["a", "author", "Gen 1", 1], ["b", "other", "Gen 2", 0]),
}


@pytest.mark.parametrize("name", TABLES)
@given(changes=cuts)
def test_a_list_or_a_file_of_labels(folder, name, changes):
    (folder / name).write_bytes(damaged(TABLES[name], changes))
    refs, corpus = (
        ["Gen.1.1", "Gen.1.2", "Gen.2.1"],
        LabelledCorpus(kind="labelled", text="", labels=str(folder / name)),
    )
    with suppress(StichosError):
        assert len(read_labels(corpus, refs, refs, ()).classes) == 3
    with suppress(StichosError):
        assert all(entry.path for entry in listed_entries(folder / name, (), []))


@settings(max_examples=30)
@given(changes=cuts)
def test_pans_truth(folder, changes):
    for name in ("pan/A1/known01.txt", "pan/A1/unknown.txt"):
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_text("words", "utf-8")
    (folder / "pan/truth.txt").write_bytes(damaged(b"A1 Y\nA2 N\n", changes))
    with suppress(StichosError):
        assert read_problems(folder / "pan", ())[0].same_author in (True, None)
