"""The SSML parser. It uses expat, so that every word keeps its offsets in the source text.

A document that declares entities is rejected, and no external resource is ever fetched. An
unsupported element is listed in a warning, and its text is spoken as if it were absent.
"""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from xml.parsers import expat

from avtts.core.emotions import NEUTRAL, Emotion
from avtts.core.sentence import Break, SpeakingStyle
from avtts.errors import InputError
from avtts.text.arabic.orthography import DIACRITICS, strip_diacritics
from avtts.text.g2p.notation import phonemes_to_arabic
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.markup.speaker_names import SpeakerNames
from avtts.text.markup.ssml_values import AttributeParser, Attributes, detect_dialect
from avtts.text.markup.ssml_word_boundaries import Tag, insert_word_boundaries

_DOCUMENT_START = re.compile(
    r"[\s\ufeff\u200e\u200f]*+"
    r"(?=<\?xml|(?><!--.*?-->\s*)*+<(?:!DOCTYPE\s+speak|(?:\w+:)?speak[\s>/]))",
    re.DOTALL,
)
_CHARACTER_REFERENCE = re.compile(r"&#?\w+;")
#: A word without the punctuation around it, or any single character.
_WORD_OR_CHARACTER = re.compile(rf"\w(?:\S*[\w{DIACRITICS}])?|.", re.DOTALL)
_CONTENT_OR_WHITESPACE = re.compile(r"\S(?:.*\S)?|\s+", re.DOTALL)
#: A chunk extends to the next whitespace, so that no number or word is split between two chunks.
_INPUT_CHUNK = re.compile(rb".{1,16384}\S*", re.DOTALL)
_BLOCK_BREAKS = {"p": Break.PARAGRAPH, "s": Break.SENTENCE}
_NO_EFFECT_ELEMENTS = frozenset({"speak", "lang", "w", "token", "mark", "bookmark"})
_UNSPOKEN_ELEMENTS = frozenset({"desc", "meta", "metadata"})
_MAX_NESTING_DEPTH = 100


def is_ssml(text: str) -> bool:
    """Return whether `text` starts with an XML declaration or, after any comments, `<speak>`."""
    return _DOCUMENT_START.match(text) is not None


def parse_ssml(
    text: str, emotion: Emotion, speakers: Mapping[str, Emotion]
) -> Iterator[TextRun | Boundary]:
    """Yield the text runs and boundaries of the SSML document `text`, starting in `emotion`.

    A `voice` element selects one of `speakers`, and has no effect if there are none.
    """
    parser = _SsmlParser(text, emotion, speakers)
    yield from insert_word_boundaries(parser.iter_events())
    parser.attribute_parser.emit_warnings()


def validate_ssml(text: str, speakers: Mapping[str, Emotion]) -> None:
    """Raise the `InputError` that `parse_ssml` would raise for `text`, without any warning."""
    deque(_SsmlParser(text, NEUTRAL, speakers).iter_events(), maxlen=0)


def iter_ssml_runs(text: str, speakers: Mapping[str, Emotion]) -> Iterator[TextRun]:
    """Yield the text runs of the SSML document `text`, without any warning."""
    events = _SsmlParser(text, NEUTRAL, speakers).iter_events()
    return (event for event in events if isinstance(event, TextRun))


def list_ssml_voices(text: str) -> list[str]:
    """Return the distinct keys of the `voice` elements in `text`: `name`, or else `gender`.

    The list is empty if `text` is not SSML. Raises `InputError` if it is invalid SSML.
    """
    if not is_ssml(text):
        return []
    parser = _SsmlParser(text, NEUTRAL, {})
    deque(parser.iter_events(), maxlen=0)
    return list(parser.voice_keys)


@dataclass(frozen=True, slots=True)
class _ElementState:
    """The settings that an open element applies to its content."""

    style: SpeakingStyle
    say_as: str = ""
    is_spoken: bool = True
    substitute: TextRun | None = None  #: what `sub` or `phoneme` speaks instead of its content


