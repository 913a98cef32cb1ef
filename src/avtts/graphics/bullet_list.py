"""A panel with a title, and either bullets that appear one by one or a subtitle."""

from collections.abc import Sequence

from PIL import Image

from avtts.graphics.color import choose_accent_color, choose_text_color
from avtts.graphics.layout import Scale, anchor_rectangle, limit_rectangle
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.shapes import (
    BAR_WIDTH,
    create_panel_node,
    fill_accent_bar,
    fill_diamond,
    fill_outlined_rectangle,
    fill_rectangle,
)
from avtts.graphics.style import Style, create_style
from avtts.graphics.text_layout import (
    TextBlock,
    draw_text,
    iter_shrink_fractions,
    warn_if_illegible,
    warn_missing_characters,
    wrap_text,
)
from avtts.graphics.theme import Theme
from avtts.graphics.transitions import ease_out, slide_node
from avtts.render.scene import ImageNode, Rectangle

ENTRANCE_SECONDS = 0.45
#: Design lengths, which shrink together until the content fits.
TITLE_FONT_SIZE, BODY_FONT_SIZE, PADDING_X, PADDING_Y, TITLE_PADDING_Y = 60, 48, 52, 32, 14
MARKER_SIDE, MARKER_INDENT, ROW_GAP, SLIDE_DISTANCE, MIN_WIDTH = 24, 50, 18, 36, 720
#: In an area that is wider than this design length, the lengths grow by up to `MAX_ZOOM`.
ZOOM_WIDTH, MAX_ZOOM = 1100, 1.25
#: A bullet's lines are evened only slightly, so that it is about as wide as its neighbors.
MIN_LINE_FILL = 0.85
#: The height of a marker's center above the baseline of the first line.
MARKER_HEIGHT_EM = 0.27


class BulletList:
    """A panel that is sized for its text and centered in the safe part of `area`.

    `frame_size` is in pixels. `subtitle` is shown under `title`, before any `bullets`.
    """

    def __init__(
        self,
        area: Rectangle,
        frame_size: tuple[int, int],
        theme: Theme,
        direction: str,
        title: str,
        bullets: Sequence[str] = (),
        *,
        subtitle: str = "",
    ) -> None:
        style = create_style(frame_size, theme, direction)
        area = limit_rectangle(area, get_safe_area(frame_size))
        zoom = min(max(area.width / style.scale(ZOOM_WIDTH), 1), MAX_ZOOM)
        for fraction in iter_shrink_fractions():
            layout = _Layout(title, subtitle, bullets, area.width, style, zoom * fraction)
            if layout.height <= area.height:
                break
        # The blocks shrink together, so one warning names the smallest, or else the longest.
        blocks = (layout.title, layout.subtitle, *layout.bullets)
        smallest = min(
            blocks,
            key=lambda block: (
                not block.lines,
                block.font_size,
                -block.width_em * len(block.lines),
            ),
        )
        warn_if_illegible(smallest, BODY_FONT_SIZE * style.scale.factor)
        warn_missing_characters("".join((title, subtitle, *bullets)), style.regular)
        width, height = layout.width, max(layout.height, 1)
        #: The panel, without its shadow.
        self.bounds = Rectangle(
            area.left + (area.width - width) // 2,
            area.top + (area.height - height) // 2,
            width,
            height,
        )
        self._has_heading = bool(layout.title.lines or layout.subtitle.lines)
        self._panel = create_panel_node(layout.draw_panel(), self.bounds, style.scale)
        self._rows = layout.create_rows(self.bounds)
        self._slide_offset = (layout.scale(SLIDE_DISTANCE) * (1 if direction == "rtl" else -1), 0)

    def get_nodes(self, elapsed_seconds: Sequence[float] = ()) -> list[ImageNode]:
        """Return the panel and its rows, given the time since each bullet's entrance began.

        A panel without a title or a subtitle appears with its first bullet.
        """
        progress = [ease_out(seconds, ENTRANCE_SECONDS) for seconds in elapsed_seconds]
        panel_progress = 1.0 if self._has_heading else max(progress, default=0.0)
        nodes = slide_node(self._panel, panel_progress, (0, 0))
        for row, row_progress in zip(self._rows, progress, strict=True):
            nodes += slide_node(row, row_progress, self._slide_offset)
        return nodes


