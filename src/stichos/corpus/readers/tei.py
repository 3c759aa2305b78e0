"""TEI, in P4 and P5, with EpiDoc."""

from itertools import islice
from typing import ClassVar

import regex

from stichos.corpus.readers.beta_code import to_greek
from stichos.corpus.readers.tei_citations import DIVISIONS, Citations, kinds_of
from stichos.corpus.readers.tree import RUNS_ON, Element, Walker, all_text, attribute, local_name, reasons
from stichos.corpus.reading import Reading

_EDITORS_DIVISIONS = reasons(
    the_apparatus="apparatus bibliography notes index contents",
    summaries="argument argumentum hypothesis periocha summary",
    front_and_back_matter="castlist dramatis_personae personae",
)
_BESIDE_AN_EDITION = {"translation": "a translation", "commentary": "the apparatus"}  # alone, each is the text
_BETTER = {"sic": "corr", "orig": "reg", "abbr": "expan"}
_ALTERNATIVES = {"choice", "app", "rdgGrp", "subst"}  # space between their children is only layout
_PARTING = {"l", "s", "w", "cb", "pb", "space", "milestone", "caesura", "cit", "q", "quote", "said"}  # each ends a word
_PARTING |= {"opener", "closer", "dateline", "salute", "signed", "byline", "addrLine", "postscript"}
_PARTING |= {"note", "bibl", "speaker", "stage", "head", "label", "figure"}


class Tei(Walker):
    not_text = reasons(
        the_header="teiHeader standOff facsimile",
        front_and_back_matter="front back castList argument trailer",
        headings="head label fw",
        notes="note bibl figure desc",
        speaker_names_and_stage_directions="speaker stage",
        the_apparatus="del surplus wit witDetail listApp am",
    )
    blocks: ClassVar = {"p", "ab", "item", "cell", *DIVISIONS}

    def read(self, root: Element) -> Reading:
        self.citations = Citations(root)
        self.in_beta_code = [False]
        units = (one for text in root.iter("{*}body") for one in text.iter("{*}p", "{*}l", "{*}ab"))
        self.has_edition = any(
            not any(outer.get("type") in _BESIDE_AN_EDITION for outer in unit.iterancestors()) for unit in units
        ) or any(one.get("type") == "edition" for one in root.iter("{*}*"))
        return super().read(root)

    def why_left_out(self, name: str, element: Element) -> str | None:
        if name in DIVISIONS:
            if self.has_edition and element.get("type") in _BESIDE_AN_EDITION:
                return _BESIDE_AN_EDITION[element.get("type")]
            kinds = [*kinds_of(element), element.get("n", "").lower()]
            return next((_EDITORS_DIVISIONS[kind] for kind in kinds if kind in _EDITORS_DIVISIONS), None)
        return "the apparatus" if _is_other_reading(name, element) else super().why_left_out(name, element)

    def leave_out(self, why: str, name: str, element: Element) -> None:
        super().leave_out(why, name, element)
        self.text.append(" " * (name in _PARTING))

    def walk(self, element: Element) -> None:
        name = local_name(element)
        if name == "abbr" and (whole := element.find("{*}expan")) is not None and not _is_other_reading(name, element):
            self.drop("the apparatus", element.text or "")
            self.walk(whole)
        elif name == "gap":
            self.text.append("" if _is_of_letters(element) else " ")
        elif name == "g" and "EOL" in element.get("ref", ""):  # EEBO's hyphen at the end of a line
            self.text.append(RUNS_ON)
        elif (
            name == "g"
            and (element.get("type") or element.get("ref", "").startswith("#"))
            and len(element.text or "") != 1
        ):
            self.text.append(" ")  # EpiDoc's interpuncts and leaves, which may be named inside the element
        else:
            super().walk(element)

    def enter(self, name: str, element: Element) -> None:
        if language := attribute(element, "lang"):
            self.in_beta_code.append(_is_beta_code(language, name, element))
        if (ref := self.citations.enter(name, element)) is not None:
            self.end_unit()
            self.ref = ref
        if element.get("break") == "no" or (name == "lb" and element.get("type") in ("worddiv", "inWord")):
            self.text.append(RUNS_ON)
        elif name == "lb":
            self.text.append(" " if element.get("break") == "yes" else "\n")
        elif name in _PARTING:
            self.text.append(" ")
        if name == "w":
            attributes = {"lemma": "lemma", "pos": "pos", "morph": "msd"}
            self.tags.append({layer: [element.get(key)] for layer, key in attributes.items() if element.get(key)})

    def leave(self, name: str, element: Element) -> None:
        if attribute(element, "lang"):
            self.in_beta_code.pop()
        if name in _PARTING and len(element) + len(element.text or ""):
            self.text.append(" ")
        self.citations.leave(name, element)

    def write(self, text: str, parent: Element) -> None:
        if not (text.isspace() and local_name(parent) in _ALTERNATIVES):
            self.text.append(to_greek(text) if self.in_beta_code[-1] else text)


def _is_other_reading(name: str, element: Element) -> bool:
    """Of two readings of a word, we take the editor's, or else the first."""
    parent = element.getparent()
    if name == "rdg":
        entry = next(element.iterancestors("{*}app"), element)
        return next(entry.iter("{*}lem"), next(entry.iter("{*}rdg"))) is not element
    if local_name(parent) == "choice":
        options = islice(parent.iterchildren("{*}*"), 5)
        return element is not min(options, key=lambda option: local_name(option) not in _BETTER.values())
    if name == "abbr":
        return _is_spelt_out(element)
    return name in _BETTER and not (element.tail or "").strip() and local_name(element.getnext()) == _BETTER[name]


def _is_spelt_out(abbreviation: Element) -> bool:
    """Whether the whole word stands beside it."""
    before, after, tail = abbreviation.getprevious(), abbreviation.getnext(), abbreviation.tail or ""
    if (local_name(before) == "expan" and not before.tail) or (local_name(after) == "expan" and not tail):
        return True
    short = regex.sub(r"\P{L}", "", all_text(abbreviation)).casefold()
    if local_name(abbreviation.getparent()) == "expan":
        # EpiDoc has only the letters supplied after it, and never a stop. Perseus may have the whole word.
        rest = (tail + ("" if after is None else all_text(after))).strip().casefold()
        shared = 1 if all_text(abbreviation).endswith(".") else 3
        return bool(short) and len(rest) > len(short) and rest.startswith(short[:shared])
    is_whole_word = local_name(after) == "expan" and tail.isspace() and after.find("{*}abbr") is None
    return is_whole_word and all_text(after).casefold()[:1] == short[:1]


def _is_of_letters(gap: Element) -> bool:
    """A gap of up to three letters parts no word."""
    extent = " ".join(gap.get(key, "") for key in ("quantity", "extent", "unit")).strip()
    if regex.search(r"[4-9]|\d\d|unknown", extent):
        return False
    return bool(regex.search("letter|char", extent)) or (not extent and gap.get("reason") == "illegible")


def _is_beta_code(language: str, name: str, element: Element) -> bool:
    if not regex.fullmatch(r"(?i)gr|greek|grc(?:-.*)?|grk|el", language):
        return False
    text = all_text(element)
    return not regex.search(r"\p{Greek}", text) and (name == "foreign" or bool(regex.search(r"[\w()][/\\=]", text)))
