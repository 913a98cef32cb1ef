"""The dataset as tensors, and random crops of it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import torch
from torch import Tensor

from avtts.voices.builtin.acoustic_features import MODEL_SAMPLE_RATE, compute_envelope_frequencies

ENVELOPE_HZ = torch.tensor(compute_envelope_frequencies(MODEL_SAMPLE_RATE))


@dataclass(frozen=True)
class Dataset:
    """All runs of speech in a corpus, concatenated."""

    samples: Tensor  #: at `MODEL_SAMPLE_RATE`
    f0_hz: Tensor  #: (frames,), interpolated over unvoiced frames
    is_voiced: Tensor  #: (frames,)
    intonation_hz: Tensor  #: (frames,), `f0_hz` without microprosody
    position_features: Tensor  #: (frames, features)
    segment_indices: Tensor  #: (frames,), rows of `segment_features`
    recording_indices: Tensor  #: (frames,)
    segment_features: Tensor  #: (segments, features)
    speaker_indices: Tensor  #: (recordings,)
    is_held_out: Tensor  #: (recordings,)
    formant_ratios: Tensor  #: (speakers,), relative to an adult male vocal tract
    bandwidths_hz: Tensor  #: (speakers,)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        tensors = (torch.tensor(arrays[field.name]) for field in fields(cls))
        return cls(*(x.float() if x.is_floating_point() else x for x in tensors))

    def get_frame_speakers(self, frames: Tensor) -> Tensor:
        return self.speaker_indices[self.recording_indices[frames]]


def sample_crops(frames: Tensor, crop_count: int, crop_length: int) -> Tensor:
    """Return `crop_count` random runs of `crop_length` consecutive elements of `frames`."""
    starts = torch.randint(len(frames), (crop_count, 1))
    return frames[(starts + torch.arange(crop_length)) % len(frames)]
