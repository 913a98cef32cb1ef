"""The speech of one scene, and its synthesis from an input source."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.inputs import InputSource, SynthesisConfig
from avtts.pipeline.speaker import Speaker
from avtts.pipeline.utterance import SynthesizedUtterance, Utterance


class Segment(NamedTuple):
    """A Score that has no position on the timeline yet."""

    score: Score
    #: Takes the scheduled score and the random seed.
    create_utterance: Callable[[TimedScore, int], Utterance]


class SceneSpeech(Protocol):
    @property
    def text(self) -> str:
        """The text that the spans of the words index."""

    def iter_segments(self) -> Iterator[Segment]:
        """Yield the segments lazily, each with its `score.speaker` set."""

    def get_progress(self, score: Score, end_ms: int) -> float:
        """Return the fraction, from 0 to 1, that is spoken when `score` ends at `end_ms`."""

    def validate_text(self) -> None:
        """Raise any error in the text that `iter_segments` would raise later."""

    def validate_alignment(self) -> Iterator[float]:
        """Raise any error that only a full pass can find, yielding its progress from 0 to 1."""


def create_synthesized_segment(score: Score, speaker: Speaker) -> Segment:
    return Segment(
        replace(score, speaker=speaker.name),
        lambda timed_score, seed: SynthesizedUtterance(timed_score, seed, speaker.voice),
    )


def get_synthesis_config(speaker: Speaker) -> SynthesisConfig:
    options = speaker.options
    return SynthesisConfig(options.emotion, speaker.voice.base_pitch, options.rate, options.seed)


@dataclass(frozen=True)
class SynthesizedSpeech:
    """`source`, spoken by `default_speaker` except for the turns of `speakers`."""

    source: InputSource
    default_speaker: Speaker
    speakers: Mapping[str, Speaker]

    @property
    def text(self) -> str:
        return self.source.text

    def iter_segments(self) -> Iterator[Segment]:
        for score in self.source.iter_scores(get_synthesis_config(self.default_speaker)):
            speaker = self.speakers.get(score.speaker, self.default_speaker)
            yield create_synthesized_segment(score, speaker)

    def get_progress(self, score: Score, end_ms: int) -> float:
        return self.source.get_progress(score, end_ms, get_synthesis_config(self.default_speaker))

    def validate_text(self) -> None:
        self.source.validate()

    def validate_alignment(self) -> Iterator[float]:
        return iter(())
