"""A music bed that loops: a pad, a bass pulse and an arpeggio over four chords."""

from pathlib import Path

import numpy as np
import soundfile

from avtts.dsp.types import Float64Array

SAMPLE_RATE = 32_000
STEP_SECONDS, STEPS_PER_CHORD = 0.25, 16
#: MIDI note numbers of D minor, B-flat, F and C.
CHORDS = ((50, 57, 62, 65), (46, 53, 62, 65), (53, 57, 60, 65), (48, 55, 60, 64))
ARPEGGIO = (1, 2, 3, 2)


def write_music(path: Path) -> None:
    chord_seconds = STEP_SECONDS * STEPS_PER_CHORD
    mix = np.zeros((round(len(CHORDS) * chord_seconds * SAMPLE_RATE), 2))

    def add_note(samples: Float64Array, start_seconds: float, pan: float = 0.5) -> None:
        indices = (round(start_seconds * SAMPLE_RATE) + np.arange(len(samples))) % len(mix)
        mix[indices] += np.outer(samples, np.sqrt([1 - pan, pan]))

    for chord_index, chord in enumerate(CHORDS):
        start = chord_index * chord_seconds
        for note in chord:
            for detuning, pan in ((-0.06, 0.15), (0.06, 0.85)):
                pad = _synthesize_tone(note + detuning, chord_seconds + 1)
                add_note(0.16 * pad * np.sqrt(np.hanning(len(pad))), start, pan)
        for step in range(STEPS_PER_CHORD):
            time = start + step * STEP_SECONDS
            add_note(0.5 * _synthesize_pluck(chord[0] - 12, 0.12), time)
            add_note(
                0.3 * _synthesize_pluck(chord[ARPEGGIO[step % 4]] + 12, 0.16),
                time,
                0.3 + 0.4 * (step % 2),
            )
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 2) as file:
        for block in np.array_split(0.7 * mix / np.abs(mix).max(), 32):
            file.write(block)


def _synthesize_tone(note: float, seconds: float) -> Float64Array:
    phase = (
        2 * np.pi * 440 * 2 ** ((note - 69) / 12) * np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    )
    return np.sum([np.sin(harmonic * phase) / harmonic**1.8 for harmonic in range(1, 7)], axis=0)


def _synthesize_pluck(note: float, decay_seconds: float) -> Float64Array:
    tone = _synthesize_tone(note, 1.0)
    times = np.arange(len(tone)) / SAMPLE_RATE
    return tone * np.exp(-times / decay_seconds) * np.minimum(times / 0.005, 1)
