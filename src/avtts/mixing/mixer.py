"""The mixer: the speech of each utterance, with its background, at the project's loudness."""

import threading
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, partial

import numpy as np

from avtts.dsp.limiter import CONTEXT_BLOCKS, limit_true_peak
from avtts.dsp.loudness import SAMPLE_RATE as SAMPLE_RATE
from avtts.dsp.loudness import SAMPLES_PER_MS, db_to_amplitude
from avtts.dsp.types import Float32Array, Float64Array
from avtts.face.animation import Animation
from avtts.mixing.background import Background, BackgroundSegment, get_fade_out
from avtts.mixing.levels import CEILING, NOMINAL_LUFS, LevelMeter, MixGains, get_matching_gain_db
from avtts.mixing.sound_file import convert_to_stereo, measure_file_loudness
from avtts.mixing.speech import SpooledSpeech, get_speech_source, resample_utterance
from avtts.mixing.spool import Spool
from avtts.pipeline.shot import Shot
from avtts.pipeline.speaker import Speaker
from avtts.pipeline.utterance import Utterance
from avtts.project.model import Project
from avtts.prosody.emotion_style import get_style
from avtts.runtime.blas import limit_blas_threads

#: How much of the music or of a video determines its level. A preview cannot wait as long.
MEASURED_SECONDS, PREVIEW_MEASURED_SECONDS = 600, 30
#: The audio on each side of an utterance that affects its mix. A block of the limiter is 1 ms.
CONTEXT_MS = CONTEXT_BLOCKS
#: More than the time by which resampled speech extends beyond its utterance.
_RESAMPLING_TAIL_MS = 5


@dataclass(frozen=True, kw_only=True)
class MixedUtterance(Utterance):
    """The utterance `source`, with the stereo mix as its audio."""

    source: Utterance
    render_audio: Callable[[], Float32Array] = field(repr=False, compare=False)

    @property
    def sample_rate(self) -> int:
        return SAMPLE_RATE

    @property
    def tracks(self) -> Mapping[str, Float64Array]:
        return self.source.tracks

    def animation(self, fps: float) -> Animation:
        return self.source.animation(fps)

    def get_presenter_animation(
        self, presenter: Speaker, fps: float, directions: Mapping[str, float] | None = None
    ) -> Animation:
        return self.source.get_presenter_animation(presenter, fps, directions)

    def _generate_audio(self) -> Float32Array:
        if not self.sample_count:
            return np.zeros((0, 2), np.float32)
        with limit_blas_threads():
            return self.render_audio()


@dataclass(frozen=True)
class _Measurement:
    """The result of the measuring pass. The lists have one item for each utterance."""

    speech: list[SpooledSpeech]
    segments: list[BackgroundSegment]
    gains: MixGains


