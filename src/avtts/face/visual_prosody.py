"""Visual prosody: head and eyebrow gestures that follow the intonation, and breathing."""

from collections.abc import Iterator

import numpy as np

from avtts.core.sentence import SentenceKind
from avtts.dsp.types import Float64Array
from avtts.face.controls import ANGLES, BREATH, MUSCLES, get_emotion_control
from avtts.face.gesture import Gesture, GestureContext

#: A nod on every word looks mechanical, so accents closer than this get one nod, unless the text
#: marks them as emphatic.
MIN_NOD_INTERVAL_SECONDS = 0.65
MIN_EMPHATIC_ACCENT = 1.4

QUESTION_POSE = {
    get_emotion_control("frontalis_inner"): 0.35,
    get_emotion_control("frontalis_outer"): 0.45,
    "upper_lid": -2.5,
    "head_up": 2.2,
    "head_tilt": 2.0,
}
#: A question word already marks the question, so a wh-question gets a weaker gesture.
QUESTION_POSE_WEIGHTS = {SentenceKind.YES_NO_QUESTION: 1.0, SentenceKind.WH_QUESTION: 0.7}

#: For yaw, pitch and roll.
POSTURE_STD_DEGREES = {"head_right": 1.6, "head_up": 0.6, "head_tilt": 0.9}
DRIFT_AMPLITUDE_DEGREES = {"head_right": 0.5, "head_up": 0.3, "head_tilt": 0.3}
#: The periods have no small common multiple, so the drift does not visibly repeat.
DRIFT_PERIODS_SECONDS = np.array([7.3, 4.1, 2.3])
RESTING_BREATH_SECONDS = 4.0
RESTING_BREATH_DEPTH = 0.6


def plan_accent_gestures(context: GestureContext) -> Iterator[Gesture]:
    """Yield the emotion's eyebrow gesture just before each accented vowel, and its nod on it."""
    last_nod_time = -MIN_NOD_INTERVAL_SECONDS
    for phone, start in zip(context.score.phones, context.phone_boundaries, strict=False):
        if phone.accent < 0.5 or (
            start < last_nod_time + MIN_NOD_INTERVAL_SECONDS and phone.accent < MIN_EMPHATIC_ACCENT
        ):
            continue
        last_nod_time = start
        brow_amplitude, nod_amplitude = min(phone.accent, 1.8) * context.rng.uniform(
            (0.3, 0.6), 1.1
        )
        brows = {
            get_emotion_control(muscle): brow_amplitude
            * context.expressions.blend_accent(phone.emotion, muscle)
            for muscle in MUSCLES
        }
        nod = {
            angle: nod_amplitude * context.expressions.blend_accent(phone.emotion, angle)
            for angle in ANGLES
        }
        yield Gesture(brows, start - 0.02, start + 0.1, rise=0.18, fall=0.35)
        yield Gesture(nod, start + 0.07, start + 0.09, rise=0.24, fall=0.36)


def plan_question_gesture(context: GestureContext) -> Iterator[Gesture]:
    """Yield a raise of the eyebrows and chin on the last word of a question, held past its end."""
    if (weight := QUESTION_POSE_WEIGHTS.get(context.score.kind)) and context.phrase_intervals:
        end = context.phrase_intervals[-1][1]
        weight *= 0.5 + 0.5 * min(
            context.get_parameter(end, lambda expression: expression.head_motion_scale), 1.4
        )
        controls = {control: weight * value for control, value in QUESTION_POSE.items()}
        yield Gesture(controls, end - 0.2, end + 0.2, rise=0.35, fall=0.4)


def plan_head_shakes(context: GestureContext) -> Iterator[Gesture]:
    """Yield one small head shake on the focused word of a negation."""
    if context.score.kind is SentenceKind.NEGATION:
        for scored_word in context.score.words:
            if scored_word.word.is_focus:
                start = context.phone_boundaries[scored_word.phones.start]
                yaw = 1.5 * context.get_parameter(
                    start, lambda expression: expression.head_motion_scale
                )
                yield Gesture({"head_right": yaw}, start + 0.1, start + 0.1, 0.22, 0.26)
                yield Gesture({"head_right": -yaw}, start + 0.36, start + 0.36, 0.26, 0.35)


def plan_postures(context: GestureContext) -> Iterator[Gesture]:
    """Yield a random head orientation for each phrase."""
    for start, end in context.phrase_intervals:
        motion_scale = context.get_parameter(start, lambda expression: expression.head_motion_scale)
        posture = {
            angle: motion_scale * std_degrees * float(np.clip(context.rng.normal(), -1.6, 1.6))
            for angle, std_degrees in POSTURE_STD_DEGREES.items()
        }
        yield Gesture(posture, start + 0.45, max(start + 0.45, end - 0.3), rise=0.8, fall=0.8)


def plan_breaths(context: GestureContext) -> Iterator[Gesture]:
    """Yield a fast inhalation before each phrase and a slow exhalation through it.

    A long silence gets resting breaths.
    """
    silence_start = 0.0
    for start, end in [*context.phrase_intervals, (context.duration, context.duration)]:
        period = RESTING_BREATH_SECONDS
        for index in range(int((start - silence_start) / period)):
            peak_time = silence_start + (index + 0.4) * period
            yield Gesture(
                {BREATH: RESTING_BREATH_DEPTH},
                peak_time,
                peak_time,
                rise=0.4 * period,
                fall=0.6 * period,
            )
        if end > start:
            depth = min(1.0, 0.3 + (end - start) / 4)
            yield Gesture({BREATH: depth}, start, start, rise=0.4, fall=end - start)
        silence_start = end


def apply_head_drift(
    curves: dict[str, Float64Array], times: Float64Array, motion_scale: Float64Array, *, seed: int
) -> None:
    """Add slow head motion, multiplied by `motion_scale`, to `curves` in place.

    `times` are seconds from the start of the clip, and `seed` sets the phases.
    """
    rng = np.random.default_rng(seed)
    for angle, amplitude in DRIFT_AMPLITUDE_DEGREES.items():
        phases = times[:, None] / DRIFT_PERIODS_SECONDS + rng.random(len(DRIFT_PERIODS_SECONDS))
        curves[angle] += motion_scale * amplitude * (np.sin(2 * np.pi * phases) @ [1.0, 0.6, 0.3])
