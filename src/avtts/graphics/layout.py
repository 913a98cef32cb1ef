"""Rectangles and lengths for graphics that scale with the frame and mirror with its direction.

A design length is in pixels of a frame whose shorter side is `DESIGN_SIDE`. The leading edge is
where reading starts: the right one if `direction` is `rtl`, and the left one if it is `ltr`.
"""

from dataclasses import dataclass

from avtts.render.scene import ImageNode, Rectangle

DESIGN_SIDE = 1080
#: A frame whose aspect ratio is within this factor of 1 counts as square.
MAX_SQUARE_ASPECT = 1.2


@dataclass(frozen=True)
class Scale:
    """Converts design lengths to pixels."""

    factor: float

    @classmethod
    def from_frame(cls, size: tuple[int, int]) -> Scale:
        return cls(min(size) / DESIGN_SIDE)

    def __call__(self, design_length: float) -> int:
        """Return `design_length` in whole pixels, at least 1."""
        return max(1, round(design_length * self.factor))


def is_portrait(size: tuple[int, int]) -> bool:
    return size[1] > MAX_SQUARE_ASPECT * size[0]


def anchor_rectangle(
    container: Rectangle, size: tuple[int, int], direction: str, *, indent: int = 0, top: int
) -> Rectangle:
    """Return a rectangle of `size` at y = `top`, `indent` pixels from the leading edge of
    `container`."""
    left = container.right - indent - size[0] if direction == "rtl" else container.left + indent
    return Rectangle(left, top, *size)


def inset_rectangle(rectangle: Rectangle, x: int, y: int) -> Rectangle:
    """Move each side inward by `x` or `y` pixels, or outward if negative, keeping 1 pixel."""
    x, y = min(x, (rectangle.width - 1) // 2), min(y, (rectangle.height - 1) // 2)
    return Rectangle(
        rectangle.left + x, rectangle.top + y, rectangle.width - 2 * x, rectangle.height - 2 * y
    )


def limit_rectangle(rectangle: Rectangle, limit: Rectangle) -> Rectangle:
    """Return the part of `rectangle` within `limit`, or all of it if they do not overlap."""
    overlap = rectangle.intersect(limit)
    return overlap if overlap.area else rectangle


def get_node_bounds(node: ImageNode) -> Rectangle:
    return Rectangle(node.left, node.top, *node.image.size)
