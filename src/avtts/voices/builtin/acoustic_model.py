"""The multi-speaker acoustic model, from timed phonemes and F0 to acoustic features.

It has two stacks of residual convolutions. The first runs over segments and gives each its context;
the second runs over frames and shapes the trajectory within a segment. All speakers are modeled
with one vocal tract length, so a mix of their embeddings has one set of formants.
"""

from collections.abc import Sequence

import numpy as np

from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import FRAMES_PER_STEP, AcousticFeatures
from avtts.voices.builtin.layers import (
    Weights,
    apply_linear,
    apply_residual_blocks,
    encode_f0,
    frames_to_steps,
    steps_to_frames,
)
from avtts.voices.builtin.linguistic_features import LinguisticFeatures

#: The dilation of each residual block.
SEGMENT_DILATIONS = (1, 1, 1, 1)
FRAME_DILATIONS = (1, 2, 4)


def predict_acoustic_features(
    weights: Weights, features: LinguisticFeatures, f0_hz: Float32Array, embedding: Sequence[float]
) -> AcousticFeatures:
    """Return the frames of the speaker of `embedding`, at a formant ratio of 1.

    `f0_hz` is the F0 of each frame, divided by the speaker's formant ratio.
    """

    def append_embedding(*columns: Float32Array) -> Float32Array:
        repeated = np.tile(np.array(embedding, np.float32), (len(columns[0]), 1))
        return np.column_stack([*columns, repeated])

    # In training, the context beyond a run of speech is pauses.
    context_count = len(SEGMENT_DILATIONS)
    segments = np.pad(features.segment_features, ((context_count,) * 2, (0, 0)), mode="edge")
    hidden = apply_linear(weights, "acoustic.segment_projection", append_embedding(segments))
    hidden = apply_residual_blocks(weights, "acoustic.segment_blocks", SEGMENT_DILATIONS, hidden)
    hidden = frames_to_steps(hidden[features.segment_indices + context_count])
    hidden = hidden.reshape(len(hidden), FRAMES_PER_STEP, -1).mean(axis=1)
    frame_inputs = frames_to_steps(append_embedding(features.position_features, encode_f0(f0_hz)))
    hidden += apply_linear(weights, "acoustic.frame_projection", frame_inputs)
    hidden = apply_residual_blocks(weights, "acoustic.frame_blocks", FRAME_DILATIONS, hidden)
    output = apply_linear(weights, "acoustic.output", hidden)
    return AcousticFeatures.from_matrix(steps_to_frames(output, len(f0_hz)))
