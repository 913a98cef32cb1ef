"""The mutable state of a word in the text front end."""

from dataclasses import dataclass
from enum import Enum, auto

from avtts.core.sentence import Break, SpeakingStyle
from avtts.text.arabic.orthography import Case

#: Start and end offsets in the source text, in characters.
type Span = tuple[int, int]


class Ending(Enum):
    """How the end of a word is pronounced before a pause."""

    PAUSAL = auto()
    CONNECTED = auto()  #: as inside a phrase
    RHYME = auto()  #: with its final vowel lengthened, as at the end of a verse


@dataclass(slots=True)
class WordState:
    """A word whose fields are filled in by successive passes of the front end."""

    written: str  #: in Arabic letters, with only the diacritics of the source text
    diacritized: str  #: with all diacritics known so far; finally, the spoken spelling
    span: Span
    style: SpeakingStyle
    phonemes: tuple[str, ...] = ()  #: user-supplied, and spoken unchanged in any context
    case: Case | None = None  #: required by a preceding number
    is_particle: bool = False  #: according to its diacritics, which excludes عَلِيّ and أُمّ
    proclitic_count: int = 0  #: the number of one-letter proclitics, such as و and ب
    caption: str = ""
    opening_punctuation: str = ""  #: the punctuation before it
    closing_punctuation: str = ""  #: the punctuation after it
    break_after: Break = Break.NONE
    ending: Ending = Ending.PAUSAL
    pause_before_seconds: float = 0.0  #: seconds; only on the first word of a text
    pause_after_seconds: float | None = None  #: seconds
