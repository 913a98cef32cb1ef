"""The gender and number of a named person, with which a title or an honorific agrees."""

import re
from enum import IntEnum

from avtts.text.arabic.function_words import is_function_word
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass
from avtts.text.normalization.token_cursor import TokenCursor, is_keyword
from avtts.text.normalization.word_lists import load_word_list

_MAX_NAME_WORDS = 6
_DOTTED_TITLES = frozenset({"ا", "د", "م", ".", "/"})
_FEMALE_ENDING = re.compile("(?!ال).+(ة|ى|ا|اء)")


class Person(IntEnum):
    """A gender or number. Its value is the index of its form in `abbreviations.txt`."""

    MALE = 0
    FEMALE = 1
    DUAL = 2
    PLURAL = 3


def is_person_name(word: str, *, with_prefixes: bool = True) -> bool:
    """Return whether the folded `word` is a listed given name, or a name of the lexicon."""
    if is_function_word(word) and word != "علي":
        return False
    lists = ("female name", "male name", "unisex name", "person", "people")
    is_listed = any(is_keyword(word, load_word_list(name)) for name in lists)
    return is_listed or WordClass.NAME in get_word_classes(word, with_prefixes=with_prefixes)


def _is_female_name(word: str) -> bool:
    if is_keyword(word, load_word_list("male name")):
        return False
    return is_keyword(word, load_word_list("female name")) or bool(_FEMALE_ENDING.fullmatch(word))


def infer_next_person(cursor: TokenCursor, offset: int) -> Person:
    """Return the gender of the name that follows any further titles at `offset`.

    If the name does not show it, a verb such as قالت before the title does.
    """
    while cursor.get_key(offset) in _DOTTED_TITLES and offset < 2 * _MAX_NAME_WORDS:
        offset += 1
    name = cursor.get_key(offset)
    if name in load_word_list("male name") or cursor.get_key(offset + 1) == "الدين":
        return Person.MALE
    if name in load_word_list("female name"):
        return Person.FEMALE
    if cursor.follows_any(load_word_list("female subject"), 2):
        is_male = is_person_name(name) and name not in load_word_list("unisex name")
        return Person.MALE if is_male and not _is_female_name(name) else Person.FEMALE
    if name in load_word_list("unisex name"):
        is_male = cursor.follows_any(load_word_list("male subject"), 1)
        return Person.MALE if is_male else Person.FEMALE
    return Person.FEMALE if _is_female_name(name) else Person.MALE


def infer_previous_person(cursor: TokenCursor) -> Person:
    """Return the gender or number of the names that end before `cursor`."""
    words = [cursor.get_previous_word(distance + 1) for distance in range(_MAX_NAME_WORDS)]
    if any(is_keyword(word, load_word_list("people")) for word in words[:2]):
        return Person.PLURAL
    name_count = 1
    is_female = _is_female_name(words[0])
    for word, previous in zip(words, [*words[1:], ""], strict=True):
        is_female |= word in ("بنت", "ام", "وام", "ابنة", "السيدة")
        if (
            word in ("بن", "ابن", "ابو", "ابي", "ابا", "وابن", "وابو", "وابي")
            and "بنت" not in words
        ):
            is_female = False
        if previous == "السلام":  # the honorific of the previous name
            break
        if word.startswith("و") and is_person_name(word[1:]) and is_person_name(previous):
            name_count += 1
        elif not is_person_name(previous):
            break
    if name_count > 1:
        return Person.DUAL if name_count == 2 else Person.PLURAL
    return Person.FEMALE if is_female else Person.MALE
