"""Comparison of a learner's pronunciation of a word with the reference articulation.

The word is aligned with the recording, so the reference has the learner's timing. The learner's
articulation is estimated from the audio alone, without the text.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from avtts.core.phonemes import PAUSE
from avtts.core.score import Phone, Score
from avtts.core.timeline import TimedScore
from avtts.dsp.streaming import StreamBuffer
from avtts.dsp.types import Float32Array
from avtts.listen.alignment import PHONES, recognize_phones
from avtts.listen.frontend import HOP_LENGTH, SAMPLE_RATE
from avtts.listen.inversion import FPS, Articulation, invert_stream
from avtts.listen.inversion.retargeting import ArticulationWindow, articulation_to_rows
from avtts.listen.phone_set import phoneme_to_index
from avtts.pipeline.recorded_speech import RecordedUtterance
from avtts.pipeline.utterance import Utterance
from avtts.practice.lenient_alignment import SpeechMismatchError, align_leniently
from avtts.text import read

#: The full range of each control that a learner can adjust consciously.
CONTROL_RANGES = {
    **dict.fromkeys(("seal", "tuck", "oris", "tongue_out", "tongue_tip"), 1.0),
    **dict.fromkeys(("tongue_front", "tongue_back", "tongue_root"), 1.0),
    "jaw": 10.0,
}
#: As a fraction of a control's range. Smaller deviations are within the error of the inversion.
MIN_SIGNIFICANT_DEVIATION = 0.3
#: In nats. A phone is mispronounced if another exceeds its log probability by more than this (the
#: negated goodness of pronunciation). It is high because a false alarm harms more than a miss.
MISPRONUNCIATION_THRESHOLD = 6.0
#: Recognized phones per expected phone. With more, each aligned phone averages over several
#: others, and no mispronunciation is detected.
MAX_PHONE_COUNT_RATIO = 2
#: Where 1 is full scale. A microphone's signal is often much quieter than synthesized speech.
PLAYBACK_PEAK = 0.5


class Mispronunciation(NamedTuple):
    """A mispronounced phone, and the articulator that deviates most during it."""

    phone_index: int  #: the index in the reference score
    time: float  #: seconds, at the phone's midpoint
    recognized_phoneme: str  #: the most probable phoneme; a pause if the phone was omitted
    control: str | None  #: the control with the largest deviation, if that is significant
    is_below_reference: bool  #: whether the learner's value of `control` is below the reference


@dataclass(frozen=True)
class Attempt:
    """The expected and the estimated articulation. Both utterances have the learner's audio."""

    reference: Utterance
    estimate: Utterance
    phone_log_probs: Float32Array  #: (frames, PHONES)

    @cached_property
    def mispronunciation(self) -> Mispronunciation | None:
        """The most severe mispronunciation, by acoustic and articulatory deviation, or None."""
        expected, actual = (each.animation(FPS).curves for each in (self.reference, self.estimate))
        deviations = np.array(
            [(expected[name] - actual[name]) / span for name, span in CONTROL_RANGES.items()]
        )
        candidates = []
        for index, phone in enumerate(self.reference.score.phones):
            start, end = (round(time * FPS) for time in self.reference.times[index : index + 2])
            central_frames = slice(start + (end - start) // 4, end - (end - start) // 4)
            log_probs = self.phone_log_probs[central_frames].mean(axis=0)
            log_ratio = log_probs.max() - log_probs[phoneme_to_index(phone.phoneme)]
            if phone.phoneme != PAUSE and log_ratio > MISPRONUNCIATION_THRESHOLD:
                mean_deviations = deviations[:, central_frames].mean(axis=1)
                control_index = int(np.abs(mean_deviations).argmax())
                deviation = mean_deviations[control_index]
                is_significant = abs(deviation) > MIN_SIGNIFICANT_DEVIATION
                control = list(CONTROL_RANGES)[control_index] if is_significant else None
                time, recognized = (start + end) / 2 / FPS, PHONES[log_probs.argmax()]
                severity = log_ratio * (MIN_SIGNIFICANT_DEVIATION + abs(deviation))
                candidates.append(
                    (
                        severity,
                        Mispronunciation(index, time, recognized, control, bool(deviation > 0)),
                    )
                )
        return max(candidates)[1] if candidates else None


def assess_pronunciation(samples: Float32Array, text: str) -> Attempt:
    """Compare `samples`, mono at `SAMPLE_RATE`, with the pronunciation of `text`.

    Raises:
        SpeechMismatchError: `samples` have too little or too much speech to be `text`.
    """
    articulation = Articulation.concatenate(invert_stream([samples]))
    words = [word for sentence in read(text) for word in sentence.words]
    score, frames = align_leniently(words, articulation.phone_log_probs)
    articulation = articulation[frames]
    audio = samples[frames.start * HOP_LENGTH : frames.stop * HOP_LENGTH, None]
    audio = audio * np.float32(PLAYBACK_PEAK / max(float(np.abs(audio).max()), 1e-3))
    window = ArticulationWindow(0, articulation_to_rows(articulation))
    reference = RecordedUtterance(
        TimedScore(score),
        0,
        source_score=TimedScore(score),
        articulation=window,
        audio_buffer=StreamBuffer(lambda: [audio]),
        audio_sample_rate=SAMPLE_RATE,
    )
    recognized = tuple(
        phone for part in recognize_phones([articulation.phone_log_probs]) for phone in part.phones
    )
    max_phone_count = MAX_PHONE_COUNT_RATIO * (_count_speech_phones(score.phones) + 1)
    if _count_speech_phones(recognized) > max_phone_count:
        raise SpeechMismatchError(
            "the recording has far more than the word; record the word alone",
            code="attempt_too_much_speech",
        )
    estimate = replace(reference, timed_score=TimedScore(Score(recognized)))
    return Attempt(reference, estimate, articulation.phone_log_probs)


def _count_speech_phones(phones: Iterable[Phone]) -> int:
    return sum(phone.phoneme != PAUSE for phone in phones)
