"""A source-filter vocoder: one glottal pulse for each pitch period, plus filtered noise.

Each pulse is built in the frequency domain with a fractional delay, so F0 is exact and a steady
vowel has no jitter. The pulse is mixed-phase: the vocal tract is minimum-phase, but the glottal
open phase precedes closure. A pulse without it is an impulse, and an impulse train causes the
typical vocoder buzz.

Log amplitude and minimum phase are both linear in the envelope, so each is one matrix product.
"""

import numpy as np
from numpy.typing import NDArray

from avtts.dsp.spectral import overlap_add
from avtts.dsp.types import Float32Array, FloatArray
from avtts.voices.builtin.acoustic_features import (
    FRAME_MS,
    SourceEnvelopes,
    compute_envelope_frequencies,
    compute_frame_times,
    create_interpolation_matrix,
)

#: The duration of a pulse's response, and the part of it that precedes glottal closure.
PULSE_MS, OPEN_PHASE_MS = 40, 10
#: The duration of a noise frame with its filter response; a multiple of `FRAME_MS`.
NOISE_RESPONSE_MS = 20
#: The supported F0 range, and the number of precomputed pulse shapes that cover it.
F0_RANGE_HZ, PULSE_SHAPE_COUNT = (40.0, 1000.0), 160

#: The frequency and bandwidth of the glottal formant, in multiples of F0.
GLOTTAL_FORMANT, GLOTTAL_BANDWIDTH = 1.2, 1.25
#: The high-pass cutoff, in multiples of F0, since the lips radiate no DC flow.
LOW_CUT = 0.6
#: The maximum group delay of low frequencies relative to high ones; it reduces the pulse's peak.
DISPERSION_MS, DISPERSION_HZ = 1.0, 1500

#: The approximate rise time of the formants, which the lookahead compensates.
ENVELOPE_LOOKAHEAD_MS = 4
#: Each envelope is floored this far below its peak, since a deep valley distorts the minimum phase.
_DYNAMIC_RANGE_NEPERS = 12


class SourceFilterVocoder:
    """Synthesizes at `sample_rate` from envelopes that extend to half of `envelope_rate`."""

    def __init__(self, sample_rate: int, envelope_rate: int) -> None:
        self._sample_rate = sample_rate
        self._hop_length = self._ms_to_samples(FRAME_MS)
        self._pulse_filters, self._noise_filters = (
            _MinimumPhaseFilters(self._ms_to_samples(duration_ms), sample_rate, envelope_rate)
            for duration_ms in (PULSE_MS, NOISE_RESPONSE_MS)
        )
        self._f0_grid_hz = np.geomspace(*F0_RANGE_HZ, PULSE_SHAPE_COUNT)
        self._glottal_spectra = _create_glottal_spectra(
            self._f0_grid_hz, self._pulse_filters.frequencies_hz
        )

    def synthesize_waveform(self, sources: SourceEnvelopes, f0_hz: Float32Array) -> Float32Array:
        """Return the samples of `sources`, given `f0_hz` for each frame."""
        voiced = self._synthesize_pulses(sources.periodic, f0_hz.clip(*F0_RANGE_HZ))
        return voiced + self._synthesize_noise(sources.aperiodic)

    def _synthesize_pulses(self, envelopes: Float32Array, f0_hz: Float32Array) -> Float32Array:
        cycles = np.cumsum(np.r_[0, f0_hz], dtype=float) * FRAME_MS / 1000
        times_ms = np.interp(np.arange(cycles[-1]), cycles, np.arange(len(cycles)) * FRAME_MS)
        pulse_f0_hz = np.interp(times_ms, compute_frame_times(len(f0_hz)), f0_hz)
        starts, fractions = np.divmod(times_ms * self._sample_rate / 1000, 1)

        positions = (times_ms + ENVELOPE_LOOKAHEAD_MS) / FRAME_MS - 0.5
        envelopes = _interpolate_frames(envelopes, positions)
        floors = envelopes.max(axis=1, keepdims=True) - _DYNAMIC_RANGE_NEPERS
        envelopes = np.maximum(envelopes, floors)
        # Scale each pulse by its period, so that the power is independent of F0.
        envelopes += 0.5 * np.log(self._sample_rate / pulse_f0_hz, dtype=np.float32)[:, None]
        spectra = self._pulse_filters.compute_responses(
            envelopes, delays=fractions.astype(np.float32)
        )
        spectra *= self._glottal_spectra[np.searchsorted(self._f0_grid_hz[:-1], pulse_f0_hz)]

        sample_count = len(f0_hz) * self._hop_length
        open_phase_length = self._ms_to_samples(OPEN_PHASE_MS)
        samples = np.zeros(sample_count + self._ms_to_samples(PULSE_MS), dtype=np.float32)
        for start, pulse in zip(starts.astype(int).tolist(), np.fft.irfft(spectra), strict=True):
            samples[start : start + len(pulse)] += pulse
        return samples[open_phase_length : open_phase_length + sample_count]

    def _synthesize_noise(self, envelopes: Float32Array) -> Float32Array:
        frame_count = len(envelopes)
        rng = np.random.default_rng(frame_count)
        white_noise = rng.standard_normal((frame_count, self._hop_length), dtype=np.float32)
        fft_size = self._ms_to_samples(NOISE_RESPONSE_MS)
        responses = self._noise_filters.compute_responses(envelopes)
        spectra = np.fft.rfft(white_noise, fft_size) * responses
        samples = overlap_add(np.fft.irfft(spectra), self._hop_length)
        start = self._ms_to_samples(ENVELOPE_LOOKAHEAD_MS)
        return samples[start : start + frame_count * self._hop_length]

    def _ms_to_samples(self, duration_ms: int) -> int:
        return duration_ms * self._sample_rate // 1000


