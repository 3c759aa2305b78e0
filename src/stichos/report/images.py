"""A figure as files for print: SVG and PDF with real text, and PNG."""

import io
import warnings

import regex
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

FORMATS = ("svg", "pdf", "png")
_DPI = 300
# Fixed ids and no date, so that one figure is always the same file.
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
    with rc_context({"svg.hashsalt": "stichos", "svg.fonttype": "none", "pdf.fonttype": 42}), quietly():
        lay_out(figure)
        figure.savefig(stream := io.BytesIO(), format=kind, dpi=_DPI, **_OPTIONS[kind])
    return stream.getvalue()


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
