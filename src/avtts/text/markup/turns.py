"""Split plain text or Markdown into speakers' turns, at the lines that start with `name:`."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from avtts.core.value_parsing import strip_invisible
from avtts.errors import InputError, create_line_error
from avtts.text.arabic.orthography import build_word_set, match_word
from avtts.text.markup.line_breaks import LINE_END, find_line_number
from avtts.text.markup.speaker_names import MAX_NAME_CHARACTERS, SpeakerNames, fold_speaker_name
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.lexicon import WordClass

_NEWLINES = "\n\r\v\f\x85\u2028\u2029"
_BIDI_CONTROLS = "\ufeff\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069"
_COLONS = ":\uff1a\ufe55"
_BLANKS = rf"(?:[^\S{_NEWLINES}]|[{_BIDI_CONTROLS}])*+"
#: A colon inside a time, a ratio or a URL does not end a label.
_COLON = rf"(?!(?<=\d):\d|://)[{_COLONS}]"
#: A tag may contain a colon.
_LABEL_PART = rf"\[[^\[\]{_NEWLINES}]{{1,40}}+\]|[^{_COLONS}{_NEWLINES}]"
_LABEL = re.compile(
    rf"""(?<![^{_NEWLINES}]){_BLANKS}
    (?P<bullet>(?:[-–—•●▪◦>\#]++|[*+](?=\s)|\d{{1,3}}[-.)](?=\s)){_BLANKS})?+
    (?P<opener>\*{{1,3}}|_{{1,3}})?+
    (?P<label>(?:{_LABEL_PART}){{1,{3 * MAX_NAME_CHARACTERS}}}+)
    {_COLON}(?P<closer>{_BLANKS}(?P=opener))?{_BLANKS}""",
    re.VERBOSE,
)
_INLINE_LABEL = re.compile(
    rf"[.!?؟…][ \t]++(?P<label>[^.!?؟{_COLONS}{_NEWLINES}]{{1,{MAX_NAME_CHARACTERS}}}+){_COLON}"
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_ANNOTATION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")
_LEADING_SPACE = re.compile(rf"[\s{_BIDI_CONTROLS}]*")
_NAME_END = re.compile(rf"[\s*_{_BIDI_CONTROLS}]+\Z")
_NUMBER_START = re.compile(r"[-+−]?\d")
#: Words that introduce a quotation or a remark, so that a label that starts with one is prose.
_PROSE_WORDS = build_word_set(
    "قال قالت قالوا قلت قلنا يقول تقول نقول أقول قائلا قائلة أضاف أضافت تابع تابعت أوضح أوضحت "
    "أكد أكدت سأل سألت أجاب أجابت رد ردت كتب كتبت قوله أولا ثانيا ثالثا رابعا خامسا سادسا "
    "سابعا ثامنا تاسعا عاشرا أخيرا ختاما الآن مثلا مثال أمثلة ملاحظة ملحوظة تنبيه تحذير تذكير "
    "تذكر عاجل سؤال السؤال جواب الجواب الإجابة الحل الخلاصة النتيجة السبب المصدر تعريف التعريف "
    "القاعدة تمرين باختصار اليوم غدا"
)
_PROSE_CLASSES = frozenset({WordClass.VERB, WordClass.PARTICLE})
_MAX_LABEL_WORDS = 2


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker says, without the label."""

    speaker: str  #: a declared name, or empty for the text before the first label
    text: str
    offset: int  #: of `text` in the source


@dataclass(frozen=True, slots=True)
class TurnLabel:
    """The label that starts a turn. Its spans index the source."""

    speaker: str  #: the declared name
    span: tuple[int, int]  #: with any bullet and emphasis, the colon and the blanks after it
    name_span: tuple[int, int]
    opener: str  #: emphasis that opens before the name and closes later, so applies to the turn


class PossibleLabel(NamedTuple):
    """A label that would be the name of a speaker, if one were declared."""

    name: str
    offset: int  #: in the source
    has_bullet: bool


def iter_possible_labels(text: str) -> Iterator[PossibleLabel]:
    """Yield the labels of `text` that have the form of a name, and are not prose or data."""
    for match in _iter_labels(text):
        name = _strip_annotations(match["label"])
        if _has_name_form(name) and not _is_spoken_label(name, match):
            yield PossibleLabel(name, match.start(), bool(match["bullet"]))


def find_turn_labels(text: str, speakers: Collection[str]) -> list[TurnLabel]:
    """Return the labels of `speakers` in `text`, in order."""
    names, labels = SpeakerNames(speakers), []
    for match in _iter_labels(text) if speakers else ():
        if name := names.find_name(match["label"]):
            is_closed = match["closer"] or (match["opener"] or "") in match["label"]
            start = match.start("label")
            name_span = (start, start + len(_NAME_END.sub("", match["label"])))
            labels.append(
                TurnLabel(name, match.span(), name_span, "" if is_closed else match["opener"])
            )
    return labels


def strip_turn_label(text: str, speakers: Collection[str]) -> str:
    """Return `text` without the label of one of `speakers` that it starts with, if any."""
    first_turn, *turns = split_turns(text, speakers)
    if not turns or first_turn.text.strip():
        return text
    return turns[0].text + text[turns[0].offset + len(turns[0].text) :]


def split_turns(text: str, speakers: Collection[str]) -> list[Turn]:
    """Return the turns of `text`. The first has no speaker, and its text may be empty."""
    turns, speaker, opener, start = [], "", "", 0
    for label in find_turn_labels(text, speakers):
        turns.append(Turn(speaker, opener + text[start : label.span[0]], start - len(opener)))
        blanks = _LEADING_SPACE.match(text, label.span[1])
        speaker, opener = label.speaker, label.opener
        start = blanks.end() if blanks else label.span[1]
    return [*turns, Turn(speaker, opener + text[start:], start - len(opener))]


def validate_labels(text: str, speakers: Collection[str]) -> None:
    """Raise `InputError` if `text` has a label that is meant as a turn but would be spoken."""
    if not speakers:
        return
    for offset, error in _iter_label_errors(text, speakers):
        line = find_line_number(text, offset)
        raise create_line_error(line, error)


def _mask_comments(text: str) -> str:
    return _COMMENT.sub(lambda match: "." * len(match[0]), text)


def _iter_labels(text: str) -> Iterator[re.Match[str]]:
    return _LABEL.finditer(_mask_comments(text))


def _iter_label_errors(text: str, speakers: Collection[str]) -> Iterator[tuple[int, InputError]]:
    names = SpeakerNames(speakers)
    turn_bullets, label_ends, undeclared = set(), set(), []
    for match in _iter_labels(text):
        if names.find_name(match["label"]):
            turn_bullets.add(bool(match["bullet"]))
            label_ends.add(match.end("label"))
        else:
            undeclared.append(match)
    label_counts = Counter(match["label"] for match in undeclared)
    for match in undeclared:
        is_dialogue = bool(match["bullet"]) in turn_bullets
        is_repeated = label_counts[match["label"]] > 1
        if error := _check_label(match, names, is_dialogue=is_dialogue, is_repeated=is_repeated):
            yield match.start("label"), error
    for match in _INLINE_LABEL.finditer(_mask_comments(text)):
        if match.end("label") not in label_ends and (name := names.find_name(match["label"])):
            error = InputError(
                "the turn of {name} starts inside a line; start a new line before `{name}:`",
                code="turn_inside_line",
                name=name,
            )
            yield match.start(), error


def _check_label(
    match: re.Match[str], names: SpeakerNames, *, is_dialogue: bool, is_repeated: bool
) -> InputError | None:
    """Return the error for the undeclared label in `match`, or None if the label is prose.

    `is_dialogue` is whether the text has declared labels of the same form.
    """
    label = _strip_annotations(match["label"])
    if name := names.find_name(label):
        return InputError(
            "`{label}:` has more than a name; write `{name}:` first, then any tag such as [joy]",
            code="annotated_turn_label",
            label=match["label"],
            name=name,
        )
    if _is_spoken_label(label, match):
        return None
    if name := names.find_similar_name(label):
        return InputError(
            "unknown speaker {label}; write `{name}:`, or to have the label spoken, "
            "start the line with a speaker's name and a colon",
            code="misspelled_turn_label",
            label=label,
            name=name,
        )
    if not _has_name_form(label):
        return None
    is_speaker = not match["bullet"] and (is_repeated or _is_proper_name(label.split()[0]))
    has_text = match.end() < len(match.string) and not LINE_END.match(match.string, match.end())
    if is_speaker or (is_dialogue and has_text):
        return InputError(
            "unknown speaker {label}; add it to `speakers`, or to have the label spoken, "
            "start the line with a speaker's name and a colon",
            code="undeclared_turn_label",
            label=label,
        )
    return None


def _strip_annotations(label: str) -> str:
    return strip_invisible(_ANNOTATION.sub("", label).strip(" *_"))


def _has_name_form(label: str) -> bool:
    is_short = len(label.split()) <= _MAX_LABEL_WORDS and len(label) <= MAX_NAME_CHARACTERS
    return is_short and bool(re.fullmatch(r"[^,،؛;!?؟«»\"<>\[\]]+", label))


def _is_spoken_label(label: str, match: re.Match[str]) -> bool:
    """Return whether `label` is prose, or starts a row of data such as a city's temperature."""
    if not fold_speaker_name(label) or _NUMBER_START.match(match.string, match.end()):
        return True
    return _is_prose(label.split())


def _is_prose(words: list[str]) -> bool:
    """Return whether the `words` of a label introduce a quotation or form a clause."""
    if match_word(words[0], _PROSE_WORDS):
        return True
    classes = get_word_classes(words[0]) if len(words) > 1 else set()
    return bool(classes) and classes <= _PROSE_CLASSES


def _is_proper_name(word: str) -> bool:
    """Return whether the lexicon lists `word` as a name. One with the article is a location."""
    classes = get_word_classes(word, with_prefixes=False)
    return WordClass.NAME in classes and not word.startswith("ال")
