"""Gesture planners for blinks and saccades."""

from collections.abc import Iterator

from avtts.face.gesture import Gesture, GestureContext

#: One frame at 25 fps, so that every blink has a frame with closed eyelids.
BLINK_CLOSED_SECONDS = 0.04
#: Blinks at shorter intervals look like a tic.
MIN_BLINK_INTERVAL_SECONDS = 0.9
#: A blink is delayed by up to this long to coincide with a phrase end, where speakers blink most.
MAX_BLINK_DELAY_SECONDS = 1.2

SACCADE_SECONDS = 0.04
FIXATION_SECONDS = 0.9
#: Horizontal and vertical. It is about the angle between the eyes of a listener.
SACCADE_STD_DEGREES = (1.1, 0.5)


def plan_blinks(context: GestureContext) -> Iterator[Gesture]:
    """Yield blinks at the emotion's rate, preferably at phrase ends, and one after the sentence."""
    phrase_ends = [end for _, end in context.phrase_intervals]
    final_time = (
        min(phrase_ends[-1] + 0.08, context.duration)
        if phrase_ends
        else context.duration + MIN_BLINK_INTERVAL_SECONDS
    )
    time = 0.0
    while True:
        mean_interval = 60 / context.get_parameter(
            time, lambda expression: expression.blinks_per_minute
        )
        due_time = time + max(
            MIN_BLINK_INTERVAL_SECONDS, mean_interval * context.rng.lognormal(-0.3, 0.45)
        )
        time = next(
            (end for end in phrase_ends if due_time <= end < due_time + MAX_BLINK_DELAY_SECONDS),
            due_time,
        )
        if time > final_time - MIN_BLINK_INTERVAL_SECONDS:
            break
        yield create_blink(context, time)
    if phrase_ends:
        yield create_blink(context, final_time)


def plan_saccades(context: GestureContext) -> Iterator[Gesture]:
    """Yield fixations near the camera. The gaze returns to the camera between sentences."""
    start = context.rng.uniform(0.3, 0.8)
    while start < context.duration - 0.4:
        scale = context.get_parameter(start, lambda expression: expression.saccade_scale)
        fixation_seconds = FIXATION_SECONDS * context.rng.lognormal(0, 0.4) / max(scale, 0.3)
        right, up = context.rng.normal(0, SACCADE_STD_DEGREES).clip(-2.2, 2.2) * scale
        end = min(start + fixation_seconds, context.duration)
        gaze = {"gaze_right": right, "gaze_up": up}
        yield Gesture(gaze, start, end, SACCADE_SECONDS, SACCADE_SECONDS)
        start = end + SACCADE_SECONDS


def create_blink(context: GestureContext, time: float) -> Gesture:
    """Create a blink that is fully closed at `time`, closing twice as fast as it opens."""
    motion_seconds = (
        context.get_parameter(time, lambda expression: expression.blink_seconds)
        - BLINK_CLOSED_SECONDS
    )
    return Gesture(
        {"blink": 1.0},
        time,
        time + BLINK_CLOSED_SECONDS,
        motion_seconds / 3,
        2 * motion_seconds / 3,
    )
