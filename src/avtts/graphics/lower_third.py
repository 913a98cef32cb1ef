"""The lower third: a speaker's name and title, which wipe in, hold and wipe out."""

import functools
from dataclasses import dataclass

from PIL import Image

from avtts.graphics.color import Color, choose_text_color
from avtts.graphics.layout import anchor_rectangle
from avtts.graphics.shapes import (
    BANNER_PADDING,
    BAR_WIDTH,
    create_panel_node,
    fill_accent_bar,
    fill_outlined_rectangle,
    fill_rectangle,
)
from avtts.graphics.shaping import Typeface
from avtts.graphics.style import Style
from avtts.graphics.text_layout import TextBlock, draw_text, fit_text, warn_if_illegible
from avtts.graphics.transitions import ease_out, wipe_node
from avtts.render.scene import ImageNode, Rectangle

ENTRANCE_SECONDS, HOLD_SECONDS, EXIT_SECONDS = 0.6, 4.5, 0.4
DURATION_SECONDS = ENTRANCE_SECONDS + HOLD_SECONDS + EXIT_SECONDS
#: Design lengths. An inline lower third has the title beside the name, instead of under it.
NAME_HEIGHT, NAME_FONT_SIZE, TITLE_HEIGHT, TITLE_FONT_SIZE = 72, 46, 52, 32
INLINE_HEIGHT, INLINE_NAME_FONT_SIZE = 60, 38
MIN_STACKED_WIDTH = 300


@dataclass(frozen=True)
class LowerThird:
    name: str
    title: str
    elapsed_seconds: float  #: since its entrance began
    #: The left and right x of its presenter in a two-shot; None is the whole safe area.
    column: tuple[int, int] | None = None
    #: The bottom y of its presenter's panel, if two panels are stacked.
    row_bottom: int | None = None


def get_lower_third_height(style: Style, *, is_inline: bool) -> int:
    scale = style.scale
    return scale(INLINE_HEIGHT) if is_inline else scale(NAME_HEIGHT) + scale(TITLE_HEIGHT)


def get_lower_third_nodes(
    lower_third: LowerThird, area: Rectangle, style: Style, *, is_inline: bool
) -> list[ImageNode]:
    """Return `lower_third` at the leading edge of `area`, which has its height."""
    seconds = lower_third.elapsed_seconds
    if not 0 < seconds < DURATION_SECONDS:
        return []
    progress = min(
        ease_out(seconds, ENTRANCE_SECONDS), ease_out(DURATION_SECONDS - seconds, EXIT_SECONDS)
    )
    node = _create_node(lower_third.name, lower_third.title, area, style, is_inline)
    return wipe_node(node, progress, style.direction)


@functools.lru_cache(maxsize=8)
def _create_node(
    name: str, title: str, area: Rectangle, style: Style, is_inline: bool
) -> ImageNode:
    image = (_draw_inline if is_inline else _draw_stacked)(name, title, area.width, style)
    fill_accent_bar(image, style)
    top = area.bottom - image.height
    return create_panel_node(
        image, anchor_rectangle(area, image.size, style.direction, top=top), style.scale
    )


def _draw_stacked(name: str, title: str, max_width: int, style: Style) -> Image.Image:
    scale = style.scale
    indent, padding = scale(BAR_WIDTH) + scale(BANNER_PADDING), scale(BANNER_PADDING)
    text_width = max_width - indent - padding
    name_height, title_height = scale(NAME_HEIGHT), scale(TITLE_HEIGHT)
    name_block = _fit_line(name, style.bold, NAME_FONT_SIZE, (text_width, name_height), style)
    title_block = _fit_line(
        title, style.regular, TITLE_FONT_SIZE, (text_width, title_height), style
    )
    width = max(name_block.width, title_block.width) + indent + padding
    width = min(max(width, scale(MIN_STACKED_WIDTH)), max_width)
    image = Image.new("RGBA", (width, name_height + (title_height if title_block.lines else 0)))
    name_panel = Rectangle(0, 0, width, name_height)
    _draw_panel(image, name_panel, style.surface, name_block, indent, style)
    if title_block.lines:
        title_panel = Rectangle(0, name_height, width, title_height)
        _draw_panel(image, title_panel, style.primary, title_block, indent, style)
    return image


def _draw_inline(name: str, title: str, max_width: int, style: Style) -> Image.Image:
    scale = style.scale
    indent, padding = scale(BAR_WIDTH) + scale(BANNER_PADDING), scale(BANNER_PADDING)
    text_width, height = max(max_width - indent - 3 * padding, 2), scale(INLINE_HEIGHT)
    # If the two texts are too wide, they share the width in proportion to their own.
    name_width, title_width = (
        max(1, fit_text(text, typeface, size * scale.factor, (8 * text_width, height)).width)
        for text, typeface, size in (
            (name, style.bold, INLINE_NAME_FONT_SIZE),
            (title, style.regular, TITLE_FONT_SIZE),
        )
    )
    name_size = (max(1, text_width * name_width // (name_width + title_width)), height)
    name_block = _fit_line(name, style.bold, INLINE_NAME_FONT_SIZE, name_size, style)
    title_size = (text_width - name_block.width, height)
    title_block = _fit_line(title, style.regular, TITLE_FONT_SIZE, title_size, style)
    name_width = indent + name_block.width + padding
    title_width = title_block.width + 2 * padding if title_block.lines else 0
    bounds = Rectangle(0, 0, min(name_width + title_width, max_width), height)
    image = Image.new("RGBA", bounds.size)
    name_panel = anchor_rectangle(bounds, (name_width, height), style.direction, top=0)
    _draw_panel(image, name_panel, style.accent, name_block, indent, style)
    if title_block.lines:
        title_panel = anchor_rectangle(
            bounds, (title_width, height), style.direction, indent=name_width, top=0
        )
        _draw_panel(image, title_panel, style.primary, title_block, padding, style)
    return image


def _fit_line(
    text: str, typeface: Typeface, design_font_size: int, max_size: tuple[int, int], style: Style
) -> TextBlock:
    font_size = design_font_size * style.scale.factor
    block = fit_text(" ".join(text.split()), typeface, font_size, max_size)
    warn_if_illegible(block, font_size)
    return block


def _draw_panel(
    image: Image.Image, panel: Rectangle, color: Color, block: TextBlock, indent: int, style: Style
) -> None:
    """Fill `panel` with `color`, and draw `block` `indent` pixels from its leading edge."""
    if color == style.primary:
        fill_outlined_rectangle(image, panel, color, style.scale)
    else:
        fill_rectangle(image, panel, color)
    box = anchor_rectangle(panel, panel.size, style.direction, indent=indent, top=panel.top)
    draw_text(image, block, choose_text_color(color, style.primary), box, style.direction)
