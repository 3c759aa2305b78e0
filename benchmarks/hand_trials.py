"""One trial of `stichos divide`. Workers import these, which they could not do from the script that runs them."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from made_texts import interleaved

from stichos.corpus.labels import Labels
from stichos.corpus.load import load_document
from stichos.corpus.members import Corpus
from stichos.parallel import Compute
from stichos.partition.hands.direct import compare_parts
from stichos.partition.hands.division import divide
from stichos.partition.hands.reference import choose_reference
from stichos.partition.hands.single_works import LEVEL
from stichos.text.language import built_in_language

MIRROR = Path(os.environ["STICHOS_MIRROR"])
NAMES = pd.read_csv(Path(__file__).parents[1] / "scripts/library_authors.tsv", sep="\t", index_col="author").name
NEAR = 300  # words


def reference(document, language):
    return choose_reference(document, Corpus("", built_in_language(language), [], library="built_in"), Compute())


def book(name):
    return load_document(str(MIRROR / f"openscriptures/morphhb/wlc/{name}.xml"), built_in_language("hebrew"))


def trial(kind, text):
    document, own = text.document, reference(text.document, text.language)
    own = replace(own, works=own.works.without(NAMES[text.authors]))
    division = divide(document, own.works)
    found = division.sections.iloc[1:]
    apart = abs(found.first_word.to_numpy()[:, None] - 1 - np.array(text.starts, int))
    true = (apart <= NEAR).any(1)
    row = {"kind": kind, "language": text.language, "divided": division.count > 1, "hands": division.count}
    row["found"] = bool(text.starts) and (apart <= NEAR).any(0).all() and len(found) <= len(text.starts) + 1
    row["survives"] = (division.splits.p_function_words <= LEVEL).all() if division.count > 1 else np.nan
    if len(text.starts) <= 1:  # a single work is cut in half
        second = document.layers["word"].starts[:-1] >= (text.starts or [document.words // 2])[0]
        row["direct"] = (
            compare_parts(document, Labels(("a", "b"), second.astype(int)), own).metrics["p_direct"] <= LEVEL
        )
    starts = [
        {"kind": kind, "support": one.support, "true": is_true, "width": one.latest_word - one.earliest_word}
        | {"covered": any(one.earliest_word <= start + 1 <= one.latest_word for start in text.starts)}
        for one, is_true in zip(found.itertuples(), true, strict=True)
    ]
    return row, starts


def interleaving(group, pair, seed):
    document, second = interleaved([book(name) for name in pair.split("-")], np.random.default_rng(seed))
    works = reference(document, "hebrew").works
    right = (divide(document, works, 2).assignments.hand - 1 == second).mean()
    return {"group": group, "pair": pair, "right": 100 * max(right, 1 - right), "hands": divide(document, works).count}
