"""A looping GIF, without audio.

One palette serves a whole scene, so colors do not flicker. It is computed from a few fixed poses,
so no frames are buffered for it. Ordered dithering keeps static regions from shimmering.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import av
import numpy as np
from av.filter import Graph
from PIL import Image

from avtts.dsp.types import UInt8Array
from avtts.export.base import ExportContext, UtteranceWriter
from avtts.export.encode_queue import open_encode_queue
from avtts.export.frame_source import FrameSource, open_frame_source
from avtts.export.video import fps_to_fraction
from avtts.face.controls import Pose
from avtts.pipeline.utterance import Utterance
from avtts.render.scene import HeadNode, Scene

#: Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
MAX_GIF_FPS = 50
#: Together these show the lids, the teeth, the tongue and the throat.
PALETTE_POSES: tuple[Pose, ...] = (
    {"jaw": 9, "levator_labii": 0.5, "depressor_labii": 0.6},
    {"blink": 1, "tongue_out": 1},
)


@contextmanager
def open_gif_writer(context: ExportContext) -> Iterator[UtteranceWriter]:
    fps = min(context.render_config.fps, MAX_GIF_FPS)
    with (
        open_frame_source(context, fps=fps) as frame_source,
        av.open(str(context.path), "w", "gif") as container,
    ):
        # Cropping a frame to its opaque region loses pixels at its edge.
        options = {"gifflags": "-offsetting"} if context.render_config.is_transparent else {}
        stream = container.add_stream("gif", fps_to_fraction(fps), options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = context.render_config.picture.size
        codec.pix_fmt = "pal8"
        ditherer: _Ditherer | None = None
        scene_index = -1

        def encode_frames(frames: Iterable[av.VideoFrame]) -> None:
            for frame in frames:
                container.mux(stream.encode(frame))

        def write(utterance: Utterance) -> None:
            nonlocal ditherer, scene_index
            if ditherer is None or scene_index != utterance.shot.scene_index:
                if ditherer:
                    submit(partial(encode_frames, ditherer.finish()))
                ditherer = _Ditherer(_compute_palette(frame_source, utterance), codec)
                scene_index = utterance.shot.scene_index
            for frame_index, pixels in frame_source.iter_rgba_frames(utterance):
                submit(partial(encode_frames, ditherer.dither(frame_index, pixels)))

        with open_encode_queue(context.render_config.picture.size) as submit:
            yield write
        encode_frames(ditherer.finish() if ditherer else ())
        container.mux(stream.encode(None))


def _compute_palette(frame_source: FrameSource, utterance: Utterance) -> UInt8Array:
    """Return the palette of the scene of `utterance`: RGBA of shape (16, 16, 4).

    One entry is transparent.
    """
    caption_time = utterance.words[0].start if utterance.words else utterance.start
    stills = (
        frame_source.compositor.compose_still(utterance, time)
        for time in (caption_time, utterance.end)  # a video's colors change
    )
    pixels = np.concatenate(
        [
            frame_source.renderer.render_rgba(_set_poses(scene, pose))[::2, ::2]
            for scene, pose in zip(stills, PALETTE_POSES, strict=True)
        ]
    )
    colors = Image.fromarray(pixels[pixels[..., 3] > 127][None, :, :3])
    entries = colors.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200).getpalette("RGBA")
    palette = np.resize(np.array(entries, np.uint8), (256, 4))
    palette[-1] = (0, 255, 0, 0)
    return palette.reshape(16, 16, 4)


def _set_poses(scene: Scene, pose: Pose) -> Scene:
    nodes = [
        replace(node, pose=pose) if isinstance(node, HeadNode) else node for node in scene.nodes
    ]
    return replace(scene, nodes=nodes)


class _Ditherer:
    """Maps frames to `palette`. Its generators run on the thread that iterates them."""

    def __init__(self, palette: UInt8Array, codec: av.VideoCodecContext) -> None:
        assert codec.framerate
        self._graph, self._time_base = Graph(), 1 / codec.framerate
        self._frame_buffer, colors = (
            self._graph.add_buffer(
                width=width, height=height, format="bgra", time_base=self._time_base
            )
            for width, height in ((codec.width, codec.height), (16, 16))
        )
        mapper = self._graph.add("paletteuse", "dither=bayer:bayer_scale=4:diff_mode=rectangle")
        self._frame_buffer.link_to(mapper, 0, 0)
        colors.link_to(mapper, 0, 1)
        mapper.link_to(self._graph.add("buffersink"))
        self._graph.configure()
        colors.push(self._create_frame(0, palette))
        colors.push(None)

    def dither(self, frame_index: int, pixels: UInt8Array) -> Iterator[av.VideoFrame]:
        self._frame_buffer.push(self._create_frame(frame_index, pixels))
        yield from self._pull_frames()

    def finish(self) -> Iterator[av.VideoFrame]:
        self._frame_buffer.push(None)
        yield from self._pull_frames()

    def _create_frame(self, frame_index: int, pixels: UInt8Array) -> av.VideoFrame:
        frame = av.VideoFrame.from_numpy_buffer(pixels, "rgba").reformat(format="bgra")
        frame.pts, frame.time_base = frame_index, self._time_base
        return frame

    def _pull_frames(self) -> Iterator[av.VideoFrame]:
        try:
            while True:
                yield self._graph.vpull()
        except av.BlockingIOError, av.EOFError:
            return
