import unicodedata

import pytest

from avtts.text import normalize, read

CASES = [
    ("مِن نِّسَآئِهِمۡ", "m i n n i s aa ? i h i m"),
    ("يَعۡبُدُ ءَابَآؤُكُمۡ", "j a H b u d u ? aa b aa ? u k u m"),
    ("وَأَمَّا ٱلسَّآئِلَ فَلَا تَنۡهَرۡ", "w a ? a m m a s s aa ? i l a f a l aa t a n h a r"),
    ("وَهُوَ عَلَىٰ كُلِّ شَىْءٍ قَدِيرٌ", "w a h u w a H a l aa k u l l i S a j ? i n q a d ii r"),
    ("أَفَإِي۟ن مَّاتَ أَوْ قُتِلَ", "? a f a ? i n m aa t a ? a w q u t i l"),
    ("يَـٰبُنَىَّ ٱرْكَب مَّعَنَا", "j aa b u n a j j a r k a b m a H a n aa"),
    ("الٓمٓ", "? a l i f l aa m m ii m"),
    ("كٓهيعٓصٓ", "k aa f h aa j aa H a j n s. aa d"),
    ("الٓرۚ تِلۡكَ ءَايَٰتُ", "? a l i f l aa m r aa _ t i l k a ? aa j aa t"),
    ("الٓر ۚ تِلْكَ", "? a l i f l aa m r aa _ t i l k"),
    ("حم ﴿١﴾", "X aa m ii m"),
    ("لَأٓيَةٗ لَّكُمۡ", "l a ? aa j a t a n l a k u m"),
    ("هَنِيٓـَٔۢا بِمَا", "h a n ii ? a n b i m aa"),
    ("سَمِيعُۢ بَصِيرٞ", "s a m ii H u n b a s. ii r"),
    ("أَنَا۠ رَبُّكُمُ", "? a n a r a b b u k u m"),
    ("ٱلظُّنُونَا۠", "? a z. z. u n uu n aa"),
    ("ثَمُودَاْ كَفَرُواْ", "T a m uu d a k a f a r uu"),
    ("سَأُوْرِيكُمۡ", "s a ? u r ii k u m"),
    ("بِأَييِّكُمُ ٱلۡمَفۡتُونُ", "b i ? a j j i k u m u l m a f t uu n"),
    ("إِبۡرَٰهِـۧمَ دَاوُۥدَ", "? i b r aa h ii m a d aa w uu d"),
    ("وَيَبۡصُۜطُ", "w a j a b s u t."),
    ("نُـۨجِي", "n u n Z ii"),
    ("ءَآللَّهُ خَيۡرٌ", "? aa l l aa h u x a j r"),
    ("ٱئۡتُونِي", "? ii t uu n ii"),
    ("أَرَدتُّمۡ", "? a r a t t u m"),
    ("ٱلتَّوۡرَىٰةَ وَٱلزَّكَوٰةَ", "? a t t a w r aa t a w a z z a k aa"),
    ("ٱلۡفُرۡقَانَۗ إِنَّ", "? a l f u r q aa n _ ? i n n"),
    ("جَهَنَّمَۖ وَبِئۡسَ", "Z a h a n n a m a w a b i ? s"),
]


@pytest.mark.parametrize("form", ["NFC", "NFD", None])
@pytest.mark.parametrize(("text", "expected"), CASES)
def test_uthmani_text_has_expected_phonemes(transcribe, text, expected, form):
    assert transcribe(unicodedata.normalize(form, text) if form else text) == expected


@pytest.mark.parametrize("number", ["۝١", "۝", "﴿١﴾", "(1)", "{١}", "[1]", "١", "\ufc00"])
def test_verse_number_is_silent_and_ends_sentence(transcribe, number):
    text = f"قُلۡ هُوَ ٱللَّهُ أَحَدٌ {number} ٱللَّهُ ٱلصَّمَدُ {number}"
    assert transcribe(text).endswith("? a X a d _ ? a l l aa h u s. s. a m a d")
    assert len(list(read(text))) == 2


def test_prose_around_quotation_is_unchanged():
    text = "قرأ ص 5 ثم ﴿ٱللَّهُ ٱلصَّمَدُ﴾ 3 مرات"
    assert normalize(text).startswith(normalize("قرأ ص 5 ثم"))
    assert normalize(text).endswith("ثلاث مرات")


@pytest.mark.parametrize("text", ["قَرَأْتُ هَٰذَا 3 مَرَّاتٍ", "هَٰذِهِ رَقْمُهَا 3", "ٱللَّهُ ٱلصَّمَدُ ٣ مَرَّاتٍ"])
def test_other_number_is_spoken(text):
    assert "ثلاث" in normalize(text)


def test_words_keep_source_text_and_captions(words):
    text = "الٓمٓ ﴿١﴾ ذَٰلِكَ ٱلۡكِتَٰبُ"
    assert [word.text for word in words(text)] == ["الٓمٓ"] * 3 + text.split()[2:]
    assert words(text)[0].caption == "الٓمٓ ﴿١﴾ "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("مَآذِنُ هَٰذَا", "m a ? aa D i n u h aa D aa"),
        ("وَاتَّقِ اللَّهَ", "w a t t a q i l l aa h"),
        ("لَاتَّبَعْنَاكُمْ", "l a t t a b a H n aa k u m"),
    ],
)
def test_standard_spelling_has_expected_phonemes(transcribe, text, expected):
    assert transcribe(text) == expected
