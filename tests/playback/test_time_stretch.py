import numpy as np
import pytest

import avtts
from avtts.dsp.pitch import track_pitch
from avtts.playback import stretch_time


def test_stretch_time_preserves_animation_and_f0():
    (original,) = avtts.speak("مامَا", rate=0.75)
    stretched = stretch_time(original, 2)
    assert stretched.end == 4 * original.end
    assert len(stretched.samples) == 4 * len(original.samples)
    assert np.array_equal(
        stretched.animation(25).curves["jaw"], original.animation(100).curves["jaw"]
    )
    original_hz, stretched_hz = (
        track_pitch(utterance.samples, sample_rate=original.sample_rate, hop_length=240).f0_hz
        for utterance in (original, stretched)
    )
    expected_hz = np.median(original_hz[original_hz > 0])
    assert np.median(stretched_hz[stretched_hz > 0]) == pytest.approx(expected_hz, rel=0.05)
    expected_frame = np.flatnonzero(original_hz).mean()
    assert np.flatnonzero(stretched_hz).mean() / 4 == pytest.approx(expected_frame, abs=4)
