import random

import pytest

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.errors import InputError
from avtts.text import check, diacritize, list_speakers, list_ssml_voices, normalize, read, remember
from avtts.text.markup.turns import strip_turn_label

SPEAKERS = {"ليلى": NEUTRAL, "عمر": Emotion.parse("fear"), "د. أحمد": NEUTRAL, "Sam 1": NEUTRAL}


def list_turns(text):
    """Return the speaker and the caption of each sentence."""
    turns = []
    for sentence in read(text, speakers=SPEAKERS):
        (speaker,) = {word.style.speaker for word in sentence.words}
        assert all(text[slice(*word.span)] == word.text for word in sentence.words)
        turns.append((speaker, "".join(word.caption for word in sentence.words).strip()))
    return turns


@pytest.mark.parametrize(
    ("label", "name"),
    [
        *((label, "ليلى") for label in ("ليلى: ", "لَيْلَى:", "ليلي : ", "لیلی: ", "ليـلى：")),
        *((label, "ليلى") for label in ("\u200fليلى\u200f:\u200f ", "  ليلى:\t", "ليلى:\n\n  ")),
        *((label, "ليلى") for label in ("**ليلى:** ", "**ليلى**: ", "__ليلى:__ ", "*ليلى:* ")),
        *((label, "ليلى") for label in ("- ليلى: ", "—ليلى: ", "* **ليلى:** ", "2. ليلى: ")),
        *(("د. احمد: ", "د. أحمد"), ("د.أحمد:", "د. أحمد"), ("SAM ١: ", "Sam 1")),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_label_starts_turn_and_is_not_spoken(label, name, newline):
    text = f"عمر: مساء الخير\n{label}أهلا بكم.\n".replace("\n", newline)
    assert list_turns(text) == [("عمر", "مساء الخير"), (name, "أهلا بكم.")]
    assert list_speakers(text, SPEAKERS) == ["عمر", name]


def test_emphasis_around_whole_line_applies_to_turn(words):
    (word,) = words("**ليلى: أهلا**", speakers=SPEAKERS)
    assert (word.caption.strip(), word.style.emphasis, word.span) == ("أهلا", 1.5, (8, 12))


def test_turn_resets_emotion_to_that_of_its_speaker(words):
    text = "نعم\nليلى: نعم [joy] نعم\nنعم\nعمر: نعم [anger]\nليلى: نعم"
    result = words(text, emotion=Emotion.parse("sadness"), speakers=SPEAKERS)
    expected = ["sadness", "neutral", "joy", "joy", "fear", "neutral"]
    assert [str(word.style.emotion) for word in result] == expected


def test_label_is_spoken_without_speakers():
    assert normalize("ليلى: أهلا") == "ليلى: أهلا"


def test_turn_in_comment_is_omitted():
    assert list_turns("ليلى: نعم\n<!--\nعمر: لا\n-->") == [("ليلى", "نعم")]


@pytest.mark.parametrize(
    "line",
    [
        *("قال الوزير: سنبدأ غدا", "وأضاف: سنبدأ غدا", "قال عمر: سنبدأ", "وقال د. أحمد: نعم"),
        *("أولا: المقدمة", "ملاحظة: هذا مهم", "الرياض: 35 درجة", "العمر: 25 سنة", "العناوين:"),
        *("في الساعة 12:30 نبدأ", "https://example.com", "- الشمال: غائم", "أعلن الوزير: نعم"),
        "وهذه أبرز عناوين اليوم: أمطار",
    ],
)
def test_prose_with_colon_stays_in_turn(words, line):
    assert {w.style.speaker for w in words(f"ليلى: أهلا\n{line}", speakers=SPEAKERS)} == {"ليلى"}
    assert {word.style.speaker for word in words(line, speakers=SPEAKERS)} == {""}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("أهلا\nعمرو: نعم", "misspelled_turn_label"),
        ("ليلى: أهلا\nالضيف: نعم", "undeclared_turn_label"),
        ("ليلى: أهلا\n**أبو خالد:** نعم", "undeclared_turn_label"),
        ("أهلا\nالضيف: نعم\nالضيف: لا", "undeclared_turn_label"),
        ("أهلا\nمحمد: نعم", "undeclared_turn_label"),
        ("أهلا\n[joy:0.5] ليلى: نعم", "annotated_turn_label"),
        ("أهلا\nليلى (بفرح): نعم", "annotated_turn_label"),
        ("أهلا\nليلى: نعم. عمر: لا", "turn_inside_line"),
        ("ليلى: أهلا\nعمر: [joyy] نعم", "misspelled_tag"),
        ("ليلى:\n**أهلا** [joyy]", "misspelled_tag"),
        ('<speak>\n<voice name="سعيد">نعم</voice></speak>', "unknown_speaker"),
        ("أهلا\n[slide 3] نعم", "slide_tag_without_slides"),
        ("أهلا\n[شريحة ٣] نعم", "slide_tag_without_slides"),
    ],
)
def test_error_has_line_number_in_check_and_read(text, code):
    for function in (check, lambda *args, **options: list(read(*args, **options))):
        with pytest.raises(InputError) as caught:
            function(text, speakers=SPEAKERS)
        assert (caught.value.params["line"], caught.value.params["cause"].code) == (2, code)


