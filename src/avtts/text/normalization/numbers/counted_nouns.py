"""Inflecting a counted noun and its adjectives for their number: 3 يوم is ثلاثة أيام."""

import re

from avtts.text.arabic.orthography import Case, fold_spelling, strip_diacritics
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass, find_entries
from avtts.text.normalization.numbers import agreement
from avtts.text.normalization.numbers.noun_table import (
    find_plural,
    find_singular,
    is_person,
    load_irregular_feminines,
)
from avtts.text.normalization.numbers.numerals import inflect_dual
from avtts.text.normalization.token_cursor import TokenCursor, strip_article
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_MAX_ADJECTIVES = 2


def inflect_phrase(cursor: TokenCursor, offset: int, number: int, case: Case) -> tuple[str, ...]:
    """Return the noun at `offset` and its adjectives in the forms that `number` in `case` needs.

    The result is empty if the noun is unknown, diacritized or already in that form.
    """
    typed = cursor[offset].text
    singular = _find_singular(typed)
    if not singular or not number or (number > 2 and number % 100 in (1, 2)):
        return ()
    if not is_inflectable(cursor, offset):
        return ()
    adjectives = _match_adjectives(cursor, offset + 1, singular)
    is_construct = not adjectives and _is_indefinite_noun(cursor, offset + 1, singular)
    feminine = agreement.is_feminine_singular(singular)
    stems = [singular, *(map(_get_feminine, adjectives) if feminine else adjectives)]
    if number == 2:
        forms = [inflect_dual(_get_dual_stem(stem), case, construct=is_construct) for stem in stems]
    elif 3 <= number % 100 <= 10:
        if typed not in (singular, singular + "ا") or not (plural := _find_plural(singular)):
            return ()
        forms = [plural, *(_inflect_plural_adjective(word, singular) for word in adjectives)]
    else:
        is_accusative = case is Case.ACCUSATIVE if number == 1 else number % 100 > 10
        has_alif = is_accusative and (number == 1 or not is_construct)
        forms = [_add_accusative_alif(stem) if has_alif else stem for stem in stems]
    is_unchanged = fold_spelling(forms[0]) == fold_spelling(typed)
    return (
        ()
        if is_unchanged or (number > 2 and typed == singular + "ا" and forms[0] == singular)
        else tuple(forms)
    )


def is_inflectable(cursor: TokenCursor, offset: int) -> bool:
    """Return whether the noun at `offset` is undiacritized, and follows no year or label."""
    if cursor[offset].text != strip_diacritics(cursor[offset].text):
        return False
    if offset == 1 and re.fullmatch(r"(19|20)\d\d", cursor[0].text):
        return False
    if cursor[0].is_attached and not cursor.prefix and cursor.previous.text == "-":
        return False  # كوفيد-19
    if cursor.previous.kind is TokenKind.LATIN:
        return False
    follows_word = cursor.previous.kind is TokenKind.ARABIC and not cursor.prefix
    previous_word = cursor.get_previous_word()
    is_ranked = agreement.is_definite(previous_word) and agreement.takes_ordinal(
        strip_article(previous_word)
    )
    if follows_word and cursor.follows_any(load_word_list("numbered"), 1):
        return False
    if follows_word and is_ranked and cursor.get_previous_word(2) != "في":
        return False  # المادة 12 أحكام, unlike في الصف 25 طلاب
    if cursor[offset + 1].kind is TokenKind.NUMBER:
        return False  # يوم 5 شهر 3
    return not (
        cursor.get_key(offset) == "يوم" and cursor.get_key(offset + 1) in load_word_list("weekday")
    )


def _is_entry(word: str, word_class: WordClass) -> bool:
    return any(
        strip_diacritics(entry) == word or word == fold_spelling(entry)
        for entry, _ in find_entries(fold_spelling(word), word_class)
    )