class _MinimumPhaseFilters:
    """Converts log envelopes to minimum-phase frequency responses on the bins of one FFT."""

    def __init__(self, fft_size: int, sample_rate: int, envelope_rate: int) -> None:
        self.frequencies_hz = np.fft.rfftfreq(fft_size, 1 / sample_rate).astype(np.float32)
        self._radians = self.frequencies_hz * (2 * np.pi / sample_rate)
        self._to_amplitude = create_interpolation_matrix(
            compute_envelope_frequencies(envelope_rate), self.frequencies_hz
        )
        causal = np.fft.irfft(self._to_amplitude)[:, : fft_size // 2]
        self._to_phase = 2 * np.fft.rfft(causal, fft_size).imag

    def compute_responses(
        self, envelopes: Float32Array, delays: Float32Array | None = None
    ) -> NDArray[np.complex64]:
        """Return one response for each of `envelopes`, delayed by `delays` in samples."""
        amplitude, phase = np.exp(envelopes @ self._to_amplitude), envelopes @ self._to_phase
        if delays is not None:
            phase -= np.outer(delays, self._radians)
        # Several times faster than a complex exponential, which NumPy does not vectorize.
        responses = np.empty(phase.shape, dtype=np.complex64)
        responses.real, responses.imag = amplitude * np.cos(phase), amplitude * np.sin(phase)
        return responses


def _create_glottal_spectra(
    f0_hz: FloatArray, frequencies_hz: Float32Array
) -> NDArray[np.complex64]:
    """Return the pulse spectrum at each of `f0_hz`. It is flat, since the envelope has the tilt."""
    s = 1j * frequencies_hz / f0_hz[:, None]
    low_cut = s**2 / (s**2 + 1.2 * LOW_CUT * s + LOW_CUT**2)
    # Minimum phase makes the glottal formant ring after closure. This all-pass filter reverses it
    # in time, so that it grows toward closure.
    resonance = s**2 + GLOTTAL_BANDWIDTH * s + GLOTTAL_FORMANT**2
    all_pass = resonance / resonance.conj()
    dispersion = DISPERSION_MS * DISPERSION_HZ * -np.expm1(-frequencies_hz / DISPERSION_HZ)
    lag = OPEN_PHASE_MS * frequencies_hz + dispersion
    # Glottal closure is a negative pressure peak, hence the sign.
    return np.asarray(-low_cut * all_pass * np.exp(-2j * np.pi * lag / 1000), dtype=np.complex64)


def _interpolate_frames(frames: Float32Array, positions: FloatArray) -> Float32Array:
    """Interpolate `frames` linearly at the fractional indices `positions`."""
    indices, fractions = np.divmod(positions.clip(0, len(frames) - 1), 1)
    first, second = (
        frames.take(indices.astype(int) + step, axis=0, mode="clip") for step in (0, 1)
    )
    return np.asarray(first + (second - first) * fractions.astype(np.float32)[:, None])
