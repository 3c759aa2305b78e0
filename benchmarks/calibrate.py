"""Fit the built-in calibration on the trials of all languages, and store it in src/stichos/data.

    STICHOS_MIRROR=FOLDER python benchmarks/calibrate.py

It also prints how well the ratios hold, with the authors in six folds.
"""

import os
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from trials import Texts, fit, make_trials

from stichos.settings import DATA
from stichos.storage import write_json
from stichos.verification.calibration import MANY_RIVALS, cllr
from stichos.verification.library import Library

if __name__ == "__main__":
    mirror = Path(os.environ["STICHOS_MIRROR"]).resolve()
    texts = Texts(mirror.parent / "authorship", mirror)
    languages = texts.works.language.unique()
    trials = [trial for name in languages for trial in make_trials(texts, name, Library.built_in(name))]
    fits = {name: asdict(fit(trials, name)) for name in languages} | {"any": asdict(fit(trials))}
    write_json(DATA / "calibration.json", {"languages": fits})

    fold_of = {author: number % 6 for number, author in enumerate(texts.works.author.unique())}
    unseen = {
        (name, fold): fit([one for one in trials if fold not in (fold_of[one.author], fold_of[one.writer])], name)
        for name in languages
        for fold in range(6)
    }
    table = pd.DataFrame(
        {
            "language": trial.language,
            "rivals": "many" if trial.measures.rivals >= MANY_RIVALS else "few",
            "same": trial.same_author,
            "log10_lr": unseen[trial.language, fold_of[trial.author]].log10_lr(trial.measures),
        }
        for trial in trials
    )
    print(f"{len(table):,} trials. Cllr:")
    print(table.groupby(["rivals", "language"]).apply(lambda own: cllr(own.log10_lr.to_numpy(), own.same.to_numpy())))
    print("Stated against observed log10 of the ratio:")
    bands = table.groupby(pd.cut(table.log10_lr, [-3.1, -1.5, -1, -0.6, 0, 0.6, 1, 1.5, 3.1]))
    shares = bands.same.sum() / table.same.sum(), (bands.size() - bands.same.sum()) / (~table.same).sum()
    print(pd.DataFrame({"stated": bands.log10_lr.mean(), "observed": np.log10(shares[0] / shares[1])}).round(2))
