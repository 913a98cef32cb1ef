"""A video or an animated image as a `Visual`: decoding and seeking by timestamp."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition
from PIL import Image

from avtts.errors import InputError
from avtts.media.container import (
    get_declared_duration,
    get_format_name,
    get_start_seconds,
    open_local_container,
)
from avtts.media.frame_converter import FrameConverter
from avtts.media.truncation import is_truncated
from avtts.media.visual_base import Size, Visual

_VIDEO_FORMATS = frozenset(
    {"mov", "matroska", "avi", "mpegts", "mpeg", "ogg", "asf", "flv", "mxf", "dv", "yuv4mpegpipe"}
)
_ANIMATED_IMAGE_FORMATS = frozenset({"gif", "apng", "webp_anim"})
#: FFmpeg's native VP8 and VP9 decoders ignore the alpha channel of WebM.
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
#: A longer jump forward seeks, and a shorter one decodes the frames in between.
_MAX_SKIP_SECONDS = 5.0
#: WebM and FLV round timestamps to milliseconds.
_TIMESTAMP_TOLERANCE_SECONDS = 0.001


class _TimedFrame(NamedTuple):
    seconds: float
    frame: av.VideoFrame


class Video(Visual):
    """Time 0 is the start of the container, as it is for the audio of the same file."""

    _current: _TimedFrame
    _next: _TimedFrame | None  #: None after the last frame
    _first_seconds: float

    def __init__(self, path: Path) -> None:
        self._path, self._resources = path, ExitStack()
        try:
            self._open_container()
            duration = self._read_duration()
            if is_truncated(self._file, self._container, self._stream, duration):
                raise InputError(
                    "the video {path} is cut off; copy or export it again",
                    code="truncated_video_media",
                    path=path,
                )
            self._rewind()
        except BaseException:
            self._resources.close()
            raise
        if get_format_name(self._container) == "mov":  # its duration excludes a late start
            duration += max(self._first_seconds, 0)
        self.duration, self.has_audio = duration, bool(self._container.streams.audio)
        sample_aspect_ratio = float(self._stream.sample_aspect_ratio or 1)
        self._converter = FrameConverter(self._current.frame, sample_aspect_ratio)
        self.size = self._converter.display_size

    def get_frame(self, seconds: float, size: Size) -> Image.Image:
        """Return the last frame that starts by `seconds`, or the first one before any starts."""
        shown_seconds = self._current.seconds
        seconds = max(seconds + _TIMESTAMP_TOLERANCE_SECONDS, self._first_seconds)
        is_far_ahead = self._next and seconds > self._next.seconds + _MAX_SKIP_SECONDS
        if seconds < shown_seconds or is_far_ahead:
            self._seek(min(seconds, self.duration or 0))
        while self._next and self._next.seconds <= seconds:
            self._current, self._next = self._next, next(self._frames, None)
        if self._current.seconds != shown_seconds:
            self._cached_frame = None
        return super().get_frame(seconds, size)

    def close(self) -> None:
        super().close()
        self._resources.close()

    def _render_frame(self, size: Size) -> Image.Image:
        return self._converter.convert_frame(self._current.frame, size)

    def _open_container(self) -> None:
        self._resources.close()
        try:
            self._file = self._resources.enter_context(self._path.open("rb"))
            self._container = self._resources.enter_context(open_local_container(self._file))
        except (av.FFmpegError, OSError) as error:
            raise _create_format_error(self._path) from error
        self._stream = _select_stream(self._container, self._path)
        self._start_seconds = get_start_seconds(self._container)
        self._decoder = self._stream.cctx
        tags = {key.lower(): value for key, value in self._stream.metadata.items()}
        if tags.get("alpha_mode") == "1" and self._decoder.name in _ALPHA_DECODERS:
            codec = av.Codec(_ALPHA_DECODERS[self._decoder.name], "r")
            self._decoder = codec.create("video")

    def _read_duration(self) -> float:
        """Return the header's duration, or else scan the packets, as a browser's WebM needs."""
        if duration := get_declared_duration(self._file, self._container, self._stream):
            return duration
        end_ticks = 0
        for packet in self._demux_packets():
            end_ticks = max(end_ticks, (packet.pts or packet.dts or 0) + (packet.duration or 0))
        return self._convert_to_seconds(end_ticks)

    def _rewind(self) -> None:
        """Reopen the file, since not every demuxer can seek to its first packet."""
        self._open_container()
        if not self._start_decoding():
            raise _create_format_error(self._path)
        self._first_seconds = self._current.seconds

    def _seek(self, seconds: float) -> None:
        """Make the current frame one that starts by `seconds`.

        Without an index, as in MPEG-TS, the next keyframe may be too late; the margin then grows.
        The frames of an animated image depend on all earlier ones.
        """
        margin_seconds = 0.0
        is_seekable = get_format_name(self._container) not in _ANIMATED_IMAGE_FORMATS
        while is_seekable and margin_seconds < seconds:
            position_seconds = self._start_seconds + seconds - margin_seconds
            with suppress(av.FFmpegError):
                ticks = int(position_seconds / (self._stream.time_base or 1))
                self._container.seek(ticks, stream=self._stream)
                self._decoder.flush_buffers()
                if self._start_decoding(from_keyframe=True) and self._current.seconds <= seconds:
                    return
            margin_seconds = 2 * margin_seconds + 1
        self._rewind()

    def _start_decoding(self, *, from_keyframe: bool = False) -> bool:
        """Decode two frames from the demuxer's position. Return whether there is any frame."""
        self._frames = self._decode_frames(from_keyframe)
        if first := next(self._frames, None):
            self._current, self._next = first, next(self._frames, None)
        return first is not None

    def _decode_frames(self, awaits_keyframe: bool) -> Iterator[_TimedFrame]:
        """Skip corrupt packets, as players do. A frame without a timestamp follows the last."""
        interval_seconds = 1 / float(self._stream.guessed_rate or 25)
        seconds = -interval_seconds
        for packet in self._demux_packets():
            if awaits_keyframe := awaits_keyframe and not packet.is_keyframe:
                continue
            with suppress(av.FFmpegError):
                for frame in self._decoder.decode(packet):
                    ticks = frame.best_effort_timestamp
                    seconds += interval_seconds
                    seconds = seconds if ticks is None else self._convert_to_seconds(ticks)
                    yield _TimedFrame(seconds, frame)

    def _demux_packets(self) -> Iterator[av.Packet[av.VideoStream]]:
        with suppress(av.FFmpegError):
            yield from self._container.demux(self._stream)

    def _convert_to_seconds(self, ticks: int) -> float:
        return float(ticks * (self._stream.time_base or 0)) - self._start_seconds


def _select_stream(container: InputContainer, path: Path) -> av.VideoStream:
    """Return the first video stream that is not an audio file's cover image."""
    streams = [
        stream
        for stream in container.streams.video
        if not stream.disposition & Disposition.attached_pic
    ]
    if container.streams.audio and not streams:
        raise InputError(
            "{path} has sound and no picture; give an image, a video or a PDF, "
            "or use this file as a recording or as music",
            code="audio_given_as_visual",
            path=path,
        )
    is_supported = get_format_name(container) in _VIDEO_FORMATS | _ANIMATED_IMAGE_FORMATS
    if not streams or not is_supported or streams[0].cctx is None:
        raise _create_format_error(path)
    return streams[0]


def _create_format_error(path: Path) -> InputError:
    return InputError(
        "{path} is damaged, or is not an image, a video or a PDF; "
        "give a file such as .png, .jpg, .mp4 or .pdf",
        code="unreadable_visual",
        path=path,
    )
