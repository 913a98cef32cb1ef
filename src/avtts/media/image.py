"""Reading a user's image file as it looks in an image viewer."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from avtts.errors import InputError


def read_image(path: str | Path) -> Image.Image:
    """Return the image at `path` as 8-bit sRGB with straight alpha, rotated by its EXIF tag.

    Raises:
        InputError: The file is not an image, is damaged, or exceeds Pillow's pixel limit.
    """
    with translate_image_errors(path), Image.open(path) as file:
        return convert_for_display(file)


def convert_for_display(file: Image.Image) -> Image.Image:
    """Decode the open `file` as `read_image` describes."""
    ImageOps.exif_transpose(file, in_place=True)
    image, profile = _reduce_to_8_bits(file), file.info.get("icc_profile")
    return _convert_to_srgb(image, profile) if profile else image.convert("RGBA")


@contextmanager
def translate_image_errors(path: str | Path) -> Iterator[None]:
    """Raise Pillow's errors as an `InputError` that names `path`."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(
            "cannot read the image {path} ({reason}); save it as PNG or JPEG",
            code="unreadable_image",
            path=path,
            reason=str(error),
        ) from error


def _reduce_to_8_bits(image: Image.Image) -> Image.Image:
    """Scale 16-bit and floating-point grayscale, which `Image.convert` would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return image
    samples = np.asarray(image)
    full_scale = 1 if image.mode == "F" else 65535
    gray = Image.fromarray((samples / full_scale * 255).round().clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        gray.putalpha(Image.fromarray(samples != image.info["transparency"]).convert("L"))
    return gray


def _convert_to_srgb(image: Image.Image, icc_profile: bytes) -> Image.Image:
    """Apply an embedded profile, such as a phone's Display P3. Viewers ignore an invalid one."""
    from PIL import ImageCms

    rgba = image.convert("RGBA")
    base_mode = {"CMYK": "CMYK", "L": "L", "LA": "L"}.get(image.mode, "RGB")
    try:
        converted = ImageCms.profileToProfile(
            image.convert(base_mode),
            ImageCms.getOpenProfile(io.BytesIO(icc_profile)),
            ImageCms.createProfile("sRGB"),
            outputMode="RGB",
        )
    except ImageCms.PyCMSError:
        return rgba
    assert converted is not None  # None is returned only for an in-place conversion
    converted.putalpha(rgba.getchannel("A"))
    return converted
