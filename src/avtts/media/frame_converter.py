"""Converting decoded video frames to upright RGB images with square pixels."""

import struct

import av
from av.filter import Graph
from PIL import Image

from avtts.media.visual_base import Size, compute_cover_scale

#: The transposition for the signs of the elements a, b, c and d of a display matrix.
_TRANSPOSITIONS = {
    (0, -1, 1, 0): Image.Transpose.ROTATE_90,
    (0, 1, -1, 0): Image.Transpose.ROTATE_270,
    (0, 1, 1, 0): Image.Transpose.TRANSPOSE,
    (0, -1, -1, 0): Image.Transpose.TRANSVERSE,
    (-1, 0, 0, -1): Image.Transpose.ROTATE_180,
    (-1, 0, 0, 1): Image.Transpose.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): Image.Transpose.FLIP_TOP_BOTTOM,
}
_UNSPECIFIED_COLORSPACE = 2
#: Without a tag, players assume BT.709 from this many lines, and BT.601 below.
_MIN_HIGH_DEFINITION_HEIGHT = 720
#: FFmpeg's `color_trc` values for PQ and HLG.
_HDR_TRANSFERS = (16, 18)


class FrameConverter:
    """Converts the frames of the stream that starts with `first_frame`."""

    def __init__(self, first_frame: av.VideoFrame, sample_aspect_ratio: float) -> None:
        signs = _get_matrix_signs(first_frame)
        self._transposition = _TRANSPOSITIONS.get(signs)
        self._swaps_axes = self._transposition is not None and signs[0] == 0
        self._sample_aspect_ratio = sample_aspect_ratio
        width = max(1, round(first_frame.width * self._sample_aspect_ratio))
        self.display_size = self._orient_size((width, first_frame.height))
        self._graph, self._graph_key = Graph(), ""

    def convert_frame(self, frame: av.VideoFrame, size: Size) -> Image.Image:
        """Return `frame` filling `size`, as RGBA if its pixel format has alpha and else as RGB."""
        size = self._orient_size(size)
        scale = compute_cover_scale((frame.width * self._sample_aspect_ratio, frame.height), size)
        crop_size = (
            max(1, round(size[0] / scale / self._sample_aspect_ratio)),
            max(1, round(size[1] / scale)),
        )
        if frame.format.has_palette or any(part.is_alpha for part in frame.format.components):
            # Pillow premultiplies alpha while it resamples, which prevents dark edges.
            image = self._filter_frame(frame, crop_size, crop_size, "RGBA")
            image = image.resize(size, Image.Resampling.BICUBIC)
        else:
            image = self._filter_frame(frame, crop_size, size, "RGB")
        return image if self._transposition is None else image.transpose(self._transposition)

    def _orient_size(self, size: Size) -> Size:
        return (size[1], size[0]) if self._swaps_axes else size

    def _filter_frame(
        self, frame: av.VideoFrame, crop_size: Size, size: Size, mode: str
    ) -> Image.Image:
        scale_options = f"{size[0]}:{size[1]}:flags=bicubic+accurate_rnd+full_chroma_int"
        if frame.color_trc in _HDR_TRANSFERS:
            scale_options += ":out_transfer=bt709:out_primaries=bt709"
        is_high_definition = min(frame.width, frame.height) >= _MIN_HIGH_DEFINITION_HEIGHT
        if frame.colorspace == _UNSPECIFIED_COLORSPACE and is_high_definition:
            scale_options += ":in_color_matrix=bt709"
        filters = {
            "buffer": f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:"
            f"time_base=1/1000:colorspace={frame.colorspace}:range={frame.color_range}",
            "crop": f"{crop_size[0]}:{crop_size[1]}:exact=1",
            "scale": scale_options,
            "format": "rgba" if mode == "RGBA" else "rgb24",
            "buffersink": None,
        }
        if self._graph_key != str(filters):
            self._graph, self._graph_key = Graph(), str(filters)
            self._graph.link_nodes(*(self._graph.add(*item) for item in filters.items()))
            self._graph.configure()
        self._graph.vpush(frame)
        plane = self._graph.vpull().planes[0]
        return Image.frombytes(mode, size, memoryview(plane), "raw", mode, plane.line_size)


def _get_matrix_signs(frame: av.VideoFrame) -> tuple[int, int, int, int]:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1, 0, 0, 1
    values = struct.unpack_from("=2i4x2i", bytes(matrix))
    a, b, c, d = ((value > 0) - (value < 0) for value in values)
    return a, b, c, d
