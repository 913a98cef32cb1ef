"""The acoustics of the built-in voices. `test_base.py` tests what all voices have in common."""

import subprocess
import sys
import tracemalloc

import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from avtts.core.phonemes import CONSONANTS, PAUSE, PHONEMES
from avtts.core.score import Phone, Score, VoiceQuality
from avtts.prosody import compose
from avtts.text import read
from avtts.voices.builtin import load_builtin
from avtts.voices.builtin.linguistic_features import score_to_segments
from avtts.voices.registry import BUILTIN_VOICE_NAMES

MALE, FEMALE = load_builtin("builtin"), load_builtin("builtin-female")
SAMPLE_RATE = MALE.sample_rate
SAMPLES_PER_MS = SAMPLE_RATE // 1000


def synthesize_phones(*phones, voice=MALE, f0_hz=None, quality=VoiceQuality()):
    """Return the samples of (phoneme, duration in ms) pairs, after a pause of 200 ms."""
    pitch = ((0.5, f0_hz or voice.base_pitch),)
    speech = (Phone(name, ms, pitch, quality=quality) for name, ms in phones)
    return voice.synthesise(Score((Phone(PAUSE, 200), *speech, Phone(PAUSE, 200))))


def synthesize_steady_vowel(vowel, **options):
    """Return the steady-state middle of a long `vowel`."""
    samples = synthesize_phones(("t", 100), (vowel, 400), ("t", 100), ("a", 80), **options)
    return samples[400 * SAMPLES_PER_MS : 600 * SAMPLES_PER_MS]


def samples_to_praat(samples):
    return parselmouth.Sound(samples.astype(float), SAMPLE_RATE)


def track_f0(samples):
    return (
        samples_to_praat(samples)
        .to_pitch_ac(pitch_floor=60, pitch_ceiling=700, octave_cost=0.05)
        .selected_array["frequency"]
    )


def measure_formants(samples, max_formant_hz=5000):
    track = samples_to_praat(samples).to_formant_burg(maximum_formant=max_formant_hz)
    return np.array([track.get_value_at_time(number, 0.1) for number in (1, 2)])


def measure_level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)))


def apply_high_pass(cutoff_hz, samples):
    return signal.sosfiltfilt(
        signal.butter(4, cutoff_hz, "highpass", fs=SAMPLE_RATE, output="sos"), samples
    )


any_phone = st.builds(
    Phone,
    phoneme=st.sampled_from([PAUSE, *sorted(PHONEMES)]),
    duration_ms=st.integers(0, 20) | st.integers(20, 900),
    pitch=st.tuples(st.tuples(st.floats(0, 1), st.floats(20, 2000))),
    loudness=st.floats(-90, 24),
    quality=st.builds(VoiceQuality, st.floats(-20, 20), st.floats(0, 1), st.floats(0, 1)),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(any_phone, min_size=1, max_size=8), st.sampled_from([MALE, FEMALE]))
def test_any_score_gives_finite_unclipped_samples_of_its_duration(phones, voice):
    score = Score(tuple(phones))
    samples = voice.synthesise(score)
    assert samples.dtype == np.float32
    assert samples.shape == (score.duration_ms * SAMPLES_PER_MS,)
    assert (np.abs(samples) < 0.9).all()


@pytest.mark.parametrize("f0_hz", [70, 120, 233, 450])
def test_vowel_has_requested_f0(f0_hz):
    assert np.median(track_f0(synthesize_steady_vowel("aa", f0_hz=f0_hz))) == pytest.approx(
        f0_hz, rel=0.02
    )


def test_tremor_modulates_f0():
    steady, with_tremor = (
        np.ptp(track_f0(synthesize_steady_vowel("aa", quality=VoiceQuality(tremor=x))))
        for x in (0, 1)
    )
    assert with_tremor > 8 > 2 * steady


@pytest.mark.parametrize("duration_ms", [50, 110, 400])
@pytest.mark.parametrize("voice", [MALE, FEMALE], ids=["male", "female"])
def test_fricative_noise_is_centered_on_its_interval(voice, duration_ms):
    samples = synthesize_phones(("a", 120), ("s", duration_ms), ("a", 120), voice=voice)
    high_power, low_power = (
        np.convolve(band**2, np.hanning(12 * SAMPLES_PER_MS), "same")[
            250 * SAMPLES_PER_MS : (390 + duration_ms) * SAMPLES_PER_MS
        ]
        for band in (apply_high_pass(4500, samples), samples - apply_high_pass(1000, samples))
    )
    times = 250 + np.flatnonzero(high_power > low_power) / SAMPLES_PER_MS
    assert (times[0] + times[-1]) / 2 == pytest.approx(320 + duration_ms / 2, abs=5)


