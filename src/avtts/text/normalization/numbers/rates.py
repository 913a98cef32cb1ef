"""Verbalization of the denominator of a rate, as in 100 ريال/شهر or 5 mg/kg."""

from avtts.text.arabic.orthography import Case, fold_spelling
from avtts.text.morphology.affixes import add_prefix
from avtts.text.normalization.numbers.numerals import inflect_counted_noun
from avtts.text.normalization.numbers.units import find_unit_by_name, match_unit
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization, strip_article
from avtts.text.normalization.word_lists import load_word_list
from avtts.text.tokenizer import TokenKind

_MAX_NUMERATOR_TOKENS = 7  #: from the number, as in 5 مليون ر.س/سنة


def verbalize_rate(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a slash and the unit or noun after it: في before a time, and otherwise لكل."""
    if cursor[0].text != "/" or cursor.number_distance > _MAX_NUMERATOR_TOKENS:
        return None
    if cursor.previous.kind is TokenKind.LETTER or not cursor.recent_words:
        return None
    unit, token_count = match_unit(cursor, 1)
    noun = strip_article(cursor.get_key(1))
    is_unit_name = find_unit_by_name(noun) is not None
    if cursor[1 + token_count].kind is TokenKind.NUMBER and unit:
        return None  # a citation, such as ج2/ص100
    if unit and (cursor.previous.kind is not TokenKind.NUMBER or len(noun) > 1):
        if fold_spelling(unit.noun.singular) not in load_word_list("time unit"):
            words = f"لِكُلِّ {inflect_counted_noun(0, unit.noun)} {unit.suffix_words}"
            return Verbalization(words, 1 + token_count)
        words = add_prefix("ال", unit.noun.singular + Case.GENITIVE.vowel)
        return Verbalization(f"فِي {words}", 1 + token_count)
    if noun in load_word_list("time unit"):
        return Verbalization(
            "فِي", next_case=Case.GENITIVE, next_forms=(f"ال{strip_article(cursor[1].text)}",)
        )
    if is_unit_name or noun in load_word_list("rate noun"):
        return Verbalization(
            "لِكُلِّ", next_case=Case.GENITIVE, next_forms=(strip_article(cursor[1].text),)
        )
    return Verbalization("") if noun in load_word_list("rate adverb") else None
