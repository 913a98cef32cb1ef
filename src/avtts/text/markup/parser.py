"""Select the parser for a text, and apply it to each speaker's turn."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.sentence import Break
from avtts.errors import InputError, create_line_error
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.markup.inline_tags import parse_tagged_text, validate_tags
from avtts.text.markup.line_breaks import find_line_number
from avtts.text.markup.markdown import (
    has_markdown,
    parse_markdown,
    split_events_by_line,
    validate_markdown,
)
from avtts.text.markup.ssml import is_ssml, iter_ssml_runs, parse_ssml, validate_ssml
from avtts.text.markup.turns import Turn, split_turns, validate_labels

_LIST_MARKER = re.compile(r"\s*+(?:[•●○▪■◦‣]\s*|(?P<dash>[-–—])\s++(?!\d))")
_WORD_CHARACTER = re.compile(r"[^\W_]")


def parse_markup(
    text: str, emotion: Emotion, speakers: Mapping[str, Emotion]
) -> Iterator[TextRun | Boundary]:
    """Yield the events of `text`. Each turn starts in the emotion that `speakers` maps it to."""
    if is_ssml(text):
        yield from parse_ssml(text, emotion, speakers)
        return
    validate_labels(text, speakers)
    first_turn, *turns = split_turns(text, speakers)
    yield from _parse_turn(first_turn, emotion)
    for turn in turns:
        yield Boundary(Break.SENTENCE)
        with _locate_errors(text, turn):
            for event in _parse_turn(turn, speakers[turn.speaker]):
                yield _assign_run(event, turn) if isinstance(event, TextRun) else event


def parse_markup_lines(
    text: str, speakers: Collection[str]
) -> Iterable[Iterable[TextRun | Boundary]]:
    """Return the events of each line of `text`. An SSML document counts as one line."""
    events = parse_markup(text, NEUTRAL, dict.fromkeys(speakers, NEUTRAL))
    if is_ssml(text):
        return [events]
    if speakers or has_markdown(text):
        return split_events_by_line(text, events)
    validate_tags(text)  # an error in a line that is parsed alone would lack its number
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    return (parse_tagged_text(line, NEUTRAL) for line in lines)


def validate_markup(text: str, speakers: Collection[str]) -> None:
    """Raise the `InputError` that `parse_markup` would raise, without any warning."""
    if is_ssml(text):
        validate_ssml(text, dict.fromkeys(speakers, NEUTRAL))
        return
    validate_labels(text, speakers)
    for turn in split_turns(text, speakers):
        with _locate_errors(text, turn):
            (validate_markdown if has_markdown(turn.text) else validate_tags)(turn.text)


def list_speakers(text: str, speakers: Collection[str]) -> list[str]:
    """Return the distinct names of the `speakers` who have a turn in `text`, in order.

    The empty name stands for the words outside every turn. Only invalid SSML raises `InputError`.
    """
    if is_ssml(text):
        runs = iter_ssml_runs(text, dict.fromkeys(speakers, NEUTRAL))
        names = [run.style.speaker for run in runs if _has_words(run)]
    else:
        first_turn, *turns = split_turns(text, speakers)
        names = [""] * _has_untagged_words(first_turn.text) + [turn.speaker for turn in turns]
    return list(dict.fromkeys(names))


def has_words(text: str, speakers: Collection[str]) -> bool:
    """Return whether `text` has a letter or a digit outside its tags and its speakers' labels."""
    if is_ssml(text):
        return bool(list_speakers(text, speakers))
    return any(_has_untagged_words(turn.text) for turn in split_turns(text, speakers))


def _has_words(event: TextRun | Boundary) -> bool:
    return isinstance(event, TextRun) and bool(event.phonemes or _WORD_CHARACTER.search(event.text))


def _has_untagged_words(text: str) -> bool:
    try:
        return any(map(_has_words, parse_tagged_text(text, NEUTRAL)))
    except InputError:
        return True  # `validate_markup` reports the tag


def _parse_turn(turn: Turn, emotion: Emotion) -> Iterator[TextRun | Boundary]:
    parse = parse_markdown if has_markdown(turn.text) else parse_tagged_text
    return _hide_list_markers(parse(turn.text, emotion))


def _hide_list_markers(events: Iterable[TextRun | Boundary]) -> Iterator[TextRun | Boundary]:
    """Yield `events`, with no display text for a bullet that starts a sentence.

    A caption would otherwise attach it to the preceding word, as it does any punctuation. A dash
    that starts the text marks speech, and stays.
    """
    is_item_start = True
    for event in events:
        if isinstance(event, Boundary):
            is_item_start = is_item_start or event.strength >= Break.SENTENCE
        elif event.text.strip():
            is_source_text = event.display_text is None and not event.phonemes
            marker = _LIST_MARKER.match(event.text) if is_item_start and is_source_text else None
            is_item_start = event.text.rstrip().endswith(tuple(".!?؟"))
            if marker and (event.span[0] or not marker["dash"]):
                start, end = event.span
                middle = start + marker.end()
                yield replace(event, text=marker[0], span=(start, middle), display_text="")
                yield replace(event, text=event.text[marker.end() :], span=(middle, end))
                continue
        yield event


def _assign_run(run: TextRun, turn: Turn) -> TextRun:
    """Return `run` with the speaker of `turn`, and with a span that indexes the whole text."""
    span = (run.span[0] + turn.offset, run.span[1] + turn.offset)
    return replace(run, span=span, style=replace(run.style, speaker=turn.speaker))


@contextlib.contextmanager
def _locate_errors(text: str, turn: Turn) -> Iterator[None]:
    """Convert the line number of an error in `turn` to that in the whole `text`."""
    try:
        yield
    except InputError as error:
        if not isinstance(line := error.params.get("line"), int):
            raise
        raise create_line_error(
            line + find_line_number(text, turn.offset) - 1, error.params["cause"]
        ) from error
