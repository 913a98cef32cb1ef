"""A look-ahead true-peak limiter.

Its gain at a sample depends only on the audio within `CONTEXT_BLOCKS`, so segments that are limited
separately with that much context join without a discontinuity.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from avtts.dsp.types import Float32Array, FloatArray

#: The duration of the attack and of the release is twice this number of blocks. It must exceed a
#: pitch period, or the waveform is distorted.
_RADIUS_BLOCKS = 10
CONTEXT_BLOCKS = 2 * _RADIUS_BLOCKS + 3

_OVERSAMPLING_FACTOR = 4
_INTERPOLATION_RADIUS = 12  #: samples
#: No inter-sample peak of real audio exceeds the adjacent samples by this factor.
_MAX_OVERSHOOT = 2.0


def compute_true_peaks(sound: Float32Array, *, block_length: int, threshold: float) -> Float32Array:
    """Return the largest magnitude of the oversampled `sound` in each block, over all channels.

    Args:
        sound: Whole blocks, of shape (samples, channels).
        block_length: In samples.
        threshold: A block that cannot reach this amplitude is not oversampled.
    """
    block_starts = np.arange(0, sound.size, block_length * sound.shape[1])
    peaks: Float32Array = np.maximum.reduceat(np.abs(sound).ravel(), block_starts)
    if len(indices := np.flatnonzero(peaks * _MAX_OVERSHOOT > threshold)):
        matrix = _create_interpolation_matrix(block_length)
        for channel in sound.T:
            padded = np.pad(channel, _INTERPOLATION_RADIUS)
            windows = sliding_window_view(padded, len(matrix))[indices * block_length]
            peaks[indices] = np.maximum(peaks[indices], np.abs(windows @ matrix).max(axis=1))
    return peaks


def compute_limiter_gain(peaks: FloatArray, ceiling: float) -> FloatArray:
    """Return a smooth gain for each block that keeps its amplitude in `peaks` within `ceiling`."""
    gain = ceiling / np.maximum(peaks, ceiling)
    if gain.min() == 1:
        return np.asarray(gain)
    # The hold is one block wider than the smoothing, to cover the interpolation between blocks.
    padded = np.pad(gain, 2 * _RADIUS_BLOCKS + 1, mode="edge")
    held = sliding_window_view(padded, len(padded) - 2 * _RADIUS_BLOCKS - 2).min(axis=0)
    window = np.hanning(2 * _RADIUS_BLOCKS + 1)
    return np.convolve(held, window / window.sum(), "valid")


def apply_block_gain(sound: Float32Array, gain: FloatArray) -> Float32Array:
    """Return `sound` times `gain`, which has a value at the start of each block and at the end."""
    block_length = len(sound) // (len(gain) - 1)
    gain = gain.astype(np.float32)
    ramp = np.arange(block_length, dtype=np.float32) / block_length
    # One matrix product is several times faster than broadcasting over so few channels.
    weights = np.stack([1 - ramp, ramp]).repeat(sound.shape[1], axis=1)
    sample_gain: Float32Array = (np.c_[gain[:-1], gain[1:]] @ weights).reshape(sound.shape)
    sample_gain *= sound
    return sample_gain


def limit_true_peak(sound: Float32Array, ceiling: float, *, block_length: int) -> Float32Array:
    """Return `sound` with true peaks within the amplitude `ceiling`.

    `sound` consists of whole blocks of `block_length` samples, and has shape (samples, channels).
    """
    peaks = compute_true_peaks(sound, block_length=block_length, threshold=ceiling)
    if peaks.max() <= ceiling:
        return sound
    return apply_block_gain(sound, compute_limiter_gain(np.pad(peaks, (0, 1)), ceiling))


@cache
def _create_interpolation_matrix(block_length: int) -> Float32Array:
    """Return the windowed sinc that maps a block with its context to its inter-sample values."""
    fractions = np.arange(1, _OVERSAMPLING_FACTOR) / _OVERSAMPLING_FACTOR
    positions = np.add.outer(np.arange(block_length), fractions).ravel()
    offsets = np.subtract.outer(
        np.arange(-_INTERPOLATION_RADIUS, block_length + _INTERPOLATION_RADIUS), positions
    )
    window = np.cos(np.pi / 2 * np.clip(offsets / _INTERPOLATION_RADIUS, -1, 1)) ** 2
    return np.asarray(np.sinc(offsets) * window, np.float32)
