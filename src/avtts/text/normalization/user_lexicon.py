"""The user's lexicon: `lexicon.txt` in the data directory, with one entry per line.

    version 1
    عَمَّان
    WHO = مُنَظَّمَةُ الصِّحَّةِ الْعَالَمِيَّةِ
    جوجل = /G uu G i l/

It is plain text, since indentation and quotes are hard to edit in lines that run right to left.
"""

import functools
import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from avtts.core.sentence import SpeakingStyle
from avtts.errors import InputError
from avtts.runtime.paths import get_data_directory
from avtts.runtime.type_checks import check_type
from avtts.storage.atomic_write import wrap_os_errors, write_bytes_atomically
from avtts.storage.text_file import read_text
from avtts.text.arabic.orthography import (
    fold_spelling,
    merge_diacritics,
    sort_diacritics,
    strip_diacritics,
)
from avtts.text.g2p.notation import parse_phonemes, phonemes_to_arabic
from avtts.text.markup.events import TextRun
from avtts.text.morphology.affixes import ARTICLE_PATTERN, PREFIXES, add_prefix
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.morphology.suffixes import add_suffix, is_other_word, iter_suffix_splits
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization
from avtts.text.tokenizer import Token, TokenKind, tokenize_events

_FORMAT_VERSION = 1
_VERSION_LINE = re.compile(r"version\W*(\d+)", re.IGNORECASE)

type _Key = tuple[str, ...]  #: the folded tokens of an entry's left side
type _Definitions = dict[_Key, tuple[Verbalization, int]]  #: with the line number
type _Verbalizer = Callable[[TokenCursor], Verbalization | None]


def lexicon_path() -> Path:
    """Return the path of the user's lexicon, which need not exist."""
    return get_data_directory() / "lexicon.txt"


@dataclass(frozen=True, slots=True)
class UserLexicon:
    """The parsed entries of the user's lexicon."""

    #: By the key of the first token: the remaining keys and the verbalization, longest entry first.
    entries: dict[str, list[tuple[_Key, Verbalization]]]

    def find_entry(self, cursor: TokenCursor) -> Verbalization | None:
        """Return the entry for the tokens at `cursor`, which may have a prefix such as بال."""
        if not self.entries:
            return None
        first = _get_key(cursor[0])
        # An entry for عيد must not match بعيد, which is an independent word.
        is_lexicon_word = not ARTICLE_PATTERN.match(first) and get_word_classes(
            first, with_prefixes=False
        )
        for prefix in filter(first.startswith, ("",) if is_lexicon_word else ("", *PREFIXES)):
            stem = first.removeprefix(prefix)
            candidates = [(prefix, stem)]
            if prefix.endswith("لل"):  # an entry may have the article itself
                candidates.append((prefix[:-1], "ال" + stem))
            for entry_prefix, first_key in candidates:
                for other_keys, verbalization in self.entries.get(first_key, ()):
                    if all(
                        _get_key(cursor[index + 1]) == key for index, key in enumerate(other_keys)
                    ):
                        return _adapt_entry(cursor, verbalization, entry_prefix)
        return self._find_suffixed_entry(cursor) if cursor[0].kind is TokenKind.ARABIC else None

    def _find_suffixed_entry(self, cursor: TokenCursor) -> Verbalization | None:
        """Return the one-word entry that the word at `cursor` consists of, with a suffix."""
        word = _get_key(cursor[0])
        for prefix in filter(word.startswith, ("", *PREFIXES)):
            for key, suffix in iter_suffix_splits(word.removeprefix(prefix), prefix):
                for other_keys, entry in self.entries.get(key, ()):
                    if other_keys or is_other_word(word, prefix, key):
                        continue
                    # A word with a suffix is spelled, because its ending depends on its case.
                    if words := add_suffix(entry.words, suffix):
                        return _adapt_entry(cursor, Verbalization(words), prefix)
        return None

    def apply_overrides(self, cursor: TokenCursor, verbalizer: _Verbalizer) -> Verbalization | None:
        """Return the result of `verbalizer`, with entries overriding its tokens and its words."""
        verbalization = verbalizer(cursor)
        if not verbalization or not self.entries or verbalization.written or verbalization.phonemes:
            return verbalization
        for offset in range(1, verbalization.token_count):
            entry = self.find_entry(cursor.create_view(offset, None))
            if entry and not entry.written:  # an entry for كم overrides the unit in 5 كم
                return self.apply_overrides(cursor.create_view(0, offset), verbalizer)
        return replace(
            verbalization, words=" ".join(map(self._respell_word, verbalization.words.split()))
        )

    def _respell_word(self, word: str) -> str:
        entry = self.find_entry(
            TokenCursor([Token(TokenKind.ARABIC, sort_diacritics(word), (0, 0), SpeakingStyle())])
        )
        return entry.words if entry else word


