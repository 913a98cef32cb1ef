"""PNG output: a still image, or every frame if the name is a pattern such as `frame%04d.png`."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from avtts.core.phonemes import VOWELS
from avtts.dsp.types import Float64Array
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.encode_queue import open_encode_queue
from avtts.export.frame_source import open_frame_source
from avtts.face.animation import Animation
from avtts.pipeline.utterance import Utterance
from avtts.storage.frame_sequence import format_frame_path, is_sequence_pattern

#: One prediction filter for all rows. Pillow tries each, which is slower and gives a larger file.
ENCODER_OPTIONS = {"compression_level": "1", "pred": "up"}
#: The jaw opening of a still image: visibly speaking, but not wide open.
PORTRAIT_JAW_DEGREES = 5.0


def open_png_writer(context: ExportContext) -> AbstractContextManager[UtteranceWriter | None]:
    if is_sequence_pattern(context.path):
        return _open_sequence_writer(context)
    return _open_still_writer(context)


@contextmanager
def _open_still_writer(context: ExportContext) -> Iterator[None]:
    """Write the frame of the first spoken utterance that has the lowest portrait cost."""
    config = context.render_config
    spoken_utterances = (
        utterance
        for utterance in context.clip.timeline.iter_utterances()
        if utterance.score.has_speech and utterance.timed_score.get_frame_range(config.fps)
    )
    utterance = next(spoken_utterances, None) or next(iter(context.clip))
    animation = utterance.animation(config.fps)
    frame_index = animation.frames[int(np.argmin(_compute_portrait_costs(utterance, animation)))]
    with open_frame_source(context) as frame_source:
        scene = frame_source.compositor.compose_still(utterance, frame_index / config.fps)
        pixels = frame_source.renderer.render_rgba(scene)
    _write_png(pixels, context.path, config.is_transparent)
    yield


def _compute_portrait_costs(utterance: Utterance, animation: Animation) -> Float64Array:
    """Return a cost for each frame, lowest on an open, unrounded vowel with the eyes open."""
    curves, times = animation.curves, np.array(animation.frames) / animation.fps
    is_vowel = np.array([phone.phoneme in VOWELS for phone in utterance.score.phones])
    is_vowel_frame = is_vowel[np.searchsorted(utterance.times[1:-1], times, side="right")]
    distortion = curves["oris"] + sum(curves[control] for control in ("seal", "tuck", "tongue_out"))
    jaw_error = np.abs(curves["jaw"] - PORTRAIT_JAW_DEGREES)
    return np.asarray(jaw_error + 5 * distortion + 20 * ~is_vowel_frame + 100 * curves["blink"])


@contextmanager
def _open_sequence_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    config = context.render_config
    with (
        open_frame_source(context) as frame_source,
        open_encode_queue(config.picture.size, threads=2) as submit,
    ):

        def write_frames(utterance: Utterance) -> None:
            for frame_index, pixels in frame_source.iter_rgba_frames(utterance):
                path = format_frame_path(context.path, frame_index + 1)
                submit(partial(_write_png, pixels, path, config.is_transparent))

        yield write_frames


def _write_png(pixels: NDArray[np.uint8], path: Path, is_transparent: bool) -> None:
    codec = av.CodecContext.create("png", "w")
    codec.height, codec.width = pixels.shape[:2]
    codec.pix_fmt = "rgba" if is_transparent else "rgb24"
    codec.options, codec.thread_count = dict(ENCODER_OPTIONS), 1
    (packet,) = codec.encode(av.VideoFrame.from_numpy_buffer(pixels, "rgba"))
    path.write_bytes(packet)
