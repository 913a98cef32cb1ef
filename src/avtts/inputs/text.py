"""The input source for plain text, Markdown and SSML."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

import avtts.text
from avtts.core.score import Score
from avtts.inputs.base import SynthesisConfig


@dataclass(frozen=True)
class TextSource:
    """A text that is spoken at its natural pace. It implements `InputSource`."""

    text: str = field(repr=False)
    #: The settings of each speaker who may take a turn, by name.
    speakers: Mapping[str, SynthesisConfig] = field(default_factory=dict)
    lexicon: Mapping[str, str] = field(default_factory=dict)  #: a project's readings

    def validate(self) -> None:
        avtts.text.check(self.text, speakers=self.speakers)

    def iter_scores(self, config: SynthesisConfig) -> Iterator[Score]:
        """Yield the scores of each turn. `config` applies to the text before any name."""
        from avtts.prosody import compose  # loads NumPy, which reading `text` does not need

        emotions = {name: speaker.emotion for name, speaker in self.speakers.items()}
        sentences = avtts.text.read(
            self.text, emotion=config.emotion, speakers=emotions, lexicon=self.lexicon
        )
        for name, turn in groupby(sentences, lambda sentence: sentence.words[0].style.speaker):
            speaker = self.speakers.get(name, config)
            scores = compose(
                turn, base_pitch=speaker.base_pitch, rate=speaker.rate, seed=speaker.seed
            )
            yield from (replace(score, speaker=name) for score in scores)

    def get_progress(self, score: Score, end_ms: int, config: SynthesisConfig) -> float:
        return score.words[-1].word.span[1] / len(self.text) if score.words else 1.0
