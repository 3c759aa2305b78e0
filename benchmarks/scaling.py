"""Each interface on a usual input and on one ten times its size. No default was chosen on these texts."""

import filecmp
import itertools
import os
import random
import re
import subprocess
import sys
import time

from bench import row, timed

from stichos.tracking.runs import start_run
from stichos.tracking.settings import Tracking
from stichos.tracking.store import open_store


def write_study(bench, name, share):
    """Austen against the Brontës and Sterne, from the first `share` of each novel."""
    for path in bench.novels.glob("*.txt"):
        role = "author" if "Austen" in path.stem else "questioned" if "Wuthering" in path.stem else "other"
        text = path.read_text("utf-8")
        (bench.folder / name / role).mkdir(parents=True, exist_ok=True)
        (bench.folder / name / role / path.name).write_text(text[: int(share * len(text))], "utf-8")
    return ["corpus=folder", f"corpus.path={name}", "language=english"]


def study(bench):
    for name, share, words in (("small", 0.1, "110,000"), ("large", 1, "1.1 million")):
        settings = write_study(bench, name, share)
        more = {", 200 seeds": ["train", "seeds=200", "corpus.name=many"]} if name == "small" else {}
        for state, command in ({", cold": ["train"], ", warm": ["train"], "": ["inspect"]} | more).items():
            result = bench.stichos(*command, *settings)
            row(f"`{command[0]}`, {words} words{state}", result.seconds, result.peak_gb)
        read = f"{{p.stem: p.read_text('utf-8') for p in sorted(pathlib.Path('{name}', role).iterdir())}}"
        sides = f"[{read} for role in ('author', 'other', 'questioned')]"
        calls = {
            "run_study": f"*{sides}",
            "explore_texts": f"{sides}[1]",
            "delta_distances": f"{sides}[1]",
            "read_text": f"'{name}/questioned/EBronte_Wuthering.txt'",
            "divide_text": f"'{name}/questioned/EBronte_Wuthering.txt'",
        }
        for function, arguments in calls.items():
            result = bench.python(f"import pathlib, stichos; stichos.{function}({arguments}, language='english')")
            row(f"`{function}`, {name}", result.seconds, result.peak_gb)
    for name, words in (("small", "12,000"), ("large", "120,000")):
        text = f"{name}/questioned/EBronte_Wuthering.txt"
        result = bench.stichos("evaluate", "model_uri=models:/small/latest", f"texts={text}")
        row(f"`evaluate`, {words} words", result.seconds, result.peak_gb)
        load = "import mlflow, pathlib; mlflow.set_tracking_uri('sqlite:///mlruns/mlflow.db')"
        texts = f"{{'text': pathlib.Path('{text}').read_text('utf-8')}}"
        result = bench.python(f"{load}; mlflow.pyfunc.load_model('models:/small/latest').predict({texts})")
        row(f"`mlflow.pyfunc`, {words} words", result.seconds, result.peak_gb)
        result = bench.python(f"import pathlib, stichos; stichos.score_texts('models:/small/latest', {texts})")
        row(f"`score_texts`, {words} words", result.seconds, result.peak_gb)


