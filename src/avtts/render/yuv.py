"""A video frame in planar YUV 4:2:0 that is updated one rectangle at a time."""

import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from avtts.render.gl import Framebuffer
from avtts.render.scene import Rectangle
from avtts.render.settings import validate_video_size

#: Rows that are converted above a rectangle and discarded. swscale rounds its last two rows
#: differently, and its accurate rounding, which does not, takes 40% longer.
PADDING_ROW_COUNT = 2


class Yuv420Frame:
    """A frame of `size` pixels in BT.709 limited range."""

    def __init__(self, size: tuple[int, int]) -> None:
        validate_video_size(size)
        self.size = width, height = size
        self.pixels = np.empty((height * 3 // 2, width), np.uint8)
        chroma = self.pixels[height:].reshape(2, height // 2, width // 2)
        self._planes = self.pixels[:height], *chroma
        self._converter = VideoReformatter()

    def update_region(self, region: Rectangle, source: Framebuffer) -> None:
        """Read `region`, whose edges are even, from `source` and convert it."""
        padded = region.union(region.translate(0, -PADDING_ROW_COUNT)).intersect(source.bounds)
        patch = self._converter.reformat(
            VideoFrame.from_numpy_buffer(source.read(padded), "rgba"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation="AREA",
            threads=1,
        )
        for plane, converted, step in zip(self._planes, patch.planes, (1, 2, 2), strict=True):
            left, top, width, height = (value // step for value in region)
            rows = np.asarray(converted).reshape(converted.height, -1)[:height, :width]
            plane[top : top + height, left : left + width] = rows[::-1]
