"""Dialect clauses, whose words have their dialect vowels and no case or mood endings."""

import re
from collections.abc import Iterator, Sequence

from avtts.core.sentence import Break
from avtts.text.arabic.orthography import (
    FATHA,
    FATHATAN,
    KASRA,
    SUKUN,
    TANWEEN,
    Letters,
    is_same_vowel,
    letters_to_word,
    strip_diacritics,
    word_to_letters,
)
from avtts.text.g2p.letter_to_sound import pronounce_word
from avtts.text.morphology.affixes import ARTICLE_PATTERN
from avtts.text.morphology.analyzer import analyze_word, get_word_classes
from avtts.text.morphology.lexicon import WordClass
from avtts.text.registers.dialect_lexicon import (
    PRONOUN_SUFFIXES,
    DialectEntry,
    EntryKind,
    attach_suffix,
    find_dialect_entry,
    may_indicate_dialect,
)
from avtts.text.word_state import Ending, WordState

#: One ambiguous word is enough to make a clause of up to this many words dialect.
_MAX_SHORT_CLAUSE_WORDS = 6
#: It is also enough if the table has this fraction of the clause's words.
_MIN_ENTRY_FRACTION = 0.4
_QUOTATION_MARK = re.compile('["«»“”():]')
#: A word keeps its standard ending before these, as in الْحَمْدُ لِلَّه and السَّلَامُ عَلَيْكُمْ.
_FORMULA_WORDS = frozenset({"الله", "لله", "عليكم"})


def find_dialect_words(words: Sequence[WordState]) -> list[tuple[int, str]]:
    """Return the index of each word of a sentence's dialect clauses, and its diacritics so far.

    Call it before the diacritizer, and pass the result to `apply_dialect` after it.
    """
    candidates = (_find_entry(word) for word in words if may_indicate_dialect(word.written))
    if all(entry is None or entry.kind is EntryKind.HOMOGRAPH for entry in candidates):
        return []
    entries = [_find_entry(word) for word in words]
    return [
        (index, words[index].diacritized)
        for clause in _iter_clauses(words)
        if _is_dialect(words[clause.start : clause.stop], entries[clause.start : clause.stop])
        for index in clause
    ]


def apply_dialect(words: Sequence[WordState], dialect_words: list[tuple[int, str]]) -> None:
    """Replace the standard diacritics of `dialect_words`, a result of `find_dialect_words`."""
    for index, known in dialect_words:
        word = words[index]
        following = None if word.break_after or index + 1 == len(words) else words[index + 1]
        next_letters = strip_diacritics(following.written) if following else ""
        # A number has standard endings. Any other known diacritics are the user's.
        is_number = any(map(str.isdigit, word.caption))
        typed = word_to_letters(word.written if is_number else known)
        if word.phonemes or next_letters in _FORMULA_WORDS:
            continue
        is_construct = _is_construct(word, next_letters)
        if (entry := find_dialect_entry(word.written)) and _is_compatible(typed, entry):
            _apply_entry(word, entry, typed)
        elif not typed[-1].vowel:
            _remove_ending(word, typed)
        if is_construct and not typed[-1].vowel:  # the t of ة is pronounced
            word.phonemes = () if next_letters.startswith("ال") else _get_construct_phonemes(word)
            word.diacritized = word.diacritized.removesuffix(SUKUN) + KASRA


def _find_entry(word: WordState) -> DialectEntry | None:
    """Return the entry of `word`, unless it is a transliteration or its diacritics conflict."""
    entry = find_dialect_entry(word.written)
    if entry is None or entry.kind is EntryKind.HOMOGRAPH:
        return entry
    is_typed = word.diacritized == word.written and not word.phonemes
    is_arabic = not re.search("[A-Za-z]", word.caption)
    typed = word_to_letters(word.written)
    return entry if is_typed and is_arabic and _is_compatible(typed, entry) else None


def _iter_clauses(words: Sequence[WordState]) -> Iterator[range]:
    """Yield the index ranges of `words` between quotation marks, so that a quote is separate."""
    start = 0
    for index, word in enumerate(words[1:], start=1):
        before = words[index - 1]
        marks = before.closing_punctuation + word.opening_punctuation
        if before.break_after >= Break.CLAUSE or _QUOTATION_MARK.search(marks):
            yield range(start, index)
            start = index
    yield range(start, len(words))


