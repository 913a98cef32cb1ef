"""The Style: a theme resolved for one frame size and direction."""

from dataclasses import dataclass

from avtts.graphics.color import Color, parse_color
from avtts.graphics.layout import Scale
from avtts.graphics.shaping import Typeface
from avtts.graphics.theme import Theme


@dataclass(frozen=True, kw_only=True)
class Style:
    """Hashable, so that it can be a part of a cache key."""

    scale: Scale
    direction: str
    primary: Color
    accent: Color
    surface: Color
    regular: Typeface
    bold: Typeface


def create_style(size: tuple[int, int], theme: Theme, direction: str = "rtl") -> Style:
    """Resolve `theme` for a frame of `size` pixels."""
    return Style(
        scale=Scale.from_frame(size),
        direction=direction,
        primary=parse_color(theme.primary),
        accent=parse_color(theme.accent),
        surface=parse_color(theme.surface),
        regular=Typeface(theme.font),
        bold=Typeface(theme.bold_font or theme.font, is_bold=True),
    )
