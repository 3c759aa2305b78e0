"""Write out a study's texts as they are read, and all that was dropped."""

import csv
from pathlib import Path

import regex

from stichos.corpus.export import as_lines, omissions
from stichos.corpus.members import Corpus
from stichos.storage import as_text_cell, write_text
from stichos.workflows.config import TrainConfig
from stichos.workflows.output import Output, new_name


def write_texts(corpus: Corpus, config: TrainConfig) -> Path:
    def write(folder: Path) -> None:
        folder.mkdir()
        for number, document in enumerate(corpus.documents, 1):
            name = regex.sub(r"\W+", "_", document.title)[:50]
            write_text(folder / "words" / f"{number}_{name}.txt", as_lines(document, config.model.layer))
        with (folder / "dropped.csv").open("w", encoding="utf-8-sig", newline="") as file:
            rows = (map(as_text_cell, (one.title, *row)) for one in corpus.documents for row in omissions(one))
            csv.writer(file).writerows([["document", "ref", "why", "text"], *rows])

    # People mend a file and look again, so any inspection may replace another.
    output = Output(Path(config.out or Path("outputs", new_name("inspect"))), "inspect", "inspect", config.overwrite)
    output.prepare()
    output.publish(write)
    return output.folder
