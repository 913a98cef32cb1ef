"""Verbalization of quantities: a number or range, with its scale and its unit or noun."""

import re
import warnings
from dataclasses import dataclass, replace

from avtts.errors import AvttsWarning
from avtts.text.arabic.orthography import SUKUN, Case, build_word_set, match_word, strip_diacritics
from avtts.text.morphology.affixes import has_article
from avtts.text.normalization.numbers import agreement, counted_nouns, numerals
from avtts.text.normalization.numbers.numerals import CONJUNCTION_WA, Noun, spell_cardinal
from avtts.text.normalization.numbers.units import (
    Unit,
    find_unit_by_name,
    get_scale_factor,
    get_symbol_text,
    match_unit,
)
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization, strip_article
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

DASHES = frozenset("-−–—~")
MINUS_SIGNS = frozenset("-−–")

#: The supported combinations of thousands separator and decimal separator.
_NUMBER_FORMATS = (
    re.compile(r"(?P<integer>[1-9]\d{0,2}(?:[,٬،]\d{3})+|\d+|(?=[.٫]))(?:[.٫](?P<decimals>\d+))?"),
    re.compile(r"(?P<integer>[1-9]\d{0,2}(?:\.\d{3}){2,})"),
    re.compile(r"(?P<integer>[1-9]\d{0,2}(?:\.\d{3})+|\d+)[,،٬](?P<decimals>\d+)"),
)
_PERCENT_WORDS = {"%": "فِي الْمِئَةِ", "‰": "فِي الْأَلْفِ"}
_DECIMAL_POINT_WORD = "فَاصِلَةْ"
#: A number after these words is an identifier, and has no counted noun.
_LABEL_WORDS = build_word_set("رقم الرقم برقم موديل طراز")
_QUOTES = frozenset('«“"')
_RANGE_CONNECTORS = build_word_set("و أو إلى حتى")


@dataclass(frozen=True, slots=True)
class Amount:
    """A non-negative decimal number. `decimals` holds the digits after the separator."""

    integer_part: int
    decimals: str = ""


def parse_amount(text: str) -> Amount | None:
    """Parse `text` in any supported number format. Return None if it is invalid or too large."""
    for number_format in _NUMBER_FORMATS:
        if match := number_format.fullmatch(text):
            integer_part = re.sub(r"\D", "", match["integer"])
            if len(integer_part) <= len(str(numerals.MAX_CARDINAL)):
                return Amount(int(integer_part or 0), match.groupdict().get("decimals") or "")
    return None


def spell_amount(amount: Amount, case: Case, *, feminine: bool = False) -> str:
    """Return the words for `amount` without a noun, in `case`.

    One or two decimals are read as a number, and any others digit by digit.
    """
    decimals = amount.decimals.rstrip("0")
    if not decimals:
        return spell_cardinal(amount.integer_part, case, feminine=feminine)
    is_short = len(decimals) <= 2 and decimals[0] != "0"
    decimal_words = (
        remove_case_ending(spell_cardinal(int(decimals), case))
        if is_short
        else numerals.spell_digits(decimals)
    )
    integer_words = remove_case_ending(spell_cardinal(amount.integer_part, case))
    return f"{integer_words} {_DECIMAL_POINT_WORD} {decimal_words}"


