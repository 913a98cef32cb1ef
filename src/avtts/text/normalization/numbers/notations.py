"""Verbalization of ordinals, fractions, signs, telephone numbers and codes."""

import re

from avtts.text.arabic.orthography import Case, build_word_set, strip_diacritics
from avtts.text.morphology.affixes import has_article
from avtts.text.normalization.numbers import agreement, numerals
from avtts.text.normalization.numbers.numerals import (
    CONJUNCTION_WA,
    spell_cardinal,
    spell_digits,
    spell_ordinal,
)
from avtts.text.normalization.numbers.quantities import (
    MINUS_SIGNS,
    parse_amount,
    remove_case_ending,
    spell_amount,
    starts_amount,
)
from avtts.text.normalization.numbers.units import match_unit
from avtts.text.normalization.token_cursor import (
    BREATH_MARKER,
    TokenCursor,
    Verbalization,
    strip_article,
)
from avtts.text.tokenizer import TokenKind

#: After these words, even a short number is a code, and is read digit by digit.
_CODE_WORDS = build_word_set("رمز كود اتصل اتصلوا اتصال بريدي سري طوارئ ساخن تحقق")
#: After these words, only a long number is read digit by digit; a short one may be a price.
_PHONE_WORDS = _CODE_WORDS | build_word_set(
    "رقم رقمي هاتف هاتفي هاتفك هاتفه تلفون تليفون جوال جوالي موبايل محمول فاكس واتساب واتس تواصل "
    "حساب حسابي هوية"
)
_MIN_CODE_DIGITS, _MIN_PHONE_DIGITS = 3, 7
_ROMAN = re.compile("(X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
_SEPARATOR_NAMES = {".": "نُقْطَةْ", "/": "عَلَى", ":": "إِلَى"}
_MAX_DIGIT_GROUPS = 8


def verbalize_digit_sequence(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a telephone number or code digit by digit.

    It is identified by a leading + or 0, by its groups, by a keyword such as هاتف, or by `say-as`.
    """
    has_plus = (
        cursor.get_key(0) == "+"
        and cursor[1].is_attached
        and cursor.previous.kind is not TokenKind.NUMBER
        and not cursor[0].is_in_formula
    )
    has_area_code = (
        cursor.get_key(0) == "(" and cursor.get_key(2) == ")" and cursor.get_key(3).isdigit()
    )
    groups, token_count = _collect_digit_groups(cursor, int(has_plus or has_area_code))
    if not groups:
        return None
    digit_count, has_counted_noun = len("".join(groups)), agreement.is_counted(cursor, token_count)
    resembles_phone_number = (
        has_plus or cursor[0].text.count("-") >= 2 or cursor.follows_any(_PHONE_WORDS, 3)
    )
    is_digit_sequence = (
        cursor.say_as.startswith(("digits", "telephone", "characters"))
        or len(groups[0]) > len(str(numerals.MAX_CARDINAL))
        or (re.match("0.", groups[0]) and not (has_counted_noun and digit_count <= 2))
        or (digit_count >= _MIN_PHONE_DIGITS and resembles_phone_number and not has_counted_noun)
        or (
            digit_count >= _MIN_CODE_DIGITS
            and cursor.follows_any(_CODE_WORDS, 3)
            and not has_counted_noun
        )
    )
    words = "زَائِدْ " * has_plus + f" {BREATH_MARKER} ".join(map(spell_digits, groups))
    return Verbalization(words, token_count) if is_digit_sequence else None


def _collect_digit_groups(cursor: TokenCursor, start: int) -> tuple[list[str], int]:
    """Return the digit groups from offset `start`, and the offset after the last one.

    Spaces, dashes and parentheses can separate the groups, but a `say-as` tag ends them.
    """
    groups: list[str] = []
    offset = end = start
    while len(groups) < _MAX_DIGIT_GROUPS and cursor[offset].source is cursor[start].source:
        if re.fullmatch(r"\d+(-\d+)*", cursor[offset].text):
            groups += cursor[offset].text.split("-")
            end = offset + 1
        elif not groups or cursor.get_key(offset) not in ("(", ")", "-") or offset > end + 1:
            break
        offset += 1
    return groups, end


def verbalize_ordinal(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize an ordinal, as in الدورة الـ15, الفصل 3, 3rd or لويس XIV."""
    previous_word = cursor.get_previous_word()
    noun = strip_article(strip_diacritics(cursor.recent_words[-1].written)) if previous_word else ""
    follows_noun = agreement.is_definite(previous_word) and cursor.prefix in ("", "ال")
    noun_takes_ordinal = (
        follows_noun and agreement.takes_ordinal(noun) and not cursor.recent_words[-1].break_after
    )
    has_suffix = cursor[1].is_attached and cursor.get_key(1) in ("st", "nd", "rd", "th")
    if roman := _ROMAN.fullmatch(cursor[0].text):
        number = 10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2])
        is_ordinal = cursor.previous.kind is TokenKind.ARABIC and (
            len(roman[0]) > 1 or noun_takes_ordinal
        )
    elif re.fullmatch(r"[1-9]\d{0,3}", cursor[0].text):
        number = int(cursor[0].text)
        if has_article(cursor.prefix):  # but الدول الـ27 and الـ24 ساعة are cardinals
            is_plural = follows_noun and agreement.is_plural(noun)
            is_ordinal = noun_takes_ordinal or not (is_plural or agreement.is_counted(cursor, 1))
        else:
            is_ordinal = noun_takes_ordinal and number < 100 and not agreement.is_counted(cursor, 1)
    else:
        return None
    if not (is_ordinal or has_suffix or cursor.say_as.startswith("ordinal")):
        return None
    case = (
        agreement.assign_previous_word_case(cursor)
        if follows_noun
        else agreement.infer_number_case(cursor)
    )
    # في الـ20 من عمره counts years, which are feminine.
    is_age = cursor.get_key(2).startswith("عمر")
    feminine = agreement.is_feminine_singular(noun) if follows_noun else is_age
    return Verbalization(spell_ordinal(number, case, feminine=feminine), 1 + has_suffix)