def _get_key(token: Token) -> str:
    return fold_spelling(token.text).lower()


def _adapt_entry(
    cursor: TokenCursor, verbalization: Verbalization, prefix: str
) -> Verbalization | None:
    """Return an entry's `verbalization` with `prefix`, or None if typed diacritics conflict."""
    if prefix and verbalization.phonemes:
        spellings = [phonemes_to_arabic(word) for word in verbalization.phonemes]
        verbalization = Verbalization(" ".join(spellings), verbalization.token_count)
    words = add_prefix(prefix, verbalization.words.strip())
    typed = " ".join(cursor[offset].text for offset in range(verbalization.token_count))
    if fold_spelling(typed) != fold_spelling(words):
        return replace(verbalization, words=words)
    # The entry only adds diacritics. Those in the text are kept, since they identify homographs.
    merged = merge_diacritics(typed, words)
    return replace(verbalization, words=merged, written=typed) if merged else None


def load_user_lexicon(overrides: Mapping[str, str]) -> UserLexicon:
    """Return the user's lexicon, with `overrides` (readings by word) replacing its entries.

    Raises `InputError` if an override is invalid, or with the line number if the file is.
    """
    path = lexicon_path()
    return _build_lexicon(_read_lexicon_file(path), path, tuple(overrides.items()))


def parse_lexicon_entry(word: str, reading: str) -> tuple[_Key, Verbalization]:
    """Return the lookup key of `word` and its parsed `reading`, or raise `InputError`."""
    check_type("word", word, str)
    check_type("reading", reading, str)
    return _parse_entry(_strip_comment(_format_entry(word, reading)))


def _format_entry(word: str, reading: str) -> str:
    return " ".join(f"{word} = {reading}".split())


def remember(word: str, reading: str) -> None:
    """Add an entry for `word` to the user's lexicon, replacing any existing one.

    `reading` is diacritized Arabic words, or phonemes between slashes. The file's other lines are
    preserved. Raises `InputError` if the entry or the existing file is invalid.
    """
    key, _ = parse_lexicon_entry(word, reading)
    entry = _format_entry(word, reading)
    path = lexicon_path().resolve()
    lines = _read_lexicon_file(path).splitlines() or [f"version {_FORMAT_VERSION}"]
    _parse_lexicon("\n".join(lines), path)  # never rewrite a file that cannot be parsed
    duplicate_indices = [
        index for index, line in enumerate(lines) if _get_line_key(_strip_comment(line)) == key
    ]
    for index in reversed(duplicate_indices):
        del lines[index]
    lines.insert(duplicate_indices[0] if duplicate_indices else len(lines), entry)
    with wrap_os_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_bytes_atomically(path, "".join(line + os.linesep for line in lines).encode())


def _read_lexicon_file(path: Path) -> str:
    return read_text(path) if os.path.lexists(path) else ""