def verbalize_say_as_cardinal(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the content of a `say-as` cardinal as a quantity, whatever it resembles."""
    return verbalize_quantity(cursor) if cursor.say_as.startswith("cardinal") else None


def verbalize_currency_first(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize an amount after a dotted Arabic currency symbol, as in د.إ. 50."""
    return verbalize_quantity(cursor) if cursor[1].text == "." else None


def starts_amount(cursor: TokenCursor, offset: int) -> bool:
    """Return whether a number, or a currency symbol and a number, starts at `offset`."""
    return cursor[offset + _match_leading_currency(cursor, offset)[1]].kind is TokenKind.NUMBER


def _match_leading_currency(cursor: TokenCursor, offset: int) -> tuple[Unit | None, int]:
    """Return the currency at `offset` that may precede its amount, and its token count."""
    if cursor[offset].kind is TokenKind.NUMBER:
        return None, 0
    currency, token_count = match_unit(cursor, offset)
    is_arabic = cursor[offset].kind is TokenKind.ARABIC
    if not (currency and currency.subunit) or (is_arabic and token_count == 1):
        return None, 0
    return currency, token_count + (is_arabic and cursor.get_key(offset + token_count) == ".")


def _warn_if_ambiguous(cursor: TokenCursor, token_count: int) -> None:
    """Warn if the `token_count` tokens at `cursor` contain د.ا, which denotes two currencies."""
    if "د.ا" in get_symbol_text(cursor, 0, token_count):
        warning = AvttsWarning(
            "{symbol} is read as Jordanian dinars; write {dinar}, or {dirham} for Emirati dirhams",
            code="ambiguous_currency",
            symbol="د.ا",
            dinar="د.أ",
            dirham="د.إ",
        )
        warnings.warn(warning, stacklevel=2)


def verbalize_quantity(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a quantity such as 5, $3.5 مليون or 10-15%.

    After الـ, each part of the numeral takes the article.
    """
    currency, offset = _match_leading_currency(cursor, 0)
    percent = _PERCENT_WORDS.get(cursor.get_key(0), "")  # in Arabic text it is often typed first
    is_negative = bool(currency) and cursor.get_key(offset) in MINUS_SIGNS  # $-4.50
    is_negative = is_negative and cursor[offset].is_attached
    offset += is_negative
    amounts, offset = _match_amounts(cursor, offset + bool(percent))
    if not amounts:
        return None
    is_temperature = cursor.follows_any(load_word_list("temperature"), 4)
    case = Case.GENITIVE if is_negative else agreement.infer_number_case(cursor)
    if is_temperature and agreement.is_definite(cursor.get_previous_word()) and not cursor.prefix:
        case = Case.ACCUSATIVE if agreement.follows_transitive_verb(cursor) else Case.NOMINATIVE
    cursor.last_number_case = case
    *range_start, amount = amounts
    range_words, case = _get_range_words(cursor, case) if range_start else (("", ""), case)

    scale = get_scale_factor(cursor, offset, is_money=bool(currency))
    offset += scale > 1
    if cursor.get_key(offset) in _PERCENT_WORDS and not percent:
        percent, offset = _PERCENT_WORDS[cursor.get_key(offset)], offset + 1
    unit, unit_length = (currency, 0) if currency or percent else match_unit(cursor, offset)
    offset += unit_length
    is_quoted = cursor.get_key(offset) in _QUOTES and amount.integer_part > 2
    may_count_noun = not (unit or percent or _is_label(cursor))
    noun = agreement.find_counted_noun(cursor, offset + is_quoted) if may_count_noun else ""
    undeclined_unit = None if is_quoted else _find_undeclined_unit(noun, amount, scale)
    is_money = bool(undeclined_unit and undeclined_unit.subunit)
    is_count = undeclined_unit and (is_money or counted_nouns.is_inflectable(cursor, offset))
    if is_count and not agreement.find_counted_noun(cursor, offset + 1):
        unit, noun, offset = undeclined_unit, "", offset + 1
    forms: tuple[str, ...] = ()
    if noun and not is_quoted and not amount.decimals:
        forms = counted_nouns.inflect_phrase(cursor, offset, amount.integer_part * scale, case)

    agreement_noun = (
        strip_diacritics(unit.noun.singular) if unit else noun or _find_agreement_noun(cursor)
    )
    implies_degrees = is_temperature and not (agreement_noun or percent)
    feminine = scale == 1 and (implies_degrees or agreement.is_feminine(agreement_noun))
    if forms and amount.integer_part * scale <= 2:
        numeral = spell_cardinal(1, case, feminine=feminine) if amount.integer_part == 1 else ""
        is_construct = not numeral and not forms[0].endswith("نِ")
        next_case = Case.GENITIVE if is_construct else case if forms[1:] else None
        verbalization = Verbalization(f"{forms[0]} {numeral}", 1, next_case, next_forms=forms[1:])
    else:
        verbalization = _spell_quantity(amount, scale, unit, noun, case, feminine)
        verbalization = replace(verbalization, next_forms=forms)
    if unit:
        _warn_if_ambiguous(cursor, offset)
    range_prefix = ""
    if range_start:
        lower_bound = spell_amount(range_start[0], case, feminine=feminine)
        range_prefix = f"{range_words[0]} {lower_bound} {range_words[1]}"
    words = "سَالِبْ " * is_negative + f"{range_prefix}{verbalization.words} {percent}"
    words = numerals.add_article(words) if has_article(cursor.prefix) else words
    return replace(verbalization, words=words, token_count=offset + verbalization.token_count)


def _match_amounts(cursor: TokenCursor, offset: int) -> tuple[list[Amount], int]:
    """Return the amount at `offset`, or both amounts of a range, and the following offset."""
    if cursor[offset].kind is not TokenKind.NUMBER:
        return [], offset
    text, offset = cursor[offset].text, offset + 1
    if re.fullmatch(r"[1-9]\d{0,2}", text):  # spaces as thousands separators: 12 500 000
        count = 0
        while (
            count < 4
            and re.fullmatch(r"\d{3}", cursor[offset + count].text)
            and cursor[offset + count].source is cursor[offset - 1].source
        ):
            count += 1
        if count > 1 or (count and re.fullmatch(r"0..|.00", cursor[offset].text)):
            text += "".join(cursor[offset + index].text for index in range(count))
            offset += count
    parts = text.split("-")
    if (
        len(parts) == 1
        and cursor.get_key(offset) in DASHES
        and cursor[offset + 1].kind is TokenKind.NUMBER
    ):
        is_minus = cursor[offset + 1].is_attached and not cursor[offset].is_attached
        is_equation = cursor[offset].is_in_formula
        if not is_minus and not is_equation and parse_amount(cursor[offset + 1].text):
            parts, offset = [text, cursor[offset + 1].text], offset + 2
    amounts = [amount for part in parts if (amount := parse_amount(part))]
    return (amounts if len(amounts) == len(parts) <= 2 else []), offset


def _get_range_words(cursor: TokenCursor, case: Case) -> tuple[tuple[str, str], Case]:
    """Return the words before and between the bounds of a range, and the case of both bounds."""
    if match_word(cursor.get_previous_word(), build_word_set("بين")):
        return ("", CONJUNCTION_WA), Case.GENITIVE
    is_governed = case is Case.GENITIVE or has_article(cursor.prefix)
    return ("" if is_governed else "مِنْ", "إِلَى "), Case.GENITIVE


def _find_undeclined_unit(noun: str, amount: Amount, scale: int) -> Unit | None:
    """Return the unit named by `noun` if the number requires another form, as in 5 ريال."""
    unit = find_unit_by_name(noun)
    if unit is None or amount.decimals or not amount.integer_part:
        return None
    return (
        unit
        if strip_diacritics(numerals.inflect_counted_noun(amount.integer_part * scale, unit.noun))
        != noun
        else None
    )


def _is_label(cursor: TokenCursor) -> bool:
    return match_word(cursor.get_previous_word(), _LABEL_WORDS) is not None


def _find_agreement_noun(cursor: TokenCursor) -> str:
    """Return a non-adjacent noun that the number agrees with, or an empty string.

    This covers الدول الـ27, 3 من النساء, and the first number of من 3 إلى 5 سنوات.
    """
    if cursor.prefix == "ال" and agreement.is_definite(cursor.get_previous_word()):
        return strip_article(strip_diacritics(cursor.recent_words[-1].written))
    if cursor.get_key(1) == "من" and agreement.is_definite(cursor.get_key(2)):
        noun = strip_article(strip_diacritics(cursor[2].text))
        return noun if agreement.is_plural(noun) else ""
    if cursor.get_key(1) in _RANGE_CONNECTORS and cursor[2].kind is TokenKind.NUMBER:
        unit, _ = match_unit(cursor, 3)
        return (
            strip_diacritics(unit.noun.singular) if unit else agreement.find_counted_noun(cursor, 3)
        )
    return ""


def _spell_quantity(
    amount: Amount, scale: int, unit: Unit | None, noun: str, case: Case, feminine: bool
) -> Verbalization:
    """Return `amount` times `scale` with its `unit`, or in agreement with `noun`.

    The result's `token_count` is 1 if its words include `noun`, and 0 otherwise.
    """
    has_decimals = bool(amount.decimals.strip("0"))
    may_have_subunits = has_decimals and scale == 1
    if unit and unit.subunit and may_have_subunits and len(amount.decimals) <= unit.subunit_digits:
        return Verbalization(_spell_money(amount, unit, unit.subunit, case), 0)
    number = amount.integer_part * scale
    if has_decimals or number > numerals.MAX_CARDINAL:
        words = spell_amount(amount, case)
        if scale > 1:
            words += " " + numerals.inflect_counted_noun(
                0, numerals.SCALES[scale], construct=bool(unit or noun)
            )
        if unit:
            words += f" {numerals.inflect_counted_noun(0, unit.noun)} {unit.suffix_words}"
        return Verbalization(words, 0, Case.GENITIVE if noun else None)
    if unit:
        return Verbalization(
            f"{numerals.spell_counted_noun(number, unit.noun, case)} {unit.suffix_words}", 0
        )
    if not noun:
        return Verbalization(spell_cardinal(number, case, feminine=feminine), 0)
    if number in (1, 2):
        return _spell_one_or_two(number, noun, case, feminine)
    numeral = spell_cardinal(number, case, feminine=feminine, construct=True)
    return Verbalization(numeral, 0, numerals.get_counted_noun_case(number))


def _spell_one_or_two(number: int, noun: str, case: Case, feminine: bool) -> Verbalization:
    """Return `noun` with the numeral after it, or for two usually the noun's dual alone."""
    numeral = spell_cardinal(number, case, feminine=feminine)
    if number == 1 or (noun.endswith(("تان", "تين", "ين")) and len(noun) > 4):
        return Verbalization(f"{noun} {numeral}")
    if agreement.is_plural(noun) or noun.endswith(("و", "ى", "ا")):
        return Verbalization(numeral, 0, Case.GENITIVE)
    return Verbalization(numerals.inflect_dual(noun, case))


def _spell_money(amount: Amount, unit: Unit, subunit: Noun, case: Case) -> str:
    subunit_count = int(amount.decimals.ljust(unit.subunit_digits, "0"))
    subunit_words = numerals.spell_counted_noun(subunit_count, subunit, case)
    if not amount.integer_part:
        return subunit_words
    unit_words = numerals.spell_counted_noun(amount.integer_part, unit.noun, case)
    return f"{unit_words} {CONJUNCTION_WA}{subunit_words}"


def remove_case_ending(numeral: str) -> str:
    """Return `numeral` without its case ending, as it is read in a score or a version number."""
    return re.sub("(?:\u064bا|[\u064b-\u0650])(\u0651?)$", lambda end: SUKUN + end[1], numeral)
