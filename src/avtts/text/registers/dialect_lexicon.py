"""The words of `assets/text/lexicon/dialect.txt`, with their prefixes, suffixes and conjugation."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from avtts.text.arabic.orthography import (
    DIACRITICS,
    FATHA,
    KASRA,
    SHADDA,
    SUKUN,
    sort_diacritics,
    strip_diacritics,
)
from avtts.text.arabic.resources import read_table_rows
from avtts.text.morphology.affixes import add_prefix
from avtts.text.morphology.analyzer import analyze_word
from avtts.text.morphology.lexicon import strip_last_vowel


class EntryKind(StrEnum):
    """How strongly a word indicates dialect, as the table's header defines it."""

    MARKER = "marker"
    AMBIGUOUS = "ambiguous"
    NAME_PART = "name_part"
    HOMOGRAPH = "homograph"


@dataclass(frozen=True, slots=True)
class DialectEntry:
    """The reading of one dialect word."""

    diacritized: str
    kind: EntryKind
    spoken: str = ""  #: the spelling of its pronunciation, if that has other letters


#: Each pronoun suffix after a consonant, and after a vowel.
PRONOUN_SUFFIXES = {
    "ي": ("ِي", ""),
    "ني": ("ْنِي", "نِي"),
    "ك": ("َكْ", "كْ"),
    "كي": ("", "كِي"),
    "ه": ("ُه", "هْ"),
    "و": ("ُو", ""),
    "ها": ("ْهَا", "هَا"),
    "نا": ("ْنَا", "نَا"),
    "كم": ("ْكُمْ", "كُمْ"),
    "هم": ("ْهُمْ", "هُمْ"),
    "لي": ("ْلِي", "لِي"),
    "لك": ("ْلَكْ", "لَكْ"),
}
_NOUN_PRONOUNS = ("ي", "ك", "ه", "و", "ها", "نا", "كم", "هم")
_KEY_TABLE = str.maketrans("ٱأإآةى", "ااااهي", DIACRITICS)
#: A typed and a listed last letter that tell a standard word from an entry: لا is not لأ.
_DISTINCT_FINAL_LETTERS = frozenset({("ا", "أ"), ("ي", "ى")})
#: The prefixes that only dialects have, before a definite noun.
_DIALECT_ARTICLES = {"عال": "عَ", "هال": "هَ"}
#: A negation, a tense prefix and the person, before a verb's stem. The first person has no alif
#: after a tense prefix.
_VERB_PREFIXES = tuple(
    (negation, tense, person)
    for negation in ("", "م", "ما")
    for tense in ("", "ب", "ه", "ح")
    for person in ("ي", "ت", "ن", "ا", "")
    if person or tense or negation
)
_DIALECT_AFFIX = re.compile("^و?[بهح](?!ال)|^[عه]ال|ش$")
_VERB_SUFFIX = re.compile("(ي|وا?|ون|ين)??(ني|ك|كي|ه|ها|نا|كم|هم|لي|لك)?(ش)?")
#: The person prefixes that each subject suffix occurs with.
_SUBJECT_PERSONS = {
    **dict.fromkeys(("ي", "ين"), ("ت",)),
    **dict.fromkeys(("و", "وا", "ون"), ("ت", "ي")),
}
#: A shorter conjugated verb is too often a standard word or a foreign name.
_MIN_VERB_LETTERS = 5


def fold_dialect_spelling(word: str) -> str:
    """Return the lookup key of `word`, which ignores the letters that informal writing confuses."""
    return word.translate(_KEY_TABLE)


def attach_suffix(stem: str, pronoun: str) -> str:
    """Return the diacritized `stem` with `pronoun`, a key of `PRONOUN_SUFFIXES`, or ""."""
    after_consonant, after_vowel = PRONOUN_SUFFIXES[pronoun]
    if stem[-1] in "اىوي":
        return after_vowel and re.sub("ى$", "ا", stem) + after_vowel
    stem = strip_last_vowel(stem)
    if re.search(f"({SUKUN}.|{SHADDA})$", stem):  # three consonants need a vowel between them
        after_consonant = re.sub(f"^{SUKUN}", FATHA if pronoun == "ها" else KASRA, after_consonant)
    return after_consonant and sort_diacritics(stem + after_consonant)


