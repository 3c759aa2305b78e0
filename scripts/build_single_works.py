"""Measure how strongly the library's works can be split, which calibrates `stichos divide` and the direct test.

    python scripts/build_single_works.py

Run it whenever a change alters the words of a text or anything in partition/hands that a strength depends on.
"""

from build_library import AUTHORS, SOURCES, read

from stichos import storage
from stichos.parallel import Compute
from stichos.partition.hands.single_works import BUILT_IN, LENGTHS, SingleWorks, Work

if __name__ == "__main__":
    works = [
        Work(row.language, AUTHORS.name[row.author], read(row.Index).layers["word"]) for row in SOURCES.itertuples()
    ]
    measured = SingleWorks.measure(works, LENGTHS[:8], 2, Compute())
    storage.save(BUILT_IN, measured, compress=True)
    print(f"{len(measured.words)} stretches of {len(set(measured.works))} works")
