"""Compile gensim, and install it beside the Python that runs this. Needs a C++ compiler.

gensim 4.4.0 has no wheel for Python 3.14 or later, and its source archive holds C from a Cython too old for those
(piskvorky/gensim#3640). So that C is made again. Once gensim has wheels, it can be a plain dependency.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "gensim==4.4.0 --hash=sha256:a3f5b626da5518e79a479140361c663089fe7998df8ba52d56e1ded71ac5bdf5"
CONSTRAINTS = Path(__file__).resolve().parents[1] / "constraints.txt"


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


def drop_lines(path, word):
    lines = path.read_text("utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if word not in line), "utf-8")


if __name__ == "__main__":
    print("Compiling gensim, which takes a minute or two.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        (wanted := Path(scratch, "wanted.txt")).write_text(RELEASE, "utf-8")
        pip("download", "--no-deps", "--no-binary", "gensim", "--dest", scratch, "--requirement", wanted)
        shutil.unpack_archive(next(Path(scratch).glob("*.tar.gz")), scratch, filter="data")
        source = next(Path(scratch).glob("gensim-*/"))
        for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
            generated.unlink()
        # The archive lacks the source of its search by edit distance, which no vectors need.
        drop_lines(source / "setup.py", "fastss")
        drop_lines(source / "gensim/similarities/__init__.py", "levenshtein")
        pip("install", "--constraint", CONSTRAINTS, source)
