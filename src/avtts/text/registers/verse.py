"""Diacritized verse, whose lines keep their final vowel instead of taking a pausal form."""

import re
from collections.abc import Iterable, Iterator

from avtts.core.sentence import Break
from avtts.text.arabic.orthography import (
    DAMMA,
    DIACRITICS,
    KASRA,
    LETTERS,
    SHADDA,
)
from avtts.text.markup.line_breaks import LINE_END
from avtts.text.word_state import Ending, WordState

_MAX_LINE_CHARACTERS = 250
_NEIGHBOR_LINE_COUNT = 4  #: on each side of a line, which must rhyme with it
_MIN_HEMISTICH_LETTERS, _MAX_HEMISTICH_LETTERS = 10, 40
#: Of the shorter hemistich's letter count to the longer's. Meter makes the two similar.
_MIN_LENGTH_RATIO, _MIN_AMBIGUOUS_LENGTH_RATIO = 0.6, 0.72

_PUNCTUATION = r"""[.,،؛;:!?؟"'«»“”()\u200e\u200f]"""
#: Separates two hemistichs. Prose and tables also have the ambiguous ones.
_DIVIDER = re.compile(
    r"\s*(?:[*٭✽❊✦◆♦]\s*){2,9}|\s+(?:[*٭✽❊✦◆♦|~]|/{1,3}|\\{1,3}|_{2,9})\s+"
    r"|(?P<ambiguous>\s*(?:\.{2,9}|…{1,3}|\t)\s*|\s[-–—]{1,9}\s|[ \xa0]{3,})"
)
_LINE_REMAINDER = re.compile(rf"{_PUNCTUATION}{{0,4}}[ \t]{{0,20}}(?:{LINE_END.pattern}|\Z)")
_HEMISTICH_REMAINDER = re.compile(rf"{_PUNCTUATION}{{0,2}}?(?:{_DIVIDER.pattern})")
_QURANIC_MARK = re.compile("[ٱ\u06d6-\u06ed﴿﴾]")
_DIACRITIC = re.compile(f"[{DIACRITICS}]")
_LETTER = re.compile(f"[{LETTERS}]")
#: The last letter of a line with its vowel. A rhyme in a has an alif, and needs no rule.
_RHYME = re.compile(
    rf"([{LETTERS}]){SHADDA}?(?:([{DAMMA}{KASRA}]){SHADDA}?|({KASRA})ي|({DAMMA})وا)"
    rf"{_PUNCTUATION}*$"
)


def mark_verse_endings(words: Iterable[WordState], source: str) -> Iterator[WordState]:
    """Yield `words`, with the `ending` and the break set on those that end a hemistich.

    `source` is the text that the spans of `words` index.
    """
    for word in words:
        if _DIACRITIC.search(word.written):
            _mark_word(word, source)
        yield word


def _mark_word(word: WordState, source: str) -> None:
    offset = word.span[1]
    ends_line = _LINE_REMAINDER.match(source, offset)
    if not (ends_line or _HEMISTICH_REMAINDER.match(source, offset)):
        return
    context_length = _MAX_LINE_CHARACTERS * (_NEIGHBOR_LINE_COUNT + 1)
    *above, before = LINE_END.split(source[max(offset - context_length, 0) : offset])
    after, *below = LINE_END.split(source[offset : offset + context_length])
    line = (before + after).strip()
    if len(line) > _MAX_LINE_CHARACTERS or _QURANIC_MARK.search(line):
        return
    if hemistichs := _split_hemistichs(line):
        first, second = map(_get_rhyme, hemistichs)
        is_rhyme = bool(ends_line) or (first != "" and first == second)
    elif ends_line and (period := _find_rhyme_period(above, line, below)) is not None:
        is_rhyme = period > 0
    else:
        return
    if _has_final_vowel(word.written):
        word.ending = Ending.RHYME if is_rhyme else Ending.CONNECTED
    word.break_after = max(word.break_after, Break.CLAUSE if ends_line else Break.COMMA)


def _has_final_vowel(written: str) -> bool:
    return re.search(f"[\u064b-\u0650]{SHADDA}?[اى]?$", written) is not None


def _split_hemistichs(line: str) -> tuple[str, str] | None:
    """Return the two halves of `line`, if one divider separates them and they are balanced."""
    dividers = list(_DIVIDER.finditer(line))
    if len(dividers) != 1:
        return None
    first, second = line[: dividers[0].start()], line[dividers[0].end() :]
    min_ratio = _MIN_AMBIGUOUS_LENGTH_RATIO if dividers[0]["ambiguous"] else _MIN_LENGTH_RATIO
    is_prose = dividers[0]["ambiguous"] and re.search("[.:،؛]", first + second.rstrip("."))
    lengths = sorted(map(_count_letters, (first, second)))
    is_balanced = (
        lengths[0] >= max(_MIN_HEMISTICH_LETTERS, min_ratio * lengths[1])
        and lengths[1] <= _MAX_HEMISTICH_LETTERS
    )
    return (first, second) if is_balanced and not is_prose else None


def _find_rhyme_period(above: list[str], line: str, below: list[str]) -> int | None:
    """Return 1 or 2 if `line` rhymes with every line or every other line around it.

    Return 0 if only its neighbors rhyme, so that it is a first hemistich, and None for prose.
    """
    previous, following = _take_stanza_lines(above[::-1]), _take_stanza_lines(below)
    lines, index = [*previous[::-1], line, *following], len(previous)
    lengths = sorted(map(_count_letters, lines))
    min_length = max(_MIN_HEMISTICH_LETTERS, _MIN_LENGTH_RATIO * lengths[-1])
    if lengths[0] < min_length or lengths[-1] > 2 * _MAX_HEMISTICH_LETTERS:
        return None
    if any("." in other for other in lines[:-1]):
        return None
    rhymes = list(map(_get_rhyme, lines))
    for period, start, result in ((1, 0, 1), (2, index % 2, 2), (2, (index + 1) % 2, 0)):
        selected = rhymes[start::period]
        if len(selected) > 1 and len(set(selected)) == 1 and selected[0]:
            return result or int(rhymes[index] == selected[0])
    return None


def _take_stanza_lines(lines: list[str]) -> list[str]:
    """Return the first of `lines`, up to an undiacritized line, a blank one or an introduction."""
    stanza: list[str] = []
    for line in map(str.strip, lines[:_NEIGHBOR_LINE_COUNT]):
        if not _DIACRITIC.search(line) or line.endswith(":"):
            break
        stanza.append(line)
    return stanza


def _get_rhyme(line: str) -> str:
    """Return the last consonant of `line` and its vowel, or "" if they cannot be a rhyme."""
    match = _RHYME.search(line[-12:])
    return "".join(filter(None, match.groups())) if match and match[1] != "ة" else ""


def _count_letters(text: str) -> int:
    return len(_LETTER.findall(text))