class Mixer:
    """Mixes the utterances of `project`, in any order and with the same result.

    Args:
        project: The source of the music and of the loudness target.
        iter_utterances: Returns all utterances, contiguous from time 0, for the measuring pass.
    """

    def __init__(
        self, project: Project, iter_utterances: Callable[[], Iterable[Utterance]]
    ) -> None:
        self._project, self._iter_utterances = project, iter_utterances
        self._background = Background(project, measured_seconds=MEASURED_SECONDS)
        self._preview_background = Background(project, measured_seconds=PREVIEW_MEASURED_SECONDS)
        self._estimate_recording_loudness = cache(
            partial(measure_file_loudness, max_seconds=PREVIEW_MEASURED_SECONDS)
        )
        self._measurement: _Measurement | None = None
        self._lock = threading.Lock()

    def mix(self, utterance: Utterance, *, is_preview: bool = False) -> Utterance:
        """Return `utterance` with the mix as its audio, which is computed when it is first read.

        Reading it runs `measure` if needed. With `is_preview`, estimated gains are used instead,
        and `utterance` need not be one of those of `iter_utterances`.
        """
        render = self._render_preview if is_preview else self._render_measured
        inherited = {item.name: getattr(utterance, item.name) for item in fields(Utterance)}
        return MixedUtterance(
            **inherited, source=utterance, render_audio=partial(render, utterance)
        )

    def measure(self) -> Iterator[Utterance]:
        """Find the gains in one pass, unless that is done, yielding each source utterance.

        The speech is kept in a temporary file, so the mix does not synthesize it again. A pass that
        is abandoned has no effect.
        """
        if self._measurement:
            return
        meter, spool, speech, segments = LevelMeter(), Spool(), [], []
        for utterance in self._iter_utterances():
            segment = BackgroundSegment.from_utterance(utterance)
            start_ms, end_ms, source = (
                segment.start_ms,
                segment.end_ms,
                get_speech_source(utterance),
            )
            if end_ms > start_ms:
                meter.add(
                    source,
                    resample_utterance(utterance),
                    self._background.render(segment, start_ms, end_ms),
                    has_speech=utterance.score.has_speech,
                )
                sound = utterance.sound
                spooled = spool.append(sound if sound.any() else sound[:0])
                speech.append(
                    SpooledSpeech(source, spooled, utterance.sample_rate, utterance.first_sample)
                )
                segments.append(segment)
            yield utterance
        gains = meter.compute_gains(self._project.loudness)
        self._measurement = _Measurement(speech, _set_end_times(segments), gains)

    def _render_measured(self, utterance: Utterance) -> Float32Array:
        with self._lock:
            deque(self.measure(), maxlen=0)
        measurement = self._measurement
        assert measurement
        start_ms, end_ms = _get_context_range(utterance)
        sound = np.zeros(((end_ms - start_ms) * SAMPLES_PER_MS, 2), np.float32)

        def get_rows(first_ms: int, last_ms: int) -> Float32Array:
            return sound[
                (first_ms - start_ms) * SAMPLES_PER_MS : (last_ms - start_ms) * SAMPLES_PER_MS
            ]

        segments, gains = measurement.segments, measurement.gains
        for index in range(
            bisect_right(segments, start_ms, key=lambda segment: segment.end_ms),
            bisect_left(segments, end_ms, key=lambda segment: segment.start_ms),
        ):
            segment, speech = segments[index], measurement.speech[index]
            first_ms = max(start_ms, segment.start_ms - _RESAMPLING_TAIL_MS)
            last_ms = min(end_ms, segment.end_ms + _RESAMPLING_TAIL_MS)
            resampled = speech.resample(first_ms * SAMPLES_PER_MS, last_ms * SAMPLES_PER_MS)
            get_rows(first_ms, last_ms)[:] += convert_to_stereo(
                gains.speech[speech.source] * resampled
            )
            first_ms, last_ms = max(start_ms, segment.start_ms), min(end_ms, segment.end_ms)
            if (background := self._background.render(segment, first_ms, last_ms)) is not None:
                get_rows(first_ms, last_ms)[:] += gains.background * background
        return _limit_and_trim(sound)

    def _render_preview(self, utterance: Utterance) -> Float32Array:
        start_ms, end_ms = _get_context_range(utterance)
        gain_db = speech_gain_db = 0.0
        if (target := self._project.loudness) is not None:
            gain_db = target - NOMINAL_LUFS
            speech_gain_db = gain_db + get_matching_gain_db(self._estimate_loudness(utterance.shot))
        speech = np.pad(resample_utterance(utterance), ((CONTEXT_MS * SAMPLES_PER_MS,), (0,)))
        sound = db_to_amplitude(speech_gain_db) * convert_to_stereo(speech)
        segment, first_ms = BackgroundSegment.from_utterance(utterance), max(start_ms, 0)
        if (background := self._preview_background.render(segment, first_ms, end_ms)) is not None:
            sound[-len(background) :] += db_to_amplitude(gain_db) * background
        return _limit_and_trim(sound)

    def _estimate_loudness(self, shot: Shot) -> float | None:
        """Return the loudness of the source of speech in `shot`, without a pass over it."""
        if shot.scene.recording:
            return self._estimate_recording_loudness(shot.scene.recording)
        return NOMINAL_LUFS + get_style(shot.speaker.options.emotion).loudness_db


def _get_context_range(utterance: Utterance) -> tuple[int, int]:
    return utterance.timed_score.start_ms - CONTEXT_MS, utterance.timed_score.end_ms + CONTEXT_MS


def _limit_and_trim(sound: Float32Array) -> Float32Array:
    """Limit the audio of `_get_context_range`, and remove the context."""
    context_length = CONTEXT_MS * SAMPLES_PER_MS
    limited = limit_true_peak(sound, CEILING, block_length=SAMPLES_PER_MS)
    return limited[context_length:-context_length]


def _set_end_times(segments: list[BackgroundSegment]) -> list[BackgroundSegment]:
    """Return `segments` with the ends of the scenes and of the clip, which only a pass can find."""
    scene_ends = {segment.scene_index: segment.end_ms for segment in segments}
    fade_out = get_fade_out(max(scene_ends.values(), default=0))
    return [
        replace(segment, scene_end_ms=scene_ends[segment.scene_index], fade_out=fade_out)
        for segment in segments
    ]
