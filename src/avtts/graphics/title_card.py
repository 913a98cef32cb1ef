"""Full-frame images: the backdrop, and the title card that is drawn on it.

The results are cached, so callers must not modify them.
"""

import functools
import math

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from avtts.dsp.types import FloatArray
from avtts.graphics.color import (
    BLACK,
    MIN_TEXT_CONTRAST,
    WHITE,
    Color,
    choose_accent_color,
    choose_text_color,
    compute_contrast,
    mix_colors,
    parse_color,
)
from avtts.graphics.layout import (
    Scale,
    anchor_rectangle,
    inset_rectangle,
    limit_rectangle,
)
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.shapes import SUPERSAMPLING, fill_rectangle
from avtts.graphics.style import Style, create_style
from avtts.graphics.text_layout import draw_text, fit_text, warn_if_illegible
from avtts.graphics.theme import Theme
from avtts.render.scene import Rectangle

#: Design lengths.
TITLE_FONT_SIZE, SUBTITLE_FONT_SIZE, BAR_WIDTH, BAR_GAP, SUBTITLE_GAP = 124, 52, 16, 44, 14
LATTICE_PERIOD, LINE_WIDTH, ROSETTE_RADIUS = 216, 3, 560
#: In a narrow frame the title's font is reduced until a line has this width.
MIN_TITLE_WIDTH_EM = 7
#: The text is between these fractions of the frame's height, clear of the logo and the ticker.
TEXT_TOP, TEXT_BOTTOM = 0.2, 0.75
LATTICE_OPACITY, ROSETTE_STAR_OPACITY, ROSETTE_LINE_OPACITY = 0.14, 0.09, 0.9
ROSETTE_STAR_COUNT, ROSETTE_SUPERSAMPLING = 9, 3
#: The concave vertices of a star of two overlaid squares are at this fraction of its radius.
CONCAVE_FRACTION = math.cos(math.pi / 4) / math.cos(math.pi / 8)
#: Gradients are smooth, so they are computed at these fractions of the frame and enlarged.
_GRID_X, _GRID_Y = np.meshgrid(np.linspace(0, 1, 128), np.linspace(0, 1, 128))


@functools.lru_cache(maxsize=2)
def draw_backdrop(size: tuple[int, int], theme: Theme) -> Image.Image:
    """Return an RGB gradient of the primary color, with a star lattice toward two corners."""
    color = parse_color(theme.primary)
    image = _draw_gradient(size, color, highlight_x=0.5)
    distance = np.hypot(_GRID_X, 0.6 * (1 - _GRID_Y))
    weight = np.clip(1 - np.minimum(distance, np.flip(distance)) / 0.6, 0, 1)
    mask = ImageChops.multiply(_draw_lattice(size), _enlarge_grid(LATTICE_OPACITY * weight, size))
    image.paste(choose_text_color(color), mask=mask)
    return image


