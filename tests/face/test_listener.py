"""The animation of presenters in a dialogue."""

import itertools

import numpy as np
import pytest

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.score import Phone, Score
from avtts.core.sentence import SentenceKind
from avtts.core.timeline import TimedScore, schedule_scores
from avtts.face import listener
from avtts.face.animator import animate_score
from avtts.face.coarticulation import ArticulationCurves
from avtts.face.controls import CONTROLS
from avtts.face.head import load_head, measure

DIRECTIONS = {"ليلى": {"عمر": -1}, "عمر": {"ليلى": 1}}


def create_score(speaker, syllable_count=16, emotion="neutral", kind=SentenceKind.STATEMENT):
    """Return a score of 0.2 s per syllable, between pauses of 0.1 s and 0.4 s."""
    timings = [("_", 100), *[("b", 80), ("a", 120)] * syllable_count, ("_", 400)]
    phones = tuple(Phone(*timing, emotion=Emotion.parse(emotion)) for timing in timings)
    return Score(phones, kind=kind, speaker=speaker)


def animate_scores(timed_scores, presenter, fps=25, **options):
    options |= {"fps": fps, "presenter": presenter, "directions": DIRECTIONS[presenter]}
    return [animate_score(timed_score, **options) for timed_score in timed_scores]


def compute_curves(scores, presenter="ليلى", **options):
    animations = animate_scores(schedule_scores(scores), presenter, **options)
    return {name: np.concatenate([a.curves[name] for a in animations]) for name in CONTROLS}


def find_onsets(is_active):
    return np.flatnonzero(np.diff(is_active.astype(int)) > 0)


@pytest.mark.parametrize("emotion", ["neutral", "joy", "surprise"])
def test_listener_keeps_lips_closed(emotion):
    (animation,) = animate_scores(
        [TimedScore(create_score("عمر", 6, emotion))],
        "ليلى",
        resting_emotion=Emotion.parse(emotion),
    )
    head = load_head("female")
    assert max(measure(head, pose).lip_gap for pose in animation.iter_poses()) < 0.5


def test_listener_ignores_recorded_articulation():
    timed_score = TimedScore(create_score("عمر"))
    ones = np.ones(len(timed_score.get_frame_range(25)))
    articulation = ArticulationCurves({"oris": ones}, ones)
    (animation,) = animate_scores([timed_score], "ليلى", articulation=articulation)
    assert not animation.curves["oris"].any()


@pytest.mark.parametrize(("presenter", "other"), [("ليلى", "عمر"), ("عمر", "ليلى")])
def test_presenter_faces_the_other_speaker_from_the_hand_over_eyes_first(presenter, other):
    curves = compute_curves(map(create_score, [presenter, other, presenter]), presenter, fps=100)
    head, gaze = (DIRECTIONS[presenter][other] * curves[c] for c in ("head_right", "gaze_right"))
    assert np.abs(head[:250]).max() < 5
    assert 15 < np.median(head[400:740]) < 20
    assert np.abs(head[860:]).max() < 5
    assert np.argmax(gaze > 25) < np.argmax(head > 8) < 330  # speech ends at 3.3 s


def test_listener_blinks_breathes_nods_and_glances_at_the_camera():
    curves = compute_curves([create_score("عمر", count) for count in [5, 30, 12, 40] * 6])
    minutes = len(curves["blink"]) / 25 / 60
    assert 12 < len(find_onsets(curves["blink"] > 0.9)) / minutes < 24
    assert 13 < len(find_onsets(curves["breath"] > 0.4)) / minutes < 17
    assert 3 < len(find_onsets(curves["head_up"] < -1.2)) / minutes < 12
    assert 0.01 < np.mean(np.abs(curves["gaze_right"]) < 5) < 0.2


def test_listener_raises_brows_on_a_question():
    statement, question = (
        compute_curves([create_score("عمر", kind=kind)])["emotion.frontalis_outer"]
        for kind in (SentenceKind.STATEMENT, SentenceKind.YES_NO_QUESTION)
    )
    assert question[-10] > statement[-10] + 0.2


def test_listener_echoes_emotion_later_and_weaker_over_resting_emotion():
    scores = [create_score("عمر"), create_score("عمر", emotion="joy"), create_score("عمر")]
    spoken, echoed, resting = (
        compute_curves(scores, presenter, resting_emotion=emotion)["emotion.zygomatic"]
        for presenter, emotion in [
            ("عمر", NEUTRAL),
            ("ليلى", NEUTRAL),
            ("ليلى", Emotion.parse("joy:0.2")),
        ]
    )
    assert 0.2 < np.ptp(echoed) / np.ptp(spoken) < 0.5
    spoken_onset, echoed_onset = (np.argmax(c > (c.min() + c.max()) / 2) for c in (spoken, echoed))
    assert 8 < echoed_onset - spoken_onset < 18
    assert resting[50] > echoed[50] + 0.1


@pytest.mark.parametrize("seed", range(4))
def test_curves_are_continuous_across_sentences_and_turns(seed):
    rng = np.random.default_rng(seed)
    scores = [
        create_score(
            str(rng.choice([*DIRECTIONS, *DIRECTIONS, "ضيف"])),
            rng.choice([1, 2, 8, 20]),
            str(rng.choice(["neutral", "joy", "surprise", "sadness"])),
            rng.choice(np.array(SentenceKind, object)),
        )
        for _ in range(10)
    ]
    animations = animate_scores(schedule_scores(scores), "ليلى", fps=500, seed=seed)
    for control in CONTROLS:
        # The limit for a 2 ms step is a held pose's error, plus the speed of a saccade or a blink.
        tolerance = {"gaze_right": 1.5, "blink": 0.08, "seal": 0.05}.get(control, 0) or (
            1.5 * listener.HOLD_TOLERANCE_MM / listener.DISPLACEMENTS_MM.get(control, 10)
        )
        curves = [animation.curves[control] for animation in animations]
        steps = [b[0] - a[-1] for a, b in itertools.pairwise(curves)]
        assert np.abs(steps).max() < tolerance, control


def test_presenters_are_deterministic_and_not_synchronized():
    scores = [create_score("ضيف", 25)] * 12
    first, repeated, second = (compute_curves(scores, name) for name in ("ليلى", "ليلى", "عمر"))
    np.testing.assert_equal(first, repeated)
    blinks = first["blink"] > 0.9, second["blink"] > 0.9
    assert (blinks[0] & blinks[1]).sum() < 0.2 * blinks[0].sum()
    for control in ("head_right", "breath"):
        assert np.corrcoef(first[control], second[control])[0, 1] < 0.8


def test_held_poses_repeat_and_stay_near_the_exact_geometry(monkeypatch):
    scores = [create_score("عمر", emotion="joy"), create_score("ليلى")]
    timed_scores = list(schedule_scores(scores))[:1]
    held = list(animate_scores(timed_scores, "ليلى")[0].iter_poses())
    monkeypatch.setattr(listener, "HOLD_TOLERANCE_MM", 0)
    exact = animate_scores(timed_scores, "ليلى")[0].iter_poses()
    assert np.mean([a == b for a, b in itertools.pairwise(held)]) > 0.3
    head = load_head("female")
    for poses in zip(held, exact, strict=True):
        a, b = (head.apply_head_rotation(head.apply_pose(pose)) for pose in poses)
        assert np.linalg.norm(a - b, axis=1).max() < 0.6
