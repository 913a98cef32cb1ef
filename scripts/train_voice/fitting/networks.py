"""The acoustic model and the postfilter in PyTorch, and the postfilter's discriminator.

The first two have the same layers and inputs as their NumPy forms in `avtts.voices.builtin`. Every
tensor has a batch dimension, then a time dimension.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from avtts.voices.builtin import postfilter
from avtts.voices.builtin.acoustic_features import (
    APERIODICITY_BANDS_HZ,
    COLUMN_COUNTS,
    ENVELOPE_BIN_COUNT,
    FRAMES_PER_STEP,
    MODEL_SAMPLE_RATE,
)
from avtts.voices.builtin.acoustic_model import FRAME_DILATIONS, SEGMENT_DILATIONS
from avtts.voices.builtin.enhancement import create_blur_matrix
from avtts.voices.builtin.layers import MAX_F0_OCTAVES, REFERENCE_F0_HZ

from .tensors import Dataset

EMBEDDING_SIZE = 16
_ACOUSTIC_SIZE, _POSTFILTER_SIZE, _DISCRIMINATOR_SIZE = 192, 160, 128
_DISCRIMINATOR_DILATIONS = (1, 2)
#: In training, the postfilter draws the unpredictable detail from this many random inputs per step.
#: Synthesis omits them, which leaves the predictable detail.
_NOISE_INPUT_COUNT = 8
#: The initial weights of those inputs, relative to the default.
_NOISE_SCALE = 0.15
_BLUR_MATRIX = torch.tensor(create_blur_matrix(MODEL_SAMPLE_RATE))


class _ResidualBlock(nn.Module):
    def __init__(self, size: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.dilation = dilation
        self.convolution = nn.Linear(3 * size, size)
        self.dropout = nn.Dropout(dropout)
        self.projection = nn.Linear(size, size)

    def forward(self, hidden: Tensor) -> Tensor:
        dilation = self.dilation
        first, last = (edge.expand(-1, dilation, -1) for edge in (hidden[:, :1], hidden[:, -1:]))
        padded = torch.cat([first, hidden, last], dim=1)
        taps = torch.cat([padded[:, : -2 * dilation], hidden, padded[:, 2 * dilation :]], dim=2)
        return hidden + self.projection(self.dropout(self.convolution(taps).relu()))


def _create_blocks(size: int, dilations: Sequence[int], dropout: float = 0.0) -> nn.Sequential:
    return nn.Sequential(*(_ResidualBlock(size, dilation, dropout) for dilation in dilations))


def _frames_to_steps(frames: Tensor) -> Tensor:
    return frames.reshape(len(frames), -1, FRAMES_PER_STEP * frames.shape[2])


def _steps_to_frames(steps: Tensor) -> Tensor:
    return steps.reshape(len(steps), FRAMES_PER_STEP * steps.shape[1], -1)


def encode_f0(f0_hz: Tensor) -> Tensor:
    return 2 * torch.log2(f0_hz / REFERENCE_F0_HZ).clamp(-MAX_F0_OCTAVES, MAX_F0_OCTAVES)[..., None]


def split_targets(matrix: Tensor) -> tuple[Tensor, ...]:
    """Split the acoustic model's output into envelope, aperiodicity, voicing and F0 offset."""
    return matrix.split(COLUMN_COUNTS, dim=-1)


