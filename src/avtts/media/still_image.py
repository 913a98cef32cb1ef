"""An image file as a `Visual`. Only the scaled frame stays in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from PIL import ExifTags, Image, ImageFile, ImageOps

from avtts.errors import InputError
from avtts.media.image import convert_for_display, translate_image_errors
from avtts.media.visual_base import Size, Visual, compute_cover_scale

#: This admits a phone's 64-megapixel photo, and is below the limit at which Pillow warns.
MAX_PIXELS = 70_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
_ANIMATED_FORMATS = ("PNG", "GIF", "WEBP")
_SIGNATURE_BYTES = 16
_JPEG_START_OF_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_TRANSPOSING_ORIENTATIONS = range(5, 9)
#: A JPEG is decoded at this multiple of the output size, so that resampling sets the quality.
_DRAFT_OVERSAMPLING = 2


class StillImage(Visual):
    def __init__(self, path: Path, size: Size) -> None:
        self._path, self.size = path, size

    def _render_frame(self, size: Size) -> Image.Image:
        scale = _DRAFT_OVERSAMPLING * compute_cover_scale(self.size, size)
        with _open_image(self._path) as file:
            if file is None:
                raise ValueError("the file has changed")
            file.draft(None, (int(file.width * scale) + 1, int(file.height * scale) + 1))
            return ImageOps.fit(convert_for_display(file), size, Image.Resampling.LANCZOS)


def open_still_image(path: Path) -> StillImage | None:
    """Return the image at `path`, or None if it is animated or is not an image.

    Raises:
        InputError: The image is damaged, or has too many pixels.
    """
    with _open_image(path) as file:
        if file is None:
            return None
        if file.format in _ANIMATED_FORMATS and getattr(file, "is_animated", False):
            return None
        width, height = file.size
        # The override of `getexif` for PNG would decode the pixels.
        orientation = Image.Image.getexif(file).get(ExifTags.Base.Orientation)
        if orientation in _TRANSPOSING_ORIENTATIONS and file.format != "TIFF":
            width, height = height, width  # the TIFF plugin has already swapped them
        if file.format == "PNG":
            file.verify()
        else:
            file.draft(None, (1, 1))
            file.load()
    return StillImage(path, (width, height))


@contextmanager
def _open_image(path: Path) -> Iterator[ImageFile.ImageFile | None]:
    """Read the header of `path`, or yield None if it is not in one of `_FORMATS`.

    `Image.open` has a process-wide pixel limit, and does not report the size that exceeds it.
    """
    Image.init()
    with translate_image_errors(path), path.open("rb") as file:
        signature = file.read(_SIGNATURE_BYTES)
        if signature.startswith(b"\xff\xd8"):
            _validate_size(_read_jpeg_size(file), path)
        file.seek(0)
        for create_image, accepts in (Image.OPEN[name] for name in _FORMATS):
            if accepts and accepts(signature) is True:
                image = create_image(file, "")
                _validate_size(image.size, path)
                yield image
                return
        yield None


def _read_jpeg_size(file: BinaryIO) -> Size:
    """Return the size in the frame header, or zeros. The JPEG plugin applies Pillow's limit."""
    offset = 2
    while file.seek(offset) and len(segment := file.read(9)) == 9 and segment[0] == 0xFF:
        if segment[1] in _JPEG_START_OF_FRAME_MARKERS:
            return int.from_bytes(segment[7:]), int.from_bytes(segment[5:7])
        offset += 2 + int.from_bytes(segment[2:4])
    return 0, 0


def _validate_size(size: Size, path: Path) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(
            "the image {path} is {width}x{height} pixels, over the limit of {max_megapixels} "
            "megapixels; scale it down",
            code="image_too_large",
            path=path,
            width=size[0],
            height=size[1],
            max_megapixels=MAX_PIXELS // 10**6,
        )
