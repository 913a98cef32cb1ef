"""Facial expressions: the `face` sections of `emotions.yaml`, blended over time."""

from collections.abc import Callable
from itertools import groupby
from typing import Annotated

import msgspec
import numpy as np

from avtts.core.emotions import NEUTRAL, Emotion, load_emotion_settings
from avtts.core.timeline import TimedScore
from avtts.dsp.interpolation import compute_interval_weights
from avtts.dsp.types import Float64Array
from avtts.face.controls import ANGLES, MUSCLES

#: Half the duration of a cross-fade between expressions. A shorter one looks like a jump cut.
TRANSITION_SECONDS = 0.3

type Contraction = Annotated[float, msgspec.Meta(ge=0, le=2)]
type Degrees = Annotated[float, msgspec.Meta(ge=-30, le=30)]
type Factor = Annotated[float, msgspec.Meta(ge=0, le=4)]


class ExpressionPose(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Muscle contractions and joint angles in degrees, by control name."""

    muscles: dict[str, Contraction] = msgspec.field(name="muscles", default_factory=dict)
    angles: dict[str, Degrees] = msgspec.field(name="angles", default_factory=dict)

    def __post_init__(self) -> None:
        for configured, known in ((self.muscles, MUSCLES), (self.angles, ANGLES)):
            if unknown := configured.keys() - set(known):
                raise ValueError(f"{min(unknown)!r} is not one of {', '.join(known)}")


class Expression(ExpressionPose, forbid_unknown_fields=True, kw_only=True):
    """The static pose of an emotion and the parameters of its motion."""

    #: Added briefly on each pitch accent.
    accent: ExpressionPose = msgspec.field(name="accent", default_factory=ExpressionPose)
    #: Multiplies the jaw opening of speech.
    jaw_scale: Factor = msgspec.field(name="articulation", default=1.0)
    #: Multiplies the amplitude of head motion.
    head_motion_scale: Factor = msgspec.field(name="sway", default=1.0)
    #: Multiplies the rate and amplitude of saccades.
    saccade_scale: Factor = msgspec.field(name="restlessness", default=1.0)
    blinks_per_minute: Annotated[float, msgspec.Meta(ge=1, le=60)] = msgspec.field(
        name="blinks_per_minute", default=18.0
    )
    blink_seconds: Annotated[float, msgspec.Meta(ge=0.1, le=1)] = msgspec.field(
        name="blink_seconds", default=0.24
    )


class ExpressionLibrary:
    """A snapshot of the expression definitions, with weighted blending between them."""

    def __init__(self) -> None:
        self._definitions = load_emotion_settings("face", Expression)

    def blend_parameter(
        self, emotion: Emotion, get_parameter: Callable[[Expression], float]
    ) -> float:
        """Return the sum of `get_parameter` over the components of `emotion`, by their weights."""
        weights = emotion.weights.items()
        return sum(weight * get_parameter(self._definitions[name]) for name, weight in weights)

    def blend_contraction(self, emotion: Emotion, name: str) -> float:
        return self.blend_parameter(emotion, lambda expression: expression.muscles.get(name, 0.0))

    def blend_angle(self, emotion: Emotion, name: str) -> float:
        return self.blend_parameter(emotion, lambda expression: expression.angles.get(name, 0.0))

    def blend_accent(self, emotion: Emotion, name: str) -> float:
        return self.blend_parameter(
            emotion, lambda e: (e.accent.muscles | e.accent.angles).get(name, 0.0)
        )


class EmotionTrack:
    """The emotion of `timed_score` at each of `times`. It is neutral before and after the clip.

    `phone_boundaries` are the clip times, in seconds, at which each phone's emotion takes effect.
    """

    def __init__(
        self, timed_score: TimedScore, times: Float64Array, phone_boundaries: Float64Array
    ) -> None:
        emotions = [phone.emotion for phone in timed_score.context_phones]
        run_starts = [next(run) for _, run in groupby(range(len(emotions)), emotions.__getitem__)]
        boundaries = np.array([-np.inf, *phone_boundaries[[*run_starts, -1]], np.inf])
        self._emotions = [NEUTRAL, *(emotions[index] for index in run_starts), NEUTRAL]
        self._weights = compute_interval_weights(times, boundaries, TRANSITION_SECONDS)

    def sample_curve(self, get_value: Callable[..., float], *args: object) -> Float64Array:
        """Return `get_value(emotion, *args)` for each frame, cross-faded at emotion changes."""
        values = [get_value(emotion, *args) for emotion in self._emotions]
        return np.asarray(self._weights @ values)
