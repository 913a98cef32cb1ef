"""Letter-to-sound rules for one diacritized word in isolation."""

import functools
import re
from dataclasses import dataclass

from avtts.core.phonemes import VOWELS
from avtts.text.arabic.orthography import (
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    LOAN_E,
    LOAN_O,
    SHADDA,
    SUKUN,
    SUN_LETTERS,
    TANWEEN,
    Letter,
    Letters,
    letters_to_word,
    sort_diacritics,
    strip_diacritics,
    word_to_letters,
)

# fmt: off
LETTER_TO_CONSONANT = {
    "ء": "?", "أ": "?", "إ": "?", "ؤ": "?", "ئ": "?",
    "ب": "b", "ت": "t", "ة": "t", "ث": "T", "ج": "Z", "ح": "X", "خ": "x", "د": "d", "ذ": "D",
    "ر": "r", "ز": "z", "س": "s", "ش": "S", "ص": "s.", "ض": "d.", "ط": "t.", "ظ": "z.", "ع": "H",
    "غ": "G", "ف": "f", "ق": "q", "ك": "k", "ل": "l", "م": "m", "ن": "n", "ه": "h", "و": "w",
    "ي": "j", "ى": "j",
    # Loan letters map to the nearest of the 28 consonants.
    "پ": "b", "ڤ": "f", "گ": "G", "ژ": "Z", "چ": "t S",
}
DIACRITIC_TO_VOWEL = {
    FATHA: "a", KASRA: "i", DAMMA: "u", LOAN_E: "e", LOAN_O: "o",
    FATHATAN: "a n", KASRATAN: "i n", DAMMATAN: "u n",
}
#: The vowels that each letter lengthens if it has no vowel itself. Otherwise و and ي are glides.
LETTER_TO_LENGTHENED_VOWELS = {"ا": "a", "ى": "aie", "و": "uo", "ي": "ie"}

#: Word beginnings with a long vowel that is not written, or a letter that is not spoken.
_PREFIX_RESPELLINGS = {
    "هَذَا": "هَاذَا", "هَذِه": "هَاذِه", "هَذِي": "هَاذِي", "هَذَيْن": "هَاذَيْن", "هَؤُلَا": "هَاؤُلَا",
    "هَكَذَا": "هَاكَذَا", "هَهُنَا": "هَاهُنَا", "ذَلِك": "ذَالِك", "لَكِن": "لَاكِن",
    "إِلَه": "إِلَاه", "رَحْمَن": "رَحْمَان", "سَمَوَات": "سَمَاوَات", "إِسْحَق": "إِسْحَاق",
    "هَرُون": "هَارُون", "إِسْمَعِيل": "إِسْمَاعِيل", "دَاوُد": "دَاوُود", "طَاوُس": "طَاوُوس",
    "أُولَئِك": "أُلَائِك", "أُولَٰئِك": "أُلَائِك", "أُوْلَٰئِك": "أُلَائِك", "أُوْلُو": "أُلُو",
    "أُولَاء": "أُلَاء", "أُولَات": "أُلَات", "أُولُو": "أُلُو",
}
_WORD_RESPELLINGS = {
    "طَهَ": "طَاهَا", "طَهْ": "طَاهَا", "يَسْ": "يَاسِينْ", "أُولِي": "أُلِي",
    "عَمْرٌو": "عَمْرٌ", "عَمْرٍو": "عَمْرٍ", "عَمْرُو": "عَمْرُ", "عَمْرِو": "عَمْرِ", "عَمْرو": "عَمْر",
    "عَمْرْو": "عَمْر",
}
# fmt: on