def _is_dialect(words: Sequence[WordState], entries: list[DialectEntry | None]) -> bool:
    ambiguous = set()
    for index, entry in enumerate(entries):
        if entry and entry.kind is EntryKind.MARKER:
            return True
        if entry and entry.kind is not EntryKind.HOMOGRAPH:
            may_precede_name = index + 1 < len(words) and not (
                entries[index + 1] or words[index + 1].written.startswith("ال")
            )
            if entry.kind is EntryKind.AMBIGUOUS or not may_precede_name:
                ambiguous.add(entry.diacritized)
    is_dense = sum(map(bool, entries)) >= _MIN_ENTRY_FRACTION * len(words)
    needed_count = 1 if len(words) <= _MAX_SHORT_CLAUSE_WORDS or is_dense else 2
    return len(ambiguous) >= needed_count


def _is_compatible(typed: Letters, entry: DialectEntry) -> bool:
    """Return whether `entry` has the diacritics of `typed`."""
    letters = word_to_letters(entry.diacritized)
    return len(letters) == len(typed) and all(
        (not first.vowel or is_same_vowel(first.vowel, second.vowel or SUKUN))
        and first.shadda <= second.shadda
        for first, second in zip(typed, letters, strict=True)
    )


def _apply_entry(word: WordState, entry: DialectEntry, typed: Letters) -> None:
    word.diacritized, word.proclitic_count = entry.diacritized, 0
    if entry.spoken:
        word.phonemes = pronounce_word(entry.spoken).connected
    elif typed[-1].char != "ة" or entry.diacritized.endswith("ه"):
        _silence_final_ha(word)
    if word_to_letters(entry.diacritized)[-1].vowel == FATHA:  # as in إِنْتَ
        word.ending = Ending.CONNECTED


def _silence_final_ha(word: WordState) -> None:
    """Mark a final ه without a sukun as silent, by spelling it as a ة."""
    if word.diacritized.endswith("ه"):
        word.diacritized = word.diacritized[:-1] + "ة"


def _remove_ending(word: WordState, typed: Letters) -> None:
    """Remove the case or mood vowel of `word`, also before a pronoun suffix."""
    *body, last = letters = word_to_letters(word.diacritized)
    pronoun = _find_pronoun(word.written)
    stem = letters[: len(letters) - len(pronoun)]
    if pronoun and not typed[len(stem) - 1].vowel and stem[-1].vowel:
        word.diacritized = attach_suffix(letters_to_word(stem), pronoun)
        _silence_final_ha(word)
    elif body and body[-1].vowel == FATHATAN and last.char == "ا":
        word.ending = Ending.CONNECTED  # an adverb such as شُكْرًا keeps its n before a pause
    elif body and last.vowel:
        is_long = last.char in "وي" and body[-1].vowel not in (FATHA, SUKUN)
        last = last._replace(vowel="", shadda=False) if is_long else last._replace(vowel=SUKUN)
        word.diacritized = letters_to_word((*body, last))


def _find_pronoun(written: str) -> str:
    """Return the pronoun suffix that every standard analysis of `written` has, if any."""
    pronouns = {analysis.pronoun for analysis in analyze_word(strip_diacritics(written))}
    pronoun = pronouns.pop() if len(pronouns) == 1 else ""
    return pronoun if pronoun in PRONOUN_SUFFIXES else ""


def _is_construct(word: WordState, next_letters: str) -> bool:
    """Return whether `word` ends in ة, and its standard diacritics join it to the next noun."""
    if not word.written.endswith("ة") or not next_letters or find_dialect_entry(word.written):
        return False
    if ARTICLE_PATTERN.match(strip_diacritics(word.written)):
        return False
    next_classes = get_word_classes(next_letters)
    return (
        word_to_letters(word.diacritized)[-1].vowel not in TANWEEN
        and not next_classes.isdisjoint({WordClass.NOUN, WordClass.NAME})
        and WordClass.PARTICLE not in next_classes
        and (next_letters.startswith("ال") or not find_dialect_entry(next_letters))
    )


def _get_construct_phonemes(word: WordState) -> tuple[str, ...]:
    return (*pronounce_word(word.diacritized).pausal, "t")
