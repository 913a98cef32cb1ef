import json
import math
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import avtts
from avtts.core.sentence import Break
from avtts.errors import AvttsWarning, InputError
from avtts.text import check, normalize, phonemes, read

pytestmark = pytest.mark.filterwarnings("error::avtts.errors.AvttsWarning")

PLAIN = "<speak>{}</speak>"
SSML_1_1 = '<speak version="1.1" xmlns="http://www.w3.org/2001/10/synthesis">{}</speak>'
AZURE = '<speak version="1.0"><voice name="ar-SA-HamedNeural">{}</voice></speak>'
AZURE_NAMESPACE = '<speak xmlns:mstts="https://www.w3.org/2001/mstts">{}</speak>'
GOOGLE = '<speak><voice name="ar-XA-Wavenet-A">{}</voice></speak>'


def wrap_in_speak(body):
    return PLAIN.format(body)


def read_words(text):
    return [word for sentence in read(text) for word in sentence.words]


def read_prosody(document, *nested_attributes):
    """Return the rate, pitch ratio and gain of a word inside nested `prosody` elements."""
    body = "نعم"
    for attributes in reversed(nested_attributes):
        body = f"<prosody {attributes}>{body}</prosody>"
    style = read_words(document.format(body))[0].style
    return style.rate, 2 ** (style.pitch_semitones / 12), 10 ** (style.volume_db / 20)


def read_transcription(alphabet, transcription):
    element = f"<phoneme alphabet='{alphabet}' ph='{transcription}'>كلمة</phoneme>"
    return phonemes(wrap_in_speak(element))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<speak>\n<s>نعم</speak>", "line 2: mismatched tag; close every tag"),
        (wrap_in_speak("نعم & لا"), "write & as &amp;"),
        (wrap_in_speak('<prosody rate="quick">نعم</prosody>'), 'rate="quick"; write it as slow'),
        (wrap_in_speak('<prosody pitch="5">نعم</prosody>'), 'pitch="5"; write it as low'),
        (wrap_in_speak('<break strength="big"/>نعم'), "choose from none"),
        (wrap_in_speak("<sub>نعم</sub>"), "has no alias"),
        (wrap_in_speak('<phoneme alphabet="x-sampa" ph="Humar"/>'), "X-SAMPA symbol H"),
        (wrap_in_speak('<phoneme alphabet="ipa" ph="ǂa"/>'), "unknown phoneme 'ǂ'"),
        (wrap_in_speak('<phoneme alphabet="ipa" ph=" "/>'), "no phonemes"),
        (wrap_in_speak("<s>" * 200), "nested"),
        ('<!DOCTYPE speak [<!ENTITY a "نعم">]>' + wrap_in_speak("&a;"), "entities"),
        ('<?xml version="1.0"?><svg><text>نعم</text></svg>', "root element is <svg>"),
    ],
)
def test_read_and_check_reject_invalid_ssml(text, message):
    with pytest.raises(InputError, match=message):
        list(read(text))
    with pytest.raises(InputError, match=message):
        check(text)


def test_check_does_not_warn_of_unsupported_elements():
    assert check("<speak><unknown/></speak>") is None


def test_read_does_not_load_external_dtd(tmp_path):
    dtd_path = tmp_path / "other.dtd"
    dtd_path.write_text('<!ENTITY a "نعم">', encoding="utf-8")
    with pytest.raises(InputError, match="entities"):
        list(read(f'<!DOCTYPE speak SYSTEM "{dtd_path.as_uri()}">' + wrap_in_speak("لا &a;")))


