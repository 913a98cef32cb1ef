"""The singulars and plurals of `assets/text/plurals.txt`."""

import functools

from avtts.text.arabic.orthography import fold_spelling
from avtts.text.arabic.resources import read_table_rows


@functools.cache
def _load_tables() -> tuple[dict[str, str], dict[str, str], frozenset[str]]:
    """Return the plurals by singular, the singulars by plural, and the nouns of people."""
    plurals: dict[str, str] = {}
    singulars: dict[str, str] = {}
    people = set()
    for noun_class, entries in read_table_rows("plurals"):
        for entry in entries.split() if noun_class != "adjective" else ():
            singular, *forms = entry.split(":")
            forms = forms or [singular + "ين" if noun_class == "person" else singular + "ات"]
            plurals[fold_spelling(singular)] = forms[0]
            singulars |= dict.fromkeys(map(fold_spelling, forms), singular)
            if noun_class == "person":
                people.add(fold_spelling(singular))
                singulars[fold_spelling(singular) + "ون"] = singular
    return plurals, singulars, frozenset(people)


@functools.cache
def load_irregular_feminines() -> dict[str, str]:
    """Return the feminine of each listed adjective, by its masculine."""
    rows = (
        entries for word_class, entries in read_table_rows("plurals") if word_class == "adjective"
    )
    pairs = (entry.split(":") for entries in rows for entry in entries.split())
    return {pair[0]: pair[1] for pair in pairs}


def find_plural(singular: str) -> str:
    """Return the genitive plural of `singular`, or an empty string if it is not listed."""
    return _load_tables()[0].get(fold_spelling(singular), "")


def find_singular(plural: str) -> str:
    """Return the singular of `plural`, or an empty string if it is not listed."""
    return _load_tables()[1].get(fold_spelling(plural), "")


def is_person(singular: str) -> bool:
    """Return whether `singular` is listed as a noun of a male person."""
    return fold_spelling(singular) in _load_tables()[2]
