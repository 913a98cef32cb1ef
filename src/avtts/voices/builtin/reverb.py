"""Low-level reverberation, like that of a speech studio.

Natural speech always has reflections. They fill the gaps between glottal pulses and vary the phase
of the harmonics as F0 moves; without them a pulse train sounds synthetic. These have the level of a
close microphone, and are too short to be perceived as an echo.
"""

import functools

import numpy as np
from numpy.typing import NDArray

from avtts.dsp.spectral import overlap_add
from avtts.dsp.types import Float32Array

#: The time for a decay of 60 dB, typical of a small, well-damped room.
RT60_MS = 240
PRE_DELAY_MS = 1
#: The response is truncated at about 50 dB below the direct sound.
IMPULSE_RESPONSE_MS = 128


def add_reverb(samples: Float32Array, sample_rate: int, level_db: float) -> Float32Array:
    """Convolve `samples` with the room's impulse response. The length and timing are unchanged.

    `level_db` is the total energy of the reflections, relative to the direct sound.
    """
    block_length = IMPULSE_RESPONSE_MS * sample_rate // 1000
    blocks = np.pad(samples, (0, -len(samples) % block_length)).reshape(-1, block_length)
    convolved = np.fft.irfft(
        np.fft.rfft(blocks, 2 * block_length) * _create_transfer_function(sample_rate, level_db)
    )
    return overlap_add(convolved, block_length)[: len(samples)]


@functools.cache
def _create_transfer_function(sample_rate: int, level_db: float) -> NDArray[np.complex64]:
    times_ms = np.arange(IMPULSE_RESPONSE_MS * sample_rate // 1000) * 1000 / sample_rate
    decay = 10 ** (-3 * times_ms / RT60_MS) * (times_ms > PRE_DELAY_MS)
    impulse = np.random.default_rng(1).standard_normal(len(decay)) * decay
    impulse *= 10 ** (level_db / 20) / np.linalg.norm(impulse)
    impulse[0] = 1
    return np.fft.rfft(impulse, 2 * len(impulse)).astype(np.complex64)
