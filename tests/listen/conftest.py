from dataclasses import dataclass

import numpy as np
import pytest
from scipy.signal import resample_poly

from avtts.listen.frontend import HOP_MS, SAMPLE_RATE
from avtts.listen.inversion import Articulation, invert_stream
from avtts.listen.phone_set import PHONES, phoneme_to_index
from avtts.prosody import compose
from avtts.text import read
from avtts.voices import load_voice

#: About 5 syllables per second, the pace of the speech that trained the inversion model.
SPEECH_RATE = 0.75


@dataclass(frozen=True)
class ReferenceSpeech:
    """Synthesized speech, whose phone times are known, with its inversion."""

    text: str
    scores: list
    samples: np.ndarray
    articulation: Articulation

    @property
    def phones(self):
        return [phone for score in self.scores for phone in score.phones]

    def find_midpoint_frames(self, *phonemes):
        """Return the frame at the midpoint of each instance of `phonemes`."""
        durations_ms = np.array([phone.duration_ms for phone in self.phones])
        frames = np.rint((durations_ms.cumsum() - durations_ms / 2) / HOP_MS).astype(int)
        return frames[[phone.phoneme in phonemes for phone in self.phones]]


@pytest.fixture(scope="session")
def synthesize_reference():
    def synthesize_reference(text, voice_name="builtin"):
        voice = load_voice(voice_name)
        scores = list(compose(read(text), base_pitch=voice.base_pitch, rate=SPEECH_RATE))
        samples = np.hstack([voice.synthesise(score) for score in scores])
        samples = resample_poly(samples, SAMPLE_RATE, voice.sample_rate)
        return ReferenceSpeech(
            text, scores, samples, Articulation.concatenate(invert_stream([samples]))
        )

    return synthesize_reference


@pytest.fixture(scope="session")
def reference(synthesize_reference):
    return synthesize_reference("ذَهَبَ سَامِي إِلَى مَكْتَبَةِ الْمَدِينَةِ صَبَاحًا. هَلْ يَزُورُ أَبُوكَ مَتْحَفَ الْعُلُومِ؟")


@pytest.fixture(scope="session")
def create_log_probs():
    def create_log_probs(phonemes, frames_per_phone=7):
        """Return confident log probabilities for space-separated `phonemes`, between two pauses."""
        indices = [phoneme_to_index(phoneme) for phoneme in f"_ {phonemes} _".split()]
        one_hot = np.eye(len(PHONES))[np.repeat(indices, frames_per_phone)]
        return np.where(one_hot, 0, -9).astype(np.float32)

    return create_log_probs
