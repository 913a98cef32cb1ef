"""The frame-level features that the acoustic model predicts and the vocoder synthesizes.

Spectral envelopes are stored on a mel-like scale. Only the vocoder interpolates them to FFT bins.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from avtts.dsp.types import Float32Array

#: A piecewise-linear function of frequency, as (Hz, value) points. It is constant past its ends.
type FrequencyResponse = tuple[tuple[float, float], ...]

SampleRate = Literal[16000, 24000]
#: A speaker's median F0, in Hz.
BasePitch = Annotated[float, msgspec.Meta(ge=50, le=500)]

FRAME_MS = 5
#: The networks advance by this many frames at a time.
FRAMES_PER_STEP = 2
#: The networks' envelopes extend to half of this rate, whatever that of the output.
MODEL_SAMPLE_RATE = 24000
ENVELOPE_BIN_COUNT = 96
#: The center frequencies of the aperiodicity bands.
APERIODICITY_BANDS_HZ = (400.0, 1400.0, 2800.0, 4600.0, 6800.0)
#: The number of columns of each field of `AcousticFeatures` in the network's output.
COLUMN_COUNTS = (ENVELOPE_BIN_COUNT, len(APERIODICITY_BANDS_HZ), 1, 1)

#: Envelopes are stored as log amplitudes, in nepers.
NEPERS_PER_DB = float(np.log(10) / 20)


@dataclass(frozen=True, slots=True)
class AcousticFeatures:
    """A sequence of frames. Frame `i` is centered on `(i + 0.5) * FRAME_MS`."""

    envelope: Float32Array  #: (frames, ENVELOPE_BIN_COUNT), log amplitude in nepers
    aperiodicity: Float32Array  #: (frames, bands), the noise fraction of a voiced frame's power
    voicing: Float32Array  #: (frames,), from 0 to 1
    f0_offset: Float32Array  #: (frames,), microprosody in semitones, added to the Score's F0

    @classmethod
    def from_matrix(cls, matrix: Float32Array) -> Self:
        envelope, aperiodicity, voicing, f0_offset = np.split(
            matrix, np.cumsum(COLUMN_COUNTS)[:-1], axis=1
        )
        return cls(envelope, aperiodicity.clip(0, 1), voicing[:, 0].clip(0, 1), f0_offset[:, 0])

    def sharpen_voicing(self) -> Float32Array:
        """Return `voicing` with fewer intermediate values, which sound hoarse."""
        return (2 * self.voicing - 0.3).clip(0, 1)


@dataclass(frozen=True, slots=True)
class SourceEnvelopes:
    """The spectral envelopes of the two excitations, each shaped as `AcousticFeatures.envelope`."""

    periodic: Float32Array  #: glottal pulses
    aperiodic: Float32Array  #: aspiration, frication and bursts


def compute_frame_times(frame_count: int) -> Float32Array:
    """Return the centers of the first `frame_count` frames, in ms."""
    return (np.arange(frame_count, dtype=np.float32) + 0.5) * FRAME_MS


def compute_envelope_frequencies(sample_rate: int) -> Float32Array:
    """Return the frequency of each envelope bin, in Hz."""
    knee_hz = 1500  # above the mel scale's 700 Hz, to give the higher formants enough bins
    frequencies_hz = np.geomspace(knee_hz, knee_hz + sample_rate / 2, ENVELOPE_BIN_COUNT) - knee_hz
    return frequencies_hz.astype(np.float32)


def create_interpolation_matrix(source_hz: ArrayLike, target_hz: Float32Array) -> Float32Array:
    """Return the matrix that linearly resamples row vectors from `source_hz` to `target_hz`."""
    points = np.asarray(source_hz, dtype=float)
    rows = [np.interp(target_hz, points, basis) for basis in np.eye(len(points))]
    return np.array(rows, dtype=np.float32)


def evaluate_response(points: FrequencyResponse, frequencies_hz: Float32Array) -> Float32Array:
    """Return the values at `frequencies_hz` of the response that `points` define."""
    points_hz, values = np.transpose(points)
    return np.asarray(np.interp(frequencies_hz, points_hz, values), dtype=np.float32)


def smooth_frames(frames: Float32Array, sigma_ms: float) -> Float32Array:
    """Filter `frames` along time with a Gaussian of standard deviation `sigma_ms`."""
    radius = int(np.ceil(2.5 * sigma_ms / FRAME_MS))
    weights = np.exp(-0.5 * (np.arange(-radius, radius + 1) * FRAME_MS / sigma_ms) ** 2)
    padded = frames.take(np.arange(-radius, len(frames) + radius), axis=0, mode="clip")
    windows = sliding_window_view(padded, len(weights), axis=0)
    return np.asarray(windows @ (weights / weights.sum()).astype(np.float32))