def _strip_comment(line: str) -> str:
    """Return `line` without its comment and without the bidi controls that editors insert."""
    visible = "".join(char for char in line if unicodedata.category(char) != "Cf")
    return re.sub(r"(^|\s)#.*", "", visible).strip()


def _get_line_key(line: str) -> tuple[str, ...]:
    return _parse_entry(line)[0] if line and not _VERSION_LINE.fullmatch(line) else ()


@functools.lru_cache(maxsize=2)
def _build_lexicon(text: str, path: Path, overrides: tuple[tuple[str, str], ...]) -> UserLexicon:
    verbalizations = {key: entry for key, (entry, _) in _parse_lexicon(text, path).items()}
    verbalizations.update(parse_lexicon_entry(word, reading) for word, reading in overrides)
    entries: dict[str, list[tuple[_Key, Verbalization]]] = {}
    for key in sorted(verbalizations, key=len, reverse=True):
        entries.setdefault(key[0], []).append((key[1:], verbalizations[key]))
    return UserLexicon(entries)


def _parse_lexicon(text: str, path: Path) -> _Definitions:
    definitions: _Definitions = {}
    for line_number, line in enumerate(map(_strip_comment, text.splitlines()), start=1):
        try:
            _add_definition(definitions, line, line_number)
        except InputError as error:
            raise InputError(
                "{path}, line {line}: {cause}",
                code="error_at_file_line",
                path=path,
                line=line_number,
                cause=error,
            ) from error
    return definitions


def _add_definition(definitions: _Definitions, line: str, line_number: int) -> None:
    """Add the entry in `line` to `definitions`, or validate the line if it states a version."""
    if version := _VERSION_LINE.fullmatch(line):
        if version[1] != str(_FORMAT_VERSION):
            raise InputError(
                "this avtts reads version {version}; upgrade avtts",
                code="unsupported_lexicon_version",
                version=_FORMAT_VERSION,
            )
    elif line:
        key, verbalization = _parse_entry(line)
        existing, existing_line_number = definitions.setdefault(key, (verbalization, line_number))
        if existing != verbalization:
            raise InputError(
                "line {line} has the same word; remove one",
                code="duplicate_lexicon_entry",
                line=existing_line_number,
            )


def _parse_entry(line: str) -> tuple[_Key, Verbalization]:
    """Return the key and the verbalization of the entry in `line`."""
    word, *right_side = re.split(r"\s*(?:=|\t+|:\s)\s*", line, maxsplit=1)
    reading = right_side[0] if right_side else word
    key = tuple(map(_get_key, _tokenize_text(word)))
    if key and re.fullmatch("/.*/", reading):
        phonemes = parse_phonemes(reading, source=reading)
        spelling = " ".join(map(phonemes_to_arabic, phonemes))
        return key, Verbalization(spelling, len(key), phonemes=phonemes)
    tokens = _tokenize_text(reading)
    if not key or not tokens or any(token.kind is not TokenKind.ARABIC for token in tokens):
        raise InputError(
            "cannot read {entry!r}; write a diacritized word, `word = diacritized words` or "
            "`word = /phonemes/`",
            code="invalid_lexicon_entry",
            entry=line,
        )
    words = " ".join(token.text for token in tokens)
    if not right_side and words == strip_diacritics(words):
        raise InputError(
            "{entry!r} has no diacritics; write a diacritized word, `word = diacritized words` or "
            "`word = /phonemes/`",
            code="lexicon_entry_without_diacritics",
            entry=line,
        )
    is_repeated_word = not right_side and len(key) == 2 and key[0] == key[1]
    if is_repeated_word and strip_diacritics(tokens[0].text) == tokens[0].text:
        return key[:1], Verbalization(tokens[1].text)  # a space separates the word and its reading
    return key, Verbalization(words, len(key))


def _tokenize_text(text: str) -> list[Token]:
    return list(tokenize_events([TextRun(text, (0, len(text)), SpeakingStyle())]))
