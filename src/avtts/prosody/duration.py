"""Phoneme durations: a multiplicative model, scaled by accent, emotion and speaking rate.

The model is a product of factors, like Klatt's rules, with one factor for each feature such as
`stressed long vowel`. `scripts/fit_durations.py` fits the factors to aligned speech, and writes
them to `assets/prosody/durations.yaml`.
"""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal

import msgspec

from avtts.core.phonemes import MANNER_BY_PHONEME, PAUSE, is_emphatic, nativize_vowel
from avtts.prosody.segments import ProsodySegment
from avtts.runtime.paths import ASSETS
from avtts.storage.yaml_file import read_yaml

DEFAULT_MODEL_PATH = ASSETS / "prosody" / "durations.yaml"

#: The corpus is dictation, at under 5 syllables per second. Two speedups raise that to about 125
#: words per minute: the first is uniform, and the second is distributed by `ELASTICITY`.
UNIFORM_SPEEDUP, ELASTIC_SPEEDUP = 1.08, 4 / 3
#: Multiplies the duration of a word with `*emphasis*`.
EMPHASIS_DURATION_SCALE = 1.2

#: The exponent with which each manner follows a rate change. Slow speech mainly lengthens vowels; a
#: stop or a tap that is lengthened as much is perceived as a geminate, which changes the word.
ELASTICITY = {"long vowel": 1.0, "short vowel": 0.9, "voiceless stop": 0.6, "voiced stop": 0.6}
DEFAULT_ELASTICITY = 0.75

#: A phoneme shorter than a pitch period is inaudible; the maximum is limited by one breath.
MIN_DURATION_MS, MAX_DURATION_MS = 10, 1500


class DurationModel(msgspec.Struct, frozen=True):
    """A phoneme's neutral duration is `base_ms` times the factor of each of its features."""

    version: Literal[1]
    base_ms: float
    factors: dict[str, float]

    def predict(self, segments: Sequence[ProsodySegment]) -> list[float]:
        """Return the neutral duration in ms of each of a phrase's `segments`."""
        return [
            self.base_ms * math.prod(self.factors.get(feature, 1.0) for feature in features)
            for features in extract_features(segments)
        ]


@functools.cache
def load_default_model() -> DurationModel:
    return read_yaml(DEFAULT_MODEL_PATH, DurationModel)


def extract_features(segments: Sequence[ProsodySegment]) -> Iterator[list[str]]:
    """Yield the names of the duration features of each of a phrase's `segments`."""
    boundary = ProsodySegment(PAUSE, word_index=-1)
    padded = [boundary, *segments, boundary]
    vowel_counts = list(accumulate(segment.is_vowel for segment in segments))
    for previous, segment, following, vowel_count in zip(
        padded, segments, padded[2:], vowel_counts, strict=False
    ):
        manner = MANNER_BY_PHONEME[segment.phoneme]
        if segment.is_vowel:
            # The corpus has no e or o, so they take the durations of i and u.
            category, name = manner, nativize_vowel(segment.phoneme.rstrip("."))
        else:
            is_geminate = segment.phoneme in (previous.phoneme, following.phoneme)
            category, name = "geminate" if is_geminate else "consonant", segment.phoneme
        conditions = {
            category: True,
            f"{category} {name}": True,
            f"{category} after {MANNER_BY_PHONEME[previous.phoneme]}": category != "geminate",
            f"{category} before {MANNER_BY_PHONEME[following.phoneme]}": category != "geminate",
            f"{manner} in a cluster": category == "consonant"
            and not (previous.is_vowel and following.is_vowel),
            f"emphatic {category}": segment.is_vowel and is_emphatic(segment.phoneme),
            f"stressed {category}": segment.is_stressed,
            f"{category} before stress": category == "consonant" and following.is_stressed,
            f"word-initial {category}": previous.word_index != segment.word_index,
            f"word-final {category}": following.word_index != segment.word_index,
            f"phrase-final {category}": vowel_count == vowel_counts[-1],
        }
        yield [feature for feature, is_true in conditions.items() if is_true]


def compute_durations(segments: list[ProsodySegment], rate: float) -> list[int]:
    """Return the duration in ms of each of a phrase's `segments`. A `rate` of 2 halves them."""
    last_vowel_index = max(i for i, segment in enumerate(segments) if segment.is_vowel)
    timed_segments = []
    for index, neutral_ms in enumerate(load_default_model().predict(segments)):
        scale = _get_vowel_scale(segments[index], is_last=index == last_vowel_index)
        timed_segments.append((segments[index], neutral_ms / UNIFORM_SPEEDUP * scale))
    return [
        min(max(round(duration_ms), MIN_DURATION_MS), MAX_DURATION_MS)
        for _, word_segments in groupby(timed_segments, key=lambda pair: pair[0].word_index)
        for duration_ms in _scale_word_durations(list(word_segments), rate * ELASTIC_SPEEDUP)
    ]


def _get_vowel_scale(segment: ProsodySegment, *, is_last: bool) -> float:
    if not segment.is_vowel:
        return 1.0
    style = segment.style
    final_scale = style.final_duration_scale if is_last else 1.0
    accent_scale = style.accent_duration_scale ** min(segment.accent, 1.0)
    return float(style.vowel_duration_scale * accent_scale * final_scale)


def _scale_word_durations(
    word_segments: list[tuple[ProsodySegment, float]], rate: float
) -> list[float]:
    """Scale a word's total duration for `rate`, distributing the change by elasticity."""
    style, speaking_style = word_segments[0][0].style, word_segments[0][0].speaking_style
    emphasis_scale = EMPHASIS_DURATION_SCALE**speaking_style.emphasis
    scale = style.duration_scale * emphasis_scale / (rate * speaking_style.rate)
    weights = [
        duration_ms
        * scale ** ELASTICITY.get(MANNER_BY_PHONEME[segment.phoneme], DEFAULT_ELASTICITY)
        for segment, duration_ms in word_segments
    ]
    total_ms = scale * sum(duration_ms for _, duration_ms in word_segments)
    return [total_ms * weight / sum(weights) for weight in weights]
