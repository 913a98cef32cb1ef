"""Recognize a dialogue in texts that have no declared speakers."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from avtts.errors import AvttsWarning
from avtts.text.markup.given_names import find_given_name_gender
from avtts.text.markup.line_breaks import find_line_number
from avtts.text.markup.speaker_names import fold_speaker_name
from avtts.text.markup.ssml import is_ssml
from avtts.text.markup.turns import iter_possible_labels

#: Only the start of each text is examined, so that a long one costs no more than a short one.
_MAX_EXAMINED_CHARACTERS = 20_000


class Dialogue(NamedTuple):
    names: tuple[str, ...]  #: at least two, in the order of their first turns
    text_index: int  #: of the text with the first turn
    line: int  #: of that turn in its text, from 1


def detect_dialogue(texts: Iterable[str]) -> Dialogue | None:
    """Return the dialogue in `texts`, the texts of consecutive scenes, or None.

    A dialogue has the labels of two given names, or two labels in one text, of which one repeats.
    A label that only recurs in other texts is a heading, such as that of a forecast's wind.
    """
    first_turns: dict[str, tuple[str, int, int]] = {}
    for index, whole_text in enumerate(texts):
        text = whole_text[:_MAX_EXAMINED_CHARACTERS]
        labels = [] if is_ssml(text) else list(iter_possible_labels(text))
        keys = [fold_speaker_name(label.name) for label in labels if not label.has_bullet]
        is_alternating = 1 < len(set(keys)) < len(keys)
        for name, offset, has_bullet in labels:
            is_turn = (is_alternating and not has_bullet) or find_given_name_gender(name)
            if is_turn and (key := fold_speaker_name(name)) not in first_turns:
                first_turns[key] = (name, index, find_line_number(text, offset))
    if len(first_turns) < 2:
        return None
    _, index, line = next(iter(first_turns.values()))
    return Dialogue(tuple(name for name, _, _ in first_turns.values()), index, line)


def warn_about_dialogue(texts: Iterable[str]) -> None:
    """Warn that the names are spoken, if `texts` are a dialogue."""
    if dialogue := detect_dialogue(texts):
        warning = AvttsWarning(
            "one voice reads this dialogue, with the names {name} and {other_name}; to give each "
            "a voice, put the text in a project file, and list the names under `speakers:`",
            code="dialogue_in_plain_text",
            name=dialogue.names[0],
            other_name=dialogue.names[1],
        )
        warnings.warn(warning, stacklevel=2)
