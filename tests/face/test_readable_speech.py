"""The visual cues of lip-reading, measured in millimeters on the posed mesh at 25 fps."""

import functools

import numpy as np
import pytest

import avtts
from avtts.core.emotions import list_emotion_and_style_names
from avtts.face.head import PRESENTERS, load_head, measure
from avtts.face.visemes import phonemes_to_visemes

# Every viseme, with labials adjacent to each other and to spread and rounded vowels.
TEXT = "ثَوْبُ فَاطِمَةَ مُنَظَّفٌ. هَذَا شَيْخٌ يَبِيعُ الْفُولَ فِي سُوقِ حَلَبَ، كَمْ فَمًا رَأَى؟"
MAX_CONTACT_GAP_MM = 0.5

load_cached_head = functools.cache(load_head)


@pytest.fixture(scope="module", params=PRESENTERS)
def head(request):
    return load_cached_head(request.param)


@pytest.fixture(scope="module", params=[*list_emotion_and_style_names(), "joy+surprise"])
def emotion(request):
    return request.param


@pytest.fixture(scope="module", params=[1, 1.5])
def phone_measurements(request, head, emotion):
    """Each spoken phoneme, paired with the measurements of the frames that overlap it."""
    measurements = []
    for utterance in avtts.speak(TEXT, emotion=emotion, rate=request.param):
        frames = [measure(head, pose) for pose in utterance.animation(25).iter_poses()]
        times = np.array(utterance.timed_score.get_frame_range(25)) / 25
        boundaries = utterance.start + np.array(utterance.score.compute_boundaries_ms()) / 1000
        for phone, start, end in zip(
            utterance.score.phones, boundaries, boundaries[1:], strict=False
        ):
            frame_indices = np.flatnonzero((times >= start - 0.0201) & (times <= end + 0.0201))
            measurements.append((phone.phoneme, [frames[index] for index in frame_indices]))
    return measurements


def collect_extremes(phone_measurements, phonemes, field, select=min):
    values = [
        select(getattr(frame, field) for frame in frames)
        for phoneme, frames in phone_measurements
        if phoneme in phonemes.split()
    ]
    assert values
    return np.array(values)


def test_text_covers_every_viseme():
    phonemes = [
        phone.phoneme for utterance in avtts.speak(TEXT) for phone in utterance.score.phones
    ]
    assert set(phonemes_to_visemes(phonemes)) == set(range(1, 14))


def test_mesh_reaches_each_phonemes_place_of_articulation(phone_measurements):
    assert collect_extremes(phone_measurements, "b m", "lip_gap").max() < MAX_CONTACT_GAP_MM
    assert collect_extremes(phone_measurements, "f", "lip_to_teeth").max() < MAX_CONTACT_GAP_MM
    assert collect_extremes(phone_measurements, "T D z.", "tongue_out", max).min() > 2
    assert collect_extremes(phone_measurements, "t t. l n", "tip_gap").max() < 1
    assert collect_extremes(phone_measurements, "k q", "back_gap").max() < 1
    assert collect_extremes(phone_measurements, "aa aa.", "lip_gap", max).min() > 5

    rounded, spread = "u uu uu. w", "aa aa. ii"
    assert (
        collect_extremes(phone_measurements, rounded, "mouth_width").max()
        < 0.85 * collect_extremes(phone_measurements, spread, "mouth_width", max).min()
    )
    assert collect_extremes(phone_measurements, rounded, "protrusion", max).min() > 3
