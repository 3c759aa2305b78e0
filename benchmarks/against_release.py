"""The default study beside release 0.1.0's, on studies that no default was chosen on."""

import pandas as pd
from bench import row
from scaling import greek_works, write_study
from trials import Texts

RELEASE = "a099528"
UNTUNED = """sophocles lysias isocrates plutarch dionysius_halicarnassensis seneca claudian plautus ghazali ibnqaysarani
khatibbaghdadi fakhrdinrazi"""


def write_orators(bench):
    """Isocrates against the other orators, with up to 6,000 words from each of their longest speeches."""
    writers = greek_works(bench)
    for writer in ("isocrates", "lysias", "isaeus", "aeschines", "antiphon", "andocides"):
        longest = sorted(writers.get(writer, {}).items(), key=lambda work: -len(work[1]))
        roles = ["questioned", *(["author"] * 8 if writer == "isocrates" else ["other"] * 3)]
        for role, (title, words) in zip(roles, longest, strict=False):
            (folder := bench.folder / "orators" / role).mkdir(parents=True, exist_ok=True)
            (folder / f"{writer} {title}.txt").write_text(" ".join(words[:6000]), "utf-8")
    return ["corpus=folder", "corpus.path=orators", "language=greek"]


def release(bench):
    """Cold is with no cache and no store. With --quick, the whole novels are left out."""
    studies = {"orators": write_orators(bench), "a tenth of the novels": write_study(bench, "tenth", 0.1)}
    studies |= {} if bench.quick else {"the novels": write_study(bench, "whole", 1)}
    for name, study in studies.items():
        for state in ("cold", "warm"):
            seconds, accuracies = [], []
            for commit in (RELEASE, None):
                own = f"{name}-{commit}".replace(" ", "_")
                result = bench.stichos(
                    "train", *study, f"tracking.dir={own}/runs", f"out={own}/{state}", cache=own, commit=commit
                )
                seconds.append(result.seconds)
                accuracies.append(bench.summary(f"{own}/{state}")["heldout_accuracy"])
            work = "`train` on {}, {} (held out {:.3f}; then {:.3f})".format(name, state, *accuracies[::-1])
            row(work, result.seconds, result.peak_gb, RELEASE, seconds[0])


def accuracy(bench):
    """Five seeds on the known works of twelve studies of cases.tsv. Half also helped to set the defaults."""
    folder, found = bench.mirror.parent / "authorship", {}
    texts, cases = Texts(folder, bench.mirror), pd.read_csv(folder / "cases.tsv", sep="\t")
    for name, study in cases[cases.study.isin(UNTUNED.split()) & (cases.role != "questioned")].groupby("study"):
        for one in study.itertuples():
            (path := bench.folder / name / one.role).mkdir(parents=True, exist_ok=True)
            text = texts.document(one.work).excerpt("word", *texts.span(one.work, 8000))
            (path / f"{one.work.replace('/', ' ')}.txt").write_text(text, "utf-8")
        command = ["train", "corpus=folder", f"corpus.path={name}", f"language={study.language.iloc[0]}", "seeds=5"]
        for commit in (RELEASE, None):
            bench.stichos(*command, "tracking.enabled=false", f"out={name}-{commit}", commit=commit)
            found.setdefault(commit or "now", {})[name] = bench.summary(f"{name}-{commit}")["heldout_accuracy"]
    table = 100 * pd.DataFrame(found)
    print(pd.concat([table, table.mean().to_frame("mean").T]).round(1), flush=True)
