"""One sentence of a clip: its Score, with its audio and animation."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from numbers import Real

import numpy as np

from avtts.core.score import Score
from avtts.core.sentence import Word
from avtts.core.timeline import TimedScore
from avtts.dsp.types import Float32Array, Float64Array
from avtts.errors import InputError
from avtts.face.animation import Animation
from avtts.face.animator import animate_score
from avtts.face.coarticulation import ArticulationCurves
from avtts.pipeline.shot import Shot
from avtts.pipeline.speaker import Speaker
from avtts.runtime.blas import limit_blas_threads
from avtts.runtime.type_checks import check_type
from avtts.voices.base import Voice

TRACK_FPS = 100


@dataclass(frozen=True, slots=True)
class TimedWord:
    """One written word with its times. A number counts as one, however many words it takes."""

    word: Word  #: the last of its spoken words
    start: float  #: seconds into the clip
    end: float


@dataclass(frozen=True)
class Utterance(ABC):
    """Audio and animation are generated on demand, so reading only the times is cheap."""

    timed_score: TimedScore
    seed: int
    shot: Shot = field(default_factory=Shot, kw_only=True)
    #: During a cross-fade, the last utterance before it.
    outgoing: Utterance | None = field(default=None, kw_only=True, repr=False)

    @property
    def score(self) -> Score:
        return self.timed_score.score

    @property
    def speaker(self) -> str:
        """The name of a project's speaker; empty for a plain text."""
        return self.score.speaker

    @property
    def start(self) -> float:
        """The start time in seconds from the beginning of the clip."""
        return self.timed_score.start_ms / 1000

    @property
    def end(self) -> float:
        """The end time in seconds from the beginning of the clip."""
        return self.timed_score.end_ms / 1000

    @cached_property
    def times(self) -> list[float]:
        """The clip time in seconds at which each phone starts, followed by the end time."""
        return [
            (self.timed_score.start_ms + ms) / 1000 for ms in self.score.compute_boundaries_ms()
        ]

    @cached_property
    def words(self) -> list[TimedWord]:
        groups = (
            list(group)
            for _, group in groupby(self.score.words, lambda scored_word: scored_word.word.span)
        )
        return [
            TimedWord(
                group[-1].word, self.times[group[0].phones.start], self.times[group[-1].phones.stop]
            )
            for group in groups
        ]

    @property
    @abstractmethod
    def sample_rate(self) -> int:
        """The audio sample rate in hertz."""

    @property
    def first_sample(self) -> int:
        """The index of its first sample in the clip's audio."""
        return round(self.start * self.sample_rate)

    @property
    def sample_count(self) -> int:
        # A millisecond is not a whole number of samples, and rounding errors must not accumulate.
        return round(self.end * self.sample_rate) - self.first_sample

    @cached_property
    def sound(self) -> Float32Array:
        """The audio as it is written to files: shape (samples, channels), within [-1, 1]."""
        return self._generate_audio()

    @cached_property
    def samples(self) -> Float32Array:
        """The mono audio, within [-1, 1]. Concatenated, a clip's samples match its timeline."""
        return np.pad(self.sound.mean(axis=1), (0, self.sample_count - len(self.sound)))

    @property
    def tracks(self) -> Mapping[str, Float64Array]:
        """The articulator tracks of a recording by name, in millimeters at `TRACK_FPS`."""
        return {}

    def animation(self, fps: float) -> Animation:
        """Return the control curves for the frames of this utterance at `fps` frames a second."""
        check_type("fps", fps, Real)
        if not 0 < fps < math.inf:
            raise InputError(
                "fps must be a positive number, not {fps}", code="invalid_animation_fps", fps=fps
            )
        return self.get_presenter_animation(self.shot.speaker, fps)

    def get_presenter_animation(
        self, presenter: Speaker, fps: float, directions: Mapping[str, float] | None = None
    ) -> Animation:
        """Return the control curves of `presenter`, who speaks or listens.

        `directions` has the side of each other speaker, as `animate_score` takes it.
        """
        is_speaking = presenter.name == self.score.speaker
        return animate_score(
            self.timed_score,
            fps=fps,
            seed=self.seed,
            articulation=self._get_articulation(fps) if is_speaking else None,
            presenter=presenter.name,
            resting_emotion=presenter.options.emotion,
            directions=directions or {},
        )

    def _get_articulation(self, fps: float) -> ArticulationCurves | None:
        """Return mouth curves that replace those of the visemes, if there are any."""
        return None

    @abstractmethod
    def _generate_audio(self) -> Float32Array:
        """Return `sample_count` rows of audio, or fewer at the end of a recording."""


@dataclass(frozen=True)
class SynthesizedUtterance(Utterance):
    """An utterance whose audio `voice` synthesizes."""

    voice: Voice

    @property
    def sample_rate(self) -> int:
        return self.voice.sample_rate

    def _generate_audio(self) -> Float32Array:
        sound = np.zeros((self.sample_count, 1), np.float32)
        if self.score.has_speech:
            with limit_blas_threads():
                samples = self.voice.synthesise(self.score)[: len(sound)]
            sound[: len(samples), 0] = samples
        return sound