class AcousticNetwork(nn.Module):
    def __init__(self, dataset: Dataset, dropout: float) -> None:
        super().__init__()
        frame_input_count = dataset.position_features.shape[1] + 1 + EMBEDDING_SIZE
        segment_input_count = dataset.segment_features.shape[1] + EMBEDDING_SIZE
        self.segment_projection = nn.Linear(segment_input_count, _ACOUSTIC_SIZE)
        # There are far fewer segments than frames, so their blocks overfit most.
        self.segment_blocks = _create_blocks(_ACOUSTIC_SIZE, SEGMENT_DILATIONS, dropout)
        self.frame_projection = nn.Linear(FRAMES_PER_STEP * frame_input_count, _ACOUSTIC_SIZE)
        self.frame_blocks = _create_blocks(_ACOUSTIC_SIZE, FRAME_DILATIONS, dropout / 3)
        self.output = nn.Linear(_ACOUSTIC_SIZE, FRAMES_PER_STEP * sum(COLUMN_COUNTS))

    def forward(
        self,
        segment_features: Tensor,
        segment_indices: Tensor,
        position_features: Tensor,
        f0_hz: Tensor,
        embedding: Tensor,
    ) -> Tensor:
        """`f0_hz` is divided by the formant ratio, and `embedding` has one row per batch item."""

        def append_embedding(*features: Tensor) -> Tensor:
            return torch.cat(
                [*features, embedding[:, None].expand(-1, features[0].shape[1], -1)], 2
            )

        hidden = self.segment_blocks(self.segment_projection(append_embedding(segment_features)))
        hidden = hidden.gather(1, segment_indices[..., None].expand(-1, -1, _ACOUSTIC_SIZE))
        hidden = hidden.unflatten(1, (-1, FRAMES_PER_STEP)).mean(dim=2)
        frame_inputs = _frames_to_steps(append_embedding(position_features, encode_f0(f0_hz)))
        hidden = self.frame_blocks(hidden + self.frame_projection(frame_inputs))
        return _steps_to_frames(self.output(hidden))


def split_tilt(envelope: Tensor) -> tuple[Tensor, Tensor]:
    """Return the tilt of `envelope` and its formants, which sum to it."""
    tilt = envelope @ _BLUR_MATRIX
    return tilt, envelope - tilt


def _encode_envelope(envelope: Tensor, *conditions: Tensor) -> Tensor:
    tilt, formants = split_tilt(envelope)
    tilt = (tilt[..., :: postfilter.TILT_STRIDE] - postfilter.REFERENCE_LEVEL) / 2
    return _frames_to_steps(torch.cat([tilt, 2 * formants, *conditions], dim=2))


def _count_envelope_inputs(dataset: Dataset) -> int:
    """Return the inputs per frame of an envelope with its F0 and its segment features."""
    tilt_count = ENVELOPE_BIN_COUNT // postfilter.TILT_STRIDE
    return tilt_count + ENVELOPE_BIN_COUNT + 1 + dataset.segment_features.shape[1]


class PostfilterNetwork(nn.Module):
    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        input_count = _count_envelope_inputs(dataset) + len(APERIODICITY_BANDS_HZ) + 1
        self.input = nn.Linear(FRAMES_PER_STEP * input_count, _POSTFILTER_SIZE)
        self.noise = nn.Linear(_NOISE_INPUT_COUNT, _POSTFILTER_SIZE, bias=False)
        self.blocks = _create_blocks(_POSTFILTER_SIZE, postfilter.DILATIONS)
        self.output = nn.Linear(_POSTFILTER_SIZE, FRAMES_PER_STEP * ENVELOPE_BIN_COUNT)
        self.noise.weight.data *= _NOISE_SCALE
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(
        self, envelope: Tensor, conditions: Tensor, aperiodicity: Tensor, voicing: Tensor
    ) -> Tensor:
        """Return the correction to `envelope`. `conditions` are F0 and the segment features."""
        inputs = _encode_envelope(
            envelope, conditions, aperiodicity.clamp(0, 1), voicing.clamp(0, 1)
        )
        hidden = self.input(inputs)
        if self.training:
            hidden = hidden + self.noise(torch.randn(*hidden.shape[:2], _NOISE_INPUT_COUNT))
        return _steps_to_frames(self.output(self.blocks(hidden))) / 2


class DiscriminatorNetwork(nn.Module):
    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(FRAMES_PER_STEP * _count_envelope_inputs(dataset), _DISCRIMINATOR_SIZE),
            _create_blocks(_DISCRIMINATOR_SIZE, _DISCRIMINATOR_DILATIONS),
            nn.Linear(_DISCRIMINATOR_SIZE, 1),
        )

    def forward(self, envelope: Tensor, conditions: Tensor) -> Tensor:
        """Return a score for each step: 1 for a recorded `envelope`, and 0 for a predicted one."""
        return self.layers(_encode_envelope(envelope, conditions))