def test_slide_without_number_is_prose():
    assert "شريحة" in normalize("[شريحة] [slide]")


def test_list_speakers_starts_with_empty_name_only_for_words():
    assert list_speakers("أهلا\nعمر: نعم\nليلى: لا\nعمر: بلى", SPEAKERS) == ["", "عمر", "ليلى"]
    assert list_speakers("[pause 1s]\n\nعمر: نعم", SPEAKERS) == ["عمر"]
    assert list_speakers("عمر: نعم", ()) == [""]
    assert list_speakers("", SPEAKERS) == []


def test_ssml_voice_selects_speaker_until_its_end():
    text = '<speak>أولا <voice name="ليلي">نعم <voice name="عمر">لا</voice> بلى</voice></speak>'
    assert list_turns(text) == [("", "أولا"), ("ليلى", "نعم"), ("عمر", "لا"), ("ليلى", "بلى")]
    assert list_speakers(text, SPEAKERS) == ["", "ليلى", "عمر"]
    (sentence,) = read(text)
    assert {word.style.speaker for word in sentence.words} == {""}


def test_list_ssml_voices_returns_name_or_gender():
    voices = ('name="a" gender="male"', 'gender="female"', 'name="a"', 'xml:lang="ar"')
    text = f"<speak>{''.join(f'<voice {voice}>نعم</voice>' for voice in voices)}</speak>"
    assert list_ssml_voices(text) == ["a", "female"]
    assert list_ssml_voices("نعم") == []


def test_lexicon_overrides_user_lexicon(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "avtts.text.normalization.user_lexicon.get_data_directory", lambda: tmp_path
    )
    remember("عمان", "عُمَان")
    remember("WHO", "مُنَظَّمَة")
    result = diacritize("ليلى: عمان\nعمر: WHO", speakers=SPEAKERS, lexicon={"عمان": "عَمَّان"})
    assert result == diacritize("عَمَّان\nWHO")
    assert result != diacritize("عمان\nWHO")


def test_random_dialogue_has_words_of_its_turns():
    generator = random.Random(0)
    lines = ["نعم", "عندي 3 كتب.", "[joy] هل جئت؟", "*حقا* لا", "«أهلا» بكم", "**مهم** جدا"]
    for _ in range(30):
        turns = [(generator.choice(list(SPEAKERS)), generator.choice(lines)) for _ in range(4)]
        text = "\n".join(f"{name}: {line}" for name, line in turns)
        expected = [(name, list_turns(line)[0][1]) for name, line in turns]
        assert list_turns(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("أحمد: نعم", "نعم"),
        ("- **احمد**: نعم", "نعم"),
        ("**أحمد: نعم**", "**نعم**"),
        ("أحمد: نعم\nأحمد: لا", "نعم\nأحمد: لا"),
        ("نعم\nأحمد: لا", "نعم\nأحمد: لا"),
        ("ملاحظة: نعم", "ملاحظة: نعم"),
    ],
)
def test_only_a_leading_declared_label_is_stripped(text, expected):
    assert strip_turn_label(text, ["أحمد"]) == expected