class _SsmlParser:
    """Converts expat's callbacks for one document to a stream of events."""

    def __init__(self, text: str, emotion: Emotion, speakers: Mapping[str, Emotion]) -> None:
        start = _DOCUMENT_START.match(text)
        self.attribute_parser = AttributeParser(detect_dialect(text))
        self.voice_keys: dict[str, None] = {}  # an ordered set
        self._speakers, self._speaker_names = speakers, SpeakerNames(speakers)
        self._text = text
        self._character_offset = start.end() if start else 0  # in `_text`
        self._byte_offset = 0  # the same position in `_data`
        self._skipped_line_count = text.count("\n", 0, self._character_offset)
        self._data = text[self._character_offset :].encode(errors="replace")
        self._stack = [_ElementState(SpeakingStyle(emotion))]
        self._pending_runs: list[TextRun] = []  # the character data since the last tag
        self._substituted_runs: list[TextRun] = []  # the content of the open `sub` or `phoneme`
        self._events: list[TextRun | Boundary | Tag] = []
        self._expat = expat.ParserCreate("utf-8")
        self._expat.StartElementHandler = self._handle_start_tag
        self._expat.EndElementHandler = self._handle_end_tag
        self._expat.CharacterDataHandler = self._handle_character_data
        self._expat.EntityDeclHandler = self._expat.SkippedEntityHandler = self._reject_entity

    def iter_events(self) -> Iterator[TextRun | Boundary | Tag]:
        """Parse the document one chunk at a time, and yield the events of each chunk."""
        for chunk in _INPUT_CHUNK.finditer(self._data):
            try:
                self._parse_chunk(chunk[0], is_final=chunk.end() == len(self._data))
            except InputError as error:
                raise InputError(
                    "SSML line {line}: {cause}",
                    code="error_at_ssml_line",
                    line=self._expat.CurrentLineNumber + self._skipped_line_count,
                    cause=error,
                ) from error
            self._flush_text()
            yield from self._events
            self._events.clear()

    def _parse_chunk(self, chunk: bytes, *, is_final: bool) -> None:
        try:
            self._expat.Parse(chunk, is_final)
        except expat.ExpatError as error:
            raise InputError(
                "{reason}; close every tag, and write & as &amp; and < as &lt;",
                code="ssml_not_well_formed",
                reason=expat.ErrorString(error.code),
            ) from error

    def _get_offset(self) -> int:
        """Return expat's position as a character offset in the source text."""
        byte_offset = self._expat.CurrentByteIndex
        self._character_offset += len(self._data[self._byte_offset : byte_offset].decode())
        self._byte_offset = byte_offset
        return self._character_offset

    def _reject_entity(self, name: str, *_: object) -> None:
        raise InputError(
            "entities such as &{name}; are not allowed; write the text out",
            code="ssml_entity_not_allowed",
            name=name,
        )

    def _handle_start_tag(self, qualified_name: str, attributes: Attributes) -> None:
        name = qualified_name.rpartition(":")[2]
        if len(self._stack) == 1 and name != "speak":
            raise InputError(
                "the root element is <{name}>, so this XML is not SSML; put the text in <speak>",
                code="ssml_wrong_root",
                name=qualified_name,
            )
        if len(self._stack) > _MAX_NESTING_DEPTH:
            raise InputError(
                "elements are nested over {max_depth} deep; close the earlier ones",
                code="ssml_nested_too_deep",
                max_depth=_MAX_NESTING_DEPTH,
            )
        self._flush_text()
        self._events.append(Tag(name, is_end=False))
        state = self._stack[-1]
        if state.is_spoken:
            state = self._apply_element(qualified_name, attributes, state)
        self._stack.append(state)

    def _apply_element(
        self, qualified_name: str, attributes: Attributes, state: _ElementState
    ) -> _ElementState:
        """Emit an element's opening boundary, if any, and return the state inside the element."""
        parser = self.attribute_parser
        match name := qualified_name.rpartition(":")[2]:
            case "p" | "s":
                self._events.append(Boundary(_BLOCK_BREAKS[name]))
            case "break":
                self._events.append(parser.parse_break(attributes))
            case "voice":
                return replace(state, style=self._apply_voice(attributes, state.style))
            case "emphasis":
                return replace(state, style=parser.apply_emphasis(attributes, state.style))
            case "prosody":
                return replace(state, style=parser.apply_prosody(attributes, state.style))
            case "express-as":
                return replace(state, style=parser.apply_express_as(attributes, state.style))
            case "say-as":
                return replace(state, say_as=parser.parse_say_as(attributes))
            case "sub" | "phoneme":
                substitute = state.substitute or self._parse_substitute(name, attributes, state)
                return replace(state, substitute=substitute)
            case _ if name in _UNSPOKEN_ELEMENTS:
                return replace(state, is_spoken=False)
            case _ if name not in _NO_EFFECT_ELEMENTS:
                parser.record_unsupported(f"<{qualified_name}>")
        return state

    def _apply_voice(self, attributes: Attributes, style: SpeakingStyle) -> SpeakingStyle:
        """Return `style` with the speaker that a `voice` element selects, and its emotion."""
        key = attributes.get("name", "").strip() or attributes.get("gender", "").strip()
        if key:
            self.voice_keys.setdefault(key)
        if not (key and self._speakers):
            return style
        speaker = self._speaker_names.get_name(key)
        self._events.append(Boundary(Break.SENTENCE))
        return replace(style, speaker=speaker, emotion=self._speakers[speaker])

    def _parse_substitute(
        self, name: str, attributes: Attributes, state: _ElementState
    ) -> TextRun | None:
        """Return the run that a `sub` or `phoneme` speaks, or None for an unsupported alphabet.

        Its span and display text apply only if the element turns out to be empty.
        """
        required_attribute = "alias" if name == "sub" else "ph"
        if required_attribute not in attributes:
            raise InputError(
                '<{element}> has no {attribute}; add {attribute}="..."',
                code="ssml_missing_attribute",
                element=name,
                attribute=required_attribute,
            )
        offset = self._get_offset()
        span = (offset, offset + 1)
        if name == "sub":
            return TextRun(attributes["alias"], span, state.style, display_text=attributes["alias"])
        phonemes = self.attribute_parser.parse_phoneme(attributes)
        spelling = strip_diacritics(" ".join(map(phonemes_to_arabic, phonemes)))
        return TextRun("", span, state.style, phonemes, display_text=spelling) if phonemes else None

    def _handle_end_tag(self, qualified_name: str) -> None:
        name = qualified_name.rpartition(":")[2]
        self._flush_text()
        state = self._stack.pop()
        if (substitute := state.substitute) and not self._stack[-1].substitute:
            runs, self._substituted_runs = self._substituted_runs, []
            if content := " ".join("".join(run.text for run in runs).split()):
                span = (runs[0].span[0], runs[-1].span[1])
                substitute = replace(substitute, span=span, display_text=content)
            self._events += [substitute, Boundary(Break.NONE)]
        if state.is_spoken and name in _BLOCK_BREAKS:
            self._events.append(Boundary(_BLOCK_BREAKS[name]))
        if state.style.speaker != self._stack[-1].style.speaker:
            self._events.append(Boundary(Break.SENTENCE))
        self._events.append(Tag(name, is_end=True))

    def _handle_character_data(self, text: str) -> None:
        state, start = self._stack[-1], self._get_offset()
        run = TextRun(text, (start, start + len(text)), state.style, say_as=state.say_as)
        if len(text) == 1 and (reference := _CHARACTER_REFERENCE.match(self._text, start)):
            run = replace(run, span=reference.span(), display_text=text)
        if state.is_spoken:
            self._pending_runs.append(run)

    def _flush_text(self) -> None:
        runs, self._pending_runs = self._pending_runs, []
        if self._stack[-1].substitute:
            self._substituted_runs += runs
        elif any(run.display_text for run in runs):
            self._events += _regroup_by_word(runs)
        else:
            self._events += runs


def _regroup_by_word(runs: list[TextRun]) -> Iterator[TextRun]:
    """Yield consecutive `runs` again, so that no word or `say-as` content spans two of them.

    Expat reports each character reference separately, which would split `&#1634;&#1637;` into
    two numbers.
    """
    character_spans = [
        run.span if run.display_text else (offset, offset + 1)
        for run in runs
        for offset in range(run.span[0], run.span[0] + len(run.text))
    ]
    pattern = _CONTENT_OR_WHITESPACE if runs[0].say_as else _WORD_OR_CHARACTER
    for match in pattern.finditer("".join(run.text for run in runs)):
        start, end = character_spans[match.start()][0], character_spans[match.end() - 1][1]
        is_literal = end - start == len(match[0])
        yield replace(
            runs[0], text=match[0], span=(start, end), display_text=None if is_literal else match[0]
        )
