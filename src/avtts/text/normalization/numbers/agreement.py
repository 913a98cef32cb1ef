"""Grammatical agreement of a number: case from the preceding words, gender from its noun."""

import re

from avtts.text.arabic import function_words
from avtts.text.arabic.orthography import (
    Case,
    build_word_set,
    fold_spelling,
    match_word,
    strip_diacritics,
)
from avtts.text.morphology.affixes import ARTICLE_PATTERN, has_preposition
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass, find_entries
from avtts.text.normalization.numbers.noun_table import find_singular
from avtts.text.normalization.numbers.units import get_scale_factor, match_unit
from avtts.text.normalization.token_cursor import TokenCursor
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_GENITIVE_GOVERNORS = (
    function_words.PREPOSITIONS | function_words.ADVERBS | function_words.QUANTIFIERS
)
_PRONOUN_SUFFIXES = ("ه", "ها", "هم")
_LIST_CONJUNCTIONS = build_word_set("و أو ثم")
_UNCOUNTABLE_WORDS = build_word_set(
    "صفر فقط تقريبا أيضا تماما مقابل يساوي زائد ناقص ضرب صباحا مساء ظهرا ليلا"
)

#: ات-plurals of masculine nouns: verbal nouns of the derived forms, and most loan words.
_MASCULINE_AT_PLURAL = re.compile(
    r"(ا.ت.ا.|است..ا.|ان..ا.|إ[^ا][^ا]ا.|ت..ي.|ت.ا..|ات.ا.|.{3,}(ون|تر|ام))ات"
)
#: فعائل is the plural of feminine nouns: دقائق, رسائل, جوائز.
_FEMININE_PLURAL = re.compile(r"[^أا].ائ.|..ايا")
#: فُعَل and فِعَل are also plurals of feminine nouns: غُرَف, مِهَن.
_SHORT_FEMININE_PLURAL = re.compile("[^\u064e-\u0652][\u064f\u0650].\u064e.")
#: Broken plural patterns of both genders, each with the template of its singular without ة.
_SINGULAR_PATTERNS = [
    (re.compile(plural), singular)
    for plural, singular in (
        ("(م.)ا([^ا][^اة])", r"\1\2"),  # مَوَاهِب
        ("([^ا])وا([^ا][^اة])", r"\1ا\2"),  # كَوَارِث
        ("([^ا].)ا([^ا][^اة])", r"\1\2"),  # قَنَاطِر
    )
]
_PLURAL = re.compile(r".{3,}(ات|ون|ين)|أ..ا.|[^ا].ا[^ا][^اة]|..ا.ي.|...اء")


def infer_number_case(cursor: TokenCursor) -> Case:
    """Return the case of the number at `cursor`, from its prefix and the preceding words."""
    previous_word = cursor.get_previous_word()
    if has_preposition(cursor.prefix):
        return Case.GENITIVE
    if not previous_word:
        return Case.NOMINATIVE
    is_index = cursor[0].is_attached or cursor[0].is_in_formula
    if is_index and (cursor.previous.kind is TokenKind.LETTER or cursor.previous.text == "_"):
        return Case.NOMINATIVE  # an index, as in س1
    continues_list = cursor.prefix.startswith("و") or previous_word in _LIST_CONJUNCTIONS
    if continues_list or cursor.recent_words[-1].break_after:
        follows_number = any(word.written != word.diacritized for word in cursor.recent_words)
        return cursor.last_number_case if follows_number or continues_list else Case.NOMINATIVE
    if previous_word.endswith(_PRONOUN_SUFFIXES) and _takes_object(cursor.get_previous_word(2)):
        return Case.ACCUSATIVE  # يبلغ عمره ثلاثين عاما
    if case := _get_governed_case(previous_word):
        return case
    classes = get_word_classes(previous_word)
    if classes == {WordClass.VERB}:
        has_subject = previous_word.endswith(("نا", "وا")) or len(cursor.recent_words) > 1
        return Case.ACCUSATIVE if has_subject else Case.NOMINATIVE
    if (
        not is_definite(previous_word)
        and WordClass.NAME not in classes
        and not previous_word.endswith("ا")
    ):
        return Case.GENITIVE  # the second term of a construct: بِنِسْبَةِ خَمْسَةٍ
    if match_word(
        cursor.get_previous_word(len(cursor.recent_words)), load_word_list("takes a subject")
    ):
        return Case.NOMINATIVE  # حضر الحفل مئتا شخص
    has_verb = any(WordClass.VERB in get_word_classes(word.written) for word in cursor.recent_words)
    return Case.ACCUSATIVE if has_verb or len(cursor.recent_words) > 3 else Case.NOMINATIVE


def follows_transitive_verb(cursor: TokenCursor) -> bool:
    """Return whether a verb that takes a number as its object precedes `cursor` in the sentence."""
    return any(_takes_object(word.written) for word in cursor.recent_words)


def _takes_object(word: str) -> bool:
    return match_word(word, load_word_list("takes an object")) is not None


