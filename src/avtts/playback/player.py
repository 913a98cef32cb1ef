"""Transport controls for buffered utterances, and the pose that matches the audible audio."""

import math
from collections.abc import Callable

import numpy as np

from avtts.core.phonemes import PAUSE
from avtts.dsp.types import Float32Array
from avtts.errors import UnavailableError
from avtts.face.controls import Pose
from avtts.playback.audio_output import AudioOutput, SilentClock
from avtts.playback.noise_mixer import NoiseMix
from avtts.playback.utterance_buffer import UtteranceBuffer

#: Sound servers drop the end of their buffer when a stream closes.
TAIL_SECONDS = 0.05
#: Audio that starts or stops inside a word is faded, to avoid a click.
FADE_SECONDS = 0.005
#: A clip starts with a silence for anticipatory lip movement. The device's start-up time covers
#: part of it, so that part is not sent.
MAX_SKIPPED_SILENCE_SECONDS = 0.05


class Player:
    """Call `update` before each frame. The audio device is open only while playing.

    With no sound device, `update` raises `UnavailableError`; or, given `on_no_device`, it calls
    that and continues on a `SilentClock`.
    """

    def __init__(
        self, buffer: UtteranceBuffer, *, on_no_device: Callable[[], object] | None = None
    ) -> None:
        self.buffer = buffer
        self.mix = NoiseMix()
        self.loop = False
        self.is_playing = False
        self.position = 0.0  #: seconds into the clip, as of the last `update`
        self._on_no_device = on_no_device
        self._clock: AudioOutput | SilentClock | None = None
        self._span = (0.0, math.inf)
        self._audio_start = 0.0

    def play(self, span: tuple[float, float] | None = None) -> None:
        """Play from `position` to the end, or only `span`, a start and an end in seconds."""
        self.seek(span[0] if span else self.position)
        self._span = span or (0.0, math.inf)
        self.is_playing = True

    def pause(self) -> None:
        self.is_playing = False
        self._stop_clock()

    def seek(self, position: float) -> None:
        self._stop_clock()
        self.position = max(position, 0.0)

    def update(self) -> None:
        """Advance `position`, and start, loop or stop the audio. It never blocks."""
        self.buffer.prefetch(self.position)
        if not self.is_playing:
            return
        if self.buffer.error:
            self.pause()
            raise self.buffer.error
        if self._clock is None and self.buffer.get_buffered_end(self.position) == self.position:
            return
        clock_time = self._read_clock()
        self.position = min(max(self.position, clock_time), self._end)
        if clock_time >= self._end + TAIL_SECONDS:
            if self.loop:
                self.seek(self._span[0])
            else:
                self.pause()

    def get_pose(self, *, lookahead_seconds: float = 0.0) -> Pose | None:
        """Return the pose for `lookahead_seconds` from now, or None if it is not buffered yet."""
        return self.buffer.get_pose(self.get_frame_time(lookahead_seconds))

    def get_frame_time(self, lookahead_seconds: float) -> float:
        """Return the clip time that will be audible `lookahead_seconds` from now."""
        return min(self.position + (lookahead_seconds if self._clock else 0), self._end)

    def close(self) -> None:
        self.pause()
        self.buffer.close()

    @property
    def _end(self) -> float:
        return min(self._span[1], self.buffer.duration if self.buffer.is_complete else math.inf)

    def _read_clock(self) -> float:
        try:
            self._clock = self._clock or self._open_audio_output()
            return self._clock.get_position()
        except UnavailableError:
            if self._on_no_device is None:
                raise
            self._stop_clock()
            self._clock = SilentClock(self.buffer.get_buffered_end, self.position)
            self._on_no_device()
            return self.position

    def _open_audio_output(self) -> AudioOutput:
        utterance = self.buffer.utterances[0]
        first_phone = utterance.score.phones[0]
        silence = first_phone.duration_ms / 1000 if first_phone.phoneme == PAUSE else 0.0
        self._audio_start = self.position or min(silence, MAX_SKIPPED_SILENCE_SECONDS)
        return AudioOutput(self._read_samples, utterance.sample_rate, self._audio_start)

    def _read_samples(self, start_index: int, count: int) -> Float32Array:
        """Return mixed and faded samples. Called on the device's thread."""
        rate = self.buffer.utterances[0].sample_rate
        audio = self.mix.apply(self.buffer.read_samples(start_index, count), start_index, rate)
        times = (start_index + np.arange(len(audio))) / rate
        edge_distances = np.minimum(times - self._audio_start, self._end - times)
        return audio * np.clip(edge_distances / FADE_SECONDS, 0, 1).astype(np.float32)

    def _stop_clock(self) -> None:
        if self._clock:
            self._clock.close()
            self._clock = None