def test_read_applies_every_element_of_azure_document():
    text = """\ufeff<?xml version="1.0" encoding="UTF-8"?>
    <!-- a comment -->\r
    <speak version="1.0" xmlns:mstts="https://www.w3.org/2001/mstts" xml:lang="ar-SA">\r
      <voice name="any"><p>
        <s><mstts:express-as style="cheerful" styledegree="0.5">مرحبا</mstts:express-as></s>\r
        <s>هذا <emphasis level="strong">مهم</emphasis><break time="750ms"/> &#1604;نا &amp;
          <sub alias="منظمة الصحة">WHO</sub></s>
      </p><prosody rate="-20%" pitch="+2st" volume="soft">
        <prosody rate="50%"><phoneme alphabet="ipa" ph="ˈħubː">حب</phoneme></prosody>
      </prosody></voice>
    </speak>"""
    first, _, emphasized, *middle, last = read_words(text)
    assert (str(first.style.emotion), first.break_after) == ("joy:0.5", Break.SENTENCE)
    assert (emphasized.text, emphasized.style.emphasis) == ("مهم", 1.5)
    assert emphasized.pause_after_seconds == 0.75
    assert [word.text for word in middle] == ["لنا", "&", "WHO", "WHO"]
    assert [text[slice(*word.span)] for word in middle] == ["&#1604;نا", "&amp;", "WHO", "WHO"]
    assert middle[-1].break_after is Break.PARAGRAPH
    assert (last.text, last.phonemes) == ("حب", ("X", "u", "b", "b"))
    style = last.style
    assert (style.rate, style.pitch_semitones, style.volume_db) == pytest.approx((1.2, 2, -6))


def test_unsupported_element_is_reported_and_its_text_spoken():
    text = wrap_in_speak('<audio src="bell.wav">جرس<desc>وصف</desc></audio>')
    with pytest.warns(AvttsWarning, match="<audio>"):
        assert normalize(text) == "جرس"


@pytest.mark.parametrize(
    ("document", "attributes", "expected"),
    [
        (PLAIN, 'pitch="5%" rate="10%"', (1.1, 1.05, 1)),
        (PLAIN, 'rate="40%" pitch="0%"', (1.4, 1, 1)),
        (PLAIN, 'rate="10%" pitch="-30"', (1.1, 0.8, 1)),
        (PLAIN, 'rate="150%" pitch="120%" volume="100%"', (1.5, 1.2, 1)),
        (PLAIN, 'rate="+30.00%" pitch="-10%" volume="+20.00%"', (1.3, 0.9, 1.2)),
        (PLAIN, 'rate="0.5" pitch="180Hz" volume="75"', (0.5, 1.2, 0.75)),
        (PLAIN, 'rate="0" pitch="+30Hz" volume="-5.5"', (1, 1.2, 0.945)),
        (PLAIN, 'rate="" pitch="0" volume="0dB"', (1, 1, 1)),
        (PLAIN, 'rate="+٢٠٪" pitch="−12st" volume="-20dB"', (1.2, 0.5, 0.1)),
        (AZURE, 'rate="50%" pitch="60%" volume="50%"', (1.5, 1.6, 1.5)),
        (AZURE_NAMESPACE, 'rate="30%"', (1.3, 1, 1)),
        (SSML_1_1, 'rate="50%"', (0.5, 1, 1)),
        (SSML_1_1, 'rate="10%" pitch="5%"', (0.15, 1.05, 1)),
        (GOOGLE, 'rate="80%"', (0.8, 1, 1)),
    ],
)
def test_prosody_values_follow_dialect(document, attributes, expected):
    assert read_prosody(document, attributes) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [('rate="80%"', (0.8, 1, 1)), ('pitch="90%"', (1, 0.9, 1)), ('volume="50%"', (1, 1, 0.5))],
)
def test_ambiguous_percentage_is_multiplier_with_warning(attributes, expected):
    with pytest.warns(AvttsWarning, match=f"{attributes}.*Azure"):
        assert read_prosody(PLAIN, attributes) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("inner_attributes", "expected"),
    [
        ('rate="+50%" pitch="+50%" volume="+50%"', (0.75, 1.2, 0.75)),
        ('pitch="+30Hz" volume="+10"', (0.5, 1, 0.6)),
        ('rate="default" pitch="150Hz" volume="100"', (1, 1, 1)),
    ],
)
def test_only_relative_prosody_values_depend_on_enclosing_element(inner_attributes, expected):
    outer_attributes = 'rate="0.5" pitch="120Hz" volume="50"'
    assert read_prosody(PLAIN, outer_attributes, inner_attributes) == pytest.approx(expected)


@given(st.sampled_from([PLAIN, AZURE]), st.integers(-999, 999), st.sampled_from(["%", "Hz", "st"]))
def test_pitch_stays_within_one_octave(document, number, unit):
    _, pitch_ratio, _ = read_prosody(document, f'pitch="{number:+}{unit}"')
    assert abs(math.log2(pitch_ratio)) <= 1


