"""Unicode normalization of Arabic text: one code point for each letter, diacritic and digit.

Characters are normalized individually, so that each keeps its offset in the source text. Words are
normalized afterwards, when their boundaries are known.
"""

import functools
import re
import unicodedata

from avtts.text.arabic.orthography import (
    DAMMATAN,
    DIACRITICS,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    LETTERS,
    SHADDA,
    SUKUN,
    TANWEEN,
    Letter,
    letters_to_word,
    word_to_letters,
)

TATWEEL = "ـ"
#: Hamza and madda as combining characters, which `normalize_word` composes with their carriers.
COMBINING_HAMZAS = "\u0653\u0654\u0655"
_SMALL_WAW, _SMALL_YA = "\u06e5", "\u06e6"
WORD_CHARACTERS = LETTERS + DIACRITICS + COMBINING_HAMZAS + TATWEEL + _SMALL_WAW + _SMALL_YA
SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿˣ", "₀₁₂₃₄₅₆₇₈₉"
#: The combining stroke of a negated relation, such as ≠ or ∉.
NEGATION_STROKE = "\u0338"

_VARIANTS = {
    # Persian, Urdu, Kurdish and Maghrebi keyboards.
    "ك": "کڪګ",
    "ي": "یےېۍێۓؠؽؾؿ",
    "ه": "ھہەۀۂۿ",
    "ة": "ۃ",
    "و": "ۆۇۈۉۋۄۅۏ",
    "گ": "ڭݣڨڳݢ",
    "ڤ": "ڥ",
    "ف": "ڢڡ",
    "ق": "ڧٯ",
    "ت": "ٹټ",
    "د": "ڈډ",
    "ر": "ڑڕړ",
    "ل": "ڵ",
    "ن": "ںڼ",
    "أ": "ٲ",
    "إ": "ٳ",
    # Qur'anic forms of the standard diacritics.
    SUKUN: "\u06e1",
    FATHATAN: "\u08f0\u0657",
    DAMMATAN: "\u08f1\u065e",
    KASRATAN: "\u08f2\u0656",
    _SMALL_YA: "\u06e7",
    # Punctuation, and the end-of-verse symbol.
    ".": "۔。۝",
    "…": "…",
    "-": "‐‑‒",
    "/": "⁄∕؍",
    "%": "٪",
    "*": "٭∗",
    "'": "’ʼ´`",
    # Symbols whose compatibility decomposition would change their meaning.
    "°": "º˚",
    "Δ": "∆",
    "™": "™",
    "﷼": "﷼",
}
_PHRASE_LIGATURES = {
    "ﷺ": " صَلَّى اللَّهُ عَلَيْهِ وَسَلَّمَ ",
    "ؐ": " صَلَّى اللَّهُ عَلَيْهِ وَسَلَّمَ ",
    "ؑ": " عَلَيْهِ السَّلَامُ ",
    "ؒ": " رَحِمَهُ اللَّهُ ",
    "ؓ": " رَضِيَ اللَّهُ عَنْهُ ",
    "ﷻ": " جَلَّ جَلَالُهُ ",
    "﷽": " بِسْمِ اللَّهِ الرَّحْمَنِ الرَّحِيمِ ",
    "\ufd40": " رَحِمَهُ اللَّهُ ",
    "\ufd41": " رَضِيَ اللَّهُ عَنْهُ ",
    "\ufd42": " رَضِيَ اللَّهُ عَنْهَا ",
    "\ufd43": " رَضِيَ اللَّهُ عَنْهُمْ ",
    "\ufd44": " رَضِيَ اللَّهُ عَنْهُمَا ",
    "\ufd45": " رَضِيَ اللَّهُ عَنْهُنَّ ",
    "\ufd46": " صَلَّى اللَّهُ عَلَيْهِ وَآلِهِ ",
    "\ufd47": " عَلَيْهِ السَّلَامُ ",
    "\ufd48": " عَلَيْهِمُ السَّلَامُ ",
    "\ufd49": " عَلَيْهِمَا السَّلَامُ ",
    "\ufd4a": " عَلَيْهِ الصَّلَاةُ وَالسَّلَامُ ",
    "\ufd4b": " قُدِّسَ سِرُّهُ ",
    "\ufd4c": " صَلَّى اللَّهُ عَلَيْهِ وَآلِهِ وَسَلَّمَ ",
    "\ufd4d": " عَلَيْهَا السَّلَامُ ",
    "\ufd4e": " تَبَارَكَ وَتَعَالَى ",
    "\ufd4f": " رَحِمَهُمُ اللَّهُ ",
    "\ufdcf": " سَلَامُهُ عَلَيْنَا ",
    "\ufdfe": " سُبْحَانَهُ وَتَعَالَى ",
    "\ufdff": " عَزَّ وَجَلَّ ",
}
_LATIN_LIGATURES = {
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "ø": "o",
    "ł": "l",
    "ı": "i",
    "đ": "d",
}
#: Ornaments of a Qur'an page, which are not read aloud.
_ORNAMENTS = dict.fromkeys("۞۩", " ")
_REPLACEMENTS = {
    **{other: canonical for canonical, variants in _VARIANTS.items() for other in variants},
    **_PHRASE_LIGATURES,
    **_LATIN_LIGATURES,
    **_ORNAMENTS,
}

