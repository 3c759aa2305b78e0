import io
from datetime import date, time, timedelta

import openpyxl
import pytest

from stichos.cli.arguments import prepare
from stichos.corpus.books import book_name
from stichos.corpus.label_files import read_labels
from stichos.corpus.references import ReferenceIndex
from stichos.corpus.settings import LabelledCorpus
from stichos.errors import StichosError
from stichos.workflows.composing import compose

REFS = [f"Gen.{chapter}.{verse}" for chapter in (1, 2) for verse in (1, 2, 3, 4)]


def labelled(tmp_path, content, encoding="utf-8", **settings):
    path = tmp_path / "labels"
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    labels = read_labels(
        LabelledCorpus(kind="labelled", text="", labels=str(path), **settings), REFS, REFS, ("cp1255",)
    )
    return [labels.names[index].lower() if index >= 0 else None for index in labels.classes]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("Gen 1:3-2:1", [2, 3, 4]),
        ("genesis 2", [4, 5, 6, 7]),
        ("Gen.1.2–Gen.1.3", [1, 2]),
        ("Gn 1,2-3", [1, 2]),
        ("Gn 2,1-2.4", [4, 5, 7]),
        ("Gn 1,1.3a, 2,2-3", [0, 2, 5, 6]),
        ("Gn 1,1-2. 4", [0, 1, 3]),
        ("Gn 1,4-2,1a.3", [3, 4, 6]),
        ("Gen 2.1, 1.1", [0, 4]),
        ("Gen 1, 2", [*range(8)]),
        ("Gen 1.1,3", [0, 2]),
        ("Gen 1:1, 3; 2:2-3a", [0, 2, 5, 6]),
        ("2:4", [7]),
        ("בראשית 1:2", [1]),
        ("1. Mose 1,2", [1]),
        ("1.Mose 1,1-2; 1 Mo 2,4", [0, 1, 7]),
    ],
)
def test_references(text, units):
    assert ReferenceIndex(REFS).units(text) == units


def test_german_names_of_books():
    names = {"IV. Mose": "Num", "5. Buch Mose": "Deut", "1 Koenige": "1Kgs", "2. Ko\u0308nige": "2Kgs", "Römer": "Rom"}
    assert {name: book_name(name) for name in names} == names


@pytest.mark.parametrize("text", ["Exod-1 Sam", "Exodus – 1Sam", "Exod 1-1 Samuel"])
def test_a_range_of_whole_books(text):
    assert ReferenceIndex(["Gen.1.1", "Exod.1.1", "Lev.1.1", "1Sam.1.1", "1Sam.2.1", "2Sam.1.1"]).units(text) == [
        1,
        2,
        3,
        4,
    ]


