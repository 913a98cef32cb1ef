"""Tokenization: text runs become normalized tokens that keep their source offsets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from avtts.core.sentence import SpeakingStyle
from avtts.text.arabic.orthography import DIACRITICS, FATHA, FATHATAN, LETTERS, SHADDA
from avtts.text.latex import expand_notation
from avtts.text.markup.events import Boundary, TextRun
from avtts.text.morphology.spelling_correction import remove_elongation
from avtts.text.unicode_cleanup import (
    NEGATION_STROKE,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    TATWEEL,
    WORD_CHARACTERS,
    normalize_character,
    normalize_word,
)
from avtts.text.word_state import Span


class TokenKind(Enum):
    """The lexical class of a token, which selects its verbalizers."""

    ADDRESS = auto()  #: a URL or an e-mail address
    ARABIC = auto()
    NUMBER = auto()  #: digits with the separators between them: 1,250.5 or 8:30 or 2019-04-03
    LATIN = auto()
    SUPERSCRIPT = auto()  #: an exponent, a charge or a footnote number, such as ⁻³
    LETTER = auto()  #: a letter that is spoken by its name; assigned during normalization
    SYMBOL = auto()  #: one character of anything else: punctuation, symbols, other scripts
    TRANSCRIBED = auto()  #: a word with user-supplied phonemes
    BOUNDARY = auto()


@dataclass(slots=True)
class Token:
    """A word, number, symbol or boundary, with its span in the source text."""

    kind: TokenKind
    text: str
    span: Span
    style: SpeakingStyle
    is_attached: bool = False  #: no whitespace separates it from the previous token
    source: TextRun | Boundary | None = None  #: its markup event, if that has attributes
    raw_text: str = ""  #: `text` before normalization, which removes the tatweel of الـ
    is_in_formula: bool = False
    inflected_text: str = ""  #: the form of `text` that a preceding number requires


#: Longer than any real word or address. Longer input is split, which bounds the time per token.
_MAX_WORD_LETTERS, _MAX_CHUNK_CHARACTERS = 24, 2000

_CHUNK = re.compile(rf"\S{{1,{_MAX_CHUNK_CHARACTERS}}}")
_CLEAN_WORD = re.compile(f"(?:[{LETTERS}][\u064b-\u0652]{{0,2}}){{1,{_MAX_WORD_LETTERS}}}")
#: A word that `normalize_word` does not change: no diacritic, madda or non-final ة.
_PLAIN_WORD = re.compile(f"[ءأ-بت-غف-ي]{{1,{_MAX_WORD_LETTERS}}}ة?")
#: A final Persian ی that means ى rather than ي: after a fatha or fathatan, and in على and إلى.
_PERSIAN_MAQSURA = re.compile(
    rf"(?:(?<=^[عإ]ل)|(?<=^و[عإ]ل)|(?<=[{FATHA}{FATHATAN}])|(?<={FATHA}{SHADDA}))ی(?![\w{DIACRITICS}])"
)
_TOP_LEVEL_DOMAINS = (
    "com|org|net|edu|gov|info|io|ai|tv|me|co|app|news|sa|eg|ae|qa|jo|ma|dz|sy|iq|kw|lb|uk|fr"
)
_URL_PATH = r"[\w/%=&#?.+~@:-]*[\w/]"
_TOKEN = re.compile(
    rf"""(?P<ADDRESS>(?<![A-Za-z0-9])(?i:
            (?:https?://|ftp://|www\.){_URL_PATH}
          | [a-z0-9][a-z0-9._+-]{{0,63}}@[a-z0-9-]+(?:\.[a-z0-9-]+)+
          | (?:[a-z0-9-]{{1,63}}\.){{1,4}}(?:{_TOP_LEVEL_DOMAINS})\b(?:/{_URL_PATH})?))
      | (?P<ARABIC>[{WORD_CHARACTERS}]+)
      | (?P<NUMBER>(?:^[.٫])?[0-9]+(?:[.,:/٫٬،-][0-9]+)*|[{SUBSCRIPTS}]+)
      | (?P<SUPERSCRIPT>[{SUPERSCRIPTS}]+)
      | (?P<LATIN>[A-Za-z]{{1,{_MAX_WORD_LETTERS}}}(?:'[a-z]{{1,2}}\b)?)
      | (?P<SYMBOL>\S)""",
    re.VERBOSE,
)
_VERSE_NUMBER = re.compile(r"(?<=۝) ?\d{1,3}")
_SUBSCRIPT_DIGITS = str.maketrans(SUBSCRIPTS, "0123456789")
#: ة only occurs at the end of a word, so a letter after it indicates a missing space.
_SINGLE_WORD = re.compile(
    f"(?:[^ة{DIACRITICS}][{DIACRITICS}]*){{1,{_MAX_WORD_LETTERS}}}(?:ة[{DIACRITICS}]*)?|ة[{DIACRITICS}]*"
)


def tokenize_events(events: Iterable[TextRun | Boundary]) -> Iterator[Token]:
    """Yield the tokens of `events`, with each Arabic word in its normalized spelling."""
    previous_text = ""
    for token in _join_split_words(_iter_raw_tokens(expand_notation(events))):
        follows_operand = previous_text[-1:].isdigit() or previous_text == "س"
        previous_text = token.text
        if token.kind is not TokenKind.ARABIC:
            yield token
            continue
        if _PLAIN_WORD.fullmatch(token.text) and remove_elongation(token.text) == token.text:
            token.raw_text = token.text
            yield token
            continue
        words = _SINGLE_WORD.findall(remove_elongation(normalize_word(token.text)))
        if not words and len(token.text) > 1:
            yield Token(TokenKind.SYMBOL, "—", token.span, token.style)  # a dash made of tatweels
        elif token.text == TATWEEL and follows_operand:  # typed for a minus sign or a range
            yield Token(TokenKind.SYMBOL, "-", token.span, token.style, token.is_attached)
        for word in words:
            kind, span, style = token.kind, token.span, token.style
            yield Token(kind, word, span, style, token.is_attached, token.source, token.text)


def _iter_raw_tokens(events: Iterable[TextRun | Boundary]) -> Iterator[Token]:
    is_attached = False
    for event in events:
        if isinstance(event, Boundary):
            if event.strength or event.seconds is not None:
                yield Token(TokenKind.BOUNDARY, "", (0, 0), SpeakingStyle(), source=event)
            is_attached = False
        elif event.phonemes:
            yield Token(TokenKind.TRANSCRIBED, event.text, event.span, event.style, source=event)
            is_attached = False
        elif event.text:
            yield from _tokenize_run(event, is_attached)
            is_attached = not event.text[-1].isspace()


def _tokenize_run(run: TextRun, is_attached: bool) -> Iterator[Token]:
    """Yield the tokens of `run`. `is_attached` is whether no whitespace precedes the run."""
    offset = run.span[0]
    source = run if run.say_as else None
    visible_text = _VERSE_NUMBER.sub(_blank_match, run.text) if "۝" in run.text else run.text
    for chunk in _CHUNK.finditer(visible_text):
        is_attached = is_attached and chunk.start() == 0
        for kind, text, (token_start, token_end), follows_token in _tokenize_chunk(chunk[0]):
            start = offset + chunk.start()
            span = (
                run.span
                if run.display_text is not None
                else (start + token_start, start + token_end)
            )
            yield Token(kind, text, span, run.style, is_attached or follows_token, source)
            is_attached = False


def _tokenize_chunk(chunk: str) -> Iterator[tuple[TokenKind, str, Span, bool]]:
    """Yield the kind, text, span and `is_attached` flag of each token in `chunk`.

    `chunk` contains no whitespace, and the spans are relative to it.
    """
    if _CLEAN_WORD.fullmatch(chunk):
        yield TokenKind.ARABIC, chunk, (0, len(chunk)), False
        return
    if NEGATION_STROKE in chunk:  # the stroke remains, so that no offset changes
        chunk = re.sub(f".(?={NEGATION_STROKE})", _negate_relation, chunk)
    replacements = [normalize_character(char) for char in _PERSIAN_MAQSURA.sub("ى", chunk)]
    source_indices = [index for index, replacement in enumerate(replacements) for _ in replacement]
    previous_end = -1
    for match in _TOKEN.finditer("".join(replacements)):
        end = source_indices[match.end() - 1] + 1
        while end < len(chunk) and unicodedata.combining(chunk[end]):
            end += 1
        span = (source_indices[match.start()], end)
        kind = TokenKind[match.lastgroup or ""]
        text = match[0].translate(_SUBSCRIPT_DIGITS) if kind is TokenKind.NUMBER else match[0]
        yield kind, text, span, match.start() == previous_end
        previous_end = match.end()


def _blank_match(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _negate_relation(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[0] + NEGATION_STROKE)[0]


def _join_split_words(tokens: Iterable[Token]) -> Iterator[Token]:
    """Merge the parts of an Arabic word that markup has split, as in و*الكتاب*.

    The merged token takes the speaking style of the longer part.
    """
    pending: Token | None = None
    for token in tokens:
        is_continuation = (
            pending and token.is_attached and pending.kind is token.kind is TokenKind.ARABIC
        )
        if pending and is_continuation and len(pending.text) < _MAX_CHUNK_CHARACTERS:
            if len(token.text) > len(pending.text):
                pending.style = token.style
            pending.text += token.text
            pending.span = (pending.span[0], token.span[1])
            continue
        if pending:
            yield pending
        pending = token
    if pending:
        yield pending
