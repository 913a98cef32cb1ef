"""The voice model: its speakers and weights, and the path from phonemes to acoustic features."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import msgspec
import numpy as np

from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import (
    MODEL_SAMPLE_RATE,
    NEPERS_PER_DB,
    AcousticFeatures,
    BasePitch,
    SampleRate,
    compute_envelope_frequencies,
    create_interpolation_matrix,
    smooth_frames,
)
from avtts.voices.builtin.acoustic_model import predict_acoustic_features
from avtts.voices.builtin.enhancement import FOURTH_FORMANT_HZ, Enhancement
from avtts.voices.builtin.layers import Weights
from avtts.voices.builtin.linguistic_features import PhoneSegment, segments_to_features
from avtts.voices.builtin.postfilter import predict_envelope_detail

#: F0 movements faster than this are microprosody, which the networks predict and do not see.
MICROPROSODY_SIGMA_MS = 30
#: Not every speaker's recordings reach above this frequency, at a formant ratio of 1, so the
#: networks' output there is arbitrary. It is replaced with a rolloff.
BANDWIDTH_HZ, ROLLOFF_DB_PER_HZ = 9500, -0.008
#: Restores the depth of the predicted microprosody, which is an average.
MICROPROSODY_GAIN = 1.5
#: The fraction of the postfilter's correction that is applied. `ENHANCEMENT` supplies the remaining
#: contrast, and the two together score higher than either alone.
POSTFILTER_STRENGTH = 0.6
ENHANCEMENT = Enhancement(
    sharpening_amounts=((150, 0.0), (1000, 0.65)),
    high_formant_depths_db=((2800, 0.0), (3400, 8.0)),
    equalizer_gains_db=((120, -4.0), (300, 0.0), (2400, 0.0), (4300, 6.0), (7000, 7.0)),
    voiceless_gains_db=((0, -12.0), (400, 0.0)),
    loan_vowel_scale=1.6,
)


class Speaker(msgspec.Struct, frozen=True):
    """The field names are keys in a voice file's header, and must not change."""

    embedding: tuple[float, ...]
    base_pitch: BasePitch
    #: The formant frequencies, relative to those of an adult male vocal tract.
    formant_ratio: Annotated[float, msgspec.Meta(ge=0.7, le=1.6)]
    #: At a formant ratio of 1. The higher formants follow it, and are part of the voice's identity.
    fourth_formant_hz: Annotated[float, msgspec.Meta(ge=2500, le=5000)] = FOURTH_FORMANT_HZ


class VoiceHeader(msgspec.Struct, frozen=True):
    """The field names are the keys of a voice file's header, and must not change."""

    sample_rate: SampleRate
    credit: str  #: the attribution and license of the training corpora
    #: The first is the speaker of a file that is loaded by its path.
    speakers: Annotated[dict[str, Speaker], msgspec.Meta(min_length=1)]


@dataclass(frozen=True, slots=True)
class SpeakerModel:
    """One speaker of a voice file."""

    weights: Weights
    speaker: Speaker
    sample_rate: int
    envelope_rate: ClassVar[int] = MODEL_SAMPLE_RATE
    reverb_level_db: ClassVar[float] = -27

    @property
    def base_pitch(self) -> float:
        return self.speaker.base_pitch

    def predict(self, segments: Sequence[PhoneSegment], f0_hz: Float32Array) -> AcousticFeatures:
        """Return the frames of `segments`, a run of speech, given `f0_hz` for each frame."""
        speaker, features = self.speaker, segments_to_features(segments)
        # The networks see the intonation at the speaker's own register. A raised register would
        # change the spectral tilt, which the Score's effort already specifies.
        f0_hz = f0_hz * (speaker.base_pitch / np.median(f0_hz))
        f0_hz = np.exp(smooth_frames(np.log(f0_hz), MICROPROSODY_SIGMA_MS)) / speaker.formant_ratio
        frames = predict_acoustic_features(self.weights, features, f0_hz, speaker.embedding)
        detail = predict_envelope_detail(self.weights, frames, features, f0_hz)
        envelope = _limit_bandwidth(frames.envelope + POSTFILTER_STRENGTH * detail)
        frames = replace(frames, envelope=envelope)
        enhancement = replace(ENHANCEMENT, fourth_formant_hz=speaker.fourth_formant_hz)
        frames = enhancement.apply(frames, segments, MODEL_SAMPLE_RATE)
        return replace(
            frames,
            envelope=frames.envelope @ _create_warp_matrix(speaker.formant_ratio),
            f0_offset=MICROPROSODY_GAIN * frames.f0_offset,
        )


def _limit_bandwidth(envelope: Float32Array) -> Float32Array:
    excess_hz = compute_envelope_frequencies(MODEL_SAMPLE_RATE) - BANDWIDTH_HZ
    edge = envelope[:, excess_hz < 0][:, -1:]
    return np.where(excess_hz < 0, envelope, edge + NEPERS_PER_DB * ROLLOFF_DB_PER_HZ * excess_hz)


@functools.cache
def _create_warp_matrix(formant_ratio: float) -> Float32Array:
    """Return the matrix that multiplies every frequency of an envelope by `formant_ratio`."""
    frequencies_hz = compute_envelope_frequencies(MODEL_SAMPLE_RATE)
    return create_interpolation_matrix(frequencies_hz * formant_ratio, frequencies_hz)
