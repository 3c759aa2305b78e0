import functools
import hashlib
import http.server
import shutil
import threading
import unicodedata
from pathlib import Path

import pytest
from support import book, config, write_study

from stichos.cli.arguments import literal
from stichos.corpus.downloads import fetch
from stichos.corpus.listing import list_entries
from stichos.corpus.settings import StudyCorpus
from stichos.errors import StichosError
from stichos.progress import SILENT
from stichos.workflows.train import survey


def surveyed(path, *overrides):
    return survey(config("corpus=folder", f"corpus.path={literal(str(path))}", "language=greek", *overrides), SILENT)


def test_all_problems_are_reported_together(tmp_path):
    write_study(tmp_path)
    shutil.move(tmp_path / "other", tmp_path / "Outsiders")
    shutil.copy(tmp_path / "author/Romans.txt", tmp_path / "questioned/copy.txt")
    bad = {"binary.txt": b"\0\1\2\xff" * 50, "broken.xml": b"<TEI><p></TEI>", "english.txt": b"In the beginning"}
    for name, content in (bad | {".DS_Store": b"\0", "~$Romans.docx": b"\0"}).items():
        (tmp_path / "author" / name).write_bytes(content)
    problems = surveyed(tmp_path)[1]
    assert len(problems) == 5
    for cause in ("Outsiders is not read", *bad, "copy.txt (questioned) has the same text"):
        assert any(cause in problem for problem in problems), cause


def test_a_missing_layer_is_named(tmp_path):
    write_study(tmp_path)
    assert "no 'lemma' layer, only word" in surveyed(tmp_path, "model.layer=lemma")[1][0]


def test_equal_file_names_stay_distinct(tmp_path):
    write_study(tmp_path)
    (tmp_path / "questioned/Mark.txt").rename(tmp_path / "questioned/Romans.txt")
    titles = [document.title for document in surveyed(tmp_path)[0].documents]
    assert {"author/Romans", "questioned/Romans", "Galatians"} <= set(titles)


def test_a_loop_of_folders_is_refused(tmp_path):
    write_study(tmp_path)
    (tmp_path / "author/loop").symlink_to(tmp_path / "author")
    with pytest.raises(StichosError, match="nest more than"):
        surveyed(tmp_path)


@pytest.mark.parametrize(
    ("name", "listing", "encoding"),
    [
        ("a.csv", "path,role,title,range\nr.txt,author,Ρωμαίους,1-20\nm.txt,other,,\n", "utf-8"),
        (
            "a.csv",
            "My study;;;\r\n\r\nRole;Path;TITLE;Range\r\nAuthor;r.txt;Ρωμαίους;1-20\r\n;;;\r\nOTHER;.\\m.txt;;",
            "cp1253",
        ),
        ("a.tsv", "file\trole\ttitle\trange\nr.txt\tauthor\tΡωμαίους\t1–20\nm.txt\tother\n", "utf-16"),
        (
            "a.yaml",
            "documents:\n- {path: r.txt, role: author, title: Ρωμαίους, range: 1-20}\n- {path: m.txt, role: other}",
            "utf-8",
        ),
    ],
)
def test_a_list_describes_a_study(tmp_path, name, listing, encoding):
    (tmp_path / "r.txt").write_text(book("Romans", 600), "utf-8")
    (tmp_path / "m.txt").write_text(book("Mark", 600), "utf-8")
    (tmp_path / name).write_bytes(listing.encode(encoding))
    corpus, problems = surveyed(tmp_path / name)
    assert problems == []
    assert [(m.document.title, m.role, m.document.words) for m in corpus.members] == [
        ("Ρωμαίους", "author", 240),
        ("m", "other", 600),
    ]


