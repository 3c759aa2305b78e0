"""Formats with one tagged word on each row: MorphGNT, STEPBible's TAHOT and TAGNT, and CoNLL-U."""

import csv
from collections.abc import Iterator
from itertools import zip_longest

import regex

from stichos.corpus.books import NEW_TESTAMENT, book_name
from stichos.corpus.readers.tagsets import HebrewTagger, greek_glosses
from stichos.corpus.reading import Reading, Tags
from stichos.errors import StichosError, unreadable

# Book, English numbers, Hebrew numbers where they differ, word number, source, and the separator:
# a tab, unless a spreadsheet has saved the file.
STEP_ROW = r'"?(\w{3})\.(\d+\.\d+)(?:\((\d+\.\d+)\)|[\[{][\d.]+[\]}])?#\d+=([^\s,;"]+)"? *([\t,;])'
_STEP_ROW = regex.compile(STEP_ROW)


def read_morphgnt(text: str) -> Reading:
    reading = Reading()
    for number, line in enumerate(text.split("\n"), 1):
        cells = line.split()
        if not cells or not (reading.refs or cells[0].isdigit()):
            continue
        if (
            len(cells) not in (7, 8)
            or not regex.fullmatch("[0-9]{6}", cells[0])
            or not 1 <= int(cells[0][:2]) <= len(NEW_TESTAMENT)
        ):
            raise StichosError(f"line {number} is not a MorphGNT row of seven or eight columns. Mend or delete it.")
        place, pos, parsing = cells[:3]
        ref = f"{NEW_TESTAMENT[int(place[:2]) - 1]}.{int(place[2:4])}.{int(place[4:])}"
        # The older layout has one more column in the middle, so the text is counted from the right.
        reading.add(ref, cells[-4], {"lemma": [cells[-1]], "pos": [pos], "morph": [pos + parsing]})
    reading.glosses = greek_glosses({word["morph"][0] for unit in reading.tags.values() for word in unit})
    return reading


def read_tahot(text: str) -> Reading:
    """Uses Hebrew verse numbers, and leaves out the words that TAHOT supplies from the Greek."""
    reading, tagger = Reading(), HebrewTagger(step_codes=True)
    for book, english, hebrew, source, cells in _step_rows(text):
        if source.startswith("X"):
            reading.drop("readings supplied from the Greek", cells[1])
            continue
        # A backslash sets off punctuation, and // parts two words that the ketiv has as one.
        spelling = regex.sub(r"\\\s*[פס](?![\p{L}\p{M}])", "", cells[1]).replace("\\", "")
        columns = (regex.split(r"/ ?/", cell) for cell in (spelling, cells[4], cells[5].strip()[1:]))
        for word, strongs, codes in zip_longest(*columns, fillvalue=""):
            numbers = [regex.search(r"H\d+[A-Z]?|$", tag)[0] for tag in strongs.split("/")]
            # H9014 to H9019 tag punctuation, and H9020 onwards the suffixes.
            lemmas = [tag if not "H9014" <= tag[:5] <= "H9019" else "" for tag in numbers]
            reading.add(f"{book}.{hebrew or english}", word.replace("/", ""), tagger.tag(word, lemmas, f"H{codes}"))
    reading.glosses = tagger.glosses()
    return reading


def read_tagnt(text: str) -> Reading:
    """The file has the words of every major edition. We read Nestle-Aland's, whose type has an N."""
    reading = Reading()
    for book, verse, _, source, cells in _step_rows(text):
        word = cells[1].partition("(")[0].strip()  # without its transliteration
        if "n" not in source.lower():
            reading.drop("other editions than Nestle-Aland", word)
            continue
        codes = regex.findall(r"=([\w-]+)", cells[3])
        tags = {"lemma": [regex.split("[=,]", cells[4])[0].strip()], "pos": [code.partition("-")[0] for code in codes]}
        reading.add(f"{book}.{verse}", word, tags | {"morph": codes})
    return reading


def _step_rows(text: str) -> Iterator[tuple[str, str, str | None, str, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if place := _STEP_ROW.match(line):
            book, english, other, source, separator = place.groups()
            with unreadable(f"a table, in line {number}"):
                cells = next(csv.reader([line], delimiter=separator))
            if len(cells) < 6:
                raise StichosError(f"line {number} has fewer than six of STEPBible's columns. Download the file again.")
            yield book_name(book), english, other, source, cells


def read_conllu(text: str) -> Reading:
    """A unit is a sentence. A multi-word token is one word, and its parts are the tokens of the tagged layers."""
    import conllu

    with unreadable("CoNLL-U"):
        sentences = conllu.parse(text, field_parsers={"feats": lambda cells, index: cells[index]})
    reading = Reading()
    for number, sentence in enumerate(sentences, 1):
        surface, covered_until, words = "", 0, list[Tags]()
        for token in sentence:
            is_range = isinstance(token["id"], tuple) and token["id"][1] == "-"
            if is_range or (isinstance(token["id"], int) and token["id"] > covered_until):
                if token.get("upos") != "PUNCT":
                    words.append({"lemma": [], "pos": [], "morph": []})
                surface += token.get("form", "") + ("" if (token.get("misc") or {}).get("SpaceAfter") == "No" else " ")
            if is_range:
                covered_until = token["id"][2]
            elif isinstance(token["id"], int) and token.get("upos") != "PUNCT" and words:
                pos, features = token.get("upos") or "_", token.get("feats", "_")
                tags = {
                    "lemma": token.get("lemma"),
                    "pos": pos,
                    "morph": pos != "_" and f"{pos} {features}".removesuffix(" _"),
                }
                for layer, tag in tags.items():
                    words[-1][layer] += [tag] if tag and tag != "_" else []
        if words:
            reading.add(_sentence_reference(sentence.metadata.get("sent_id"), number), surface, *words)
    return reading


def _sentence_reference(sentence_id: str | None, number: int) -> str:
    verse = regex.search(r"-(\w+)-(\d+):(\d+)-", sentence_id or "")  # the Hebrew treebank's: Masoretic-Genesis-1:1-hbo
    return f"{book_name(verse[1])}.{verse[2]}.{verse[3]}" if verse else sentence_id or str(number)
