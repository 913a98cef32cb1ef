"""The loan vowels e and o, which are too rare in a corpus of Standard Arabic to be learned."""

from collections.abc import Sequence

from avtts.core.phonemes import VOWELS, get_base_phoneme
from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import (
    compute_envelope_frequencies,
    create_interpolation_matrix,
    evaluate_response,
)
from avtts.voices.builtin.linguistic_features import PhoneSegment, create_phoneme_mask

#: The model predicts i and u for the loan vowels. These formant shifts, as (Hz, shift in Hz), lower
#: them to mid vowels.
LOAN_VOWEL_SHIFTS_HZ = {
    "e": ((150, 0), (330, 120), (2100, -150), (3000, 0)),
    "o": ((150, 0), (350, 110), (800, 170), (2000, 0)),
}


def shift_loan_vowels(
    envelope: Float32Array, segments: Sequence[PhoneSegment], sample_rate: int, scale: float
) -> Float32Array:
    """Return `envelope`, predicted for `segments`, with the formants of e and o shifted.

    `scale` multiplies `LOAN_VOWEL_SHIFTS_HZ`, for a speaker with a wider range of vowels.
    """
    frequencies_hz = compute_envelope_frequencies(sample_rate)
    base_phonemes = {get_base_phoneme(segment.phoneme) for segment in segments}
    for vowel in sorted(LOAN_VOWEL_SHIFTS_HZ.keys() & base_phonemes):
        shifts_hz = scale * evaluate_response(LOAN_VOWEL_SHIFTS_HZ[vowel], frequencies_hz)
        shifted = envelope @ create_interpolation_matrix(frequencies_hz + shifts_hz, frequencies_hz)
        mask = create_phoneme_mask(segments, {x for x in VOWELS if get_base_phoneme(x) == vowel})
        envelope = envelope + mask * (shifted - envelope)
    return envelope
