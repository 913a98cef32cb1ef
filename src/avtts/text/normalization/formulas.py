"""Formulas: finding them in the token stream, and verbalizing their signs and exponents.

Inside a formula a dash is a minus sign and a letter is a variable. Outside one, the same tokens are
a range, a score, a unit or a preposition.
"""

import itertools
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from avtts.text.arabic.orthography import Case, fold_spelling
from avtts.text.latex import FORMULA
from avtts.text.markup.events import TextRun
from avtts.text.normalization.numbers import agreement, notations, quantities
from avtts.text.normalization.numbers.numerals import inflect_counted_noun, spell_cardinal
from avtts.text.normalization.numbers.quantities import MINUS_SIGNS
from avtts.text.normalization.numbers.units import is_unit_symbol, match_unit
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization, is_keyword
from avtts.text.normalization.transliteration import latin_to_arabic
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import Token, TokenKind

_RELATIONS = frozenset("=≠<>≤≥≈≡≅∈∉")
_OPERATORS = _RELATIONS | frozenset("+−×÷*^±·⋅")
_ROOTS = frozenset("√∛∜")
_OTHER_SYMBOLS = frozenset("-–/()|!%°$∞→_□☐▢")
#: After an operator, these stand for the missing operand of an exercise.
_BLANKS = frozenset(".…؟?")
_UNKNOWNS = frozenset("سxy")  #: these are variables even if a dash is the only operator
#: Products of variables, and names of line segments.
_LETTER_GROUP = re.compile("[abcxyz]{2,3}|m[acgv]|سص|اب|بج|اج|ابج")
#: Matches the shape of a formula: n is a number, y a year, f a fraction, e an exponent, x an
#: unknown, m the letter of meters, v another letter, w a word, and + any operator but = and minus.
_FORMULA_SHAPE = re.compile(
    r"""[nfyxmv].*= | [nfyxmv].*\+.*[nfyxmv∞] | [nfxmv][^y]*−.*[nfyxmv] | [xv)]e
      | e-[nfxv] | n-ne | f-f | x-[nfxv] | [nv]-x
    """,
    re.VERBOSE,
)
_MAX_FORMULA_TOKENS = 100
_MAX_CUE_DISTANCE = 5  #: in tokens, from a word such as احسب
_TO_SUPERSCRIPT = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_POWER_NAMES = {"²": "تَرْبِيعْ", "³": "تَكْعِيبْ"}
_MINUS, _NEGATIVE, _WHOLE = "نَاقِصْ", "سَالِبْ", "الْكُلْ"
_SIGN_NAMES = {"+": "زَائِدْ", "−": _MINUS}


def mark_formulas(tokens: Iterable[Token]) -> Iterator[Token]:
    """Yield `tokens`, with `is_in_formula` set in each formula and its variables as letters."""
    context: deque[Token] = deque(maxlen=_MAX_CUE_DISTANCE)
    candidate: list[Token] = []
    for token in tokens:
        is_word = token.kind is TokenKind.ARABIC and len(token.text) > 3 and not token.source
        continues = (candidate or not is_word) and _continues_formula(candidate, token)
        if candidate and (not continues or len(candidate) == _MAX_FORMULA_TOKENS):
            yield from _mark_candidate(candidate, [*context, token])
            candidate = []
            continues = _continues_formula(candidate, token)
        if continues:
            candidate.append(token)
            continue
        if token.kind is TokenKind.BOUNDARY or token.text in ".؟?":
            context.clear()
        context.append(token)
        yield token
    yield from _mark_candidate(candidate, context)


def _is_latex(token: Token) -> bool:
    return isinstance(token.source, TextRun) and token.source.say_as == FORMULA