@functools.cache
def _load_table() -> tuple[dict[str, DialectEntry], dict[str, str]]:
    """Return the entries by key, and the verbs by the key of their stem."""
    entries: dict[str, DialectEntry] = {}
    verbs: dict[str, str] = {}
    for kind, words in read_table_rows("lexicon/dialect"):
        for word in sort_diacritics(words).split():
            if kind == "verb":
                verbs[fold_dialect_spelling(word)[1:]] = word
                continue
            written, _, spoken = word.partition(">")
            forms = [written]
            if written.endswith("+"):
                forms = [attach_suffix(written[:-1], pronoun) for pronoun in _NOUN_PRONOUNS]
            for form in filter(None, forms):
                entry = DialectEntry(form, EntryKind(kind), spoken)
                entries.setdefault(fold_dialect_spelling(form), entry)
    return entries, verbs


def may_indicate_dialect(word: str) -> bool:
    """Return False if `word` is at most a homograph. It is much faster than the full lookup."""
    entries, _ = _load_table()
    key = fold_dialect_spelling(word)
    return key in entries or key.removeprefix("و") in entries or bool(_DIALECT_AFFIX.search(key))


@functools.lru_cache(maxsize=8192)
def find_dialect_entry(word: str) -> DialectEntry | None:
    """Return the dialect reading of `word`, or None if the table has none.

    A word that also has a standard analysis is never more than a homograph, unless it is listed
    exactly as it is written.
    """
    entries, _ = _load_table()
    key = fold_dialect_spelling(word)
    letters = strip_diacritics(word)
    entry = entries.get(key) or next(_iter_derived_entries(key, letters), None)
    if entry is None:
        return None
    spelling = strip_diacritics(entry.diacritized)
    if (letters[-1], spelling[-1]) in _DISTINCT_FINAL_LETTERS and analyze_word(letters):
        return None
    if entry.kind is EntryKind.HOMOGRAPH:
        return entry
    is_listed = key in entries and letters in (spelling, re.sub("^[إأ]", "ا", spelling))
    is_standard = not is_listed and bool(analyze_word(letters))
    # Informal writing omits a hamza, or puts one on the first letter, but adds none elsewhere.
    has_other_hamza = "آ" in letters or any(
        typed in "أإ" and listed == "ا"
        for typed, listed in zip(letters[1:], spelling[1:], strict=True)
    )
    return replace(entry, kind=EntryKind.HOMOGRAPH) if is_standard or has_other_hamza else entry


def _iter_derived_entries(key: str, letters: str) -> Iterator[DialectEntry]:
    """Yield the readings of `letters` as a conjugated verb, or as an entry with a prefix."""
    entries, _ = _load_table()
    verb_key = "" if letters.endswith("ة") else key
    yield from _iter_verb_entries(verb_key)
    if key.startswith("و") and len(key) > 2:
        for entry in filter(None, (entries.get(key[1:]), *_iter_verb_entries(verb_key[1:]))):
            spoken = entry.spoken and "وِ" + entry.spoken
            is_distinct = entry.kind is EntryKind.MARKER or len(key) > _MIN_VERB_LETTERS
            kind = entry.kind if is_distinct else EntryKind.HOMOGRAPH
            yield DialectEntry("وِ" + entry.diacritized, kind, spoken)
    for prefix in filter(key.startswith, ("ال", "وال", "بال", "لل", *_DIALECT_ARTICLES)):
        if (noun := entries.get(key[len(prefix) :])) and not key[len(prefix) :].startswith("ال"):
            if prefix in _DIALECT_ARTICLES:
                definite = add_prefix("ال", noun.diacritized)
                proclitic = _DIALECT_ARTICLES[prefix]
                yield DialectEntry(
                    proclitic + definite, EntryKind.AMBIGUOUS, proclitic + "ٱ" + definite[1:]
                )
            else:
                yield DialectEntry(add_prefix(prefix, noun.diacritized), EntryKind.HOMOGRAPH)


