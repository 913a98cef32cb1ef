"""Letters that are spoken by their names, as in المثلث أ ب ج or فيتامين ك."""

import functools

from avtts.text.arabic.orthography import strip_diacritics
from avtts.text.arabic.resources import read_table_rows
from avtts.text.normalization.numbers import agreement
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization
from avtts.text.normalization.transliteration import latin_to_arabic
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_PARTICLES = "وفبلك"
_CONNECTORS = frozenset({"و", "او", "ام", "الى", "ثم"})


@functools.cache
def _load_letter_names() -> dict[str, str]:
    return {
        letter: name for letters, name in read_table_rows("letters") for letter in letters.split()
    }


def mark_letter_name(cursor: TokenCursor) -> None:
    """Make the token at `cursor` a `LETTER` if its context excludes a particle or abbreviation."""
    token = cursor[0]
    if token.kind is not TokenKind.ARABIC or (token.raw_text.endswith("ـ") and token.text != "ه"):
        return
    if len(token.text) == 2:
        if token.text[0] == "و" and (_follows_letter(cursor) or cursor[1].text == "="):
            token.kind, token.text, cursor.prefix = TokenKind.LETTER, token.text[1], "و"
    elif token.text in _load_letter_names() and _is_named(cursor):
        token.kind = TokenKind.LETTER


def _follows_letter(cursor: TokenCursor, distance: int = 1) -> bool:
    """Return whether the word `distance` words before `cursor` is the name of a letter."""
    words = cursor.recent_words
    if len(words) < distance:
        return False
    return words[-distance].diacritized.removeprefix("وَ") in _load_letter_names().values()


def _is_named(cursor: TokenCursor) -> bool:
    letter, after = cursor[0].text, cursor[1]
    if letter == "و":
        return cursor.get_previous_word().endswith("حرف") or (
            cursor.previous.text == "ه" and _follows_letter(cursor)
        )
    if after.kind is TokenKind.NUMBER:  # فيتامين ب12, but not فاز في المجموعة ب 3 نقاط
        is_vitamin = "فيتامين" in cursor.get_previous_word()
        is_indexed = after.is_attached and _follows_letter(cursor) and letter in _PARTICLES
        return is_vitamin or (is_indexed and not agreement.is_counted(cursor, 2))
    if after.is_attached and cursor[2].is_attached and after.text == ".":
        return False  # an abbreviation such as د.إ
    is_adjacent = cursor.previous.kind is not TokenKind.SYMBOL or cursor.previous.text in '(«"،,'
    if is_adjacent and cursor.follows_any(load_word_list("lettered"), 1):
        return True
    if letter not in _PARTICLES:
        return is_adjacent and _follows_letter(cursor)
    precedes_letter = after.kind is TokenKind.ARABIC and len(after.text) == 1
    follows_connector = cursor.get_previous_word() in _CONNECTORS and _follows_letter(cursor, 2)
    is_predicate = cursor.follows_any(load_word_list("choice"), 3) and not agreement.is_definite(
        after.text
    )
    return is_predicate or precedes_letter or follows_connector or _follows_letter(cursor)


def verbalize_letter_name(cursor: TokenCursor) -> Verbalization:
    """Verbalize each Arabic or Latin letter of the token at `cursor` by its name."""
    return Verbalization(
        " ".join(
            latin_to_arabic(letter.upper())
            if letter.isascii()
            else _load_letter_names().get(letter, letter)
            for letter in strip_diacritics(cursor[0].text)
        )
    )


def verbalize_letters(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize an isolated, undiacritized letter, or a word in a `say-as`, as letter names."""
    text = cursor[0].text
    if cursor.say_as.startswith("characters"):
        return verbalize_letter_name(cursor)
    if text == "ع" and cursor.get_key(1).startswith("ال"):
        return Verbalization("عَ")  # informal for على
    if text not in _load_letter_names():
        return None
    is_particle = text in _PARTICLES and cursor[1].kind not in (
        TokenKind.SYMBOL,
        TokenKind.BOUNDARY,
    )
    is_particle |= text == "و" and bool(cursor.recent_words)
    return None if is_particle else verbalize_letter_name(cursor)
