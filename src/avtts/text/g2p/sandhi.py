"""Sandhi between words: hamzat al-wasl, epenthesis, vowel shortening and pausal forms."""

import re
from collections.abc import Sequence

from avtts.core.phonemes import VOWELS, get_base_phoneme, is_long
from avtts.core.sentence import Break, Syllable
from avtts.text.arabic.orthography import TANWEEN, strip_diacritics
from avtts.text.g2p.letter_to_sound import Pronunciation, pronounce_word
from avtts.text.g2p.syllabification import STRESS_MARK, syllabify
from avtts.text.word_state import Ending, WordState

#: A word that ends in a consonant takes an epenthetic vowel before a wasl: i, unless listed here.
#: Each row has the word's last phonemes, whether the article must follow, and the vowel.
_EPENTHETIC_VOWELS = (
    (re.compile(r"^([wf] a )?m i n$"), True, "a"),  # مِنَ الْبَيْت
    (re.compile(r"[au] (X k u|S t u|k t u|s h i|t t a h i) m$"), False, "i"),  # لَمْ يَحْكُمِ
    (re.compile(r"([hkt] u|h i) m$"), False, "u"),  # عَلَيْكُمُ السَّلَام
    (re.compile(r"^m u D$"), False, "u"),  # مُذُ الْيَوْم
)
_PLURAL_ENDING, _PLURAL_EPENTHETIC_VOWEL = "وا", "u"  # رَمَوُا الْكُرَة


def apply_sandhi(words: Sequence[WordState]) -> list[tuple[Syllable, ...]]:
    """Return the syllables of each of a sentence's `words`, as pronounced in context."""
    pronunciations = [_get_pronunciation(word) for word in words]
    word_syllables: list[tuple[Syllable, ...]] = []
    starts_phrase, last_phoneme = True, ""
    for index, (word, pronunciation) in enumerate(zip(words, pronunciations, strict=True)):
        ends_phrase = word.break_after > Break.NONE or index == len(words) - 1
        phonemes = _get_final_form(word, pronunciation) if ends_phrase else pronunciation.connected
        prefix_syllable_count, epenthetic_vowel = (
            max(pronunciation.prefix_vowel_count, word.proclitic_count),
            "",
        )
        if pronunciation.wasl_vowel and (starts_phrase or VOWELS.isdisjoint(phonemes)):
            phonemes = _prepend_wasl(phonemes, pronunciation.wasl_vowel)
            prefix_syllable_count += pronunciation.has_article
        if VOWELS.isdisjoint(phoneme.lstrip(STRESS_MARK) for phoneme in phonemes):
            phonemes = _insert_vowel(phonemes)
        if not ends_phrase and pronunciations[index + 1].wasl_vowel:
            if is_long(phonemes[-1]):
                phonemes = (*phonemes[:-1], get_base_phoneme(phonemes[-1]))
            elif phonemes[-1].lstrip(STRESS_MARK) not in VOWELS:
                epenthetic_vowel = get_epenthetic_vowel(
                    word.diacritized, phonemes, pronunciations[index + 1]
                )
        if _is_divine_name(word):
            phonemes = _emphasize_divine_name(phonemes, last_phoneme)
        word_syllables.append(syllabify(phonemes, prefix_syllable_count, epenthetic_vowel))
        starts_phrase, last_phoneme = ends_phrase, word_syllables[-1][-1].phonemes[-1]
    return word_syllables


def _get_pronunciation(word: WordState) -> Pronunciation:
    return (
        Pronunciation(word.phonemes, word.phonemes)
        if word.phonemes
        else pronounce_word(word.diacritized)
    )


def _get_final_form(word: WordState, pronunciation: Pronunciation) -> tuple[str, ...]:
    """Return the phonemes of `word` before a pause."""
    if word.ending is Ending.PAUSAL:
        return pronunciation.pausal
    phonemes = pronunciation.connected
    if word.ending is Ending.CONNECTED or word.phonemes:
        return phonemes
    *body, last = phonemes if TANWEEN.isdisjoint(word.diacritized) else phonemes[:-1]
    return (*body, last * 2 if last in VOWELS and not is_long(last) else last)


def _prepend_wasl(phonemes: tuple[str, ...], vowel: str) -> tuple[str, ...]:
    """Return `phonemes` after a hamza and `vowel`. A second hamza becomes length, as in اِئْتِ."""
    if phonemes[:1] == ("?",) and VOWELS.isdisjoint(phonemes[1:2]):
        return ("?", vowel * 2, *phonemes[1:])
    return ("?", vowel, *phonemes)


def _insert_vowel(consonants: tuple[str, ...]) -> tuple[str, ...]:
    """Return `consonants` with an a, for a word whose letters all have a sukun."""
    return (*(consonants[:1] or ("?",)), "a", *consonants[1:])


def get_epenthetic_vowel(
    diacritized: str, phonemes: tuple[str, ...], following: Pronunciation
) -> str:
    """Return the vowel to insert between a word's final consonant and a `following` wasl.

    `diacritized` and `phonemes` are the spelling and the connected pronunciation of the first word.
    """
    if strip_diacritics(diacritized).endswith(_PLURAL_ENDING):
        return _PLURAL_EPENTHETIC_VOWEL
    transcription = " ".join(phonemes)
    for ending, needs_article, vowel in _EPENTHETIC_VOWELS:
        if ending.search(transcription) and (following.has_article or not needs_article):
            return vowel
    return "i"


def _is_divine_name(word: WordState) -> bool:
    return strip_diacritics(word.diacritized).endswith(("الله", "اللهم"))


def _emphasize_divine_name(phonemes: tuple[str, ...], last_phoneme: str) -> tuple[str, ...]:
    """Return `phonemes` with the long a of الله emphatic, unless an i precedes its l.

    `last_phoneme` is the last phoneme of the previous word.
    """
    preceding = (last_phoneme, *phonemes)
    for index in range(len(phonemes) - 2):
        if (
            phonemes[index : index + 3] == ("l", "l", "aa")
            and get_base_phoneme(preceding[index]) != "i"
        ):
            return (*phonemes[: index + 2], "aa.", *phonemes[index + 3 :])
    return phonemes
