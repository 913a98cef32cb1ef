import functools

import numpy as np
import pytest

import avtts
from avtts.listen.frontend import SAMPLE_RATE
from avtts.media.audio_reader import resample_blocks

TEXT = "ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ فِي الصَّبَاحِ البَاكِرِ"
#: Actors' pace. The model compares the tempo with theirs, not with the speaker's neutral tempo.
SPEECH_RATE = 0.75


@pytest.fixture(scope="session")
def synthesize_speech():
    @functools.cache
    def synthesize_speech(emotion):
        """Return `TEXT` in the default voice, which is not in the bundled model's training set."""
        (utterance,) = avtts.speak(TEXT, emotion=emotion, rate=SPEECH_RATE)
        blocks = resample_blocks([utterance.samples], utterance.sample_rate, SAMPLE_RATE)
        return np.concatenate(list(blocks))

    return synthesize_speech
