"""Verbalization of scores, fixtures, rounds and match minutes."""

import re

from avtts.text.arabic.orthography import Case
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass
from avtts.text.normalization.numbers import agreement
from avtts.text.normalization.numbers.numerals import add_article, spell_cardinal, spell_ordinal
from avtts.text.normalization.numbers.quantities import DASHES, remove_case_ending
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization, is_keyword
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_LOOKAHEAD_TOKENS = 8
_ROUND_SIZES = ("4", "8", "16", "32", "64", "128")
_RANGE_OPENERS = frozenset({"من", "بين", "في", "يوم", "حتى", "عمر", "سن"})
_PRIMES = ("'", "′")


def is_about_sport(cursor: TokenCursor) -> bool:
    """Return whether a sports word is near `cursor`, in the same sentence."""
    keywords = load_word_list("sport")
    for offset in range(1, _LOOKAHEAD_TOKENS):
        if cursor[offset].text in ".؟?!":
            break
        if is_keyword(cursor.get_key(offset), keywords):
            return True
    return cursor.follows_any(keywords)


def _is_team(word: str) -> bool:
    return is_keyword(word, load_word_list("team")) or WordClass.NAME in get_word_classes(word)


def _is_between_teams(cursor: TokenCursor, token_count: int) -> bool:
    """Return whether a team's name is next to the `token_count` tokens at `cursor`."""
    return _is_team(cursor.get_previous_word()) or _is_team(cursor.get_key(token_count))


def _is_result_line(cursor: TokenCursor) -> bool:
    """Return whether the sentence is only a spaced pair between two names, which may be unknown."""
    if len(cursor.recent_words) not in (1, 2) or cursor[3].kind is not TokenKind.ARABIC:
        return False
    is_short = any(
        cursor[offset].kind in (TokenKind.BOUNDARY, TokenKind.SYMBOL) for offset in (4, 5)
    )
    return is_short and all(
        _is_team(word)
        or not get_word_classes(word)
        or (word.startswith("ال") and not agreement.is_plural(word[2:]))
        for word in (cursor.get_previous_word(), cursor.get_key(3))
    )


def verbalize_score(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a score such as 3-1.

    A pair is a score next to a team or near a sports word. Elsewhere it is one only if it has no
    spaces and its first number is not the smaller one.
    """
    is_separator = cursor.get_key(1) in DASHES or cursor.get_key(1) == ":"
    is_spaced = is_separator and cursor[1].is_attached == cursor[2].is_attached
    token_count = 3 if is_spaced else 1
    text = cursor[0].text + (f"-{cursor[2].text}" if is_spaced else "")
    match = re.fullmatch(r"(\d{1,3})([-:/])(\d{1,3})", text)
    if not match or cursor[0].is_in_formula:
        return None
    is_fixture = _is_team(cursor.get_previous_word()) and _is_team(cursor.get_key(token_count))
    is_fixture |= is_spaced and _is_result_line(cursor)
    if agreement.is_counted(cursor, token_count) and not is_fixture:
        return None
    is_descending = match[2] == "-" and int(match[1]) >= int(match[3])
    if not is_descending and cursor.get_previous_word() in _RANGE_OPENERS:
        return None
    is_unspaced = not is_spaced or cursor[1].is_attached
    is_likely = is_descending and (is_unspaced or _is_between_teams(cursor, token_count))
    if not (is_fixture or is_likely or cursor.follows_any(load_word_list("sport"))):
        return None
    first, second = (
        remove_case_ending(spell_cardinal(int(match[side]), Case.GENITIVE)) for side in (1, 3)
    )
    return Verbalization(f"{first} مُقَابِلَ {second}", token_count)


def verbalize_versus(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the × between two teams, or between two words in a sentence about sport."""
    if cursor[0].text not in ("×", "x", "X") or cursor[0].is_in_formula:
        return None
    if not cursor.previous.kind is cursor[1].kind is TokenKind.ARABIC:
        return None
    is_fixture = _is_between_teams(cursor, 1) or cursor.follows_any(load_word_list("fixture"))
    is_letter = cursor[0].text != "×" and not _is_team(cursor.get_previous_word())
    return Verbalization("ضِدَّ") if is_fixture and not is_letter else None


def verbalize_round(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the number of teams in دور الـ16, which is a cardinal."""
    if cursor[0].text not in _ROUND_SIZES:
        return None
    if cursor.get_previous_word() not in ("دور", "لدور", "بدور", "ودور", "دوري"):
        return None
    if cursor.prefix != "ال" and not is_about_sport(cursor):
        return None
    noun = cursor.recent_words[-1]
    if noun.diacritized.endswith("ر"):  # the first term of a construct, which has no tanween
        noun.diacritized += (
            Case.GENITIVE if len(cursor.recent_words) > 1 else Case.NOMINATIVE
        ).vowel
    return Verbalization(add_article(spell_cardinal(int(cursor[0].text), Case.GENITIVE)))


def verbalize_match_minute(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a minute of play, such as 45' or 90+3'."""
    has_added_time = cursor.get_key(1) == "+" and cursor[2].text.isdigit()
    prime_offset = 3 if has_added_time else 1
    has_prime = cursor[prime_offset].text in _PRIMES and cursor[prime_offset].is_attached
    follows_noun = cursor.get_previous_word().endswith("لدقيقة")
    if not (has_prime or (has_added_time and follows_noun)) or cursor.say_as:
        return None
    if not re.fullmatch(r"[1-9]\d?|1[0-2]\d", cursor[0].text) or cursor.previous.text in ("°", "'"):
        return None
    if len(cursor[2].text) > 2 and has_added_time:
        return None
    if not (follows_noun or is_about_sport(cursor) or cursor.previous.text == "("):
        return None
    is_definite = follows_noun and agreement.is_definite(cursor.get_previous_word())
    case = agreement.assign_previous_word_case(cursor) if is_definite else Case.GENITIVE
    noun = "" if follows_noun else "الدَّقِيقَةِ" if cursor.get_previous_word() == "في" else "فِي الدَّقِيقَةِ"
    words = f"{noun} {spell_ordinal(int(cursor[0].text), case, feminine=True)}"
    if has_added_time:
        words += f" زَائِدْ {spell_cardinal(int(cursor[2].text), Case.GENITIVE)}"
    return Verbalization(words, prime_offset + has_prime)