#: One-letter prefixes, in the order in which they combine.
_PREFIXES = (
    (Letter("أ", FATHA),),  # interrogative
    (Letter("و", FATHA), Letter("ف", FATHA)),
    (Letter("ب", KASRA), Letter("ك", FATHA), Letter("ل", KASRA)),
)
#: The consonants that assimilate the t of a Form VIII verb, as in اتَّفَقَ and اطَّلَعَ.
_DOUBLED_AFTER_WASL = "تثدذزصطظل"
#: A consonant is not pronounced before these geminates, as in أَرَدْتُّ and نَخْلُقْكُّمْ.
_ASSIMILATED_PAIRS = frozenset({("d", "t"), ("q", "k"), ("k", "k"), ("h", "h")})
#: Words that are written without a space before a following article: عبدالرحمن, تالله.
_COMPOUND_FIRST_PART = re.compile("[وف]?[بل]?(عبد|أبو)(?=ال...)|[وف]?ت(?=الله$)|نصر(?=الله$)")
#: The لَ of لَانْتَصَرَ and لَاسْتَطَاعَ.
_EMPHATIC_LAM = re.compile(f"ل{FATHA}[اٱ](?:[^وي]{SUKUN}ت|[صض]{SUKUN}ط|ت{FATHA}{SHADDA}).{{4}}")
#: In these words the u marks a case or a plural, so the wasl vowel remains i.
_INFLECTIONAL_U = re.compile("ابن|اسم(ه|ك|نا)|امرؤ|ائتو|ا(مش|مض|قض|رم|جر|بك)وا")
_DIVINE_NAME = re.compile("(أ?[وف]?[بتك]?ال|.*(عبد|نصر)ال|[وف]?ل|الحمدل)له|[وف]?اللهم")


@dataclass(frozen=True, slots=True)
class Pronunciation:
    """The phonemes of a word, with the properties that the sandhi rules need."""

    connected: tuple[str, ...]  #: inside a phrase
    pausal: tuple[str, ...]  #: at the end of a phrase
    wasl_vowel: str = ""  #: the vowel of a hamzat al-wasl, pronounced only at the start of a phrase
    has_article: bool = False
    prefix_vowel_count: int = 0  #: the vowels in prefixes, which are never stressed


@functools.lru_cache(maxsize=8192)
def pronounce_word(diacritized: str) -> Pronunciation:
    """Return the connected and pausal pronunciations of the word `diacritized`."""
    first, *rest = word_to_letters(diacritized)
    # Qur'anic spelling puts a shadda on a first letter to mark assimilation of the previous word.
    letters = (first._replace(shadda=False), *rest)
    prefixes, stem = _split_prefixes(letters)
    wasl = _get_wasl_vowel(stem) if _starts_with_wasl(prefixes, stem) else ""
    if wasl:
        stem = stem[1:]
    follows_li = bool(prefixes) and prefixes[-1].char == "ل"
    article, stem = _split_article(stem, may_have_article=wasl == "a" or follows_li)
    prefixes += article
    stem = _respell_stem(stem)
    if _DIVINE_NAME.fullmatch(strip_diacritics(diacritized)):
        stem = _respell_divine_name(stem, is_doubled=bool(article))
    spoken = prefixes + stem
    return Pronunciation(
        connected=_letters_to_phonemes(spoken),
        pausal=_letters_to_phonemes(prefixes + _to_pausal_form(stem)),
        wasl_vowel=wasl if letters[0].char in "اٱ" else "",
        has_article=wasl == "a",
        prefix_vowel_count=sum(letter.vowel in DIACRITIC_TO_VOWEL for letter in prefixes),
    )


