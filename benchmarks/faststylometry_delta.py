"""Read, tokenise and compute Burrows's Delta with faststylometry. Runs in the peers' environment."""

import json
import sys
import time
from pathlib import Path

from faststylometry import Corpus, calculate_burrows_delta, tokenise_remove_pronouns_en

seconds = []
for _ in range(3):
    started = time.perf_counter()
    corpus = Corpus()
    for path in sorted(Path(sys.argv[1]).glob("*.txt")):
        corpus.add_book(path.stem, path.stem, path.read_text("utf-8"))
    corpus.tokenise(tokenise_remove_pronouns_en)
    calculate_burrows_delta(corpus, corpus, vocab_size=100)
    seconds.append(time.perf_counter() - started)
print(json.dumps({"seconds": seconds}))
