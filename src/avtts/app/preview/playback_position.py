"""The playback position as an utterance, a word and a phone."""

from bisect import bisect_right
from typing import NamedTuple, Self

from avtts import Utterance
from avtts.core.phonemes import PAUSE
from avtts.core.score import ScoredWord
from avtts.playback import UtteranceBuffer

TimeSpan = tuple[float, float]


class PlaybackPosition(NamedTuple):
    utterance: Utterance
    phone_index: int  #: its index in the score

    @classmethod
    def from_time(cls, buffer: UtteranceBuffer, position: float) -> Self | None:
        """Return the position at `position` seconds in `buffer`, or None if it is empty."""
        for utterance in buffer.find_utterances(position, position):
            starts = utterance.times[:-1]
            return cls(utterance, max(bisect_right(starts, position) - 1, 0))
        return None

    @property
    def phoneme(self) -> str:
        return self.utterance.score.phones[self.phone_index].phoneme

    @property
    def is_pause(self) -> bool:
        return self.phoneme == PAUSE

    @property
    def word(self) -> ScoredWord | None:
        """The current word. In a pause it is the previous word, or else the first."""
        words = self.utterance.score.words
        started_count = bisect_right(words, self.phone_index, key=lambda word: word.phones.start)
        return words[max(started_count - 1, 0)] if words else None

    def get_time_span(self, phones: range) -> TimeSpan:
        """Return the start and end times in seconds of the index range `phones`."""
        return self.utterance.times[phones.start], self.utterance.times[phones.stop]


def get_text_end(utterance: Utterance) -> int:
    """Return the offset in the clip's text up to which `utterance` and earlier ones speak."""
    words, shot = utterance.score.words, utterance.shot
    return words[-1].word.span[1] if words else shot.text_offset + shot.spoken_length


def find_word_times(buffer: UtteranceBuffer, text_offset: int) -> TimeSpan | None:
    """Return the times of the first word that ends after `text_offset`, if it is read yet."""
    utterances = buffer.utterances
    index = bisect_right(utterances, text_offset, key=get_text_end)
    while index < len(utterances) and not utterances[index].score.words:
        index += 1
    words = utterances[index].words if index < len(utterances) else []
    return next(((item.start, item.end) for item in words if item.word.span[1] > text_offset), None)


def find_adjacent_phone(buffer: UtteranceBuffer, position: float, direction: int) -> float | None:
    """Return the midpoint of the phone after `position`, or before it if `direction` is -1."""
    if (playback_position := PlaybackPosition.from_time(buffer, position)) is None:
        return None
    midpoints = [
        (utterance.times[index] + utterance.times[index + 1]) / 2
        for utterance in buffer.find_utterances(
            playback_position.utterance.start - 0.001, playback_position.utterance.end
        )
        for index, phone in enumerate(utterance.score.phones)
        if phone.phoneme != PAUSE
    ]
    return next((t for t in midpoints[::direction] if direction * (t - position) > 1e-6), None)
