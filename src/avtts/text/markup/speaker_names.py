"""Match a typed name to a declared speaker."""

import difflib
import re
import unicodedata
from collections.abc import Collection

from avtts.errors import InputError

MAX_NAME_CHARACTERS = 60
_LETTER_VARIANTS = str.maketrans("ىیةکٱ", "ييهكا", "ـ")
#: It would end the label, or start a tag or an SSML element.
_RESERVED_CHARACTER = re.compile(r"[:\uff1a\ufe55\[\]<>\n\r\v\f\x85\u2028\u2029]")
_MIN_SIMILARITY = 0.75


def fold_speaker_name(name: str) -> str:
    """Return the lookup key of `name`: its letters and digits, without spelling variants.

    Unlike `fold_name`, it keeps the article, since العمر is not the name عمر.
    """
    characters = unicodedata.normalize("NFKD", name.casefold()).translate(_LETTER_VARIANTS)
    return "".join(str(unicodedata.decimal(char, char)) for char in characters if char.isalnum())


def validate_speaker_name(name: str) -> None:
    """Raise `InputError` unless `name` can be the label of a turn."""
    is_too_long = len(name) > MAX_NAME_CHARACTERS
    if is_too_long or not fold_speaker_name(name) or _RESERVED_CHARACTER.search(name):
        raise InputError(
            "{name!r} cannot be a speaker's name; give up to {max_length} characters, "
            "with a letter or a digit and without a colon or a bracket",
            code="invalid_speaker_name",
            name=name,
            max_length=MAX_NAME_CHARACTERS,
        )


class SpeakerNames:
    """The names of the declared speakers."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names
        self._names_by_key = {fold_speaker_name(name): name for name in names}
        self._names_by_key.pop("", None)

    def find_name(self, typed: str) -> str | None:
        """Return the declared name that `typed` is a spelling of, or None."""
        if typed and typed in self._names:
            return typed
        return self._names_by_key.get(fold_speaker_name(typed))

    def find_similar_name(self, typed: str) -> str | None:
        """Return the declared name that `typed` may be a misspelling of, or None."""
        keys = difflib.get_close_matches(
            fold_speaker_name(typed), self._names_by_key, 1, _MIN_SIMILARITY
        )
        return self._names_by_key[keys[0]] if keys else None

    def get_name(self, typed: str) -> str:
        """Return the declared name that `typed` is a spelling of, or raise `InputError`."""
        if name := self.find_name(typed):
            return name
        raise self.create_unknown_name_error(typed)

    def create_unknown_name_error(self, typed: str) -> InputError:
        if not any(self._names):
            return InputError(
                "unknown speaker {name}; add it to the project's `speakers`",
                code="speaker_without_declarations",
                name=typed,
            )
        return InputError(
            "unknown speaker {name}; choose from {choices}, or add it to `speakers`",
            code="unknown_speaker",
            name=typed,
            choices=", ".join(filter(None, self._names)),
        )
