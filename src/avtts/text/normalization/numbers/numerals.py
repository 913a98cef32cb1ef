"""The Arabic numerals: cardinals, ordinals, fractions and digits, fully diacritized.

The rules, with n the last two digits of the number:

    n       numeral's gender            the counted noun
    1, 2    as the noun's               singular or dual; the numeral follows it or is left out
    3-10    opposite to the noun's      genitive plural
    11-99   units opposite, ten alike   accusative singular
    00      none                        genitive singular
"""

from dataclasses import dataclass

from avtts.text.arabic.orthography import (
    FATHA,
    SUKUN,
    Case,
    build_word_set,
    sort_diacritics,
    strip_diacritics,
)
from avtts.text.morphology.affixes import add_prefix

MAX_CARDINAL = 10**15 - 1

# fmt: off
_UNITS = ("صِفْر", "وَاحِد", "اثْن", "ثَلَاث", "أَرْبَع", "خَمْس", "سِتّ", "سَبْع", "ثَمَانِي", "تِسْع", "عَشْر")
_TENS = {2: "عِشْر", 3: "ثَلَاث", 4: "أَرْبَع", 5: "خَمْس", 6: "سِتّ", 7: "سَبْع", 8: "ثَمَان", 9: "تِسْع"}
_ORDINALS = ("حَادِي", "ثَانِي", "ثَالِث", "رَابِع", "خَامِس", "سَادِس", "سَابِع", "ثَامِن", "تَاسِع", "عَاشِر")
_DIGITS = ("صِفْرْ", "وَاحِدْ", "اثْنَانْ", "ثَلَاثَةْ", "أَرْبَعَةْ", "خَمْسَةْ", "سِتَّةْ", "سَبْعَةْ", "ثَمَانِيَةْ", "تِسْعَةْ")
# fmt: on
_INDECLINABLE = (SUKUN, "و", "ا")  #: last characters of loan words
_FEMININE_ENDING = FATHA + "ة"
CONJUNCTION_WA = "وَ"


@dataclass(frozen=True, slots=True)
class Noun:
    """A countable noun, given as diacritized stems without case endings."""

    singular: str
    plural: str
    adjective: str = ""  #: masculine, such as مُرَبَّع in "square meter"

    @property
    def is_feminine(self) -> bool:
        return self.singular.endswith("ة")


SCALES = {
    10**12: Noun("تِرِلْيُون", "تِرِلْيُونَات"),
    10**9: Noun("مِلْيَار", "مِلْيَارَات"),
    10**6: Noun("مِلْيُون", "مَلَايِين"),
    10**3: Noun("أَلْف", "آلَاف"),
}
_FRACTIONS = {
    2: Noun("نِصْف", "أَنْصَاف"),
    3: Noun("ثُلُث", "أَثْلَاث"),
    4: Noun("رُبْع", "أَرْبَاع"),
    5: Noun("خُمْس", "أَخْمَاس"),
    6: Noun("سُدْس", "أَسْدَاس"),
    7: Noun("سُبْع", "أَسْبَاع"),
    8: Noun("ثُمْن", "أَثْمَان"),
    9: Noun("تُسْع", "أَتْسَاع"),
    10: Noun("عُشْر", "أَعْشَار"),
}
#: These plurals take no tanween, and take a fatha in the genitive.
_DIPTOTES = build_word_set("ملايين دقائق دنانير دراهم شواكل براميل أسابيع")


def decline_noun(stem: str, case: Case, *, tanween: bool = True) -> str:
    """Return the singular or broken plural `stem` with the ending of `case`."""
    letters = strip_diacritics(stem)
    if stem.endswith(_INDECLINABLE):
        return stem
    if letters == "ثوان":  # a defective noun, which is only counted in the genitive
        return stem + Case.GENITIVE.tanween
    if letters in _DIPTOTES and tanween:
        return stem + (case.vowel if case is Case.NOMINATIVE else FATHA)
    if not tanween:
        return stem + case.vowel
    return stem + case.tanween + "ا" * (case is Case.ACCUSATIVE and letters[-1] != "ة")