def verbalize_fraction(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a simple fraction such as 1/2, or a mixed number such as 2 1/2."""
    is_mixed = cursor[0].text.isdigit() and len(cursor[0].text) <= 3
    match = re.fullmatch(r"(\d)/(\d|10)", cursor[int(is_mixed)].text)
    if not match:
        return None
    case = agreement.infer_number_case(cursor)
    unit, token_count = match_unit(cursor, 1 + is_mixed)
    noun = agreement.find_counted_noun(cursor, 1 + is_mixed)
    words = numerals.spell_fraction(
        int(match[1]), int(match[2]), case, construct=bool(unit or noun)
    )
    if words is None or (match[2] == "10" and not (unit or noun or is_mixed)):
        return None  # 8/10 is a rating out of ten
    if is_mixed:
        words = f"{spell_cardinal(int(cursor[0].text), case)} {CONJUNCTION_WA}{words}"
    if unit:
        words += f" {numerals.inflect_counted_noun(0, unit.noun)} {unit.suffix_words}"
    return Verbalization(
        words, 1 + is_mixed + token_count, Case.GENITIVE if noun and not unit else None
    )


def verbalize_minus_sign(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the sign of a negative number. A dash between two numbers is not a sign."""
    if cursor.get_key(0) not in MINUS_SIGNS or not cursor[1].is_attached:
        return None
    if not starts_amount(cursor, 1):
        return None
    if (
        cursor[0].is_attached
        and not cursor.prefix
        and cursor.previous.text not in ("(", "[", "=", ":", "/", "«", '"')
    ):
        return None
    return Verbalization("سَالِبْ")


def verbalize_separated_numbers(cursor: TokenCursor) -> Verbalization:
    """Verbalize any other numeric token, such as 1.2.3, 16:9 or 1,2,3, one number at a time."""
    words: list[str] = []
    has_decimal_terms = re.fullmatch(r"\d+([.٫]\d+)?[/:]\d+([.٫]\d+)?", cursor[0].text)  # 3.5/4
    for part in re.split("([/:])" if has_decimal_terms else r"(\D)", cursor[0].text):
        amount = parse_amount(part)
        if amount and not re.match(r"0\d", part):
            is_governed = bool(words) and words[-1] in (
                _SEPARATOR_NAMES["/"],
                _SEPARATOR_NAMES[":"],
            )
            case = Case.GENITIVE if is_governed else agreement.infer_number_case(cursor)
            words.append(remove_case_ending(spell_amount(amount, case)))
        else:
            words.append(spell_digits(part) or _SEPARATOR_NAMES.get(part, BREATH_MARKER))
    return Verbalization(" ".join(words))
