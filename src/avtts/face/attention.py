"""Turning the eyes and the head between the camera and the other presenters."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from avtts.core.phonemes import PAUSE
from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.dsp.interpolation import smoothstep
from avtts.dsp.types import Float64Array
from avtts.face.gesture import Gesture, GestureContext

#: By control, the degrees and the duration in seconds of a turn. The eyes arrive first.
TURNS = {"gaze_right": (32.0, 0.16), "head_right": (17.0, 0.7)}
#: A speaker turns to the next one this long before the end of speech.
HAND_OVER_LEAD_SECONDS = 0.45
#: A new speaker turns to the camera this long after the start of speech.
TAKE_OVER_DELAY_SECONDS = 0.2
#: A listener turns to a new speaker this long after the start of speech.
REACTION_SECONDS = 0.25

GLANCES_PER_MINUTE = 7.0  #: of the listening time outside the margins
GLANCE_SECONDS = (0.7, 1.2)  #: the range of its duration
GLANCE_MARGIN_SECONDS = 1.0  #: from each end of a score, where the head may be turning
GLANCE_HEAD_FRACTION = 0.4  #: of the head's turn that a glance at the camera reverses


def apply_turns(
    curves: dict[str, Float64Array],
    timed_score: TimedScore,
    times: Float64Array,
    presenter: str,
    directions: Mapping[str, float],
) -> None:
    """Add a turn toward each other speaker in `directions` to `curves` in place.

    A turn lies within the two scores that it joins, so both see all of it.
    """
    targets = {**directions, presenter: 0.0}
    scores = timed_score.context_scores
    for control, (degrees, seconds) in TURNS.items():
        direction = np.full(len(times), targets.get(scores[0][1].speaker, 0.0), np.float64)
        for (_, previous), (start_ms, score) in pairwise(scores):
            if score.speaker != previous.speaker and score.duration_ms:
                offset = _compute_turn_offset(previous, score, presenter)
                duration = min(seconds, score.duration_ms / 1000 - offset)
                progress = smoothstep((times - start_ms / 1000 - offset) / duration)
                direction += progress * (targets.get(score.speaker, 0.0) - direction)
        curves[control] += degrees * direction


def _compute_turn_offset(previous: Score, score: Score, presenter: str) -> float:
    """Return when `presenter` starts to turn, in seconds from the start of `score`."""
    if previous.speaker == presenter:
        lead = _measure_pause(previous, trailing=True) + HAND_OVER_LEAD_SECONDS
        return -min(lead, 0.4 * previous.duration_ms / 1000)
    delay = TAKE_OVER_DELAY_SECONDS if score.speaker == presenter else REACTION_SECONDS
    return min(_measure_pause(score, trailing=False) + delay, 0.25 * score.duration_ms / 1000)


def _measure_pause(score: Score, *, trailing: bool) -> float:
    """Return the duration in seconds of the pause at one end of `score`, or 0 if it has none."""
    phones = score.phones[-1:] if trailing else score.phones[:1]
    return sum(phone.duration_ms for phone in phones if phone.phoneme == PAUSE) / 1000


def plan_camera_glances(context: GestureContext, direction: float) -> Iterator[Gesture]:
    """Yield occasional glances at the camera by a listener who is turned to `direction`."""
    (gaze_degrees, gaze_seconds), (head_degrees, head_seconds) = TURNS.values()
    gaze = {"gaze_right": -direction * gaze_degrees}
    head = {"head_right": -direction * head_degrees * GLANCE_HEAD_FRACTION}
    end = 0.0
    while True:
        start = end + GLANCE_MARGIN_SECONDS + context.rng.exponential(60 / GLANCES_PER_MINUTE)
        end = start + context.rng.uniform(*GLANCE_SECONDS)
        if end > context.duration - GLANCE_MARGIN_SECONDS:
            return
        yield Gesture(gaze, start + gaze_seconds, end, gaze_seconds, gaze_seconds)
        yield Gesture(head, start + head_seconds, end, head_seconds, head_seconds)
