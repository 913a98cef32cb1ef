import pytest

from avtts import Emotion, InputError, emotion_names
from avtts.core.emotions import list_emotion_and_style_names, load_emotion_settings


def test_emotion_names_lists_bundled_emotions():
    assert emotion_names() == ["neutral", "joy", "sadness", "anger", "fear", "surprise"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Joy", "joy"),
        ("فرح", "joy"),
        ("الفَرَح", "joy"),
        ("\u200fحزن", "sadness"),
        ("مفاجاه", "surprise"),
        ("غضب:٠٫٥", "anger:0.5"),
        (" fear : 0,25 ", "fear:0.25"),
        ("joy:50%", "joy:0.5"),
        ("joy:0", "neutral"),
        ("surprise:0.3+joy:0.6", "joy:0.6+surprise:0.3"),
    ],
)
def test_parse_accepts_spelling_variants(text, expected):
    assert str(Emotion.parse(text)) == expected


@pytest.mark.parametrize("text", ["", "glee", "joy:2", "joy:-1", "joy:nan", "joy:", "joy+"])
def test_parse_rejects_invalid_emotion_with_hint(text):
    with pytest.raises(InputError, match=r"choose from neutral, joy|from 0 to 1"):
        Emotion.parse(text)


def test_weights_sum_to_one():
    assert Emotion.parse("joy:0.25").weights == {"joy": 0.25, "neutral": 0.75}
    assert Emotion.parse("joy+fear").weights == {"joy": 0.5, "fear": 0.5}


def test_user_file_adds_emotion_and_aliases(data_directory):
    (data_directory / "emotions.yaml").write_text("pride: {names: [فخر]}", encoding="utf-8")
    assert Emotion.parse("فخر").name == "pride"


def test_user_entry_under_alias_overrides_bundled_emotion(data_directory):
    (data_directory / "emotions.yaml").write_text(
        "Joy: {names: [glee]}\nحزن: {}", encoding="cp1256"
    )
    assert (Emotion.parse("glee").name, len(emotion_names())) == ("joy", 6)


def test_invalid_user_file_error_names_file_and_line(data_directory):
    (data_directory / "emotions.yaml").write_text("pride:\n  names: [a\n  face: {}\n")
    with pytest.raises(InputError, match=r"emotions\.yaml is not valid YAML.*line 2"):
        Emotion.parse("joy")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("news", "news"),
        ("الأخبار", "news"),
        ("تعليم:0.5", "teaching:0.5"),
        ("news+joy:0.3", "news+joy:0.3"),
    ],
)
def test_parse_accepts_styles(text, expected):
    assert str(Emotion.parse(text)) == expected


def test_styles_are_listed_after_emotions(data_directory):
    (data_directory / "emotions.yaml").write_text("pride: {}")
    assert list_emotion_and_style_names() == [*emotion_names(), "news", "teaching"]


@pytest.mark.parametrize("name", ["news", "News", "أخبار"])
def test_user_emotion_with_style_name_inherits_from_neutral(data_directory, name):
    (data_directory / "emotions.yaml").write_text(
        f"version: 1\n{name}: {{voice: {{pitch: 3}}}}", encoding="utf-8"
    )
    voices, faces = (load_emotion_settings(section, dict) for section in ("voice", "face"))
    assert emotion_names()[-1] == Emotion.parse(name).name == name
    assert (voices[name], faces[name]) == ({"pitch": 3}, faces["neutral"])
