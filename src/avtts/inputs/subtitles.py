"""Subtitles as an input source, spoken at their times.

The passes are: remove sound descriptions, group cues into sentences, fit each group to its times,
and fill the gaps with silence. A cue that cannot start on time starts late; later cues recover.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from avtts.core.emotions import Emotion
from avtts.core.score import Score
from avtts.core.sentence import Sentence
from avtts.errors import AvttsWarning, InputError, NothingToSayError
from avtts.inputs.base import SynthesisConfig, iter_silent_scores
from avtts.inputs.cue import Cue
from avtts.inputs.cue_grouping import CueGroup, group_cues
from avtts.inputs.cue_timing import MIN_PAUSE_MS, FittedSpeech, fit_speech
from avtts.inputs.locations import locate_errors
from avtts.inputs.sound_descriptions import remove_sound_descriptions
from avtts.prosody.generator import FINAL_PAUSE_MS, LEADING_PAUSE_MS
from avtts.text import check, read
from avtts.text.frontend import MAX_TEXT_CHARACTERS

GROUP_SEPARATOR = "\n\n"


@dataclass(frozen=True)
class SubtitleSource:
    """The `cues` of the subtitle file `name`, sorted by start time."""

    cues: list[Cue]
    name: str

    @cached_property
    def text(self) -> str:
        """The spoken text, with a blank line between groups of cues."""
        return GROUP_SEPARATOR.join(group.text for group in self._groups)

    def validate(self) -> None:
        """Raise `InputError` for an overlong text or an invalid direction tag."""
        self._check_length()
        for group in self._groups:
            self._check_tags(group)

    def iter_scores(self, config: SynthesisConfig) -> Iterator[Score]:
        """Yield speech and silence from time 0 to the end of the last cue."""
        self._check_length()
        pending: Score | None = None  # its closing pause depends on the next group
        end_ms = 0
        for speech in self._fit_groups(config):
            gap_ms = speech.start_ms - end_ms
            opening_ms = min(LEADING_PAUSE_MS, gap_ms // 2 if pending else gap_ms)
            yield from _fill_gap(pending, gap_ms - opening_ms, config.emotion)
            *complete, pending = (
                _set_opening_pause(speech.scores[0], opening_ms),
                *speech.scores[1:],
            )
            yield from complete
            end_ms = speech.end_ms
        if pending is None:
            raise NothingToSayError(
                "{path} has nothing to say; give it cues with words",
                code="no_spoken_cues",
                path=self.name,
            )
        yield from _fill_gap(pending, max(FINAL_PAUSE_MS, self._end_ms - end_ms), config.emotion)

    def get_progress(self, score: Score, end_ms: int, config: SynthesisConfig) -> float:
        """Return the progress from 0 to 1 at `end_ms`."""
        return min(1.0, end_ms / max(self._end_ms, 1))

    @cached_property
    def _end_ms(self) -> int:
        return max(cue.end_ms for cue in self.cues)

    @cached_property
    def _groups(self) -> list[CueGroup]:
        spoken_cues: list[Cue] = []
        unknown_descriptions: list[tuple[int, str]] = []
        for cue in self.cues:
            descriptions: list[str] = []
            if text := remove_sound_descriptions(cue.text, descriptions.append):
                spoken_cues.append(replace(cue, text=text))
            unknown_descriptions += ((cue.line_number, item) for item in descriptions)
        if unknown_descriptions:
            _warn_unknown_descriptions(self.name, unknown_descriptions)
        return list(group_cues(spoken_cues))

    def _check_length(self) -> None:
        if sum(len(cue.text) for cue in self.cues) > MAX_TEXT_CHARACTERS:
            raise InputError(
                "{path} has over {limit:,} characters; split it in parts",
                code="subtitles_too_long",
                path=self.name,
                limit=MAX_TEXT_CHARACTERS,
            )

    def _check_tags(self, group: CueGroup) -> None:
        for cue in group.cues:
            with locate_errors(self.name, cue.line_number):
                check(cue.text)

    def _fit_groups(self, config: SynthesisConfig) -> Iterator[FittedSpeech]:
        """Yield the speech of each group that has words, with word spans that refer to `text`."""
        emotion, offset, min_start_ms = config.emotion, 0, 0
        silent_cues: list[Cue] = []
        late_cues: list[Cue] = []
        for index, (group, following) in enumerate(zip_longest(self._groups, self._groups[1:])):
            if sentences := self._read_sentences(group, emotion):
                speech = fit_speech(
                    group,
                    sentences,
                    replace(config, seed=config.seed + index),
                    min_start_ms=min_start_ms,
                    next_start_ms=following.cues[0].start_ms if following else math.inf,
                )
                scores = [score.shift_words(character_offset=offset) for score in speech.scores]
                yield replace(speech, scores=scores)
                emotion = sentences[-1].words[-1].style.emotion
                min_start_ms = speech.end_ms + MIN_PAUSE_MS
                late_cues += speech.late_cues
            else:
                silent_cues += group.cues
            offset += len(group.text) + len(GROUP_SEPARATOR)
        if silent_cues:
            _warn_silent_cues(self.name, silent_cues)
        if late_cues:
            _warn_late_cues(self.name, late_cues)

    def _read_sentences(self, group: CueGroup, emotion: Emotion) -> list[Sentence]:
        self._check_tags(group)
        with locate_errors(self.name, group.cues[0].line_number):
            try:
                return list(read(group.text, emotion=emotion))
            except NothingToSayError:
                return []


def _warn_unknown_descriptions(name: str, descriptions: list[tuple[int, str]]) -> None:
    line_number, text = descriptions[0]
    warning = AvttsWarning(
        "{path}: {count} texts in brackets, such as {text} at line {line}, were skipped as sound "
        "descriptions; remove their brackets to have them spoken",
        singular="{path}: {text} at line {line} was skipped as a sound description; "
        "remove its brackets to have it spoken",
        code="skipped_sound_descriptions",
        path=name,
        count=len(descriptions),
        text=text,
        line=line_number,
    )
    warnings.warn(warning, stacklevel=2)


def _warn_silent_cues(name: str, cues: list[Cue]) -> None:
    warning = AvttsWarning(
        "{path}: {count} cues have no words and stayed silent, the first at line {line}",
        singular="{path}: the cue at line {line} has no words and stayed silent",
        code="silent_cues",
        path=name,
        count=len(cues),
        line=cues[0].line_number,
    )
    warnings.warn(warning, stacklevel=2)


def _warn_late_cues(name: str, cues: list[Cue]) -> None:
    warning = AvttsWarning(
        "{path}: {count} cues could not start on time, the first at line {line}; "
        "shorten the text before them",
        singular="{path}: the cue at line {line} could not start on time; "
        "shorten the text before it",
        code="late_cues",
        path=name,
        count=len(cues),
        line=cues[0].line_number,
    )
    warnings.warn(warning, stacklevel=2)


def _set_opening_pause(score: Score, duration_ms: int) -> Score:
    pause, *phones = score.phones
    if not duration_ms:
        return replace(score, phones=tuple(phones)).shift_words(phone_offset=-1)
    return replace(score, phones=(replace(pause, duration_ms=duration_ms), *phones))


def _fill_gap(previous: Score | None, duration_ms: int, emotion: Emotion) -> Iterator[Score]:
    """Yield `previous` with a closing pause, then silence for the rest of `duration_ms`."""
    if previous:
        *phones, pause = previous.phones
        closing_ms = FINAL_PAUSE_MS if duration_ms > 2 * FINAL_PAUSE_MS else duration_ms
        yield replace(previous, phones=(*phones, replace(pause, duration_ms=closing_ms)))
        duration_ms -= closing_ms
    yield from iter_silent_scores(duration_ms, emotion)
