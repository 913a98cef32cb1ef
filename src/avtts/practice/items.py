"""Practice items: the bundled lists in `assets/practice/`, and a teacher's custom list.

A list is plain text with one item per line. `# heading` starts a topic. Items on one line, as in
the minimal pair `بَاب / نَاب`, are each other's distractors.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from avtts import text as frontend
from avtts.errors import InputError, create_line_error
from avtts.practice.file_export import write_text
from avtts.runtime.paths import ASSETS, get_data_directory
from avtts.storage.atomic_write import wrap_os_errors
from avtts.storage.text_file import read_text
from avtts.text.arabic.orthography import strip_diacritics

#: Characters, excluding diacritics. A longer item does not fit on an answer button.
MAX_ITEM_LENGTH = 120
MAX_ITEM_COUNT = 2000

#: Editors insert these around punctuation in Arabic text.
_BIDI_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
#: A slash between two digits belongs to a date or a fraction.
_ITEM_SEPARATOR = re.compile(r"\t|(?<!\d)/|/(?!\d)")


class Level(StrEnum):
    """The exercise levels, in teaching order. The values are stored, and must not change."""

    SYLLABLES = "syllables"
    PAIRS = "pairs"
    WORDS = "words"
    SENTENCES = "sentences"
    EMOTIONS = "emotions"
    CUSTOM = "own"


@dataclass(frozen=True)
class Item:
    """A syllable, word or sentence to practice."""

    text: str
    topic: str = ""
    #: The other items on its line. If there are any, no other distractors are used.
    distractors: tuple[str, ...] = ()

    @cached_property
    def phonemes(self) -> tuple[str, ...]:
        """The pronunciation of `text`. Raises `InputError` if it has none."""
        words = (word for sentence in frontend.read(self.text) for word in sentence.words)
        return tuple(phoneme for word in words for phoneme in word.phonemes)


def get_list_path(level: Level) -> Path:
    if level is Level.CUSTOM:
        return get_data_directory() / "practice-list.txt"
    return ASSETS / "practice" / f"{level}.txt"


def read_list_text(level: Level) -> str:
    """Return the unparsed list of `level`, or an empty string if its file does not exist."""
    return read_text(path) if (path := get_list_path(level)).exists() else ""


def load_items(level: Level) -> list[Item]:
    """Return the items of `level`. Raises `InputError` if the list exceeds a limit."""
    return [item for _, item in _parse_list(read_list_text(level))]


def list_topics(items: list[Item]) -> list[str]:
    """Return the distinct topics of `items`, in order of first occurrence."""
    return list(dict.fromkeys(item.topic for item in items if item.topic))


def save_custom_list(text: str) -> None:
    """Replace the custom list with `text`.

    Raises:
        InputError: An item has no pronunciation, or a limit is exceeded. The file is unchanged.
    """
    for line_number, item in _parse_list(text):
        try:
            _ = item.phonemes
        except InputError as error:
            raise create_line_error(line_number, error) from error
    path = get_list_path(Level.CUSTOM)
    with wrap_os_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, text)


def _parse_list(text: str) -> list[tuple[int, Item]]:
    """Return each item of `text` with its line number, counted from 1."""
    items, topic = [], ""
    for line_number, raw_line in enumerate(text.splitlines(), start=1):
        line = _BIDI_CONTROLS.sub("", raw_line).strip()
        if line.startswith("#"):
            topic = line.lstrip("#").strip()
            continue
        fields = (" ".join(field.split()) for field in _ITEM_SEPARATOR.split(line))
        item_texts = list(dict.fromkeys(filter(None, fields)))
        if any(len(strip_diacritics(item_text)) > MAX_ITEM_LENGTH for item_text in item_texts):
            raise InputError(
                "line {line} of the list has an item of over {max_length} characters; split it",
                code="practice_item_too_long",
                line=line_number,
                max_length=MAX_ITEM_LENGTH,
            )
        for item_text in item_texts:
            distractors = tuple(other for other in item_texts if other != item_text)
            items.append((line_number, Item(item_text, topic, distractors)))
        if len(items) > MAX_ITEM_COUNT:
            raise InputError(
                "the list has over {max_count:,} items; remove some",
                code="practice_list_too_long",
                max_count=MAX_ITEM_COUNT,
            )
    return items
