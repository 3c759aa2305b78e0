import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stichos.settings import CONF
from stichos.text.language import built_in_language
from stichos.text.tokenise import tokenise, words_of

LANGUAGES = {path.stem: built_in_language(path.stem) for path in sorted((CONF / "language").glob("*.yaml"))}
ALPHABET = "aBcéñÜ ΑάβΣσςὁἐῥῶ’ אבךָּ֑־ ابأإىَّـ\u200f\n.,1-[]"
texts = st.text(ALPHABET, max_size=40)
languages = st.sampled_from(list(LANGUAGES.values()))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("greek", "Ἐν ἀρχῇ ἦν ὁ ΛΌΓΟΣ, 1:2 λογοσ λόγοϲ·", "εν αρχη ην ο λογος λογος λογος"),
        *[("greek", f"ἀλλ{mark} ἐγώ δι{'’'}αὐτοῦ ἀπ{mark}ἀρχῆς", "αλλ εγω δι αυτου απ αρχης") for mark in "’ʼ᾽'\u0313"],
        ("greek", "⸀λ[ό]γ̣ος κἀγώ (see note)", "λογος καγω"),
        ("hebrew", "עַל־פְּנֵ֣י תְה֑וֹם׃ פ", "על פני תהום"),
        ("hebrew", '\u200fרמב״ם רמב"ם \ufb2aלום ו {ס} ירושל\u034fם', "רמבם רמבם שלום ו ירושלם"),
        ("arabic", "بِسْمِ ٱللَّـــهِ و ﻻ ﺍﻟﻌﻠﻢ ١٢٣ أَنَّ فى؟", "بسم الله و لا العلم ان في"),
        ("latin", "Arma VIRVMQVE canō, Jūlius Cæsar", "arma uirumque cano iulius caesar"),
        ("english", "'I don’t,' said a naïve man—the boys' o\u00adne", "i don't said a naive man the boys one"),
        ("dutch", "Één ĲS, zo'n", "één ijs zo'n"),
        ("spanish", "¿Sí, el AÑO y él?", "sí el año y él"),
        ("generic", "Слово שָׁלוֹם हिन्दी", "слово שלום हिन्दी"),
    ],
)
def test_words_are_as_a_specialist_expects(language, text, expected):
    assert words_of(text, LANGUAGES[language]) == expected.split()


@given(texts, languages)
def test_composed_and_decomposed_text_agree(text, language):
    assert words_of(unicodedata.normalize("NFD", text), language) == words_of(
        unicodedata.normalize("NFC", text), language
    )


@given(texts, languages)
def test_case_and_kind_of_space_do_not_matter(text, language):
    assert words_of(text.upper().replace(" ", "\xa0"), language) == words_of(text, language)


@given(texts, languages)
def test_normalising_twice_changes_nothing(text, language):
    words = words_of(text, language)
    assert words_of(" ".join(words), language) == words


@given(st.lists(texts, max_size=5), languages)
def test_each_word_knows_the_raw_word_it_came_from(units, language):
    words, pieces = tokenise(units, language), " ".join(units).split()
    expected = [(place, word) for place, piece in enumerate(pieces) for word in words_of(piece, language)]
    assert [
        (place, words.vocabulary[index]) for place, index in zip(words.raw_words, words.ids, strict=True)
    ] == expected
