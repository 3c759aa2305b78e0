"""Formats with one tagged word on each row: MorphGNT, STEPBible's TAHOT and CoNLL-U."""

import csv

import regex

from stichos.corpus.books import NEW_TESTAMENT, book_name
from stichos.corpus.document import Reading
from stichos.corpus.readers.tagsets import HebrewTagger, greek_glosses
from stichos.errors import StichosError

# Book, English numbers, Hebrew numbers where they differ, word number, source, and the separator:
# a tab, unless a spreadsheet has saved the file.
TAHOT_ROW = r'"?(\w{3})\.(\d+\.\d+)(?:\((\d+\.\d+)\))?#\d+=([^\s,;"]+)"? *([\t,;])'
_TAHOT_ROW = regex.compile(TAHOT_ROW)


def read_morphgnt(text: str) -> Reading:
    reading = Reading()
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split()
        if not cells or not (reading.refs or cells[0].isdigit()):
            continue
        if len(cells) not in (7, 8) or not cells[0].isdigit() or not 1 <= int(cells[0][:2]) <= len(NEW_TESTAMENT):
            raise StichosError(f"line {number} is not a MorphGNT row of seven or eight columns. Mend or delete it.")
        place, pos, parsing = cells[:3]
        ref = f"{NEW_TESTAMENT[int(place[:2]) - 1]}.{int(place[2:4])}.{int(place[4:])}"
        # The older layout has one more column in the middle, so the text is counted from the right.
        reading.add(ref, cells[-4], lemma=[cells[-1]], pos=[pos], morph=[pos + parsing])
    reading.glosses = greek_glosses({tag for unit in reading.tags.get("morph", {}).values() for tag in unit})
    return reading


def read_tahot(text: str) -> Reading:
    """Uses Hebrew verse numbers, and leaves out the words that TAHOT supplies from the Greek."""
    reading, tagger = Reading(), HebrewTagger()
    for number, line in enumerate(text.split("\n"), 1):
        if not (place := _TAHOT_ROW.match(line)):
            continue
        book, english, hebrew, source, separator = place.groups()
        cells = next(csv.reader([line], delimiter=separator))
        if len(cells) < 6:
            raise StichosError(f"line {number} has fewer than six of TAHOT's columns. Download the file again.")
        if source.startswith("X"):
            reading.drop("readings supplied from the Greek", cells[1])
            continue
        # A backslash sets off punctuation. H9014 to H9019 tag punctuation, and H9020 onwards the suffixes.
        word = regex.sub(r"\\\s*[פס](?![\p{L}\p{M}])", "", cells[1]).replace("\\", "")
        strongs = [regex.search(r"H\d+[A-Z]?|$", tag)[0] for tag in cells[4].split("/")]
        lemmas = [tag if not "H9014" <= tag[:5] <= "H9019" else "" for tag in strongs]
        reading.add(
            f"{book_name(book)}.{hebrew or english}", word.replace("/", ""), **tagger.tag(word, lemmas, cells[5])
        )
    reading.glosses = tagger.glosses()
    return reading


def read_conllu(text: str) -> Reading:
    """A unit is a sentence. A multi-word token is one word, and its parts are the tokens of the tagged layers."""
    import conllu

    try:
        sentences = conllu.parse(text, field_parsers={"feats": lambda cells, index: cells[index]})
    except conllu.exceptions.ParseException as error:
        raise StichosError(f"it is not valid CoNLL-U ({error}). Mend that line.") from error
    reading = Reading()
    for number, sentence in enumerate(sentences, 1):
        surface, covered_until = "", 0
        for token in sentence:
            is_range = isinstance(token["id"], tuple) and token["id"][1] == "-"
            if is_range or (isinstance(token["id"], int) and token["id"] > covered_until):
                surface += token["form"] + ("" if (token.get("misc") or {}).get("SpaceAfter") == "No" else " ")
            if is_range:
                covered_until = token["id"][2]
        words = [token for token in sentence if isinstance(token["id"], int) and token.get("upos") != "PUNCT"]
        tags = {
            layer: [value for token in words if (value := token.get(column)) not in (None, "_")]
            for layer, column in (("lemma", "lemma"), ("pos", "upos"))
        }
        morph = [f"{token['upos']} {token.get('feats', '_')}".removesuffix(" _") for token in words if tags["pos"]]
        if words:
            reading.add(_sentence_reference(sentence.metadata.get("sent_id"), number), surface, morph=morph, **tags)
    return reading


def _sentence_reference(sentence_id: str | None, number: int) -> str:
    verse = regex.search(r"-(\w+)-(\d+):(\d+)-", sentence_id or "")  # the Hebrew treebank's: Masoretic-Genesis-1:1-hbo
    return f"{book_name(verse[1])}.{verse[2]}.{verse[3]}" if verse else sentence_id or str(number)
