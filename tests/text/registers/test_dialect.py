import pytest

from avtts.text import diacritize
from avtts.text.arabic.orthography import strip_diacritics
from avtts.text.arabic.resources import read_table_rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ازيك يا صاحبي", "? i z z a j j a k j aa s. aa X b ii"),
        ("مفيش مشكلة", "m a f ii S m u S k i l a"),
        ("بدي روح", "b i d d ii r uu X"),
        ("الجو وايد حلو", "? a l Z a w w w aa j i d X i l w"),
        ("هشوفك بكرة", "h a S uu f a k b u k r a"),
        ("هشوفك بكره", "h a S uu f a k b u k r a"),
        ("شو بدك تاكل", "S uu b i d d a k t aa k u l"),
        ("ابغى اروح", "? a b G aa ? a r uu X"),
        ("ما بتشوفوش حاجة", "m aa b i t S uu f uu S X aa Z a"),
        ("مبحبش كده", "m a b a X i b b i S k i d a"),
        ("بده يسافر هلق", "b i d d u j i s aa f i r h a l l a ?"),
        ("كتابك مش جديد", "k i t aa b a k m i S Z a d ii d"),
        ("هنروح مدينة القاهرة", "h a n r uu X m a d ii n a t i l q aa h i r a"),
        ("هنروح عالبيت", "h a n r uu X H a l b ee t"),
    ],
)
def test_dialect_has_expected_phonemes(transcribe, text, expected):
    assert transcribe(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("عاد إلى البيت في ذلك اليوم", "l b a j t i"),
        ("لا تروح دلوقتي", "l aa t"),
        ("أبغي الخير", "G i l x a j r"),
        ("سجل دي ماريا هدفا", "s a Z Z a l a"),
        ("وصل الفيلسوف فرانسيس بيكون إلى المدينة صباح اليوم", "w a s. a l a"),
        ("لا أحد في البيت", "b a j t"),
        ("هداك الله إلى الخير", "x a j r"),
        ("قال الوزير: «مفيش مشكلة»", "q aa l a l w a z ii r _ m a f ii S"),
    ],
)
def test_standard_clause_keeps_standard_reading(transcribe, text, expected):
    assert expected in transcribe(text)


def test_typed_diacritics_and_user_entries_override_dialect(transcribe):
    assert "k i t aa b u n" in transcribe("مفيش كِتَابٌ هنا")
    assert transcribe("مفيش بَيْت").endswith("b a j t")
    assert transcribe("مفيش بيت", lexicon={"بيت": "بَيْت"}).endswith("b a j t")


def test_every_table_word_is_read_with_its_letters(transcribe):
    words = [
        strip_diacritics(word).partition(">")[0].replace("+", "ها")
        for _, row in read_table_rows("lexicon/dialect")
        for word in row.split()
    ]
    text = "\n".join(f"مفيش {word}" for word in words)
    assert strip_diacritics(diacritize(text)) == text
    assert transcribe(text).count("m a f ii S") >= len(words)
