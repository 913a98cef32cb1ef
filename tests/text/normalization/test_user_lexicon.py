import pytest

from avtts.errors import InputError
from avtts.text import diacritize, lexicon_path, normalize, phonemes, remember
from avtts.text.arabic.orthography import sort_diacritics


def write_lexicon(text, encoding="utf-8"):
    lexicon_path().write_bytes(text.encode(encoding))


@pytest.mark.parametrize(
    "content",
    [
        "version 1\nمِصْرَاتَةُ\nعُمَانُ\n",
        "\ufeffversion: 1\r\n\r\n# places\r\n  عمان = عُمَانُ  # the country\r\n",
        "عمان\tعُمَانُ",
        "\u200fعمان: عُمَانُ\u200f",
        "عمان عُمَانُ",
    ],
)
def test_entry_in_any_syntax_overrides_bundled_phrase(content):
    assert diacritize("العاصمة عمان").endswith(sort_diacritics("عَمَّانَ"))
    write_lexicon(content)
    assert diacritize("العاصمة عمان").endswith("عُمَانُ")


def test_entry_takes_prefixes_and_inferred_case_ending():
    write_lexicon("مَنْطِقَة")
    assert diacritize("وبالمنطقة") == "وَبِالْمَنْطِقَةِ"


def test_entry_does_not_match_longer_word():
    write_lexicon("عِيد")
    assert diacritize("مكان بعيد").endswith("بَعِيدٌ")


def test_diacritizer_adds_no_shadda_to_entry():
    write_lexicon("عَلَم")
    assert diacritize("علم المعلم الطلاب").startswith("عَلَم")


def test_conflicting_diacritics_in_text_override_entry():
    write_lexicon("عُمَانُ")
    assert diacritize("عَمّان").startswith(sort_diacritics("عَمَّا"))


def test_entry_replaces_any_token_kind(words):
    write_lexicon(
        "WHO = منظمة الصحة\n911 = الطوارئ\nش.ذ.م = شركة\nNew York = نيويورك\n😀 = ابتسامة"
    )
    assert normalize("who و911 ش.ذ.م New York 😀") == "منظمة الصحة والطوارئ شركة نيويورك ابتسامة"
    assert [word.text for word in words("قالت WHO")] == ["قالت", "WHO", "WHO"]


def test_entry_supplies_phonemes():
    write_lexicon("جوجل = /Z 'oo Z e l/")
    assert phonemes("جوجل") == "Z 'oo Z e l"
    assert phonemes("وجوجل") == "w a Z 'oo Z e l"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("عمان", "write a diacritized word"),
        ("عمان =", "write a diacritized word"),
        ("عمان = Oman", "write a diacritized word"),
        ("عمان = /H u m aa N/", "unknown phoneme 'N'"),
        ("كتاب = كُتَّاب", "line 1 has the same word"),
        ("version 2", "upgrade avtts"),
    ],
)
def test_invalid_entry_error_names_file_line_and_fix(line, message):
    write_lexicon(f"كِتَاب\n\n{line}\n")
    with pytest.raises(InputError, match=f"lexicon.txt, line 3.*{message}"):
        phonemes("مرحبا")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_lexicon_loads_in_each_supported_encoding(encoding):
    write_lexicon("version 1\r\nعُمَانُ\r\n", encoding)
    assert diacritize("العاصمة عمان").endswith("عُمَانُ")
    remember("WHO", "هُو")
    assert diacritize("العاصمة عمان").endswith("عُمَانُ")


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("كم = كيلو", "5 كم", "خمسة كيلو"),
        ("% = بالمية", "50%", "خمسون بالمية"),
        ("هـ = هجرية", "عام 1400 هـ", "عام ألف وأربعمئة هجرية"),
        ("مئة = مِيَّة", "1100", "ألف ومية"),
        ("أبريل = نَيْسَانَ", "1/4/2000", "الأول من نيسان عام ألفين"),
        ("كِتَاب", "2 كتاب", "كتابان"),
    ],
)
def test_entry_overrides_number_verbalization(entry, text, expected):
    write_lexicon(entry)
    assert normalize(text) == expected


def test_remember_creates_file_with_version_line():
    remember("عمان", "عُمَانُ")
    assert lexicon_path().read_text(encoding="utf-8") == "version 1\nعمان = عُمَانُ\n"


def test_remember_replaces_entry_and_preserves_other_lines():
    write_lexicon("# places\nعُمَانُ\nWHO = هو  # mine\n")
    remember("عمان", "عَمَّانُ")
    expected = "# places\nعمان = عَمَّانُ\nWHO = هو  # mine\n"
    assert lexicon_path().read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(("content", "reading"), [("عُمَانُ", "Oman"), ("version 2", "عَمَّانُ")])
def test_remember_leaves_file_unchanged_on_error(content, reading):
    write_lexicon(content)
    with pytest.raises(InputError):
        remember("عمان", reading)
    assert lexicon_path().read_text(encoding="utf-8") == content


@pytest.mark.parametrize(
    ("entry", "text", "expected"),
    [
        ("مِنْطَقَة", "بمنطقتنا", "بِمِنْطَقَتِنَا"),
        ("مِنْطَقَة", "في المنطقتين", "الْمِنْطَقَتَيْنِ"),
        ("حَلَقَة", "في حلقاتها", "حَلَقَاتِهَا"),
        ("مَبْنًى", "مبناها", "مَبْنَاهَا"),
        ("عَمَّان", "العماني", "الْعَمَّانِي"),
        ("لِيبِيَا", "الليبيون", "لِيبِيُّونَ"),
        ("تلفون = هَاتِف", "في تلفونك", "هَاتِفِك"),
        ("جوجل = /Z uu Z a l/", "في جوجلها", "جُوجَلِهَا"),
    ],
)
def test_entry_matches_with_suffix(entry, text, expected):
    write_lexicon(entry)
    assert sort_diacritics(expected).replace("\u0651", "") in diacritize(text).replace("\u0651", "")


@pytest.mark.parametrize(
    ("entry", "text"),
    [("كم = كيلو", "كمية"), ("عِيد", "بعيدة"), ("سَلَم", "سلمان"), ("عَمَّان", "عُمانية")],
)
def test_entry_with_suffix_does_not_match_other_word(entry, text):
    expected = diacritize(text)
    write_lexicon(entry)
    assert diacritize(text) == expected
