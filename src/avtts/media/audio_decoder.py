"""Decoding the audio stream of a media file with FFmpeg, aligned to the file's timestamps."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from avtts.dsp.types import Float32Array
from avtts.errors import InputError, create_read_error
from avtts.media.container import get_start_seconds, open_local_container

_BLOCK_LENGTH = 32_768  #: samples
#: A longer gap between timestamps is silence that the encoder did not store.
_MAX_TIMESTAMP_JITTER_SECONDS = 0.03
#: Some programs store 16-bit integer values as floats. Anything larger is corrupt.
_MAX_SAMPLE_MAGNITUDE = 2.0**15


class AudioDecoder:
    """A single pass over the best audio stream of a container. Use `open_audio_decoder`."""

    def __init__(self, path: Path, file: BinaryIO, container: InputContainer) -> None:
        stream = container.streams.best("audio")
        if not isinstance(stream, av.AudioStream):
            raise InputError(
                "{path} has no sound track; give a recording of speech",
                code="no_audio_stream",
                path=path,
            )
        self.path, self.file, self.container, self.stream = path, file, container, stream
        self._frames = self._decode_frames()
        self._first_frame = first_frame = next(self._frames, None)
        self.sample_rate: int = first_frame.sample_rate if first_frame else 1
        self.channel_count: int = first_frame.layout.nb_channels if first_frame else 1

    def iter_blocks(
        self, *, sample_rate: int | None = None, layout_name: str | None = None
    ) -> Iterator[Float32Array]:
        """Yield blocks of shape (samples, channels). A late start and gaps become silence.

        `sample_rate` in Hz and FFmpeg's `layout_name` are by default those of the stream.
        """
        if self._first_frame is None:
            return
        layout = av.AudioLayout(layout_name) if layout_name else self._first_frame.layout
        sample_rate = sample_rate or self.sample_rate
        all_frames = self._fill_gaps(chain([self._first_frame], self._frames))
        # The sample rate and the channels can change within a concatenation of files.
        for _, frames in groupby(all_frames, _get_frame_format):
            resampler = av.AudioResampler("flt", layout, sample_rate, frame_size=_BLOCK_LENGTH)
            for frame in chain(frames, [None]):
                for converted in resampler.resample(frame):
                    block = converted.to_ndarray().reshape(-1, layout.nb_channels)
                    block = block.astype(np.float32)
                    block[~(np.abs(block) <= _MAX_SAMPLE_MAGNITUDE)] = 0  # includes NaN
                    yield block

    def _decode_frames(self) -> Iterator[av.AudioFrame]:
        """Skip corrupt packets, as players do. A corrupt end shortens the decoded duration."""
        with suppress(av.FFmpegError):
            for packet in self.container.demux(self.stream):
                with suppress(av.FFmpegError):
                    yield from self.stream.decode(packet)

    def _fill_gaps(self, frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
        start_seconds, elapsed_seconds = get_start_seconds(self.container), 0.0
        for frame in frames:
            gap_seconds = 0 if frame.time is None else frame.time - start_seconds - elapsed_seconds
            if gap_seconds > _MAX_TIMESTAMP_JITTER_SECONDS:
                yield from _generate_silence(frame, round(gap_seconds * frame.sample_rate))
                elapsed_seconds += gap_seconds
            elapsed_seconds += frame.samples / frame.sample_rate
            frame.pts = None
            yield frame


@contextmanager
def open_audio_decoder(path: Path) -> Iterator[AudioDecoder]:
    """Open `path`, or raise `InputError` if it is not a readable file with an audio stream."""
    if not path.exists():
        raise InputError(
            "{path} does not exist; give an audio or video file",
            code="media_file_missing",
            path=path,
        )
    if not path.is_file():
        raise InputError(
            "{path} is not a file; give an audio or video file",
            code="media_path_not_file",
            path=path,
        )
    if not path.stat().st_size:
        raise InputError(
            "{path} is empty; record or copy it again", code="media_file_empty", path=path
        )
    try:
        with path.open("rb") as file, open_local_container(file) as container:
            yield AudioDecoder(path, file, container)
    except av.FFmpegError as error:
        raise InputError(
            "{path} is not audio or video, or is cut off; give a file such as .wav, .mp3 or .mp4",
            code="media_format_invalid",
            path=path,
        ) from error
    except OSError as error:
        raise create_read_error(path, error) from error


def _get_frame_format(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


def _generate_silence(template: av.AudioFrame, sample_count: int) -> Iterator[av.AudioFrame]:
    """Yield `sample_count` samples of silence in the format of `template`."""
    zero_byte = b"\x80" if template.format.name.startswith("u8") else b"\0"
    for start in range(0, sample_count, _BLOCK_LENGTH):
        frame_length = min(_BLOCK_LENGTH, sample_count - start)
        frame = av.AudioFrame(template.format.name, template.layout, frame_length)
        frame.sample_rate = template.sample_rate
        for plane in frame.planes:
            plane.update(zero_byte * plane.buffer_size)
        yield frame
