"""What every kind of run produces, and how it is written to a folder."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import stichos
from stichos.corpus.members import Member
from stichos.parallel import Compute
from stichos.report.images import FORMATS, render, render_all
from stichos.report.page import Link, areas, fill_page
from stichos.report.reader import Reader
from stichos.report.references import resolve
from stichos.storage import Json, as_text_cell, as_unicode, replacing, write_json, write_text

FOR_LINKS = ["layer", "tokens"]  # columns that say what a marker word stands for. The page needs them, and no file
_QUOTATIONS = dict.fromkeys(["chunks", "sections", "best_split", "shared_passages"], "opening")
_QUOTATIONS |= dict.fromkeys(["evidence", "disagreements"], "text")


@dataclass
class Results:
    """`tables` are named after their CSV files, and `figures` after theirs in figures/."""

    title: str
    template: str
    summary: Json
    tables: dict[str, pd.DataFrame]
    figures: dict[str, Figure]
    context: Json = field(default_factory=dict, repr=False)  # what else the page shows
    texts: dict[str, str] = field(default_factory=dict, repr=False)  # other files, by name
    _: KW_ONLY
    answer: list[str]  # in a philologist's words
    account: str = field(repr=False)  # the methods paragraph, with its citations as keys
    credits: Sequence[str] = field(default=(), repr=False)
    reader: Reader | None = field(default=None, repr=False)
    links: dict[str, list[Link]] = field(default_factory=dict, repr=False)  # by figure
    quoting: Sequence[str] = field(default=(), repr=False)  # the tables, figures and files that hold long n-grams
    _images: dict[tuple[str, str], bytes] = field(default_factory=dict, repr=False)

    @property
    def methods(self) -> str:
        return resolve(self.account)[0]

    def without_texts(self) -> Self:
        """With single words at most."""
        if self.reader is None and not self.quoting:
            return self
        tables = {name: table for name, table in self.tables.items() if name not in self.quoting}
        figures = {name: figure for name, figure in self.figures.items() if name not in self.quoting}
        texts = {name: text for name, text in self.texts.items() if name not in self.quoting}
        for name in tables.keys() & _QUOTATIONS.keys():
            table, column = tables[name], _QUOTATIONS[name]
            tables[name] = table.assign(**{column: np.where(table.get("kind") == "word", table[column], "")})
        context = self.context | {"texts_left_out": True}
        return replace(self, tables=tables, figures=figures, texts=texts, context=context, reader=None, quoting=())

    def html(self) -> str:
        """The report, as one page that needs nothing else."""
        svgs = {name: b64encode(self._image(name, "svg")).decode() for name in self.figures}
        shown = {name: getattr(self, name) for name in ("title", "summary", "tables", "answer", "credits", "reader")}
        shown["methods"], shown["references"] = resolve(self.account)
        shown["images"] = {name: f"data:image/svg+xml;base64,{svg}" for name, svg in svgs.items()}
        shown["areas"] = lambda name: areas(self.figures[name], self.links.get(name, []))
        shown |= {"editions": self.tables.get("editions"), "version": stichos.__version__}
        return fill_page(self.template, {"texts_left_out": False, "from_files": False} | shown | self.context)

    def file_names(self) -> list[str]:
        figures = [f"figures/{name}.{kind}" for name in self.figures for kind in FORMATS]
        return [*(f"{name}.csv" for name in self.tables), *self._text_files(), *figures, "report.html", "summary.json"]

    def draw(self, compute: Compute) -> None:
        """Make the figures' files now, side by side. Otherwise each is made when it is first needed."""
        self._images |= render_all(self.figures, compute)

    def write(self, folder: Path | str) -> None:
        folder = Path(folder)
        for name, table in self.tables.items():
            digits = 12 if name == "distances" else 6  # other programs build trees from these
            write_text(folder / f"{name}.csv", "\ufeff" + to_csv(table, digits))  # by this mark Excel knows UTF-8
        for name, text in self._text_files().items():
            write_text(folder / name, text)
        for name in self.figures:
            for kind in FORMATS:
                with replacing(folder / "figures" / f"{name}.{kind}") as scratch:
                    scratch.write_bytes(self._image(name, kind))
        self.write_summary(folder)

    def write_summary(self, folder: Path) -> None:
        write_text(folder / "report.html", self.html())
        write_json(folder / "summary.json", self.summary)

    def _image(self, name: str, kind: str) -> bytes:
        if (name, kind) not in self._images:
            self._images[name, kind] = render(self.figures[name], kind)
        return self._images[name, kind]

    def _text_files(self) -> dict[str, str]:
        methods, references = resolve(self.account)
        cited = "\n".join(reference.as_text() for reference in references)
        bibtex = "\n".join(reference.as_bibtex() for reference in references)
        return self.texts | {"methods.txt": f"{methods}\n\nReferences\n\n{cited}\n", "references.bib": bibtex}


def edition_table(members: Sequence[Member], edition: str | None) -> pd.DataFrame:
    rows = [
        {"title": member.document.title, "file": member.source, "words": member.document.words}
        | {"edition": member.edition or "", "fingerprint": member.document.words_fingerprint}
        for member in members
    ]
    return credited(rows, edition)


def credited(inputs: Sequence[Json], edition: str | None) -> pd.DataFrame:
    """`edition` is the credit for the inputs that have none of their own. A column with nothing in it is left out."""
    table = pd.DataFrame(
        own
        | {"file": as_unicode(Path(own["file"]).name), "edition": own.get("edition") or edition or ""}
        | {"fingerprint": own.get("fingerprint", "")[:10]}
        for own in inputs
    )
    return table.loc[:, (table != "").any()]


def square_table(table: pd.DataFrame) -> pd.DataFrame:
    """With the rows' names as a first column, under no heading."""
    return table.reset_index(names="", allow_duplicates=True)


def to_csv(table: pd.DataFrame, digits: int = 6) -> str:
    """With no cell that a spreadsheet would run as a formula."""
    safe = table.apply(lambda column: column if column.dtype.kind in "fiub" else column.map(as_text_cell))
    return safe.rename(columns=as_text_cell).to_csv(index=False, float_format=f"%.{digits}g", lineterminator="\n")