# Each row has an IPA symbol, its X-SAMPA symbol, and the expected phoneme.
POLLY_CONSONANTS = r"""
ʔ ? ?, ʕ ?\ H, b b b, d d d, dˤ d_?\ d., d͡ʒ dZ Z, ʤ dZ Z, ʒ Z Z, ð D D, ðˤ D_?\ z., f f f, ɡ g G,
ɣ G G, h h h, ɦ h h, j j j, k k k, l l l, lˠ l_G l, lˤ I_G l, m m m, n n n, ŋ N n, p p b, q q q,
r r r, s s s, sˤ s_?\ s., ʃ S S, t t t, tˤ t_?\ t., θ T T, v v f, w w w, x x x, ħ X\ X, z z z
"""
POLLY_VOWELS = r"""
a a a, aː a: aa, æ a a, æː a: aa, a A a, ɑˤ A_?\ a., ɑˤː A_?\: aa., u u u, ʊ U u, u: u: uu,
uˤ u_?\ u., uˤː u_?\: uu., i i i, ɪ I i, iː i: ii, iː iː ii, iˤ i_?\ i., iˤː i_?\: ii.,
iˤː i_?: ii., e e e, eː e: ee, ɔ O o, ɔː O: oo
"""


@pytest.mark.parametrize("row", POLLY_CONSONANTS.split(","))
def test_phoneme_accepts_polly_consonants(row):
    ipa, x_sampa, expected = row.split()
    for alphabet, symbol in (("ipa", ipa), ("x-sampa", x_sampa)):
        assert read_transcription(alphabet, f"{symbol}an").split()[:-2] == [expected]


@pytest.mark.parametrize("row", POLLY_VOWELS.split(","))
def test_phoneme_accepts_polly_vowels(row):
    ipa, x_sampa, expected = row.split()
    for alphabet, symbol in (("ipa", ipa), ("x-sampa", x_sampa)):
        assert read_transcription(alphabet, f"b{symbol}n") == f"b '{expected} n"


@pytest.mark.parametrize(
    ("alphabet", "transcription", "expected"),
    [
        ("ipa", "d͡ʒamiːl", "Z a m 'ii l"),
        ("ipa", "ħad͡ʒː", "X 'a Z Z"),
        ("ipa", "/ˈbasːˤa/", "b 'a. s. s. a."),
        ("ipa", "t̪amr", "t 'a m r"),
        ("ipa", "ˈʕabdu ˈnuːr", "H 'a b d u / n 'uu r"),
        ("ipa", "k i . ˈ t aː b", "k i t 'aa b"),
        ("x-sampa", "mas.dZid", "m 'a s Z i d"),
        ("x-sampa", r"?\umar", "H 'u m a r"),
        ("x-sampa", '%ku."tub', "k u t 'u b"),
        ("x-sampa", r'/ " s_?\ A_?: . X\ I b /', "s. 'aa. X i b"),
        ("x-sampa", 'pI"k{n', "b i k 'a n"),
        ("sampa", "s. aa X i b", "s. 'aa. X i b"),
        ("", "Humar", "H 'u m a r"),
    ],
)
def test_phoneme_parses_words_in_each_alphabet(alphabet, transcription, expected):
    assert read_transcription(alphabet, transcription) == expected


