"""The books of the Bible under the names that editions and scholars give them."""

import unicodedata

import regex

# The OSIS name, then others: English, STEPBible, BHSA's Latin, Hebrew.
_HEBREW_BIBLE = """
Gen Genesis Gn Ge בראשית | Exod Exodus Exo Ex שמות | Lev Leviticus Lv ויקרא | Num Numbers Numeri Nm Nu במדבר
| Deut Deuteronomy Deuteronomium Deu Dt Dtn דברים | Josh Joshua Josua Jos יהושע | Judg Judges Judices Jdg שופטים
| Ruth Rut רות | 1Sam 1Samuel 1Sa SamuelI | 2Sam 2Samuel 2Sa SamuelII | 1Kgs 1Kings 1Ki RegesI
| 2Kgs 2Kings 2Ki RegesII | 1Chr 1Chronicles 1Ch ChronicaI | 2Chr 2Chronicles 2Ch ChronicaII | Ezra Ezr Esra עזרא
| Neh Nehemiah Nehemia נחמיה | Esth Esther Est אסתר | Job Iob איוב | Ps Psalms Psalm Psa Pss Psalmi תהלים
| Prov Proverbs Pro Proverbia משלי | Eccl Ecclesiastes Ecc Qoh Qoheleth קהלת | Song SongofSongs Sng Canticum
| Isa Isaiah Is Jesaia ישעיהו | Jer Jeremiah Jeremia ירמיהו | Lam Lamentations Threni איכה
| Ezek Ezekiel Ezk Ezechiel יחזקאל | Dan Daniel דניאל | Hos Hosea | Joel Jol | Amos Amo | Obad Obadiah Oba Obadia
| Jonah Jon Jona | Mic Micah Micha | Nah Nahum Nam | Hab Habakkuk Habakuk | Zeph Zephaniah Zep Zephania
| Hag Haggai | Zech Zechariah Zec Sacharia | Mal Malachi Maleachi
"""
_NEW_TESTAMENT = """
Matt Matthew Mt Mat | Mark Mk Mrk | Luke Lk Luk | John Jn Jhn | Acts Act | Rom Romans | 1Cor 1Corinthians 1Co
| 2Cor 2Corinthians 2Co | Gal Galatians | Eph Ephesians | Phil Philippians Php | Col Colossians
| 1Thess 1Thessalonians 1Th | 2Thess 2Thessalonians 2Th | 1Tim 1Timothy 1Ti | 2Tim 2Timothy 2Ti | Titus Tit
| Phlm Philemon Phm | Heb Hebrews | Jas James | 1Pet 1Peter 1Pe | 2Pet 2Peter 2Pe | 1John 1Jn | 2John 2Jn
| 3John 3Jn | Jude Jud | Rev Revelation
"""
_GERMAN = """
Gen 1Mose 1Mos 1Mo | Exod 2Mose 2Mos 2Mo | Lev 3Mose 3Mos 3Mo Levitikus | Num 4Mose 4Mos 4Mo | Deut 5Mose 5Mos 5Mo
| Judg Richter Ri | 1Kgs 1Könige 1Kön | 2Kgs 2Könige 2Kön | 1Chr 1Chronik | 2Chr 2Chronik | Esth Ester | Job Hiob Ijob
| Ps Psalmen | Prov Sprüche Sprichwörter Spr | Eccl Prediger Pred Kohelet Koh | Song Hoheslied Hohelied Hld
| Isa Jesaja Jes | Amos Am | Mic Mi | Zeph Zefanja Zephanja Zef
| Lam Klagelieder Klgl | Ezek Hesekiel Hes Ez | Obad Obadja | Zech Sacharja Sach | Matt Matthäus
| Mark Markus | Luke Lukas | John Johannes Joh | Acts Apostelgeschichte Apg | Rom Römer Röm | 1Cor 1Korinther 1Kor
| 2Cor 2Korinther 2Kor | Gal Galater | Eph Epheser | Phil Philipper | Col Kolosser Kol | 1Thess 1Thessalonicher
| 2Thess 2Thessalonicher | 1Tim 1Timotheus | 2Tim 2Timotheus | Heb Hebräer Hebr | Jas Jakobus Jak | 1Pet 1Petrus 1Petr
| 2Pet 2Petrus 2Petr | 1John 1Johannes 1Joh | 2John 2Johannes 2Joh | 3John 3Johannes 3Joh | Jude Judas
| Rev Offenbarung Offb
"""
_ENTRIES = [entry.split() for entry in f"{_HEBREW_BIBLE}|{_NEW_TESTAMENT}".split("|")]
_NUMERALS = ["i", "ii", "iii", "iv", "v"]
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_OSIS_NAMES = {
    name.casefold().translate(_UMLAUTS): names[0]
    for names in [*_ENTRIES, *map(str.split, _GERMAN.split("|"))]
    for name in names
}
CANON = [names[0] for names in _ENTRIES]
NEW_TESTAMENT = CANON[CANON.index("Matt") :]


def book_name(name: str) -> str:
    """The OSIS name of a biblical book. Any other title comes back without case, spaces or punctuation."""
    name = unicodedata.normalize("NFC", name.strip().casefold())
    name = regex.sub(r"^(i{1,3}|iv|v)[\s._]+", lambda numeral: str(_NUMERALS.index(numeral[1]) + 1), name)
    name = regex.sub(r"[^\p{L}\d]", "", name)
    return _OSIS_NAMES.get(name.replace("buchmose", "mose").translate(_UMLAUTS), name)
