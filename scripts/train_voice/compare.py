"""Compare a voice's spectrum and timing with recordings that it was not trained on.

    python -m scripts.train_voice.compare RECORDINGS [--voice PATH]

The voice synthesizes each recording's phonemes with the recording's durations.
"""

import argparse
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import ndimage, signal

from avtts.core.score import Phone, Score
from avtts.dsp.types import Float32Array, Float64Array
from avtts.errors import AvttsError
from avtts.voices import load_voice

from .corpus import Utterance, read_corpus
from .labels import NOTATIONS

BAND_EDGES_HZ = (80, 300, 800, 1500, 2500, 4000, 7800)
_WINDOW_MS = 12
_LAGS_MS = np.arange(-40, 41)
#: Further below a band's peak than this, a recording contains only room noise.
_DYNAMIC_RANGE_DB = 45


def utterance_to_score(utterance: Utterance, f0_hz: float) -> Score:
    boundaries_ms = np.rint(
        np.cumsum([0, *(segment.duration_ms for segment in utterance.segments)])
    )
    phones = []
    for segment, span in zip(utterance.segments, pairwise(boundaries_ms), strict=True):
        durations_ms = np.diff(np.rint(np.linspace(*span, num=2 + segment.is_geminate)))
        phones += [Phone(segment.phoneme, int(ms), ((0.5, f0_hz),)) for ms in durations_ms]
    return Score(tuple(phones))


def compute_band_powers(samples: Float32Array, sample_rate: int) -> Float64Array:
    """Return the power of each band in each millisecond, relative to the mean total power."""
    bands = [
        signal.sosfiltfilt(
            signal.butter(3, edges_hz, "bandpass", fs=sample_rate, output="sos"), samples
        )
        for edges_hz in pairwise(BAND_EDGES_HZ)
    ]
    samples_per_ms = sample_rate // 1000
    power = ndimage.uniform_filter1d(np.square(bands), _WINDOW_MS * samples_per_ms)
    power = power[:, ::samples_per_ms]
    return np.asarray(power / power.mean(axis=1).sum())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m scripts.train_voice.compare", description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--voice", help="a name or a path")
    parser.add_argument("--labels", choices=NOTATIONS, default="avtts")
    options = parser.parse_args(arguments)
    try:
        voice = load_voice(options.voice)
        utterances = read_corpus(options.directory, options.labels)
    except AvttsError as error:
        sys.exit(f"error: {error}")

    pairs = []
    for utterance in utterances:
        recorded = utterance.read_samples(voice.sample_rate)
        synthesized = voice.synthesise(utterance_to_score(utterance, voice.base_pitch))
        sample_count = min(len(recorded), len(synthesized))
        pairs.append(
            [
                compute_band_powers(samples[:sample_count], voice.sample_rate)
                for samples in (recorded, synthesized)
            ]
        )

    print("band, Hz   level, dB   lag, ms")
    for edges_hz, powers in zip(
        pairwise(BAND_EDGES_HZ), np.dstack(pairs).swapaxes(0, 1), strict=True
    ):
        floors = powers.max(axis=1, keepdims=True) * 10 ** (-_DYNAMIC_RANGE_DB / 10)
        expected, actual = np.diff(np.log(powers + floors))
        lag_ms = _LAGS_MS[np.argmax([expected @ np.roll(actual, -lag_ms) for lag_ms in _LAGS_MS])]
        level_db = 10 * np.log10(powers[1].mean() / powers[0].mean())
        print(f"{edges_hz[0]:>4}-{edges_hz[1]:<4} {level_db:+10.1f} {lag_ms:+9d}")


if __name__ == "__main__":
    main()
