"""How well `stichos divide` and the direct test do on texts whose hands are known.

    STICHOS_MIRROR=FOLDER python benchmarks/hands.py [--works FOLDER] [--seed N] [--only works|novels|bible|books]

The writers of a made text are left out of the single works that it is tested against. Nothing else is fitted.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from hand_trials import MIRROR, book, interleaving, reference, trial
from made_texts import Maker, from_spans
from trials import Texts

from stichos import divide_text
from stichos.corpus.document import join_documents
from stichos.corpus.load import load_document
from stichos.parallel import Compute, run_tasks
from stichos.partition.hands.division import divide
from stichos.text.language import built_in_language

PAIRS = {
    "ten pairs": "Jer-Ezek Isa-Ezek Isa-Jer Job-Prov Gen-Deut Ps-Job Lev-Deut 1Sam-2Chr Gen-Ezek Prov-Eccl",
    "ten more": ("Deut-Ezek Judg-2Chr 1Kgs-Lev Isa-Job Jer-Prov 2Sam-Neh Exod-1Sam Gen-Jer Ps-Ezek Josh-2Kgs"),
}
INTERLEAVINGS = 3


def made_from_works(texts, seed):
    for language in ("greek", "latin", "arabic"):
        maker = Maker(texts, language, seed)
        for words in (2000, 7000, 30000):
            yield from ((f"single work, {words:,}", text) for text in maker.singles(words))
        for kind, count, make in (
            ("join, 7,000", 200, lambda maker: maker.join(7000)),
            ("join, 3,000", 50, lambda maker: maker.join(3000)),
            ("join, 20,000", 30, lambda maker: maker.join(20000)),
            ("join of one author's works, 7,000", 50, lambda maker: maker.join(7000, same_author=True)),
            ("insertion of 1,500 in 7,000", 100, lambda maker: maker.insertion(7000, 1500)),
            ("three authors, 3,000 each", 30, lambda maker: maker.sequence([3000] * 3)),
        ):
            yield from ((kind, make(maker)) for _ in range(count))


def made_from_novels(seed):
    """English has no built-in library."""
    folder, random = MIRROR / "computationalstylistics", np.random.default_rng(seed)
    novels = {
        path.stem: load_document(str(path), built_in_language("english")) for path in sorted(folder.rglob("*.txt"))
    }

    def span(title, words):
        return novels[title], random.integers(novels[title].words - words), words

    for title in novels:
        for words in [7000] * 10 + [30000] * 3:
            yield f"single novel, {words:,}", from_spans([span(title, words)], "english")
        for other in novels:
            if other.partition("_")[0] != title.partition("_")[0]:
                yield "join of two novelists, 7,000", from_spans([span(title, 3500), span(other, 3500)], "english")


def show_trials(made):
    results = list(run_tasks(trial, list(made), Compute()))
    rows = pd.DataFrame([row for row, _ in results])
    shares = rows.astype(dict.fromkeys(["divided", "found", "survives", "direct"], float))
    for keys in (["kind"], ["kind", "language"])[: rows.language.nunique()]:
        table = 100 * shares.groupby(keys)[["divided", "found", "survives", "direct"]].mean()
        print(table.round(1).assign(texts=rows.groupby(keys).size()).to_string(), "\n")
    starts = pd.DataFrame([one for _, own in results for one in own if not one["kind"].startswith("single")])
    true = starts[starts.true]
    print(
        f"Of {len(true)} true starts, {true.covered.mean():.1%} lie in their range, of {true.width.median():.0f} words."
    )
    by_support = starts.groupby(pd.cut(starts.support, [0, 0.5, 0.9, 1]), observed=True).true
    print(by_support.agg(["size", "mean"]).round(2).to_string(), "\n")


def show_bible(seed):
    seeds = range(seed * INTERLEAVINGS, (seed + 1) * INTERLEAVINGS)
    tasks = [(group, pair, one) for group, pairs in PAIRS.items() for pair in pairs.split() for one in seeds]
    rows = pd.DataFrame(run_tasks(interleaving, tasks, Compute()))
    print(rows.groupby(["group", "pair"]).agg({"right": "mean", "hands": sorted}).round(1).to_string())
    print(rows.groupby("group").right.mean().round(1).to_string(), "\n")


def show_books():
    for name, file in (("genesis", "Gen"), ("exodus", "Exod")):
        results = divide_text(MIRROR / f"openscriptures/morphhb/wlc/{file}.xml", corpus=name, hands=2)
        print(f"{name}: balanced accuracy {results.summary['accuracy']:.1%}, p = {results.summary['p_value']:.2g}")
    files = sorted(MIRROR.glob("cltk/lat_text_tesserae/texts/caesar.de_bello_gallico.part.*"))
    war = join_documents("", [load_document(str(path), built_in_language("latin")) for path in files])
    for name, document, language in (
        ("Isaiah", book("Isa"), "hebrew"),
        ("Zechariah", book("Zech"), "hebrew"),
        ("Gallic War", war, "latin"),
    ):
        for hands in (None, 2):
            division = divide(document, reference(document, language).works, hands)
            print(f"\n{name}, hands={hands}: {division.count} found, p = {division.p:.2g}")
            sections = division.sections if division.candidate is None else division.candidate
            print(sections[["passage", "words", "hand", "support", "could_start_at"]].to_string(max_rows=8))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", type=Path, default=MIRROR.parent / "authorship", help="the folder of works.tsv")
    parser.add_argument("--seed", type=int, default=300)
    parser.add_argument("--only", choices=["works", "novels", "bible", "books"])
    options = parser.parse_args()
    parts = {
        "works": lambda: show_trials(made_from_works(Texts(options.works, MIRROR), options.seed)),
        "novels": lambda: show_trials(made_from_novels(options.seed)),
        "bible": lambda: show_bible(options.seed),
        "books": show_books,
    }
    for part in [options.only] if options.only else parts:
        parts[part]()
