"""Qur'anic passages in a text: their spelling, pause marks, verse numbers and opening letters.

A passage is a sequence of diacritized words with a character that only Qur'anic text has.
"""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from avtts.core.sentence import Break
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.registers.uthmani import MADDA, SMALL_MADDA, respell_word, spell_opening_letters
from avtts.text.segmentation import MAX_BREATH_GROUP_WORDS

_QURANIC_CHARACTER = re.compile(
    "[\u0653\u0656\u0657\u065e\u0670ٱ\u06d6-\u06ed\u08f0-\u08f3﴿﴾]"
    "|ى[\u064c-\u0652]|\u064e\u0651?آ(?:[ءئؤ]|\\b(?![\u064b-\u0652]))|ء\u064e[اآ]|وا\u0652"
)
#: Standard text may have the other characters, and then its numbers are not verse numbers.
_MUSHAF_CHARACTER = re.compile("[\u0653\u0656\u0657\u065eٱ\u06d6-\u06ed\u08f0-\u08f3﴿﴾]")
#: After a number, it makes the number a count of recitations.
_TIMES_WORD = re.compile(r"\s+م\u064e?ر[\u064e\u0651]*(?:ات|ة)")
_LETTER = "ء-يٱیک\u06e5\u06e6"
_MARK = "\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e4\u06e7\u06e8\u06ea-\u06ed\u08f0-\u08f3"
#: A verse number, or a word. Some editions have a space before a pause mark or a tanween's alif.
_ITEM = re.compile(
    rf"""(?P<verse_end>۝\s?\d{{0,3}}|[﴿﴾]\s?\d{{1,3}}\s?[﴿﴾])
      | (?P<number>[(\[{{]\d{{1,3}}[)\]}}]
          | (?<![\w.,:/-])(?:\d{{1,3}}|[\ufc00-\ufd1d])(?=\s*$|\s*[﴿﴾}}]|\s+۞?\S{{1,3}}[{_MARK}]))
      | (?P<word>[{_LETTER}](?:[{_LETTER}{_MARK}]|[\u2009\u200a\u2060]+(?=[\u0670ـ])
          |\s(?=[\u06d6-\u06dc])|(?<=[\u0657\u08f0])\s(?=[اى](?![{_LETTER}]))){{0,80}})""",
    re.VERBOSE,
)
_PASSAGE_GAP = re.compile(r"[\s۞۩\u200c-\u200f]*")
_VOWEL = re.compile("[\u064b-\u0650]")
#: The marks of an obligatory, a preferred and a permitted pause: مـ, قلى and ج.
_PAUSE_MARK = re.compile("[\u06d7\u06d8\u06da]")
_OPTIONAL_PAUSE_MARK = "\u06d6"  #: صلى, where continuing is preferred

type _Items = list[re.Match[str]]


def _has_quranic_characters(text: str) -> bool:
    """Return whether `text` has a character or a spelling that is typical of the Qur'an."""
    return _QURANIC_CHARACTER.search(text) is not None


def convert_quranic_text(events: Iterable[TextRun | Boundary]) -> Iterator[TextRun | Boundary]:
    """Yield `events` with Qur'anic words in standard spelling, and boundaries at their pauses."""
    for event in events:
        if (
            isinstance(event, TextRun)
            and not (event.phonemes or event.say_as)
            and _has_quranic_characters(event.text)
        ):
            yield from _convert_run(event)
        else:
            yield event


def _convert_run(run: TextRun) -> Iterator[TextRun | Boundary]:
    offset = 0
    for item, spelling, strength in _iter_replacements(run.text):
        yield _slice_run(run, offset, item.start())
        yield replace(_slice_run(run, *item.span()), text=spelling, display_text=item[0])
        if strength:
            yield Boundary(strength)
        offset = item.end()
    yield _slice_run(run, offset, len(run.text))


def _slice_run(run: TextRun, start: int, end: int) -> TextRun:
    """Return the part of `run` between the offsets `start` and `end` of its text."""
    span = (run.span[0] + start, run.span[0] + end) if run.display_text is None else run.span
    return replace(run, text=run.text[start:end], span=span)


def _iter_replacements(text: str) -> Iterator[tuple[re.Match[str], str, Break]]:
    """Yield each Qur'anic word and verse number of `text`, its spelling and the break after it."""
    for passage in _iter_passages(text):
        context = text[max(passage[0].start() - 1, 0) : passage[-1].end() + 1]
        if not _has_quranic_characters(context):
            continue
        is_mushaf_text = _MUSHAF_CHARACTER.search(context)
        for is_word, group in itertools.groupby(passage, lambda item: item.lastgroup == "word"):
            items = list(group)
            if is_word:
                yield from _convert_verse(items, is_followed=items[-1] is not passage[-1])
            elif is_mushaf_text:
                numbers = (item for item in items if not _TIMES_WORD.match(text, item.end()))
                yield from ((item, " ", Break.SENTENCE) for item in numbers)


def _iter_passages(text: str) -> Iterator[_Items]:
    """Yield each sequence of diacritized words and verse numbers that only spaces separate."""
    passage: _Items = []
    for item in _ITEM.finditer(text):
        if passage and not _PASSAGE_GAP.fullmatch(text, passage[-1].end(), item.start()):
            yield passage
            passage = []
        if item.lastgroup == "word":
            is_member = bool(_VOWEL.search(item[0]) or spell_opening_letters(item[0]))
        else:
            is_member = item.lastgroup == "verse_end" or bool(passage)
        if is_member:
            passage.append(item)
    if passage:
        yield passage


def _convert_verse(
    words: _Items, *, is_followed: bool
) -> Iterator[tuple[re.Match[str], str, Break]]:
    """Yield the replacements of `words`. `is_followed` is whether a verse number follows them."""
    pause_indices = [index for index, word in enumerate(words) if _PAUSE_MARK.search(word[0])]
    for start, end in itertools.pairwise([-1, *pause_indices, len(words) - 1]):
        needs_breath = end - start > MAX_BREATH_GROUP_WORDS
        for word in words[start + 1 : end + 1]:
            text = re.sub(r"[\s\u2060]", "", word[0])
            has_pause = bool(_PAUSE_MARK.search(text)) or (
                needs_breath and _OPTIONAL_PAUSE_MARK in text
            )
            if not (names := spell_opening_letters(text)):
                spelling = respell_word(text, is_pausal=has_pause or word is words[-1])
                yield word, spelling, Break.COMMA if has_pause else Break.NONE
            elif (
                MADDA in text
                or SMALL_MADDA in text
                or has_pause
                or (is_followed and word is words[-1])
            ):
                yield word, names, Break.COMMA
