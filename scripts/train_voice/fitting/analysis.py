"""Analysis of recordings into the targets of the acoustic model.

The envelope follows Morise's CheapTrick (2015): a window of three pitch periods, then smoothing
that removes the harmonics. Aperiodicity is one minus the coherence of two adjacent periods.
"""

import numpy as np
import torch
from torch import Tensor, fft

from avtts.voices.builtin.acoustic_features import (
    APERIODICITY_BANDS_HZ,
    FRAME_MS,
    MODEL_SAMPLE_RATE,
    create_interpolation_matrix,
)

from .tensors import ENVELOPE_HZ, Dataset

_FFT_SIZE = 64 * MODEL_SAMPLE_RATE // 1000  # at least three periods of the lowest F0
_HOP_LENGTH = FRAME_MS * MODEL_SAMPLE_RATE // 1000
_BINS_HZ = np.fft.rfftfreq(_FFT_SIZE, 1 / MODEL_SAMPLE_RATE).astype(np.float32)
_BANDS = torch.tensor(create_interpolation_matrix(APERIODICITY_BANDS_HZ, _BINS_HZ).T)
#: Unvoiced frames use the window of this F0, which is short enough to resolve bursts.
_UNVOICED_F0_HZ = 220.0
#: 66 dB below the dataset's speech level, which hides the differences between noise floors.
_POWER_FLOOR = 6e-10
_BLOCK_FRAMES = 256


def extract_targets(dataset: Dataset) -> Tensor:
    """Return each frame's envelope, aperiodicity, voicing and F0 offset, as one matrix.

    An envelope is warped to a formant ratio of 1, so that all speakers' formants coincide.
    """
    all_frames = torch.arange(len(dataset.f0_hz))
    speakers = dataset.get_frame_speakers(all_frames)
    blocks = []
    for speaker, formant_ratio in enumerate(dataset.formant_ratios):
        warped_hz = (ENVELOPE_HZ * formant_ratio).numpy()
        to_envelope = torch.tensor(create_interpolation_matrix(_BINS_HZ, warped_hz))
        for frames in all_frames[speakers == speaker].split(_BLOCK_FRAMES):
            envelope, aperiodicity = _analyze_frames(dataset, frames)
            blocks.append(torch.column_stack([envelope @ to_envelope, aperiodicity]))
    f0_offset = (12 * torch.log2(dataset.f0_hz / dataset.intonation_hz)).clamp(-3, 3)
    return torch.column_stack([torch.cat(blocks), dataset.is_voiced, f0_offset])


def _analyze_frames(dataset: Dataset, frames: Tensor) -> tuple[Tensor, Tensor]:
    """Return the envelope of `frames` on the FFT's bins, and their aperiodicity."""
    f0_hz = torch.where(dataset.is_voiced[frames], dataset.f0_hz[frames], _UNVOICED_F0_HZ)
    period = MODEL_SAMPLE_RATE / f0_hz[:, None]
    offsets = torch.arange(_FFT_SIZE) - _FFT_SIZE // 2
    taper = torch.cos(torch.pi * (offsets / (3 * period)).clamp(-0.5, 0.5)) ** 2
    taper /= taper.norm(dim=1, keepdim=True)

    def compute_spectra(offset_periods: float) -> Tensor:
        centers = frames[:, None] * _HOP_LENGTH + (_HOP_LENGTH / 2 + offset_periods * period).long()
        indices = (centers + offsets).clamp(0, len(dataset.samples) - 1)
        return fft.rfft(dataset.samples[indices] * taper)

    aperiodicity = _estimate_aperiodicity(compute_spectra(-0.5), compute_spectra(0.5))
    return _estimate_envelope(compute_spectra(0).abs() ** 2, period), aperiodicity


def _estimate_envelope(power: Tensor, period: Tensor) -> Tensor:
    """Return log amplitude envelopes from `power` spectra and each frame's `period` in samples."""
    indices = torch.arange(_FFT_SIZE)
    # There is no energy below the first harmonic, so the envelope is extended flat there.
    f0_bins = (_FFT_SIZE / period).round().long()
    power = power.gather(1, torch.maximum(indices[: power.shape[1]], f0_bins))
    # The spectrum is averaged over two thirds of the harmonic spacing.
    distance = torch.minimum(indices, _FFT_SIZE - indices)
    weights = (_FFT_SIZE / period.double() / 3 + 0.5 - distance).clamp(0, 1)
    lag_window = fft.fft(weights / weights.sum(dim=1, keepdim=True)).real
    power = fft.rfft(fft.irfft(power.double()) * lag_window).real.float()
    cepstrum = fft.irfft(0.5 * torch.log(power.relu() + _POWER_FLOOR))
    lags = distance / period
    return fft.rfft(cepstrum * torch.sinc(lags) * (1.3 - 0.3 * torch.cos(2 * torch.pi * lags))).real


def _estimate_aperiodicity(previous: Tensor, following: Tensor) -> Tensor:
    cross_power = ((previous * following.conj()) @ _BANDS.cfloat()).abs()
    total_power = ((previous.abs() ** 2 @ _BANDS) * (following.abs() ** 2 @ _BANDS)).sqrt()
    return 1 - cross_power / (total_power + _POWER_FLOOR)
