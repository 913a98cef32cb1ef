"""The speech of an utterance, resampled onto the sample grid of the mix."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from avtts.dsp.loudness import SAMPLE_RATE
from avtts.dsp.types import Float32Array
from avtts.media.audio_reader import resample_blocks
from avtts.mixing.spool import SpooledArray
from avtts.pipeline.utterance import Utterance

#: More than the radius of the resampling filter, in samples of the lower of the two rates.
FILTER_RADIUS = 32

#: Whose level is matched as one: a recording by its path, or a voice by its speaker's name.
type SpeechSource = Path | str


def get_speech_source(utterance: Utterance) -> SpeechSource:
    return utterance.shot.scene.recording or utterance.score.speaker


@dataclass(frozen=True, slots=True)
class SpooledSpeech:
    """The audio of one utterance at its own `sample_rate`."""

    source: SpeechSource
    sound: SpooledArray
    sample_rate: int
    first_sample: int  #: its index in the clip, at `sample_rate`

    def resample(self, start: int, stop: int) -> Float32Array:
        """Return the range of `resample_range`, reading only the audio that it depends on."""
        radius = _get_filter_radius(self.sample_rate)
        first = start * self.sample_rate // SAMPLE_RATE - radius
        last = stop * self.sample_rate // SAMPLE_RATE + radius
        sound = self.sound.read(first - self.first_sample, last - self.first_sample)
        return resample_range(sound, self.sample_rate, first, start=start, stop=stop)


def resample_utterance(utterance: Utterance) -> Float32Array:
    """Return the audio of `utterance` at the rate of the mix, without that of its neighbors.

    It is extrapolated at both ends instead, so that the pieces of a recording join smoothly.
    """
    sound, rate = utterance.sound, utterance.sample_rate
    radius = _get_filter_radius(rate) if len(sound) else 0
    extended = np.pad(sound, ((radius, radius), (0, 0)), "reflect", reflect_type="odd")
    start, stop = (round(time * SAMPLE_RATE) for time in (utterance.start, utterance.end))
    return resample_range(extended, rate, utterance.first_sample - radius, start=start, stop=stop)


def resample_range(
    sound: Float32Array, sample_rate: int, first_sample: int, *, start: int, stop: int
) -> Float32Array:
    """Return the samples of the mix from `start` up to `stop`, with the channels of `sound`.

    `sound` starts at the index `first_sample` of the clip at `sample_rate` Hz, and is zero outside.
    The operation is linear, so the results for the pieces of a recording sum to that for all of it.
    """
    result = np.zeros((stop - start, sound.shape[1]), np.float32)
    if not sound.any():
        return result
    # The resampler must start at a time that is a sample at both rates, and on silence.
    radius = _get_filter_radius(sample_rate)
    period = sample_rate // math.gcd(sample_rate, SAMPLE_RATE)
    padding = radius + (first_sample - radius) % period
    offset = (first_sample - padding) * SAMPLE_RATE // sample_rate - start
    for index, channel in enumerate(sound.T):
        blocks = resample_blocks([np.pad(channel, (padding, radius))], sample_rate, SAMPLE_RATE)
        samples = np.concatenate(list(blocks))[max(-offset, 0) :]
        target = result[max(offset, 0) :, index][: len(samples)]
        target[:] = samples[: len(target)]
    return result


def _get_filter_radius(sample_rate: int) -> int:
    """Return `FILTER_RADIUS` in samples at `sample_rate`."""
    return FILTER_RADIUS * math.ceil(sample_rate / SAMPLE_RATE)
