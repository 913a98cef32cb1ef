"""Parse plain text with inline tags: `[joy]`, `[pause 500ms]`, `*emphasis*`, `[word /phonemes/]`.

Brackets and asterisks that are not tags remain in the text. Line ends and tabs are classified here
too, because they have no meaning in SSML.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from avtts.core.emotions import Emotion, find_emotion
from avtts.core.sentence import Break, SpeakingStyle
from avtts.errors import InputError, create_line_error
from avtts.text.arabic.orthography import strip_diacritics
from avtts.text.g2p.notation import parse_phonemes
from avtts.text.markup.events import DEFAULT_PAUSE_SECONDS, Boundary, TextRun, parse_pause
from avtts.text.markup.line_breaks import (
    LINE_END,
    classify_line_end,
    classify_tabs,
    find_line_number,
)
from avtts.text.markup.tag_suggestions import PAUSE_NAMES, find_setting_equivalent, suggest_tag

_TAG = re.compile(r"\[(?P<tag>[^\[\]\n]{1,300})\]")
#: A word after a bracket that its line does not close.
_UNCLOSED_TAG = r"\[(?P<unclosed>[^\W\d]{2,20}+)(?![^\[\]\n]{0,300}+\])"
#: An SSML tag with attributes, or an empty or closing one. A bare `<break>` may be prose.
_SSML_ELEMENTS = r"(?:speak|break|prosody|emphasis|say-as|phoneme|voice|(?:mstts|amazon):[\w-]+)"
_ANY_TAG = re.compile(
    rf"{_TAG.pattern}|{_UNCLOSED_TAG}|(?P<ssml></{_SSML_ELEMENTS}>"
    rf"|<(?:{_SSML_ELEMENTS}|sub)(?:\s+[\w:-]+\s*=[^<>]{{0,300}}|\s*/)>)"
)
_MARKUP = re.compile(
    rf"{_ANY_TAG.pattern}|(?P<asterisks>\*+)|(?P<line_ends>(?:{LINE_END.pattern})\s*)"
    r"|(?<=\S)(?P<tabs>\t+)(?=\S)"
    r"|\x1b\[[0-9;]{0,20}m"  # an ANSI color code, in piped text
)
_PAUSE = re.compile(rf"(?:{'|'.join(PAUSE_NAMES)})\s*[:=]?\s*(?P<time>[-.\d].*)?", re.I)
_SLIDE = re.compile(r"(?:slide|سلايد|(?:ال)?شريح[ةه])\s*(?:[:=#]|رقم)?\s*\d+", re.I)
_PRONUNCIATION = re.compile(
    r"(?P<word>[^/]*[^/\s])\s+/(?P<phonemes>[^/\u0621-\u064a\d]+(?:/[^/]+)*)/"
)
_EMOTION_PART = re.compile(r"(?P<name>[^:]+)(?::\s*-?[\d.,٫]+%?\s*)?")
#: Emphasis closes within a few lines, at an asterisk that follows a word.
_CLOSING_ASTERISK = re.compile(r"[^\s*](?:[^*]{0,500}?[^\s*])?\*")

type _Event = TextRun | Boundary | SpeakingStyle
#: Maps an offset in the parsed text to the line number that an error reports.
type LineLocator = Callable[[int], int]


def parse_tagged_text(
    text: str, emotion: Emotion, locate_line: LineLocator | None = None
) -> Iterator[TextRun | Boundary]:
    """Yield the text runs and boundaries of `text`, starting in `emotion`.

    The last event is always a text run. An invalid tag raises `InputError` with its line number,
    which `locate_line` supplies if `text` is an excerpt.
    """
    style = SpeakingStyle(emotion)
    start = 0
    for match in _MARKUP.finditer(text):
        event: _Event | None
        if match["tag"] or match["unclosed"] or match["ssml"]:
            event = _parse_located_tag(match, style, locate_line)
        elif match["asterisks"]:
            event = _parse_asterisks(match, style)
        elif match["line_ends"]:
            event = Boundary(classify_line_end(text, *match.span()))
        elif match["tabs"]:
            event = Boundary(classify_tabs(text, *match.span()))
        else:
            event = Boundary(Break.NONE)
        if event is None:
            continue
        yield TextRun(text[start : match.start()], (start, match.start()), style)
        start = match.end()
        if isinstance(event, SpeakingStyle):
            style = event
        else:
            yield event
        if not match["asterisks"]:
            yield Boundary(Break.NONE)  # a tag separates words; an asterisk may be inside one
    yield TextRun(text[start:], (start, len(text)), style)


def validate_tags(text: str, locate_line: LineLocator | None = None) -> None:
    """Raise the `InputError` that `parse_tagged_text` would raise for the same arguments."""
    validated = set()
    for match in _ANY_TAG.finditer(text):
        if match[0] not in validated:
            validated.add(match[0])
            _parse_located_tag(match, SpeakingStyle(), locate_line)


def _parse_located_tag(
    match: re.Match[str], style: SpeakingStyle, locate_line: LineLocator | None
) -> _Event | None:
    try:
        return _parse_tag(match, style)
    except InputError as error:
        line = (locate_line or partial(find_line_number, match.string))(match.start())
        raise create_line_error(line, error) from error


def _parse_tag(match: re.Match[str], style: SpeakingStyle) -> _Event | None:
    """Return the event for the bracketed `match`, or None if it is prose."""
    if match["ssml"]:
        raise InputError(
            "{tag} is SSML; start the text with <speak> and end it with </speak>",
            code="ssml_tag_outside_document",
            tag=match[0],
        )
    if name := match["unclosed"]:
        if name.lower() in PAUSE_NAMES or find_emotion(name):
            raise InputError(
                "the tag [{name} is not closed; write [{name}]", code="unclosed_tag", name=name
            )
        return None
    # Editors insert bidirectional control characters around Latin letters in Arabic text.
    content = "".join(char for char in match["tag"] if unicodedata.category(char) != "Cf").strip()
    if pause := _PAUSE.fullmatch(strip_diacritics(content)):
        seconds = parse_pause(pause["time"]) if pause["time"] else DEFAULT_PAUSE_SECONDS
        return Boundary(Break.COMMA, seconds)
    if _SLIDE.fullmatch(strip_diacritics(content)):
        raise InputError(
            "{tag} selects a slide, but there are no slides; give a PDF with --slides, "
            "or in a project, start a scene with `media`",
            code="slide_tag_without_slides",
            tag=f"[{content}]",
        )
    if pronunciation := _PRONUNCIATION.fullmatch(content):
        word = pronunciation["word"]
        start = match.start("tag") + max(match["tag"].find(word), 0)
        phonemes = parse_phonemes(pronunciation["phonemes"], source=match[0])
        return TextRun(word, (start, start + len(word)), style, phonemes)
    parts = [_EMOTION_PART.fullmatch(part) for part in content.split("+")]
    # `find_emotion` ignores punctuation, but a closing tag such as [/joy] must not start joy.
    if not content.startswith("/") and all(
        part and re.search(r"[^\W\d]", part[0]) and find_emotion(part["name"]) for part in parts
    ):
        return replace(style, emotion=Emotion.parse(content))
    _reject_near_tag(content)
    return None


def _reject_near_tag(content: str) -> None:
    """Raise `InputError` if `content`, the text in brackets, is nearly a tag."""
    if suggestion := suggest_tag(content):
        is_closing_tag = content.startswith("/") and find_emotion(content)
        raise InputError(
            "{tag} is not a tag; write {suggestion}, or use parentheses to have it spoken",
            code="misspelled_tag",
            tag=f"[{content}]",
            suggestion="[neutral]" if is_closing_tag else suggestion,
        )
    if equivalent := find_setting_equivalent(content):
        raise InputError(
            "{tag} is not a tag; use {suggestion} instead, or parentheses to have it spoken",
            code="unsupported_tag",
            tag=f"[{content}]",
            suggestion=equivalent,
        )


def _parse_asterisks(match: re.Match[str], style: SpeakingStyle) -> SpeakingStyle | None:
    """Return the style after the asterisks in `match`, or None if they are not emphasis."""
    text, (start, end) = match.string, match.span()
    if style.emphasis:
        return replace(style, emphasis=0.0)
    is_product = text[start - 1 : start].isdigit() and text[end : end + 1].isdigit()
    if is_product or not _CLOSING_ASTERISK.match(text, end):
        return None
    return replace(style, emphasis=1.0 if end - start == 1 else 1.5)
