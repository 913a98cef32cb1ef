"""Video files with stereo audio and chapters.

Frames and samples get absolute timestamps from the timeline, so they cannot drift apart. The
container compensates for the audio encoder's delay.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from avtts.dsp.types import UInt8Array
from avtts.errors import InputError
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.chapters import ChapterList
from avtts.export.compressed_audio import (
    AAC,
    FAST_START_OPTIONS,
    OPUS,
    PCM,
    AudioCodec,
    AudioStream,
)
from avtts.export.encode_queue import open_encode_queue
from avtts.export.frame_source import open_frame_source
from avtts.pipeline.utterance import Utterance
from avtts.render.settings import validate_video_size

#: Players guess the color space of untagged HD video, which tints skin red or green.
BT709 = 1


@dataclass(frozen=True)
class EncoderConfig:
    container: str
    container_options: dict[str, str]
    video_codec: str
    video_options: dict[str, str]
    audio_codec: AudioCodec
    pixel_format: str = "yuv420p"


MP4 = EncoderConfig(
    container="mp4",
    container_options=FAST_START_OPTIONS,
    video_codec="libx264",
    video_options={"preset": "veryfast", "crf": "20"},
    audio_codec=AAC,
)
WEBM = EncoderConfig(
    container="webm",
    container_options={"fflags": "+bitexact"},  # no random identifier, so output is deterministic
    video_codec="libvpx-vp9",
    video_options={"deadline": "realtime", "cpu-used": "8", "crf": "26", "b": "0", "row-mt": "1"},
    audio_codec=OPUS,
)
#: ProRes 4444, the format with alpha that video editors import. `prores_aw` is the faster encoder.
TRANSPARENT_MOV = EncoderConfig(
    container="mov",
    container_options=FAST_START_OPTIONS,
    video_codec="prores_aw",
    video_options={"profile": "4", "vendor": "apl0"},
    audio_codec=PCM,
    pixel_format="yuva444p10le",
)


def fps_to_fraction(fps: float) -> Fraction:
    return Fraction(fps).limit_denominator(1001)


class VideoFile:
    """The video and audio streams of an open `container`."""

    def __init__(
        self,
        container: OutputContainer,
        config: EncoderConfig,
        size: tuple[int, int],
        fps: float,
    ) -> None:
        self.container = container
        video = container.add_stream(config.video_codec, fps_to_fraction(fps), config.video_options)
        assert isinstance(video, av.VideoStream)
        self._video_stream, self._pixel_format = video, config.pixel_format
        self.audio_stream = AudioStream(container, config.audio_codec, channel_count=2)
        codec = video.codec_context
        codec.width, codec.height = size
        codec.pix_fmt, codec.color_range = config.pixel_format, ColorRange.MPEG
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.thread_type = "FRAME"  # encodes in the background while the next frame is drawn

    def write_frame(self, frame_index: int, pixels: UInt8Array) -> None:
        """Encode `pixels`: YUV 4:2:0 as (height * 3 // 2, width) or RGBA as (height, width, 4)."""
        frame = av.VideoFrame.from_numpy_buffer(pixels, "rgba" if pixels.ndim == 3 else "yuv420p")
        if pixels.ndim == 3:
            frame = frame.reformat(
                format=self._pixel_format, dst_colorspace="ITU709", dst_color_range="MPEG"
            )
        frame.pts = frame_index
        self.container.mux(self._video_stream.encode(frame))

    def flush_encoders(self) -> None:
        self.container.mux(self._video_stream.encode())
        self.audio_stream.flush_encoder()


@contextmanager
def open_video(
    path: Path, config: EncoderConfig, size: tuple[int, int], fps: float
) -> Iterator[VideoFile]:
    with av.open(str(path), "w", config.container, config.container_options) as container:
        file = VideoFile(container, config, size, fps)
        yield file
        file.flush_encoders()


def open_mp4_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter]:
    """Write H.264 and AAC."""
    if context.render_config.is_transparent:
        raise InputError(
            "MP4 cannot be transparent; write .webm or .mov, or choose a colour to key out",
            code="mp4_not_transparent",
        )
    return _open_video_writer(context, MP4)


def open_webm_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter]:
    """Write VP9 and Opus, with transparency if the background has it."""
    is_transparent = context.render_config.is_transparent
    return _open_video_writer(
        context, replace(WEBM, pixel_format="yuva420p") if is_transparent else WEBM
    )


def open_mov_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter]:
    """Write ProRes 4444 and PCM if the background is transparent, and otherwise H.264 and AAC."""
    is_transparent = context.render_config.is_transparent
    return _open_video_writer(
        context, TRANSPARENT_MOV if is_transparent else replace(MP4, container="mov")
    )


@contextmanager
def _open_video_writer(context: ExportContext, config: EncoderConfig) -> Iterator[UtteranceWriter]:
    render_config = context.render_config
    validate_video_size(size := render_config.picture.size)
    chapters = ChapterList(render_config.project.direction)
    with (
        open_frame_source(context) as frame_source,
        open_video(context.path, config, size, render_config.fps) as file,
        open_encode_queue(size) as submit,
    ):
        iter_frames = (
            frame_source.iter_rgba_frames
            if render_config.is_transparent
            else frame_source.iter_yuv420_frames
        )

        def write(utterance: Utterance) -> None:
            _ = utterance.sound  # synthesized here, so that only one thread ever uses the voice
            chapters.add_utterance(utterance)
            submit(partial(file.audio_stream.write_audio, utterance))
            for frame_index, pixels in iter_frames(utterance):
                submit(partial(file.write_frame, frame_index, pixels))

        yield write
        submit(partial(file.container.set_chapters, chapters.get_chapters()))
