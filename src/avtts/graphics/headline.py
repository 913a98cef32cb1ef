"""The headline: bold text on a banner, which grows for a second or third line."""

import functools

from PIL import Image

from avtts.graphics.color import choose_text_color
from avtts.graphics.layout import inset_rectangle
from avtts.graphics.shapes import BANNER_PADDING, BAR_WIDTH, fill_accent_bar
from avtts.graphics.style import Style
from avtts.graphics.text_layout import draw_text, fit_text, warn_if_illegible
from avtts.render.scene import Rectangle

#: Design lengths.
FONT_SIZE, MIN_HEIGHT, PADDING_Y = 54, 92, 6
#: The text takes the first of these heights at which its font size is at least `MIN_FONT_SIZE`.
TEXT_HEIGHTS, MIN_FONT_SIZE = (86, 136, 176), 38


@functools.lru_cache(maxsize=4)
def draw_headline(text: str, width: int, style: Style) -> Image.Image:
    """Return an RGBA banner that is `width` pixels wide."""
    scale = style.scale
    font_size = FONT_SIZE * scale.factor
    indent = scale(BAR_WIDTH) + scale(BANNER_PADDING)
    for text_height in TEXT_HEIGHTS:
        max_size = (width - indent - scale(BANNER_PADDING), scale(text_height))
        block = fit_text(text, style.bold, font_size, max_size)
        if block.font_size >= MIN_FONT_SIZE * scale.factor:
            break
    warn_if_illegible(block, font_size)
    bounds = Rectangle(0, 0, width, max(scale(MIN_HEIGHT), block.height + 2 * scale(PADDING_Y)))
    image = Image.new("RGBA", bounds.size, style.surface)
    fill_accent_bar(image, style)
    color = choose_text_color(style.surface, style.primary)
    draw_text(image, block, color, inset_rectangle(bounds, indent, 0), style.direction)
    return image
