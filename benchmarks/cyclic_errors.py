"""How often the cyclic test gives a low p to labels that mean nothing, by their effective blocks to a label.

    STICHOS_MIRROR=FOLDER python benchmarks/cyclic_errors.py

The texts are verses of a Hebrew book in random order, on the word layer of the default grid. Each is given many
labellings in blocks of random lengths.
"""

import os
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from stichos.corpus.document import Document
from stichos.corpus.load import load_document
from stichos.corpus.reading import Reading
from stichos.parallel import Compute
from stichos.partition.accuracy import LEVEL, TOO_FEW_BLOCKS, blocks_per_label, cyclic_test
from stichos.partition.grid import run_grid
from stichos.partition.settings import Grid
from stichos.text.language import built_in_language

BOOKS = ["Deut", "1Sam", "2Kgs", "Job", "2Chr"]
VERSES, LABELS, LABELLINGS = [80, 250, 700], [2, 3], 200
GRID = Grid(
    layer=["word"],
    ngram=range(1, 6),
    window=range(0, 21, 2),
    starts=50,
    subsamples=2,
    subsample_size=10,
    permutations=19,
)


def random_labels(verses: int, count: int, random: np.random.Generator) -> np.ndarray:
    blocks = count * random.choice([1, 1, 2, 3, 5, 10])
    sizes = 1 + random.multinomial(verses - blocks, random.dirichlet([random.choice([1, 5, 50])] * blocks))
    return np.repeat(np.arange(blocks) % count, sizes)


def main() -> None:
    random, hebrew, rows = np.random.default_rng(1), built_in_language("hebrew"), []
    folder = Path(os.environ["STICHOS_MIRROR"], "openscriptures/morphhb/wlc")
    for name in BOOKS:
        texts = load_document(str(folder / f"{name}.xml"), hebrew).texts
        for verses, count in product(VERSES, LABELS):
            order = random.permutation(len(texts))[:verses]
            reading = Reading([str(one) for one in order], [texts[one] for one in order])
            shuffled = Document.from_reading(name, reading, hebrew)
            cells = run_grid(shuffled, np.arange(verses), GRID, 0, Compute(workers=1), count)
            clusters = np.array([cell.clusters for cell in cells])
            for classes in (random_labels(verses, count, random) for _ in range(LABELLINGS)):
                rows.append((blocks_per_label(classes, count), cyclic_test(clusters, classes, count).p))
    table = pd.DataFrame(rows, columns=["blocks", "p"])
    table = table.assign(below_5_per_cent=table.p < 0.05, below_level=table.p < LEVEL)
    groups = table.groupby(pd.cut(table.blocks, [0, 1, TOO_FEW_BLOCKS, 4, np.inf]), observed=True)
    print(groups[["below_5_per_cent", "below_level"]].mean().round(3).assign(labellings=groups.size()))


if __name__ == "__main__":
    main()
