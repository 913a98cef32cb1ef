"""Compare the phonemes of the Qur'an in Uthmani script with its Latin transliteration.

    python benchmarks/text_quran.py DATA_DIRECTORY [--surahs odd|even] [--verbose]
        [--uthmani quran-uthmani.txt] [--standard quran-simple.txt]

DATA_DIRECTORY is `data/` of github.com/risan/quran-json. The rules were developed on the odd
surahs. The transliteration does not write a hamza or the length of an a, so neither is compared;
a spurious hamza still shows, as an additional vowel. With `--standard`, the reference is avtts's
reading of the same verse in standard spelling (tanzil.net), and every phoneme is compared.
"""

import argparse
import itertools
import json
import re
from pathlib import Path
from unittest import mock

from avtts.text import phonemes

#: Rewrites of both sides to one alphabet, in which a digraph is two letters.
PHONEME_SPELLINGS = {
    "?": "", "aa": "a", "ii": "I", "uu": "U", "T": "th", "D": "th", "z.": "th", "S": "sh",
    "x": "kh", "G": "gh", "X": "h", "H": "3", "Z": "j", "j": "y", "/": "",
}  # fmt: skip
#: Tanzil's files have it before the first verse of a surah.
BASMALA = re.compile(r"^ب\S+س\S+م\S \S+ \S+ \S+ ")
SUN_LETTER = "th|sh|[tdrzsn]"
#: Patterns and their replacements, which turn a transliterated word into a regular expression.
WORD_RULES = (
    ("ee", "I"),
    ("oo", "U"),
    ("o", "u"),
    ("e", "i"),
    ("(?<=[aiu])dt(?=[aiu])(?!h)", "tt"),  # assimilated in pronunciation
    # The l before a sun letter and the vowel of a hamzat al-wasl are written, but not pronounced.
    (rf"l(?=({SUN_LETTER})\1)", ""),
    (r"^(a?(?:wa|fa)?(?:bi|ka|ta|la|li)?)(?<=.)(?:[aiu](?=[^aiuIU]{2})|a(?=l))", r"\1@"),
    ("^(wa|fa)isal", r"\1sal"),
    (r"^(?:[aiu](?=[^aiuIU]{2})|a(?=l))", "%"),
)


def convert_phonemes(text: str) -> str:
    """Return the output `text` of `phonemes` in the transliteration's alphabet; `_` is a pause."""
    symbols = re.sub(r"'|(?<=[aiueo])\.", "", text).split()
    return "".join(PHONEME_SPELLINGS.get(symbol, symbol.rstrip(".")) for symbol in symbols) + "_"


def build_word_pattern(word: str, next_word: str) -> str:
    """Return a pattern for the connected form of `word`, or its pausal form and a pause."""
    for pattern, replacement in WORD_RULES:
        word = re.sub(pattern, replacement, word)
    endings = (
        (r"[aiu]n?$", ""),
        ("an$", "a"),
        (r"(?<=a)t[aiu]n?$", ""),
        ("iya$", "I"),
        ("uwa$", "U"),
    )
    pausal = {word, *(re.sub(pattern, replacement, word) for pattern, replacement in endings)}
    connected = {word}
    if re.match(r"[aiuo][^aiueo]{2}|al", next_word):  # shortening or epenthesis before a wasl
        connected.add(word[:-1] + word[-1].lower() if word[-1] in "aiuIU" else word + "i")
    forms = "|".join([*connected, *(form + "_" for form in pausal)])
    return f"(?:{forms})".replace("@", "[aiu]?").replace("%", "[aiu]?")


def find_mismatch(transliteration: str, actual: str) -> str:
    """Return the first word of `transliteration` that `actual` lacks, or an empty string."""
    words = re.sub("AA", "3", transliteration).lower().split()
    offsets = {0}
    for word, next_word in zip(words, [*words[1:], ""], strict=True):
        pattern = re.compile(build_word_pattern(word, next_word))
        next_offsets = {
            end
            for start in offsets
            for end in range(start, min(start + len(word) + 3, len(actual)) + 1)
            if pattern.fullmatch(actual, start, end)
        }
        if not next_offsets:
            return f"{word} != {actual[min(offsets) : min(offsets) + len(word) + 4]}"
        offsets = next_offsets
    return "" if len(actual) in offsets else f"(end) != {actual[max(offsets) :]}"


def compare_spellings(uthmani: str, standard: str) -> str:
    """Return the first word whose phonemes differ between two spellings, or an empty string."""
    actual, expected = (
        re.sub(r"'|(?<=[aiueo])\.| /", "", convert_without_pauses(text))
        for text in (uthmani, standard)
    )
    if actual == expected:
        return ""
    pairs = enumerate(itertools.zip_longest(actual, expected))
    start = max(next(index for index, (left, right) in pairs if left != right) - 12, 0)
    return f"{expected[start : start + 26]} != {actual[start : start + 26]}"


def convert_without_pauses(text: str) -> str:
    """Return the phonemes of `text` without inner pauses, in which editions differ."""
    with mock.patch.multiple(
        "avtts.text.segmentation", MAX_BREATH_GROUP_WORDS=1000, MAX_SENTENCE_WORDS=1000
    ):
        return phonemes(re.sub("[\u06d6-\u06db]", "", text))


def read_tanzil_text(path: Path) -> dict[tuple[int, int], str]:
    """Return the verses of a file of `surah|verse|text` lines, by surah and verse number."""
    rows = (line.split("|") for line in path.read_text(encoding="utf-8-sig").splitlines())
    return {(int(row[0]), int(row[1])): row[2] for row in rows if len(row) == 3}


def read_json_text(path: Path) -> dict[tuple[int, int], str]:
    """Return the verses of a quran-json file, by surah and verse number."""
    surahs = json.loads(path.read_text(encoding="utf-8")).values()
    return {(row["chapter"], row["verse"]): row["text"] for surah in surahs for row in surah}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--surahs", choices=("odd", "even"), default="even")
    parser.add_argument("--uthmani", type=Path, help="Tanzil's Uthmani text, to read instead")
    parser.add_argument("--standard", type=Path, help="Tanzil's simple text, as the reference")
    parser.add_argument("--verbose", action="store_true", help="list the verses that differ")
    arguments = parser.parse_args()
    verses = read_json_text(arguments.data_directory / "quran.json")
    if arguments.uthmani:
        verses = read_tanzil_text(arguments.uthmani)
    references = read_json_text(arguments.data_directory / "editions" / "transliteration.json")
    if arguments.standard:
        references = read_tanzil_text(arguments.standard)
    keys = [key for key in verses if key[0] % 2 == (arguments.surahs == "odd")]
    mismatch_count = 0
    for key in keys:
        verse, reference = (
            BASMALA.sub("", texts[key]) if key[1] == 1 else texts[key]
            for texts in (verses, references)
        )
        if arguments.standard:
            mismatch = compare_spellings(verse, reference)
        else:
            mismatch = find_mismatch(reference, convert_phonemes(phonemes(verse)))
        mismatch_count += bool(mismatch)
        if mismatch and arguments.verbose:
            print(f"{key[0]}:{key[1]} {mismatch}")
    print(f"{mismatch_count} of {len(keys)} verses differ from the reference")


if __name__ == "__main__":
    main()