@functools.cache
def _compile_verb_pattern() -> re.Pattern[str]:
    """Return a pattern that finds a verb's stem, which quickly rejects most words."""
    _, verbs = _load_table()
    return re.compile("|".join({stem.removesuffix("ي") for stem in verbs}))


def _iter_verb_entries(key: str) -> Iterator[DialectEntry]:
    if not _compile_verb_pattern().search(key):
        return
    for negation, tense, person in _VERB_PREFIXES:
        if not key.startswith(prefix := negation + tense + person):
            continue
        for end in range(len(key), len(prefix) + 1, -1):
            stem = key[len(prefix) : end]
            suffixes = _VERB_SUFFIX.fullmatch(key, end)
            if not suffixes or not (verb := _find_verb(stem, key[end:])):
                continue
            subject, pronoun, final_sh = suffixes.groups("")
            if (negation and not final_sh) or (subject and person not in _SUBJECT_PERSONS[subject]):
                continue
            form = _add_verb_suffixes(_conjugate_verb(verb, tense, person), subject, pronoun)
            if form and final_sh:
                form = _negate_verb(form, negation)
            if len(strip_diacritics(form)) != len(key):
                continue
            kind = EntryKind.HOMOGRAPH
            if (tense or final_sh) and len(key) >= _MIN_VERB_LETTERS:
                kind = EntryKind.MARKER if final_sh else EntryKind.AMBIGUOUS
            elif tense == "ب" or (tense == "ه" and end == len(key)):
                kind = EntryKind.AMBIGUOUS
            yield DialectEntry(sort_diacritics(form), kind)


def _find_verb(stem: str, suffix: str) -> str:
    """Return the verb whose stem has the key `stem` before `suffix`, or an empty string."""
    _, verbs = _load_table()
    if stem in verbs:
        return verbs[stem]
    if suffix.startswith("و"):  # a plural replaces a final vowel
        return verbs.get(stem + "ي", "")
    verb = verbs.get(stem.removesuffix("ا") + "ي", "")
    return verb if stem.endswith("ا") and verb.endswith("ى") else ""


def _conjugate_verb(verb: str, tense: str, person: str) -> str:
    """Return the imperfect `verb` with the prefixes `tense` and `person`, as keys spell them."""
    vowel, stem = verb[1], verb[2:]
    if person in ("", "ا"):
        return (tense + FATHA + person if tense or not person else "أَ") + stem
    if not tense:
        return person + vowel + stem
    has_open_syllable = stem[0] not in "اي" and SUKUN not in stem[:2] and SHADDA not in stem[:3]
    tense_vowel = KASRA if tense == "ب" else FATHA
    return tense + tense_vowel + person + (SUKUN if has_open_syllable else vowel) + stem


def _add_verb_suffixes(verb: str, subject: str, pronoun: str) -> str:
    """Return `verb` with the undiacritized suffixes, or "" if they cannot follow it."""
    if subject:
        stem = strip_last_vowel(verb[:-1] if verb[-1] in "اىي" else verb)
        vowel = "ُ" if subject.startswith("و") else KASRA
        verb = sort_diacritics(stem + vowel + subject + SUKUN * subject.endswith("ن"))
    return attach_suffix(verb, pronoun) if pronoun else verb


def _negate_verb(verb: str, negation: str) -> str:
    """Return `verb` between the undiacritized prefix `negation`, which may be empty, and ش."""
    if re.search(f"({SUKUN}.{SUKUN}|{SHADDA}{SUKUN}?|{SUKUN}{SHADDA})$", verb):
        verb = strip_last_vowel(verb) + KASRA
    stem = verb.replace("ى", "ا").removeprefix(FATHA)
    return negation.replace("م", "مَ") + re.sub("(?<=\u064f)ه$", "و", stem) + "شْ"
