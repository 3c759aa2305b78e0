"""The tags of biblical editions, and how to spell them out for a reader."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

from stichos.corpus.reading import Tags


def _table(entries: str) -> dict[str, str]:
    return dict(entry.strip().split(" ", 1) for entry in entries.split(","))


_PERSON = _table("1 1st, 2 2nd, 3 3rd")
_GENDER = _table("m masc., f fem., b masc./fem., c common, n neut.")
_NUMBER = _table("s sing., p plur., d dual")
_STATE = _table("a absolute, c construct, d determined")
_HEBREW_POS = _table(
    "A adjective, C conjunction, c conjunction, D adverb, N noun, P pronoun, R preposition, S suffix,T particle, V verb"
)
_HEBREW_TYPES = {
    "A": _table("c cardinal, g gentilic, o ordinal"),
    "N": _table("g gentilic, p proper, t title"),
    "P": _table("d demonstrative, f indefinite, i interrogative, p personal, r relative"),
    "R": _table("d with article"),
    "S": _table("d directional, h paragogic he, n paragogic nun, p pronominal"),
    "T": _table(
        "a affirming, c conditional, d article, e exhorting, i interrogative, j interjection, m demonstrative,"
        "n negative, o object marker, r relative"
    ),
}
_STEMS = _table("q qal, N niphal, p piel, P pual, h hiphil, H hophal, t hithpael")
_CONJUGATIONS = _table(
    "p perfect, q weqatal, i imperfect, w wayyiqtol, h cohortative, j jussive, v imperative, r participle,"
    "s passive participle, a infinitive absolute, c infinitive construct, u conjunctive imperfect, n imperfect"
)
_GREEK_POS = _table(
    "A- adjective, C- conjunction, D- adverb, I- interjection, N- noun, P- preposition, RA article,"
    "RD demonstrative pronoun, RI interrogative pronoun, RP personal pronoun, RR relative pronoun, V- verb, X- particle"
)
_GREEK_PARSING = [
    _PERSON,
    _table("p present, i imperfect, f future, a aorist, x perfect, y pluperfect"),
    _table("a active, m middle, p passive"),
    _table("i indicative, d imperative, s subjunctive, o optative, n infinitive, p participle"),
    _table("n nom., g gen., d dat., a acc., v voc."),
    _NUMBER,
    _GENDER,
    _table("c comparative, s superlative"),
]
BHSA_POS = _table(
    "art article, verb verb, subs noun, nmpr proper noun, advb adverb, prep preposition, conj conjunction,"
    "prps personal pronoun, prde demonstrative pronoun, prin interrogative pronoun, intj interjection,"
    "nega negative, inrg interrogative, adjv adjective"
)
_DICTIONARY_FORM = regex.compile(r"Vqp3ms|[NA].[mfb]sa")
_NOT_A_LETTER = regex.compile(r"\P{L}")


class HebrewTagger:
    """Splits words that are tagged as in morphhb and TAHOT into morphemes, and remembers how each lemma is spelt."""

    def __init__(self, step_codes: bool = False) -> None:
        self.step_codes = step_codes
        self.spellings: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.codes: set[str] = set()

    def tag(self, word: str, lemmas: list[str], morphology: str) -> Tags:
        codes = morphology.strip()[1:].split("/")  # the first letter says Hebrew or Aramaic
        tags: Tags = {"lemma": [], "pos": [], "morph": []}
        for position, (code, spelling) in enumerate(zip(codes, word.split("/") + [""] * len(codes), strict=False)):
            if code := code.strip():
                # morphhb gives suffixes no lemma, so their tag stands in.
                lemma = (lemmas[position] if position < len(lemmas) else "") or code
                self.spellings[lemma][spelling, code] += 1
                self.codes.add(code)
                tags["lemma"].append(lemma)
                tags["pos"].append(_hebrew_pos(code))
                tags["morph"].append(code)
        return tags

    def glosses(self) -> dict[str, dict[str, str]]:
        return {
            "lemma": {lemma: _citation_form(forms) or lemma for lemma, forms in self.spellings.items()},
            "pos": {_hebrew_pos(code): self._spell_out(_hebrew_pos(code)) for code in sorted(self.codes)},
            "morph": {code: self._spell_out(code) for code in sorted(self.codes)},
        }

    def _spell_out(self, code: str) -> str:
        """STEPBible's codes (its TEHMC table) give some of morphhb's letters another meaning."""
        if self.step_codes and code == "Ta":
            return "particle Aramaic article"
        return spell_out_hebrew(regex.sub(r"^(V.)c(?=\d)", r"\1h", code) if self.step_codes else code)


def spell_out_hebrew(code: str) -> str:
    pos, rest = code[0], code[1:]
    nominal, personal = [_GENDER, _NUMBER, _STATE], [_PERSON, _GENDER, _NUMBER]
    if pos == "V":
        tables = [_STEMS, _CONJUGATIONS, *(nominal if rest[1:2] in "rs" else personal)]
    else:
        tables = [_HEBREW_TYPES.get(pos, {}), *(personal if pos in "PS" else nominal)]
    parts = [table.get(letter) for table, letter in zip(tables, rest, strict=False)]
    if pos == "V" and rest and parts[0] is None:
        parts[0] = f"stem {rest[0]}"
    return " ".join(filter(None, [_HEBREW_POS.get(pos, code), *parts]))


def greek_glosses(morph_tags: Iterable[str]) -> dict[str, dict[str, str]]:
    def spell_out(tag: str) -> str:
        parts = [table.get(letter) for table, letter in zip(_GREEK_PARSING, tag[2:].lower(), strict=False)]
        return " ".join(filter(None, [_GREEK_POS.get(tag[:2], tag), *parts]))

    return {"pos": _GREEK_POS, "morph": {tag: spell_out(tag) for tag in sorted(morph_tags)}}


def _hebrew_pos(code: str) -> str:
    return code[:2] if code[0] in _HEBREW_TYPES else code[0]


def _citation_form(forms: Counter[tuple[str, str]]) -> str:
    """The editions give only Strong's numbers. Show a dictionary form if the text has one, or else the commonest."""
    spelling, code = max(forms, key=lambda form: (bool(_DICTIONARY_FORM.fullmatch(form[1])), forms[form]))
    letters = _NOT_A_LETTER.sub("", spelling)
    return f"־{letters}" if code[0] == "S" and letters else letters
