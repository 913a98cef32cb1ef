"""Integrated loudness, as ITU-R BS.1770-4 defines it for mono and stereo audio at 48 kHz."""

import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from avtts.dsp.types import Float32Array, Float64Array, FloatArray

SAMPLE_RATE = 48_000
SAMPLES_PER_MS = SAMPLE_RATE // 1000
#: The hop between gating blocks.
STEP_MS = 100
ABSOLUTE_GATE_LUFS = -70.0

_STEPS_PER_BLOCK = 4
_RELATIVE_GATE_RATIO = 0.1  #: -10 LU
_OFFSET_LU = -0.691
#: The standard's high shelf and high-pass filter, each as (numerator, denominator).
_K_WEIGHTING_BIQUADS = (
    (
        (1.53512485958697, -2.69169618940638, 1.19839281085285),
        (1.0, -1.69065929318241, 0.73248077421585),
    ),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621)),
)
#: The filters are applied by overlap-save, since importing `scipy.signal` would delay playback.
#: Their impulse response is negligible after the overlap, and the hop is whole milliseconds.
_FFT_SIZE, _OVERLAP_LENGTH = 16_384, 1984


def db_to_amplitude(decibels: float) -> float:
    return math.pow(10, decibels / 20)


def compute_weighted_power(sound: Float32Array) -> Float32Array:
    """Return the K-weighted mean square of each whole millisecond, summed over the channels.

    `sound` has the shape (samples, channels).
    """
    duration_ms = len(sound) // SAMPLES_PER_MS
    if not sound.any():
        return np.zeros(duration_ms, np.float32)
    hop_length = _FFT_SIZE - _OVERLAP_LENGTH
    padded = np.pad(sound.T.copy(), ((0, 0), (_OVERLAP_LENGTH, -len(sound) % hop_length)))
    frames = sliding_window_view(padded, _FFT_SIZE, axis=1)[:, ::hop_length]
    spectra = np.fft.rfft(frames, norm="ortho")  # "ortho" computes in float32
    spectra *= _get_k_weighting()
    filtered = np.fft.irfft(spectra, norm="ortho")[..., _OVERLAP_LENGTH:]
    blocks = filtered.reshape(*frames.shape[:2], -1, SAMPLES_PER_MS)
    energy = np.einsum("cfbs,cfbs->fb", blocks, blocks).ravel()[:duration_ms]
    return np.asarray(energy / SAMPLES_PER_MS, np.float32)


def average_steps(power: FloatArray) -> Float64Array:
    """Return the mean of each whole step of `STEP_MS` of `power`, or of all of a shorter one."""
    step_length = max(min(STEP_MS, len(power)), 1)
    steps = power[: len(power) - len(power) % step_length].reshape(-1, step_length)
    return np.asarray(steps.mean(axis=1, dtype=np.float64))


def compute_gated_loudness(step_power: FloatArray) -> float | None:
    """Return the integrated loudness in LUFS, or None if all of the audio is below the gate.

    `step_power` is the result of `average_steps`. Audio shorter than a gating block is one block.
    """
    if not len(step_power):
        return None
    blocks = sliding_window_view(step_power, min(_STEPS_PER_BLOCK, len(step_power))).mean(axis=1)
    blocks = blocks[blocks > 10 ** ((ABSOLUTE_GATE_LUFS - _OFFSET_LU) / 10)]
    if not len(blocks):
        return None
    return _OFFSET_LU + 10 * math.log10(
        blocks[blocks > _RELATIVE_GATE_RATIO * blocks.mean()].mean()
    )


@cache
def _get_k_weighting() -> NDArray[np.complex64]:
    """Return the frequency response of the K-weighting at the bins of `_FFT_SIZE`."""
    numerators, denominators = np.fft.rfft(_K_WEIGHTING_BIQUADS, _FFT_SIZE).prod(axis=0)
    return np.asarray(numerators / denominators, np.complex64)
