"""Verbalization: converts tokens to words, and punctuation to prosodic breaks.

Each token kind has an ordered list of verbalizers. A verbalizer takes the cursor and returns a
`Verbalization`, or None if it does not apply. The first result is used.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator

from avtts.core.sentence import Break
from avtts.text.arabic.orthography import Case, sort_diacritics, strip_diacritics
from avtts.text.g2p.notation import phonemes_to_arabic
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.morphology.affixes import PREFIXES, add_prefix, count_proclitics, join_prefix
from avtts.text.normalization import (
    abbreviations,
    citations,
    formulas,
    joined_words,
    letters,
    punctuation,
    transliteration,
)
from avtts.text.normalization.numbers import (
    dates,
    notations,
    quantities,
    rates,
    sports,
    times,
    weather,
)
from avtts.text.normalization.token_cursor import BREATH_MARKER, TokenCursor, Verbalization
from avtts.text.normalization.user_lexicon import UserLexicon
from avtts.text.tokenizer import Token, TokenKind
from avtts.text.word_state import WordState


def _verbalize_word(cursor: TokenCursor) -> Verbalization:
    if inflected := cursor[0].inflected_text:
        return Verbalization(inflected, written=strip_diacritics(inflected))
    return Verbalization(cursor[0].text, written=cursor[0].text)


def _verbalize_transcribed(cursor: TokenCursor) -> Verbalization:
    source = cursor[0].source
    phonemes = source.phonemes if isinstance(source, TextRun) else ()
    return Verbalization(" ".join(map(phonemes_to_arabic, phonemes)), phonemes=phonemes)


_WORD_VERBALIZERS = (joined_words.verbalize_joined_word, _verbalize_word)
_VERBALIZERS: dict[TokenKind, tuple[Callable[[TokenCursor], Verbalization | None], ...]] = {
    TokenKind.ARABIC: (
        quantities.verbalize_currency_first,
        abbreviations.verbalize_abbreviation,
        letters.verbalize_letters,
        *_WORD_VERBALIZERS,
    ),
    TokenKind.LETTER: (letters.verbalize_letter_name,),
    TokenKind.SUPERSCRIPT: (citations.verbalize_footnote_number, formulas.verbalize_exponent),
    TokenKind.NUMBER: (
        quantities.verbalize_say_as_cardinal,
        dates.verbalize_say_as_date,
        times.verbalize_say_as_duration,
        weather.verbalize_temperature_pair,
        sports.verbalize_match_minute,
        formulas.verbalize_operand,
        sports.verbalize_round,
        dates.verbalize_date,
        dates.verbalize_day,
        times.verbalize_time,
        times.verbalize_long_duration,
        dates.verbalize_year,
        notations.verbalize_digit_sequence,
        notations.verbalize_ordinal,
        notations.verbalize_fraction,
        sports.verbalize_score,
        formulas.verbalize_difference,
        quantities.verbalize_quantity,
        notations.verbalize_separated_numbers,
    ),
    TokenKind.LATIN: (
        sports.verbalize_versus,
        notations.verbalize_ordinal,
        quantities.verbalize_quantity,
        abbreviations.verbalize_abbreviation,
        transliteration.verbalize_latin,
    ),
    TokenKind.SYMBOL: (
        dates.verbalize_say_as_date,
        citations.verbalize_reference_marker,
        weather.verbalize_temperature_pair,
        notations.verbalize_digit_sequence,
        quantities.verbalize_quantity,
        rates.verbalize_rate,
        sports.verbalize_versus,
        formulas.verbalize_sign,
        abbreviations.verbalize_dash,
        notations.verbalize_minus_sign,
        abbreviations.verbalize_abbreviation,
        abbreviations.verbalize_unit_symbol,
    ),
    TokenKind.ADDRESS: (transliteration.verbalize_address,),
    TokenKind.TRANSCRIBED: (_verbalize_transcribed,),
}
_MAX_PUNCTUATION_LENGTH = 8  #: characters on each side of a word
_NUMBER_PREFIX_SYMBOLS = frozenset("-−$€£%")


def tokens_to_words(
    tokens: Iterable[Token], lexicon: UserLexicon, on_unpronounceable: Callable[[str], object]
) -> Iterator[WordState]:
    """Yield the spoken words of `tokens`, with their punctuation and breaks.

    The entries of `lexicon` override every rule. `on_unpronounceable` is called with each character
    that is omitted because it has no pronunciation.
    """
    cursor = TokenCursor(formulas.mark_formulas(tokens))
    buffer = _WordBuffer(cursor)
    while cursor:
        token = cursor[0]
        if isinstance(token.source, Boundary):
            buffer.add_break(token.source.strength, token.source.seconds)
            cursor.advance()
            continue
        if len(token.text) <= 2:
            letters.mark_letter_name(cursor)
        buffer.opening += _consume_prefix(cursor)
        if verbalization := _verbalize(cursor, lexicon):
            for word in _create_words(cursor, verbalization, token.span[0]):
                yield from buffer.push(word)
            buffer.next_case, cursor.prefix = verbalization.next_case, ""
            for offset, form in enumerate(verbalization.next_forms, verbalization.token_count):
                cursor[offset].inflected_text = form
        elif punctuation.is_punctuation(token.text):
            buffer.add_punctuation()
        else:
            on_unpronounceable(token.text)
        cursor.advance(verbalization.token_count if verbalization else 1)
    buffer.add_break(Break.SENTENCE)
    if buffer.pending_word:
        yield buffer.pending_word


class _WordBuffer:
    """Buffers the latest word until the punctuation and breaks after it are known."""

    def __init__(self, cursor: TokenCursor) -> None:
        self._cursor = cursor
        self.pending_word: WordState | None = None
        self.opening = ""
        self.next_case: Case | None = None
        self._initial_pause_seconds = 0.0

    def add_break(self, strength: Break, seconds: float | None = None) -> None:
        """Add a break of `strength`, and an explicit pause of `seconds`, after the pending word."""
        if self.pending_word is None:
            self._initial_pause_seconds += seconds or 0.0
            return
        self.pending_word.break_after = max(self.pending_word.break_after, strength)
        if seconds is not None:
            self.pending_word.pause_after_seconds = (
                self.pending_word.pause_after_seconds or 0.0
            ) + seconds
        if strength >= Break.SENTENCE:
            self._cursor.recent_words.clear()

    def add_punctuation(self) -> None:
        """Attach the mark at the cursor to the pending word or the next one, and add its break."""
        mark = punctuation.format_mark(self._cursor)
        if self.pending_word is None or punctuation.is_opening_mark(self._cursor):
            self.opening = (self.opening + mark.strip())[:_MAX_PUNCTUATION_LENGTH]
        else:
            self.pending_word.closing_punctuation = (self.pending_word.closing_punctuation + mark)[
                :_MAX_PUNCTUATION_LENGTH
            ]
        self.add_break(punctuation.infer_break(self._cursor))

    def push(self, word: WordState) -> Iterator[WordState]:
        """Yield the pending word, and buffer `word` with its opening marks, case and pause."""
        if self.pending_word:
            yield self.pending_word
        word.opening_punctuation, self.opening = self.opening, ""
        word.case, self.next_case = self.next_case, None
        word.pause_before_seconds, self._initial_pause_seconds = self._initial_pause_seconds, 0.0
        self.pending_word = word
        self._cursor.recent_words.append(word)


def _verbalize(cursor: TokenCursor, lexicon: UserLexicon) -> Verbalization | None:
    kind = cursor[0].kind
    if kind is not TokenKind.TRANSCRIBED and (entry := lexicon.find_entry(cursor)):
        return entry
    is_ordinary_word = kind is TokenKind.ARABIC and not (
        cursor[0].source or abbreviations.may_start_abbreviation(cursor.get_key(0))
    )
    for verbalizer in _WORD_VERBALIZERS if is_ordinary_word else _VERBALIZERS[kind]:
        if verbalization := lexicon.apply_overrides(cursor, verbalizer):
            return verbalization
    return None


def _consume_prefix(cursor: TokenCursor) -> str:
    """Move a prefix that is a separate token, as in بـ5 or الـ«ناتو», to `cursor.prefix`.

    Return the opening quotation mark between the prefix and its word, if there is one.
    """
    prefix = strip_diacritics(cursor[0].text)
    if prefix not in PREFIXES or cursor[0].kind is not TokenKind.ARABIC:
        return ""
    has_quote = cursor.get_key(1) in punctuation.OPENING_MARKS and cursor[2].is_attached
    quote = cursor.get_key(1) if has_quote else ""
    host, after = cursor[1 + has_quote], cursor[2 + has_quote]
    is_number = host.kind is TokenKind.NUMBER
    is_number |= host.text in _NUMBER_PREFIX_SYMBOLS and after.kind is TokenKind.NUMBER
    if not (is_number or host.kind in (TokenKind.ARABIC, TokenKind.LATIN, TokenKind.LETTER)):
        return ""
    # Before a space, فك or بال is an independent word.
    is_attached = cursor[1].is_attached or cursor[0].raw_text.endswith("ـ")
    if not (is_attached or (is_number and (len(prefix) == 1 or prefix in ("ال", "لل")))):
        return ""
    cursor.prefix = prefix
    cursor.advance(1 + has_quote)
    return quote


def _create_words(cursor: TokenCursor, verbalization: Verbalization, start: int) -> list[WordState]:
    """Return the words of `verbalization`, with `cursor.prefix` and a span from offset `start`."""
    if not verbalization.words:
        return []
    span = (start, cursor[verbalization.token_count - 1].span[1])
    diacritized = add_prefix(cursor.prefix, sort_diacritics(verbalization.words.strip()))
    written = (
        join_prefix(cursor.prefix, verbalization.written)
        if verbalization.written
        else strip_diacritics(diacritized)
    )
    phonemes = itertools.chain(
        () if cursor.prefix else verbalization.phonemes, itertools.repeat(())
    )
    words: list[WordState] = []
    for written_word, word, word_phonemes in zip(
        written.split(), diacritized.split(), phonemes, strict=False
    ):
        if word != BREATH_MARKER:
            words.append(WordState(written_word, word, span, cursor[0].style, word_phonemes))
        elif words:
            words[-1].break_after = Break.BREATH
    words[0].proclitic_count = count_proclitics(cursor.prefix)
    return words
