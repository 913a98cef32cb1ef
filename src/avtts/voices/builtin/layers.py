"""The layers of the voice's networks.

Inference is a few dozen matrix products, for which NumPy is as fast as a dedicated runtime and
loads nothing more.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from avtts.dsp.types import Float32Array
from avtts.voices.builtin.acoustic_features import FRAMES_PER_STEP

#: Keyed as in the PyTorch network's state dictionary.
type Weights = Mapping[str, Float32Array]

REFERENCE_F0_HZ = 170.0
MAX_F0_OCTAVES = 1.25


def apply_linear(weights: Weights, name: str, inputs: Float32Array) -> Float32Array:
    return np.asarray(inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def apply_residual_blocks(
    weights: Weights, name: str, dilations: Sequence[int], hidden: Float32Array
) -> Float32Array:
    """Apply one block per element of `dilations`. Every convolution has a kernel size of 3."""
    indices = np.arange(len(hidden))[:, None]
    for index, dilation in enumerate(dilations):
        taps = hidden.take(indices + np.array([-dilation, 0, dilation]), axis=0, mode="clip")
        inner = apply_linear(weights, f"{name}.{index}.convolution", taps.reshape(len(hidden), -1))
        hidden = hidden + apply_linear(weights, f"{name}.{index}.projection", np.maximum(inner, 0))
    return hidden


def frames_to_steps(frames: Float32Array) -> Float32Array:
    """Concatenate each `FRAMES_PER_STEP` rows. The last row is repeated to complete a step."""
    indices = np.arange(len(frames) + -len(frames) % FRAMES_PER_STEP)
    return frames.take(indices, axis=0, mode="clip").reshape(-1, FRAMES_PER_STEP * frames.shape[1])


def steps_to_frames(steps: Float32Array, frame_count: int) -> Float32Array:
    """Invert `frames_to_steps`."""
    return steps.reshape(FRAMES_PER_STEP * len(steps), -1)[:frame_count]


def encode_f0(f0_hz: Float32Array) -> Float32Array:
    """Return the network input for `f0_hz`. It saturates outside the range of the corpus."""
    return 2 * np.log2(f0_hz / REFERENCE_F0_HZ).clip(-MAX_F0_OCTAVES, MAX_F0_OCTAVES)
