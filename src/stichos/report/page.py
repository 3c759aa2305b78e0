"""A report's templates, filled in as one page that needs nothing else."""

import functools
import hashlib
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd
import regex
from matplotlib.figure import Figure

from stichos.corpus.document import Document
from stichos.storage import Json
from stichos.verification.calibration import rounded_ratio

MOST_LINKS = 200  # in one figure
_TEMPLATES = Path(__file__).with_name("templates")
_RARE_SIGNS = regex.compile(r"[\u0591-\u05af\u2e00-\u2e0d]")


@dataclass(frozen=True)
class Link:
    """From a stretch of a figure's x axis to some tokens of a text."""

    left: float
    right: float
    title: str
    layer: str
    start: int
    stop: int
    hint: str


def fill_page(template: str, context: Json) -> str:
    scripts = ["narrow.js", "reader.js"] if context["reader"] else ["narrow.js"]
    script = "".join((_TEMPLATES / name).read_text("utf-8") for name in scripts)
    # The page lets the browser run this script, and no other.
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _environment().get_template(template).render(context, script=script, script_digest=digest)


def links_along(document: Document) -> list[Link]:
    """Equal stretches of a text, for a figure whose x axis counts its words."""
    edges = np.unique(np.linspace(0, document.words, MOST_LINKS + 1).astype(int)).tolist()
    return [
        Link(start, stop, document.title, "word", start, stop, document.ref_of("word", start))
        for start, stop in pairwise(edges)
    ]


def areas(figure: Figure, links: Sequence[Link]) -> Iterator[tuple[Link, str]]:
    """Each link with its place over the image, as CSS. The figure has been laid out."""
    axes = figure.axes[0]
    box, (low, high) = axes.get_position(), axes.get_xlim()
    for link in links:
        left, width = (box.width * length / (high - low) for length in (link.left - low, link.right - link.left))
        yield link, f"left:{box.x0 + left:.2%};width:{width:.2%};top:{1 - box.y1:.1%};height:{box.height:.1%}"


def ratio_in_words(log10_lr: float) -> str:
    if pd.isna(log10_lr):
        return "–"
    ratio = rounded_ratio(log10_lr)
    return "even" if ratio < 2 else f"{ratio:,.0f} {'for' if log10_lr > 0 else 'against'}"


@functools.cache
def _environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES), autoescape=True, undefined=jinja2.StrictUndefined, finalize=_legible
    )
    pages.filters["number"] = lambda value, digits=0: "–" if pd.isna(value) else f"{value:,.{digits}f}"
    pages.filters["percent"] = lambda value, digits=0: "–" if pd.isna(value) else f"{value:.{digits}%}"
    pages.filters["ratio"] = ratio_in_words
    return pages


def _legible(value: object) -> object:
    """Few fonts have cantillation marks or the signs of a critical apparatus. The tables and the reader keep them."""
    return _RARE_SIGNS.sub("", value) if type(value) is str else value