def resume(bench):
    """A study of 200 seeds, killed once half of them are saved, beside one that runs through."""
    command = ["train", *write_study(bench, "resumed", 0.1), "seeds=200"]
    whole, cache = bench.stichos(*command, "out=whole", cache="resumed-cache"), bench.folder / "resumed-cache"
    options = {"cwd": bench.folder, "env": os.environ | {"STICHOS_CACHE": str(cache)}, "stdout": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", "stichos", *command], **options) as first:
        while first.poll() is None and len(list(cache.glob("seeds/*/seed-*.npz"))) < 100:
            time.sleep(0.1)
        first.kill()
    rest = bench.stichos(*command, "out=rest", cache="resumed-cache")
    same = filecmp.cmp(*(bench.folder / out / "attribution.csv" for out in ("whole", "rest")), shallow=False)
    row(f"`train`, resumed half-way (same table: {same})", rest.seconds, rest.peak_gb, "unbroken", whole.seconds)


def write_texts(bench, count, words):
    """Each is made of random stretches of one novel, and is named after it."""
    folder, draw = bench.folder / f"{count}x{words}", random.Random(0)
    novels = [(path.stem, path.read_text("utf-8").split()) for path in sorted(bench.novels.glob("*.txt"))]
    folder.mkdir()
    for number, (title, novel) in zip(range(count), itertools.cycle(novels)):
        starts = (draw.randrange(len(novel) - 100) for _ in range(words // 100))
        (folder / f"{title}-{number}.txt").write_text("\n".join(" ".join(novel[n : n + 100]) for n in starts), "utf-8")
    return f"corpus.path={folder}"


def explore(bench):
    hundred = write_texts(bench, 100, 100_000)
    cases = {"nine novels, cold": [f"corpus.path={bench.novels}"], "nine novels": [f"corpus.path={bench.novels}"]}
    cases["100 texts of 100,000 words, cold"] = [hundred]
    cases["the same by character 4-grams"] = [hundred, "features=characters", "ngram=4"]
    cases["1,000 texts of 10,000 words, cold"] = [write_texts(bench, 1000, 10_000)]
    for name, settings in cases.items():
        result = bench.stichos("explore", "language=english", *settings)
        row(f"`explore`, {name}", result.seconds, result.peak_gb)


def greek_works(bench):
    """By writer, the words of each work."""
    writers, openings = {}, set()
    for path in sorted((bench.mirror / "cltk/grc_text_tesserae/texts").glob("*.tess")):
        writer, work = path.name.split(".")[:2]
        words = re.sub(r"<[^>]*>", "", path.read_text("utf-8")).split()
        if (opening := " ".join(words[:30])) not in openings:  # a few stand there twice
            writers.setdefault(writer, {}).setdefault(work, []).extend(words)
        openings.add(opening)
    return writers


def write_crowds(bench):
    """A study of 2,000 documents of 800 words, and one of 40 candidates with three texts of 2,000 words each."""
    writers, files = greek_works(bench), {}

    def pieces(writer, size):
        """From each of his works in turn."""
        cut = [[own[n : n + size] for n in range(0, len(own) - size, size)] for own in writers[writer].values()]
        return [piece for turn in itertools.zip_longest(*cut) for piece in turn if piece]

    own = pieces("plato", 800)
    others = [one for turn in itertools.zip_longest(*(pieces(w, 800) for w in writers if w != "plato")) for one in turn]
    others = list(filter(None, others))
    sides = {"author": own[:150], "other": others[:850], "questioned": own[150:200] + others[850:1800]}
    files |= {f"documents/{role}/{role} {n}": words for role, texts in sides.items() for n, words in enumerate(texts)}
    for writer in [writer for writer in writers if len(pieces(writer, 2000)) > 3][:40]:
        asked, *known = pieces(writer, 2000)[:4]
        files[f"candidates/questioned/{writer}"] = asked
        files |= {f"candidates/known/{writer}/{writer} {n}": words for n, words in enumerate(known)}
    for name, words in files.items():
        (bench.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (bench.folder / f"{name}.txt").write_text(" ".join(words), "utf-8")


def crowds(bench):
    write_crowds(bench)
    for name, kind, path in (("2,000 documents", "folder", "documents"), ("40 candidates", "candidates", "candidates")):
        result = bench.stichos("train", f"corpus={kind}", f"corpus.path={path}", "language=greek")
        row(f"`train`, {name}", result.seconds, result.peak_gb)


def bible(bench):
    """With --quick, on a twentieth of the default grid, its largest window included."""
    text = bench.mirror / "openscriptures/morphhb/wlc"
    grid = ["grid.layer=[lemma,morph]", "grid.ngram=[1,4]", "grid.window=[2,8,20]"] if bench.quick else []
    command = ["sweep", "corpus=labelled", f"corpus.text={text}", "language=hebrew", *grid]
    runs = [("2,300 verses, cold", "Josh;Judg;Ruth;1Sam;2Sam 1-5"), ("2,300 verses", "Josh;Judg;Ruth;1Sam;2Sam 1-5")]
    for name, span in [*runs, ("23,213 verses", "null")]:
        result = bench.stichos(*command, f"corpus.range={span}")
        row(f"`sweep` without labels, {name}", result.seconds, result.peak_gb)
    for name, span in runs[1], ("23,213 verses", "null"):
        result = bench.stichos("divide", f"corpus.text={text}", "language=hebrew", f"corpus.range={span}")
        row(f"`divide`, {name}", result.seconds, result.peak_gb)


def store(bench):
    full = open_store(Tracking(dir=str(bench.folder / "full")))

    def fill():
        for _ in range(250):
            with start_run(full, "study", "train") as parent:
                for seed in range(19):
                    parent.log_child("seed", "seed", {"seed": seed}, {"loss": [0.5, 0.4], "score/a": 1})

    row("Logging 5,000 runs", timed(fill))
    open_store(Tracking(dir=str(bench.folder / "empty")))
    command = ["train", *write_study(bench, "tiny", 0.02), "model=ngram", "seeds=2", "compute.workers=1"]
    empty, filled = (
        min(bench.stichos(*command, f"tracking.dir={name}").seconds for _ in range(3)) for name in ("empty", "full")
    )
    row("A small study on that store", filled, None, "an empty store", empty)
