"""Training the acoustic model on the analyzed frames of every speaker."""

import math

import torch
from torch import Tensor, nn
from tqdm import trange

from avtts.voices.builtin.acoustic_features import FRAMES_PER_STEP, NEPERS_PER_DB
from avtts.voices.builtin.acoustic_model import SEGMENT_DILATIONS

from .networks import EMBEDDING_SIZE, AcousticNetwork, split_targets
from .optimization import Optimizer
from .tensors import ENVELOPE_HZ, Dataset, sample_crops

_BATCH_SIZE = 4
_DROPOUT = 0.15
#: The frames of a crop, and the most segments that it and its context can have.
_CROP_FRAMES, _CROP_SEGMENTS = 384, 64
#: The weights of an error in the aperiodicity, voicing and F0 offset, relative to a neper.
_LOSS_WEIGHTS = (4.0, 3.0, 1.5)
#: The number of cosines, along frequency, that describe the level and the tone of a recording.
_CHANNEL_TERM_COUNT = 5
_CHANNEL_PENALTY = 0.01
#: The standard deviation, in octaves, of a crop's F0 shift, so that F0 cannot identify a crop.
_F0_NOISE_OCTAVES = 0.04


class MultiSpeakerModel(nn.Module):
    """The acoustic network, with an embedding per speaker and an equalization per recording.

    The equalization absorbs the differences between recording sessions, and is zero in synthesis.
    """

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self._dataset = dataset
        self.acoustic = AcousticNetwork(dataset, _DROPOUT)
        self.embeddings = nn.Parameter(
            0.3 * torch.randn(len(dataset.formant_ratios), EMBEDDING_SIZE)
        )
        self.channels = nn.Parameter(torch.zeros(len(dataset.is_held_out), _CHANNEL_TERM_COUNT))
        positions = torch.linspace(0, torch.pi, len(ENVELOPE_HZ))
        cosines = torch.outer(torch.arange(_CHANNEL_TERM_COUNT), positions).cos()
        self.register_buffer("channel_basis", cosines)

    def forward(self, frames: Tensor) -> Tensor:
        """Predict crops of consecutive `frames`, each with the speaker of its central frame."""
        dataset = self._dataset
        speakers = dataset.get_frame_speakers(frames[:, frames.shape[1] // 2])
        segments = dataset.segment_indices[frames]
        first = segments[:, :1] - len(SEGMENT_DILATIONS)
        window = first + torch.arange(_CROP_SEGMENTS)
        octaves = _F0_NOISE_OCTAVES * self.training * torch.randn(len(frames))
        f0_ratios = octaves.exp2() / dataset.formant_ratios[speakers]
        return self.acoustic(
            dataset.segment_features[window % len(dataset.segment_features)],
            ((segments - first) % len(dataset.segment_features)).clamp(max=_CROP_SEGMENTS - 1),
            dataset.position_features[frames],
            dataset.intonation_hz[frames] * f0_ratios[:, None],
            self.embeddings.index_select(0, speakers),
        )

    def compute_equalization(self, frames: Tensor) -> Tensor:
        """Return the gains, in nepers per envelope bin, of the recordings of `frames`."""
        recordings = self._dataset.recording_indices[frames].flatten()
        terms = self.channels.index_select(0, recordings).unflatten(0, frames.shape)
        return terms @ self.channel_basis

    @torch.no_grad()
    def predict_all_frames(self) -> Tensor:
        """Predict the whole dataset, from the central halves of overlapping crops."""
        frame_count, margin = len(self._dataset.f0_hz), _CROP_FRAMES // 4
        offsets = torch.arange(_CROP_FRAMES) - margin
        starts = torch.arange(0, frame_count, 2 * margin)
        batches = ((starts[:, None] + offsets) % frame_count).split(128)
        predictions = [self(frames)[:, margin:-margin].flatten(0, 1) for frames in batches]
        return torch.cat(predictions)[:frame_count]


def train_acoustic_model(
    model: MultiSpeakerModel,
    dataset: Dataset,
    targets: Tensor,
    *,
    epochs: int,
    learning_rate: float,
) -> None:
    """Train `model` in place on the recordings that are not held out."""
    all_frames = torch.arange(len(targets))
    optimizer = Optimizer(
        model,
        learning_rate=learning_rate,
        betas=(0.9, 0.98),
        weight_decay=0.1,
        max_norm=1.0,
    )

    model.train()
    step_count = epochs * math.ceil(len(targets) / (_BATCH_SIZE * _CROP_FRAMES))
    for index in trange(step_count, desc="training", unit="step"):
        frames = sample_crops(all_frames, _BATCH_SIZE, _CROP_FRAMES)
        envelope, *others = split_targets(model(frames) - targets[frames])
        equalization = model.compute_equalization(frames)
        weighted = [weight * error for weight, error in zip(_LOSS_WEIGHTS, others, strict=True)]
        envelope = (envelope + equalization) * _create_bandwidth_mask(dataset, frames)
        errors = torch.cat([envelope, *weighted], dim=2)
        speakers = dataset.get_frame_speakers(frames)
        is_valid = speakers == speakers[:, _CROP_FRAMES // 2, None]
        errors = (
            errors * (is_valid & ~dataset.is_held_out[dataset.recording_indices[frames]])[..., None]
        )
        loss = nn.functional.huber_loss(errors, torch.zeros_like(errors), delta=0.3)
        optimizer.compute_gradients(loss + _CHANNEL_PENALTY * equalization.square().mean())
        optimizer.apply_gradients(progress=(index + 1) / step_count)
    model.eval()


def initialize_output(model: MultiSpeakerModel, targets: Tensor) -> None:
    """Make an untrained `model` predict the mean of `targets`."""
    model.acoustic.output.bias.data = targets.mean(dim=0).repeat(FRAMES_PER_STEP)


def measure_envelope_errors(
    model: MultiSpeakerModel, dataset: Dataset, targets: Tensor
) -> list[float]:
    """Return each speaker's held-out envelope error in dB, or NaN if none is held out."""
    frames = torch.arange(len(targets))
    errors = split_targets(model.predict_all_frames() - targets)[0].abs()
    mask = _create_bandwidth_mask(dataset, frames)
    errors_db = (errors * mask).sum(dim=1) / mask.sum(dim=1) / NEPERS_PER_DB
    is_selected = dataset.is_held_out[dataset.recording_indices]
    speakers = dataset.get_frame_speakers(frames)
    return [
        float(errors_db[is_selected & (speakers == speaker)].mean())
        for speaker in range(len(dataset.formant_ratios))
    ]


def _create_bandwidth_mask(dataset: Dataset, frames: Tensor) -> Tensor:
    """Return whether each envelope bin of `frames` is within the bandwidth of its recording."""
    limits_hz = dataset.bandwidths_hz / dataset.formant_ratios
    return limits_hz[dataset.get_frame_speakers(frames)][..., None] > ENVELOPE_HZ
