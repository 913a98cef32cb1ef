"""The selected voice and head, loaded once and reused for any text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from avtts import Utterance, speak
from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.score import Score
from avtts.core.timeline import TimedScore
from avtts.pipeline import speaker as pipeline_speaker
from avtts.pipeline.utterance import SynthesizedUtterance
from avtts.project.options import ClipOptions

if TYPE_CHECKING:
    from avtts.face.head import Head


@dataclass(frozen=True)
class Speaker:
    """Its methods are generators, so that all work happens on the thread that iterates them."""

    voice: str  #: empty for the built-in voice that matches the head
    head: str

    def get_voice_name(self) -> str:
        """Return the name of the effective voice. This may load the head."""
        return self.voice or str(self._load_speaker().voice_name)

    def load_head(self) -> Head:
        return self._load_speaker().head

    def synthesize_text(
        self, text: str, *, emotion: Emotion = NEUTRAL, rate: float = 1.0, seed: int = 0
    ) -> Iterator[Utterance]:
        """Yield the utterances of `text`."""
        voice = self.voice or None
        yield from speak(text, voice=voice, head=self.head, emotion=emotion, rate=rate, seed=seed)

    def synthesize_score(self, create_score: Callable[[float], Score]) -> Iterator[Utterance]:
        """Yield one utterance of the Score that `create_score` builds from the base pitch."""
        voice = self._load_speaker().voice
        yield SynthesizedUtterance(TimedScore(create_score(voice.base_pitch)), seed=0, voice=voice)

    def _load_speaker(self) -> pipeline_speaker.Speaker:
        options = ClipOptions().override(voice=self.voice or None, head=self.head)
        return pipeline_speaker.Speaker(options=options)
