"""EPUB books: the chapters, in reading order."""

import io
from typing import Any

from stichos.corpus.readers.html import Html
from stichos.corpus.readers.tree import all_text, parse_xml
from stichos.corpus.reading import Reading
from stichos.errors import StichosError, unreadable

_NOT_CHAPTERS = {"cover", "toc", "title-page", "copyright-page", "colophon", "notes", "index"}  # in EPUB 2's guide


def read_epub(content: bytes) -> Reading:
    from ebooklib import epub

    with unreadable("an EPUB book"):
        book = epub.read_epub(io.BytesIO(content), {"ignore_ncx": True})
        spine: list[tuple[Any, str]] = [(book.get_item_with_id(name), linear) for name, linear in book.spine]
        # A guide that points into a file does not speak for all of it.
        aside = {one["href"] for one in book.guide if one["type"] in _NOT_CHAPTERS}
        # The item's own get_content() would rewrite the page, and guess its encoding.
        pages = [(item.content, linear == "no" or item.file_name in aside) for item, linear in spine]
    walker, chapters = Html(), []
    for page, is_aside in pages:
        if (root := parse_xml(page.lstrip(), recover=True)) is None:
            raise StichosError("its chapters are locked (DRM) or damaged. Use a copy that is not.")
        if is_aside:
            walker.drop("front and back matter", all_text(root))
        else:
            chapters.append(root)
    return walker.read(*chapters)
