"""The Score: timed phonemes with their F0, loudness and voice quality.

Voices, face animation, captions and exports all take their timing from it. Durations are integer
milliseconds, so sums stay exact for a text of any length.
"""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.phonemes import PAUSE
from avtts.core.sentence import SentenceKind, Word


@dataclass(frozen=True, slots=True)
class VoiceQuality:
    """Phonation parameters other than F0 and loudness. Zero is the voice's modal phonation."""

    effort: float = 0.0  #: spectral tilt: the gain at 1-5 kHz relative to 0-1 kHz, in dB
    breathiness: float = 0.0  #: from 0 to 1
    tremor: float = 0.0  #: from 0 to 1


@dataclass(frozen=True, slots=True)
class Phone:
    """One realized phoneme or pause. A geminate is two phones."""

    phoneme: str
    duration_ms: int
    pitch: tuple[tuple[float, float], ...] = ()  #: (position in the phone from 0 to 1, F0 in Hz)
    loudness: float = 0.0  #: dB relative to neutral speech
    quality: VoiceQuality = VoiceQuality()
    emotion: Emotion = NEUTRAL
    accent: float = 0.0  #: pitch accent strength, set on the accented vowel; 1 is a normal accent


@dataclass(frozen=True, slots=True)
class ScoredWord:
    """A word and its position in a Score."""

    word: Word
    phones: range  #: indices into `Score.phones`


@dataclass(frozen=True, slots=True)
class Score:
    """One sentence, including its leading and trailing pauses."""

    phones: tuple[Phone, ...]
    words: tuple[ScoredWord, ...] = ()
    kind: SentenceKind = SentenceKind.STATEMENT
    speaker: str = ""  #: the name of a project's speaker, or empty for that of a plain text

    @property
    def duration_ms(self) -> int:
        return sum(phone.duration_ms for phone in self.phones)

    @property
    def has_speech(self) -> bool:
        """Whether any phone is not a pause. The gap between two subtitles has only pauses."""
        return any(phone.phoneme != PAUSE for phone in self.phones)

    def compute_boundaries_ms(self) -> list[int]:
        """Return the start time of each phone, followed by the end time of the score."""
        return list(accumulate((phone.duration_ms for phone in self.phones), initial=0))

    def shift_words(self, *, character_offset: int = 0, phone_offset: int = 0) -> Self:
        """Add `character_offset` to the text span and `phone_offset` to the phones of each word."""
        if not (character_offset or phone_offset):
            return self
        words = []
        for scored in self.words:
            start, end = scored.word.span
            word = replace(scored.word, span=(start + character_offset, end + character_offset))
            phones = range(scored.phones.start + phone_offset, scored.phones.stop + phone_offset)
            words.append(ScoredWord(word, phones))
        return replace(self, words=tuple(words))

    def extend_opening_pause(self, duration_ms: int) -> Self:
        """Return a copy whose first phone, which is a pause, is `duration_ms` longer."""
        pause, *phones = self.phones
        return replace(
            self, phones=(replace(pause, duration_ms=pause.duration_ms + duration_ms), *phones)
        )
