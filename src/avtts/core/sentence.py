"""The output of the text front end: sentences, words, syllables and speaking styles."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.phonemes import VOWELS
from avtts.errors import InputError

#: The range of the speaking rate, as a multiple of the normal one.
MIN_RATE, MAX_RATE = 0.15, 4.0


def validate_rate(rate: float) -> None:
    """Raise `InputError` unless `rate` is from `MIN_RATE` to `MAX_RATE`."""
    if not MIN_RATE <= rate <= MAX_RATE:
        raise InputError(
            "the rate {rate:g} is out of range; give one from {min_rate:g} to {max_rate:g}",
            code="speaking_rate_out_of_range",
            rate=rate,
            min_rate=MIN_RATE,
            max_rate=MAX_RATE,
        )


class SentenceKind(StrEnum):
    """The sentence type, which selects the intonation pattern."""

    STATEMENT = "statement"
    NEGATION = "negation"
    EXCLAMATION = "exclamation"
    YES_NO_QUESTION = "yes/no question"
    WH_QUESTION = "question with a question word"


class Break(IntEnum):
    """The prosodic boundary after a word. From `BREATH` up, the word has its pausal form."""

    NONE = 0
    BREATH = 1  #: inserted at a syntactic boundary in a long phrase without punctuation
    COMMA = 2
    CLAUSE = 3  #: a colon, semicolon or dash; or where an overlong sentence is split
    SENTENCE = 4
    PARAGRAPH = 5


@dataclass(frozen=True, slots=True)
class SpeakingStyle:
    """The speaking style that markup applies to a word."""

    emotion: Emotion = NEUTRAL
    emphasis: float = 0.0  #: 1 for `*emphasis*`; from -1 (reduced) to 1.5 (strong)
    rate: float = 1.0  #: a multiplier: 2 is twice as fast
    pitch_semitones: float = 0.0  #: semitones
    volume_db: float = 0.0  #: decibels
    speaker: str = ""  #: the name of a project's speaker, or empty for the default one


@dataclass(frozen=True, slots=True)
class Syllable:
    """One vowel and its consonants.

    After an elided hamzat al-wasl, the consonant that closes the previous word's last syllable is
    stored in its own word, at the start of the first syllable: `baa bu / lbajt`.
    """

    phonemes: tuple[str, ...]
    is_stressed: bool = False

    @property
    def vowel(self) -> str:
        return next(phoneme for phoneme in self.phonemes if phoneme in VOWELS)


@dataclass(frozen=True, slots=True)
class Word:
    """One spoken word. The words of one number or abbreviation share its `span`."""

    text: str  #: as in the source text, without markup
    span: tuple[int, int]  #: start and end offsets in the source text
    vowelled: str  #: the spoken form, in Arabic letters with diacritics
    syllables: tuple[Syllable, ...]  #: at least one
    is_function_word: bool = False  #: particles and pronouns, which take no accent
    is_focus: bool = False  #: the question word or negation that determines the sentence kind
    break_after: Break = Break.NONE
    pause_after_seconds: float | None = (
        None  #: explicit seconds, which replace the break's duration
    )
    style: SpeakingStyle = SpeakingStyle()
    #: `text` with its adjacent punctuation and any following space. The words of one `span` share
    #: it, and the captions of all spans concatenate to the source text without its markup.
    caption: str = ""

    @property
    def phonemes(self) -> tuple[str, ...]:
        return tuple(phoneme for syllable in self.syllables for phoneme in syllable.phonemes)


@dataclass(frozen=True, slots=True)
class Sentence:
    """The unit of streaming synthesis. Its last word is always followed by a break."""

    words: tuple[Word, ...]  #: at least one
    kind: SentenceKind = SentenceKind.STATEMENT
    pause_before_seconds: float = 0.0  #: explicit seconds of silence before the text's first word
