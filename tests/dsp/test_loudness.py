"""Loudness and true peak, on the test signals of EBU Tech 3341."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import resample_poly

from avtts.dsp.limiter import CONTEXT_BLOCKS, compute_true_peaks, limit_true_peak
from avtts.dsp.loudness import average_steps, compute_gated_loudness, compute_weighted_power

RATE = 48_000


def generate_sine(seconds, level_db, frequency=1000, phase=0.0):
    times = np.arange(round(seconds * RATE)) / RATE
    samples = 10 ** (level_db / 20) * np.sin(2 * np.pi * frequency * times + phase)
    return np.c_[samples, samples].astype(np.float32)


def measure_loudness(sound):
    return compute_gated_loudness(average_steps(compute_weighted_power(sound)))


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ([(5, -33)], -33),
        ([(10, -72), (10, -36), (60, -23), (10, -36), (10, -72)], -23),
        ([(20, -26), (20.1, -20), (20, -26)], -23),
        ([(0.05, -23)], -23),
    ],
)
def test_loudness_matches_standard(sections, expected):
    sound = np.concatenate([generate_sine(*section) for section in sections])
    assert measure_loudness(sound) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(("frequency", "expected"), [(20, -13.97), (100, -1.82), (10_000, 3.35)])
def test_k_weighting_has_standard_response(frequency, expected):
    assert measure_loudness(generate_sine(3, 0, frequency)) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("seconds", [0, 1])
def test_audio_below_gate_has_no_loudness(seconds):
    assert measure_loudness(generate_sine(seconds, -75)) is None


@pytest.mark.parametrize(("divisor", "degrees"), [(4, 0), (4, 45), (6, 60), (8, 67.5)])
def test_true_peak_is_found_between_samples(divisor, degrees):
    sound = generate_sine(0.1, -6, RATE / divisor, np.radians(degrees))
    peaks = compute_true_peaks(sound, block_length=48, threshold=0.4)
    assert 20 * np.log10(peaks[1:-1]) == pytest.approx(-6, abs=0.1)


@given(st.integers(0, 2**32), st.floats(0.01, 20), st.integers(1, 199))
def test_limiter_bounds_true_peak_and_is_independent_of_segmentation(seed, gain, split_block):
    random = np.random.default_rng(seed)
    bursts = random.normal(size=(4800, 2)) * random.uniform(size=(48, 1)).repeat(100, axis=0) ** 8
    margin = CONTEXT_BLOCKS * 48
    sound = np.pad(gain * resample_poly(bursts, 2, 1), ((margin, margin), (0, 0))).astype("f4")

    def limit(segment):
        return limit_true_peak(segment, 0.5, block_length=48)[margin:-margin]

    limited, split = limit(sound), split_block * 48
    assert np.abs(resample_poly(limited, 8, 1)).max() < 0.5 * 1.03
    joined = np.concatenate([limit(sound[: split + 2 * margin]), limit(sound[split:])])
    assert np.allclose(joined, limited, atol=1e-6)


def test_limiter_leaves_quiet_audio_unchanged():
    sound = generate_sine(0.1, -7)
    assert np.array_equal(limit_true_peak(sound, 0.5, block_length=48), sound)
