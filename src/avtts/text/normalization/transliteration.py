"""Transliteration of Latin words, acronyms, URLs and e-mail addresses into Arabic.

A word is looked up in a lexicon, spelled out if it is an acronym, and otherwise taken from the
English pronouncing dictionary or converted by English letter-to-sound rules. Arabic has no p, v or
g, so they become ب, ف and غ, as in Arabic newspapers.
"""

import functools
import re

from avtts.text.arabic.resources import read_table_rows
from avtts.text.g2p.notation import phonemes_to_arabic
from avtts.text.normalization.english import find_english_phonemes
from avtts.text.normalization.numbers.numerals import spell_digits
from avtts.text.normalization.token_cursor import BREATH_MARKER, TokenCursor, Verbalization
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_MAX_ACRONYM_LETTERS = 5
_MAX_DOTTED_ACRONYM_LETTERS = 8
_CAMEL_CASE_PART = re.compile(
    r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z']+|[A-Z]"
)  # YouTube, iPhone, HTMLParser
#: Romanized Arabic, which the dictionary would pronounce as English: Khalid, Qatar, Riyadh.
_ARABIC_SPELLING = re.compile("(?<!c)kh|q(?!u)|dh$|^abd|^gha[dnsz]")
_ADDRESS_PART = re.compile(r"[A-Za-z]+|\d+|[\u0621-\u064a]+|.")
_ADDRESS_SYMBOL_NAMES = {".": "دٗوتْ", "@": "آتْ", "/": "سْلَاشْ", "-": "دَاشْ", "_": "أَنْدَرْسْكٗورْ"}
_ADDRESS_SYMBOL_NAMES |= {"=": "يُسَاوِي", "&": "آنْدْ", "#": "هَاشْ", "+": "بْلَسْ"}


@functools.cache
def _load_latin_lexicon() -> dict[str, str]:
    return {
        word: transliteration
        for words, transliteration in read_table_rows("latin")
        for word in words.split()
    }


@functools.cache
def _load_spelling_rules() -> tuple[re.Pattern[str], list[list[str]]]:
    """Return a pattern with one group per letter-to-sound rule, and each rule's phonemes."""
    rows = read_table_rows("latin_spelling")
    class_patterns = str.maketrans({"V": "[aeiouy]", "C": "[^aeiouy]", " ": "|"})
    pattern = "|".join(f"({spelling.translate(class_patterns)})" for spelling, _ in rows)
    return re.compile(pattern), [phonemes.split() for _, phonemes in rows]


def verbalize_latin(cursor: TokenCursor) -> Verbalization:
    """Verbalize the Latin word or dotted acronym at `cursor`."""
    word = cursor[0].text
    if cursor.say_as.startswith("characters"):
        return Verbalization(_spell_letters(word))
    # U.S.A. is one acronym, and its last dot does not end the sentence.
    initials = ""
    for offset in range(0, 2 * _MAX_DOTTED_ACRONYM_LETTERS, 2):
        token = cursor[offset]
        is_letter = token.kind is TokenKind.LATIN and len(token.text) == 1
        if not (is_letter and cursor.get_key(offset + 1) == "."):
            break
        initials += token.text
    if len(initials) > 1:
        return Verbalization(_spell_letters(initials), 2 * len(initials))
    return Verbalization(latin_to_arabic(word))


def verbalize_address(cursor: TokenCursor) -> Verbalization:
    """Verbalize the URL or e-mail address at `cursor`, without its scheme, naming each symbol."""
    address = re.sub(r"(?i)^[a-z]+://|/$", "", cursor[0].text)
    words = []
    for part in _ADDRESS_PART.findall(address):
        if part.isascii() and part.isalpha():
            is_country_code = (
                len(part) == 2 and address.rpartition(".")[2].partition("/")[0] == part
            )
            words.append(_spell_letters(part) if is_country_code else latin_to_arabic(part[:40]))
        elif part.isdigit():
            words.append(spell_digits(part))
        else:
            words.append(
                part
                if "\u0621" <= part <= "\u064b"
                else _ADDRESS_SYMBOL_NAMES.get(part, BREATH_MARKER)
            )
    return Verbalization(" ".join(words))


@functools.lru_cache(maxsize=1024)
def latin_to_arabic(word: str) -> str:
    """Return one or more diacritized Arabic words that approximate the Latin `word`."""
    lexicon = _load_latin_lexicon()
    if transliteration := lexicon.get(word) or (
        lexicon.get(word.lower()) if not _is_short_uppercase(word) else None
    ):
        return transliteration
    parts = _CAMEL_CASE_PART.findall(word)
    if len(parts) > 1:
        return " ".join(map(latin_to_arabic, parts))
    letters = word.lower().replace("'", "")
    if len(letters) == 1 or not re.search("[aeiouy]", letters) or _is_acronym(word):
        return _spell_letters(letters)
    if word in load_word_list("element"):
        return _spell_letters(letters)
    if not _ARABIC_SPELLING.search(letters) and (english_phonemes := find_english_phonemes(word)):
        return phonemes_to_arabic(english_phonemes).replace("أَا", "آ")
    pattern, rule_phonemes = _load_spelling_rules()
    phonemes = [
        phoneme
        for match in pattern.finditer(letters)
        for phoneme in rule_phonemes[(match.lastindex or 1) - 1]
    ]
    return phonemes_to_arabic(phonemes) if phonemes else _spell_letters(letters)


def _is_short_uppercase(word: str) -> bool:
    """Return whether `word` is like WHO, US and IT, which are not the words who, us and it."""
    return word.isupper() and len(word) <= 3


def _is_acronym(word: str) -> bool:
    """Return whether `word` is spelled out: uppercase, and not pronounceable like NATO."""
    is_pronounceable = re.fullmatch("[AEIOU]?([^AEIOU]{1,2}[AEIOU]{1,2})+[^AEIOU]?", word)
    return _is_short_uppercase(word) or (
        word.isupper() and len(word) <= _MAX_ACRONYM_LETTERS and not is_pronounceable
    )


def _spell_letters(letters: str) -> str:
    return " ".join(_load_latin_lexicon()[letter] for letter in letters.upper() if letter.isalpha())
