"""Fit the speech of a group of cues to their times, as for dubbing.

Each cue gets its own rate: it is raised slightly to end with the cue, and further to clear the
next cue. Time that is left before the next cue of the same sentence is filled by lengthening the
speech or, if there is too much, by a pause that keeps the case ending of the preceding word.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from avtts.core.phonemes import VOWELS
from avtts.core.score import Score
from avtts.core.sentence import MAX_RATE, Break, Sentence, Syllable, Word
from avtts.inputs.base import SynthesisConfig
from avtts.inputs.cue import Cue
from avtts.inputs.cue_grouping import CueGroup
from avtts.prosody.generator import LEADING_PAUSE_MS, compose
from avtts.text.g2p.letter_to_sound import pronounce_word

#: Multiples of the configured rate. The first is not noticeable; above the second, words are lost.
MAX_SPEEDUP_TO_END, MAX_SPEEDUP_TO_CLEAR = 1.3, 1.5
#: Duration is not exactly inverse to the rate, so fitting iterates and overshoots slightly.
MAX_FIT_ITERATIONS, RATE_OVERSHOOT = 4, 1.02
#: The fraction by which speech is lengthened at most to reach the next cue without a pause.
MAX_LENGTHENING = 0.2
#: The shortest pause between cues, and the least spare time for which a pause is inserted.
MIN_PAUSE_MS, MIN_SLACK_FOR_PAUSE_MS = 60, 200
#: Words that are linked to the first word of a cue are delayed to meet it, within these limits.
MAX_LEAD_IN_WORDS, MAX_LEAD_IN_GAP_MS = 3, 1000
#: A cue that starts later than this is reported.
MAX_START_DELAY_MS = 120


@dataclass(frozen=True, slots=True)
class FittedSpeech:
    """The speech of a group. The pauses before and after it are left to the caller."""

    scores: list[Score]
    start_ms: int  #: of the first phoneme
    end_ms: int  #: of the last phoneme
    late_cues: list[Cue]


@dataclass(slots=True)
class _CueWords:
    """The words of one cue, and how they are fitted."""

    cue: Cue
    indices: range  #: into the words of the group
    #: The word before which a pause can wait for the next cue; None for the group's last cue.
    pause_index: int | None = None
    speedup: float = 1.0
    lengthening: float = 0.0


def fit_speech(
    group: CueGroup,
    sentences: list[Sentence],
    direction: SynthesisConfig,
    *,
    min_start_ms: int,
    next_start_ms: float,
) -> FittedSpeech:
    """Generate the prosody of a group so that the first word of each cue is at the cue's start.

    Args:
        group: The cues.
        sentences: The sentences of `group.text`; at least one.
        direction: The base pitch, seed and unhurried rate.
        min_start_ms: The earliest time at which the speech may start.
        next_start_ms: The start of the next group, or infinity.
    """
    fitter = _Fitter(group, sentences, direction)
    fitter.fit_rates(next_start_ms)
    fitter.distribute_slack()
    return fitter.position_words(min_start_ms)


class _Fitter:
    """The words of a group and their current scores. Phone indices run across all the scores."""

    def __init__(
        self, group: CueGroup, sentences: list[Sentence], direction: SynthesisConfig
    ) -> None:
        self._sentences, self._direction = sentences, direction
        self._words = [word for sentence in sentences for word in sentence.words]
        self._cues = list(_assign_words(group, self._words))
        for current, following in pairwise(self._cues):
            current.pause_index = _find_pause_index(self._words, current, following.cue)
        self._generate_scores()

    def fit_rates(self, next_start_ms: float) -> None:
        """Raise the rate of each cue whose speech is longer than the time available to it."""
        next_starts_ms = [*(item.cue.start_ms for item in self._cues[1:]), next_start_ms]
        cue_ends_ms = [float(item.cue.end_ms) for item in self._cues]
        deadlines_ms = [
            start_ms - (MIN_PAUSE_MS if self._words[item.indices[-1]].break_after else 0)
            for item, start_ms in zip(self._cues, next_starts_ms, strict=True)
        ]
        limits = (cue_ends_ms, MAX_SPEEDUP_TO_END), (deadlines_ms, MAX_SPEEDUP_TO_CLEAR)
        for ends_ms, limit in limits:
            max_speedup = min(limit, MAX_RATE / self._direction.rate)
            for _ in range(MAX_FIT_ITERATIONS):
                is_changed = False
                for item, end_ms in zip(self._cues, ends_ms, strict=True):
                    ratio = self._measure_speech_ms(item) / max(end_ms - item.cue.start_ms, 1)
                    if ratio > 1 and item.speedup < max_speedup:
                        item.speedup = min(RATE_OVERSHOOT * item.speedup * ratio, max_speedup)
                        is_changed = True
                if is_changed:
                    self._generate_scores()

    def distribute_slack(self) -> None:
        """Lengthen each cue's speech to reach the next cue, or insert a pause before that cue."""
        slack_ms, is_changed = 0.0, False
        for item, following in pairwise(self._cues):
            assert item.pause_index is not None
            speech_ms = self._measure_speech_ms(item)
            slack_ms += following.cue.start_ms - item.cue.start_ms - speech_ms
            if self._words[item.pause_index - 1].break_after:
                slack_ms = min(slack_ms, 0)
            elif slack_ms > max(MAX_LENGTHENING * speech_ms, MIN_SLACK_FOR_PAUSE_MS):
                self._insert_pause(item.pause_index)
                slack_ms, is_changed = 0, True
            elif slack_ms > 0:
                item.lengthening = min(slack_ms / speech_ms, MAX_LENGTHENING)
                slack_ms -= item.lengthening * speech_ms
        if is_changed:
            self._generate_scores()

    def position_words(self, min_start_ms: int) -> FittedSpeech:
        """Set the pauses between cues so that each cue starts on time, or as soon as it can."""
        time_ms = start_ms = max(self._cues[0].cue.start_ms, min_start_ms)
        late_cues = []
        for item, following in pairwise([*self._cues, None]):
            assert item is not None
            if time_ms > item.cue.start_ms + MAX_START_DELAY_MS:
                late_cues.append(item.cue)
            self._lengthen_speech(item)
            time_ms += self._measure_speech_ms(item)
            if following and (pauses := self._get_pause_phones(item)):
                pause_ms = max(following.cue.start_ms - time_ms, MIN_PAUSE_MS)
                self._set_pause(pauses, pause_ms)
                time_ms += pause_ms
        durations_ms = iter(self._durations_ms)
        scores = [
            replace(
                score,
                phones=tuple(replace(p, duration_ms=next(durations_ms)) for p in score.phones),
            )
            for score in self._scores
        ]
        return FittedSpeech(scores, start_ms, time_ms, late_cues)

    def _generate_scores(self) -> None:
        """Generate the prosody at the current rates, and index its phones."""
        # The slowest cue sets the rate of the group, which also scales the pauses.
        base_speedup = min(item.speedup for item in self._cues)
        words = (
            _scale_rate(self._words[index], item.speedup / base_speedup)
            for item in self._cues
            for index in item.indices
        )
        sentences = [
            replace(sentence, words=tuple(next(words) for _ in sentence.words))
            for sentence in self._sentences
        ]
        direction = self._direction
        rate = min(direction.rate * base_speedup, MAX_RATE)
        self._scores = list(
            compose(sentences, base_pitch=direction.base_pitch, rate=rate, seed=direction.seed)
        )
        self._durations_ms = [phone.duration_ms for score in self._scores for phone in score.phones]
        offsets = accumulate((len(score.phones) for score in self._scores), initial=0)
        self._word_phones = [
            range(offset + word.phones.start, offset + word.phones.stop)
            for score, offset in zip(self._scores, offsets, strict=False)
            for word in score.words
        ]

    def _get_pause_phones(self, item: _CueWords) -> range:
        """Return the phones that wait for the next cue: 2 between sentences, else 1 or none."""
        if (index := item.pause_index) is None:
            return range(0)
        return range(self._word_phones[index - 1].stop, self._word_phones[index].start)

    def _get_speech_phones(self, item: _CueWords) -> list[int]:
        """Return the phones of a cue, without the pause that waits for the next cue."""
        first, last = (self._word_phones[item.indices[end]] for end in (0, -1))
        pauses = self._get_pause_phones(item)
        return [index for index in range(first.start, last.stop) if index not in pauses]

    def _measure_speech_ms(self, item: _CueWords) -> int:
        return sum(self._durations_ms[index] for index in self._get_speech_phones(item))

    def _lengthen_speech(self, item: _CueWords) -> None:
        """Apply `item.lengthening`, rounding phone ends so that rounding errors do not add up."""
        indices = self._get_speech_phones(item)
        ends_ms = accumulate((self._durations_ms[index] for index in indices), initial=0)
        scaled_ends_ms = [round(end_ms * (1 + item.lengthening)) for end_ms in ends_ms]
        for index, (start_ms, end_ms) in zip(indices, pairwise(scaled_ends_ms), strict=True):
            self._durations_ms[index] = end_ms - start_ms

    def _set_pause(self, pauses: range, duration_ms: int) -> None:
        self._durations_ms[pauses[0]] = duration_ms
        if len(pauses) > 1:
            opening_ms = min(LEADING_PAUSE_MS, duration_ms // 2)
            self._durations_ms[pauses[0]] -= opening_ms
            self._durations_ms[pauses[1]] = opening_ms

    def _insert_pause(self, word_index: int) -> None:
        """End a phrase before a word, keeping the phonemes of the word that precedes it."""
        self._words[word_index - 1] = replace(self._words[word_index - 1], break_after=Break.BREATH)
        self._words[word_index] = _restore_hamzat_al_wasl(self._words[word_index])


def _assign_words(group: CueGroup, words: list[Word]) -> Iterator[_CueWords]:
    """Yield each cue in which at least one of `words` starts."""
    offsets, start = group.offsets, 0
    for cue_index, run in groupby(bisect_right(offsets, word.span[0]) - 1 for word in words):
        end = start + len(list(run))
        yield _CueWords(group.cues[cue_index], range(start, end))
        start = end


def _find_pause_index(words: list[Word], item: _CueWords, next_cue: Cue) -> int:
    """Return the index of the word before which to wait for `next_cue`.

    That is the first word of `next_cue`, unless a pause there would split linked words, as in
    `إلى المدرسة`, and an earlier position in `item` would not.
    """
    boundary = item.indices.stop
    if next_cue.start_ms - item.cue.end_ms <= MAX_LEAD_IN_GAP_MS:
        for index in range(boundary, max(boundary - MAX_LEAD_IN_WORDS - 1, item.indices.start), -1):
            previous, word = words[index - 1], words[index]
            is_linked = previous.is_function_word or previous.span == word.span
            if previous.break_after or not (is_linked or _has_elided_hamza(word)):
                return index
    return boundary


def _has_elided_hamza(word: Word) -> bool:
    return VOWELS.isdisjoint(word.phonemes[:2])


def _restore_hamzat_al_wasl(word: Word) -> Word:
    """Return `word` as it is pronounced after a pause: `lbajt` becomes `?albajt`."""
    if not (_has_elided_hamza(word) and (vowel := pronounce_word(word.vowelled).wasl_vowel)):
        return word
    first, *rest = word.syllables
    consonant, *phonemes = first.phonemes
    syllables = Syllable(("?", vowel, consonant)), replace(first, phonemes=tuple(phonemes)), *rest
    return replace(word, syllables=syllables)


def _scale_rate(word: Word, factor: float) -> Word:
    return replace(word, style=replace(word.style, rate=word.style.rate * factor))
