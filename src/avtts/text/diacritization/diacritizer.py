"""Diacritizing one sentence."""

import functools
from collections.abc import Iterator, Sequence

from avtts.text.arabic.orthography import (
    Letters,
    fold_spelling,
    letters_to_word,
    merge_diacritics,
    strip_diacritics,
    word_to_letters,
)
from avtts.text.arabic.resources import read_table_rows
from avtts.text.diacritization.beam_search import find_best_path
from avtts.text.diacritization.candidates import (
    Candidate,
    analyze_diacritized_word,
    generate_candidates,
)
from avtts.text.diacritization.constraints import is_fully_diacritized
from avtts.text.diacritization.rawi_model import compute_letter_costs
from avtts.text.morphology.affixes import add_prefix, count_proclitics
from avtts.text.morphology.lexicon import WordClass
from avtts.text.morphology.spelling_correction import correct_last_letter
from avtts.text.word_state import WordState

_ARABIC_PUNCTUATION_TABLE = str.maketrans(",;?", "،؛؟")


def restore_diacritics(words: Sequence[WordState]) -> None:
    """Complete the diacritics of `words` in place, and record their particles and prefixes."""
    _apply_fixed_phrases(words)
    next_words = [*(strip_diacritics(word.written) for word in words[1:]), ""]
    typed = [
        correct_last_letter(word.diacritized, precedes_article=next_word.startswith("ال"))
        for word, next_word in zip(words, next_words, strict=True)
    ]
    lattice = list(_iter_candidates(words, typed))
    for word, candidate in zip(words, find_best_path(words, lattice), strict=True):
        word.diacritized = letters_to_word(candidate.letters)
        word.is_particle = candidate.analysis.word_class is WordClass.PARTICLE
        word.proclitic_count = word.proclitic_count or count_proclitics(candidate.analysis.prefix)


def _iter_candidates(words: Sequence[WordState], typed: list[Letters]) -> Iterator[list[Candidate]]:
    """Yield each word's candidates. A fully diacritized sentence does not load the networks."""
    if all(map(is_fully_diacritized, typed)):
        yield from map(analyze_diacritized_word, typed)
        return
    segments = [
        "".join(letter.char for letter in letters) + _get_closing_punctuation(word) + " "
        for letters, word in zip(typed, words, strict=True)
    ]
    # Without final punctuation, the networks treat the text as truncated and misread its last word.
    costs = compute_letter_costs(
        "".join(segments).rstrip() + ("" if _get_closing_punctuation(words[-1]) else ".")
    )
    start = 0
    for letters, segment in zip(typed, segments, strict=True):
        if is_fully_diacritized(letters):
            yield analyze_diacritized_word(letters)
        else:
            yield generate_candidates(letters, costs[start : start + len(letters)])
        start += len(segment)


def _get_closing_punctuation(word: WordState) -> str:
    """Return the first mark after `word` that is in the networks' vocabulary, if any."""
    marks = word.closing_punctuation.translate(_ARABIC_PUNCTUATION_TABLE)
    return next((mark for mark in marks if mark in ".،؛:؟!"), "")


def _apply_fixed_phrases(words: Sequence[WordState]) -> None:
    """Diacritize the fixed phrases among `words` in place, overriding the networks."""
    keys = [fold_spelling(word.written) for word in words]
    index = 0
    while index < len(words):
        index += _apply_phrase(words[index:], keys[index:])


@functools.cache
def _load_phrases() -> dict[str, list[tuple[list[str], list[str]]]]:
    """Return each phrase's folded and diacritized words, by first word, longest phrase first."""
    phrases: dict[str, list[tuple[list[str], list[str]]]] = {}
    for (phrase,) in sorted(read_table_rows("lexicon/phrases"), key=lambda row: -row[0].count(" ")):
        keys = fold_spelling(phrase).split()
        phrases.setdefault(keys[0], []).append((keys, phrase.split()))
    return phrases


def _apply_phrase(words: Sequence[WordState], keys: list[str]) -> int:
    """Diacritize the phrase that `words` start with, if any; return the word count to skip."""
    for prefix in filter(keys[0].startswith, ("", "و", "ف")):
        for phrase_keys, (first, *rest) in _load_phrases().get(keys[0].removeprefix(prefix), ()):
            span = words[: len(phrase_keys)]
            if keys[1 : len(phrase_keys)] != phrase_keys[1:] or any(
                word.break_after for word in span[:-1]
            ):
                continue
            word_entries = zip(span, (add_prefix(prefix, first), *rest), strict=True)
            merged = [merge_diacritics(word.diacritized, entry) for word, entry in word_entries]
            if all(merged):
                for word, diacritized in zip(span, merged, strict=True):
                    if not is_fully_diacritized(word_to_letters(word.diacritized)):
                        word.diacritized = diacritized
                return len(phrase_keys)
    return 1