def _is_variable(token: Token) -> bool:
    """Return whether `token` has the form of a variable, or of a product of variables."""
    if token.kind is TokenKind.LATIN or token.kind is TokenKind.ARABIC:
        is_prefix = token.raw_text.endswith("ـ") and token.text != "ه"
        is_letter = len(token.text) == 1 and token.text != "و" and not is_prefix
        return is_letter or _LETTER_GROUP.fullmatch(fold_spelling(token.text)) is not None
    return token.kind is TokenKind.SYMBOL and "Α" <= token.text <= "ω"


def _continues_formula(candidate: Sequence[Token], token: Token) -> bool:
    """Return whether `token` can follow the tokens of `candidate` in a formula."""
    if token.source:
        return _is_latex(token)
    previous = candidate[-1] if candidate else None
    if token.kind is TokenKind.SYMBOL:
        text = token.text
        if text in _BLANKS:
            return previous is not None and previous.text in _OPERATORS | MINUS_SIGNS | {".", "…"}
        return text in _OPERATORS or text in _ROOTS or text in _OTHER_SYMBOLS or _is_variable(token)
    if token.kind is TokenKind.NUMBER:  # after a counted noun, a number starts another phrase
        return not (previous and previous.kind is TokenKind.ARABIC and not token.is_attached)
    if token.kind is TokenKind.SUPERSCRIPT or _is_variable(token):
        return True
    is_counted = previous is not None and previous.kind is TokenKind.NUMBER and token.text != "و"
    return is_counted or token.text in load_word_list("function")


def _mark_candidate(tokens: list[Token], context: Iterable[Token]) -> list[Token]:
    """Return `tokens`, marked if they are a formula. `context` has the tokens around them."""
    if len(tokens) == 1 and "-" not in tokens[0].text and not tokens[0].source:
        return tokens
    tokens = list(_join_exponents(tokens))
    if not _is_formula(tokens, context):
        return tokens
    tokens = list(itertools.chain.from_iterable(map(_split_difference, tokens)))
    cursor, marked = TokenCursor(tokens), []
    has_units = _has_units(tokens)
    while cursor:
        token = cursor[0]
        unit_length = _measure_unit(cursor, has_units)
        is_times = token.text in "xX" and token.is_attached == cursor[1].is_attached
        if is_times and cursor.previous.kind is cursor[1].kind is TokenKind.NUMBER:
            token.kind, token.text = TokenKind.SYMBOL, "×"
        elif _is_variable(token) and token.kind is not TokenKind.SYMBOL and not unit_length:
            token.kind = TokenKind.LETTER
        marked += [cursor[offset] for offset in range(unit_length or 1)]
        cursor.advance(unit_length or 1)
    for token in marked:
        token.is_in_formula = True
    return marked


def _join_exponents(tokens: Sequence[Token]) -> Iterator[Token]:
    """Yield `tokens`, with a caret and the integer after it as one superscript: 10^-3 is 10⁻³."""
    cursor = TokenCursor(itertools.chain.from_iterable(_split_after_carets(tokens)))
    while cursor:
        token, last = cursor[0], 1 + (cursor[1].text in MINUS_SIGNS)
        if token.text == "^" and cursor[last].text.isdecimal():
            text = "".join(cursor[offset + 1].text for offset in range(last))
            span = (token.span[0], cursor[last].span[1])
            text = text.translate(_TO_SUPERSCRIPT)
            yield replace(token, kind=TokenKind.SUPERSCRIPT, text=text, span=span, raw_text="^")
            cursor.advance(last)
        else:
            yield token
        cursor.advance()


