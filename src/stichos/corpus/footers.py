"""A site's footer, known by standing at the foot of several files."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from stichos.corpus.document import Document
from stichos.corpus.readers.furniture import SITE_FOOTER
from stichos.corpus.reading import Omission
from stichos.storage import digest

_MOST_LINES = 15
_SHORT_LINE, _ENDING = 12, 5  # words; a short line may begin with the page's own title
_FEWEST_WORDS = 3  # 'Amen' and 'The end' are no footer


def find_footers(documents: Sequence[Document]) -> list[str]:
    """The digests of the last lines that three of these documents share, or all. A model can keep those."""
    endings = [list(islice(_last_lines(document), _MOST_LINES + 1)) for document in documents]
    needed = min(3, max(2, len(documents)))
    counts = Counter(tuple(key for _, key, _ in own[: depth + 1]) for own in endings for depth in range(len(own)))
    footers = set()
    for own in endings:
        depth = sum(counts[tuple(key for _, key, _ in own[: depth + 1])] >= needed for depth in range(len(own)))
        # What goes on and on, or is all that there is, is a passage that they share.
        if depth < len(own) and sum(words for _, _, words in own[:depth]) >= _FEWEST_WORDS:
            footers |= {key for _, key, _ in own[:depth]}
    return sorted(footers)


def without_footer(document: Document, footers: Collection[str]) -> Document:
    units = [unit for unit, _, _ in takewhile(lambda line: line[1] in footers, _last_lines(document))]
    if not units or not units[-1]:
        return document
    rest = document.select(range(units[-1]))
    footer = Omission(units[-1] - 1, SITE_FOOTER, " ".join(" ".join(document.texts[units[-1] :]).split()))
    return replace(rest, omitted=[*rest.omitted, footer])


def _last_lines(document: Document) -> Iterator[tuple[int, str, int]]:
    """From the end: each one's unit, digest and number of words. A verse or a tagged line is never a footer."""
    layer = document.layers["word"]
    for unit in reversed(range(len(document.refs))):
        if not document.refs[unit].isdecimal() or len(document.layers) > 1:
            return
        if words := layer.tokens(layer.starts[unit], layer.starts[unit + 1]):
            yield unit, digest(words[-_ENDING:] if len(words) <= _SHORT_LINE else words), len(words)
