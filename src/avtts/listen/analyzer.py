"""From a recording to Scores, as a pipeline of streaming passes with bounded lookahead."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise, tee
from pathlib import Path

import avtts.text
from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.score import Score
from avtts.core.timeline import TimedScore, schedule_scores
from avtts.dsp.streaming import StreamBuffer
from avtts.dsp.types import Float32Array
from avtts.listen.alignment import AnnotationSpans, align_transcript, recognize_phones
from avtts.listen.frontend import SAMPLE_RATE
from avtts.listen.inversion import FPS, METHODS, Articulation, invert_stream
from avtts.listen.inversion.retargeting import ArticulationWindow, articulation_to_rows
from avtts.listen.prominence import annotate_prominence
from avtts.media.audio_reader import Recording

#: Inversion frames kept on each side of a Score, to interpolate its first and last video frame.
PADDING_FRAMES = 6
#: The emotion of text without an emotion tag. It cannot be neutral, which a tag may request.
_UNTAGGED = Emotion((("untagged", 1.0),))


@dataclass(frozen=True)
class RecordingAnalyzer:
    """A recording with its analysis options. Each iteration analyzes it from the start."""

    recording: Recording
    text: str = ""  #: the transcript, or empty to recognize the phones without one
    emotion: Emotion | None = NEUTRAL  #: None to track the emotion of the voice
    method: str = METHODS[0]
    model_path: Path | None = None  #: None for the bundled inversion model
    speaker_names: tuple[str, ...] = ()  #: those that may label the transcript
    lexicon: Mapping[str, str] = field(default_factory=dict)  #: a project's readings

    @property
    def duration_ms(self) -> int:
        """The duration of the recording, rounded up."""
        return -(-1000 * self.recording.sample_count // self.recording.sample_rate)

    def __iter__(self) -> Iterator[tuple[TimedScore, ArticulationWindow]]:
        """Yield each timed Score with the articulation frames that cover it."""
        inversion_audio, prominence_audio = tee(self._iter_audio())
        alignment_blocks, output_blocks = tee(self._invert_audio(inversion_audio))
        audio_buffer = StreamBuffer(lambda: prominence_audio)
        articulation_buffer = StreamBuffer(lambda: map(articulation_to_rows, output_blocks))

        scores = self._decode_scores(alignment_blocks)
        scores = _apply_prominence(scores, audio_buffer)
        scores = _apply_emotions(scores, self._iter_emotions())
        for timed_score in schedule_scores(scores):
            frames = timed_score.get_frame_range(FPS)
            start, stop = max(frames.start - PADDING_FRAMES, 0), frames.stop + PADDING_FRAMES
            yield timed_score, ArticulationWindow(start, articulation_buffer.read(start, stop))

    def iter_aligned_scores(self) -> Iterator[Score]:
        """Yield Scores with the times of the phonemes and words, without prosody or emotion."""
        return self._decode_scores(self._invert_audio(self._iter_audio()))

    def _iter_audio(self) -> Iterator[Float32Array]:
        return self.recording.iter_mono_blocks(SAMPLE_RATE)

    def _invert_audio(self, blocks: Iterable[Float32Array]) -> Iterator[Articulation]:
        return invert_stream(blocks, self.method, model=self.model_path)

    def _decode_scores(self, blocks: Iterable[Articulation]) -> Iterator[Score]:
        log_probs = (block.phone_log_probs for block in blocks)
        if self.text:
            sentences = avtts.text.read(
                self.text,
                emotion=_UNTAGGED,
                speakers=dict.fromkeys(self.speaker_names, _UNTAGGED),
                lexicon=self.lexicon,
            )
            scores = align_transcript(log_probs, sentences, annotations=AnnotationSpans(self.text))
        else:
            scores = recognize_phones(log_probs)
        remaining_ms = self.duration_ms
        for score, next_score in pairwise(chain(scores, [None])):
            assert score is not None
            remaining_ms -= score.duration_ms
            if next_score is None:  # the last frame extends past the end of the audio
                *phones, last = score.phones
                last = replace(last, duration_ms=max(last.duration_ms + remaining_ms, 1))
                score = replace(score, phones=(*phones, last))
            yield score

    def _iter_emotions(self) -> Iterator[tuple[float, Emotion]]:
        """Yield the end time in seconds of each emotion, and the emotion."""
        final_emotion = self.emotion
        if final_emotion is None:
            from avtts.listen.emotion import follow_emotion

            final_emotion = NEUTRAL
            for estimate, next_estimate in pairwise(follow_emotion(self._iter_audio())):
                yield (estimate.time + next_estimate.time) / 2, estimate.emotion
                final_emotion = next_estimate.emotion
        yield math.inf, final_emotion


def _apply_prominence(scores: Iterable[Score], audio_buffer: StreamBuffer) -> Iterator[Score]:
    stop = 0
    for score in scores:
        start, stop = stop, stop + score.duration_ms * SAMPLE_RATE // 1000
        yield annotate_prominence(score, audio_buffer.read(start, stop))


def _apply_emotions(
    scores: Iterable[Score], emotions: Iterator[tuple[float, Emotion]]
) -> Iterator[Score]:
    """Give each phone and word the emotion at its midpoint, unless a tag in the text set one."""
    (end_seconds, emotion), start_ms = next(emotions), 0
    for score in scores:
        phones = []
        for phone in score.phones:
            while end_seconds < (start_ms + phone.duration_ms / 2) / 1000:
                end_seconds, emotion = next(emotions)
            is_tagged = score.words and phone.emotion != _UNTAGGED
            phones.append(phone if is_tagged else replace(phone, emotion=emotion))
            start_ms += phone.duration_ms
        words = []
        for scored_word in score.words:
            middle_phone = phones[scored_word.phones[len(scored_word.phones) // 2]]
            style = replace(scored_word.word.style, emotion=middle_phone.emotion)
            words.append(replace(scored_word, word=replace(scored_word.word, style=style)))
        yield replace(score, phones=tuple(phones), words=tuple(words))