@functools.lru_cache(maxsize=2)
def draw_title_card(
    size: tuple[int, int],
    theme: Theme,
    direction: str,
    title: str,
    subtitle: str = "",
    *,
    content_area: Rectangle | None = None,
) -> Image.Image:
    """Return an RGB frame with its text inside the safe area and the overlay's `content_area`."""
    style = create_style(size, theme, direction)
    scale = style.scale
    image = _draw_gradient(size, style.primary, highlight_x=0.7)
    _draw_rosette(image, style)
    if direction == "ltr":
        image = ImageOps.mirror(image)
    area = Rectangle(0, round(TEXT_TOP * size[1]), size[0], int((TEXT_BOTTOM - TEXT_TOP) * size[1]))
    for limit in (get_safe_area(size), content_area or area):
        area = limit_rectangle(area, limit)
    area = inset_rectangle(area, max(0, size[0] - size[1]) // 7, scale(SUBTITLE_GAP))

    indent = scale(BAR_WIDTH) + scale(BAR_GAP)
    width = max(1, area.width - indent - max(0, size[0] - size[1]) // 7)  # clear of the rosette
    title_size = min(TITLE_FONT_SIZE * scale.factor, width / MIN_TITLE_WIDTH_EM)
    subtitle_size = SUBTITLE_FONT_SIZE * scale.factor
    subtitle_block = fit_text(subtitle, style.regular, subtitle_size, (width, area.height // 3))
    subtitle_height = subtitle_block.height + scale(SUBTITLE_GAP) if subtitle_block.lines else 0
    title_block = fit_text(title, style.bold, title_size, (width, area.height - subtitle_height))
    warn_if_illegible(title_block, title_size * 2 / 3)
    warn_if_illegible(subtitle_block, subtitle_size)

    height = title_block.height + subtitle_height
    top = area.top + (area.height - height) // 2
    bar = anchor_rectangle(area, (scale(BAR_WIDTH), height), direction, top=top)
    fill_rectangle(image, bar, choose_accent_color(style.primary, style.accent))
    for block, block_top in (
        (title_block, top),
        (subtitle_block, bar.bottom - subtitle_block.height),
    ):
        box = anchor_rectangle(area, (width, block.height), direction, indent=indent, top=block_top)
        draw_text(image, block, choose_text_color(style.primary), box, direction)
    return image


def _draw_gradient(size: tuple[int, int], color: Color, *, highlight_x: float) -> Image.Image:
    """Draw a radial gradient of `color` that is lightest at the fraction `highlight_x`."""
    light = np.exp(-2.4 * ((_GRID_X - highlight_x) ** 2 + (_GRID_Y - 0.35) ** 2))
    return ImageOps.colorize(_enlarge_grid(light, size), *_choose_gradient_colors(color))


def _choose_gradient_colors(color: Color) -> tuple[Color, Color]:
    """Return a darker and a lighter variant of `color`, on which its text color stays legible."""
    text_color = choose_text_color(color)
    variants = (
        (mix_colors(color, BLACK, 0.5), mix_colors(color, BLACK, -0.5))
        if text_color == WHITE
        else (mix_colors(color, BLACK, 0.1), mix_colors(color, WHITE, 0.3))
    )
    darker, lighter = (
        variant if compute_contrast(variant, text_color) >= MIN_TEXT_CONTRAST else color
        for variant in variants
    )
    return darker, lighter


def _enlarge_grid(values: FloatArray, size: tuple[int, int]) -> Image.Image:
    """Convert `values` from 0 to 1 to a mask of `size`."""
    mask = Image.fromarray((255 * values).round().astype(np.uint8))
    return mask.resize(size, Image.Resampling.BILINEAR)


def _get_star_points(center: float, radius: float, angle: float = 0) -> list[tuple[float, float]]:
    """Return the closed outline of an eight-pointed star, rotated by `angle` radians."""
    indices = np.arange(18)
    points = radius * CONCAVE_FRACTION ** (indices % 2) * np.exp(1j * (indices * np.pi / 8 + angle))
    return [(center + point.real, center + point.imag) for point in points]


def _draw_lattice(size: tuple[int, int]) -> Image.Image:
    """Return the mask of the star-and-cross tiling: eight-pointed stars whose tips touch."""
    scale = Scale.from_frame(size)
    period = scale(LATTICE_PERIOD)
    side = period * SUPERSAMPLING
    tile = Image.new("L", (side, side))
    for radius in (side / 2, side / 4):
        points = _get_star_points(side / 2, radius)
        ImageDraw.Draw(tile).line(points, 255, scale(LINE_WIDTH * SUPERSAMPLING), "curve")
    repeats = (size[1] // period + 1, size[0] // period + 1)
    mask = Image.fromarray(np.tile(np.asarray(tile.reduce(SUPERSAMPLING)), repeats))
    return mask.crop((0, 0, *size))


def _draw_rosette(image: Image.Image, style: Style) -> None:
    """Draw nested stars that extend beyond the left edge of `image`, where text is least likely."""
    radius = style.scale(ROSETTE_RADIUS)
    side = 2 * radius * ROSETTE_SUPERSAMPLING
    fill_mask, line_mask = Image.new("L", (side, side)), Image.new("L", (side, side))
    line_width = style.scale(LINE_WIDTH * ROSETTE_SUPERSAMPLING)
    for index in range(ROSETTE_STAR_COUNT):
        # The tips of each star touch the concave vertices of the previous one.
        star_radius = (side / 2 - line_width) * CONCAVE_FRACTION**index
        points = _get_star_points(side / 2, star_radius, index * math.pi / 8)
        ImageDraw.Draw(fill_mask).polygon(points, round(255 * ROSETTE_STAR_OPACITY * (index + 1)))
        line_value = round(255 * ROSETTE_LINE_OPACITY * ((index + 1) / ROSETTE_STAR_COUNT) ** 1.5)
        ImageDraw.Draw(line_mask).line(points, line_value, line_width, "curve")
    ImageDraw.Draw(line_mask).polygon(points, 255)
    # The center avoids the logo and the ticker, which cover the corners.
    x, y = radius // 4, image.height // 2
    if image.height >= 1.5 * image.width:
        x, y = radius // 5, image.height - radius // 5
    elif image.width < 1.5 * image.height:
        x, y = 0, 2 * image.height // 3
    fill_color = _choose_gradient_colors(_choose_gradient_colors(style.primary)[1])[1]
    for color, mask in ((fill_color, fill_mask), (style.accent, line_mask)):
        image.paste(color, (x - radius, y - radius), mask.reduce(ROSETTE_SUPERSAMPLING))
