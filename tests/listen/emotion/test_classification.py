"""`recognise_emotion` and `avtts emotion`, with the bundled model."""

import json
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import soundfile

import avtts
from avtts.core.emotions import NEUTRAL
from avtts.listen.emotion import follow_emotion
from avtts.listen.emotion.methods import METHODS
from avtts.listen.frontend import SAMPLE_RATE
from avtts.media.audio_reader import resample_blocks

TIMES = np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE
SILENCE = np.zeros(len(TIMES))


def generate_noise(low_hz=0, high_hz=8000, length=4 * SAMPLE_RATE):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=length))
    frequencies_hz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE)
    is_in_band = (low_hz < frequencies_hz) & (frequencies_hz < high_hz)
    samples = np.fft.irfft(spectrum * is_in_band, length)
    return 0.1 * samples / samples.std()


def generate_damped_tone(frequency_hz, decay_seconds):
    times = TIMES[:SAMPLE_RATE]
    return np.sin(2 * np.pi * frequency_hz * times) * np.exp(-times / decay_seconds)


def generate_hum(length):
    times = np.arange(length) / SAMPLE_RATE
    return sum(0.01 * np.sin(2 * np.pi * frequency_hz * times) for frequency_hz in (120, 240))


@pytest.fixture
def write_recording(tmp_path):
    def write_recording(samples, name="speech.wav", sample_rate=SAMPLE_RATE):
        subtype = "FLOAT" if name.endswith("wav") else None
        soundfile.write(tmp_path / name, samples, sample_rate, subtype)
        return tmp_path / name

    return write_recording


@pytest.fixture
def joy_samples(synthesize_speech):
    return synthesize_speech("joy")


@pytest.mark.parametrize("emotion", ["joy", "sadness"])
def test_recognise_emotion_returns_synthesized_emotion(emotion, synthesize_speech, write_recording):
    neutral, emotional = (
        avtts.recognise_emotion(write_recording(synthesize_speech(name)))
        for name in ("neutral", emotion)
    )
    assert emotional.emotion == emotion
    # The default voice's neutral speech scores about as high for joy as for neutral.
    assert neutral.scores["neutral"] > emotional.scores["neutral"]


@pytest.mark.parametrize("method", METHODS)
def test_method_scores_anger_higher_in_angry_speech(method, synthesize_speech, write_recording):
    neutral, angry = (
        avtts.recognise_emotion(write_recording(synthesize_speech(emotion)), method=method)
        for emotion in ("neutral", "anger")
    )
    assert list(neutral.scores) == avtts.emotion_names()
    assert sum(neutral.scores.values()) == pytest.approx(1)
    assert angry.scores["anger"] > neutral.scores["anger"]


#: Each distortion of the samples `x`, with the tolerance of the probabilities.
DISTORTIONS = {
    "low level": (lambda x: x * 1e-4, 0.005),
    "DC offset": (lambda x: x / 4 + 0.5, 0.005),
    "silent padding": (lambda x: np.pad(x, SAMPLE_RATE), 0.03),
    "noise burst": (lambda x: np.r_[x / 30, SILENCE[:8000], generate_noise()[:800]], 0.03),
    "resonant impact": (lambda x: np.r_[generate_damped_tone(420, 0.012), x / 10], 0.03),
    "beep": (lambda x: np.r_[generate_damped_tone(600, 0.06), x / 3], 0.03),
    "mains hum": (lambda x: np.pad(x, SAMPLE_RATE) + generate_hum(len(x) + 2 * SAMPLE_RATE), 0.15),
    "white noise": (lambda x: x + generate_noise(length=len(x)) / 20, 0.2),
    "clipping": (lambda x: (3 * x / abs(x).max()).clip(-1, 1), 0.2),
}


@pytest.mark.parametrize(("distort", "tolerance"), DISTORTIONS.values(), ids=DISTORTIONS)
def test_scores_are_robust_to_distortion(distort, tolerance, joy_samples, write_recording):
    expected = avtts.recognise_emotion(write_recording(joy_samples))
    actual = avtts.recognise_emotion(write_recording(distort(joy_samples)))
    assert actual.emotion == expected.emotion
    assert actual.scores == pytest.approx(expected.scores, abs=tolerance)


def test_scores_are_robust_to_channels_sample_rate_and_codec(joy_samples, write_recording):
    samples = np.concatenate(list(resample_blocks([joy_samples], SAMPLE_RATE, 44100)))
    expected = avtts.recognise_emotion(write_recording(joy_samples))
    actual = avtts.recognise_emotion(write_recording(np.c_[samples, samples], "speech.ogg", 44100))
    assert actual.scores == pytest.approx(expected.scores, abs=0.08)


NON_SPEECH = {
    "silence": SILENCE,
    "white noise": generate_noise(),
    "rumble": generate_noise(40, 120),
    "fan": generate_noise(200, 500),
    "hum": generate_hum(len(TIMES)) + generate_noise() / 30,
    "beeps": np.sin(2 * np.pi * 440 * TIMES) * (TIMES % 1 < 0.3),
    "one sample": np.ones(1),
}


@pytest.mark.parametrize("samples", NON_SPEECH.values(), ids=NON_SPEECH)
def test_non_speech_is_rejected_and_tracked_as_neutral(samples, write_recording):
    with pytest.raises(avtts.InputError, match="found no speech in"):
        avtts.recognise_emotion(write_recording(samples))
    assert {result.emotion for result in follow_emotion([samples.astype(np.float32)])} == {NEUTRAL}


def test_peak_memory_is_independent_of_duration(joy_samples, write_recording):
    emotions, peak_bytes = [], []
    for repetition_count in (5, 25):
        path = write_recording(np.tile(joy_samples, repetition_count))
        tracemalloc.start()
        emotions.append(avtts.recognise_emotion(path, method="prosody").emotion)
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert emotions == ["joy", "joy"]
    assert peak_bytes[1] < 1.3 * peak_bytes[0]


def test_progress_increases_to_one(joy_samples, write_recording):
    fractions = []
    path = write_recording(np.resize(joy_samples, 9 * SAMPLE_RATE))
    avtts.recognise_emotion(path, progress=fractions.append)
    assert fractions[0] < fractions[-1] == pytest.approx(1)


def test_unknown_method_raises_input_error_with_choices():
    with pytest.raises(avtts.InputError, match="'guess'; choose from fusion"):
        avtts.recognise_emotion("speech.wav", method="guess")


@pytest.mark.parametrize("name", ["path", "method", "progress"])
def test_argument_of_wrong_type_raises_type_error_with_its_name(name):
    with pytest.raises(TypeError, match=f"^{name} must be .*, not int$"):
        avtts.recognise_emotion(**{"path": "speech.wav", name: 1})


def test_command_continues_after_invalid_file(joy_samples, write_recording, tmp_path):
    write_recording(joy_samples, "فرح.wav")
    write_recording(SILENCE, "silent.wav")
    command = [sys.executable, "-m", "avtts", "emotion", "missing.wav", "silent.wav", "فرح.wav"]
    process = subprocess.run(
        [*command, "--json"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    result = json.loads(process.stdout)
    assert (process.returncode, result["file"], result["emotion"]) == (1, "فرح.wav", "joy")
    assert list(result["scores"]) == avtts.emotion_names()
    missing_error, silent_error = process.stderr.splitlines()
    assert "missing.wav" in missing_error
    assert "silent.wav" in silent_error
