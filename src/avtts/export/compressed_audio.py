"""Audio encoded by FFmpeg: MP3 and M4A files, and the audio stream of a video."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

import av
from av.container import OutputContainer

from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.chapters import ChapterList
from avtts.pipeline.utterance import Utterance

#: The rate that video editors expect, regardless of that of the voice.
SAMPLE_RATE = 48_000
CHANNEL_LAYOUTS = {1: "mono", 2: "stereo"}
#: With the index at the front, a browser plays an MP4, M4A or MOV file before it has all of it.
FAST_START_OPTIONS = {"movflags": "+faststart"}


@dataclass(frozen=True)
class AudioCodec:
    name: str
    options: dict[str, str]
    bit_rate: int  #: bits per second, per channel


#: Temporal noise shaping adds overshoots of several decibels to sharp attacks.
AAC = AudioCodec("aac", {"aac_coder": "fast", "aac_tns": "0"}, 96_000)
#: At a constant stereo bit rate, the frames that LAME flushes at the end overflow FFmpeg's buffer.
MP3 = AudioCodec("libmp3lame", {"abr": "1"}, 96_000)
OPUS = AudioCodec("libopus", {"compression_level": "5"}, 64_000)
PCM = AudioCodec("pcm_s16le", {}, 16 * SAMPLE_RATE)


class AudioStream:
    """A new audio stream of `container`. It resamples, and copies mono to every channel."""

    def __init__(self, container: OutputContainer, codec: AudioCodec, channel_count: int) -> None:
        self._container, self._layout = container, CHANNEL_LAYOUTS[channel_count]
        stream = container.add_stream(codec.name, SAMPLE_RATE, codec.options, layout=self._layout)
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.bit_rate = codec.bit_rate * channel_count
        self._stream, self._channel_count = stream, channel_count

    def write_audio(self, utterance: Utterance) -> None:
        """Encode the audio of `utterance`, timestamped with its position in the clip."""
        if not len(utterance.sound):
            return
        sound = utterance.sound.repeat(self._channel_count // utterance.sound.shape[1], axis=1)
        frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), "flt", self._layout)
        frame.sample_rate, frame.pts = utterance.sample_rate, utterance.first_sample
        frame.time_base = Fraction(1, utterance.sample_rate)
        self._container.mux(self._stream.encode(frame))

    def flush_encoder(self) -> None:
        self._container.mux(self._stream.encode())


@contextmanager
def open_mp3_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    """Write MP3. Its chapters precede the audio, so they take a pass of their own."""
    project = context.render_config.project
    chapters = ChapterList(project.direction)
    if any(scene.config.chapter for scene in context.clip.timeline.scenes):
        for utterance in context.clip:
            chapters.add_utterance(utterance)
            context.report_progress(0)
    with av.open(str(context.path), "w", "mp3") as container:
        container.set_chapters(chapters.get_chapters())
        stream = AudioStream(container, MP3, context.clip.channel_count)
        yield stream.write_audio
        stream.flush_encoder()


@contextmanager
def open_m4a_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    chapters = ChapterList(context.render_config.project.direction)
    with av.open(str(context.path), "w", "ipod", FAST_START_OPTIONS) as container:
        stream = AudioStream(container, AAC, context.clip.channel_count)

        def write(utterance: Utterance) -> None:
            chapters.add_utterance(utterance)
            stream.write_audio(utterance)

        yield write
        stream.flush_encoder()
        container.set_chapters(chapters.get_chapters())
