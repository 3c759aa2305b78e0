"""Text-Fabric datasets, such as the BHSA."""

import shutil
import tempfile
from pathlib import Path

import regex

from stichos.corpus.books import book_name
from stichos.corpus.readers.tagsets import BHSA_POS
from stichos.corpus.reading import Reading, Tags
from stichos.errors import StichosError, import_extra

# For each layer, the features that can supply it, best first.
_FEATURES = {"lemma": ("lex_utf8", "lemma", "lex"), "pos": ("sp", "pos"), "pdp": ("pdp",)}
_MORPHOLOGY = ("sp", "vs", "vt", "ps", "gn", "nu", "st")


def read_text_fabric(folder: Path) -> Reading:
    fabric = import_extra("tf.fabric", "text-fabric")
    offered = {path.stem for path in folder.glob("*.tf") if path.is_file()}
    chosen = {layer: [name for name in names if name in offered][:1] for layer, names in _FEATURES.items()}
    chosen["morph"] = list(_MORPHOLOGY) if offered >= set(_MORPHOLOGY) else []
    # Text-Fabric writes its cache beside the data and unpickles what it finds there, so it gets a clean copy.
    with tempfile.TemporaryDirectory() as copy:
        for name in offered:
            shutil.copyfile(folder / f"{name}.tf", Path(copy, f"{name}.tf"))
        wanted = {name for names in chosen.values() for name in names}
        api = fabric.Fabric(locations=copy, silent="deep").load(wanted, silent="deep")
    if not api or not api.T.sectionTypes:
        raise StichosError("Text-Fabric could not load it as a text with sections. Copy the whole dataset again.")

    reading = Reading(glosses={"pos": BHSA_POS, "pdp": BHSA_POS})
    getters = {layer: [api.Fs(name).v for name in names] for layer, names in chosen.items() if names}
    for unit in api.F.otype.s(api.T.sectionTypes[-1]):
        book, *numbers = api.T.sectionFromNode(unit)
        # Where the slots are signs, the tags are on the words above them.
        nodes = api.L.d(unit, "word") if "word" in api.F.otype.all else api.E.oslots.s(unit)
        words: list[Tags] = [{}]
        for node in nodes:
            for layer, features in getters.items():
                words[-1].setdefault(layer, []).extend(filter(None, [_tag([get(node) for get in features])]))
            if regex.search(r"[^\p{L}\p{M}]$", api.T.text(node)):  # a prefix has nothing after it
                words.append({})
        text = api.T.text(api.E.oslots.s(unit)).strip()
        reading.add(".".join([book_name(str(book)), *map(str, numbers)]), text, *filter(None, words))
    return reading


def _tag(values: list[object]) -> str:
    return " ".join(str(value) for value in values if value not in (None, "", "NA", "unknown"))
