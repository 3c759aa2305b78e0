"""A hypothesis about a text: the class of each verse, from labels however they are spelt."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import regex

from stichos.corpus.settings import LabelledCorpus
from stichos.errors import StichosError

UNLABELLED = -1
MAX_LABELS = 7
_FEWEST_VERSES = 10  # of one among three or more labels; a rarer one is likelier a slip
NO_LABEL = {"", "?", "-", "–", "—", "na", "nan"}
_YES_AND_NO = {"1": "1", "true": "1", "yes": "1", "0": "0", "false": "0", "no": "0"}


@dataclass(frozen=True)
class Labels:
    names: tuple[str, ...]
    classes: np.ndarray  # of each verse: a place among the names, or UNLABELLED


def plain_number(cell: str) -> str:
    """3.0 and 3E+00 are a spreadsheet's ways to write 3."""
    cell = unicodedata.normalize("NFKC", cell)
    if regex.fullmatch(r"\d+[.,]0+|\d(?:[.,]\d+)?[eE]\+0\d", cell):
        return f"{float(cell.replace(',', '.')):.0f}"
    return cell


def label_key(label: str) -> str:
    """'non-P', 'Non P' and 'nonp' are one label, as are 1, 1.0 and TRUE. P* and P+ stay apart from P."""
    key = regex.sub(r"(?<=\w)[\s_/\p{Pd}]+(?=\w)", "", plain_number(label)).casefold()
    return _YES_AND_NO.get(key, key)


def labels_in_order(labels: list[str | None], settings: LabelledCorpus) -> Labels:
    """From each verse's label, or None."""
    labels = [None if label is None or label_key(label) in NO_LABEL else label for label in labels]
    keys = [None if label is None else label_key(label) for label in labels]
    spellings = Counter(filter(None, labels))
    names = {label_key(label): label for label, _ in reversed(spellings.most_common())}
    names |= {key: settings.class_names.get(key, key) for key in names.keys() & {"0", "1"}}
    found = ", ".join(f"{names[key]} ({keys.count(key)} verses)" for key in sorted(names)[:12]) or "none"
    by_name = {label_key(name): key for key, name in names.items()} | {key: key for key in names}
    if missing := [name for name in settings.contrast if label_key(name) not in by_name]:
        raise StichosError(f"no verse has the label '{missing[0]}'. Its labels: {found}. Correct corpus.contrast.")
    if len(names) < 2:
        raise StichosError(
            f"a partition needs two classes, and its rows give the text only: {found}. Label the other verses too."
        )
    chosen = list(dict.fromkeys(by_name[label_key(name)] for name in settings.contrast))
    if len(chosen) == 1:
        classes = [UNLABELLED if key is None else int(key == chosen[0]) for key in keys]
        return Labels((f"non-{names[chosen[0]]}", names[chosen[0]]), np.array(classes))
    order = chosen or list(dict.fromkeys(filter(None, keys)))
    if len(order) == 2:
        order = chosen[::-1] or sorted(names)
    elif len(order) > MAX_LABELS or min(map(keys.count, order)) < _FEWEST_VERSES:
        raise StichosError(
            f"it has these labels: {found}. A test takes up to {MAX_LABELS}, with {_FEWEST_VERSES} verses or more "
            "each. Correct any slip, or choose: corpus.contrast=[A,B], or corpus.contrast=[A] for one against the rest."
        )
    classes = [order.index(key) if key in order else UNLABELLED for key in keys]
    return Labels(tuple(names[key] for key in order), np.array(classes))