def test_phoneme_with_unsupported_alphabet_is_reported_and_its_text_spoken():
    with pytest.warns(AvttsWarning, match='alphabet="sapi"'):
        assert read_transcription("sapi", "h eh l ow") == phonemes("كلمة")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<voice name="a">مرحبا</voice><voice name="b">أهلا</voice>', "مرحبا أهلا"),
        ("<w>ذهب</w><w>الولد</w>", "ذهب الولد"),
        ("<w>كل</w><w>ما</w>", "كل ما"),
        ('<prosody rate="slow">ذهب</prosody><prosody rate="fast">الولد</prosody>', "ذهب الولد"),
        ("<emphasis>لا</emphasis><emphasis>لا</emphasis>", "لا لا"),
        ("<emphasis>ما</emphasis><emphasis>يقول</emphasis>", "ما يقول"),
        ('قال<voice name="a">نعم</voice>ثم', "قال نعم ثم"),
        ('قال<voice name="a">هم هنا</voice>', "قال هم هنا"),
        ("يا<w>محمد</w>", "يا محمد"),
        ("في<emphasis>البيت</emphasis>", "في البيت"),
        ('مرحبا<mark name="a"/>بكم', "مرحبا بكم"),
        ('قال<sub alias="نعم">AB</sub>ثم', "قال AB ثم"),
        ("<w>نعم.</w><w>لا</w>", "نعم. لا"),
        ("«<w>نعم</w>»، لا", "«نعم»، لا"),
        ("و<emphasis>الكتاب</emphasis>", "والكتاب"),
        ("<emphasis>وبال</emphasis>قلم", "وبالقلم"),
        ("<emphasis>و</emphasis><prosody rate='slow'>الكتاب</prosody>", "والكتاب"),
        ("<w>و</w><w>الكتاب</w>", "والكتاب"),
        ("<emphasis>س</emphasis>يكتب", "سيكتب"),
        ("ب<w>القلم</w>", "بالقلم"),
        ("كتاب<emphasis>هم</emphasis>", "كتابهم"),
        ("معلم<emphasis>ون</emphasis>", "معلمون"),
        ("م<emphasis>در</emphasis>سة", "مدرسة"),
        ("<emphasis>مد</emphasis><emphasis>رسة</emphasis>", "مدرسة"),
        ("كتاب<emphasis>ٌ</emphasis>", "كتابٌ"),
        ('ب<say-as interpret-as="cardinal">5</say-as>', "ب5"),
        ("كت<!-- a comment -->اب", "كتاب"),
        ('<sub alias="نعم">\n  AB\n</sub>', "AB"),
        ('<sub alias="نعم"/> <phoneme ph="laa"/>', "نعم لا"),
    ],
)
def test_tags_separate_words_but_not_parts_of_a_word(body, expected):
    words = read_words(wrap_in_speak(body))
    assert [word.caption.strip() for word in words] == expected.split()
    assert "".join(word.caption for word in words).strip() == expected


@pytest.mark.parametrize(
    ("body", "expected_phonemes", "expected_text"),
    [
        ('بال<phoneme alphabet="ipa" ph="ʃams">شمس</phoneme>', "b i S S 'a m s", "بالشمس"),
        ('ال<phoneme ph="qamar">قمر</phoneme>', "? a l q 'a. m a r", "القمر"),
        ('لـ<sub alias="الْبَيْتْ">X</sub>', "l i l b 'a j t", "لـX"),
        ('&#1608;<sub alias="لَا">X</sub>', "w a l 'aa", "وX"),
    ],
)
def test_prefix_joins_sub_and_phoneme(body, expected_phonemes, expected_text):
    (word,) = read_words(wrap_in_speak(body))
    assert phonemes(wrap_in_speak(body)) == expected_phonemes
    assert word.text == word.caption == expected_text


def test_exported_words_contain_no_markup(tmp_path):
    body = '<voice name="a">مرحبا</voice><voice name="b">بكم</voice> و<emphasis>الكتاب</emphasis>'
    paths = [tmp_path / f"out.{extension}" for extension in ("json", "TextGrid", "srt")]
    avtts.speak(wrap_in_speak(f"{body} &amp; هنا")).save(*paths)
    timeline, textgrid, subtitles = (path.read_text(encoding="utf-8") for path in paths)
    expected = ["مرحبا", "بكم", "والكتاب", "&", "هنا"]
    assert [word["text"] for word in json.loads(timeline)["words"]] == expected
    assert all(f'"{word}"' in textgrid for word in expected)
    assert " ".join(expected) in subtitles.replace("\N{WORD JOINER}", "")


def test_character_references_read_like_their_characters():
    text = "وصل ٢٥ طالبًا، ودفعوا ٣٫٥ في café."
    root = ElementTree.Element("speak")
    root.text = text
    escaped = ElementTree.tostring(root, encoding="us-ascii").decode()
    assert [(word.text, word.caption, word.phonemes) for word in read_words(escaped)] == [
        (word.text, word.caption, word.phonemes) for word in read_words(text)
    ]


