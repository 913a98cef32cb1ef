"""The speech of a scene that is taken from a recording."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import numpy as np

import avtts.text
from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.dsp.streaming import StreamBuffer
from avtts.dsp.types import Float32Array, Float64Array
from avtts.errors import AvttsWarning, InputError
from avtts.face.coarticulation import ArticulationCurves
from avtts.listen.analyzer import RecordingAnalyzer
from avtts.listen.inversion.retargeting import ArticulationWindow
from avtts.pipeline.scene_speech import Segment
from avtts.pipeline.utterance import TRACK_FPS, Utterance

MIN_RECORDING_SECONDS = 0.1


@dataclass(frozen=True, kw_only=True)
class RecordedUtterance(Utterance):
    """A sentence of a recording, or without a transcript a segment between pauses."""

    source_score: TimedScore  #: its position in the recording, which may start later than the clip
    articulation: ArticulationWindow
    audio_buffer: StreamBuffer  #: the audio of the whole recording
    audio_sample_rate: int

    @property
    def sample_rate(self) -> int:
        return self.audio_sample_rate

    @property
    def tracks(self) -> Mapping[str, Float64Array]:
        if self.shot.scene.recording:  # tracks are indexed from the start of a clip, without gaps
            return {}
        return self.articulation.sample_tracks(self.timed_score.get_frame_range(TRACK_FPS))

    @property
    def _recording_start(self) -> float:
        """The clip time in seconds of the recording's first sample."""
        return (self.timed_score.start_ms - self.source_score.start_ms) / 1000

    def _get_articulation(self, fps: float) -> ArticulationCurves | None:
        """Use visemes where the words are known, and else the inverted articulation."""
        if any(score.words for _, score in self.source_score.context_scores):
            return None
        times = np.array(self.timed_score.get_frame_range(fps)) / fps
        return self.articulation.sample_curves(times - self._recording_start)

    def _generate_audio(self) -> Float32Array:
        start = max(self.first_sample - round(self._recording_start * self.sample_rate), 0)
        return self.audio_buffer.read(start, start + self.sample_count)


@dataclass(frozen=True)
class RecordedSpeech:
    """The recording of `analyzer`, with the lip movements of the speaker `speaker_name`."""

    analyzer: RecordingAnalyzer
    speaker_name: str = ""
    scene_number: int | None = None  #: in a project, for the location of an error

    def __post_init__(self) -> None:
        if self.analyzer.recording.duration < MIN_RECORDING_SECONDS:
            raise InputError(
                "{path} is too short; give at least {min_seconds} s of audio",
                code="recording_too_short_for_lip_sync",
                path=self.analyzer.recording.path,
                min_seconds=MIN_RECORDING_SECONDS,
            )

    @property
    def text(self) -> str:
        return self.analyzer.text

    def iter_segments(self) -> Iterator[Segment]:
        recording, has_speech = self.analyzer.recording, False
        audio_buffer = StreamBuffer(recording.iter_playback_blocks)
        for source_score, articulation in self._locate_errors(self.analyzer):
            has_speech |= source_score.score.has_speech
            create_utterance = partial(
                RecordedUtterance,
                source_score=source_score,
                articulation=articulation,
                audio_buffer=audio_buffer,
                audio_sample_rate=recording.sample_rate,
            )
            yield Segment(replace(source_score.score, speaker=self.speaker_name), create_utterance)
        if not has_speech:
            warning = AvttsWarning(
                "found no speech in {path}, so the mouth stays closed",
                code="no_speech_for_lip_sync",
                path=recording.path,
            )
            warnings.warn(warning, stacklevel=2)

    def get_progress(self, score: Score, end_ms: int) -> float:
        return min(end_ms / self.analyzer.duration_ms, 1.0)

    def validate_text(self) -> None:
        if self.text:
            avtts.text.check(self.text, speakers=self.analyzer.speaker_names)

    def validate_alignment(self) -> Iterator[float]:
        """Align the whole transcript, since it may diverge from the audio at any point."""
        scores = self._locate_errors(self.analyzer.iter_aligned_scores()) if self.text else ()
        return accumulate(score.duration_ms / self.analyzer.duration_ms for score in scores)

    def _locate_errors[T](self, items: Iterable[T]) -> Iterator[T]:
        try:
            yield from items
        except InputError as error:
            if self.scene_number is None:
                raise
            raise InputError(
                "scene {scene}, {path}: {cause}",
                code="error_in_scene_recording",
                scene=self.scene_number,
                path=self.analyzer.recording.path,
                cause=error,
            ) from error
