"""The logo, at a size and on a backing that suit its shape and its colors."""

import functools
import math
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from avtts.errors import create_read_error
from avtts.graphics.color import WHITE, compute_contrast
from avtts.graphics.layout import Scale
from avtts.graphics.shapes import round_corners
from avtts.media.image import read_image

#: Design lengths. Logos of all shapes cover the area of a square of `SIDE`, so they look as large.
SIDE, MAX_WIDTH, MAX_HEIGHT = 124, 250, 112
PLATE_PADDING, CORNER_RADIUS = 16, 8
#: A transparent logo whose median color has this contrast with white is drawn on a white plate.
MIN_PLATE_CONTRAST = 3.0
#: It gets none if more than this fraction of it, such as white lettering, has less contrast.
MAX_LIGHT_FRACTION, MIN_VISIBLE_CONTRAST = 0.03, 1.5
#: A logo that fills this much of its bounds, as a disc does, is its own plate.
MIN_BADGE_COVERAGE = 0.7


def load_logo(path: Path, scale: Scale) -> Image.Image:
    """Return the logo in the file at `path` as RGBA. It is cached until the file changes."""
    try:
        modification_time = path.stat().st_mtime_ns
    except OSError as error:
        raise create_read_error(path, error) from error
    return _draw_logo(path, modification_time, scale)


@functools.lru_cache(maxsize=4)
def _draw_logo(path: Path, _modification_time: int, scale: Scale) -> Image.Image:
    image = read_image(path)
    image = image.crop(image.getbbox())
    coverage = image.getchannel("A").histogram()[255] / (image.width * image.height)
    is_opaque, has_plate = coverage == 1, coverage < MIN_BADGE_COVERAGE and _is_dark(image)
    padding = PLATE_PADDING if has_plate else 0
    factor = min(
        (SIDE - 2 * padding) / math.sqrt(image.width * image.height),
        (MAX_WIDTH - 2 * padding) / image.width,
        (MAX_HEIGHT - 2 * padding) / image.height,
    )
    size = (scale(image.width * factor), scale(image.height * factor))
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
    if has_plate:
        image = ImageOps.expand(image, scale(padding))
        image = Image.alpha_composite(Image.new("RGBA", image.size, WHITE), image)
    if is_opaque or has_plate:
        round_corners(image, scale(CORNER_RADIUS))
    return image


def _is_dark(image: Image.Image) -> bool:
    """Return whether white contrasts with every part of `image`, so that a plate hides none."""
    pixels = np.asarray(image.resize((48, 48), Image.Resampling.NEAREST)).reshape(-1, 4)
    colors = pixels[pixels[:, 3] > 127, :3].tolist()
    contrasts = np.array([compute_contrast(tuple(color), WHITE) for color in colors] or [1.0])
    has_light_parts = np.mean(contrasts < MIN_VISIBLE_CONTRAST) > MAX_LIGHT_FRACTION
    return bool(np.median(contrasts) >= MIN_PLATE_CONTRAST and not has_light_parts)