class _Layout:
    """The panel's text and positions at `fraction` of the design lengths."""

    def __init__(
        self,
        title: str,
        subtitle: str,
        bullets: Sequence[str],
        max_width: int,
        style: Style,
        fraction: float,
    ) -> None:
        self._style = style
        self.scale = scale = Scale(style.scale.factor * fraction)
        # Unlike `scale`, these reach 0, so that some fraction fits every area.
        padding_y, title_padding_y, row_gap = (
            int(length * scale.factor) for length in (PADDING_Y, TITLE_PADDING_Y, ROW_GAP)
        )
        self._padding_x = min(scale(PADDING_X), max_width // 12)
        self._indent = self._padding_x + min(style.scale(BAR_WIDTH), max_width // 12)
        text_width = max_width - self._indent - self._padding_x
        body_size = BODY_FONT_SIZE * scale.factor
        self.title = wrap_text(title, style.bold, TITLE_FONT_SIZE * scale.factor, text_width)
        self.subtitle = wrap_text(subtitle, style.regular, body_size, text_width)
        bullet_width = max(1, text_width - scale(MARKER_INDENT))
        self.bullets = [
            wrap_text(text, style.regular, body_size, bullet_width, min_fill=MIN_LINE_FILL)
            for text in bullets
        ]
        widths = [block.width + scale(MARKER_INDENT) for block in self.bullets]
        width = max(self.title.width, self.subtitle.width, *widths) + self._indent + self._padding_x
        self.width = min(max(width, scale(MIN_WIDTH)), max_width)

        self._title_height = self.title.height + 2 * title_padding_y if self.title.lines else 0
        top = self._title_height + padding_y
        self._subtitle_top = top
        top += self.subtitle.height + row_gap if self.subtitle.lines else 0
        self._row_tops = []
        for block in self.bullets:
            self._row_tops.append(top)
            top += block.height + row_gap
        has_body = self.subtitle.lines or self.bullets
        self.height = top - row_gap + padding_y if has_body else self._title_height

    def draw_panel(self) -> Image.Image:
        style = self._style
        bounds = Rectangle(0, 0, self.width, max(self.height, 1))
        image = Image.new("RGBA", bounds.size)
        fill_outlined_rectangle(image, bounds, style.primary, style.scale)
        fill_rectangle(image, bounds._replace(height=self._title_height), style.surface)
        fill_accent_bar(image, style)
        for block, background, top, height in (
            (self.title, style.surface, 0, self._title_height),
            (self.subtitle, style.primary, self._subtitle_top, self.subtitle.height),
        ):
            size = (block.width, height)
            box = anchor_rectangle(bounds, size, style.direction, indent=self._indent, top=top)
            color = choose_text_color(background, style.primary)
            draw_text(image, block, color, box, style.direction)
        return image

    def create_rows(self, panel: Rectangle) -> list[ImageNode]:
        """Return a node for each bullet, given the bounds of the panel in the frame."""
        rows = []
        for block, top in zip(self.bullets, self._row_tops, strict=True):
            image = self._draw_row(block)
            bounds = anchor_rectangle(
                panel,
                image.size,
                self._style.direction,
                indent=self._indent,
                top=panel.top + top,
            )
            rows.append(ImageNode(image, bounds.left, bounds.top - 1, clip=panel))
        return rows

    def _draw_row(self, block: TextBlock) -> Image.Image:
        """Draw `block` and its marker, with 1 pixel above and below for antialiasing."""
        style, direction = self._style, self._style.direction
        indent, side = self.scale(MARKER_INDENT), self.scale(MARKER_SIDE)
        bounds = Rectangle(0, 0, indent + block.width + self._padding_x, block.height + 2)
        color = choose_text_color(style.primary)
        # Transparent pixels have the color of what is drawn on them, so edges have no fringe.
        image = Image.new("RGBA", bounds.size, (*color, 0))
        box = anchor_rectangle(bounds, bounds.size, direction, indent=indent, top=0)
        draw_text(image, block, color, box, direction)
        if block.lines:
            center = (block.lines[0].ascent_em - MARKER_HEIGHT_EM) * block.font_size
            marker = anchor_rectangle(
                bounds, (side, side), direction, top=round(center - side / 2) + 1
            )
            fill_diamond(image, marker, choose_accent_color(style.primary, style.accent))
        return image
