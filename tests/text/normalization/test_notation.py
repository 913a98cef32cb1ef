import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from avtts.errors import AvttsWarning
from avtts.text import diacritize, normalize, phonemes
from avtts.text.arabic.orthography import sort_diacritics, strip_diacritics

CASES_PATH = Path(__file__).parents[1] / "cases" / "notation.tsv"
ROWS = [line.split("\t") for line in CASES_PATH.read_text(encoding="utf-8").splitlines()[1:]]
FRAGMENTS = [
    *"$\\{}^_-−+=×÷/()[]|!°′²⁻₂.,:؟ـ√θΩ≠ x",
    *("3", "25", "1.5", "2020", "1e-3", "30:00", "س", "م", "و", "ب", "د", "ج", "يوم", "رسائل"),
    *("\\frac", "\\sqrt", "\\times", "د.أ", "(رض)", "عبدالله", "مباراة", "الحرارة", " ", " "),
]


def select_cases(command):
    return [
        pytest.param(text, expected.split(" | "), id=kind)
        for kind, row_command, text, expected in ROWS
        if row_command == command
    ]


def extract_words(text):
    return " ".join(re.findall(r"\w+", strip_diacritics(text)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "accepted"), select_cases("normalize"))
def test_normalize_matches_notation_table(text, accepted):
    assert extract_words(normalize(text)) in accepted


@pytest.mark.parametrize(("text", "accepted"), select_cases("diacritize"))
def test_diacritize_contains_expected_word(text, accepted):
    assert any(sort_diacritics(word) in diacritize(text) for word in accepted)


@pytest.mark.parametrize(("text", "accepted"), select_cases("phonemes"))
def test_phonemes_contain_expected_sequence(text, accepted):
    unmarked = re.sub(r"'|[/_] |(?<=[aiueo])\.", "", phonemes(text))
    assert any(sequence in unmarked for sequence in accepted)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("منذ 3 يوم", "مُنْذُ ثَلَاثَةِ أَيَّامٍ"),
        ("لديك 11 رسائل", "لَدَيْكَ إِحْدَى عَشْرَةَ رِسَالَةً"),
        ("لديك 2 رسالة جديدة", "لَدَيْكَ رِسَالَتَانِ جَدِيدَتَانِ"),
        ("العظمى 34 والصغرى 21", "الْعُظْمَى أَرْبَعٌ وَثَلَاثُونَ وَالصُّغْرَى إِحْدَى وَعِشْرُونَ"),
    ],
)
def test_diacritize_inflects_counted_phrase(text, expected):
    assert diacritize(text) == sort_diacritics(expected)


def test_diacritized_counted_noun_is_unchanged():
    assert normalize("3 يَوْم") == "ثلاثة يَوْم"


def test_lexicon_entry_overrides_inflected_noun():
    assert normalize("3 كتاب", lexicon={"كتاب": "مجلدات"}) == "ثلاثة مجلدات"


def test_joined_word_keeps_its_spelling():
    assert strip_diacritics(diacritize("جاء عبدالله")) == "جاء عبدالله"


def test_currency_without_hamza_warns():
    with pytest.warns(AvttsWarning, match="Jordanian"):
        assert normalize("5 د.ا") == "خمسة دنانير أردنية"


def test_greek_word_is_omitted_with_warning():
    with pytest.warns(AvttsWarning, match="greek"):
        assert normalize("Καλημέρα يا صديقي") == "يا صديقي"


def test_formula_words_span_its_source(words):
    text = r"الناتج $\frac{3}{4}$ فقط"
    spoken = words(text)
    assert [text[slice(*word.span)] for word in spoken[1:3]] == [r"$\frac{3}{4}$"] * 2
    assert spoken[-1].text == "فقط"


def test_reference_marker_remains_in_caption(words):
    assert [word.caption for word in words("عاصمة مصر[1] اليوم")][1] == "مصر[1] "


def test_arabic_text_does_not_load_english_dictionary():
    script = (
        "from avtts.text import normalize; from avtts.text.normalization import english;"
        "normalize('\\u0645\\u0635\\u0631 3 BBC');"
        "assert not english._load_dictionary.cache_info().currsize"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12))
@example(["$", "\\frac", "{", "$"])
def test_any_notation_is_spoken_in_arabic_letters(fragments):
    with warnings.catch_warnings(action="ignore"):
        spoken = normalize("قال " + "".join(fragments))
    assert not re.search("[0-9A-Za-z]", spoken)
