"""The text front end: a sequence of streaming passes.

markup -> tokens -> words -> sentences -> diacritics -> syllables
"""

import itertools
import re
import unicodedata
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.sentence import Sentence, Word
from avtts.errors import AvttsWarning, InputError, NothingToSayError
from avtts.runtime.type_checks import check_type
from avtts.text.arabic.function_words import is_function_word
from avtts.text.arabic.orthography import replace_loan_vowels
from avtts.text.caption_spans import CaptionBuilder
from avtts.text.formatting import format_diacritized, format_normalized
from avtts.text.g2p.notation import format_phonemes
from avtts.text.g2p.sandhi import apply_sandhi
from avtts.text.markup.events import Boundary, TextRun, VisibleText
from avtts.text.markup.markdown import has_markdown
from avtts.text.markup.parser import parse_markup, parse_markup_lines, validate_markup
from avtts.text.markup.ssml import is_ssml
from avtts.text.normalization.user_lexicon import UserLexicon, load_user_lexicon
from avtts.text.normalization.verbalizer import tokens_to_words
from avtts.text.registers.dialect import apply_dialect, find_dialect_words
from avtts.text.registers.quran import convert_quranic_text
from avtts.text.registers.verse import mark_verse_endings
from avtts.text.segmentation import classify_sentence, segment_sentences
from avtts.text.tokenizer import tokenize_events
from avtts.text.word_state import WordState

MAX_TEXT_CHARACTERS = 1_000_000  #: characters; about 20 hours of speech
#: How many unpronounceable characters one message lists with their Unicode names, and without.
_MAX_NAMED_CHARACTERS, _MAX_UNNAMED_CHARACTERS = 10, 100

type _Events = Iterable[TextRun | Boundary]


def read(
    text: str,
    *,
    emotion: Emotion = NEUTRAL,
    speakers: Mapping[str, Emotion] = {},
    lexicon: Mapping[str, str] = {},
) -> Iterator[Sentence]:
    """Yield the sentences of `text` lazily.

    Characters that have no pronunciation are listed in one `AvttsWarning`.

    Args:
        text: Plain text, Markdown or SSML.
        emotion: Applies until a tag or a turn changes it.
        speakers: Each speaker's emotion, by name. `name:` at the start of a line, or SSML's
            `<voice name="name">`, starts a turn, whose words have `style.speaker` set.
        lexicon: Readings by word, as `remember` takes them. They override the user's lexicon.

    Raises:
        InputError: Immediately if `text` is empty or too long, and during iteration if it has an
            invalid tag, an undeclared speaker or no words.
    """
    check_type("emotion", emotion, Emotion)
    check_type("speakers", speakers, Mapping)
    return _TextReader(text, lexicon).iter_sentences(emotion, speakers)


def check(text: str, *, speakers: Collection[str] = ()) -> None:
    """Raise the `InputError` that `read` would raise for an invalid tag or speaker in `text`.

    A text that is too long raises it too. This takes a small fraction of the time of `read`.
    """
    _validate_text(text)
    validate_markup(text, speakers)


def normalize(text: str, *, speakers: Collection[str] = (), lexicon: Mapping[str, str] = {}) -> str:
    """Return each line of `text` as Arabic words, with numbers and symbols spelled out.

    No diacritics are added. The labels of `speakers` are omitted, and `lexicon` is as in `read`.
    """
    return _TextReader(text, lexicon).format_lines(
        speakers, lambda words, _: format_normalized(words)
    )


def diacritize(
    text: str, *, speakers: Collection[str] = (), lexicon: Mapping[str, str] = {}
) -> str:
    """Return each line of `text` as `normalize` does, with full diacritics.

    The letters and diacritics that `text` already has are preserved.
    """
    return _TextReader(text, lexicon).format_lines(
        speakers, lambda words, _: format_diacritized(_add_diacritics(words))
    )


def phonemes(text: str, *, speakers: Collection[str] = (), lexicon: Mapping[str, str] = {}) -> str:
    """Return each line of `text` as phonemes. `/` separates words, `'` is stress, `_` a pause.

    `speakers` and `lexicon` are as in `normalize`.
    """
    return _TextReader(text, lexicon).format_lines(
        speakers,
        lambda words, visible_text: format_phonemes(_build_sentence(words, visible_text).words),
        separator=" / _ / ",
    )


