"""The ducking envelope, from the timing of the Scores.

An utterance knows only its adjacent Scores, and yet adjacent utterances compute the same envelope
at their boundary: a silent Score either exceeds `MIN_GAP_MS`, so that no speech beyond it has an
effect, or counts as speech.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from avtts.core.phonemes import PAUSE
from avtts.core.timeline import TimedScore
from avtts.dsp.interpolation import smoothstep
from avtts.dsp.types import Float64Array

#: The background stays ducked in a shorter gap, such as that between two sentences.
MIN_GAP_MS = 2000
#: After speech, the background is held, then released. It is ducked again `LEAD_MS` before speech.
HOLD_MS, RELEASE_MS, ATTACK_MS, LEAD_MS = 300, 900, 600, 50

#: The start and the end of a silence, in milliseconds of the clip. Either may be infinite.
type Gap = tuple[float, float]


def find_gaps(timed_score: TimedScore) -> tuple[Gap, ...]:
    """Return the silences in and around `timed_score` in which the background rises."""
    intervals = [(-math.inf, -math.inf), *_iter_speech_intervals(timed_score), (math.inf, math.inf)]
    clip_end = timed_score.end_ms if timed_score.next_score is None else math.inf
    return tuple(
        (start, end)
        for (_, start), (end, _) in pairwise(intervals)
        if min(end, clip_end) - max(start, 0) >= MIN_GAP_MS
    )


def compute_ducking(gaps: Sequence[Gap], times_ms: Float64Array) -> Float64Array:
    """Return the depth of the ducking at `times_ms`: 1 under speech, and 0 well inside `gaps`."""
    depth = np.ones_like(times_ms)
    for start, end in gaps:
        release = smoothstep((times_ms - start - HOLD_MS) / RELEASE_MS)
        depth -= release * smoothstep((end - LEAD_MS - times_ms) / ATTACK_MS)
    return depth


def _iter_speech_intervals(timed_score: TimedScore) -> Iterator[tuple[int, int]]:
    for start_ms, score in timed_score.context_scores:
        is_short_silence = not score.has_speech and score.duration_ms < MIN_GAP_MS
        boundaries = pairwise(score.compute_boundaries_ms())
        for phone, (start, end) in zip(score.phones, boundaries, strict=True):
            if phone.phoneme != PAUSE or is_short_silence:
                yield start_ms + start, start_ms + end
