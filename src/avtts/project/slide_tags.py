"""Splitting a text at its `[slide N]` tags, into texts that can each be read alone."""

import difflib
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import avtts.text
from avtts.core.emotions import Emotion
from avtts.core.value_parsing import fold_name
from avtts.errors import AvttsWarning, InputError, create_line_error
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.markup.line_breaks import find_line_number
from avtts.text.markup.parser import parse_markup
from avtts.text.markup.ssml import is_ssml

#: As `fold_name` returns them.
_TAG_NAMES = ("slide", "slideno", "slidenumber", "شريحه", "شريحهرقم", "سلايد", "سلايدرقم")
_MIN_NAME_SIMILARITY = 0.8
#: Text in brackets that is neither escaped nor a Markdown link, or a bracket that is not closed.
_BRACKETS = re.compile(
    r"(?<!\\)[\[［](?P<content>[^\[\]［］\r\n]{1,100}+)(?P<closer>[\]］])?+(?!\([#/A-Za-z])"
)
_NUMBERED_NAME = re.compile(r"(?P<before>\D*)(?P<number>\d{1,9})(?P<after>\D*)")
_WORD = re.compile(r"[^\W\d_][^\s\d:=#_-]*")
_WORD_CHARACTER = re.compile(r"[^\W_]")
#: Markdown that opens a line before a tag, such as the mark of a heading, and belongs to its slide.
_LINE_PREFIX = re.compile(r"(?<![^\r\n])[ \t#>*_+\ufeff\u200e\u200f\u061c-]*\Z")
_MAX_PREFIX_CHARACTERS = 20
#: What remains of a line that had only a tag and Markdown, as in `**[slide 2]**`.
_EMPTY_LINE = re.compile(r"\A[ \t#>*_+:\ufeff\u200e\u200f\u061c-]*+(?![^\r\n])")
#: Differs from every emotion that a tag can set, including neutral.
_UNSET_EMOTION = Emotion((("", 1.0),))


@dataclass(frozen=True)
class Narration:
    """What is said over one slide."""

    text: str  #: empty if it has no words
    pause_seconds: float | None = None  #: the total of the pause tags in a text without words


@dataclass(frozen=True)
class SlideSection:
    slide_number: int
    tag_offset: int | None  #: in the whole text; None for the text before the first tag
    narration: Narration


def split_at_slide_tags(text: str) -> list[SlideSection]:
    """Return the sections of `text` in order. Words before the first tag are over slide 1.

    The emotion tag in force at a slide tag is repeated at the start of its section. A tag in text
    that is not spoken, such as a Markdown comment, has no effect.

    Raises:
        InputError: Any tag is invalid. The message has its line in `text`.
    """
    tags = _find_spoken_tags(text)
    starts = [_find_section_start(text, tag.start()) for tag, _ in tags]
    opening = create_narration(text[: starts[0]] if tags else text)
    sections = [SlideSection(1, None, opening)] if opening.text else []
    for (tag, emotion), start, end in zip(tags, starts, [*starts[1:], len(text)], strict=False):
        with locate_offset_errors(text, tag.start()):
            slide_number = _parse_slide_number(tag)
            body = text[start : tag.start()] + text[tag.end() : end].lstrip(" \t:")
            body = _EMPTY_LINE.sub("", body).strip()
            narration = create_narration(
                body if emotion == _UNSET_EMOTION else f"[{emotion}]\n\n{body}"
            )
        sections.append(SlideSection(slide_number, tag.start(), narration))
    return sections


def create_narration(text: str) -> Narration:
    """Return the narration of `text`, or raise `InputError` if it has an invalid tag."""
    avtts.text.check(text)
    events = _parse_events(text)
    if any(isinstance(run, TextRun) and _WORD_CHARACTER.search(run.text) for run in events):
        return Narration(text.strip())
    seconds = sum(event.seconds or 0 for event in events if isinstance(event, Boundary))
    return Narration("", seconds or None)


def find_slide_tags(text: str) -> list[re.Match[str]]:
    """Return the brackets in `text` that are meant as slide tags, whether or not they are valid."""
    return [match for match in _BRACKETS.finditer(text) if _is_slide_tag(match["content"])]


@contextmanager
def locate_offset_errors(text: str, offset: int) -> Iterator[None]:
    """Prefix an `InputError` with the number of the line of `text` that contains `offset`."""
    try:
        yield
    except InputError as error:
        line = find_line_number(text, offset)
        if error.code == "error_at_line" and isinstance(relative_line := error.params["line"], int):
            line += relative_line - 1
        cause = error.params["cause"] if error.code == "error_at_line" else error
        raise create_line_error(line, cause) from error


def _is_slide_tag(content: str) -> bool:
    if not (word := _WORD.search(content)) or "/" in content:  # a slash marks a pronunciation
        return False
    name = fold_name(word[0])
    if name in _TAG_NAMES:
        return True
    return bool(_NUMBERED_NAME.fullmatch(content)) and bool(
        difflib.get_close_matches(name, _TAG_NAMES, 1, _MIN_NAME_SIMILARITY)
    )


def _parse_slide_number(tag: re.Match[str]) -> int:
    match = _NUMBERED_NAME.fullmatch(tag["content"])
    if match and tag["closer"] and fold_name(match["before"] + match["after"]) in _TAG_NAMES:
        return int(match["number"])
    raise InputError(
        "{tag} is not a slide tag; write one number, as in [slide 3] or [شريحة 3], "
        "or use parentheses to have it spoken",
        code="invalid_slide_tag",
        tag=tag[0],
    )


def _find_spoken_tags(text: str) -> list[tuple[re.Match[str], Emotion]]:
    """Return each slide tag in the spoken part of `text`, with the emotion in force there.

    The whole text is parsed with each tag replaced by a word of the same length.
    """
    tags, characters = find_slide_tags(text), list(text)
    if tags and is_ssml(text):
        with locate_offset_errors(text, tags[0].start()):
            raise InputError(
                "{tag} cannot divide an SSML document; use plain text with tags, "
                "or a project with a scene for each slide",
                code="slide_tag_in_ssml",
                tag=tags[0][0],
            )
    for tag in tags:
        characters[tag.start() : tag.end()] = "س" * len(tag[0])
    avtts.text.check(masked_text := "".join(characters))
    runs = [event for event in _parse_events(masked_text) if isinstance(event, TextRun)]
    spoken_tags = []
    for tag in tags:
        index = bisect_right(runs, tag.start(), key=lambda run: run.span[0]) - 1
        if index >= 0 and tag.start() < runs[index].span[1]:
            spoken_tags.append((tag, runs[index].style.emotion))
    return spoken_tags


def _find_section_start(text: str, tag_offset: int) -> int:
    prefix = _LINE_PREFIX.search(text, max(tag_offset - _MAX_PREFIX_CHARACTERS, 0), tag_offset)
    return prefix.start() if prefix else tag_offset


def _parse_events(text: str) -> list[TextRun | Boundary]:
    """Parse `text`. Its warnings are left for synthesis to report."""
    with warnings.catch_warnings(action="ignore", category=AvttsWarning):
        return list(parse_markup(text, _UNSET_EMOTION, {}))
