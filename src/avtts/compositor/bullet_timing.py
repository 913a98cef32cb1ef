"""When each bullet point appears: at the offset in the text whose words best match it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from avtts.dsp.types import Float64Array
from avtts.pipeline.utterance import Utterance
from avtts.text.arabic.function_words import is_function_word
from avtts.text.arabic.orthography import DIACRITICS, fold_spelling

#: A bullet appears slightly before its word, so that it is readable when the word is heard.
LEAD_SECONDS = 0.15
#: The interval between bullets in a scene that has no words to time them by.
UNTIMED_INTERVAL_SECONDS = 0.4
#: A sentence may have this many words among those of a bullet, and still match it.
MAX_INSERTED_WORDS = 4

_WORD = re.compile(rf"[\w{DIACRITICS}]+")
_AFFIXES = re.compile(r"(?:[وف]?(?:[بك]?ال|لل)|و)?(\w{3,}?)(?:ات|ون|ين|ان|ها|هم|[ةها])?")


def find_bullet_offsets(bullets: Sequence[str], text: str) -> list[int]:
    """Return the ascending offset in `text` at which each of `bullets` appears.

    The bullets that match nothing are spaced evenly between their neighbors.
    """
    matches = list(_WORD.finditer(text))
    if not matches:
        return [0] * len(bullets)
    stems = np.array([_get_stem(match[0]) for match in matches])
    word_indices = _align_bullets([_score_positions(bullet, stems) for bullet in bullets])
    anchors = {0: 0, **word_indices, len(bullets): len(matches) - 1}
    positions = np.interp(range(len(bullets)), list(anchors), list(anchors.values()))
    return [matches[int(position)].start() for position in positions]


def get_bullet_times(offsets: Sequence[int], utterance: Utterance) -> list[float]:
    """Return the clip time at which each bullet appears, as far as `utterance` can tell.

    It is negative infinity for a bullet of an earlier utterance, and infinity for a later one.
    """
    shot = utterance.shot
    if not shot.scene.spoken_text.strip():
        return [
            shot.scene_start + index * UNTIMED_INTERVAL_SECONDS for index in range(len(offsets))
        ]

    def get_time(offset: int) -> float:
        if offset < shot.spoken_length:
            return -np.inf
        starts = (
            max(timed.start - LEAD_SECONDS, utterance.start)
            for timed in utterance.words
            if offset < timed.word.span[1] - shot.text_offset
        )
        return next(starts, np.inf)

    return list(map(get_time, offsets))


def _get_stem(word: str) -> str:
    folded = fold_spelling(word).casefold().replace("ى", "ي").replace("ـ", "")
    match = _AFFIXES.fullmatch(folded)
    return match[1] if match else folded


def _score_positions(bullet: str, stems: NDArray[np.str_]) -> Float64Array:
    """Return, for each word of the text, the fraction of `bullet` that is said from it onward."""
    words = _WORD.findall(bullet)
    content_words = [
        word for word in words if len(word) > 2 and not is_function_word(word)
    ] or words
    hits = np.array([stems == stem for stem in set(map(_get_stem, content_words))], ndmin=2)
    if not hits.size:
        return np.zeros(len(stems))
    window = len(words) + MAX_INSERTED_WORDS
    counts = np.pad(hits, ((0, 0), (1, window)), "constant").cumsum(1)
    is_in_window = counts[:, window : window + len(stems)] > counts[:, : len(stems)]
    return np.asarray(is_in_window.mean(0) * hits.any(0))


def _align_bullets(scores: Sequence[Float64Array]) -> dict[int, int]:
    """Return ascending word indices, by bullet index, with the greatest total score.

    Of equal alignments, it takes the earliest. A bullet that adds nothing is omitted.
    """
    # totals[b][w] is the best score of the first b bullets within the first w words.
    totals = [np.zeros(len(scores[0]) + 1)] if scores else []
    for score in scores:
        matched = np.concatenate([[0], totals[-1][:-1] + score])
        totals.append(np.maximum.accumulate(np.maximum(matched, totals[-1])))
    word_indices, word_count = {}, len(scores[0]) if scores else 0
    for index in reversed(range(len(scores))):
        total = totals[index + 1][word_count]
        if total > totals[index][word_count]:
            word_count = word_indices[index] = int(np.argmax(totals[index + 1] == total)) - 1
    return dict(sorted(word_indices.items()))
