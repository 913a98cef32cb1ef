"""Names and phrases that are typed without their space, such as عبدالله and ماشاءالله."""

import functools
import itertools

from avtts.text.arabic.orthography import fold_spelling, merge_diacritics, sort_diacritics
from avtts.text.arabic.resources import read_table_rows
from avtts.text.g2p.letter_to_sound import pronounce_word
from avtts.text.morphology.affixes import add_prefix
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization


@functools.cache
def _load_joined_words() -> dict[str, tuple[str, str]]:
    """Return the two diacritized parts of each joined word, by its folded spelling."""
    return {
        fold_spelling(first + second): (first, second)
        for firsts, seconds in read_table_rows("joined_words")
        for first, second in itertools.product(firsts.split(), seconds.split())
    }


@functools.lru_cache(maxsize=8192)
def _find_parts(word: str) -> tuple[str, str] | None:
    """Return the two diacritized parts of `word`, the first with any proclitic, or None."""
    key = fold_spelling(word)
    for proclitic in filter(key.startswith, ("", "و", "ف", "ل", "ب", "ول")):
        if parts := _load_joined_words().get(key.removeprefix(proclitic)):
            return add_prefix(proclitic, parts[0]), parts[1]
    return None


def verbalize_joined_word(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a joined word with its typed spelling, and the phonemes of its two parts."""
    text = cursor[0].text
    parts = _find_parts(text)
    if not parts or not (word := merge_diacritics(text, sort_diacritics("".join(parts)))):
        return None
    first, second = (pronounce_word(sort_diacritics(part)) for part in parts)
    *start, last = (
        ("?", first.wasl_vowel, *first.connected) if first.wasl_vowel else first.connected
    )
    phonemes = (*start, last[0] if second.wasl_vowel else last, *second.pausal)
    return Verbalization(word, phonemes=(phonemes,), written=text)
