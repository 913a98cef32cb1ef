"""The envelopes of the periodic and aperiodic excitation, derived from the acoustic features.

The release of a stop occurs at a different time in every token, so the model smears it over the
closure as noise. This module restores a silent closure and an abrupt burst, with the predicted
spectrum, and gives voicing a gradual decay.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from avtts.core.phonemes import PAUSE, VOICELESS
from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import (
    APERIODICITY_BANDS_HZ,
    FRAME_MS,
    NEPERS_PER_DB,
    AcousticFeatures,
    SourceEnvelopes,
    compute_envelope_frequencies,
    compute_frame_times,
    create_interpolation_matrix,
    evaluate_response,
)
from avtts.voices.builtin.linguistic_features import (
    FRICATED_CONSONANTS,
    PhoneSegment,
    create_phoneme_mask,
)

#: The time from a stop's burst to its end. The emphatics and ق are unaspirated.
RELEASE_MS = {"t": 28, "k": 32, "q": 20, "t.": 16, "d": 12, "d.": 10, "b": 6}
#: The duration of the closing gesture.
CLOSING_MS = 15
CLOSURE_GAIN_DB = -30
BURST_GAIN_DB = 5
#: The fraction of the closure gain that applies to voicing, as (Hz, fraction). Low frequencies
#: radiate through the cheeks.
VOICE_BAR_ATTENUATION = ((400, 0.0), (1200, 0.6))
#: The burst of a voiced stop has no energy in the band of the voice bar, as (Hz, dB).
VOICED_BURST_GAINS_DB = ((200, -25.0), (900, 0.0))

#: The lower limit in and near a fricative, as (Hz, fraction). A glottal pulse with the spectrum of
#: frication would be a click.
MIN_FRICATIVE_APERIODICITY = ((800, 0.0), (3000, 0.9), (5000, 0.99))

#: The fastest decay of voicing, as (Hz, dB per frame).
MAX_DECAY_DB_PER_FRAME = ((200, 3.0), (1500, 7.0))
PAUSE_GAIN_DB = -40

_MIN_POWER_FRACTION = 1e-10


def compute_source_envelopes(
    frames: AcousticFeatures, segments: Sequence[PhoneSegment], sample_rate: int
) -> SourceEnvelopes:
    """Split the envelope of `frames`, predicted for `segments`, between the two excitations."""
    frequencies_hz = compute_envelope_frequencies(sample_rate)
    envelope, voicing = frames.envelope, frames.sharpen_voicing()[:, None]
    # Measured aperiodicity includes F0 and formant movement, which the vocoder reproduces anyway.
    # Squaring keeps only the large values, which are true noise.
    bands_to_bins = create_interpolation_matrix(APERIODICITY_BANDS_HZ, frequencies_hz)
    fricative_mask = (3 * create_phoneme_mask(segments, FRICATED_CONSONANTS)).clip(max=1)
    frication = fricative_mask * evaluate_response(MIN_FRICATIVE_APERIODICITY, frequencies_hz)
    periodicity = voicing * (1 - np.maximum(frames.aperiodicity**2 @ bands_to_bins, frication))
    periodic = envelope + 0.5 * np.log(periodicity + _MIN_POWER_FRACTION)
    aperiodic = envelope + 0.5 * np.log(1 - periodicity + _MIN_POWER_FRACTION)
    sources = SourceEnvelopes(_limit_decay_rate(periodic, frequencies_hz), aperiodic)

    ends_ms = accumulate(segment.duration_ms for segment in segments)
    for segment, end_ms in zip(segments, ends_ms, strict=True):
        if segment.phoneme in RELEASE_MS:
            _insert_closure_and_burst(sources, envelope, segment, end_ms, frequencies_hz)
    pause_gain = (
        NEPERS_PER_DB * PAUSE_GAIN_DB * create_phoneme_mask(segments, {PAUSE}, edge_ms=15) ** 2
    )
    return SourceEnvelopes(sources.periodic + pause_gain, sources.aperiodic + pause_gain)


def _limit_decay_rate(periodic: Float32Array, frequencies_hz: Float32Array) -> Float32Array:
    """Raise each frame of `periodic` to at least the decayed level of the preceding frames."""
    decay = np.outer(
        np.arange(len(periodic), dtype=np.float32),
        NEPERS_PER_DB * evaluate_response(MAX_DECAY_DB_PER_FRAME, frequencies_hz),
    )
    return np.asarray(np.maximum.accumulate(periodic + decay) - decay)


def _insert_closure_and_burst(
    sources: SourceEnvelopes,
    envelope: Float32Array,
    stop: PhoneSegment,
    end_ms: float,
    frequencies_hz: Float32Array,
) -> None:
    """Insert the closure and burst of `stop`, which ends at `end_ms`, into `sources` in place."""
    release_ms = min(RELEASE_MS[stop.phoneme], stop.duration_ms / 2)
    start, burst, end = (
        round((end_ms - offset_ms) / FRAME_MS) for offset_ms in (stop.duration_ms, release_ms, 0)
    )
    if not start < burst < end:
        return
    closing_progress = (compute_frame_times(burst - start) / CLOSING_MS).clip(max=1)
    closure = NEPERS_PER_DB * CLOSURE_GAIN_DB * closing_progress
    sources.aperiodic[start:burst] += closure[:, None]
    sources.periodic[start:burst] += np.outer(
        closure, evaluate_response(VOICE_BAR_ATTENUATION, frequencies_hz)
    )

    # The predicted release is the frame of the stop's second half with the most treble energy.
    second_half = envelope[(start + end) // 2 : end]
    release = second_half[second_half[:, frequencies_hz > 1500].mean(axis=1).argmax()]
    if stop.phoneme not in VOICELESS:
        release = release + NEPERS_PER_DB * evaluate_response(VOICED_BURST_GAINS_DB, frequencies_hz)
    sources.aperiodic[burst] = (
        np.maximum(sources.aperiodic[burst], release) + NEPERS_PER_DB * BURST_GAIN_DB
    )
