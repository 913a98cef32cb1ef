"""The input features of the acoustic model, for both training and synthesis.

A consonant is encoded by manner and place of articulation as well as identity, so a rare one shares
parameters with similar ones. Every time feature saturates, so speech much slower or faster than the
corpus stays within the training range.
"""

import functools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from avtts.core.phonemes import (
    CONSONANTS,
    FRICATIVES,
    NASALS,
    PAUSE,
    STOPS,
    VOICELESS,
    VOWELS,
    get_base_phoneme,
    is_emphatic,
    is_long,
    nativize_vowel,
)
from avtts.core.score import Score
from avtts.dsp.types import Float32Array, IntArray
from avtts.voices.builtin.acoustic_features import FRAME_MS, compute_frame_times, smooth_frames

#: ع is realized as an approximant, without frication.
FRICATED_CONSONANTS = FRICATIVES - {"H"}

#: Trained voices depend on the order and the members of these classes, and of `_IDENTITIES`.
_PHONETIC_CLASSES = (
    *(STOPS, FRICATED_CONSONANTS, NASALS, VOICELESS, VOWELS),
    {"b", "f", "m", "w"},  # labial
    {"T", "D", "z."},  # dental
    {"t", "d", "t.", "d.", "s", "z", "s.", "n", "l", "r"},  # alveolar
    {"S", "Z", "j"},  # palatal
    {"x", "G", "q"},  # uvular
    {"X", "H"},  # pharyngeal
    {"?", "h"},  # glottal
)
_IDENTITIES = (PAUSE, *CONSONANTS, "a", "i", "u")
#: The range of durations that the model distinguishes. A longer phone sustains its midpoint.
_MIN_DURATION_MS, _MAX_CONSONANT_MS, _MAX_DURATION_MS = 30, 140, 200
#: The time constants of the features that encode a frame's distance from its segment's edges.
_EDGE_SCALES_MS = np.array([8, 25, 70], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class PhoneSegment:
    """One phoneme or pause. Unlike in a Score, a geminate is a single segment."""

    phoneme: str
    duration_ms: float
    is_geminate: bool = False
    is_stressed: bool = False


@dataclass(frozen=True, slots=True)
class LinguisticFeatures:
    segment_features: Float32Array  #: (segments, features)
    segment_indices: IntArray  #: (frames,), the index of each frame's segment
    position_features: Float32Array  #: (frames, features), each frame's position in its segment


def score_to_segments(score: Score) -> list[PhoneSegment]:
    stressed_indices = set()
    for scored_word in score.words:
        vowel_indices = (
            index for index in scored_word.phones if score.phones[index].phoneme in VOWELS
        )
        pairs = zip(vowel_indices, scored_word.word.syllables, strict=False)
        stressed_indices |= {index for index, syllable in pairs if syllable.is_stressed}
    return merge_geminates(
        PhoneSegment(phone.phoneme, phone.duration_ms, is_stressed=index in stressed_indices)
        for index, phone in enumerate(score.phones)
    )


def merge_geminates(segments: Iterable[PhoneSegment]) -> list[PhoneSegment]:
    """Merge adjacent identical consonants, or pauses, into one segment."""
    merged: list[PhoneSegment] = []
    for segment in segments:
        if merged and merged[-1].phoneme == segment.phoneme and segment.phoneme not in VOWELS:
            duration_ms = merged[-1].duration_ms + segment.duration_ms
            merged[-1] = replace(
                segment, duration_ms=duration_ms, is_geminate=segment.phoneme != PAUSE
            )
        else:
            merged.append(segment)
    return merged


def compute_segment_indices(segments: Sequence[PhoneSegment]) -> IntArray:
    """Return the index in `segments` of the segment that contains each frame."""
    ends_ms = np.cumsum([segment.duration_ms for segment in segments])
    return np.searchsorted(ends_ms[:-1], compute_frame_times(int(np.ceil(ends_ms[-1] / FRAME_MS))))


def create_phoneme_mask(
    segments: Sequence[PhoneSegment], phonemes: Collection[str], edge_ms: float = 7.5
) -> Float32Array:
    """Return a column that is 1 in the frames of `phonemes`, with edges smoothed over `edge_ms`."""
    is_member = np.array([[segment.phoneme in phonemes] for segment in segments], np.float32)
    return smooth_frames(is_member[compute_segment_indices(segments)], edge_ms)


def segments_to_features(segments: Sequence[PhoneSegment]) -> LinguisticFeatures:
    durations_ms = np.array([segment.duration_ms for segment in segments], dtype=float)
    ends_ms = durations_ms.cumsum()
    is_pause = np.array([segment.phoneme == PAUSE for segment in segments])
    can_be_long = [segment.is_geminate or segment.phoneme in VOWELS for segment in segments]
    max_ms = np.where(can_be_long, _MAX_DURATION_MS, _MAX_CONSONANT_MS)
    since_pause_ms = ends_ms - np.maximum.accumulate(ends_ms * is_pause)
    to_end_ms = ends_ms[-1] - ends_ms + durations_ms
    until_pause_ms = to_end_ms - np.maximum.accumulate((to_end_ms * is_pause)[::-1])[::-1]
    segment_features = np.column_stack(
        [
            [_encode_phoneme(segment.phoneme) for segment in segments],
            [(segment.is_geminate, segment.is_stressed) for segment in segments],
            np.log(durations_ms.clip(_MIN_DURATION_MS, max_ms) / 90) * ~is_pause,
            np.exp(-since_pause_ms / 800),
            np.exp(-until_pause_ms / 400),
        ]
    )

    segment_indices = compute_segment_indices(segments)
    frame_times_ms = compute_frame_times(len(segment_indices))
    duration_ms = durations_ms[segment_indices, None]
    max_duration_ms = max_ms[segment_indices, None]
    is_speech = ~is_pause[segment_indices, None]
    elapsed_ms = duration_ms - (ends_ms[segment_indices] - frame_times_ms).clip(min=0)[:, None]
    excess_ms = (duration_ms - max_duration_ms).clip(min=0) * is_speech
    elapsed_ms -= (elapsed_ms - max_duration_ms / 2).clip(0, excess_ms)
    remaining_ms = duration_ms - excess_ms - elapsed_ms
    phase = np.pi * elapsed_ms / (elapsed_ms + remaining_ms).clip(min=1) * np.arange(1, 4)
    position_features = np.column_stack(
        [
            np.cos(phase) * is_speech,
            np.exp(-elapsed_ms / _EDGE_SCALES_MS),
            np.exp(-remaining_ms / _EDGE_SCALES_MS),
        ]
    )
    return LinguisticFeatures(
        segment_features.astype(np.float32), segment_indices, position_features.astype(np.float32)
    )


@functools.cache
def _encode_phoneme(phoneme: str) -> list[float]:
    # A corpus of Standard Arabic has no loan vowels, so they are encoded as i and u.
    identity = nativize_vowel(get_base_phoneme(phoneme))
    return [
        *(name == identity for name in _IDENTITIES),
        *(phoneme in members for members in _PHONETIC_CLASSES),
        is_long(phoneme),
        is_emphatic(phoneme),
    ]
