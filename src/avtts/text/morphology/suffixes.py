"""Removing a suffix from any written word, and adding it to a diacritized one.

The analyzer does this for the bundled lexicon, whose word classes are known. These functions are
for the user's entries, so they leave the vowels that depend on the class to the diacritizer.
"""

from collections.abc import Iterator

from avtts.text.arabic.orthography import (
    FATHA,
    TANWEEN,
    letters_to_word,
    sort_diacritics,
    strip_diacritics,
    word_to_letters,
)
from avtts.text.morphology.affixes import has_article
from avtts.text.morphology.analyzer import analyze_word
from avtts.text.morphology.lexicon import WordClass, find_entries, strip_last_vowel

_PRONOUNS = ("", "ه", "هَا", "همَا", "همْ", "هنَّ", "ك", "كُمَا", "كُمْ", "كُنَّ", "نَا", "نِي", "ي")
#: The feminine, dual, plural, nisba, accusative and person endings.
_ENDINGS = (
    "َة",
    "َات",
    "َان",
    "َتَان",
    "َتَيْن",
    "ُون",
    "ين",
    "ِيَّة",
    "ِيَّات",
    "ِيُّون",
    "ِيِّين",
    "ِيَّان",
    "ِيًّا",
    "ا",
    "ُوا",
    "ْتُمْ",
)
#: The forms of endings that a pronoun may follow.
_BOUND_ENDINGS = ("", "ت", "َات", "َا", "ُو", "ي", "ِيَّت")
#: Undiacritized to diacritized, shortest first, so that the longest stem matches.
_SUFFIXES = {
    strip_diacritics(suffix): suffix
    for suffix in sorted(
        (*(ending + pronoun for ending in _BOUND_ENDINGS for pronoun in _PRONOUNS), *_ENDINGS),
        key=lambda suffix: len(strip_diacritics(suffix)),
    )
    if suffix
}
_UNBOUND_SUFFIXES = frozenset({"ي", *map(strip_diacritics, _ENDINGS)})
_MAX_SUFFIX_LETTERS = max(map(len, _SUFFIXES))
#: A shorter entry is the beginning of too many unrelated words.
_MIN_ENTRY_LETTERS = 3


def iter_suffix_splits(word: str, prefix: str) -> Iterator[tuple[str, str]]:
    """Yield each base word and suffix that the folded `word` may consist of, after `prefix`."""
    for length in range(1, min(_MAX_SUFFIX_LETTERS, len(word) - 2) + 1):
        stem, suffix = word[:-length], word[-length:]
        if suffix not in (_UNBOUND_SUFFIXES if has_article(prefix) else _SUFFIXES):
            continue
        bases = [stem]
        if suffix.startswith(("ات", "ت", "ي")):
            bases.append(stem + "ة")
        if suffix.startswith("ي"):  # a nisba replaces the ending of ليبيا or أمريكا
            bases += [stem + "ا", stem + "يا"]
        if stem.endswith("ا") and suffix not in _UNBOUND_SUFFIXES:
            bases.append(stem[:-1] + "ى")
        yield from ((base, suffix) for base in bases if len(base) >= _MIN_ENTRY_LETTERS)


def is_other_word(word: str, prefix: str, base: str) -> bool:
    """Return whether the bundled lexicon has `word` as an entry that does not derive from `base`.

    `word` is folded and starts with `prefix`. An adjective always derives from a name.
    """
    if (
        prefix
        and not has_article(prefix)
        and any(not analysis.prefix for analysis in analyze_word(word))
    ):
        return True
    classes = {word_class for _, word_class in find_entries(word[len(prefix) :], *WordClass)}
    if find_entries(base, WordClass.NAME):
        classes.discard(WordClass.ADJECTIVE)
    return bool(classes)


def add_suffix(reading: str, suffix: str) -> str:
    """Return the diacritized `reading` with the undiacritized `suffix`, or "" for a phrase."""
    if " " in reading.strip():
        return ""
    *body, last = word_to_letters(reading.strip())
    diacritized_suffix = _SUFFIXES[suffix]
    if last.char in "اى" and body and body[-1].vowel in TANWEEN:
        body[-1] = body[-1]._replace(vowel=FATHA)
    stem = letters_to_word((*body, last._replace(vowel="")))
    if last.char == "ة" and suffix.startswith("ت"):
        stem = stem[:-1]
    elif last.char == "ة" or (last.char == "ا" and suffix.startswith("ي")):
        stem = strip_last_vowel(stem[:-1])
        if last.char == "ا" and stem.endswith("ي"):
            stem = strip_last_vowel(stem[:-1])
    elif last.char in "اى":
        stem, diacritized_suffix = stem[:-1] + "ا", diacritized_suffix.lstrip(FATHA)
    return sort_diacritics(stem + diacritized_suffix)