def test_downloads_are_checked_kept_and_never_partial(tmp_path, monkeypatch):
    monkeypatch.delenv("STICHOS_MIRROR", raising=False)
    monkeypatch.setenv("STICHOS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "text").write_bytes(b"words")
    checksum = hashlib.sha256(b"words").hexdigest()
    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    busy = []

    class Unsteady(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            return self.send_error(busy.pop()) if busy else super().do_GET()

    handler = functools.partial(Unsteady, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        for address, expected, cause in ((f"{url}/text", "0" * 64, "SHA-256"), (f"{url}/gone", checksum, "failed")):
            with pytest.raises(StichosError, match=rf"{cause}.*internet.*o/r/a.txt.*STICHOS_MIRROR"):
                fetch("o/r/a.txt", address, expected)
            assert list((tmp_path / "cache/downloads/o/r").iterdir()) == []
        busy += [503, 503]
        fetch("o/r/a.txt", f"{url}/text", checksum)
        server.shutdown()
    assert fetch("o/r/a.txt", f"{url}/text", checksum).read_bytes() == b"words"
    monkeypatch.setenv("STICHOS_MIRROR", str(tmp_path))
    with pytest.raises(StichosError, match="differs from the pinned file"):
        fetch("text", f"{url}/text", "0" * 64)


def test_a_misnamed_folder_is_reported_and_candidates_may_have_folders(tmp_path):
    write_study(tmp_path)
    (tmp_path / "questioned").rename(tmp_path / "disputed")
    assert "disputed is not read" in surveyed(tmp_path)[1][0]
    (tmp_path / "known").mkdir()
    (tmp_path / "author").rename(tmp_path / "known/Paul")
    (tmp_path / "other").rename(tmp_path / "known/Evangelists")
    assert surveyed(tmp_path, "corpus=candidates")[0].candidates == ["Evangelists", "Paul"]


@pytest.mark.parametrize(
    ("name", "listing", "cause"),
    [
        ("a.csv", "path,role,range\nr.txt,author,1-5, 9-12", "comma"),
        ("a.csv", "path,role,range,title\nr.txt,author,1-5, 9-12", "comma"),
        ("a.csv", "path,role,range\nr.txt,author,Rom 1, Rom 3", "comma"),
        ("a.yaml", "- {path: r.txt, role: author, range: 1-5, 9}", "comma"),
        ("a.yaml", "- {path: r.txt, role: author, role: other}", "'role:' twice"),
        ("a.csv", "path,role,Kapitel\nr.txt,author,Rom 1-8", "column 'Kapitel'"),
        ("a.csv", "path,role,part\nr.txt,author,Rom 1:1-Rom 2:3", "column 'part'"),
        ("a.csv", "path,role,first chapter\nr.txt,author,3", "column 'first chapter'"),
        ("a.csv", "path,role,lines\nr.txt,author,433", "a count or a range"),
        ("a.csv", "path,role,range,notes\nr.txt,author,1-5, 9", "comma"),
        ("a.csv", "path,role,from,to\nr.txt,author,1,8", "column 'from'"),
    ],
)
def test_a_list_never_loses_part_of_a_range_in_silence(tmp_path, name, listing, cause):
    (tmp_path / name).write_text(listing, "utf-8")
    with pytest.raises(StichosError, match=cause):
        surveyed(tmp_path / name)


def test_a_name_may_begin_with_a_hash_or_be_decomposed(tmp_path):
    for name, title in {"#a.txt": "Romans", unicodedata.normalize("NFD", "Μᾶρκος.txt"): "Mark"}.items():
        (tmp_path / name).write_text(book(title, 300), "utf-8")
    rows = [
        "path,role,date,to,printed,shelf",
        "#a.txt,author,50-57,Rome,1516-1519,MS 1-2",
        "#put aside.txt,author,",
        "Μᾶρκος.txt,other,66-70",
    ]
    (tmp_path / "a.csv").write_text("\n".join(rows), "utf-8")
    corpus, problems = surveyed(tmp_path / "a.csv")
    assert ([document.title for document in corpus.documents], problems) == (["#a", "Μᾶρκος"], [])


@pytest.mark.parametrize("kind", ["folder", "candidates"])
def test_stylos_folders_are_a_study_of_candidates_however_their_names_are_spelt(tmp_path, kind):
    files = {
        "Παῦλος_a": "Romans",
        unicodedata.normalize("NFD", "Παῦλος_b"): "Titus",
        "John_a": "John",
        "JOHN_b": "Mark",
    }
    for name, title in {f"primary_set/{name}": title for name, title in files.items()}.items() | {
        ("secondary_set/x", "Luke")
    }:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(book(title, 300), "utf-8")
    corpus, problems = surveyed(tmp_path, f"corpus={kind}")
    assert (corpus.candidates, corpus.members[-1].role, problems) == (["John", "Παῦλος"], "questioned", [])


def test_a_candidate_is_named_by_the_start_of_a_files_name(tmp_path):
    names = {"Austen_Emma - a novel.txt": "Austen", "Jane Eyre - Diary.txt": "Jane Eyre", "St. Paul.txt": "St. Paul"}
    names |= {"Jane Austen - Pride_and_Prejudice.txt": "Jane Austen", "0255Jahiz.Hayawan.JK001-ara1": "0255Jahiz"}
    names |= {"St.John.txt": "St.John", "H.G. Wells.txt": "H.G. Wells"}
    names |= {"caesar.de_bello_gallico.tess": "caesar", "sallust.catilina.tess": "sallust"}
    (tmp_path / "known").mkdir()
    for name in names:
        (tmp_path / "known" / name).touch()
    entries = list_entries(StudyCorpus(kind="candidates", path=str(tmp_path)), (), [])
    assert {Path(entry.path).name: entry.author for entry in entries} == names
