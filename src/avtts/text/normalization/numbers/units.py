"""Units of measure and currencies, indexed by their symbols and abbreviations."""

import functools
import re
from dataclasses import dataclass, replace

from avtts.text.arabic.orthography import fold_spelling, strip_diacritics
from avtts.text.arabic.resources import read_table_rows
from avtts.text.normalization.numbers.numerals import SCALES, Noun
from avtts.text.normalization.token_cursor import TokenCursor
from avtts.text.tokenizer import TokenKind

_CODES_THAT_ARE_WORDS = frozenset({"TRY", "MAD", "RUB"})
#: Attached to a number, these are not units: 4K, seat 12A, the 1990s.
_SPACED_SYMBOLS = frozenset("ACFKst")
#: These are scales only in an amount of money: $5m, 3B€.
_MONEY_SCALES = {"m": 10**6, "b": 10**9, "B": 10**9, "T": 10**12, "tn": 10**12}


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit of measure or a currency."""

    noun: Noun
    suffix_words: str = ""  #: invariable words after the noun, such as فِي السَّاعَةِ
    subunit: Noun | None = None  #: of a currency
    subunit_digits: int = 2  #: 3 if the currency has 1000 subunits


def _parse_noun(stems: str) -> Noun:
    return Noun(*stems.split())


@functools.cache
def _load_units() -> dict[str, Unit]:
    units = {
        symbol: Unit(_parse_noun(stems), "".join(suffix_words))
        for symbols, stems, *suffix_words in read_table_rows("units")
        for symbol in fold_spelling(symbols).split()
    }
    for symbols, stems, subunit, digits in read_table_rows("currencies"):
        currency = Unit(
            _parse_noun(stems), subunit=_parse_noun(subunit), subunit_digits=int(digits)
        )
        units |= dict.fromkeys(symbols.split(), currency)
        for symbol in fold_spelling(symbols).split():
            units.setdefault(symbol, currency)
            if re.fullmatch("[A-Z]{3}", symbol) and symbol not in _CODES_THAT_ARE_WORDS:
                units[symbol.lower()] = currency
    return units


@functools.cache
def _load_units_by_name() -> dict[str, Unit]:
    return {
        strip_diacritics(unit.noun.singular): replace(
            unit, noun=Noun(unit.noun.singular, unit.noun.plural), suffix_words=""
        )
        for unit in _load_units().values()
    }


@functools.cache
def _build_scale_factors() -> dict[str, int]:
    arabic_scales = {
        fold_spelling(word): factor
        for factor, noun in SCALES.items()
        for word in (noun.singular, noun.singular + "ا", noun.plural)
    }
    loan_scales = {"بليون": 10**9, "بلايين": 10**9, "تريليون": 10**12, "تريليونات": 10**12}
    return (
        arabic_scales | loan_scales | {"k": 10**3, "K": 10**3, "M": 10**6, "mn": 10**6, "bn": 10**9}
    )


def match_unit(cursor: TokenCursor, offset: int) -> tuple[Unit | None, int]:
    """Return the unit whose symbol starts at `offset` and its token count, or `(None, 0)`."""
    unit, token_count = cursor.lookup_symbol(offset, _load_units())
    token = cursor[offset]
    is_code = token.is_attached or (
        cursor[offset + 1].is_attached and cursor[offset + 1].text.isdigit()
    )
    if token_count == 1 and token.text in _SPACED_SYMBOLS and is_code:
        return None, 0
    if unit and token_count > 1:  # only the hamza distinguishes د.أ from د.إ
        unit = _load_units().get(get_symbol_text(cursor, offset, token_count), unit)
    return unit, token_count


def get_symbol_text(cursor: TokenCursor, offset: int, token_count: int) -> str:
    """Return the `token_count` tokens at `offset` as one string, with their hamzas."""
    return strip_diacritics("".join(cursor[offset + index].text for index in range(token_count)))


def is_unit_symbol(symbol: str) -> bool:
    """Return whether the folded `symbol` is that of a unit or a currency."""
    return symbol in _load_units() or (len(symbol) > 1 and symbol.lower() in _load_units())


def find_unit_by_name(word: str) -> Unit | None:
    """Return the unit whose undiacritized singular is `word`, or None."""
    return _load_units_by_name().get(word)


def get_scale_factor(cursor: TokenCursor, offset: int, *, is_money: bool = False) -> int:
    """Return the value of a scale word, such as ألف or bn, at `offset`; 1 if there is none.

    `is_money` is whether a currency symbol precedes the number.
    """
    token, key = cursor[offset], cursor.get_key(offset)
    if token.kind is TokenKind.LETTER or cursor.get_key(offset + 1) == "Ω":
        return 1
    if key in _MONEY_SCALES or (key == "K" and not token.is_attached):  # 300 K is in kelvins
        unit = match_unit(cursor, offset + 1)[0] or find_unit_by_name(cursor.get_key(offset + 1))
        return _MONEY_SCALES.get(key, 10**3) if is_money or (unit and unit.subunit) else 1
    return _build_scale_factors().get(key, 1)
