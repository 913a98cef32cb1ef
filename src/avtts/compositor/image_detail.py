"""Whether a presenter would hide content of a picture or a deck of slides, or only background."""

import functools
from contextlib import suppress
from pathlib import Path

import numpy as np

from avtts.errors import InputError
from avtts.project.model import MediaReference, Region
from avtts.render.scene import Rectangle

#: The longer side in pixels at which media is examined, so that the frame's size does not matter.
RASTER_SIDE = 640
#: Besides a scene's own page, this many from the start of its deck are examined.
MAX_EXAMINED_PAGES = 40
#: The difference in gray level, of 255, between adjacent pixels at the edge of text or of a shape.
MIN_EDGE_CONTRAST = 24
MIN_EDGE_PIXELS = 12  #: fewer are noise


def is_detail_covered(media: MediaReference, bounds: Rectangle, cover: Rectangle) -> bool:
    """Return whether `cover` hides detail of `media` at `bounds`, or of another page of its deck.

    The pages of a deck get one answer, so that they keep one size.
    """
    if not (overlap := cover.intersect(bounds).translate(-bounds.left, -bounds.top)).area:
        return False
    lengths = np.divide(overlap, (*bounds.size, *bounds.size))
    region, modification_time = Region(*lengths.round(2).tolist()), media.path.stat().st_mtime_ns
    pages = [media.page, *(range(1, MAX_EXAMINED_PAGES + 1) if media.page else ())]
    with suppress(InputError):  # the deck has no more pages
        return any(_has_detail(media.path, modification_time, page, region) for page in pages)
    return False


@functools.lru_cache(maxsize=8 * MAX_EXAMINED_PAGES)
def _has_detail(path: Path, _modification_time: int, page: int | None, region: Region) -> bool:
    """Detail has edges in both directions. A decorative band has them in one."""
    from avtts.media.visual import open_visual

    with open_visual(path, page) as visual:
        scale = RASTER_SIDE / max(visual.size)
        width, height = (max(round(side * scale), 1) for side in visual.size)
        gray = np.asarray(visual.get_frame(0, (width, height)).convert("L"), np.int16)
    rows = slice(round(region.y * height), round((region.y + region.height) * height))
    columns = slice(round(region.x * width), round((region.x + region.width) * width))
    edges = (np.abs(np.diff(gray[rows, columns], axis=axis)) > MIN_EDGE_CONTRAST for axis in (0, 1))
    return all(mask.sum() >= MIN_EDGE_PIXELS for mask in edges)
