"""The wheel, and the commands that the README and the tutorial give."""

import os
import re
import shlex
import site
import subprocess
import sys
import venv
from importlib.metadata import version

import pytest
from support import QUICK, ROOT, book, stichos, table, write_study

from stichos import run_study
from stichos.errors import StichosError, import_extra


def test_the_wheel_runs_from_an_empty_folder_and_writes_nothing_into_itself(tmp_path):
    def run(*command):
        result = subprocess.run(command, cwd=tmp_path / "empty", capture_output=True, encoding="utf-8", env=env)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "nanobind" not in result.stderr
        return result.stdout

    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PYTHONDONTWRITEBYTECODE": "1"}
    (tmp_path / "empty").mkdir()
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # The dependencies are borrowed from this environment, after the wheel in the search order.
    next(tmp_path.glob("env/lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        site.getsitepackages()[0], "utf-8"
    )
    assert run(python, "-c", "from stichos.settings import CONF; print(CONF)").startswith(str(tmp_path / "env"))
    installed = sorted((tmp_path / "env").rglob("*"))
    assert "Hebrews" in run(tmp_path / "env/bin/stichos", "train", "seeds=2", "model.epochs=1", "compute.workers=1")
    study = write_study(tmp_path / "study", 600)
    sweep = ["sweep", *study, "grid.model=[ngram,delta]", "seeds=2", "compute.workers=1", "tracking.enabled=false"]
    assert "model=delta" in run(tmp_path / "env/bin/stichos", *sweep)
    assert sorted((tmp_path / "env").rglob("*")) == installed
    assert {path.name for path in (tmp_path / "empty").iterdir()} == {"mlruns", "outputs"}


def test_a_missing_extra_gives_the_command_that_installs_it():
    with pytest.raises(StichosError, match=r'pip install "\.\[slurm\]"'):
        import_extra("no_such_module", "slurm")


def test_without_gensim_the_papers_protocol_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("stichos.features.embedding.settings.version", lambda _: version("not-installed"))
    with pytest.raises(StichosError, match=r"scripts/install_gensim\.py"):
        run_study([book("Romans", 600)], [book("John", 600)], language="greek", protocol="paper", compute__workers=1)


def test_the_commands_of_the_readme_and_the_tutorial(mirror, novels, tmp_path):
    (tmp_path / "novels").mkdir()
    for title in ("Austen_Pride", "Austen_Sense", "Sterne_Sentimental", "Sterne_Tristram"):
        (tmp_path / f"novels/{title}.txt").write_text(novels[title][:30_000], "utf-8")
    write_study(tmp_path / "my_study", 1000)
    (tmp_path / "new_letters").mkdir()
    (tmp_path / "new_letters/Titus.txt").write_text(book("Titus"), "utf-8")
    (tmp_path / "book.txt").write_text(book("John", 2400) + "\n" + book("Romans", 2400), "utf-8")
    (tmp_path / "book.xml").symlink_to(mirror / "openscriptures/morphhb/wlc/Gen.xml")
    pages = [(ROOT / name).read_text("utf-8") for name in ("README.md", "docs/tutorial.md")]
    (tmp_path / "sources.csv").write_text(re.search(r"```csv\n(ref,.*?)```", pages[1], re.DOTALL)[1], "utf-8")
    commands = [shlex.split(line, comments=True)[1:] for page in pages for line in re.findall(r"(?m)^stichos .*", page)]
    assert {command[0] for command in commands} == {
        "explore",
        "rerun",
        "train",
        "inspect",
        "evaluate",
        "divide",
        "sweep",
        "ui",
    }
    for command in dict.fromkeys(map(tuple, commands)):
        added = {"train": QUICK, "sweep": ["grid.ngram=1", "grid.window=4"], "ui": ["--help"]}.get(command[0], [])
        if command[0] == "sweep" and "corpus=folder" in command:
            added = QUICK[1:]
        shrunk = [word.replace("[ngram,delta]", "[delta]").replace("delta,wurzburg", "wurzburg") for word in command]
        stichos(*shrunk, *added, cwd=tmp_path)
    assert set(table(tmp_path / "for_print", "editions").edition) == {"Project Gutenberg"}
    for name in re.findall(r"(?m)^\| `([\w/]+\.\w+)` \|", pages[1]):
        assert (tmp_path / "for_print" / name).is_file()
    assert [len(table(out)) for out in tmp_path.glob("outputs/*_evaluate_*")] == [1]
    assert [list(table(out, "sections").hand) for out in tmp_path.glob("outputs/*_divide_*")] == [[1, 2]]
    exec(
        re.search(r"```python\n(.*?)```", pages[1], re.DOTALL)[1].replace(
            '"my_study"', repr(str(tmp_path / "my_study"))
        ),
        {},
    )
