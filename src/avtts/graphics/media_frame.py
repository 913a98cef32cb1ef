"""The border and shadow around a picture or a presenter's panel."""

import functools
import math

from PIL import Image, ImageChops

from avtts.graphics.color import Color, parse_color
from avtts.graphics.layout import Scale
from avtts.graphics.shapes import draw_rounded_mask, draw_shadow
from avtts.graphics.theme import Theme
from avtts.render.scene import ImageNode, Rectangle

#: Design lengths.
BORDER_WIDTH, RING_WIDTH, SHADOW_BLUR = 3, 7, 12
SHADOW_OPACITY = 0.45


def draw_frame_nodes(
    rectangle: Rectangle, frame_size: tuple[int, int], theme: Theme, *, corner_radius: float = 0.0
) -> list[ImageNode]:
    """Return the nodes to draw under a picture at `rectangle`, in a frame of `frame_size` pixels.

    The interior is transparent. If `corner_radius`, in pixels, makes the picture a circle, the
    border is a thicker ring in the accent color.
    """
    scale = Scale.from_frame(frame_size)
    is_circular = 2 * corner_radius >= min(rectangle.size) - 1
    color = parse_color(theme.accent if is_circular else theme.surface)
    border_width = scale(RING_WIDTH if is_circular else BORDER_WIDTH)
    return list(_create_nodes(rectangle, corner_radius, color, border_width, scale(SHADOW_BLUR)))


@functools.lru_cache(maxsize=8)
def _create_nodes(
    rectangle: Rectangle, corner_radius: float, color: Color, border_width: int, blur: int
) -> tuple[ImageNode, ...]:
    size = (rectangle.width + 2 * border_width, rectangle.height + 2 * border_width)
    border = Image.new("RGBA", size, color)
    mask = draw_rounded_mask(size, corner_radius + border_width if corner_radius else 0)
    border.putalpha(mask)
    image, margin = draw_shadow(mask, blur, SHADOW_OPACITY)
    image.alpha_composite(border, (margin, margin))
    margin += border_width

    # The border continues under an antialiased edge, so that the background does not show there.
    overlap = min(1 if corner_radius else 0, min(rectangle.size) // 2)
    interior_size = (rectangle.width - 2 * overlap, rectangle.height - 2 * overlap)
    interior = Image.new("L", image.size)
    interior_mask = draw_rounded_mask(interior_size, corner_radius - overlap)
    interior.paste(interior_mask, (margin + overlap, margin + overlap))
    image.putalpha(ImageChops.subtract(image.getchannel("A"), interior))

    # Four strips omit the interior, which the renderer would otherwise blend in every frame.
    width, height = image.size
    inset = min(margin + overlap + math.ceil(corner_radius), min(width, height) // 2)
    boxes = (
        (0, 0, width, inset),
        (0, height - inset, width, height),
        (0, inset, inset, height - inset),
        (width - inset, inset, width, height - inset),
    )
    return tuple(
        ImageNode(
            image.crop(box), rectangle.left - margin + box[0], rectangle.top - margin + box[1]
        )
        for box in boxes
        if box[1] < box[3]
    )
