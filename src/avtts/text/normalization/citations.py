"""Footnote and reference markers, which are displayed but not spoken."""

import re

from avtts.text.arabic.function_words import binds_to_next_word, is_function_word
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass
from avtts.text.normalization.numbers import agreement
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization, strip_article
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_MAX_MARKER_TOKENS = 12
_MARKER = re.compile(r"\[(\d{1,3}([-–,،]\d{1,3})*|بحاجة(ل|الى)مصدر)\]|[﴿﴾]\d{1,3}[﴿﴾]")


def verbalize_reference_marker(cursor: TokenCursor) -> Verbalization | None:
    """Omit a marker such as [1] or [2, 3] that follows the text it annotates, or a verse number.

    It is spoken at the start of a line, and where it names something: الشكل [1], الفترة [1, 5].
    """
    if cursor[0].text not in "[﴿﴾" or cursor.previous.kind is TokenKind.BOUNDARY:
        return None
    noun = strip_article(cursor.get_previous_word())
    is_name = agreement.takes_ordinal(noun) or cursor.follows_any(load_word_list("numbered"), 1)
    is_operand = cursor.previous.is_in_formula and cursor.previous.kind is not TokenKind.NUMBER
    is_name |= is_function_word(noun) or binds_to_next_word(noun)
    follows_word = cursor.previous.kind is TokenKind.ARABIC and not cursor[0].is_attached
    if is_operand or cursor.previous.text in "=:∈∉∪∩" or (is_name and follows_word):
        return None
    text = ""
    for offset in range(_MAX_MARKER_TOKENS):
        text += cursor.get_key(offset)
        if _MARKER.fullmatch(text):
            return Verbalization("", offset + 1)
    return None


def verbalize_footnote_number(cursor: TokenCursor) -> Verbalization | None:
    """Omit a superscript after punctuation or an Arabic word, unless it can be a power: الضلع²."""
    token, previous = cursor[0], cursor.previous
    if token.raw_text == "^" or not re.fullmatch(r"⁽?\w+⁾?", token.text):
        return None
    is_power = token.text in "²³" and WordClass.NAME not in get_word_classes(previous.text)
    follows_word = previous.kind is TokenKind.ARABIC and len(previous.text) > 2 and not is_power
    follows_punctuation = previous.kind is TokenKind.SYMBOL and previous.text in '.,،؛:؟!»"”'
    is_parenthesized = token.text[0] == "⁽"
    return Verbalization("") if follows_word or follows_punctuation or is_parenthesized else None
