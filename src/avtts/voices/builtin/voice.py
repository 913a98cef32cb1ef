"""The synthesis pipeline of the built-in voices, from a Score to samples.

The model predicts spectral envelopes from the Score's phonemes, durations and intonation. The
vocoder applies F0, loudness and voice quality itself, so they are not limited to the range of the
training corpus.
"""

import functools
import math
from pathlib import Path

import numpy as np

from avtts.core.score import Score
from avtts.dsp.types import Float32Array
from avtts.voices.base import Voice
from avtts.voices.builtin.acoustic_features import FRAME_MS, compute_frame_times
from avtts.voices.builtin.excitation import compute_source_envelopes
from avtts.voices.builtin.linguistic_features import score_to_segments
from avtts.voices.builtin.model import SpeakerModel
from avtts.voices.builtin.phonation import apply_phonation
from avtts.voices.builtin.reverb import add_reverb
from avtts.voices.builtin.source_filter import SourceFilterVocoder
from avtts.voices.builtin.version1 import Version1Model
from avtts.voices.builtin.voice_file import VoiceFile, read_model
from avtts.voices.chunking import skip_long_pauses, synthesize_in_chunks
from avtts.voices.contours import compute_f0_contour, compute_quality_contours
from avtts.voices.loudness import normalize_loudness

_load_bundled_file = functools.cache(VoiceFile.load_bundled)


def load_builtin(name: str) -> Voice:
    """Load the bundled voice `name`. All of them share one copy of the weights."""
    return BuiltinVoice(_load_bundled_file().select_speaker(name))


def load_voice_file(path: Path) -> Voice:
    """Load the voice that `scripts/train_voice` wrote to `path`, or raise `InputError`."""
    return BuiltinVoice(read_model(path))


class BuiltinVoice:
    def __init__(self, model: SpeakerModel | Version1Model) -> None:
        self.sample_rate, self.base_pitch = model.sample_rate, model.base_pitch
        self._model = model
        self._vocoder = SourceFilterVocoder(model.sample_rate, model.envelope_rate)

    @skip_long_pauses
    def synthesise(self, score: Score) -> Float32Array:
        samples = synthesize_in_chunks(score, self._synthesize_chunk, self.sample_rate)
        return normalize_loudness(samples, score, self.sample_rate)

    def _synthesize_chunk(self, score: Score) -> Float32Array:
        segments, envelope_rate = score_to_segments(score), self._model.envelope_rate
        times_ms = compute_frame_times(math.ceil(score.duration_ms / FRAME_MS))
        f0_hz = compute_f0_contour(score, times_ms).astype(np.float32)
        effort, breathiness = compute_quality_contours(score, times_ms)

        frames = self._model.predict(segments, f0_hz)
        sources = compute_source_envelopes(frames, segments, envelope_rate)
        sources = apply_phonation(sources, effort, breathiness, envelope_rate)
        samples = self._vocoder.synthesize_waveform(sources, f0_hz * 2 ** (frames.f0_offset / 12))
        return add_reverb(samples, self.sample_rate, self._model.reverb_level_db)
