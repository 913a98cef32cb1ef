"""Verbalization of abbreviations and symbols."""

import functools
import re

from avtts.text.arabic.orthography import fold_spelling, strip_diacritics
from avtts.text.arabic.resources import read_table_rows
from avtts.text.morphology.affixes import add_prefix
from avtts.text.morphology.analyzer import get_word_classes
from avtts.text.normalization import person_names
from avtts.text.normalization.numbers import agreement, sports
from avtts.text.normalization.numbers.numerals import inflect_counted_noun
from avtts.text.normalization.numbers.quantities import DASHES, starts_amount
from avtts.text.normalization.numbers.units import match_unit
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import Token, TokenKind

_ERAS = ("ه", "م")
_NAME_CONTEXTS = ("before a name", "before a known name")
_WORD_KINDS = (TokenKind.ARABIC, TokenKind.LATIN, TokenKind.LETTER)
_GREEK_LETTER = re.compile("[Α-ω]")


@functools.cache
def _load_abbreviations() -> dict[str, list[tuple[str, str]]]:
    """Return the context and expansion of each abbreviation, by its folded spelling."""
    table: dict[str, list[tuple[str, str]]] = {}
    for symbols, context, words in read_table_rows("abbreviations"):
        for symbol in fold_spelling(symbols).split():
            table.setdefault(symbol, []).append((context, words))
            for prefix in "ول" if context in _NAME_CONTEXTS and len(symbol) > 1 else "":
                forms = "/".join(add_prefix(prefix, form.strip()) for form in words.split("/"))
                table.setdefault(prefix + symbol, []).append(("before a known name", forms))
    return table


@functools.cache
def _load_first_words() -> frozenset[str]:
    return frozenset(re.split(r"\W", symbol)[0] for symbol in _load_abbreviations())


def may_start_abbreviation(word: str) -> bool:
    """Return whether the folded Arabic `word` is a letter, or starts an abbreviation."""
    return len(word) == 1 or word in _load_first_words()


def verbalize_abbreviation(cursor: TokenCursor) -> Verbalization | None:
    """Expand the longest abbreviation or symbol at `cursor` whose context matches."""
    for symbol, token_count in cursor.list_sequences(0):
        for context, words in _load_abbreviations().get(symbol, ()):
            if not _matches_context(context, cursor, token_count):
                continue
            forms = words.split("/")
            if len(forms) > 1 and context in _NAME_CONTEXTS:
                words = forms[person_names.infer_next_person(cursor, token_count)]
            elif len(forms) > 1:
                words = forms[person_names.infer_previous_person(cursor)]
            return Verbalization(words, token_count)
    return None


def _matches_context(context: str, cursor: TokenCursor, token_count: int) -> bool:
    """Return whether the `token_count` tokens at `cursor` are in the table's `context`."""
    before, after = cursor.previous, cursor[token_count]
    is_number = after.kind is TokenKind.NUMBER
    match context:
        case "before a name":
            is_word = after.kind is TokenKind.ARABIC and before.kind is not TokenKind.NUMBER
            return is_word and not _is_list_label(cursor, token_count)
        case "before a known name":
            return after.kind is TokenKind.ARABIC and (
                person_names.is_person_name(cursor.get_key(token_count), with_prefixes=False)
                or cursor.follows_any(load_word_list("title"), 5)
            )
        case "after a name":
            return person_names.is_person_name(cursor.get_previous_word())
        case "not a label":
            is_label = cursor.follows_any(
                load_word_list("lettered") | load_word_list("quantity"), 1
            )
            return not (is_label or cursor[0].is_in_formula)
        case "before a number":
            return is_number
        case "before an index":
            is_index = is_number and after.text.isdigit() and len(after.text) <= 2
            return is_index and not agreement.is_counted(cursor, token_count + 1)
        case "before a numbered item":
            is_item = is_number and cursor.get_key(token_count + 1) in (":", ")", "-")
            return is_item and (
                not cursor.recent_words or bool(cursor.recent_words[-1].break_after)
            )
        case "before a year":
            has_era = cursor.get_key(token_count + 1) in (*_ERAS, "ق", "للهجرة")
            is_year = re.fullmatch(r"[1-9]\d{1,3}", after.text) is not None
            return is_year and (has_era or (before.text in "([" and bool(before.text)))
        case "before a match minute":
            return is_number and sports.is_about_sport(cursor)
        case "before a word":
            return after.is_attached and after.kind in _WORD_KINDS
        case "after a number or word":
            return before.kind is TokenKind.NUMBER or cursor[0].is_attached
        case "between words":
            has_spaces = bool(cursor.recent_words) and not (
                cursor[0].is_attached or after.is_attached
            )
            return has_spaces and {before.kind, after.kind} <= {*_WORD_KINDS, TokenKind.NUMBER}
        case "between numbers":
            is_choice = before.kind is after.kind is TokenKind.ARABIC or before.text in _ERAS
            is_slash = cursor[0].text == "/" and is_choice  # ب/ي, and 808 هـ / 1406 م
            is_in_formula = before.is_in_formula and after.is_in_formula
            is_in_formula = is_in_formula and not {before.text, after.text} & {"<", ">", "/"}
            return is_in_formula or (_is_operand(before) and _is_operand(after) and not is_slash)
        case "in a formula":
            return cursor[0].is_in_formula
        case "not repeated":
            return cursor[0].text not in (before.text, after.text)
        case "outside a Greek word":
            is_spoken = bool(cursor.recent_words) and cursor.recent_words[-1].span == before.span
            continues_word = cursor[0].is_attached and before.text.isalpha() and not is_spoken
            starts_word = all(_is_attached_greek(cursor[offset]) for offset in (1, 2))
            return not (continues_word or starts_word)
    return True


def _is_list_label(cursor: TokenCursor, token_count: int) -> bool:
    """Return whether a letter and its dot start a list item such as أ. الخلية, and are no title."""
    word = cursor.get_key(token_count)
    is_noun = word.startswith("ال") and not word.endswith("ي") and bool(get_word_classes(word))
    is_name = word in load_word_list("female name") | load_word_list("male name")
    return token_count == 2 and not cursor.recent_words and is_noun and not is_name


def _is_attached_greek(token: Token) -> bool:
    return token.is_attached and _GREEK_LETTER.fullmatch(token.text) is not None


def _is_operand(token: Token) -> bool:
    is_letter = token.kind in _WORD_KINDS and len(strip_diacritics(token.text)) == 1
    is_number = token.kind in (TokenKind.NUMBER, TokenKind.SUPERSCRIPT)
    return is_number or is_letter or token.text in ("%", "(", ")", "$")


def verbalize_dash(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a dash between two separately verbalized numbers as a range."""
    if cursor.get_key(0) not in DASHES or not starts_amount(cursor, 1):
        return None
    before = cursor.previous
    follows_amount = before.kind is TokenKind.NUMBER or before.text in ("%", "°", "ص", *_ERAS)
    is_minus = cursor[1].is_attached and not cursor[0].is_attached
    return (
        Verbalization("إِلَى")
        if follows_amount and not is_minus and len(cursor.recent_words) > 1
        else None
    )


def verbalize_unit_symbol(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a unit symbol, such as $ or °C, that has no adjacent number."""
    unit, token_count = match_unit(cursor, 0)
    return (
        Verbalization(f"{inflect_counted_noun(0, unit.noun)} {unit.suffix_words}", token_count)
        if unit and not cursor[0].text.isalpha() and cursor[0].text != "′"
        else None
    )