def _split_prefixes(letters: Letters) -> tuple[Letters, Letters]:
    """Return the prefixes and the stem of `letters`.

    Prefixes are distinguishable from root letters only before a hamzat al-wasl, the article or a
    word that has a respelling.
    """
    split_indices = [0]
    for choices in _PREFIXES:
        if len(letters) > split_indices[-1] + 2 and letters[split_indices[-1]] in choices:
            split_indices.append(split_indices[-1] + 1)
    if compound := _COMPOUND_FIRST_PART.match(strip_diacritics(letters_to_word(letters))):
        return letters[: compound.end()], letters[compound.end() :]
    for count in reversed(split_indices[1:]):
        prefixes, stem = letters[:count], letters[count:]
        has_article = prefixes[-1].char == stem[0].char == "ل" and stem[0].vowel in ("", SUKUN)
        has_article |= strip_diacritics(letters_to_word(letters[count - 1 :])).startswith("للا")
        if has_article or _starts_with_wasl(prefixes, stem) or _respell_stem(stem) != stem:
            return prefixes, stem
    if _EMPHATIC_LAM.match(letters_to_word(letters)):
        return letters[:1], letters[1:]
    return (), letters


def _starts_with_wasl(prefixes: Letters, stem: Letters) -> bool:
    """Return whether `stem` starts with a hamzat al-wasl: an alif before two consonants.

    Any other alif without a hamza is a long a, or a hamza that was not typed.
    """
    if stem[0].char == "ٱ":
        return len(stem) > 1
    if stem[0].char != "ا" or len(stem) < 3:
        return False
    second = stem[1]
    if second.char == "ل" and (second.is_vowelless or second.shadda or stem[2].char in "اٱ"):
        return True
    if not prefixes:
        is_cluster = second.shadda or (second.is_vowelless and second.char not in "اوي")
        return is_cluster and stem[0].vowel != FATHA
    if prefixes[-1].vowel == KASRA:
        return True
    if second.shadda:
        is_verb = len(stem) > 3 or second.char == "ت"  # وَاتَّقِ
        return second.char in _DOUBLED_AFTER_WASL and prefixes[-1].char != "ك" and is_verb
    if prefixes[-1].char == "ك":  # it only precedes nouns; كَارْتِر is a name
        return second.is_vowelless and (stem[2].vowel == KASRA or stem[2].char in "من")
    return second.is_vowelless and second.char not in "اوي"


def _get_wasl_vowel(stem: Letters) -> str:
    """Return the vowel of the wasl: a in the article, u before a stem with u, otherwise i."""
    alif, second, third = (*stem, stem[-1])[:3]
    is_eighth_form = second.vowel == SUKUN and third.char == "ت" and not third.shadda
    if second.char == "ل" and not is_eighth_form and alif.vowel not in (KASRA, DAMMA):
        return "a"
    if alif.vowel in (KASRA, DAMMA):
        return DIACRITIC_TO_VOWEL[alif.vowel]
    stem_vowel = second.vowel if second.shadda else third.vowel
    is_inflectional = _INFLECTIONAL_U.match(strip_diacritics(letters_to_word(stem)))
    return "u" if stem_vowel == DAMMA and len(stem) > 3 and not is_inflectional else "i"


def _split_article(stem: Letters, *, may_have_article: bool) -> tuple[Letters, Letters]:
    """Return the article's lam as it is pronounced, and the rest of `stem`."""
    if not may_have_article or len(stem) < 2 or stem[0].char != "ل" or stem[0].shadda:
        return (), stem
    first = stem[1]
    if first.char in "اٱ" and len(stem) > 2 and stem[0].vowel != FATHA:
        if stem[2].is_vowelless or stem[2].shadda:  # a second wasl: الِاثْنَيْن is lithnayn
            return (Letter("ل", KASRA),), stem[2:]
        return stem[:1], (first._replace(char="ء", vowel=first.vowel or FATHA), *stem[2:])
    if not stem[0].is_vowelless:
        return (), stem
    if first.char in SUN_LETTERS:
        return (Letter(first.char),), (first._replace(shadda=False), *stem[2:])
    return stem[:1], (first._replace(shadda=False), *stem[2:])


@functools.cache
def _compile_respellings() -> tuple[dict[str, str], dict[str, str], re.Pattern[str]]:
    prefix_table = {
        sort_diacritics(written): spoken for written, spoken in _PREFIX_RESPELLINGS.items()
    }
    word_table = {sort_diacritics(written): spoken for written, spoken in _WORD_RESPELLINGS.items()}
    return prefix_table, word_table, re.compile("|".join(prefix_table))