def inflect_dual(stem: str, case: Case, *, construct: bool = False) -> str:
    """Return the dual of `stem` in `case`. The `construct` state omits the final nun."""
    ending = "َا" if case is Case.NOMINATIVE else "َيْ"
    return (stem[:-1] + "ت" if stem.endswith("ة") else stem) + ending + "نِ" * (not construct)


def spell_cardinal(
    number: int, case: Case, *, feminine: bool = False, construct: bool = False
) -> str:
    """Return the cardinal numeral for `number`, from 0 to `MAX_CARDINAL`, in `case`.

    `feminine` is the gender of the counted noun, and `construct` is whether that noun follows.
    """
    if number == 0:
        return decline_noun(_UNITS[0], case, tanween=not construct)
    parts: list[str] = []
    for factor, scale in SCALES.items():
        count, number = divmod(number, factor)
        if count:
            parts.append(_spell_multiple(count, scale, case, construct=construct and not number))
    hundreds, number = divmod(number, 100)
    if hundreds:
        parts.append(_spell_hundreds(hundreds, case, construct=construct and not number))
    if number:
        parts.append(_spell_below_hundred(number, case, feminine, construct))
    return f" {CONJUNCTION_WA}".join(parts)


def get_counted_noun_case(number: int) -> Case:
    """Return the case of a noun that follows the numeral for `number`."""
    return Case.ACCUSATIVE if number % 100 > 10 else Case.GENITIVE


def spell_counted_noun(number: int, noun: Noun, case: Case, *, construct: bool = False) -> str:
    """Return `number` with `noun`, as in كِتَابٌ وَاحِدٌ, كِتَابَانِ or ثَلَاثَةُ كُتُبٍ."""
    feminine = noun.is_feminine
    adjective = noun.adjective and noun.adjective + _FEMININE_ENDING * feminine
    if number == 1:
        words = [decline_noun(stem, case) for stem in (noun.singular, adjective) if stem]
        return " ".join([*words, spell_cardinal(1, case, feminine=feminine)])
    if number == 2 and not noun.singular.endswith(_INDECLINABLE):
        words = [
            inflect_dual(noun.singular, case, construct=construct),
            adjective and inflect_dual(adjective, case),
        ]
        return " ".join(words).strip()
    numeral = spell_cardinal(number, case, feminine=feminine, construct=number != 2)
    return f"{numeral} {inflect_counted_noun(number, noun, construct=construct)}"


def inflect_counted_noun(number: int, noun: Noun, *, construct: bool = False) -> str:
    """Return `noun` and its adjective in the form that follows the numeral for `number`."""
    case, is_plural = get_counted_noun_case(number), 3 <= number % 100 <= 10
    words = [decline_noun(noun.plural if is_plural else noun.singular, case, tanween=not construct)]
    if noun.adjective:
        words.append(
            decline_noun(noun.adjective + _FEMININE_ENDING * (is_plural or noun.is_feminine), case)
        )
    return " ".join(words)


def spell_ordinal(number: int, case: Case, *, feminine: bool = False) -> str:
    """Return the definite ordinal for `number`, as in الثَّالِثُ or الْخَامِسَةَ عَشْرَةَ."""
    if number >= 100 or number == 0:
        remainder = number % 100
        hundreds_words = add_article(
            spell_cardinal(number - remainder, Case.GENITIVE if remainder else case)
        )
        return (
            f"{spell_ordinal(remainder, case, feminine=feminine)} بَعْدَ {hundreds_words}"
            if remainder
            else hundreds_words
        )
    if number == 1:
        return add_article("أُولَى" if feminine else "أَوَّل" + case.vowel)
    tens, units = divmod(number, 10)
    if tens >= 2 and not units:
        return add_article(_spell_tens(tens, case))
    stem = _ORDINALS[(units or 10) - 1] + _FEMININE_ENDING * feminine
    if 10 < number < 20:
        return add_article(stem + FATHA) + (" عَشْرَةَ" if feminine else " عَشَرَ")
    omits_case_vowel = stem.endswith("ي") and case is not Case.ACCUSATIVE
    word = stem + ("" if omits_case_vowel else case.vowel)
    return add_article(word if tens < 2 else f"{word} {CONJUNCTION_WA}{_spell_tens(tens, case)}")


