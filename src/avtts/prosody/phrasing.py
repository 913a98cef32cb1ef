"""Prosodic phrasing: the division of a sentence into breath groups, and the pauses after them.

The text front end marks the breaks of punctuation and syntax. This module gives them durations, and
inserts hesitation pauses for emotions that have them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from avtts.core.phonemes import VOWELS
from avtts.core.sentence import Break, Sentence, SentenceKind, Word
from avtts.prosody.emotion_style import EmotionStyle, get_style

#: The pause at each kind of break, in neutral speech.
PAUSE_SECONDS = {
    Break.NONE: 0.0,
    Break.BREATH: 0.12,
    Break.COMMA: 0.195,
    Break.CLAUSE: 0.30,
    Break.SENTENCE: 0.465,
    Break.PARAGRAPH: 0.75,
}

#: A shorter silence is perceived as the closure of a stop, not as a hesitation.
MIN_HESITATION_SECONDS = 0.08
#: The minimum on each side of a hesitation; with fewer, speech sounds fragmented.
MIN_GROUP_SYLLABLES = 4


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[Word, ...]
    styles: tuple[EmotionStyle, ...]  #: one for each word
    pause_ms: int  #: after the last word


def split_into_phrases(sentence: Sentence, rate: float) -> Iterator[Phrase]:
    """Yield the phrases of `sentence`. `rate` scales every pause but the explicit ones."""
    words = sentence.words
    styles_by_emotion = {
        emotion: get_style(emotion) for emotion in {word.style.emotion for word in words}
    }
    styles = tuple(styles_by_emotion[word.style.emotion] for word in words)
    start = 0
    for end, (word, style) in enumerate(zip(words, styles, strict=True), start=1):
        word_rate = rate * word.style.rate
        precedes_alternative = end < len(words) and is_alternative_conjunction(
            words[end], sentence.kind
        )
        if word.pause_after_seconds is not None:
            pause_seconds = word.pause_after_seconds
        elif word.break_after or end == len(words):
            pause_seconds = (
                PAUSE_SECONDS[word.break_after or Break.SENTENCE]
                * style.pause_duration_scale
                / word_rate
            )
        elif style.hesitation_seconds >= MIN_HESITATION_SECONDS and _can_hesitate(
            words[start:], end - start
        ):
            pause_seconds = style.hesitation_seconds / word_rate
        else:
            pause_seconds = 0.0
        if pause_seconds or precedes_alternative or word.break_after or end == len(words):
            yield Phrase(words[start:end], styles[start:end], round(pause_seconds * 1000))
            start = end


def is_alternative_conjunction(word: Word, kind: SentenceKind) -> bool:
    """Return whether `word` is the «أم» of an alternative question, such as «أشاي أم قهوة؟»."""
    return kind == SentenceKind.YES_NO_QUESTION and word.vowelled == "أَمْ"


def _can_hesitate(words: tuple[Word, ...], index: int) -> bool:
    """Return whether a function word at `index` starts a group that is far from other pauses."""
    before, after = words[:index], words[index:]
    if before[-1].is_function_word or not after[0].is_function_word:
        return False
    # A word with an elided hamzat al-wasl is syllabified with the preceding vowel.
    if VOWELS.isdisjoint(after[0].phonemes[:2]):
        return False
    next_break = next((i for i, word in enumerate(after) if word.break_after), len(after))
    return (
        min(count_syllables(before), count_syllables(after[: next_break + 1]))
        >= MIN_GROUP_SYLLABLES
    )


def count_syllables(words: tuple[Word, ...]) -> int:
    return sum(len(word.syllables) for word in words)
