"""Verbalization of the day's high and low temperatures, written as 34°/21°."""

import re

from avtts.text.arabic.orthography import Case
from avtts.text.normalization.numbers.numerals import Noun, spell_counted_noun
from avtts.text.normalization.numbers.quantities import MINUS_SIGNS
from avtts.text.normalization.numbers.units import match_unit
from avtts.text.normalization.token_cursor import BREATH_MARKER, TokenCursor, Verbalization
from avtts.text.normalization.word_lists import load_word_list

_DEGREE = Noun("دَرَجَة", "دَرَجَات")
_LABELS = ("الْعُظْمَى", "الصُّغْرَى")
_PAIR = re.compile(r"([-−–]?\d{1,3})(°[CFمسف]?)?/([-−–]?\d{1,3})(°[CFمسف]?)?")
_MAX_PAIR_TOKENS = 9


def verbalize_temperature_pair(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a pair with a degree sign, or one after a word such as الحرارة."""
    first = cursor[int(cursor[0].text in MINUS_SIGNS and cursor[1].is_attached)].text
    if not first[:1].isdigit() or cursor[0].is_in_formula:
        return None
    if "/" not in first and all(cursor[offset].text != "/" for offset in range(1, 5)):
        return None
    texts = [cursor[offset].text for offset in range(_MAX_PAIR_TOKENS)]
    for token_count in range(_MAX_PAIR_TOKENS, 0, -1):
        if texts[token_count - 1] and (match := _PAIR.fullmatch("".join(texts[:token_count]))):
            break
    else:
        return None
    values = [int(re.sub("[−–]", "-", match[group])) for group in (1, 3)]
    has_noun = cursor.get_key(token_count) in ("درجة", "درجات")
    is_date = all(value > 0 for value in values) and values[1] <= 12
    is_forecast = cursor.follows_any(load_word_list("weather"), 3) and not is_date
    if not (
        match[2] or match[4] or is_forecast or (has_noun and not is_date and values[0] > values[1])
    ):
        return None
    if len(match[2] or "") > 1 and len(match[4] or "") > 1 and match[2] != match[4]:
        return None  # one temperature on two scales
    unit = match_unit(cursor, token_count - 2)[0] if len(match[4] or "") > 1 else None
    nouns = (_DEGREE, unit.noun if unit else _DEGREE)
    labels = _LABELS if values[0] >= values[1] else _LABELS[::-1]
    has_labels = cursor.follows_any(load_word_list("temperature"), 3)
    first_words, second_words = (
        f"{label} " * (not has_labels) + _spell_temperature(value, noun)
        for label, value, noun in zip(labels, values, nouns, strict=True)
    )
    words = f"{first_words} {BREATH_MARKER} وَ{second_words} {unit.suffix_words if unit else ''}"
    return Verbalization(words, token_count + has_noun)


def _spell_temperature(value: int, noun: Noun) -> str:
    case = Case.GENITIVE if value < 0 else Case.NOMINATIVE
    return "سَالِبْ " * (value < 0) + spell_counted_noun(abs(value), noun, case)
