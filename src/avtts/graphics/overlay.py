"""The Overlay: the positions of a scene's logo, headline, ticker, lower thirds and captions.

They are stacked upward from the bottom of the safe area: ticker, headline, lower third, caption.
"""

import functools
from collections.abc import Sequence
from pathlib import Path

from avtts.graphics import caption_metrics
from avtts.graphics.headline import draw_headline
from avtts.graphics.layout import anchor_rectangle, is_portrait
from avtts.graphics.logo import load_logo
from avtts.graphics.lower_third import LowerThird, get_lower_third_height, get_lower_third_nodes
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.shapes import create_panel_node
from avtts.graphics.style import create_style
from avtts.graphics.theme import Theme
from avtts.graphics.ticker import HEIGHT as TICKER_HEIGHT
from avtts.graphics.ticker import Ticker
from avtts.graphics.transitions import ease_out, wipe_node
from avtts.render.scene import ImageNode, Rectangle

__all__ = ["LowerThird", "Overlay"]

HEADLINE_ENTRANCE_SECONDS = 0.6
#: The design length between graphics that are not joined, and around the content.
GAP = 18
#: In a frame that is closer to a square, half the width is too narrow for a name beside a title.
MIN_INLINE_ASPECT_RATIO = 1.5

_create_ticker = functools.lru_cache(maxsize=4)(Ticker)


class Overlay:
    """The graphics in front of one scene, in a frame of `size` pixels.

    Attributes:
        content_area: The part of the frame that only a lower third can cover.
        caption_bottom: The y of the bottom edge of a caption's image.
    """

    def __init__(
        self,
        size: tuple[int, int],
        theme: Theme,
        direction: str,
        *,
        logo: Path | None = None,
        ticker: tuple[str, ...] = (),
        headline: str = "",
        has_lower_thirds: bool = False,
        has_captions: bool = False,
    ) -> None:
        self._style = create_style(size, theme, direction)
        self._safe_area = get_safe_area(size)
        #: The part of the safe area that no graphic occupies yet.
        self._free_area = self._safe_area
        self._logo = self._ticker = self._headline = None
        scale = self._style.scale

        if logo:
            image = load_logo(logo, scale)
            self._logo = create_panel_node(image, self._allocate_top(image.size), scale)
        if items := tuple(" ".join(item.split()) for item in ticker if item.strip()):
            bounds = self._allocate_bottom((self._safe_area.width, scale(TICKER_HEIGHT)))
            self._ticker = _create_ticker(items, bounds, self._style)
        if headline.strip():
            image = draw_headline(headline, self._safe_area.width, self._style)
            self._headline = create_panel_node(image, self._allocate_bottom(image.size), scale)

        # A single row keeps a tall stack of graphics, and the captions above it, off the face.
        has_headline = bool(self._headline)
        is_elongated = max(size) >= MIN_INLINE_ASPECT_RATIO * min(size)
        self._is_inline = is_elongated and (has_headline or has_captions)
        lower_third_height = get_lower_third_height(self._style, is_inline=self._is_inline)

        free_area = self._free_area
        has_top_graphics = free_area.top > self._safe_area.top
        has_bottom_graphics = free_area.bottom < self._safe_area.bottom
        # An inline lower third is joined to the headline, like a tab.
        is_detached = has_bottom_graphics and not (self._is_inline and has_headline)
        self._lower_third_bottom = free_area.bottom - (scale(GAP) if is_detached else 0)
        self.caption_bottom = size[1]
        if has_lower_thirds:
            self.caption_bottom = self._lower_third_bottom - lower_third_height
        elif has_bottom_graphics or is_portrait(size):
            self.caption_bottom = free_area.bottom
        bottom = free_area.bottom - scale(GAP) if has_bottom_graphics else size[1]
        if has_captions:
            bottom = self.caption_bottom - caption_metrics.get_max_height(size) - scale(GAP)
        margin = scale(GAP) if bottom < size[1] else 0
        top = free_area.top if has_top_graphics else margin
        self.content_area = Rectangle(0, top, size[0], max(1, bottom - top))

    def get_nodes(
        self,
        clip_seconds: float,
        scene_seconds: float,
        lower_thirds: Sequence[LowerThird] = (),
        *,
        with_ticker: bool = True,
    ) -> list[ImageNode]:
        """Return the graphics from back to front.

        Args:
            clip_seconds: The time since the start of the clip, which scrolls the ticker.
            scene_seconds: The time since the headline's entrance began.
            lower_thirds: Those that have begun. One that has ended has no node.
            with_ticker: Whether to include the result of `get_ticker_nodes`.
        """
        nodes = [self._logo] if self._logo else []
        for lower_third in lower_thirds:
            is_inline = self._is_inline or lower_third.row_bottom is not None
            area = self._get_lower_third_area(lower_third, is_inline=is_inline)
            nodes += get_lower_third_nodes(lower_third, area, self._style, is_inline=is_inline)
        if self._headline:
            progress = ease_out(scene_seconds, HEADLINE_ENTRANCE_SECONDS)
            nodes += wipe_node(self._headline, progress, self._style.direction)
        return nodes + self.get_ticker_nodes(clip_seconds) if with_ticker else nodes

    def get_ticker_nodes(self, clip_seconds: float) -> list[ImageNode]:
        return self._ticker.get_nodes(clip_seconds) if self._ticker else []

    def _allocate_top(self, size: tuple[int, int]) -> Rectangle:
        """Remove a row from the top of the free area, and return the bounds of `size` in it.

        They are at the trailing edge, since a presenter beside media is at the leading one.
        """
        area, height = self._free_area, size[1] + self._style.scale(GAP)
        self._free_area = area._replace(top=area.top + height, height=area.height - height)
        direction = "ltr" if self._style.direction == "rtl" else "rtl"
        return anchor_rectangle(area, size, direction, top=area.top)

    def _allocate_bottom(self, size: tuple[int, int]) -> Rectangle:
        """Remove a row from the bottom of the free area, and return the bounds of `size` in it."""
        area = self._free_area
        self._free_area = area._replace(height=area.height - size[1])
        return anchor_rectangle(area, size, self._style.direction, top=area.bottom - size[1])

    def _get_lower_third_area(self, lower_third: LowerThird, *, is_inline: bool) -> Rectangle:
        area, height = self._free_area, get_lower_third_height(self._style, is_inline=is_inline)
        gap = self._style.scale(GAP)
        left, right, bottom = area.left, area.right, self._lower_third_bottom
        if lower_third.column:
            left = min(max(left, lower_third.column[0] + gap), right - 1)
            right = max(min(right, lower_third.column[1] - gap), left + 1)
        # The lower of two stacked panels ends with the content area, and uses the reserved row.
        row_bottom, content_bottom = lower_third.row_bottom, min(self.content_area.bottom, bottom)
        if row_bottom is not None and row_bottom < content_bottom - height:
            bottom = max(row_bottom - gap, area.top + height)
        return Rectangle(left, bottom - height, right - left, height)