def _get_governed_case(word: str) -> Case | None:
    """Return the case that `word` governs, or None if it is in no word list."""
    tables = (
        (load_word_list("opens a clause") | function_words.PRONOUNS, Case.NOMINATIVE),
        (_GENITIVE_GOVERNORS, Case.GENITIVE),
        (load_word_list("takes an object") | function_words.INNA, Case.ACCUSATIVE),
        (load_word_list("takes a subject"), Case.NOMINATIVE),
    )
    return next((case for table, case in tables if match_word(word, table)), None)


def _infer_previous_word_case(cursor: TokenCursor) -> Case:
    """Return the case of the definite noun before `cursor`."""
    noun, previous_word = cursor.get_previous_word(), cursor.get_previous_word(2)
    if not noun.lstrip("وف").startswith("ال"):
        return Case.GENITIVE  # it has a preposition: بالمركز
    if not previous_word or cursor.recent_words[-2].break_after:
        return Case.NOMINATIVE
    is_verb = get_word_classes(previous_word) == {WordClass.VERB}
    if is_verb and noun.endswith("الساعة") and not previous_word.endswith("كانت"):
        return Case.ACCUSATIVE  # an adverb of time
    if case := _get_governed_case(previous_word):
        return case
    return (
        Case.NOMINATIVE
        if is_verb
        else Case.ACCUSATIVE
        if is_definite(previous_word)
        else Case.GENITIVE
    )


def assign_previous_word_case(cursor: TokenCursor) -> Case:
    """Set and return the case of the noun before `cursor`, so that its ordinal agrees with it."""
    case = cursor.recent_words[-1].case = cursor.recent_words[-1].case or _infer_previous_word_case(
        cursor
    )
    return case


def is_definite(word: str) -> bool:
    return ARTICLE_PATTERN.match(word) is not None


def find_counted_noun(cursor: TokenCursor, offset: int) -> str:
    """Return the undiacritized word at `offset` if a number can count it, or an empty string."""
    word = strip_diacritics(cursor[offset].text)
    if (
        cursor[offset].kind is not TokenKind.ARABIC
        or len(word) < 2
        or fold_spelling(word) in _UNCOUNTABLE_WORDS
    ):
        return ""
    if function_words.is_function_word(word) or function_words.binds_to_next_word(word):
        return ""
    classes = get_word_classes(word, with_prefixes=False)
    if classes & {WordClass.NOUN, WordClass.ADJECTIVE}:
        return word
    # A known word with a prefix, or a verb, begins the next phrase.
    return "" if get_word_classes(word) or is_definite(word) or word[0] in "وي" else word


def is_counted(cursor: TokenCursor, offset: int) -> bool:
    """Return whether the token at `offset` is a noun, unit or scale that a number can count."""
    if cursor[offset].text == "ج" and cursor[offset + 1].kind is TokenKind.NUMBER:
        return False  # the next part of a citation, as in ط 2 ج 3
    is_measure = match_unit(cursor, offset)[0] or get_scale_factor(cursor, offset) > 1
    return bool(is_measure or cursor.get_key(offset) == "%" or find_counted_noun(cursor, offset))


def is_feminine(noun: str) -> bool:
    """Return whether the singular of `noun`, which may be a plural, is feminine."""
    if (singular := find_singular(noun)) and noun not in load_word_list("singular or plural"):
        return is_feminine_singular(singular)
    if fold_spelling(noun) in load_word_list("masculine") or re.fullmatch(
        "أ[^ا][^ا][^ا]ة", noun
    ):  # أجهزة
        return False
    if fold_spelling(noun) in load_word_list("feminine plural"):
        return True
    if noun.endswith("ات"):
        return not _MASCULINE_AT_PLURAL.fullmatch(noun)
    return is_feminine_singular(noun) or _is_plural_of_feminine(noun)


def is_feminine_singular(noun: str) -> bool:
    is_listed = not load_word_list("feminine").isdisjoint(
        (fold_spelling(noun), fold_spelling(noun).removesuffix("ا"))
    )
    return is_listed or noun.endswith(("ة", "تان", "تين"))


def _is_plural_of_feminine(noun: str) -> bool:
    """Return whether `noun` has a feminine plural pattern, or only a singular with ة."""
    if _FEMININE_PLURAL.fullmatch(noun):
        return True
    if any(
        _SHORT_FEMININE_PLURAL.fullmatch(word)
        for word, _ in find_entries(fold_spelling(noun), WordClass.NOUN)
    ):
        return _is_noun(noun + "ة")
    for plural, singular in _SINGULAR_PATTERNS:
        if match := plural.fullmatch(noun):
            stem = match.expand(singular)
            return _is_noun(noun) and _is_noun(stem + "ة") and not _is_noun(stem)
    return False


def _is_noun(word: str) -> bool:
    return bool(find_entries(fold_spelling(word), WordClass.NOUN))


def is_plural(noun: str) -> bool:
    is_listed = fold_spelling(noun) in load_word_list("plural") or fold_spelling(
        noun
    ) in load_word_list("feminine plural")
    return is_listed or bool(_PLURAL.fullmatch(noun))


def takes_ordinal(noun: str) -> bool:
    """Return whether a number after `noun` is an ordinal: الفصل 3 is الفصل الثالث."""
    return fold_spelling(noun) in load_word_list("ranked")
