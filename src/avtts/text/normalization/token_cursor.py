"""A cursor over the token stream, and the result type of the verbalizers."""

import copy
import itertools
import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from avtts.core.sentence import SpeakingStyle
from avtts.text.arabic.orthography import Case, fold_spelling
from avtts.text.markup.events import TextRun
from avtts.text.morphology.affixes import ARTICLE_PATTERN
from avtts.text.tokenizer import Token, TokenKind
from avtts.text.word_state import WordState

_MAX_SYMBOL_TOKENS = 6  #: enough for an abbreviation such as ش.م.م
_END = Token(TokenKind.BOUNDARY, "", (0, 0), SpeakingStyle())
_MAX_RECENT_WORDS = 12

#: Marks a short pause in `Verbalization.words`, as between the groups of a telephone number.
BREATH_MARKER = "|"


@dataclass(frozen=True, slots=True)
class Verbalization:
    """The spoken form of some tokens. Words without diacritics are diacritized later."""

    words: str  #: separated by spaces; empty if the tokens are not spoken
    token_count: int = 1  #: the number of tokens consumed
    next_case: Case | None = None  #: of the counted noun that follows
    phonemes: tuple[tuple[str, ...], ...] = ()  #: user-supplied, one tuple per word
    written: str = ""  #: the source words, if they differ from `words` only in diacritics
    next_forms: tuple[str, ...] = ()  #: of the counted noun and its adjectives, if they change


def is_keyword(word: str, keywords: frozenset[str]) -> bool:
    """Return whether the folded `word` is in `keywords`, with or without a proclitic or article."""
    stem = word[1:] if word.startswith(("و", "ف", "ب", "ل")) else word
    return not keywords.isdisjoint((word, stem, strip_article(word)))


def strip_article(noun: str) -> str:
    """Return `noun` without its article and any proclitics before that."""
    article = ARTICLE_PATTERN.match(noun)
    return noun[article.end() :] if article else noun


class TokenCursor:
    """A position in a token stream, with lookahead and the sentence's most recent words.

    `cursor[offset]` is the token `offset` positions ahead, or a boundary token past the end.
    """

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._tokens = iter(tokens)
        self._lookahead: deque[Token] = deque()
        self.recent_words: deque[WordState] = deque(maxlen=_MAX_RECENT_WORDS)  #: in this sentence
        self.previous = _END  #: the token before the current one
        self.prefix = ""  #: an undiacritized prefix, such as و or ال, for the next word
        self.last_number_case = Case.NOMINATIVE  #: shared by the next number of a list
        self.number_distance = math.inf  #: tokens from the latest number to the current token

    def __getitem__(self, offset: int) -> Token:
        while len(self._lookahead) <= offset:
            self._lookahead.append(next(self._tokens, _END))
        return self._lookahead[offset]

    def __bool__(self) -> bool:
        return self[0] is not _END

    def create_view(self, start: int, end: int | None) -> TokenCursor:
        """Return a copy that contains only the tokens at offsets `start` to `end`, exclusive."""
        view = copy.copy(self)
        offsets = itertools.count(start) if end is None else range(start, end)
        view._tokens, view._lookahead = map(self.__getitem__, offsets), deque()
        return view

    def advance(self, count: int = 1) -> None:
        """Move past `count` tokens."""
        for _ in range(count):
            self.previous = self[0]
            self._lookahead.popleft()
            is_number = self.previous.kind is TokenKind.NUMBER
            self.number_distance = 1 if is_number else self.number_distance + 1

    def get_key(self, offset: int) -> str:
        """Return the text of the token at `offset`, folded for table lookup."""
        return fold_spelling(self[offset].text)

    def get_previous_word(self, distance: int = 1) -> str:
        """Return the folded word `distance` words back in this sentence, or an empty string."""
        words = self.recent_words
        return fold_spelling(words[-distance].written) if len(words) >= distance else ""

    def follows_any(self, keywords: frozenset[str], max_distance: int = _MAX_RECENT_WORDS) -> bool:
        """Return whether one of the last `max_distance` words is in `keywords`, prefixed or not."""
        words = (self.get_previous_word(index + 1) for index in range(max_distance))
        return any(is_keyword(word, keywords) for word in words if word)

    def list_sequences(self, offset: int, *, allow_spaces: bool = False) -> list[tuple[str, int]]:
        """Return the key and length of each token sequence at `offset`, longest first.

        A sequence ends at whitespace, unless `allow_spaces` is true.
        """
        sequences = [(self.get_key(offset), 1)]
        while len(sequences) < _MAX_SYMBOL_TOKENS:
            token = self[offset + len(sequences)]
            if not token.text or not (token.is_attached or allow_spaces):
                break
            sequences.append((sequences[-1][0] + fold_spelling(token.text), len(sequences) + 1))
        return sequences[::-1]

    def lookup_symbol[T](
        self, offset: int, table: Mapping[str, T], *, allow_spaces: bool = False
    ) -> tuple[T | None, int]:
        """Return the `table` entry for the symbol at `offset`, and its token count.

        A symbol can have several tokens, as in ق.م or km/h. Without a match, return `(None, 0)`.
        """
        if self[offset].kind is TokenKind.LETTER:
            return None, 0
        for symbol, token_count in self.list_sequences(offset, allow_spaces=allow_spaces):
            for key in (symbol, symbol.lower()) if len(symbol) > 1 else (symbol,):
                if key in table:
                    return table[key], token_count
        return None, 0

    @property
    def say_as(self) -> str:
        """The current token's `say-as` type and format, joined by a colon, or an empty string."""
        source = self[0].source
        return source.say_as if isinstance(source, TextRun) else ""
