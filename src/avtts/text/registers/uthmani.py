"""Conversion of one word from the Uthmani script of the Qur'an to standard spelling.

The rules cover the two common encodings of the Hafs text. The King Fahd Complex's has U+06E1 for
a sukun and U+0652 on a silent letter; Tanzil's has U+0652 and U+06DF.
"""

import functools
import re
import unicodedata

from avtts.text.arabic.orthography import (
    DAGGER_ALIF,
    DAMMA,
    DAMMATAN,
    FATHA,
    FATHATAN,
    KASRA,
    KASRATAN,
    SHADDA,
    SUKUN,
)

MADDA, SMALL_MADDA = "\u0653", "\u06e4"
_HAMZA_ABOVE, _HAMZA_BELOW = "\u0654", "\u0655"
_SILENT, _SILENT_UNLESS_PAUSAL = "\u06df", "\u06e0"
_SMALL_MEEM, _SMALL_SEEN, _SMALL_NOON = "[\u06e2\u06ed]", "\u06dc", "\u06e8"
_SMALL_WAW, _SMALL_YA = "\u06e5", "\u06e6"
_VOWEL = "[\u064b-\u0650]"
_MARK = "[\u064b-\u0652]"
_AFTER_FATHA = f"(?:(?<={FATHA})|(?<={FATHA}{SHADDA}))"

_VARIANT_TABLE = str.maketrans(
    {
        **dict.fromkeys("\u0657\u08f0", FATHATAN),
        **dict.fromkeys("\u065e\u08f1", DAMMATAN),
        **dict.fromkeys("\u0656\u08f2", KASRATAN),
        **dict.fromkeys("\u065c\u06ea", FATHA),  # the imala of مجراها
        "\u06e1": SUKUN,
        "\u06e7": _SMALL_YA,
        "\u08f3": _SMALL_WAW,
        "ی": "ي",
        "ک": "ك",
    }
)
#: Patterns and their replacements, applied in order. A shadda follows the vowel of its letter.
_RULES = (
    # A hamza has any carrier, or none.
    (f"(?<=ر{FATHA})(?:{DAGGER_ALIF}|ـ){SUKUN}?{_HAMZA_ABOVE}(?=ت)", f"أ{SUKUN}"),  # فادارأتم
    (f"[ـيى]([\u064b-\u0652{DAGGER_ALIF}\u06ed]*)[{_HAMZA_ABOVE}{_HAMZA_BELOW}]", r"ئ\1"),
    (f"و({_MARK}*)[{_HAMZA_ABOVE}{_HAMZA_BELOW}]", r"ؤ\1"),
    (f"(?<=ي{FATHA}س{DAMMA})(?=ئ{DAMMA}وا)", "و"),  # some editions omit the small و of ليسوءوا
    # A small meem replaces the second stroke of a tanween.
    (f"{FATHA}({SHADDA}?){_SMALL_MEEM}", rf"{FATHATAN}\1"),
    (f"{DAMMA}({SHADDA}?){_SMALL_MEEM}", rf"{DAMMATAN}\1"),
    (f"{KASRA}({SHADDA}?){_SMALL_MEEM}", rf"{KASRATAN}\1"),
    (f"ص({_MARK}?){_SMALL_SEEN}(?={_MARK}?ط)", r"س\1"),
    (f"ـ?{_SMALL_NOON}", f"ن{SUKUN}"),
    (f"^ء{FATHA}ا[\u06ec{_SILENT}]", f"أ{FATHA}أ{FATHA}"),  # a softened second hamza
    ("[\u06d6-\u06dc\u06e2\u06e3\u06eb-\u06ed]", ""),
    # A madda prolongs a long vowel. Standard spelling has آ for a hamza and a long a.
    (
        f"{_AFTER_FATHA}آ(?=$|[ءأإئؤ]|.{_VOWEL}?{SHADDA}|.{SUKUN}.|ل[^\u064b-\u0651])",
        "ا",
    ),
    (f"أ{FATHA}?[{MADDA}{SMALL_MADDA}]", "آ"),
    (f"[{MADDA}{SMALL_MADDA}]", ""),
    # The hamza of a question before the article.
    (f"^ء{FATHA}الل{FATHA}{SHADDA}{DAGGER_ALIF}?ه", f"آل{FATHA}{SHADDA}{DAGGER_ALIF}ه"),
    (f"^ء{FATHA}ال(?=.{_VOWEL}{SHADDA})", "آ"),
    # Silent letters. The alif after a plural's و is also standard.
    (f"(?:(?<={DAMMA}و)|(?<={DAMMA}{SHADDA}و)|(?<=و{SUKUN}))ا[{SUKUN}{_SILENT}]$", "ا"),
    (f"[اويى]{_SILENT}|ا{SUKUN}|(?<=أ{DAMMA})و{SUKUN}(?=[لر])", ""),
    (f"(?<=إ{KASRA})[يى]{SUKUN}(?=[نه]|$)|(?<=ي{SUKUN})ي{SUKUN}", ""),
    (f"{_AFTER_FATHA}[يى](?=[يى]{_VOWEL}{SHADDA})", ""),
    # Small letters. The one after a pronoun's ه is a prolongation in recitation.
    (f"(?<=ه[{DAMMA}{KASRA}])[{_SMALL_WAW}{_SMALL_YA}]$", ""),
    (f"ـ({_MARK}+){_SMALL_YA}", r"ي\1"),
    (_SMALL_YA, "ي"),
    (_SMALL_WAW, "و"),
    ("ـ", ""),
    # A و or ى that only carries a dagger alif is a long a. Any other inner ى is a ي.
    (f"{_AFTER_FATHA}(?:و{DAGGER_ALIF}|ى{DAGGER_ALIF}(?=.))", "ا"),
    (f"ى(?={_MARK}|[ء-ي])|(?:(?<={KASRA})|(?<={KASRA}{SHADDA}))ى", "ي"),
    # A consonant that recitation assimilates to the next one has no sukun.
    (
        f"(?<={_MARK})([بتثدذرطفقكلمنه])(?=[ء-ي]|$)(?<!^ل{KASRA}ل)(?!(?<=ل).{_VOWEL}?{SHADDA})",
        rf"\1{SUKUN}",
    ),
    (f"^(.{_VOWEL}?){SHADDA}", r"\1"),
    # The diacritizer recognizes the article only after the usual prefixes.
    (f"^([أل]{FATHA}.{_VOWEL}ٱل)(?!{_MARK})", rf"\1{SUKUN}"),
)  # fmt: skip

