"""Verbalization of clock times, and of durations in the same notation."""

import re

from avtts.text.arabic.orthography import Case, build_word_set, match_word, strip_diacritics
from avtts.text.normalization.numbers import agreement
from avtts.text.normalization.numbers.numerals import (
    CONJUNCTION_WA,
    Noun,
    spell_cardinal,
    spell_counted_noun,
    spell_ordinal,
)
from avtts.text.normalization.token_cursor import TokenCursor, Verbalization
from avtts.text.normalization.word_lists import load_word_list

_HOUR, _MINUTE = Noun("سَاعَة", "سَاعَات"), Noun("دَقِيقَة", "دَقَائِق")
_SECOND = Noun("ثَانِيَة", "ثَوَان")
_NAMED_MINUTES = {15: "الرُّبْع", 30: "النِّصْف"}
_MORNING, _NOON, _EVENING, _NIGHT = "صَبَاحًا", "ظُهْرًا", "مَسَاءً", "لَيْلًا"
_DAY_PERIODS = {
    **dict.fromkeys(("ص", "am", "a.m", "a.m."), _MORNING),
    **dict.fromkeys(("م", "pm", "p.m", "p.m."), _EVENING),
    "ظ": _NOON,
}
_DAY_PERIOD_WORDS = build_word_set(
    "صباحا مساء ظهرا عصرا ليلا فجرا صباح ظهر عصر فجر الظهر العصر منتصف"
)
_DURATION_WORDS = build_word_set("زمن بزمن مدة مدته مدتها لمدة المدة استغرق استغرقت")
_DURATION = re.compile(r"\d{1,4}(:\d\d?){1,2}")
_CLOCK_TIME = re.compile(r"([01]?\d|2[0-4])(?:[:.]([0-5]\d)(?::([0-5]\d))?)?")


def verbalize_time(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a time such as 8:30, الساعة 8 or 8 مساء, or a range of two times."""
    parts = cursor[0].text.split("-")
    clocks = [clock for part in parts if (clock := _CLOCK_TIME.fullmatch(part))]
    if not len(clocks) == len(parts) <= 2:
        return None
    day_period, period_length = cursor.lookup_symbol(1, _DAY_PERIODS)
    has_colon = ":" in cursor[0].text
    follows_hour = cursor.get_previous_word().endswith(("الساعة", "الساعه", "للساعة"))
    follows_hour = follows_hour and not cursor.prefix.startswith("و")  # 5 كم في الساعة و3 لترات
    sentence_has_hour_word = any(
        "لساع" in strip_diacritics(word.written) for word in cursor.recent_words
    )
    is_meters = cursor.get_key(1) == "م" and not sentence_has_hour_word
    has_day_period = (day_period and not is_meters) or cursor.get_key(1) in _DAY_PERIOD_WORDS
    if not (has_colon or follows_hour or has_day_period or cursor.say_as.startswith("time")):
        return None
    is_ratio = has_colon and cursor.follows_any(load_word_list("ratio"), 2)
    is_ordinal = not has_colon and cursor.follows_any(load_word_list("citation part"), 1)
    if (is_ratio or is_ordinal) and not (follows_hour or cursor.say_as):
        return None
    if has_colon and len(clocks) == 1 and match_word(cursor.get_previous_word(), _DURATION_WORDS):
        return Verbalization(_spell_duration(clocks[0], agreement.infer_number_case(cursor)))

    case = (
        agreement.assign_previous_word_case(cursor)
        if follows_hour
        else agreement.infer_number_case(cursor)
    )
    has_explicit_period = bool(day_period) or not _DAY_PERIOD_WORDS.isdisjoint(
        map(cursor.get_key, (1, 2, 3))
    )
    times = [_spell_time(clocks[0], case, has_explicit_period)]
    times += [_spell_time(clock, Case.GENITIVE, has_explicit_period) for clock in clocks[1:]]
    noun = "" if sentence_has_hour_word else f"السَّاعَة{case.vowel}"
    return Verbalization(f"{noun} {' إِلَى '.join(times)} {day_period or ''}", 1 + period_length)


def verbalize_long_duration(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize a duration that cannot be a clock time, such as 30:00 or 48:15:30.

    A pair such as 50:50 or 70:30 is a ratio, unless it follows a word such as مدة.
    """
    if not re.fullmatch(r"\d{2,3}(:[0-5]\d){1,2}", cursor[0].text):
        return None
    counts = [int(field) for field in cursor[0].text.split(":")]
    has_round_terms = all(count and count % 10 == 0 for count in counts)
    is_ratio = (
        has_round_terms or sum(counts) == 100 or cursor.follows_any(load_word_list("ratio"), 2)
    )
    if is_ratio and not cursor.follows_any(_DURATION_WORDS, 3):
        return None
    words = _spell_time_units(counts, agreement.infer_number_case(cursor))
    return Verbalization(words) if words else None


def verbalize_say_as_duration(cursor: TokenCursor) -> Verbalization | None:
    """Verbalize the content of `<say-as interpret-as="duration">`, such as 01:18:30.

    Two fields are minutes and seconds, unless the format starts with hours. Polly writes a
    duration as 1'21" in a `say-as` time.
    """
    content_type, _, duration_format = cursor.say_as.partition(":")
    is_primed = content_type == "time" and cursor.get_key(1) == "'"
    text = f"{cursor[0].text}:{cursor[2].text}" if is_primed else cursor[0].text
    if not (is_primed or content_type == "duration") or not _DURATION.fullmatch(text):
        return None
    counts = [int(field) for field in text.split(":")]
    if len(counts) == 2 and duration_format.startswith("h") and not is_primed:
        counts.append(0)
    case = agreement.infer_number_case(cursor)
    token_count = 3 + (cursor.get_key(3) == '"') if is_primed else 1
    return Verbalization(_spell_time_units(counts, case) or spell_cardinal(0, case), token_count)


def _spell_time(clock: re.Match[str], case: Case, has_explicit_period: bool) -> str:
    """Return the words for `clock`. A 24-hour time gets a day period if the text has none."""
    hour, minutes, seconds = map(int, clock.groups(default="0"))
    hour_12 = hour % 12 or 12
    words = "الْوَاحِدَة" + case.vowel if hour_12 == 1 else spell_ordinal(hour_12, case, feminine=True)
    if minutes in _NAMED_MINUTES and not seconds:
        words += f" {CONJUNCTION_WA}{_NAMED_MINUTES[minutes]}{case.vowel}"
    elif minutes or seconds:
        words += f" {CONJUNCTION_WA}{_spell_time_units([minutes, seconds], case)}"
    if has_explicit_period or hour == hour_12:
        return words
    return f"{words} {_NIGHT if hour in (0, 24) else _NOON if hour < 15 else _EVENING}"


def _spell_duration(clock: re.Match[str], case: Case) -> str:
    return _spell_time_units(
        [int(part) for part in clock.groups() if part], case
    ) or spell_cardinal(0, case)


def _spell_time_units(counts: list[int], case: Case) -> str:
    """Return the words for `counts`: hours (optional), minutes and seconds. Zeros are omitted."""
    nouns = (_HOUR, _MINUTE, _SECOND)[-len(counts) :]
    pairs = zip(counts, nouns, strict=True)
    return f" {CONJUNCTION_WA}".join(
        spell_counted_noun(count, noun, case) for count, noun in pairs if count
    )
