"""Rule-based filters that restore the formant contrast of over-smoothed spectral envelopes.

A model predicts the mean of a phone's realizations. That mean has broad formants, and none above
3 kHz, where tokens differ most, so it sounds muffled. The first formant survives averaging, and
rings if it is sharpened like the others.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import (
    NEPERS_PER_DB,
    AcousticFeatures,
    FrequencyResponse,
    compute_envelope_frequencies,
    evaluate_response,
)
from avtts.voices.builtin.linguistic_features import PhoneSegment
from avtts.voices.builtin.loan_vowels import shift_loan_vowels

#: The standard deviation of the blur along frequency. What it removes is formants, and the rest is
#: tilt.
FORMANT_SIGMA_HZ = 400
#: The fourth and higher formants barely move, and are those of a uniform tube 18 cm long.
FOURTH_FORMANT_HZ, FORMANT_SPACING_HZ = 3550.0, 950.0


@dataclass(frozen=True, slots=True)
class Enhancement:
    sharpening_amounts: FrequencyResponse  #: the relative increase in formant depth
    high_formant_depths_db: FrequencyResponse
    equalizer_gains_db: FrequencyResponse
    voiceless_gains_db: FrequencyResponse  #: removes the rumble of voiceless phones
    fourth_formant_hz: float = FOURTH_FORMANT_HZ
    loan_vowel_scale: float = 1.0  #: as for `shift_loan_vowels`

    def apply(
        self, frames: AcousticFeatures, segments: Sequence[PhoneSegment], sample_rate: int
    ) -> AcousticFeatures:
        """Return `frames`, predicted for `segments`, with a sharpened and equalized envelope."""
        frequencies_hz = compute_envelope_frequencies(sample_rate)
        depths_db, equalizer_db, voiceless_db = (
            evaluate_response(points, frequencies_hz)
            for points in (
                self.high_formant_depths_db,
                self.equalizer_gains_db,
                self.voiceless_gains_db,
            )
        )
        formants = frames.envelope - frames.envelope @ create_blur_matrix(sample_rate)
        envelope = frames.envelope + formants * evaluate_response(
            self.sharpening_amounts, frequencies_hz
        )
        ripple = np.cos(2 * np.pi * (frequencies_hz - self.fourth_formant_hz) / FORMANT_SPACING_HZ)
        envelope += NEPERS_PER_DB * (
            np.outer(frames.voicing, ripple * depths_db)
            + np.outer(1 - frames.sharpen_voicing(), voiceless_db)
            + equalizer_db
        )
        envelope = shift_loan_vowels(envelope, segments, sample_rate, self.loan_vowel_scale)
        return replace(frames, envelope=envelope)


@functools.cache
def create_blur_matrix(sample_rate: int) -> Float32Array:
    """Return the matrix that smooths the formants out of envelopes, leaving their tilt."""
    frequencies_hz = compute_envelope_frequencies(sample_rate)
    blur = (
        np.exp(-0.5 * ((frequencies_hz[:, None] - frequencies_hz) / FORMANT_SIGMA_HZ) ** 2)
        * np.gradient(frequencies_hz)[:, None]
    )
    # The far tails would be subnormal numbers, which are slow to multiply.
    return np.asarray((blur / blur.sum(axis=0)).round(12), dtype=np.float32)
