"""Vocal effort and breathiness, applied to the envelopes of the vocoder's two excitations."""

import numpy as np

from avtts.dsp.types import Float64Array
from avtts.voices.builtin.acoustic_features import (
    NEPERS_PER_DB,
    SourceEnvelopes,
    compute_envelope_frequencies,
    smooth_frames,
)
from avtts.voices.voice_quality import ASPIRATION_FRACTIONS, BREAKPOINTS_HZ, quality_to_gains_db

#: Energy is preserved over about this time, so within a word effort raises the open vowels.
ENERGY_SMOOTHING_MS = 80

_MIN_POWER = 1e-30  # keeps the logarithm of a silent frame finite


def apply_phonation(
    sources: SourceEnvelopes, effort: Float64Array, breathiness: Float64Array, sample_rate: int
) -> SourceEnvelopes:
    """Apply per-frame `effort` (dB) and `breathiness` (0 to 1), preserving the total energy.

    The filters are those of `voice_quality`. They act only on the periodic source, so voiceless
    phones are unchanged.
    """
    if not (effort.any() or breathiness.any()):
        return sources
    frequencies_hz = compute_envelope_frequencies(sample_rate)
    gains_db = quality_to_gains_db(effort, breathiness, frequencies_hz).astype("f4")
    periodic = sources.periodic + NEPERS_PER_DB * gains_db
    input_energy, output_energy = (
        smooth_frames(np.exp(2 * envelope) @ np.gradient(frequencies_hz), ENERGY_SMOOTHING_MS)
        + _MIN_POWER
        for envelope in (sources.periodic, periodic)
    )
    periodic += 0.5 * np.log(input_energy / output_energy)[:, None]

    # Aspiration is periodic energy converted to noise, so it has the same formants.
    aspiration = np.interp(frequencies_hz, BREAKPOINTS_HZ, ASPIRATION_FRACTIONS)
    noise_fractions = np.outer(breathiness.clip(0, 1), aspiration).astype("f4")
    noise_power = np.exp(2 * sources.aperiodic) + noise_fractions * np.exp(2 * periodic)
    periodic += 0.5 * np.log(1 - noise_fractions + _MIN_POWER)
    return SourceEnvelopes(periodic, 0.5 * np.log(noise_power + _MIN_POWER))
