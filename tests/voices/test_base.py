"""Every voice follows a Score's timing, F0, loudness and quality, measured by Praat and FFmpeg."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import parselmouth
import pytest
import soundfile

from avtts.core.emotions import Emotion
from avtts.core.score import Phone, Score, VoiceQuality
from avtts.prosody import compose
from avtts.text import read
from avtts.voices.contours import compute_f0_contour
from avtts.voices.loudness import MAX_AMPLITUDE, NOISE_FLOOR_AMPLITUDE

TEXT = "يَزْرَعُ الْفَلَّاحُ الْقَمْحَ فِي بِدَايَةِ الشِّتَاءِ."


@pytest.fixture(params=["builtin", "builtin-female", "mbrola-ar1", "mbrola-ar2", "piper"])
def voice(request, load_voice_or_skip):
    if request.param == "piper":
        return request.getfixturevalue("piper_voice")
    return load_voice_or_skip(request.param)


def compose_score(voice, emotion="neutral", rate=1.0):
    sentences = read(TEXT, emotion=Emotion.parse(emotion))
    return next(compose(sentences, base_pitch=voice.base_pitch, rate=rate))


def synthesize_praat_sound(voice, score, **changes):
    score = replace(score, phones=tuple(replace(phone, **changes) for phone in score.phones))
    return parselmouth.Sound(voice.synthesise(score), voice.sample_rate)


def compute_band_power(samples, sample_rate, min_hz, max_hz):
    frequencies_hz = np.fft.rfftfreq(len(samples), 1 / sample_rate)
    band = np.fft.irfft(
        np.fft.rfft(samples) * (frequencies_hz > min_hz) * (frequencies_hz < max_hz), len(samples)
    )
    return np.convolve(band**2, np.hanning(sample_rate // 60), mode="same")


def test_vowel_timing_does_not_drift_in_long_score(voice):
    durations_ms = np.random.default_rng(0).integers(70, 140, (8, 6, 2)).tolist()
    phones = [Phone("_", 100)]
    for phrase in durations_ms:
        for fricative_ms, vowel_ms in phrase:
            phones += [Phone("S", fricative_ms), Phone("ii", vowel_ms, ((0.5, voice.base_pitch),))]
        phones += [Phone("S", 100), Phone("_", 1237)]
    score, rate = Score(tuple(phones)), voice.sample_rate

    samples = voice.synthesise(score)
    low_power, high_power = (
        compute_band_power(samples, rate, 150, 1000),
        compute_band_power(samples, rate, 3000, 8000),
    )
    is_vowel, boundaries_ms = low_power > high_power, score.compute_boundaries_ms()
    errors = []
    for phone, start, end in zip(phones, boundaries_ms, boundaries_ms[1:], strict=False):
        if phone.phoneme == "ii":
            indices = np.arange((start - 35) * rate // 1000, (end + 35) * rate // 1000)
            errors.append(indices[is_vowel[indices]].mean() * 1000 / rate - (start + end) / 2)
    assert np.percentile(np.abs(errors), 90) < 10
    assert abs(np.median(errors[:12]) - np.median(errors[-12:])) < 5


@pytest.mark.parametrize(
    ("emotion", "rate"), [("neutral", 1), ("fear", 1), ("surprise", 2), ("sadness", 0.5)]
)
def test_f0_matches_score(voice, emotion, rate):
    score = compose_score(voice, emotion, rate)
    pitch = synthesize_praat_sound(voice, score).to_pitch(0.01, 60, 600)
    actual_hz = pitch.selected_array["frequency"]
    expected_hz = compute_f0_contour(score, 1000 * pitch.xs())
    errors = np.abs(12 * np.log2(actual_hz[actual_hz > 0] / expected_hz[actual_hz > 0]))
    assert np.mean(actual_hz > 0) > 0.3
    assert np.median(errors) < 0.4  # the built-in voice adds its own microprosody
    assert np.mean(errors < 1) > 0.85


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="FFmpeg is the loudness meter")
@pytest.mark.parametrize(("emotion", "lufs"), [("neutral", -23), ("joy", -19), ("sadness", -26)])
def test_loudness_matches_target_of_each_emotion(voice, emotion, lufs, tmp_path):
    samples = voice.synthesise(compose_score(voice, emotion))
    soundfile.write(tmp_path / "a.wav", samples, voice.sample_rate)
    command = ["ffmpeg", "-i", tmp_path / "a.wav", "-af", "ebur128=peak=true", "-f", "null", "-"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert float(re.findall(r"I: +(\S+) LUFS", report)[-1]) == pytest.approx(lufs, abs=1.2)
    assert float(re.findall(r"Peak: +(\S+) dBFS", report)[-1]) < 0
    assert np.abs(samples[[0, -1]]).max() <= NOISE_FLOOR_AMPLITUDE


def test_anger_is_louder_without_clipping(voice):
    neutral, angry = (voice.synthesise(compose_score(voice, name)) for name in ("neutral", "anger"))
    assert 20 * np.log10(angry.std() / neutral.std()) > 3
    assert np.abs(angry).max() <= MAX_AMPLITUDE + 1e-6


@pytest.mark.parametrize("effort", [-4, 8])
def test_effort_changes_spectral_tilt_by_its_value(voice, effort):
    def measure_tilt_db(quality):
        spectrum = synthesize_praat_sound(
            voice, compose_score(voice), quality=quality
        ).to_spectrum()
        return 10 * np.log10(spectrum.get_band_energy(1e3, 5e3) / spectrum.get_band_energy(0, 1e3))

    assert measure_tilt_db(VoiceQuality(effort=effort)) - measure_tilt_db(
        VoiceQuality()
    ) == pytest.approx(effort, rel=0.4)


def test_breathiness_reduces_harmonicity(voice):
    def measure_harmonicity(quality):
        # Slow speech has more steady frames, in which harmonicity is measurable.
        values = (
            synthesize_praat_sound(voice, compose_score(voice, rate=0.75), quality=quality)
            .to_harmonicity()
            .values
        )
        return values[values > -100].mean()

    assert (
        measure_harmonicity(VoiceQuality(breathiness=0.8))
        < measure_harmonicity(VoiceQuality()) - 1.5
    )


def test_synthesis_is_deterministic(voice):
    score = compose_score(voice, "sadness", rate=2)
    assert np.array_equal(voice.synthesise(score), voice.synthesise(score))


def test_long_pause_contains_only_noise_floor(voice):
    samples = voice.synthesise(Score((Phone("_", 30_000),)))
    assert samples.shape == (30 * voice.sample_rate,)
    assert 0 < np.abs(samples).max() <= NOISE_FLOOR_AMPLITUDE


@pytest.mark.parametrize("point_indices", [(0, 6), (1, 5)], ids=["in pauses", "in other chunks"])
def test_sparse_pitch_points_interpolate_across_pauses(voice, point_indices):
    phones = [Phone("_", 100), Phone("aa", 300)] * 3 + [Phone("_", 100)]
    for index, f0_hz in zip(point_indices, (150, 220), strict=True):
        phones[index] = replace(phones[index], pitch=((0.5, f0_hz),))
    actual_hz = (
        synthesize_praat_sound(voice, Score(tuple(phones)))
        .to_pitch(0.01, 60, 600)
        .get_value_at_time(0.65)
    )
    assert actual_hz == pytest.approx(185, rel=0.05)
