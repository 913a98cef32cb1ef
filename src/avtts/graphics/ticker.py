"""The ticker: items that scroll in a loop, drawn in tiles so that memory does not grow with them.

An offset is a distance in pixels along the loop, in reading order from the start of its first item.
"""

import functools
import math
from bisect import bisect_right
from itertools import accumulate

from PIL import Image, ImageOps

from avtts.graphics.color import choose_accent_color, choose_text_color
from avtts.graphics.layout import anchor_rectangle, inset_rectangle
from avtts.graphics.shapes import (
    BAR_WIDTH,
    OUTLINE_WIDTH,
    create_panel_node,
    fill_accent_bar,
    fill_diamond,
    fill_outlined_rectangle,
)
from avtts.graphics.shaping import Glyph, rasterize_glyphs, shape_line
from avtts.graphics.style import Style
from avtts.graphics.text_direction import detect_direction
from avtts.graphics.text_layout import measure_line_extents, warn_missing_characters
from avtts.render.scene import ImageNode, Rectangle

#: Design lengths.
HEIGHT, FONT_SIZE, ITEM_GAP, SEPARATOR_SIDE, FADE_WIDTH, TILE_WIDTH = 62, 34, 84, 20, 40, 1024
#: In design lengths per second: a whole number of pixels per frame at 1080p and 25, 30 or 50 fps.
SPEED = 150
#: The fraction of the bar that is empty at time 0, so that the first word can be read.
INITIAL_INDENT_FRACTION = 0.3
#: How far a glyph's outline can be from its origin.
MAX_GLYPH_EXTENT_EM = 4


class Ticker:
    """A bar at `bounds` that scrolls `items`, of which there is at least one."""

    def __init__(self, items: tuple[str, ...], bounds: Rectangle, style: Style) -> None:
        self._items, self._style = items, style
        self._shape_item = functools.lru_cache(maxsize=16)(self._shape_item_uncached)
        scale = style.scale
        interior = inset_rectangle(bounds, scale(OUTLINE_WIDTH), scale(OUTLINE_WIDTH))
        width = max(1, bounds.width - scale(BAR_WIDTH) - scale(OUTLINE_WIDTH))
        indent = interior.width - width
        self._clip = clip = anchor_rectangle(
            interior, (width, interior.height), style.direction, indent=indent, top=interior.top
        )
        self._background = _create_background_node(bounds, style)
        self._fades = _create_fade_nodes(clip, style)
        self._tile_width = scale(TILE_WIDTH)
        visible_tile_count = bounds.width // self._tile_width + 3
        self._draw_tile = functools.lru_cache(2 * visible_tile_count)(self._draw_tile_uncached)
        warn_missing_characters("".join(items), style.regular)

        widths_em, ascent_em, descent_em = [], 0.0, 0.0
        for glyphs in map(self._shape_item, range(len(items))):
            widths_em.append(sum(glyph.advance for glyph in glyphs))
            extents_em = measure_line_extents(glyphs, style.direction)
            ascent_em, descent_em = max(ascent_em, extents_em[0]), max(descent_em, extents_em[1])
        self._font_size = min(FONT_SIZE * scale.factor, clip.height / (ascent_em + descent_em))
        self._baseline = round((clip.height + (ascent_em - descent_em) * self._font_size) / 2)
        self._widths = [math.ceil(width_em * self._font_size) for width_em in widths_em]
        #: Of each item, and finally the length of the loop.
        self._offsets = [0, *accumulate(width + scale(ITEM_GAP) for width in self._widths)]

    def get_nodes(self, clip_seconds: float) -> list[ImageNode]:
        """Return the bar and the tiles that are visible `clip_seconds` into the clip."""
        nodes, clip = [self._background], self._clip
        distance = clip_seconds * SPEED * self._style.scale.factor
        scroll = round(distance - INITIAL_INDENT_FRACTION * clip.width)
        position = max(scroll, 0)
        while position < scroll + clip.width:
            tile_index, tile_offset = divmod(position % self._offsets[-1], self._tile_width)
            tile = self._draw_tile(tile_index)
            indent = position - tile_offset - scroll
            bounds = anchor_rectangle(
                clip, tile.size, self._style.direction, indent=indent, top=clip.top
            )
            nodes.append(ImageNode(tile, bounds.left, bounds.top, clip=clip))
            position += tile.width - tile_offset
        return nodes + self._fades

    def _shape_item_uncached(self, index: int) -> list[Glyph]:
        item = self._items[index]
        return shape_line(item, self._style.regular, detect_direction(item))

    def _draw_tile_uncached(self, tile_index: int) -> Image.Image:
        start = tile_index * self._tile_width
        end = min(start + self._tile_width, self._offsets[-1])
        tile = Image.new("RGB", (end - start, self._clip.height), self._style.primary)
        # The neighboring items are included, because an outline can overhang its item.
        first_index = max(bisect_right(self._offsets, start) - 2, 0)
        for index in range(
            first_index, min(bisect_right(self._offsets, end) + 1, len(self._items))
        ):
            self._draw_item(tile, index, self._offsets[index] - start)
        return tile

    def _draw_item(self, tile: Image.Image, index: int, indent: int) -> None:
        """Draw an item `indent` pixels from the leading edge of `tile`, and then its separator."""
        style, font_size, width = self._style, self._font_size, self._widths[index]
        bounds = Rectangle(0, 0, *tile.size)
        left = anchor_rectangle(bounds, (width, 1), style.direction, indent=indent, top=0).left
        margin = MAX_GLYPH_EXTENT_EM * font_size
        if glyphs := [
            glyph
            for glyph in self._shape_item(index)
            if -margin < left + glyph.x * font_size < tile.width + margin
        ]:
            origin = (left, self._baseline)
            mask = rasterize_glyphs(glyphs, tile.size, font_size=font_size, origin=origin)
            tile.paste(choose_text_color(style.primary), mask=mask)
        side = style.scale(SEPARATOR_SIDE)
        indent += width + (style.scale(ITEM_GAP) - side) // 2
        separator = anchor_rectangle(
            bounds, (side, side), style.direction, indent=indent, top=(tile.height - side) // 2
        )
        fill_diamond(tile, separator, choose_accent_color(style.primary, style.accent))


def _create_background_node(bounds: Rectangle, style: Style) -> ImageNode:
    image = Image.new("RGBA", bounds.size)
    fill_outlined_rectangle(image, Rectangle(0, 0, *bounds.size), style.primary, style.scale)
    fill_accent_bar(image, style)
    return create_panel_node(image, bounds, style.scale)


def _create_fade_nodes(clip: Rectangle, style: Style) -> list[ImageNode]:
    """Return gradients that fade the text out at the left and right ends of `clip`."""
    image = Image.new("RGBA", (style.scale(FADE_WIDTH), clip.height), style.primary)
    image.putalpha(Image.linear_gradient("L").rotate(90).resize(image.size))
    return [
        ImageNode(ImageOps.mirror(image), clip.left, clip.top, clip=clip),
        ImageNode(image, clip.right - image.width, clip.top, clip=clip),
    ]
