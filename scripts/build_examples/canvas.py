"""An antialiased drawing surface, with the shapes that the examples share."""

import math
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from avtts.graphics.color import parse_color
from avtts.graphics.shaping import Typeface
from avtts.graphics.text_layout import draw_text, wrap_text
from avtts.render.scene import Rectangle

SUPERSAMPLING = 3

type Point = tuple[float, float]


class Canvas:
    """Coordinates are pixels of the final image of `size`, from its top left corner."""

    def __init__(self, size: tuple[int, int], top_color: str, bottom_color: str = "") -> None:
        self._size = size
        colors = [
            ImageColor.getcolor(color or top_color, "RGBA") for color in (top_color, bottom_color)
        ]
        gradient = np.linspace(colors[0], colors[1], size[1]).round().astype(np.uint8)
        self._image = Image.fromarray(gradient[:, None]).resize(
            (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING), Image.Resampling.NEAREST
        )
        self._draw = ImageDraw.Draw(self._image)

    def get_image(self, mode: str = "RGB") -> Image.Image:
        return self._image.resize(self._size, Image.Resampling.BOX).convert(mode)

    def draw_polygon(self, points: Iterable[Point], color: str) -> None:
        self._draw.polygon(_scale_points(points), color)

    def draw_circle(self, center: Point, radius: float, color: str) -> None:
        self._draw.circle(_scale_points([center])[0], radius * SUPERSAMPLING, color)

    def draw_box(self, top_left: Point, bottom_right: Point, color: str, radius: float = 0) -> None:
        corners = _scale_points([top_left, bottom_right])
        self._draw.rounded_rectangle(corners, radius * SUPERSAMPLING, color)

    def draw_line(self, start: Point, end: Point, width: float, color: str) -> None:
        self._draw.line(_scale_points([start, end]), color, round(width * SUPERSAMPLING))
        for point in (start, end):
            self.draw_circle(point, width / 2, color)

    def draw_arrow(self, start: Point, end: Point, width: float, color: str) -> None:
        self.draw_line(start, end, width, color)
        angle = math.atan2(start[1] - end[1], start[0] - end[0])
        for turn in (-0.6, 0.6):
            self.draw_line(end, _move_point(end, angle + turn, 3 * width), width, color)

    def draw_label(
        self,
        text: str,
        anchor: Point,
        size: float,
        color: str,
        *,
        align: float = 0.5,
        is_bold: bool = True,
    ) -> None:
        """Draw one line, centered vertically on `anchor`. `align` is 1 for its right end."""
        block = wrap_text(text, Typeface(is_bold=is_bold), size * SUPERSAMPLING, self._image.width)
        x, y = _scale_points([anchor])[0]
        box = Rectangle(
            round(x - align * block.width), round(y - block.height / 2), block.width, block.height
        )
        draw_text(self._image, block, parse_color(color), box, "rtl")

    def draw_sun(self, center: Point, radius: float) -> None:
        for angle in np.linspace(0, math.tau, 12, endpoint=False):
            start, end = (_move_point(center, angle, radius * factor) for factor in (1.3, 1.6))
            self.draw_line(start, end, radius / 7, "#ffc233")
        self.draw_circle(center, radius, "#ffc233")

    def draw_cloud(self, center: Point, radius: float, color: str = "#ffffff") -> None:
        x, y = center
        self.draw_box(
            (x - 1.7 * radius, y - 0.2 * radius),
            (x + 1.7 * radius, y + 0.8 * radius),
            color,
            radius / 2,
        )
        self.draw_circle((x - 0.55 * radius, y - 0.2 * radius), 0.7 * radius, color)
        self.draw_circle((x + 0.4 * radius, y - 0.3 * radius), 0.9 * radius, color)

    def draw_rain(self, cloud_center: Point, radius: float, color: str, row_count: int = 1) -> None:
        for row in range(row_count):
            for offset in (-0.9, -0.2, 0.5, 1.2):
                x = cloud_center[0] + (offset - 0.25 * row) * radius
                y = cloud_center[1] + (1.1 + 0.75 * row) * radius
                self.draw_line((x, y), (x - 0.15 * radius, y + 0.45 * radius), radius / 8, color)


def _scale_points(points: Iterable[Point]) -> list[Point]:
    return [(x * SUPERSAMPLING, y * SUPERSAMPLING) for x, y in points]


def _move_point(point: Point, angle: float, distance: float) -> Point:
    return point[0] + distance * math.cos(angle), point[1] + distance * math.sin(angle)
