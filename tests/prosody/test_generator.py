"""`compose`: its argument checks, and its properties for arbitrary sentences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from avtts.core.emotions import Emotion
from avtts.core.phonemes import CONSONANTS, PAUSE, VOWELS
from avtts.core.sentence import Break, Sentence, SentenceKind, SpeakingStyle, Syllable, Word
from avtts.errors import InputError, UnavailableError
from avtts.prosody import compose
from avtts.text import read
from avtts.voices import load_voice


def generate_tuples(items, min_size, max_size):
    return st.lists(items, min_size=min_size, max_size=max_size).map(tuple)


consonants = generate_tuples(st.sampled_from(CONSONANTS), 0, 2)
syllables = st.builds(
    lambda onset, vowel, coda, stressed: Syllable((*onset, vowel, *coda), stressed),
    *(consonants, st.sampled_from(sorted(VOWELS)), consonants, st.booleans()),
)
emotions = st.sampled_from(["neutral", "joy", "sadness", "anger:0.5", "fear+anger", "surprise"])
styles = st.builds(
    SpeakingStyle,
    emotion=emotions.map(Emotion.parse),
    emphasis=st.floats(-1, 1.5),
    rate=st.floats(0.15, 4),
    pitch_semitones=st.floats(-24, 24),
    volume_db=st.floats(-100, 30),
)
words = st.builds(
    Word,
    *(st.just("كلمة"), st.just((0, 4)), st.just("كَلِمَة"), generate_tuples(syllables, 1, 3)),
    is_function_word=st.booleans(),
    is_focus=st.booleans(),
    break_after=st.sampled_from(Break),
    pause_after_seconds=st.none() | st.floats(0, 1),
    style=styles,
)
sentences = st.builds(Sentence, generate_tuples(words, 1, 4), st.sampled_from(SentenceKind))
rates = st.floats(0.15, 4)


@settings(max_examples=80)
@given(generate_tuples(sentences, 1, 2), rates, st.floats(70, 260))
def test_compose_keeps_every_word_between_two_pauses(text, rate, base_pitch):
    for sentence, score in zip(text, compose(text, base_pitch=base_pitch, rate=rate), strict=True):
        assert score.phones[0].phoneme == score.phones[-1].phoneme == PAUSE
        assert tuple(scored.word for scored in score.words) == sentence.words
        for scored in score.words:
            assert tuple(score.phones[i].phoneme for i in scored.phones) == scored.word.phonemes
        for phone in score.phones:
            assert type(phone.duration_ms) is int
            assert phone.duration_ms > 0
            assert phone.pitch or phone.phoneme == PAUSE
            assert all(0 < position < 1 and 40 < f0_hz < 650 for position, f0_hz in phone.pitch)
            assert np.isfinite([phone.loudness, phone.quality.effort]).all()


@pytest.mark.parametrize("name", ["mbrola-ar1", "mbrola-ar2"])
@settings(max_examples=25)
@given(sentences, rates)
def test_mbrola_synthesizes_any_composed_score_without_clipping(name, sentence, rate):
    try:
        voice = load_voice(name)
    except UnavailableError as error:
        pytest.skip(str(error))
    (score,) = compose([sentence], base_pitch=voice.base_pitch, rate=rate)
    samples = voice.synthesise(score)
    assert samples.shape == (round(score.duration_ms * voice.sample_rate / 1000),)
    assert 0 < np.abs(samples).max() < 0.85


@pytest.mark.parametrize("rate", [0, 0.1, 4.1, float("nan")])
def test_compose_rejects_out_of_range_rate_before_iteration(rate):
    with pytest.raises(InputError, match=r"from 0\.15 to 4"):
        compose([], base_pitch=120, rate=rate)


@pytest.mark.parametrize("base_pitch", [0, -120, 16000, float("nan")])
def test_compose_rejects_out_of_range_base_pitch(base_pitch):
    with pytest.raises(InputError, match=r"base pitch.*from 50 to 560"):
        compose([], base_pitch=base_pitch)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sentences", "نام"),
        ("sentences", None),
        ("sentences", ["نام"]),
        ("sentences", [None]),
        ("base_pitch", "120"),
        ("base_pitch", None),
        ("rate", "2"),
        ("seed", 1.5),
        ("seed", None),
    ],
)
def test_compose_raises_type_error_naming_argument(name, value):
    with pytest.raises(TypeError, match=f"{name} must be .*, not "):
        list(compose(**{"sentences": [], "base_pitch": 120, name: value}))


def test_compose_accepts_numpy_scalars():
    (expected,) = compose(read("نام"), base_pitch=120, rate=2, seed=3)
    (actual,) = compose(read("نام"), base_pitch=np.float64(120), rate=np.int32(2), seed=np.int64(3))
    assert actual == expected