def _respell_stem(stem: Letters) -> Letters:
    prefix_table, word_table, pattern = _compile_respellings()
    word = letters_to_word(stem)
    if match := pattern.match(word):
        return word_to_letters(prefix_table[match[0]] + word[match.end() :])
    return word_to_letters(word_table[word]) if word in word_table else stem


def _respell_divine_name(stem: Letters, *, is_doubled: bool) -> Letters:
    """Return `stem` with the geminate l and long a of الله, whichever diacritics it has."""
    last_lam_index = max(index for index, letter in enumerate(stem) if letter.char == "ل")
    before = stem[:last_lam_index]
    return (*before, Letter("ل", FATHA, not is_doubled, dagger=True), *stem[last_lam_index + 1 :])


def _to_pausal_form(letters: Letters) -> Letters:
    """Return `letters` without a final short vowel, tanween or ة, as before a pause."""
    *body, last = letters
    if not body or strip_diacritics(letters_to_word(letters)).lstrip("وفل") in ("هو", "هي"):
        return letters  # these words keep their final vowel
    if last.char == "ة":
        return tuple(body)
    if last.char in "اى" and body[-1].vowel in TANWEEN:
        return (*body[:-1], body[-1]._replace(vowel=FATHA), Letter("ا"))
    if last.vowel == FATHATAN:
        return (*body, last._replace(vowel=FATHA), Letter("ا"))
    if last.char in "اى" or last.dagger or last.vowel in (LOAN_E, LOAN_O):
        return letters
    return (*body, last._replace(vowel=""))


def _letters_to_phonemes(letters: Letters) -> tuple[str, ...]:
    phonemes: list[str] = []
    for index, letter in enumerate(letters):
        previous = phonemes[-1] if phonemes else ""
        lengthens = previous != "" and previous in LETTER_TO_LENGTHENED_VOWELS.get(letter.char, "")
        if lengthens and (letter.char == "ا" or letter._replace(dagger=False).is_vowelless):
            phonemes[-1] *= 2
        elif letter.char == "آ":
            phonemes += ["?", "aa"]
        elif letter.char in "اٱ" or (letter.char == "ى" and not (letter.vowel or letter.shadda)):
            phonemes += _alif_to_phonemes(letters, index, previous)
        elif letter.char == "و" and letter.dagger and not letter.vowel and previous == "a":
            phonemes[-1] = "aa"  # the Qur'an's الصلوٰة
        elif letter.char != "ة" or letter.vowel in DIACRITIC_TO_VOWEL:
            consonant = LETTER_TO_CONSONANT[letter.char].split()
            if letter.shadda and (previous, *consonant) in _ASSIMILATED_PAIRS:
                phonemes.pop()
            phonemes += consonant[:1] * letter.shadda + consonant
            vowel = letter.vowel or (KASRA if letter.char == "إ" else "")
            phonemes += ["aa"] if letter.dagger else DIACRITIC_TO_VOWEL.get(vowel, "").split()
    return tuple(phonemes)


def _alif_to_phonemes(letters: Letters, index: int, previous: str) -> list[str]:
    """Return the phonemes of the alif at `index`, which does not follow a fatha."""
    letter = letters[index]
    if index == 0:  # a hamza that was not typed
        default_vowel = {"ي": "i", "و": "u"}.get(letters[1].char, "a") if len(letters) > 1 else "a"
        return ["?", *DIACRITIC_TO_VOWEL.get(letter.vowel, default_vowel).split()]
    before = letters[index - 1]
    is_plural_alif = before.char == "و" and index == len(letters) - 1
    is_silent = previous in VOWELS or before.vowel in TANWEEN or is_plural_alif
    return [] if is_silent or letter.char == "ٱ" else ["aa"]  # silent in مِائَة and كَتَبُوا
