"""Antialiased shapes and soft shadows. A mask is an image of mode L, and lengths are in pixels."""

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from avtts.graphics.color import Color, choose_text_color, mix_colors
from avtts.graphics.layout import Scale, anchor_rectangle, inset_rectangle
from avtts.graphics.style import Style
from avtts.render.scene import ImageNode, Rectangle

#: Pillow draws without antialiasing, so shapes are drawn this many times larger and reduced.
SUPERSAMPLING = 4
#: Design lengths: the accent bar, the padding beside the text of a banner, and an outline.
BAR_WIDTH, BANNER_PADDING, OUTLINE_WIDTH = 14, 26, 2
OUTLINE_OPACITY = 0.2
SHADOW_COLOR = (2, 6, 16)
#: The shadow of a panel: the standard deviation of its blur as a design length, and its opacity.
PANEL_SHADOW_BLUR, PANEL_SHADOW_OPACITY = 6, 0.35


def draw_rounded_mask(size: tuple[int, int], radius: float) -> Image.Image:
    """Return the mask of a rectangle of `size` whose corners have `radius`."""
    mask = Image.new("L", size, 255)
    radius = min(round(radius), min(size) // 2)
    if radius > 0:
        side = radius * SUPERSAMPLING
        corner = Image.new("L", (side, side))
        ImageDraw.Draw(corner).ellipse((0, 0, 2 * side - 1, 2 * side - 1), 255)
        corner = corner.reduce(SUPERSAMPLING)
        right, bottom = size[0] - radius, size[1] - radius
        for index, position in enumerate(((0, 0), (0, bottom), (right, bottom), (right, 0))):
            mask.paste(corner.rotate(90 * index), position)
    return mask


def round_corners(image: Image.Image, radius: float) -> None:
    """Make the corners of the RGBA `image` transparent outside `radius`."""
    image.putalpha(
        ImageChops.multiply(image.getchannel("A"), draw_rounded_mask(image.size, radius))
    )


def fill_rectangle(image: Image.Image, rectangle: Rectangle, color: Color) -> None:
    image.paste(color, (rectangle.left, rectangle.top, rectangle.right, rectangle.bottom))


def fill_outlined_rectangle(
    image: Image.Image, rectangle: Rectangle, color: Color, scale: Scale
) -> None:
    """Fill `rectangle`, with a faint outline that shows on a backdrop of the same `color`."""
    fill_rectangle(image, rectangle, mix_colors(color, choose_text_color(color), OUTLINE_OPACITY))
    width = scale(OUTLINE_WIDTH)
    fill_rectangle(image, inset_rectangle(rectangle, width, width), color)


def fill_accent_bar(image: Image.Image, style: Style) -> None:
    """Draw the bar on the leading edge of `image` that all banners and panels share."""
    size = (style.scale(BAR_WIDTH), image.height)
    bar = anchor_rectangle(Rectangle(0, 0, *image.size), size, style.direction, top=0)
    fill_rectangle(image, bar, style.accent)


def fill_diamond(image: Image.Image, bounds: Rectangle, color: Color) -> None:
    """Draw the rhombic dot of Arabic calligraphy, which marks bullets and ticker items."""
    mask = Image.new("L", (bounds.width * SUPERSAMPLING, bounds.height * SUPERSAMPLING))
    x, y = (mask.width - 1) / 2, (mask.height - 1) / 2
    ImageDraw.Draw(mask).polygon([(x, 0), (2 * x, y), (x, 2 * y), (0, y)], 255)
    image.paste(color, (bounds.left, bounds.top), mask.reduce(SUPERSAMPLING))


def draw_shadow(mask: Image.Image, blur: int, opacity: float) -> tuple[Image.Image, int]:
    """Return the RGBA shadow of `mask`, lit from above, and its margin around `mask`.

    `blur` is the standard deviation of the Gaussian.
    """
    margin = 3 * blur
    alpha = Image.new("L", (mask.width + 2 * margin, mask.height + 2 * margin))
    alpha.paste(round(255 * opacity), (margin, margin + blur // 2), mask)
    shadow = Image.new("RGBA", alpha.size, SHADOW_COLOR)
    shadow.putalpha(alpha.filter(ImageFilter.GaussianBlur(blur)))
    return shadow, margin


def create_panel_node(image: Image.Image, bounds: Rectangle, scale: Scale) -> ImageNode:
    """Return the RGBA `image` at `bounds`, with a shadow that separates it from any background."""
    shadow, margin = draw_shadow(
        image.getchannel("A"), scale(PANEL_SHADOW_BLUR), PANEL_SHADOW_OPACITY
    )
    shadow.alpha_composite(image, (margin, margin))
    return ImageNode(shadow, bounds.left - margin, bounds.top - margin)
