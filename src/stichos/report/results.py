"""What every kind of run produces, and how it is written to a folder."""

import io
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import jinja2
import pandas as pd
import regex
from matplotlib import rc_context
from matplotlib.figure import Figure

import stichos
from stichos.report.drawing import quietly
from stichos.storage import Json, as_text_cell, replacing, write_json, write_text
from stichos.verification.calibration import rounded_ratio

_PRINT_DPI = 200
_RARE_SIGNS = regex.compile(r"[\u0591-\u05af\u2e00-\u2e0d]")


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

    @cached_property
    def _svgs(self) -> dict[str, bytes]:
        svgs = {}
        for name, figure in self.figures.items():
            # Fixed ids and no date, so that one figure is always the same file.
            with rc_context({"svg.hashsalt": "stichos"}), quietly():
                figure.savefig(stream := io.BytesIO(), format="svg", metadata={"Date": None})
            figure.set_layout_engine("none")  # laid out once, for every format
            svgs[name] = stream.getvalue()
        return svgs

    def html(self) -> str:
        """The report, as one page that needs nothing else."""
        pages = jinja2.Environment(
            loader=jinja2.PackageLoader("stichos.report"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=_legible,
        )
        pages.filters["number"] = lambda value, digits=0: "–" if pd.isna(value) else f"{value:,.{digits}f}"
        pages.filters["percent"] = lambda value, digits=0: "–" if pd.isna(value) else f"{value:.{digits}%}"
        pages.filters["ratio"] = ratio_in_words
        images = {name: f"data:image/svg+xml;base64,{b64encode(svg).decode()}" for name, svg in self._svgs.items()}
        return pages.get_template(self.template).render(
            title=self.title,
            summary=self.summary,
            tables=self.tables,
            images=images,
            version=stichos.__version__,
            **self.context,
        )

    def file_names(self) -> list[str]:
        figures = [f"figures/{name}.{kind}" for name in self.figures for kind in ("svg", "png")]
        return [*(f"{name}.csv" for name in self.tables), *self.texts, *figures, "report.html", "summary.json"]

    def write(self, folder: Path | str) -> None:
        folder = Path(folder)
        for name, table in self.tables.items():
            write_text(folder / f"{name}.csv", to_csv(table))
        for name, text in self.texts.items():
            write_text(folder / name, text)
        for name, svg in self._svgs.items():
            write_text(folder / "figures" / f"{name}.svg", svg.decode())
            with replacing(folder / "figures" / f"{name}.png") as scratch, quietly():
                self.figures[name].savefig(scratch, dpi=_PRINT_DPI, pil_kwargs={"compress_level": 2})
        self.write_summary(folder)

    def write_summary(self, folder: Path) -> None:
        write_text(folder / "report.html", self.html())
        write_json(folder / "summary.json", self.summary)


def ratio_in_words(log10_lr: float) -> str:
    if pd.isna(log10_lr):
        return "–"
    ratio = rounded_ratio(log10_lr)
    return "even" if ratio < 2 else f"{ratio:,.0f} {'for' if log10_lr > 0 else 'against'}"


def _legible(value: object) -> object:
    """Few fonts have cantillation marks or the signs of a critical apparatus. The CSV files keep them."""
    return _RARE_SIGNS.sub("", value) if type(value) is str else value


def to_csv(table: pd.DataFrame) -> str:
    """With the byte-order mark by which Excel knows UTF-8, and no cell that a spreadsheet would run as a formula."""
    safe = table.map(as_text_cell).rename(columns=as_text_cell)
    return "\ufeff" + safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