class _TextReader:
    """Converts one text to sentences, and collects the characters that have no pronunciation."""

    def __init__(self, text: str, lexicon: Mapping[str, str]) -> None:
        _validate_text(text)
        check_type("lexicon", lexicon, Mapping)
        if not text.strip():
            raise NothingToSayError(
                "the text is empty; give some Arabic words to speak", code="empty_text"
            )
        self._text = text
        self._lexicon: UserLexicon = load_user_lexicon(lexicon)
        self._omitted_characters: dict[str, None] = {}  # an ordered set
        self._has_words = False

    def iter_sentences(
        self, emotion: Emotion, speakers: Mapping[str, Emotion]
    ) -> Iterator[Sentence]:
        """Yield the sentences of the whole text, starting in `emotion`."""
        events = parse_markup(self._text, emotion, speakers)
        visible_text = VisibleText()
        for words in self._iter_word_groups(visible_text.record_runs(events), self._text):
            yield _build_sentence(words, visible_text)
        self._report_omissions()

    def format_lines(
        self,
        speakers: Collection[str],
        format_sentence: Callable[[list[WordState], VisibleText], str],
        separator: str = " ",
    ) -> str:
        """Return one line per input line: its sentences, formatted and joined by `separator`."""
        lines = []
        sources = self._iter_line_sources(speakers)
        for events, source in zip(parse_markup_lines(self._text, speakers), sources, strict=False):
            visible_text = VisibleText()
            groups = self._iter_word_groups(visible_text.record_runs(events), source)
            lines.append(separator.join(format_sentence(words, visible_text) for words in groups))
        self._report_omissions()
        return "\n".join(lines)

    def _iter_line_sources(self, speakers: Collection[str]) -> Iterable[str]:
        """Return the text that each line's spans index: plain lines are parsed separately."""
        if speakers or is_ssml(self._text) or has_markdown(self._text):
            return itertools.repeat(self._text)
        return re.split(r"\r\n?|\n", self._text)

    def _iter_word_groups(self, events: _Events, source: str) -> Iterator[list[WordState]]:
        """Yield the verbalized words of `events`, whose spans index `source`, by sentence."""
        captions = CaptionBuilder()
        tokens = tokenize_events(convert_quranic_text(captions.record_runs(events)))
        words = tokens_to_words(tokens, self._lexicon, self._omitted_characters.setdefault)
        for sentence in segment_sentences(
            mark_verse_endings(captions.assign_captions(words), source)
        ):
            self._has_words = True
            yield sentence

    def _report_omissions(self) -> None:
        """Raise if the text had no words; otherwise warn of any omitted characters."""
        characters = _format_characters(list(self._omitted_characters))
        if not self._has_words and characters:
            raise NothingToSayError(
                "the text has nothing to say, only {characters}; give some Arabic words or numbers",
                code="only_unpronounceable_characters",
                characters=characters,
            )
        if not self._has_words:
            raise NothingToSayError(
                "the text has nothing to say; give some Arabic words or numbers",
                code="text_without_words",
            )
        if characters:
            warning = AvttsWarning(
                "left out, having no reading: {characters}",
                code="characters_omitted",
                characters=characters,
            )
            warnings.warn(warning, stacklevel=2)


def _validate_text(text: str) -> None:
    check_type("text", text, str)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            "the text has {length:,} characters and the limit is {max_length:,}; "
            "split it into chapters",
            code="text_too_long",
            length=len(text),
            max_length=MAX_TEXT_CHARACTERS,
        )


def _format_characters(characters: list[str]) -> str:
    """Return `characters` as a list for a message, the first few with their Unicode names."""
    items = [_describe_character(char) for char in characters[:_MAX_NAMED_CHARACTERS]]
    if remaining := characters[_MAX_NAMED_CHARACTERS:]:
        unnamed = " ".join(filter(str.isprintable, remaining[:_MAX_UNNAMED_CHARACTERS]))
        ellipsis = " …" * (len(remaining) > _MAX_UNNAMED_CHARACTERS)
        items.append(f"+{len(remaining)}: {unnamed}{ellipsis}")
    return ", ".join(items)


def _describe_character(char: str) -> str:
    name = unicodedata.name(char, f"U+{ord(char):04X}").lower()
    return f"{char} ({name})" if char.isprintable() else name


def _add_diacritics(words: list[WordState]) -> list[WordState]:
    # The diacritizer loads NumPy, which `normalize` and `check` do not need.
    from avtts.text.diacritization.diacritizer import restore_diacritics

    dialect_words = find_dialect_words(words)
    restore_diacritics(words)
    apply_dialect(words, dialect_words)
    return words


def _build_sentence(words: list[WordState], visible_text: VisibleText) -> Sentence:
    """Diacritize and syllabify `words`. Their written forms come from `visible_text`."""
    kind, focus_index = classify_sentence(_add_diacritics(words))
    sentence_words = tuple(
        Word(
            text=visible_text.get_text(word.span),
            span=word.span,
            vowelled=replace_loan_vowels(word.diacritized),
            syllables=syllables,
            is_function_word=word.is_particle
            and index != focus_index
            and is_function_word(word.diacritized),
            is_focus=index == focus_index,
            break_after=word.break_after,
            pause_after_seconds=word.pause_after_seconds,
            style=word.style,
            caption=word.caption,
        )
        for index, (word, syllables) in enumerate(zip(words, apply_sandhi(words), strict=True))
    )
    return Sentence(sentence_words, kind, words[0].pause_before_seconds)
