"""The model of a voice file of version 1: one speaker, with no F0 input and no postfilter."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import msgspec

from avtts.core.phonemes import NASALS, VOICELESS
from avtts.dsp.types import Float32Array
from avtts.storage.model_file import HeaderFields, NamedArrays
from avtts.voices.builtin.acoustic_features import (
    NEPERS_PER_DB,
    AcousticFeatures,
    BasePitch,
    SampleRate,
    compute_envelope_frequencies,
    evaluate_response,
)
from avtts.voices.builtin.enhancement import Enhancement
from avtts.voices.builtin.layers import Weights, apply_linear, apply_residual_blocks
from avtts.voices.builtin.linguistic_features import (
    FRICATED_CONSONANTS,
    PhoneSegment,
    create_phoneme_mask,
    segments_to_features,
)

_SEGMENT_DILATIONS, _FRAME_DILATIONS = (1, 1, 1), (1, 2, 4, 1)
#: The name in the code of each layer that has another name in the file.
_LAYER_NAMES = {
    "segments": "segment_projection",
    "places": "position_projection",
    "gather": "convolution",
    "mix": "projection",
}
_ENHANCEMENT = Enhancement(
    sharpening_amounts=((150, 0.0), (500, 0.2), (1000, 1.0)),
    high_formant_depths_db=((2800, 0.0), (3400, 7.0)),
    equalizer_gains_db=((120, -4.0), (300, 0.0), (2500, 0.0), (4500, 4.0), (7000, 5.0)),
    voiceless_gains_db=((0, -30.0), (200, -17.0), (700, -4.0), (4000, -4.0), (6000, -6.0)),
)
#: An oral constriction reduces glottal airflow, which weakens the low harmonics: (phonemes, dB).
_CONSTRICTION_GAINS_DB = (
    (FRICATED_CONSONANTS - VOICELESS | {"b", "d", "d.", "h"}, -7.0),
    (NASALS | {"l", "r", "w", "j", "H"}, -3.0),
)
_CONSTRICTION_BAND = ((250, 1.0), (600, 0.0))


class _Header(msgspec.Struct, frozen=True):
    sample_rate: SampleRate
    base_pitch: BasePitch


@dataclass(frozen=True, slots=True)
class Version1Model:
    weights: Weights
    base_pitch: float
    sample_rate: int
    reverb_level_db: ClassVar[float] = -20

    @classmethod
    def from_arrays(cls, header: HeaderFields, arrays: NamedArrays) -> Self:
        weights = {
            ".".join(_LAYER_NAMES.get(part, part) for part in name.split(".")): weight.astype("f4")
            for name, weight in arrays.items()
        }
        fields = msgspec.convert(header, _Header)
        return cls(weights, fields.base_pitch, fields.sample_rate)

    @property
    def envelope_rate(self) -> int:
        return self.sample_rate

    def predict(self, segments: Sequence[PhoneSegment], f0_hz: Float32Array) -> AcousticFeatures:
        """Return the frames of `segments`, a run of speech. `f0_hz` is unused."""
        segments = [part for segment in segments for part in _split_vowel(segment)]
        weights, features = self.weights, segments_to_features(segments)
        hidden = apply_linear(weights, "segment_projection", features.segment_features)
        hidden = apply_residual_blocks(weights, "segment_blocks", _SEGMENT_DILATIONS, hidden)
        positions = apply_linear(weights, "position_projection", features.position_features)
        hidden = hidden[features.segment_indices] + positions
        hidden = apply_residual_blocks(weights, "frame_blocks", _FRAME_DILATIONS, hidden)
        frames = AcousticFeatures.from_matrix(apply_linear(weights, "output", hidden))
        frames = _ENHANCEMENT.apply(frames, segments, self.sample_rate)
        gains_db = sum(db * create_phoneme_mask(segments, x) for x, db in _CONSTRICTION_GAINS_DB)
        band = evaluate_response(_CONSTRICTION_BAND, compute_envelope_frequencies(self.sample_rate))
        return replace(frames, envelope=frames.envelope + NEPERS_PER_DB * gains_db * band)


def _split_vowel(segment: PhoneSegment) -> list[PhoneSegment]:
    """Replace `aa.` with two short vowels, since a corpus may have no backed long one."""
    if segment.phoneme != "aa.":
        return [segment]
    return [replace(segment, phoneme="a.", duration_ms=segment.duration_ms / 2)] * 2
