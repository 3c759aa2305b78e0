import shutil
import tarfile

import numpy as np
import pytest
from support import stichos, summary

from stichos.verification.pan import pan_scores


def test_scores_follow_pans_formula():
    scores = pan_scores(np.array([0.9, 0.5, 0.2, 0.7]), np.array([True, True, False, False]))
    assert scores == pytest.approx({"c_at_1": (2 + 1 * 2 / 4) / 4, "auc": 0.75, "auc_x_c_at_1": 0.75 * 0.625})


def test_problems_never_used_for_fitting_are_answered_without_their_truth(mirror, tmp_path):
    with tarfile.open(mirror / "pan14-train.tar.xz") as archive:
        archive.extractall(tmp_path, [m for m in archive if "du_essays" in m.name], filter="data")
    source = tmp_path / "pan14/du_essays/train"
    truth = [line.split() for line in (source / "truth.txt").read_text("utf-8-sig").splitlines()]
    for name, part in (("fit", truth[::2]), ("ask", truth[1::2])):
        for problem, _ in part:
            shutil.copytree(source / problem, tmp_path / name / problem)
        (tmp_path / name / "truth.txt").write_text("".join(f"{a} {b}\r\n" for a, b in part), "utf-8-sig")
    command = [
        "evaluate",
        "corpus=pan",
        "corpus.train=fit",
        "corpus.test=ask",
        "language=dutch",
        "tracking.enabled=false",
    ]
    stichos(*command, "out=with", cwd=tmp_path)
    assert summary(tmp_path / "with")["auc_x_c_at_1"] > 0.7
    (tmp_path / "ask/truth.txt").unlink()
    stichos(*command, "out=without", cwd=tmp_path)
    answers = (tmp_path / "without/answers.txt").read_text("utf-8")
    assert answers == (tmp_path / "with/answers.txt").read_text("utf-8")
    assert [line.split()[0] for line in answers.splitlines()] == [problem for problem, _ in truth[1::2]]