def _find_singular(noun: str) -> str:
    """Return the singular of `noun`, which may be in any number, or an empty string."""
    if noun in load_word_list("singular or plural"):
        return ""
    if find_plural(noun):
        return noun
    if singular := find_singular(noun):
        return singular
    if noun.endswith("ا") and find_plural(noun[:-1]):
        return noun[:-1]
    if noun.endswith("ة"):
        is_known = bool(get_word_classes(noun, with_prefixes=False))
        return noun if is_known and agreement.is_feminine(noun) else ""
    if noun.endswith("ات"):
        singular = noun[:-2] + "ة" * agreement.is_feminine(noun)
        return singular if get_word_classes(singular, with_prefixes=False) else ""
    is_noun = _is_entry(noun, WordClass.NOUN) and not agreement.is_plural(noun)
    return noun if is_noun and not agreement.is_feminine(noun + "ات") else ""


def _find_plural(singular: str) -> str:
    return find_plural(singular) or singular.removesuffix("ة") + "ات"


def _match_adjectives(cursor: TokenCursor, offset: int, singular: str) -> list[str]:
    """Return the masculine singulars of the adjectives at `offset` that modify `singular`."""
    adjectives: list[str] = []
    for index in range(offset, offset + _MAX_ADJECTIVES):
        word = cursor[index].text
        stem = (
            _find_masculine_adjective(word)
            if agreement.find_counted_noun(cursor, index) == word
            else ""
        )
        is_content = singular in load_word_list("measure") and stem not in load_word_list("size")
        is_adverb = word.endswith("ا") and cursor[offset - 1].text != singular + "ا"
        disagrees = agreement.is_feminine_singular(singular) and word == stem
        if not stem or is_content or is_adverb or disagrees:
            break
        adjectives.append(stem)
    return adjectives


def _find_masculine_adjective(word: str) -> str:
    """Return the masculine singular of the adjective `word`, or an empty string."""
    stem = find_singular(word) or re.sub("(ة|ا|ات|ون|ين)$", "", word)
    for masculine, feminine in load_irregular_feminines().items():
        if stem in (masculine, feminine):
            return masculine
    stem = word if _is_entry(word, WordClass.ADJECTIVE) else stem
    is_invariable = re.fullmatch("أ...?|.*(ى|اء)", stem)  # a comparative, or an unlisted feminine
    is_adjective = WordClass.ADJECTIVE in get_word_classes(stem, with_prefixes=False)
    return stem if is_adjective and not is_invariable else ""


def _get_feminine(adjective: str) -> str:
    return load_irregular_feminines().get(adjective, adjective + "ة")


def _is_indefinite_noun(cursor: TokenCursor, offset: int, singular: str) -> bool:
    """Return whether the word at `offset` is the second term of a construct with `singular`."""
    word = agreement.find_counted_noun(cursor, offset)
    if not word or word.endswith("ا") or singular in load_word_list("time unit"):
        return False
    classes = get_word_classes(word, with_prefixes=False)
    return singular in load_word_list("measure") or classes == {WordClass.NOUN}


def _get_dual_stem(singular: str) -> str:
    if singular in load_irregular_feminines().values() and singular.endswith("اء"):
        return singular[:-1] + "و"
    return singular + "و" if singular in ("أخ", "أب") else re.sub("ى$", "ي", singular)


def _add_accusative_alif(stem: str) -> str:
    has_no_alif = (
        stem.endswith(("ة", "ى", "ا", "اء", "أ", "يو")) or stem in load_irregular_feminines()
    )
    return stem if has_no_alif else stem + "ا"


def _inflect_plural_adjective(adjective: str, singular: str) -> str:
    """Return `adjective` as it modifies the genitive plural of the noun `singular`."""
    if is_person(singular):
        return find_plural(adjective) if is_person(adjective) else adjective + "ين"
    is_female_person = singular.endswith("ة") and is_person(singular[:-1])
    is_regular = adjective not in load_irregular_feminines()
    return adjective + "ات" if is_female_person and is_regular else _get_feminine(adjective)