#: The letters that open 29 surahs, which are read by their names.
_OPENING_LETTERS = frozenset(
    ("الم", "المص", "الر", "المر", "كهيعص", "طه", "طسم", "طس", "يس", "ص", "حم", "عسق", "ق", "ن")
)
_LETTER_NAMES = {
    "ا": "أَلِفْ", "ل": "لَامْ", "م": "مِيمْ", "ص": "صَادْ", "ر": "رَا", "ك": "كَافْ", "ه": "هَا",
    "ي": "يَا", "ع": "عَيْنْ", "ط": "طَا", "س": "سِينْ", "ح": "حَا", "ق": "قَافْ", "ن": "نُونْ",
}  # fmt: skip


@functools.cache
def _compile_rules() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in _RULES]


@functools.lru_cache(maxsize=8192)
def respell_word(word: str, *, is_pausal: bool) -> str:
    """Return the Uthmani `word` in standard spelling. `is_pausal` is whether a pause follows it."""
    word = unicodedata.normalize("NFC", word.translate(_VARIANT_TABLE))
    word = word.replace(_SILENT_UNLESS_PAUSAL, "" if is_pausal else _SILENT)
    for pattern, replacement in _compile_rules():
        word = pattern.sub(replacement, word)
    return word


def spell_opening_letters(word: str) -> str:
    """Return the names of the letters of `word` if they open a surah, or an empty string."""
    letters = re.sub(f"[\\s{MADDA}{SMALL_MADDA}\u06d6-\u06db]", "", word.translate(_VARIANT_TABLE))
    return " ".join(map(_LETTER_NAMES.__getitem__, letters)) if letters in _OPENING_LETTERS else ""
