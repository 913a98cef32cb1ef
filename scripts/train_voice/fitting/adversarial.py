"""Training the postfilter against a discriminator of real envelopes, as a least-squares GAN.

The acoustic model is frozen, so the postfilter also fits a model that is adapted later.
"""

import copy

import torch
from torch import Tensor
from tqdm import trange

from avtts.voices.builtin.model import BANDWIDTH_HZ

from .networks import DiscriminatorNetwork, PostfilterNetwork, encode_f0, split_targets, split_tilt
from .optimization import Optimizer
from .regression import MultiSpeakerModel
from .tensors import ENVELOPE_HZ, Dataset, sample_crops

_BATCH_SIZE, _CROP_FRAMES = 12, 64
_POSTFILTER_LEARNING_RATE, _DISCRIMINATOR_LEARNING_RATE = 4e-4, 6e-4
#: The weights of the errors in the tilt and in the envelope, relative to the adversarial loss.
_TILT_WEIGHT, _ENVELOPE_WEIGHT = 2.0, 0.6
_AVERAGING_RATE = 0.005


def train_postfilter(
    model: MultiSpeakerModel, dataset: Dataset, targets: Tensor, *, step_count: int
) -> PostfilterNetwork:
    """Return a postfilter for the predictions of `model`, with a moving average of its weights."""
    all_frames = torch.arange(len(targets))
    speakers = dataset.get_frame_speakers(all_frames)
    predicted, aperiodicity, voicing, _ = split_targets(model.eval().predict_all_frames())
    recorded = split_targets(targets)[0] - model.compute_equalization(all_frames).detach()
    # Differences between adjacent frames are analysis noise, which the vocoder adds by itself.
    recorded = 0.5 * recorded + 0.25 * (recorded.roll(1, 0) + recorded.roll(-1, 0))
    recorded = torch.where(ENVELOPE_HZ < BANDWIDTH_HZ, recorded, predicted)
    wideband_frames = all_frames[dataset.bandwidths_hz[speakers] > BANDWIDTH_HZ]

    postfilter, discriminator = PostfilterNetwork(dataset), DiscriminatorNetwork(dataset)
    averaged = copy.deepcopy(postfilter)
    optimizers = [
        Optimizer(network, learning_rate=rate, betas=(0.5, 0.99), weight_decay=0.01, max_norm=10)
        for network, rate in (
            (postfilter, _POSTFILTER_LEARNING_RATE),
            (discriminator, _DISCRIMINATOR_LEARNING_RATE),
        )
    ]
    for index in trange(step_count, desc="training the postfilter", unit="step"):
        frames = sample_crops(wideband_frames, _BATCH_SIZE, _CROP_FRAMES)
        f0_hz = dataset.intonation_hz[frames] / dataset.formant_ratios[speakers[frames]]
        phonemes = dataset.segment_features[dataset.segment_indices[frames]]
        conditions = torch.cat([encode_f0(f0_hz), phonemes], dim=2)
        smooth, real = predicted[frames], recorded[frames]
        fake = smooth + postfilter(smooth, conditions, aperiodicity[frames], voicing[frames])
        real_scores, fake_scores = (discriminator(x, conditions) for x in (real, fake))
        losses = (
            _TILT_WEIGHT * split_tilt(fake - real)[0].abs().mean()
            + _ENVELOPE_WEIGHT * (fake - real).abs().mean()
            + (fake_scores - 1).square().mean(),
            (real_scores - 1).square().mean() + fake_scores.square().mean(),
        )
        for optimizer, loss in zip(optimizers, losses, strict=True):
            optimizer.compute_gradients(loss)
        for optimizer in optimizers:
            optimizer.apply_gradients(progress=(index + 1) / step_count)
        for mean, parameter in zip(averaged.parameters(), postfilter.parameters(), strict=True):
            mean.data.lerp_(parameter.data, _AVERAGING_RATE)
    return averaged.eval()