_COMPOSED_HAMZAS = {"ا\u0653": "آ", "ا\u0654": "أ", "ا\u0655": "إ", "و\u0654": "ؤ", "ي\u0654": "ئ"}
_COMPOSED_HAMZAS |= {"ى\u0654": "ئ", "ى\u0655": "ئ", "ي\u0655": "ئ", "ـ\u0654": "ئ", "أ\u0653": "آ"}
#: A madda that only lengthens a vowel, as in the Qur'anic الضَّآلِّينَ and the informal جدآ.
_LENGTHENING_MADDA = re.compile(f"(?<=..)آ$|(?<=[{FATHA}{SHADDA}])آ(?=ء|.[{DIACRITICS}]?{SHADDA})")
_COMBINING_HAMZA = re.compile(f"([^{DIACRITICS}])([{DIACRITICS}]*)([{COMBINING_HAMZAS}])")


@functools.lru_cache(maxsize=4096)
def normalize_character(char: str) -> str:
    """Return the canonical form of `char`: empty if invisible, longer for a ligature."""
    if char in _REPLACEMENTS:
        return _REPLACEMENTS[char]
    if char in WORD_CHARACTERS or char in SUPERSCRIPTS + SUBSCRIPTS:
        return char
    category = unicodedata.category(char)
    if category == "Nd":
        return str(unicodedata.decimal(char))
    if category in ("Cf", "Cc", "Mn", "Me"):
        return ""
    decomposed = unicodedata.normalize("NFKD", char)
    if decomposed == char or NEGATION_STROKE in decomposed:
        return char
    if category == "No":
        decomposed = f" {decomposed} "  # ½ and ① must not join an adjacent digit
    elif decomposed[0] in " ـ":
        decomposed = decomposed[1:]  # a diacritic's presentation form has a carrier
    return "".join(map(normalize_character, decomposed))


@functools.lru_cache(maxsize=8192)
def normalize_word(word: str) -> str:
    """Return `word` with composed hamzas, ordered diacritics and no tatweel."""
    word = _LENGTHENING_MADDA.sub("ا", _COMBINING_HAMZA.sub(_compose_hamza, word))
    word = re.sub(f"[{TATWEEL}{COMBINING_HAMZAS}]|(?<=ه.)[{_SMALL_WAW}{_SMALL_YA}]$", "", word)
    word = word.replace(_SMALL_WAW, "و").replace(_SMALL_YA, "ي").lstrip(DIACRITICS)
    return letters_to_word(_fix_misplaced_diacritics(list(word_to_letters(word))))


def _compose_hamza(match: re.Match[str]) -> str:
    carrier, diacritics, hamza = match.groups()
    if carrier + hamza in _COMPOSED_HAMZAS:
        return _COMPOSED_HAMZAS[carrier + hamza] + diacritics
    return carrier + diacritics + ("" if hamza == "\u0653" else "ء")


def _fix_misplaced_diacritics(letters: list[Letter]) -> list[Letter]:
    """Move an alif's diacritics to the preceding consonant, and remove non-final tanween."""
    for index, letter in enumerate(letters):
        before, after = letters[index - 1], letters[index + 1 :]
        if letter.vowel in TANWEEN and any(other.char not in "اىو" for other in after):
            letter = letters[index] = letter._replace(vowel="")
        if index == 0:
            letters[0] = letter._replace(shadda=letter.shadda and letter.char not in "اٱ")
        elif letter.char in "اى" and not letter.dagger:
            is_ya = letter.char == "ى" and (before.vowel == KASRA or letter.shadda)
            is_misplaced = letter.vowel == FATHATAN or (letter.vowel == FATHA and not before.vowel)
            if is_misplaced and not is_ya and before.char != "ا":
                shadda = before.shadda or letter.shadda
                letters[index - 1] = before._replace(vowel=letter.vowel, shadda=shadda)
                letters[index] = Letter(letter.char)
            elif letter.char == "ا" and letter.shadda:
                letters[index - 1] = before._replace(shadda=True)
                letters[index] = Letter("ا")
    return letters