@pytest.mark.parametrize("stop", ["t", "k", "q", "t."])
def test_stop_has_silent_closure_then_burst(stop):
    samples = apply_high_pass(1000, synthesize_phones(("a", 120), (stop, 140), ("a", 120)))
    closure, release = (
        samples[a * SAMPLES_PER_MS : b * SAMPLES_PER_MS] for a, b in ((385, 415), (425, 455))
    )
    assert measure_level_db(release) > measure_level_db(closure) + 20


@pytest.mark.parametrize("consonant", CONSONANTS)
def test_chunk_edges_have_no_click(consonant):
    samples = synthesize_phones((consonant, 100), ("aa", 150), (consonant, 120))
    # A chunk starts 60 ms before its first phone, and ends 60 ms after its last.
    for edge_ms in (140, 630):
        assert (
            np.abs(
                np.diff(samples[(edge_ms - 10) * SAMPLES_PER_MS : (edge_ms + 10) * SAMPLES_PER_MS])
            ).max()
            < 3e-3
        )


def test_abrupt_f0_and_quality_change_has_no_click():
    calm = Phone("aa", 300, ((0.9, 100),))
    tense = Phone("aa", 300, ((0.1, 260),), quality=VoiceQuality(effort=10, breathiness=0.5))
    samples = MALE.synthesise(Score((Phone(PAUSE, 100), calm, tense, Phone(PAUSE, 100))))
    peaks = np.abs(apply_high_pass(5000, samples)).reshape(-1, 100 * SAMPLES_PER_MS).max(axis=1)
    assert peaks[3:5].max() < 2 * max(peaks[2], peaks[5])


def test_vowel_formants_have_expected_order():
    a, i, u, emphatic_a = (
        measure_formants(synthesize_steady_vowel(vowel)) for vowel in ("aa", "ii", "uu", "aa.")
    )
    assert a[0] > max(i[0], u[0]) + 100
    assert i[1] > a[1] > emphatic_a[1] + 150 > u[1]


@pytest.mark.parametrize(("loan", "native"), [("ee", "ii"), ("oo", "uu")])
def test_loan_vowels_have_mid_first_formant(loan, native):
    close, mid, open_ = (
        measure_formants(synthesize_steady_vowel(vowel))[0] for vowel in (native, loan, "aa")
    )
    assert (mid - close) / (open_ - close) == pytest.approx(0.45, abs=0.15)


def test_formants_rise_from_man_to_woman_to_child():
    man, woman, child = (
        measure_formants(
            synthesize_steady_vowel("ii", voice=load_builtin(name), f0_hz=120), max_formant_hz
        )[1]
        for name, max_formant_hz in (
            ("builtin", 5000),
            ("builtin-female", 5500),
            ("builtin-child", 6500),
        )
    )
    assert 1.05 * man < woman < child / 1.05


@pytest.mark.parametrize("name", BUILTIN_VOICE_NAMES)
def test_every_voice_has_its_own_pitch(name):
    voice = load_builtin(name)
    f0_hz = np.median(track_f0(synthesize_steady_vowel("aa", voice=voice)))
    assert f0_hz == pytest.approx(voice.base_pitch, rel=0.02)
    assert (voice.base_pitch > 180) == ("female" in name or "child" in name)
    assert [load_builtin(x).base_pitch for x in BUILTIN_VOICE_NAMES].count(voice.base_pitch) == 1


@pytest.mark.parametrize("name", BUILTIN_VOICE_NAMES)
def test_vowel_has_no_hiss_above_trained_bandwidth(name):
    samples = synthesize_steady_vowel("aa", voice=load_builtin(name))
    assert measure_level_db(apply_high_pass(10_500, samples)) < measure_level_db(samples) - 30


def test_score_to_segments_marks_geminates_and_stress():
    (score,) = compose(read("عَلَّمَنَا"), base_pitch=120)
    segments = score_to_segments(score)
    assert [segment.phoneme for segment in segments if segment.is_geminate] == ["l"]
    assert [segment.is_stressed for segment in segments].count(True) == 1
    assert sum(segment.duration_ms for segment in segments) == score.duration_ms


def test_long_chunk_has_bounded_memory():
    tracemalloc.start()
    synthesize_phones(*[("m", 300), ("aa", 450)] * 40)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 120e6


def test_builtin_voice_imports_no_heavy_library():
    code = (
        "import sys; from avtts.voices.builtin import load_builtin; load_builtin('builtin'); "
        "print(*{'torch', 'scipy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
