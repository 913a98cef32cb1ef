"""The animation of a presenter during the scores of other speakers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from avtts.core.emotions import Emotion
from avtts.core.phonemes import PAUSE
from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.dsp.interpolation import compute_interval_weights
from avtts.dsp.types import Float64Array
from avtts.face import eye_motion, visual_prosody
from avtts.face.controls import ANGLES, BREATH
from avtts.face.gesture import Gesture, GestureContext, GesturePlanner

ECHO_STRENGTH = 0.35  #: the fraction of the speaker's emotion that a listener shows
ECHO_DELAY_SECONDS = 0.5
#: Half the duration of the cross-fade between speaking and listening.
ROLE_TRANSITION_SECONDS = 0.1

NOD_PROBABILITY = 0.55  #: per phrase
MIN_NOD_INTERVAL_SECONDS = 2.0
NOD_DEGREES = (1.6, 2.8)  #: the range of its amplitude
QUESTION_BROW_WEIGHT = 0.8  #: relative to the speaker's gesture

#: A pose is repeated until it would move the face by this distance, about half a pixel in a
#: two-shot at 720p. The renderer skips a repeated pose.
HOLD_TOLERANCE_MM = 0.35
#: The approximate largest displacement per unit of a control, by default that of a muscle.
DISPLACEMENTS_MM = dict.fromkeys(ANGLES, 0.3) | {
    "head_right": 1.8,
    "head_up": 2.2,
    "head_tilt": 2.4,
    "jaw": 1.8,
    BREATH: 0.8,
}
MUSCLE_DISPLACEMENT_MM = 10.0


def echo_emotions(score: Score, resting_emotion: Emotion) -> Score:
    """Return `score` with the emotions of a listener: weaker, and over `resting_emotion`."""

    @cache
    def blend_echo(emotion: Emotion) -> Emotion:
        parts = (*resting_emotion.parts, *emotion.scale_strength(ECHO_STRENGTH).parts)
        strengths = dict(sorted(parts, key=lambda part: part[1]))  # keeps each name's maximum
        return Emotion(tuple(sorted(strengths.items(), key=lambda part: -part[1])))

    phones = tuple(replace(phone, emotion=blend_echo(phone.emotion)) for phone in score.phones)
    return replace(score, phones=phones)


def mute_score(score: Score) -> Score:
    """Return `score` with every phone replaced by a pause."""
    return replace(score, phones=tuple(replace(phone, phoneme=PAUSE) for phone in score.phones))


def compute_emotion_boundaries(timed_score: TimedScore, presenter: str) -> Float64Array:
    """Return `timed_score.phone_boundaries`, delayed within the scores of other speakers."""
    boundaries, first_index = timed_score.phone_boundaries.copy(), 0
    for _, score in timed_score.context_scores:
        end_index = first_index + len(score.phones)
        if score.speaker != presenter:
            starts = boundaries[first_index:end_index]
            starts += np.minimum(ECHO_DELAY_SECONDS, (boundaries[end_index] - starts) / 2)
        first_index = end_index
    return boundaries


def plan_blinks(context: GestureContext) -> Iterator[Gesture]:
    """Yield blinks at the emotion's mean rate, however short the score is."""
    rate = context.get_parameter(0, lambda expression: expression.blinks_per_minute) / 60
    blink_count = int(rate * context.duration + context.rng.random())
    for index in range(blink_count):
        fraction = (index + context.rng.uniform(0.2, 0.75)) / blink_count
        yield eye_motion.create_blink(context, fraction * context.duration)


def plan_nods(context: GestureContext) -> Iterator[Gesture]:
    """Yield a small nod at the end of some of the speaker's phrases."""
    last_nod_time = -MIN_NOD_INTERVAL_SECONDS
    for _, end in context.phrase_intervals:
        time = min(end + context.rng.uniform(0.05, 0.25), context.duration)
        is_due = time > last_nod_time + MIN_NOD_INTERVAL_SECONDS
        if context.rng.random() < NOD_PROBABILITY and is_due:
            last_nod_time, degrees = time, context.rng.uniform(*NOD_DEGREES)
            yield Gesture({"head_up": -degrees}, time, time, rise=0.24, fall=0.34)


def plan_question_brows(context: GestureContext) -> Iterator[Gesture]:
    """Yield a raise of the eyebrows just after the speaker's, at the end of a question."""
    for gesture in visual_prosody.plan_question_gesture(context):
        brows = {
            control: QUESTION_BROW_WEIGHT * value
            for control, value in gesture.controls.items()
            if not control.startswith("head_")
        }
        yield replace(gesture, controls=brows, start=gesture.start + 0.2)


GESTURE_PLANNERS: tuple[GesturePlanner, ...] = (
    plan_blinks,
    eye_motion.plan_saccades,
    plan_nods,
    plan_question_brows,
)


def apply_listening_posture(
    curves: dict[str, Float64Array],
    timed_score: TimedScore,
    times: Float64Array,
    presenter: str,
    *,
    seed: int,
) -> None:
    """Close the mouth and add resting breaths to `curves` in place, while others speak."""
    start_times, scores = zip(*timed_score.context_scores, strict=True)
    boundaries = np.array([-np.inf, *start_times[1:], np.inf]) / 1000
    weights = compute_interval_weights(times, boundaries, ROLE_TRANSITION_SECONDS)
    listening = weights @ [float(score.speaker != presenter) for score in scores]
    curves["jaw"] *= 1 - listening
    curves["seal"] += listening
    phases = times / visual_prosody.RESTING_BREATH_SECONDS + np.random.default_rng(seed).random()
    breath = visual_prosody.RESTING_BREATH_DEPTH * np.sin(np.pi * phases) ** 2
    curves[BREATH] += listening * breath * (1 - curves[BREATH])


def hold_poses(curves: dict[str, Float64Array]) -> None:
    """Repeat each pose of `curves`, in place, until one differs by `HOLD_TOLERANCE_MM`."""
    scales = [DISPLACEMENTS_MM.get(control, MUSCLE_DISPLACEMENT_MM) for control in curves]
    poses = np.stack(list(curves.values()), 1) * scales
    sources = np.arange(len(poses))
    for row in range(1, len(poses)):
        if np.linalg.norm(poses[row] - poses[sources[row - 1]]) < HOLD_TOLERANCE_MM:
            sources[row] = sources[row - 1]
    for curve in curves.values():
        curve[:] = curve[sources]
