"""The default study beside release 0.1.0's, on texts that no default was chosen on."""

from bench import row
from scaling import greek_works, write_study

RELEASE = "a099528"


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
