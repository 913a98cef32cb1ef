"""The interface that images, videos and PDF pages share."""

from abc import ABC, abstractmethod
from typing import Self

from PIL import Image

type Size = tuple[int, int]


class Visual(ABC):
    """A source of frames. An instance is for one thread at a time."""

    size: Size  #: the display width and height in pixels
    duration: float | None = None  #: in seconds, or None for a still
    has_audio = False
    _cached_frame: Image.Image | None = None

    def get_frame(self, seconds: float, size: Size) -> Image.Image:
        """Return the frame shown at `seconds`, scaled to fill `size` and cropped centrally.

        The image is RGB if it is opaque, and otherwise RGBA with straight alpha. It is the same
        object until the frame or `size` changes, so the caller must not modify it.
        """
        if self._cached_frame is None or self._cached_frame.size != size:
            image = self._render_frame(size)
            is_opaque = image.mode == "RGBA" and image.getchannel("A").getextrema() == (255, 255)
            self._cached_frame = image.convert("RGB") if is_opaque else image
        return self._cached_frame

    def close(self) -> None:
        self._cached_frame = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _render_frame(self, size: Size) -> Image.Image:
        """Return the current frame at `size`, as RGB or RGBA."""


def compute_cover_scale(source_size: tuple[float, float], size: Size) -> float:
    """Return the smallest factor by which `source_size` covers `size`."""
    return max(size[0] / source_size[0], size[1] / source_size[1])
