"""Music and the sound of videos, as stereo at the rate of the mix."""

import threading
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import numpy as np

from avtts.dsp.loudness import (
    SAMPLE_RATE,
    average_steps,
    compute_gated_loudness,
    compute_weighted_power,
)
from avtts.dsp.streaming import iter_overlapping_chunks
from avtts.dsp.types import Float32Array
from avtts.media.audio_decoder import open_audio_decoder
from avtts.mixing.spool import create_spooled_array

#: Short enough to keep the beat of a loop that is cut at a bar line.
LOOP_CROSSFADE_LENGTH = SAMPLE_RATE // 25


def convert_to_stereo(sound: Float32Array) -> Float32Array:
    """Return `sound`, of shape (samples, 1 or 2), with mono copied to both channels."""
    return sound if sound.shape[1] == 2 else np.hstack([sound, sound])


def iter_stereo_blocks(path: Path) -> Generator[Float32Array]:
    """Yield the audio of `path` in blocks of shape (samples, 2)."""
    with open_audio_decoder(path) as decoder:
        layout_name = "mono" if decoder.channel_count == 1 else "stereo"
        for block in decoder.iter_blocks(sample_rate=SAMPLE_RATE, layout_name=layout_name):
            yield convert_to_stereo(block)


def measure_file_loudness(path: Path, *, max_seconds: int) -> float | None:
    """Return the loudness in LUFS of the first `max_seconds` of `path`, or None if it is silent.

    Seconds of silence are not counted.
    """
    steps = []
    with closing(iter_stereo_blocks(path)) as blocks:
        for chunk, _ in iter_overlapping_chunks(blocks, hop_frames=SAMPLE_RATE, lookahead_frames=0):
            step_power = average_steps(compute_weighted_power(chunk))
            if compute_gated_loudness(step_power) is not None:
                steps.append(step_power)
            if len(steps) == max_seconds:
                break
    return compute_gated_loudness(np.concatenate([[], *steps]))


class SoundFile:
    """Random access to the audio of `path`, which is decoded once, as far as it is read."""

    def __init__(self, path: Path) -> None:
        self._blocks = iter_stereo_blocks(path)
        self._decoded = create_spooled_array(2)
        self._lock = threading.Lock()

    def decode_until(self, stop: int) -> int:
        """Return the number of decoded samples, which is below `stop` only at the file's end."""
        with self._lock:
            while self._decoded.row_count < stop:
                if (block := next(self._blocks, None)) is None:
                    break
                self._decoded.append(block)
            return self._decoded.row_count

    def read(self, start: int, stop: int) -> Float32Array:
        """Return the samples from `start` up to `stop`, with zeros outside the file."""
        self.decode_until(stop)
        return self._decoded.read(start, stop)

    def read_looped(self, start: int, stop: int) -> Float32Array:
        """Like `read` for a `start` from 0, with the end cross-faded into the beginning."""
        length = self.decode_until(stop + 2 * LOOP_CROSSFADE_LENGTH)
        fade_length = min(LOOP_CROSSFADE_LENGTH, length // 2)
        period, pieces = length - fade_length, []
        for loop_start in range(start - start % period, stop, period):
            first, last = max(start - loop_start, 0), min(stop - loop_start, period)
            piece = self._decoded.read(first, last)
            if loop_start and first < fade_length:
                angles = np.pi / 2 * np.arange(first, min(last, fade_length))[:, None] / fade_length
                tail = self._decoded.read(period + first, period + first + len(angles))
                piece[: len(tail)] = piece[: len(tail)] * np.sin(angles) + tail * np.cos(angles)
            pieces.append(piece)
        return np.concatenate(pieces)