def add_article(numeral: str) -> str:
    """Return `numeral` with the article, and no tanween, on its first word and after each و."""
    words = []
    for index, word in enumerate(numeral.split()):
        conjunction = CONJUNCTION_WA if index and word.startswith(CONJUNCTION_WA) else ""
        if conjunction or index == 0:
            stem = word.removeprefix(conjunction).replace(Case.ACCUSATIVE.tanween + "ا", FATHA)
            for case in Case:
                stem = stem.replace(case.tanween, case.vowel)
            word = conjunction + sort_diacritics(add_prefix("ال", stem))
        words.append(word)
    return " ".join(words)


def spell_fraction(
    numerator: int, denominator: int, case: Case, *, construct: bool = False
) -> str | None:
    """Return a fraction such as نِصْفٌ or ثَلَاثَةُ أَرْبَاعٍ, or None if it has no such name."""
    if denominator not in _FRACTIONS or not 0 < numerator < denominator:
        return None
    return _spell_multiple(numerator, _FRACTIONS[denominator], case, construct=construct)


def spell_digits(text: str) -> str:
    """Return the pausal form of each digit in `text`."""
    return " ".join(_DIGITS[int(char)] for char in text if char.isdigit())


def _spell_multiple(count: int, noun: Noun, case: Case, *, construct: bool) -> str:
    if count == 1:
        return decline_noun(noun.singular, case, tanween=not construct)
    return spell_counted_noun(count, noun, case, construct=construct)


def _spell_hundreds(count: int, case: Case, *, construct: bool) -> str:
    if count == 1:
        return decline_noun("مِئَة", case, tanween=not construct)
    if count == 2:
        return inflect_dual("مِئَة", case, construct=construct)
    multiplier = "ثَمَانِ" if count == 8 else _UNITS[count] + case.vowel
    return multiplier + decline_noun("مِئَة", Case.GENITIVE, tanween=not construct)


def _spell_tens(count: int, case: Case) -> str:
    return _TENS[count] + ("ُونَ" if case is Case.NOMINATIVE else "ِينَ")


def _spell_below_hundred(number: int, case: Case, feminine: bool, construct: bool) -> str:
    tens, units = divmod(number, 10)
    if number <= 10:
        return _spell_units(number, case, feminine, construct and number > 2)
    if tens >= 2:
        first = "إِحْدَى" if units == 1 and feminine else _spell_units(units, case, feminine, False)
        return (
            f"{first} {CONJUNCTION_WA}{_spell_tens(tens, case)}"
            if units
            else _spell_tens(tens, case)
        )
    if units == 1:
        first = "إِحْدَى" if feminine else "أَحَدَ"
    else:  # 13 to 19 are indeclinable; 12 declines
        first = _spell_units(units, case if units == 2 else Case.ACCUSATIVE, feminine, True)
    return first + (" عَشْرَةَ" if feminine else " عَشَرَ")


def _spell_units(number: int, case: Case, feminine: bool, construct: bool) -> str:
    stem = _UNITS[number]
    if number == 2:
        return inflect_dual(stem + _FEMININE_ENDING * feminine, case, construct=construct)
    if number == 8 and feminine and case is not Case.ACCUSATIVE:
        return stem if construct else "ثَمَانٍ"
    if number == 10 and not feminine:
        stem = "عَشَر"
    has_feminine_ending = feminine if number == 1 else not feminine
    return decline_noun(stem + _FEMININE_ENDING * has_feminine_ending, case, tanween=not construct)
