"""Rebuild the built-in libraries in src/stichos/data from their pinned sources.

    python scripts/build_library.py

The sources are downloaded, or read from STICHOS_MIRROR. Run it whenever a change alters the words of a text or the
features of style, and then benchmarks/calibrate.py.
"""

import functools
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from stichos import storage
from stichos.corpus.downloads import RAW_GITHUB, fetch
from stichos.corpus.load import load_document
from stichos.settings import DATA
from stichos.text.language import built_in_language
from stichos.verification.library import Library, LibraryText

HERE = Path(__file__).parent
SOURCES = pd.read_csv(HERE / "library_sources.tsv", sep="\t", keep_default_na=False)
AUTHORS = pd.read_csv(HERE / "library_authors.tsv", sep="\t", keep_default_na=False, index_col="author")
CREDITS = {
    "greek": "the Tesserae Project's Greek texts, as kept in github.com/cltk/grc_text_tesserae (UB Public License 1.0)",
    "latin": "the Tesserae Project's Latin texts, as kept in github.com/cltk/lat_text_tesserae (UB Public License 1.0)",
    "arabic": "the Open Islamicate Texts Initiative's corpus, github.com/OpenITI",
    "hebrew": "the Open Scriptures Hebrew Bible (morphhb), on the Westminster Leningrad Codex (CC BY 4.0)",
}


def read(place):
    row = SOURCES.loc[place]
    url = f"{RAW_GITHUB}/{row.repository}/{row.commit}/{quote(row.path)}"
    path = fetch(f"{row.repository}/{row.path}", url, row.sha256)
    return replace(load_document(str(path), built_in_language(row.language)), title=row.work)


@functools.cache
def library_text(place):
    return LibraryText.of(AUTHORS.name[SOURCES.author[place]], read(place))


def build(rows):
    """The library of these rows of SOURCES, which are in one language."""
    language = rows.language.iloc[0]
    names = {
        one.name: [one.Index, *filter(None, one.other_names.split(";"))]
        for one in AUTHORS.loc[rows.author.unique()].itertuples()
    }
    library = Library.of(f"the built-in {language.title()} one", list(filter(None, map(library_text, rows.index))))
    return replace(library, other_names=names, credits=[f"The library is counted from {CREDITS[language]}."])


if __name__ == "__main__":
    for language, rows in SOURCES.groupby("language"):
        storage.save(path := DATA / f"{language}.npz", build(rows), compress=True)
        print(f"{path.name}: {len(rows)} works, {rows.author.nunique()} writers, {path.stat().st_size / 1e6:.1f} MB")
