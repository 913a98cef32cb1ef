import numpy as np
import pytest
from scipy.signal import resample_poly

import avtts
from avtts.listen.frontend import SAMPLE_RATE
from avtts.practice.pronunciation import assess_pronunciation


def synthesize_recording(text):
    utterances = list(avtts.speak(text, voice="builtin-female"))
    samples = np.concatenate([utterance.samples for utterance in utterances])
    samples = resample_poly(samples, SAMPLE_RATE, utterances[0].sample_rate)
    return np.pad(0.1 * samples, (30_000, 9000))


@pytest.mark.parametrize("word", ["بَاب", "سَمَك", "فِيل", "مَاء. بَاب"])
def test_correct_word_has_no_mispronunciation(word):
    attempt = assess_pronunciation(synthesize_recording(word), word)
    assert attempt.mispronunciation is None
    assert attempt.reference.end == attempt.estimate.end
    assert attempt.reference.times[1] == 0.25
    assert np.abs(attempt.reference.samples[:2400]).max() < 0.02 < attempt.reference.samples.max()
    jaw_curves = [
        each.animation(100).curves["jaw"] for each in (attempt.reference, attempt.estimate)
    ]
    assert np.corrcoef(jaw_curves)[0, 1] > 0.7


@pytest.mark.parametrize(
    ("expected_word", "spoken_word", "phoneme", "controls"),
    [
        ("سَامِي", "سَالِي", "m", {"seal", "tongue_tip"}),
        ("فُول", "فِيل", "uu", {"oris", "tongue_front"}),
    ],
)
def test_substituted_phoneme_is_reported_with_deviating_control(
    expected_word, spoken_word, phoneme, controls
):
    attempt = assess_pronunciation(synthesize_recording(spoken_word), expected_word)
    mispronunciation = attempt.mispronunciation
    assert attempt.reference.score.phones[mispronunciation.phone_index].phoneme == phoneme
    assert mispronunciation.control in controls
    frame = round(100 * mispronunciation.time)
    reference_value, estimated_value = (
        utterance.animation(100).get_pose(frame)[mispronunciation.control]
        for utterance in (attempt.reference, attempt.estimate)
    )
    sign = 1 if mispronunciation.is_below_reference else -1
    assert (reference_value - estimated_value) * sign > 0.3


@pytest.mark.parametrize("sample_count", [0, 100, 32_000])
def test_silent_recording_raises_input_error(sample_count):
    with pytest.raises(avtts.InputError, match="too little speech"):
        assess_pronunciation(np.zeros(sample_count, np.float32), "بَاب")


def test_unrelated_sentence_raises_input_error():
    with pytest.raises(avtts.InputError, match="far more than the word"):
        assess_pronunciation(synthesize_recording("مِمَّا قَدْ يُؤَدِّي إِلَى تَرَاجُعِ مَسَاحَاتِ الْأَنْهَارِ"), "بَاب")