@pytest.mark.parametrize("padding", range(16_374, 16_378))
def test_number_at_parser_chunk_boundary_stays_whole(padding):
    assert normalize(wrap_in_speak(" " * padding + "2025")) == normalize("2025")


@pytest.mark.parametrize(
    ("attributes", "text", "expected"),
    [
        ('interpret-as="digits"', "120", "واحد اثنان صفر"),
        ('interpret-as="telephone"', "555-12", "خمسة خمسة خمسة واحد اثنان"),
        ('interpret-as="cardinal"', "120", "مئة وعشرون"),
        ('interpret-as="cardinal"', "007", "سبعة"),
        ('interpret-as="ordinal"', "3", "الثالث"),
        ('interpret-as="number" format="ordinal"', "3", "الثالث"),
        ('interpret-as="characters"', "قلم", "قاف لام ميم"),
        ('interpret-as="spell-out"', "nasa", "إن إي إس إي"),
        ('interpret-as="time"', "8", "الساعة الثامنة"),
        ('interpret-as="time"', "2'3\"", "دقيقتان وثلاث ثوان"),
        ('interpret-as="duration"', "02:03:04", "ساعتان وثلاث دقائق وأربع ثوان"),
        ('interpret-as="duration" format="hm"', "2:03", "ساعتان وثلاث دقائق"),
        ('interpret-as="duration" format="ms"', "2:03", "دقيقتان وثلاث ثوان"),
    ],
)
def test_say_as_selects_verbalization(attributes, text, expected):
    assert normalize(wrap_in_speak(f"<say-as {attributes}>{text}</say-as>")) == expected


def test_say_as_does_not_absorb_adjacent_number():
    digits = '<say-as interpret-as="digits">12</say-as>'
    cardinal = '<say-as interpret-as="cardinal">100</say-as>'
    assert normalize(wrap_in_speak(f"{digits} 50 {cardinal}")) == "واحد اثنان خمسين مئة"


FULL_DATE = "الرابع من مارس عام ألفين وعشرين"


@pytest.mark.parametrize(
    ("date_format", "text", "expected"),
    [
        ("dmy", "4/3/2020", FULL_DATE),
        ("mdy", "03-04-2020", FULL_DATE),
        ("ymd", "2020.03.04", FULL_DATE),
        ("ydm", "2020-04-03", FULL_DATE),
        ("dmy", "4 3 2020", FULL_DATE),
        ("dmy", "٤ / ٣ / ٢٠٢٠", FULL_DATE),
        ("dmy", "2020-03-04", FULL_DATE),
        ("MM/dd/yyyy", "03/04/2020", FULL_DATE),
        ("yyyymmdd", "2020-03-04", FULL_DATE),
        ("yyyymmdd", "20200304", FULL_DATE),
        ("", "20200304", FULL_DATE),
        ("", "4/3/2020", FULL_DATE),
        ("ymd", "20-03-04", "الرابع من مارس عام عشرين"),
        ("yyyymmdd", "????0304", "الرابع من مارس"),
        ("", "????0304", "الرابع من مارس"),
        ("md", "3/4", "الرابع من مارس"),
        ("dm", "4/3", "الرابع من مارس"),
        ("dm", "4 مارس", "الرابع من مارس"),
        ("ym", "2020-03", "مارس ألفين وعشرين"),
        ("my", "03/2020", "مارس ألفين وعشرين"),
        ("", "2020-03", "مارس ألفين وعشرين"),
        ("yyyymmdd", "202003??", "مارس ألفين وعشرين"),
        ("my", "9/1400 هـ", "رمضان ألف وأربعمئة للهجرة"),
        ("d", "04", "الرابع"),
        ("m", "03", "مارس"),
        ("y", "2020", "ألفين وعشرين"),
    ],
)
def test_say_as_date_follows_format(date_format, text, expected):
    element = f'<say-as interpret-as="date" format="{date_format}">{text}</say-as>'
    assert normalize(wrap_in_speak(element)) == expected


def test_say_as_date_warns_of_invalid_date():
    element = '<say-as interpret-as="date" format="dm">40/13</say-as>'
    with pytest.warns(AvttsWarning, match="40/13 is not a valid date"):
        assert normalize(wrap_in_speak(element)) == normalize("40/13")
