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
        ("arabic", "بِسْمِ ٱللَّـــهِ و ﻻ ﺍﻟﻌﻠﻢ ١٢٣ أَنَّ فى؟", "بسم الله ولا العلم ان في"),
        ("arabic", "عليهﷺ واﷲ ﷲ عمر﵁ و\n«كتب» و", "عليه صلي الله عليه وسلم والله الله عمر رضي الله عنه وكتب و"),
        ("greek", "∆ιὸς ∑ωκράτης Hρόδoτoς Tί θ(εό)ς (καὶ) note", "διος σωκρατης ηροδοτος τι θεος και"),
        (
            "latin",
            "D(is) M(anibus) [s(acrum)] a(n)n(os) (ut ait) rex&c. ⁊ tu",
            "dis manibus sacrum annos ut ait rex et c et tu",
        ),
        ("english", "VVhen I savv the savvy navvies & he(twice)", "when i saw the savvy navvies and he twice"),
        ("french", "Où l’œil qu'a vu Noël ou là", "où l oeil qu a vu noël ou là"),
        ("italian", "È l'ora e dell’anima perchè cosí", "è l ora e dell anima perché così"),
        ("german", "Schön STRAẞE Fuß ſchoͤn Café geht's", "schön strasse fuss schön cafe geht's"),
        ("russian", "Ещё мой за́мок, мiръ вѣры съелъ xлеб", "еще мой замок мир веры съел хлеб"),
        ("sanskrit", "Agním īḷe kr̥ṣṇaṁ śivā́ so'ham अ॒ग्निम् सोऽहम्।", "agnim īḷe kṛṣṇaṃ śivā so ham अग्निम् सो हम्"),
        ("chinese", "道可道，非常道。note 人々", "道 可 道 非 常 道 人 々"),
        ("syriac", "ܒ݁ܪܺܫܺܝܬ݂ ܡ̈ܠܐ܂ ܢܡܘܤ", "ܒܪܫܝܬ ܡܠܐ ܢܡܘܣ"),
        ("coptic", "Ϩⲙ̄ⲡϣⲟⲣⲡ̄ ⲛ̀ⲧⲉ ⲡⲁⲓ̈·ⲙⲡⲉϥ`ⲉⲓ", "ϩⲙⲡϣⲟⲣⲡ ⲛⲧⲉ ⲡⲁⲓ ⲙⲡⲉϥⲉⲓ"),
        ("persian", "آب كتابي می\u200cرود خانۀ دِل", "آب کتابی میرود خانه دل"),
        ("generic", "Ո՞վ է コーヒー 色々 ดีๆ", "ով է コーヒー 色々 ดีๆ"),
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
    language = language.model_copy(update={"lookalikes": ("", "")})  # E looks like a Greek letter, and e does not
    assert words_of(text.upper().replace(" ", "\xa0"), language) == words_of(text, language)


@given(texts, languages)
def test_normalising_twice_changes_nothing(text, language):
    words = words_of(text, language)
    assert words_of(" ".join(words), language) == words


@given(st.lists(texts, max_size=5), languages)
def test_each_word_knows_the_raw_word_it_came_from(units, language):
    units = [unit.replace("-", "") for unit in units]  # a broken word comes from two
    words, pieces = tokenise(units, language), " ".join(units).split()
    expected = [(place, word) for place, piece in enumerate(pieces) for word in words_of(piece, language)]
    assert [
        (place, words.vocabulary[index]) for place, index in zip(words.raw_words, words.ids, strict=True)
    ] == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("english", "a mis-\ntake, re¬\nturn, un\xad\ndone, in‐ \n12\nside", "a mistake return undone inside"),
        ("english", "well-known and well-\nknown, Anglo-\nSaxon", "well known and well known anglo saxon"),
        ("english", "a dash--\nand a dash- too", "a dash and a dash too"),
        ("latin", "pro-\nfun-\ndus pos- sunt possunt", "profundus possunt possunt"),
        ("english", "twenty-\ntwo, son-in-\nlaw", "twenty two son in law"),
        ("english", "a-b c-d e-f good good-\nnatured", "a b c d e f good good natured"),
        ("french", "dit-\nelle, par-\nler", "dit elle parler"),
        ("greek", "πρόσ-\nωπον", "προσωπον"),
        ("hebrew", "על-\nפני", "על פני"),
    ],
)
def test_a_hyphen_joins_the_halves_of_a_word_and_no_others(language, text, expected):
    assert words_of(text, LANGUAGES[language]) == expected.split()


@given(st.lists(st.text("abcdefgh", min_size=2, max_size=9), min_size=1, max_size=20, unique=True), st.randoms())
def test_breaking_a_word_over_two_lines_changes_nothing(words, random):
    place = random.randrange(len(words))
    cut = random.randrange(1, len(words[place]))
    lines = [" ".join([*words[:place], f"{words[place][:cut]}-"]), " ".join([words[place][cut:], *words[place + 1 :]])]
    broken, whole = (tokenise(texts, LANGUAGES["generic"]) for texts in (lines, [" ".join(words)]))
    assert (broken.vocabulary, broken.ids.tolist()) == (whole.vocabulary, whole.ids.tolist())
