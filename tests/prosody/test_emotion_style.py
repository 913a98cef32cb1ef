import re
from pathlib import Path

import msgspec
import pytest

from avtts.core.emotions import Emotion
from avtts.errors import InputError
from avtts.prosody.emotion_style import EmotionStyle, get_style

TEXT = "ذَهَبَ الطُّلَّابُ إِلَى الْمَكْتَبَةِ بَعْدَ انْتِهَاءِ الدَّرْسِ."

#: The range of real speakers' medians (EmoDB, BanglaSER and EYASE), slightly widened: F0 shift in
#: semitones, F0 range ratio, duration ratio, and spectral tilt in dB.
HUMAN_RANGES = {
    "joy": ((1, 10), (1.0, 2.1), (0.95, 1.2), (2, 7)),
    "sadness": ((-3, 3.5), (0.5, 1.3), (1.15, 1.75), (-4, 1.5)),
    "anger": ((5, 11), (1.1, 2.0), (0.85, 1.1), (5, 11)),
    "fear": ((5, 9), (0.6, 1.1), (0.8, 1.0), (1, 5)),
    "surprise": ((6, 10), (1.7, 2.8), (1.1, 1.35), (0, 4)),
}


@pytest.fixture
def write_user_emotions(data_directory):
    return (data_directory / "emotions.yaml").write_text


@pytest.mark.parametrize("emotion", HUMAN_RANGES)
def test_emotion_changes_prosody_within_human_range(compose_sentence, emotion):
    neutral, emotional = compose_sentence(TEXT), compose_sentence(TEXT, emotion)
    changes = (
        emotional.median_semitones - neutral.median_semitones,
        emotional.range_semitones / neutral.range_semitones,
        (emotional.duration_ms + sum(emotional.pauses_ms)) / neutral.duration_ms,
        emotional.effort - neutral.effort,
    )
    for change, (min_change, max_change) in zip(changes, HUMAN_RANGES[emotion], strict=True):
        assert min_change <= change <= max_change


def test_half_strength_gives_half_the_change(compose_sentence):
    neutral, half, full = (
        compose_sentence(TEXT, emotion) for emotion in ("neutral", "anger:0.5", "anger")
    )
    assert half.median_semitones == pytest.approx(
        (neutral.median_semitones + full.median_semitones) / 2, abs=0.3
    )
    assert half.loudness == pytest.approx((neutral.loudness + full.loudness) / 2, abs=0.3)


def test_get_style_averages_blended_emotions():
    joy, fear, blend = (get_style(Emotion.parse(text)) for text in ("joy", "fear", "joy+fear"))
    assert blend.tremor == pytest.approx((joy.tremor + fear.tremor) / 2)


def test_emotion_tag_takes_effect_inside_sentence(compose_sentence):
    measured = compose_sentence(TEXT.replace("بَعْدَ", "[anger] بَعْدَ"))
    calm, angry = measured.get_word_phones(1), measured.get_word_phones(5)
    assert {phone.emotion.name for phone in calm} == {"neutral"}
    assert {phone.emotion.name for phone in [*angry, measured.score.phones[-1]]} == {"anger"}
    assert measured.get_semitones(angry).mean() > measured.get_semitones(calm).mean() + 4


@pytest.mark.parametrize(
    ("tag", "expected"),
    [("أخبار", "news"), ("تعليم", "teaching"), ("news+joy:0.3", "news+joy:0.3")],
)
def test_style_tag_equals_style_option(compose_sentence, tag, expected):
    tagged = compose_sentence(f"[{tag}] {TEXT}").speech_phones
    assert tagged == compose_sentence(TEXT, expected).speech_phones
    assert {str(phone.emotion) for phone in tagged} == {expected}


def test_sadness_inserts_pauses_before_function_words(compose_sentence):
    assert compose_sentence(TEXT).pauses_ms == []
    score = compose_sentence(TEXT, "sadness").score
    words_after_pause = [
        w.word for w in score.words[1:] if score.phones[w.phones[0] - 1].phoneme == "_"
    ]
    assert words_after_pause
    assert all(word.is_function_word for word in words_after_pause)


def test_user_defined_emotion_changes_duration(compose_sentence, write_user_emotions):
    write_user_emotions("calm: {voice: {pitch: -1, length: 1.5}}")
    assert compose_sentence(TEXT, "calm").duration_ms == pytest.approx(
        1.5 * compose_sentence(TEXT).duration_ms, rel=0.01
    )


@pytest.mark.parametrize("field", ["pich: 2", "length: 0", "pitch: .nan", "tremor: much"])
def test_invalid_style_raises_error_naming_yaml_key(compose_sentence, write_user_emotions, field):
    write_user_emotions(f"odd: {{voice: {{{field}}}}}")
    with pytest.raises(InputError, match=field.split(":")[0]):
        compose_sentence(TEXT, "odd")


def test_manual_lists_every_yaml_key_with_default():
    manual = (Path(__file__).parents[2] / "docs" / "prosody.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", manual, re.MULTILINE))
    assert listed == {
        key: f"{value:g}" for key, value in msgspec.to_builtins(EmotionStyle()).items()
    }