def _split_after_carets(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    for index, token in enumerate(tokens):
        follows_caret = index and tokens[index - 1].text == "^"
        yield _split_difference(token) if follows_caret else [token]


def _split_difference(token: Token) -> list[Token]:
    """Split a numeric token at its dashes, unless it is a date such as 2020-01-05."""
    if token.kind is not TokenKind.NUMBER or re.fullmatch(r"\d{4}-\d\d-\d\d", token.text):
        return [token]
    first, *rest = re.split("(-)", token.text)
    kinds = itertools.cycle((TokenKind.SYMBOL, TokenKind.NUMBER))
    parts = [replace(token, kind=next(kinds), text=part, is_attached=True) for part in rest]
    return [replace(token, text=first), *parts]


def _get_shape(token: Token) -> str:
    """Return the character that stands for `token` in `_FORMULA_SHAPE`."""
    if token.kind is TokenKind.NUMBER:
        is_year = re.fullmatch(r"(19|20)\d\d", token.text)
        return "f" if re.fullmatch(r"\d/\d", token.text) else "y" if is_year else "n"
    if _is_variable(token):
        return "x" if token.text in _UNKNOWNS else "m" if token.text in "مm" else "v"
    if token.kind is TokenKind.SYMBOL:
        return "+" if token.text in _OPERATORS - {"=", "−"} else token.text.replace("–", "-")
    return "e" if token.kind is TokenKind.SUPERSCRIPT else "w"


def _is_formula(tokens: Sequence[Token], context: Iterable[Token]) -> bool:
    """Return whether `tokens` have the shape of a formula, or follow a word such as احسب."""
    if any(token.source or token.text in _ROOTS for token in tokens):
        return True
    parts = itertools.chain.from_iterable(map(_split_difference, tokens))
    shape = "".join(map(_get_shape, itertools.islice(parts, _MAX_FORMULA_TOKENS)))
    if _FORMULA_SHAPE.search(shape):
        return True
    if not re.search(r"[nfyvm)]-[nfyvm(]|nx", shape):
        return False
    if shape == "n-nw" and agreement.is_counted(TokenCursor(tokens), len(tokens) - 1):
        return False  # a range with its noun
    words = [fold_spelling(token.text) for token in (*context, tokens[-1])]
    if shape == "nx" and tokens[1].is_attached:  # 5س, but not خلال 24س or 2س 30د
        has_minutes = any(word.isdigit() for word in words[-2:-1])
        return not (
            has_minutes or any(is_keyword(word, load_word_list("duration")) for word in words)
        )
    return any(is_keyword(word, load_word_list("arithmetic")) for word in words)


def _has_units(tokens: Sequence[Token]) -> bool:
    """Return whether the formula's result has a unit or a counted noun, unlike that of 6ل = 18."""
    cursor = TokenCursor(tokens)
    numbers = [index for index, token in enumerate(tokens) if token.kind is TokenKind.NUMBER]
    if not numbers:
        return False
    offset = numbers[-1] + 1
    offset += cursor[offset].kind is TokenKind.SUPERSCRIPT
    has_relation = any(token.text in _RELATIONS for token in tokens[: numbers[-1]])
    return agreement.is_counted(cursor, offset) or (not has_relation and cursor[offset].text == "")


def _measure_unit(cursor: TokenCursor, has_units: bool) -> int:
    """Return the token count of the unit at `cursor`, or 0 if a variable is more likely."""
    if cursor.previous.kind not in (TokenKind.NUMBER, TokenKind.SUPERSCRIPT):
        return 0
    token, (_, token_count) = cursor[0], match_unit(cursor, 0)
    if not _is_variable(token) or (token_count > 1 and cursor[1].text == "/"):
        return token_count
    if token.text == "س":  # hours only in a conversion, as in 2 س = 120 د
        return int(any(cursor.get_key(offset).startswith(("د", "ث")) for offset in range(1, 7)))
    is_coefficient = token.is_attached and token.text not in ("م", "N", "V", "W", "J", "L")
    return token_count if has_units and not is_coefficient and is_unit_symbol(token.text) else 0


def verbalize_operand(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a number in a formula, where it cannot be a score, a year or an ordinal."""
    if not cursor[0].is_in_formula or re.search("[-:]", cursor[0].text):
        return None
    if cursor[1].kind is TokenKind.SUPERSCRIPT or cursor[0].text[0] != "0" or "." in cursor[0].text:
        return notations.verbalize_fraction(cursor) or quantities.verbalize_quantity(cursor)
    return None


def verbalize_difference(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the first operand of 9 - 4, which descends and so is not a range."""
    if cursor.get_key(1) not in MINUS_SIGNS or cursor[1].is_attached or cursor[2].is_attached:
        return None
    first, second = (quantities.parse_amount(cursor[offset].text) for offset in (0, 2))
    is_date = cursor.get_key(3) in MINUS_SIGNS and len(cursor[4].text) == 4
    if not (first and second) or is_date:
        return None
    if first.integer_part < second.integer_part and cursor.get_previous_word() != "ناقص":
        return None
    is_range = cursor.get_previous_word() in ("من", "بين")
    if (
        is_range
        or (first.decimals and first.integer_part == second.integer_part)
        or agreement.is_counted(cursor, 3)
    ):
        return None
    words = quantities.spell_amount(first, agreement.infer_number_case(cursor))
    return Verbalization(f"{words} {_MINUS}", 2)


def verbalize_sign(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a sign of a formula whose name depends on its position."""
    token, previous = cursor[0], cursor.previous
    if token.text == "−" and not token.is_in_formula and not cursor[1].is_attached:
        return Verbalization(_MINUS)
    if not token.is_in_formula:
        return None
    follows_operand = previous.is_in_formula and (
        previous.kind is not TokenKind.SYMBOL
        or previous.text in ")%°$!∞|"
        or _is_variable(previous)
    )
    precedes_operand = cursor[1].is_in_formula and cursor[1].text not in _RELATIONS | {")"}
    if token.text in MINUS_SIGNS and precedes_operand:
        if follows_operand:
            return Verbalization(_MINUS)
        is_bullet = not (previous.is_in_formula or cursor[1].is_attached)
        return None if is_bullet else Verbalization(_NEGATIVE)
    if token.text in "/÷" and previous.text == ")" and precedes_operand:
        return Verbalization(f"{_WHOLE} عَلَى")
    if token.text == "!" and token.is_attached and follows_operand and cursor[1].text in _OPERATORS:
        return Verbalization("عَامِلِي")
    if token.text == "|" and cursor[1].is_attached and precedes_operand and not follows_operand:
        return Verbalization("مُطْلَقْ")
    return None


def verbalize_exponent(cursor: TokenCursor) -> Verbalization:
    """Verbalize an exponent and any unit after it, or the charge of an ion."""
    text = cursor[0].text
    plain = unicodedata.normalize("NFKD", text).strip("()")
    if charge := re.fullmatch(r"(\d{0,2})([+−])", plain):
        sign = "مُوجَبْ" if charge[2] == "+" else _NEGATIVE
        return Verbalization(f"{sign} {_spell_exponent(charge[1])}")
    has_name = text in _POWER_NAMES and (
        cursor.previous.kind is not TokenKind.NUMBER or cursor[0].raw_text != "^"
    )
    words = _POWER_NAMES[text] if has_name else f"أُسْ {_spell_exponent(plain)}"
    if cursor.previous.text == ")":
        words = f"{_WHOLE} {words}"
    unit, unit_length = match_unit(cursor, 1)
    if unit and cursor.previous.kind is TokenKind.NUMBER:
        noun = inflect_counted_noun(0, unit.noun)
        return Verbalization(f"{words} {noun} {unit.suffix_words}", 1 + unit_length)
    return Verbalization(words)


def _spell_exponent(exponent: str) -> str:
    words = []
    for part in re.findall(r"\d{1,12}|[a-z+−]", exponent):
        if part.isdigit():
            words.append(spell_cardinal(int(part), Case.GENITIVE))
        elif part == "−" and not words:
            words.append(_NEGATIVE)
        else:
            words.append(_SIGN_NAMES.get(part) or latin_to_arabic(part))
    return " ".join(words)
