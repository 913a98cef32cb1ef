import pytest

from avtts.core.emotions import Emotion
from avtts.errors import InputError
from avtts.text import check, normalize, phonemes, read


def test_emotion_tag_applies_until_next_tag(words):
    text = "نعم [joy] نعم. نعم [ غضب:0.5 ]نعم[\u200eneutral\u200f] نعم [joy:0.6+surprise:0.4] نعم"
    emotions = [str(word.style.emotion) for word in words(text, emotion=Emotion.parse("fear"))]
    assert emotions == ["fear", "joy", "joy", "anger:0.5", "neutral", "joy:0.6+surprise:0.4"]


@pytest.mark.parametrize(
    ("tag", "seconds"),
    [
        *(("[pause 500ms]", 0.5), ("[pause 1.5s]", 1.5), ("[PAUSE:2]", 2), ("[pause]", 0.5)),
        *(("[pause 300]", 0.3), ("[وقفة ٢ ث]", 2), ("[pause 1s][pause 1s]", 2)),
    ],
)
def test_pause_tag_ends_phrase_with_its_duration(words, tag, seconds):
    first, _ = words(f"كِتَابٌ {tag} جَدِيدٌ")
    assert first.pause_after_seconds == pytest.approx(seconds)
    assert first.phonemes[-1] == "b"


def test_leading_pause_tag_sets_pause_before():
    assert next(read("[pause 2s] نعم")).pause_before_seconds == 2


@pytest.mark.parametrize(
    ("text", "emphases"),
    [
        ("هذا *مهم جدا* لنا", [0, 1, 1, 0]),
        ("هذا **مهم** لنا", [0, 1.5, 0]),
        ("هذا و*ذاك*", [0, 1]),
        ("هذا * مهم * لنا", [0, 0, 0]),
        ("هذا *مهم لنا", [0, 0, 0]),
        ("5*3*2", [0] * 5),
    ],
)
def test_only_paired_asterisks_set_emphasis(words, text, emphases):
    assert [word.style.emphasis for word in words(text)] == emphases


@pytest.mark.parametrize("notation", ["k u t 'u b", "kut'ub", "kuˈtub"])
def test_pronunciation_tag_overrides_phonemes(words, notation):
    text = f"هَذِهِ [كتب /{notation}/]"
    assert phonemes(text).endswith("/ k u t 'u b")
    assert words(text)[-1].text == "كتب"


@pytest.mark.parametrize(
    "text", ["[ملاحظة]", "[فرح كبير]", "[حزن: قصة]", "[نعم / لا]", "[وقفة احتجاجية]"]
)
def test_bracketed_prose_is_spoken(text):
    assert normalize(text) == text.replace(" /", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[anger:5] نعم", "from 0 to 1"),
        ("[pause 5 weeks] نعم", "write it as 500ms"),
        ("[pause 600s] نعم", "too long"),
        ("[كتب /k u t u B/]", "unknown phoneme 'B'"),
        ("[كتب /k t b/]", "no vowel"),
    ],
)
def test_invalid_tag_raises_input_error(text, message):
    with pytest.raises(InputError, match=message):
        list(read(text))
    with pytest.raises(InputError, match=message):
        check(text)


@pytest.mark.parametrize("stage", [check, normalize, lambda text: list(read(text))])
def test_invalid_tag_error_has_line_number(stage):
    with pytest.raises(InputError, match=r"^line 3: the pause"):
        stage("نعم\r\n\r\nلا [pause 99s]")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["", "😀 [joy]", "<speak><unknown/></speak>"])
def test_check_validates_only_markup(text):
    assert check(text) is None


@pytest.mark.parametrize(
    ("tag", "suggestion"),
    [
        *(("[joyy]", "[joy]"), ("[jyo]", "[joy]"), ("[فرحح]", "[فرح]"), ("[دهسة]", "[دهشة]")),
        *(("[joy 0.5]", "[joy:0.5]"), ("[joy+surprize]", "[joy+surprise]")),
        *(("[pasue 1s]", "[pause 1s]"), ("[pause long]", "[pause 500ms]"), ("[/joy]", "[neutral]")),
        *(("[voice x]", "--voice"), ("[سرعة 2]", "--rate"), ("[emotion: sad]", "[sad]")),
        ("[كتب/kutub/]", "[كتب /kutub/]"),
    ],
)
@pytest.mark.parametrize("stage", [check, normalize, lambda text: list(read(text))])
def test_near_tag_raises_with_suggestion(stage, tag, suggestion):
    with pytest.raises(InputError, match=r"^line 2: ") as caught:
        stage(f"نعم\n{tag} لا")
    assert caught.value.params["cause"].params == {"tag": tag, "suggestion": suggestion}


@pytest.mark.parametrize(
    "content", ["حزب", "فرع", "وقت", "سعاد", "سعيد 2020", "صوت انفجار", "موسيقى", "job", "sic", "1"]
)
def test_word_that_resembles_a_tag_is_spoken(content):
    assert normalize(f"[{content}]") == f"[{normalize(content)}]"


@pytest.mark.parametrize("text", ["[joy نعم", "نعم\n[فرح نعم [حزن] لا", "# نعم\n[pause 500ms لا"])
def test_unclosed_tag_raises(text):
    with pytest.raises(InputError, match="is not closed"):
        check(text)


@pytest.mark.parametrize("text", ["قال [نعم ثم مضى", "[فرح كثيرا بالنجاح] نعم"])
def test_bracket_that_starts_prose_is_spoken(text):
    assert normalize(text) == text


@pytest.mark.parametrize("marker", ["• ", "•", "▪ ", "- ", "– ", "[joy] • "])
@pytest.mark.parametrize("line_end", [".\n", ".\n\n", "\n\n"])
def test_list_marker_is_in_no_caption(marker, line_end):
    sentences = read(f"• الماء يتبخر{line_end}{marker}ثم يتكاثف")
    captions = ["".join(word.caption for word in item.words).strip(" .") for item in sentences]
    assert captions == ["الماء يتبخر", "ثم يتكاثف"]
