"""A figure as files for print: SVG and PDF with real text, and PNG."""

import io
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext

import regex
from matplotlib import rc_context, rcParams, rcParamsOrig
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from stichos.parallel import Compute, run_tasks

FORMATS = ("svg", "pdf", "png")
_DPI = 300
_WORTH_PROCESSES = 3  # figures
# Fixed ids and no date, so that one figure is always the same file.
_STYLE: dict = {"svg.hashsalt": "stichos", "svg.fonttype": "none", "pdf.fonttype": 42}
_OPTIONS: dict[str, dict] = {
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 2}},
}
_RARER_SCRIPTS = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Coptic}\p{Syriac}\p{Devanagari}]")
_THEIR_FONTS = regex.compile(
    r"Noto Sans (?:CJK ..|Coptic|Syriac|Devanagari)|Arial Unicode MS|Microsoft YaHei|Segoe UI Historic|Nirmala UI"
)


def quietly() -> warnings.catch_warnings:
    """A title in a script that no font has is drawn as boxes, and needs no warning for each letter."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def render(figure: Figure, kind: str) -> bytes:
    with rc_context(_STYLE), quietly(), _fonts_without_layout() if kind == "pdf" else nullcontext():
        lay_out(figure)
        figure.savefig(stream := io.BytesIO(), format=kind, dpi=_DPI, **_OPTIONS[kind])
    return stream.getvalue()


@contextmanager
def _fonts_without_layout() -> Iterator[None]:
    """A PDF's glyphs are already shaped and placed, yet subsetting the tables for that takes half of its time."""
    from fontTools.subset import Options

    before = Options._drop_tables_default  # Matplotlib passes no options on
    Options._drop_tables_default = [*before, "GSUB", "GPOS", "GDEF", "MATH", "kern"]
    try:
        yield
    finally:
        Options._drop_tables_default = before


def render_all(figures: Mapping[str, Figure], compute: Compute) -> dict[tuple[str, str], bytes]:
    """By name and format. Always on this machine, as no queue is worth waiting in for a figure."""
    for figure in figures.values():
        lay_out(figure)  # here, where the page reads the places of its links
    # A worker would not know a style that the user has set.
    is_styled = any(rcParams[key] != rcParamsOrig[key] for key in rcParams if not key.startswith("backend"))
    shares = len(figures) >= _WORTH_PROCESSES and compute.engine == "local" and not is_styled
    here = Compute(workers=compute.workers if shares else 1)
    tasks = [(name, kind, figure) for kind in reversed(FORMATS) for name, figure in figures.items()]  # slowest first
    return dict(run_tasks(_keyed_image, tasks, here))


def _keyed_image(name: str, kind: str, figure: Figure) -> tuple[tuple[str, str], bytes]:
    return (name, kind), render(figure, kind)


def lay_out(figure: Figure) -> None:
    """Once, for every format."""
    if figure.get_constrained_layout() and (engine := figure.get_layout_engine()):
        use_fonts_of_its_scripts(figure)
        with quietly():
            engine.execute(figure)
        figure.set_layout_engine(None)


def use_fonts_of_its_scripts(figure: Figure) -> None:
    """Matplotlib's own font has Latin, Greek, Cyrillic, Hebrew and Arabic."""
    if texts := [text for text in figure.findobj(Text) if _RARER_SCRIPTS.search(text.get_text())]:
        installed = sorted(filter(_THEIR_FONTS.fullmatch, fontManager.get_font_names()))
        for text in texts:
            text.set_fontfamily(["DejaVu Sans", *installed, "sans-serif"])
