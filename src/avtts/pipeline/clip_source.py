"""The interface through which writers read a clip."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.timeline import Timeline
from avtts.pipeline.utterance import Utterance


@dataclass(frozen=True)
class ClipSource(ABC):
    """A repeatable stream of utterances, with the configuration for rendering them.

    It holds no audio or frames. Each iteration generates them again, deterministically and one
    sentence at a time, so memory does not grow with the clip's duration.
    """

    render_config: RenderConfig
    timeline: Timeline
    input_paths: tuple[Path, ...]  #: the input files, which are never overwritten

    def __iter__(self) -> Iterator[Utterance]:
        return self.timeline.iter_utterances()

    @property
    def text(self) -> str:
        """The text that the span of each word indexes; empty if the clip has no words."""
        return self.timeline.text if any(scene.text for scene in self.timeline.scenes) else ""

    @cached_property
    def duration(self) -> float:
        """The duration in seconds."""
        return max(utterance.end for utterance in self.timeline.iter_utterances())

    @property
    @abstractmethod
    def sample_rate(self) -> int:
        """The audio sample rate in hertz."""

    @property
    @abstractmethod
    def channel_count(self) -> int:
        """The number of audio channels."""

    def validate_text(self) -> None:
        """Raise any error in the text that an iteration would raise later. This is fast."""
        for scene in self.timeline.scenes:
            if scene.speech:
                scene.speech.validate_text()

    def validate_alignment(self) -> Iterator[float]:
        """Raise any error that only a full pass can find, yielding its progress from 0 to 1."""
        scenes = self.timeline.scenes
        for index, scene in enumerate(scenes):
            for fraction in scene.speech.validate_alignment() if scene.speech else ():
                yield (index + fraction) / len(scenes)

    def measure_loudness(self) -> Iterator[float]:
        """Run the pass that the audio mix needs, if any, yielding its progress from 0 to 1."""
        return iter(())