@pytest.mark.parametrize(
    "content",
    [
        "ref,label\nGen 1:1-2:1a,P\nGen 2:1b-3,non-P\n",
        "Sources of Genesis;\r\n\r\nReference;Source\r\nGEN 1;p\r\n;\r\nGenesis 2:1;P\r\nGen 2:2-3;Non P\r\n"
        "Gen 2:2;non-P\r\n",
        "Gen 1:1-2:1\tP\nGen 2:2-3\tnon-P\nGen 2:4\t?\nExod 1:1\tP\n",
        "Book,Chapter,Verse,Label,Notes\nGenesis,1,1-4,P,x\n,2,1.0,P,\n,,2,non-P,\n,,3E+00,non-P,y\n,,4,,\n",
        "book,chapter,verse_start,verse_end,label\nGen,1,1,4,P\nGen,2,1,,P\nGen,2,2,3,non-P\n",
        "#,ref,label\n# a remark, with a comma\n1,Gen 1:1-2:1,P\n2,Gen 2:2-3,non-P\n",
        "ref,verses,label\nGen 1,4,P\nGen 2:1,1,P\nGen 2:2-3,2,non-P\n",
        "ref,to,label\nGen 1:1,2:1,P\nGen 2:2,3,non-P\n",
        "from,to,stratum\nGen 1:1,Gen 2:1,P\nGen 2:2,Gen 2:3,non-P\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_label_files_as_people_keep_them(tmp_path, content, encoding):
    assert [label and label.replace(" ", "-") for label in labelled(tmp_path, content, encoding)] == [
        *["p"] * 5,
        "non-p",
        "non-p",
        None,
    ]


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Title"], [], ["chapter", "verse", "P"], [1, 1.0, True], [1, 2, 0], [2, 1, 1.0]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert labelled(tmp_path, (tmp_path / "a.xlsx").read_bytes()) == ["1", "0", None, None, "1", None, None, None]


def test_choosing_among_more_than_two_labels(tmp_path):
    content = "ref,label\nGen 1,P\nGen 2:1-2,J\nGen 2:3,E\n"
    assert labelled(tmp_path, content, contrast=("p", "J"))[3:] == ["p", "j", "j", None, None]
    assert labelled(tmp_path, content, contrast=("P",))[3:] == ["p", "non-p", "non-p", "non-p", None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ref,label\nGen 1,P\nGen 1:2,J\n", r"Gen.1.2 \(P in row 2 but J in row 3\)"),
        ("ref,label\nGen 1,P\n\nGen 2:9,J\n", r"(?s)row 4: 'Gen 2:9' is not in the text.*Hebrew"),
        ("ref,label\nGen 1,P\nGne 2,J\n", "row 3: 'Gne 2' is not in the text"),
        ("ref,label\nGen 2:3-1:1,P\n", "row 2.*does not run forwards"),
        ("ref,label\nGen 1,P\nGen 2,p\n", r"needs two classes.*8 verses"),
        ("ref,label\nGen 1,P\nGen 2:1,J\nGen 2:2,E\n", r"J \(1 verses\).*10 verses or more.*corpus.contrast"),
        ("ref,label\nGen 1:1-2, 4,P\nGen 2,J\n", "row 2 has more cells"),
        ("chapter,verse,end chapter,label\n1,1,2,P\n", "seems to be part of the reference"),
        ("book,chapter,verse,label\nExod,2,1,P\nGen,,2,J\n", "row 3 has a verse but no chapter"),
        ("book,chapter,range,label\nGen,1,1-2,P\n", "row 2, the reference is spread"),
        ("passage,from,to,label\nGen 1,1,2,P\n", "row 2, the reference is spread"),
        ("ref,verse,label\nGen 1,3,P\n", "row 2, the reference is spread"),
        ('ref,label\n"Gen 1,2, 2",P\n', "ambiguous in its commas"),
        ('ref,label\n"Gen 2, 1-2",P\n', "ambiguous in its commas"),
        ('ref,label\n"Gen 1,3.2-2.4",P\n', "ambiguous in its commas"),
        ("ref,label\nGen 1,P\n,J\n", "row 3 has a label but no reference"),
        ("ref,label,notes\nGen 1:1-2, 4,P\nGen 2,J,\n", "row 2, a comma"),
        ("ref,Noth,Driver\nGen 1,P,P\nGen 2,J,P\n", r"Noth, Driver.*corpus.column"),
    ],
)
def test_a_doubtful_file_gets_a_message(tmp_path, content, message):
    with pytest.raises(StichosError, match=message):
        labelled(tmp_path, content)


def workbook(sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    sheet["XFD1048576"].number_format = "0.0"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_a_workbook_of_several_sheets(tmp_path):
    right, wrong = [["ref", "label"], ["1:1-4", "P"], ["2:1-4", "J"]], [["ref", "label"], *[["1:1-2:4", "E"]] * 5]
    key = [["label", "reference"], ["P", "Priestly"], ["J", "Yahwist"], ["E", "Elohist"], ["D", "Deuteronomist"]]
    for sheets in ({"Exodus": wrong, "Genesis": right}, {"Key": key, "Mine": right, "Draft": wrong}):
        assert labelled(tmp_path, workbook(sheets, hidden=["Draft"])) == [*"ppppjjjj"]
    with pytest.raises(StichosError, match="a sheet's name counts as its book"):
        labelled(tmp_path, workbook({"Richter": right}))
    with pytest.raises(StichosError, match=r"several sheets \(Noth, Driver\)"):
        labelled(tmp_path, workbook({"Noth": right, "Driver": wrong}))


@pytest.mark.parametrize("cell", [time(1, 1), date(2020, 1, 5), timedelta(hours=25, minutes=3), "05-Jan", "1:01:00 AM"])
def test_a_reference_that_a_spreadsheet_took_for_a_date_is_named(tmp_path, cell):
    with pytest.raises(StichosError, match=r"row 2.*turns 1:1 into a time, and 1-5 into a date"):
        labelled(tmp_path, workbook({"A": [["ref", "label"], [cell, "P"], ["2:1", "J"]]}))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[P (late),J]", ["P (late)", "J"]),
        ("P (late)", ["P (late)"]),
        ("['a,b', J]", ["a,b", "J"]),
        ("[J's, 1.0]", ["J's", "1.0"]),
    ],
)
def test_any_label_can_be_typed_in_a_contrast(typed, expected):
    overrides = prepare(["corpus=labelled", "corpus.text=a", f"corpus.contrast={typed}"], "sweep")[1]
    assert compose("sweep", overrides)["corpus"]["contrast"] == expected
