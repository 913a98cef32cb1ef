"""Parsers for the phone label notations that a corpus may use."""

from collections.abc import Callable

from avtts.core.phonemes import CONSONANTS, PAUSE, PHONEMES, VOWELS, is_long
from avtts.voices.builtin.linguistic_features import PhoneSegment

#: `spn` and `dist` mark unknown words and distortion, which are left out of training like a pause.
_PAUSE_LABELS = frozenset({PAUSE, "", "sil", "sp", "spn", "dist"})

#: IPA, as the Montreal Forced Aligner writes it. No symbol means another phoneme in SAMPA.
_IPA_TO_SAMPA = str.maketrans(
    "ʔθʒħχðɾʃʕɣʁɫɡgpvæɑɐəɪʊɛɔːˤˁ", "?TZXxDrSHGGlkkbfaaaaiueo:..", "ˈˌ\u0361\u032a"
)
_IPA_SEQUENCES = {"dZ": "Z", "D.": "z.", "l.": "l", "r.": "r"}

#: Halabi's symbols for `CONSONANTS`, in the same order. They are Buckwalter's, except for ث.
_HALABI_TO_SAMPA = dict(zip("<bt^jHxd*rzs$SDTZEgfqklmnhwy", CONSONANTS, strict=True))
_HALABI_TO_SAMPA |= {"Ah": "?", "AH": "?"}  # hamzat al-wasl, where it was pronounced
_HALABI_TO_SAMPA |= {"v": "f", "p": "b", "J": "Z", "G": "k"}  # in foreign names


def _parse_avtts_label(label: str) -> tuple[str | None, bool]:
    """Return the phoneme of SAMPA or IPA `label` or None, and whether it is a geminate, as `b:`."""
    symbols = label.translate(_IPA_TO_SAMPA)
    phoneme = symbols.replace(":", "")
    is_lengthened, phoneme = phoneme != symbols, _IPA_SEQUENCES.get(phoneme, phoneme)
    if phoneme in VOWELS:
        return phoneme[0] * (is_lengthened and not is_long(phoneme)) + phoneme, False
    return (phoneme if phoneme in CONSONANTS else None), is_lengthened


def _parse_halabi_label(label: str) -> tuple[str | None, bool]:
    """Return the phoneme of `label` or None, and whether it is a geminate, such as `bb`.

    An uppercase vowel is emphatic. A trailing digit marks an allophone, and is ignored.
    """
    letters = label.rstrip("01")
    if (vowel := letters.lower() + "." * letters.isupper()) in PHONEMES and vowel[0] in "aiu":
        return vowel, False
    is_geminate = letters == letters[:1] * 2
    return _HALABI_TO_SAMPA.get(letters[:1] if is_geminate else letters), is_geminate


NOTATIONS: dict[str, Callable[[str], tuple[str | None, bool]]] = {
    "avtts": _parse_avtts_label,
    "halabi": _parse_halabi_label,
}


def label_to_segment(label: str, duration_ms: float, notation: str) -> PhoneSegment | None:
    """Parse `label`, or return None if it is not in `notation`. An apostrophe marks stress."""
    symbol = label.strip().replace("'", "")
    phoneme, is_geminate = (
        (PAUSE, False) if symbol in _PAUSE_LABELS else NOTATIONS[notation](symbol)
    )
    return (
        PhoneSegment(phoneme, duration_ms, is_geminate, is_stressed="'" in label or "ˈ" in label)
        if phoneme
        else None
    )
