"""The gains of the mix: matching the sources of speech, and reaching the loudness target."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from avtts.dsp.limiter import CONTEXT_BLOCKS, compute_limiter_gain, compute_true_peaks
from avtts.dsp.loudness import (
    SAMPLES_PER_MS,
    average_steps,
    compute_gated_loudness,
    compute_weighted_power,
    db_to_amplitude,
)
from avtts.dsp.types import Float32Array, Float64Array
from avtts.mixing.speech import SpeechSource
from avtts.mixing.spool import create_spooled_array
from avtts.voices.loudness import TARGET_LUFS

#: The loudness of a voice's neutral speech. Two channels add 3 LU, and short pauses subtract some.
NOMINAL_LUFS = TARGET_LUFS + 2.6
#: The limiter's ceiling. The margin below -1 dBTP covers the overshoot of lossy codecs.
CEILING = db_to_amplitude(-2.5)
#: A recording that needs more is mostly noise.
MAX_SPEECH_GAIN_DB = 40.0

#: The most gain that is added to compensate for the limiter, which would distort beyond it.
_MAX_MAKEUP_GAIN_DB = 12.0
_TOLERANCE_LU = 0.05
_MAX_ITERATIONS = 12
_CHUNK_MS = 60_000


@dataclass(frozen=True)
class MixGains:
    """Amplitude factors, which precede the limiter."""

    speech: dict[SpeechSource, float]
    background: float


def get_matching_gain_db(loudness: float | None) -> float:
    """Return the gain that brings speech of `loudness` LUFS to `NOMINAL_LUFS`; 0 for silence."""
    return 0.0 if loudness is None else min(NOMINAL_LUFS - loudness, MAX_SPEECH_GAIN_DB)


class LevelMeter:
    """Records the power and the peak of each millisecond of the speech and of the background.

    They predict the loudness of the limited mix at any gain, without another pass over the audio.
    """

    def __init__(self) -> None:
        #: Columns: the source's index, then the power and the peak of speech and of background.
        self._rows = create_spooled_array(5)
        self._source_indices: dict[SpeechSource, int] = {}
        self._sources_with_speech: set[SpeechSource] = set()

    def add(
        self,
        source: SpeechSource,
        speech: Float32Array,
        background: Float32Array | None,
        *,
        has_speech: bool,
    ) -> None:
        """Append whole milliseconds of mono or stereo audio. Mono is played on both channels."""
        rows = np.zeros((len(speech) // SAMPLES_PER_MS, 5), np.float32)
        rows[:, 0] = self._source_indices.setdefault(source, len(self._source_indices))
        for column, sound in ((1, speech), (3, background)):
            if sound is not None:
                rows[:, column] = compute_weighted_power(sound) * (2 / sound.shape[1])
                rows[:, column + 1] = compute_true_peaks(
                    sound, block_length=SAMPLES_PER_MS, threshold=np.inf
                )
        self._rows.append(rows)
        if has_speech:
            self._sources_with_speech.add(source)

    def compute_gains(self, target_lufs: float | None) -> MixGains:
        """Return the gains that give `target_lufs`, or for None that leave the speech unchanged."""
        steps = self._collect_speech_steps()
        if target_lufs is None:
            loudness = compute_gated_loudness(np.concatenate([[], *steps.values()]))
            background_gain = db_to_amplitude(-get_matching_gain_db(loudness))
            return MixGains(dict.fromkeys(self._source_indices, 1.0), background_gain)
        loudnesses = {source: compute_gated_loudness(power) for source, power in steps.items()}

        def create_gains(gain_db: float) -> MixGains:
            speech_gains = {
                source: db_to_amplitude(gain_db + get_matching_gain_db(loudness))
                for source, loudness in loudnesses.items()
                if loudness is not None
            }
            unity_gains = dict.fromkeys(self._source_indices, 1.0)
            return MixGains(unity_gains | speech_gains, db_to_amplitude(gain_db))

        gain_db, max_gain_db = target_lufs - NOMINAL_LUFS, None
        for _ in range(_MAX_ITERATIONS):
            loudness = self._predict_loudness(create_gains(gain_db))
            if loudness is None or abs(target_lufs - loudness) < _TOLERANCE_LU:
                break
            gain_db += target_lufs - loudness
            max_gain_db = gain_db + _MAX_MAKEUP_GAIN_DB if max_gain_db is None else max_gain_db
            gain_db = min(gain_db, max_gain_db)
        return create_gains(gain_db)

    def _iter_chunks(self, margin_ms: int = 0) -> Iterator[Float32Array]:
        """Yield the columns in chunks, each with `margin_ms` of context on both sides."""
        for start in range(0, self._rows.row_count, _CHUNK_MS):
            stop = min(start + _CHUNK_MS, self._rows.row_count)
            yield self._rows.read(start - margin_ms, stop + margin_ms).T

    def _collect_speech_steps(self) -> dict[SpeechSource, Float64Array]:
        """Return the `average_steps` of each source that has speech."""
        steps: dict[SpeechSource, list[Float64Array]] = {}
        sources = list(self._source_indices)
        for indices, power, *_ in self._iter_chunks():
            for index in np.unique(indices):
                if (source := sources[int(index)]) in self._sources_with_speech:
                    steps.setdefault(source, []).append(average_steps(power[indices == index]))
        return {source: np.concatenate(arrays) for source, arrays in steps.items()}

    def _predict_loudness(self, gains: MixGains) -> float | None:
        """Return the loudness of the limited mix, assuming uncorrelated speech and background."""
        source_gains = np.array([gains.speech[source] for source in self._source_indices])
        steps = [np.empty(0)]
        for indices, speech_power, speech_peaks, power, peaks in self._iter_chunks(CONTEXT_BLOCKS):
            speech_gain = source_gains[indices.astype(int)]
            power = speech_gain**2 * speech_power + gains.background**2 * power
            peaks = np.hypot(speech_gain * speech_peaks, gains.background * peaks)
            power *= compute_limiter_gain(peaks, CEILING) ** 2
            steps.append(average_steps(power[CONTEXT_BLOCKS:-CONTEXT_BLOCKS]))
        return compute_gated_loudness(np.concatenate(steps))
