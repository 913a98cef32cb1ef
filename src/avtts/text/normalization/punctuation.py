"""The prosodic breaks and the normalized spelling of punctuation."""

import unicodedata

from avtts.core.sentence import Break
from avtts.text.arabic.function_words import binds_to_next_word
from avtts.text.normalization.token_cursor import TokenCursor
from avtts.text.tokenizer import TokenKind

_BREAKS = {
    **dict.fromkeys("!?؟。", Break.SENTENCE),
    **dict.fromkeys(":;؛…—―|•●▪◦·", Break.CLAUSE),
    **dict.fromkeys(",،٬、–﴿﴾", Break.COMMA),
}
OPENING_MARKS = frozenset("«“‘„‹([{﴿\"'")
#: Marks that keep the space before them in normalized text.
_SPACED_MARKS = frozenset("-–—―|•")
_BRACKETS = frozenset("()[]{}")
#: Symbols that people use as punctuation or decoration.
_SILENT_SYMBOLS = frozenset("|~^<>=+−●▪◦■□◆─━")
#: Between spaces, these separate two hemistichs or two alternatives.
_DIVIDERS = frozenset("*/\\_~")
#: A parenthetical of up to this length, such as (سانا), is spoken without a break.
_MAX_INLINE_PARENTHETICAL_TOKENS = 3


def is_punctuation(char: str) -> bool:
    """Return whether `char` is punctuation, or a symbol that is used as such and not spoken."""
    return unicodedata.category(char).startswith("P") or char in _SILENT_SYMBOLS


def format_mark(cursor: TokenCursor) -> str:
    """Return the mark at `cursor` for normalized text; empty if it only joins or decorates."""
    mark = cursor[0].text
    if mark in "/\\_#*" or (mark == "-" and cursor[0].is_attached and cursor[1].is_attached):
        return ""
    return " " * (mark in _SPACED_MARKS and not cursor[0].is_attached) + mark


def is_opening_mark(cursor: TokenCursor) -> bool:
    """Return whether the mark at `cursor` belongs to the following word.

    Writers often swap « and », so the spacing takes precedence over the character.
    """
    mark = cursor[0].text
    is_paired = mark in OPENING_MARKS or mark in "»”›)]}﴾"
    if is_paired and cursor[0].is_attached != cursor[1].is_attached:
        return cursor[1].is_attached and cursor[1].text not in _BREAKS
    return mark in OPENING_MARKS and mark not in "\"'"


def infer_break(cursor: TokenCursor) -> Break:
    """Return the prosodic break that the punctuation mark at `cursor` causes."""
    mark = cursor[0].text
    if mark == ".":
        return _infer_period_break(cursor)
    if (
        mark in _DIVIDERS
        and not cursor[0].is_attached
        and (cursor.get_key(1) == mark or not cursor[1].is_attached)
    ):
        return Break.COMMA
    if mark in "()" and cursor[0].is_in_formula:  # the pause is all that groups the operands
        return Break.BREATH
    is_inside_word = (
        cursor[0].is_attached
        and cursor[1].is_attached
        and cursor.previous.kind is not TokenKind.NUMBER
    )
    if (mark == "-" and not is_inside_word) or (
        mark in _BRACKETS and not _is_short_parenthetical(cursor)
    ):
        return Break.NONE if binds_to_next_word(cursor.get_previous_word()) else Break.COMMA
    return _BREAKS.get(mark, Break.NONE)


def _infer_period_break(cursor: TokenCursor) -> Break:
    before, after = cursor.previous, cursor[1]
    if "." in (before.text, after.text):
        return Break.CLAUSE  # an ellipsis
    is_in_name = (
        cursor[0].is_attached and after.is_attached and after.kind is TokenKind.LATIN
    )  # Node.js
    is_letter = len(before.text) == 1 and before.text.isalpha()
    is_initial = (
        is_letter and bool(cursor.recent_words) and cursor.recent_words[-1].span == before.span
    )
    return Break.NONE if is_in_name or is_initial else Break.SENTENCE


def _is_short_parenthetical(cursor: TokenCursor) -> bool:
    if is_opening_mark(cursor):
        return any(
            cursor.get_key(offset + 2) in _BRACKETS
            for offset in range(_MAX_INLINE_PARENTHETICAL_TOKENS)
        )
    recent = list(cursor.recent_words)[-_MAX_INLINE_PARENTHETICAL_TOKENS:]
    return any(word.opening_punctuation for word in recent) or not recent
