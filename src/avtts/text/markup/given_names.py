"""The gender of a speaker's name."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from avtts.text.arabic.orthography import fold_spelling
from avtts.text.arabic.resources import read_table_rows

type Gender = Literal["male", "female"]

_FEMININE_ENDINGS = ("ة", "ى", "اء")


def find_given_name_gender(name: str) -> Gender | None:
    """Return the gender of the first word of `name`, or None if it is not a listed given name."""
    return _load_genders().get(_get_first_word(name))


def assign_genders(names: Iterable[str]) -> dict[str, Gender]:
    """Return the gender of each of `names`. One that indicates none gets the less frequent."""
    inferred = {name: _infer_gender(name) for name in names}
    counts = Counter(inferred.values())
    genders: dict[str, Gender] = {}
    for name, gender in inferred.items():
        genders[name] = gender or ("female" if counts["female"] < counts["male"] else "male")
        counts[genders[name]] += not gender
    return genders


def _infer_gender(name: str) -> Gender | None:
    is_feminine = _get_first_word(name).endswith(_FEMININE_ENDINGS)
    return find_given_name_gender(name) or ("female" if is_feminine else None)


def _get_first_word(name: str) -> str:
    return fold_spelling(name).partition(" ")[0]


@functools.cache
def _load_genders() -> dict[str, Gender]:
    return {
        name: "female" if gender == "female" else "male"
        for gender, names in read_table_rows("given_names")
        for name in fold_spelling(names).split()
    }
