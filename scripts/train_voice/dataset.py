"""Conversion of labeled recordings to the arrays of `fitting.tensors.Dataset`.

Each run of speech between pauses is cut out with the margins that it has in synthesis, and all are
concatenated. F0 and voicing come from Praat.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import parselmouth
import soundfile
from scipy import ndimage
from tqdm import tqdm

from avtts.core.phonemes import PAUSE
from avtts.dsp.types import BoolArray, Float32Array
from avtts.errors import InputError
from avtts.voices.builtin.acoustic_features import (
    FRAME_MS,
    FRAMES_PER_STEP,
    MODEL_SAMPLE_RATE,
    compute_frame_times,
)
from avtts.voices.builtin.linguistic_features import PhoneSegment, segments_to_features
from avtts.voices.builtin.model import MICROPROSODY_SIGMA_MS
from avtts.voices.chunking import MARGIN_MS

from .corpus import Utterance

#: One recording in this many is held out for validation.
_VALIDATION_INTERVAL = 40
_F0_RANGE_HZ = (65.0, 550.0)
#: The level of every run of speech of a recording, together, and of the noise that is added to it.
_SPEECH_RMS, _DITHER_RMS = 0.05, 2e-5
#: The copies of a run's edge pauses, which keep it outside the context of its neighbors' segments.
_PADDING_SEGMENTS = 2
#: The fraction of a sample rate below which a resampled recording is not attenuated.
_PASSBAND_FRACTION = 0.47
_SAMPLES_PER_MS = MODEL_SAMPLE_RATE // 1000


@dataclass(frozen=True, slots=True)
class SpeakerCorpus:
    utterances: Sequence[Utterance]
    formant_ratio: float = 1.0  #: relative to an adult male vocal tract


def build_dataset(speakers: Sequence[SpeakerCorpus]) -> dict[str, np.ndarray]:
    """Return the arrays of `speakers`, keyed by the fields of `fitting.tensors.Dataset`."""
    parts: dict[str, list[np.ndarray]] = defaultdict(list)
    utterances = [utterance for speaker in speakers for utterance in speaker.utterances]
    segment_count = 0
    for index, utterance in enumerate(tqdm(utterances, desc="analyzing", unit="file")):
        for run in _iter_speech_runs(utterance):
            run["segment_indices"] += segment_count
            run["recording_indices"] = np.full(len(run["f0_hz"]), index)
            segment_count += len(run["segment_features"])
            for name, array in run.items():
                parts[name].append(array)
    if not any(is_voiced.any() for is_voiced in parts["is_voiced"]):
        raise InputError(
            "the recordings contain no voiced speech; check that they are not silent",
            code="voice_corpus_unvoiced",
        )
    counts = [len(speaker.utterances) for speaker in speakers]
    return {name: np.concatenate(arrays) for name, arrays in parts.items()} | {
        "speaker_indices": np.repeat(np.arange(len(speakers)), counts),
        "is_held_out": np.arange(1, len(utterances) + 1) % _VALIDATION_INTERVAL == 0,
        "formant_ratios": np.array([speaker.formant_ratio for speaker in speakers]),
        "bandwidths_hz": np.array([_find_bandwidth(speaker.utterances) for speaker in speakers]),
    }


def _find_bandwidth(utterances: Sequence[Utterance]) -> float:
    rates = (soundfile.info(utterance.audio_path).samplerate for utterance in utterances)
    return _PASSBAND_FRACTION * float(min(MODEL_SAMPLE_RATE, *rates))


def _iter_speech_runs(utterance: Utterance) -> Iterator[dict[str, np.ndarray]]:
    """Yield the per-sample, per-frame and per-segment arrays of each run of speech."""
    samples = utterance.read_samples(MODEL_SAMPLE_RATE)
    if not samples.any():
        return
    pitch = parselmouth.Sound(samples.astype(float), MODEL_SAMPLE_RATE).to_pitch_ac(
        time_step=FRAME_MS / 1000, pitch_floor=_F0_RANGE_HZ[0], pitch_ceiling=_F0_RANGE_HZ[1]
    )
    runs, end_ms = [], 0.0
    for is_pause, group in groupby(utterance.segments, lambda segment: segment.phoneme == PAUSE):
        segments = list(group)
        start_ms, end_ms = end_ms, end_ms + sum(segment.duration_ms for segment in segments)
        if not is_pause:
            runs.append((start_ms, end_ms, segments))
    speech_ms = sum(end_ms - start_ms for start_ms, end_ms, _ in runs)
    samples *= _SPEECH_RMS * np.sqrt(speech_ms * _SAMPLES_PER_MS) / np.linalg.norm(samples)

    for index, (start_ms, end_ms, segments) in enumerate(runs):
        rounding_ms = (start_ms - end_ms) % (FRAMES_PER_STEP * FRAME_MS)
        margins = [PhoneSegment(PAUSE, ms) for ms in (MARGIN_MS, MARGIN_MS + rounding_ms - 1e-6)]
        features = segments_to_features([margins[0], *segments, margins[1]])
        frame_times_ms = start_ms - MARGIN_MS + compute_frame_times(len(features.segment_indices))
        f0_hz, is_voiced = _sample_pitch(pitch, frame_times_ms)
        log_intonation = ndimage.gaussian_filter1d(np.log(f0_hz), MICROPROSODY_SIGMA_MS / FRAME_MS)
        # A margin excludes the speech beyond a shorter pause.
        limits_ms = (
            runs[index - 1][1] if index else 0,
            runs[index + 1][0] if index + 1 < len(runs) else len(samples) / _SAMPLES_PER_MS,
        )
        yield {
            "samples": _cut_samples(samples, start_ms - MARGIN_MS, len(f0_hz), limits_ms),
            "f0_hz": f0_hz,
            "is_voiced": is_voiced,
            "intonation_hz": np.exp(log_intonation),
            "position_features": features.position_features,
            "segment_indices": features.segment_indices + _PADDING_SEGMENTS,
            "segment_features": np.pad(
                features.segment_features, ((_PADDING_SEGMENTS,) * 2, (0, 0)), mode="edge"
            ),
        }


def _cut_samples(
    samples: Float32Array, start_ms: float, frame_count: int, limits_ms: tuple[float, float]
) -> Float32Array:
    """Return `frame_count` frames of `samples`, faded at both ends and silent past `limits_ms`."""
    indices = round(start_ms * _SAMPLES_PER_MS) + np.arange(
        frame_count * FRAME_MS * _SAMPLES_PER_MS
    )
    times_ms = indices / _SAMPLES_PER_MS
    first_ms, last_ms = max(limits_ms[0], times_ms[0]), min(limits_ms[1], times_ms[-1])
    gains = (np.minimum(times_ms - first_ms, last_ms - times_ms) / FRAME_MS).clip(0, 1)
    dither = _DITHER_RMS * np.random.default_rng(frame_count).standard_normal(len(indices))
    return np.asarray(samples.take(indices, mode="clip") * gains + dither, np.float32)


def _sample_pitch(
    pitch: parselmouth.Pitch, times_ms: Float32Array
) -> tuple[Float32Array, BoolArray]:
    """Return F0 in Hz at `times_ms`, interpolated over unvoiced frames, and the voicing mask."""
    raw_f0_hz, track_times_ms = pitch.selected_array["frequency"], pitch.xs() * 1000
    # A value far from the median is an octave error, or a fricative tracked as voiced.
    is_valid = raw_f0_hz > 0
    if is_valid.any():
        is_valid = np.abs(np.log2(raw_f0_hz.clip(min=1) / np.median(raw_f0_hz[is_valid]))) < 0.85
    if not is_valid.any():
        return np.full(len(times_ms), 170, np.float32), np.zeros(len(times_ms), dtype=bool)
    f0_hz = np.interp(times_ms, track_times_ms[is_valid], raw_f0_hz[is_valid]).astype(np.float32)
    return f0_hz, np.interp(times_ms, track_times_ms, is_valid, left=0, right=0) > 0.5
