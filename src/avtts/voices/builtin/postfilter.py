"""The learned postfilter, which predicts the detail that an over-smoothed envelope lacks.

It was trained against a discriminator of real envelopes. It has no speaker input, so it serves
mixed and adapted voices too.
"""

import numpy as np

from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import MODEL_SAMPLE_RATE, AcousticFeatures
from avtts.voices.builtin.enhancement import create_blur_matrix
from avtts.voices.builtin.layers import (
    Weights,
    apply_linear,
    apply_residual_blocks,
    encode_f0,
    frames_to_steps,
    steps_to_frames,
)
from avtts.voices.builtin.linguistic_features import LinguisticFeatures

DILATIONS = (1, 2, 4)
#: The network sees one in this many bins of the tilt, centered on this log amplitude in nepers.
TILT_STRIDE, REFERENCE_LEVEL = 3, -5


def predict_envelope_detail(
    weights: Weights, frames: AcousticFeatures, features: LinguisticFeatures, f0_hz: Float32Array
) -> Float32Array:
    """Return the correction to `frames.envelope`. All is at a formant ratio of 1."""
    tilt = frames.envelope @ create_blur_matrix(MODEL_SAMPLE_RATE)
    inputs = np.column_stack(
        [
            (tilt[:, ::TILT_STRIDE] - REFERENCE_LEVEL) / 2,
            2 * (frames.envelope - tilt),
            encode_f0(f0_hz),
            features.segment_features[features.segment_indices],
            frames.aperiodicity,
            frames.voicing,
        ]
    )
    hidden = apply_linear(weights, "postfilter.input", frames_to_steps(inputs))
    hidden = apply_residual_blocks(weights, "postfilter.blocks", DILATIONS, hidden)
    return steps_to_frames(apply_linear(weights, "postfilter.output", hidden), len(f0_hz)) / 2
