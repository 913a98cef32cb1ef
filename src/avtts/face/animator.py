"""Convert a Score to an Animation in a sequence of passes over the control curves."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType

import numpy as np

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.dsp.types import Float64Array
from avtts.face import attention, eye_motion, listener, visual_prosody
from avtts.face.animation import Animation
from avtts.face.coarticulation import ArticulationCurves, coarticulate_segments
from avtts.face.contact_constraints import enforce_contacts, get_lip_contact
from avtts.face.controls import ANGLES, BREATH, CONTROLS, MUSCLES, get_emotion_control
from avtts.face.expression import EmotionTrack, ExpressionLibrary
from avtts.face.gesture import GestureContext, GesturePlanner, apply_gestures
from avtts.face.visemes import build_viseme_segments

GESTURE_PLANNERS: tuple[GesturePlanner, ...] = (
    eye_motion.plan_blinks,
    eye_motion.plan_saccades,
    visual_prosody.plan_accent_gestures,
    visual_prosody.plan_question_gesture,
    visual_prosody.plan_head_shakes,
    visual_prosody.plan_postures,
    visual_prosody.plan_breaths,
)

#: The fraction of the emotion's jaw opening that remains during speech. A larger value prevents
#: closures.
EMOTION_JAW_WEIGHT_IN_SPEECH = 0.25


def animate_score(
    timed_score: TimedScore,
    *,
    fps: float,
    seed: int = 0,
    articulation: ArticulationCurves | None = None,
    presenter: str = "",
    resting_emotion: Emotion = NEUTRAL,
    directions: Mapping[str, float] = MappingProxyType({}),
) -> Animation:
    """Animate the frames of `timed_score` at `fps`, deterministically for a given `seed`.

    `articulation`, if given, holds mouth curves for those frames that were estimated from audio.
    The phonemes are then only estimates, and are used for lip contacts alone.

    The face is that of the speaker named `presenter`, who listens to the scores of all others in
    `resting_emotion`. `directions` has the side of each of those by name: -1 for the viewer's left,
    1 for the right, and 0 or no entry if they are not beside the presenter.
    """
    frames = timed_score.get_frame_range(fps)
    times = np.array(frames) / fps
    curves = {control: np.zeros(len(frames)) for control in CONTROLS}
    if not frames:
        return Animation(frames, fps, curves)
    seed += zlib.crc32(presenter.encode()) << 32
    is_listening = timed_score.score.speaker != presenter
    echo = partial(listener.echo_emotions, resting_emotion=resting_emotion)
    timed_score = _map_other_speakers(timed_score, presenter, echo)
    expressions = ExpressionLibrary()
    emotion_track = EmotionTrack(
        timed_score, times, listener.compute_emotion_boundaries(timed_score, presenter)
    )
    sample_parameter = partial(emotion_track.sample_curve, expressions.blend_parameter)

    _apply_expression(curves, expressions, emotion_track)
    for start_ms, score in timed_score.context_scores:
        for index, planner in enumerate(_select_planners(score, presenter, directions)):
            rng = np.random.default_rng([seed, start_ms, index])
            gestures = planner(GestureContext(score, expressions, rng))
            apply_gestures(curves, gestures, times - start_ms / 1000)
    for control in ("blink", BREATH):
        np.minimum(curves[control], 1.0, out=curves[control])
    motion_scale = sample_parameter(lambda expression: expression.head_motion_scale)
    visual_prosody.apply_head_drift(curves, times, motion_scale, seed=seed)
    attention.apply_turns(curves, timed_score, times, presenter, directions)

    segments = build_viseme_segments(
        _map_other_speakers(timed_score, presenter, listener.mute_score)
    )
    if articulation and not is_listening:
        segments = list(filter(get_lip_contact, segments))
    else:
        articulation = coarticulate_segments(segments, times)
    apply_articulation(curves, articulation, sample_parameter(lambda e: e.jaw_scale))
    listener.apply_listening_posture(curves, timed_score, times, presenter, seed=seed)
    enforce_contacts(curves, segments, times, fps)
    if is_listening:
        listener.hold_poses(curves)
    return Animation(frames, fps, curves)


def _map_other_speakers(
    timed_score: TimedScore, presenter: str, transform: Callable[[Score], Score]
) -> TimedScore:
    """Return `timed_score` with `transform` applied to each score that is not of `presenter`."""

    def map_score(score: Score) -> Score:
        return score if score.speaker == presenter else transform(score)

    previous, following = timed_score.previous_score, timed_score.next_score
    return replace(
        timed_score,
        score=map_score(timed_score.score),
        previous_score=previous and map_score(previous),
        next_score=following and map_score(following),
    )


def _apply_expression(
    curves: dict[str, Float64Array], expressions: ExpressionLibrary, emotion_track: EmotionTrack
) -> None:
    for muscle in MUSCLES:
        curves[get_emotion_control(muscle)] += emotion_track.sample_curve(
            expressions.blend_contraction, muscle
        )
    for angle in ANGLES:
        curves[angle] += emotion_track.sample_curve(expressions.blend_angle, angle)


def _select_planners(
    score: Score, presenter: str, directions: Mapping[str, float]
) -> tuple[GesturePlanner, ...]:
    if score.speaker == presenter:
        return GESTURE_PLANNERS
    direction = directions.get(score.speaker, 0.0)
    return (*listener.GESTURE_PLANNERS, partial(attention.plan_camera_glances, direction=direction))


def apply_articulation(
    curves: dict[str, Float64Array],
    articulation: ArticulationCurves,
    jaw_scale: Float64Array | float,
) -> None:
    """Add `articulation` to `curves` in place, with its jaw curve multiplied by `jaw_scale`.

    The emotion's jaw opening is attenuated while speech is present.
    """
    curves["jaw"] *= 1 - (1 - EMOTION_JAW_WEIGHT_IN_SPEECH) * articulation.presence
    for control, curve in articulation.controls.items():
        curves[control] += curve * jaw_scale if control == "jaw" else curve
