"""Colors as 8-bit sRGB, and their contrast as WCAG 2 defines it."""

from PIL import ImageColor

from avtts.errors import InputError

type Color = tuple[int, int, int]

BLACK, NEAR_BLACK, WHITE = (0, 0, 0), (20, 24, 32), (255, 255, 255)
#: WCAG's minimum for body text. Black or white reaches it on every background.
MIN_TEXT_CONTRAST = 4.5
#: Below this ratio a rule or a marker is hard to see on its panel.
MIN_ACCENT_CONTRAST = 1.5


def parse_color(name: str) -> Color:
    """Return the color of a CSS name or code, or raise `InputError` unless it is opaque."""
    try:
        red, green, blue, *alpha = ImageColor.getrgb(name.strip())
        is_valid = max(red, green, blue) <= 255 and alpha in ([], [255])
    except ValueError:
        is_valid = False
    if not is_valid:
        raise InputError(
            "{color!r} is not an opaque color; use a name such as navy or a code such as '#0c2248'",
            code="invalid_theme_color",
            color=name,
        )
    return red, green, blue


def mix_colors(first: Color, second: Color, weight: float) -> Color:
    """Interpolate from `first`, at a `weight` of 0, to `second`, at 1. It extrapolates too."""
    red, green, blue = (
        min(255, max(0, round(start + (end - start) * weight)))
        for start, end in zip(first, second, strict=True)
    )
    return red, green, blue


def compute_contrast(first: Color, second: Color) -> float:
    """Return the contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_compute_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def choose_text_color(background: Color, *preferred: Color) -> Color:
    """Return the first of `preferred`, white and black that is legible on `background`."""
    return next(
        color
        for color in (*preferred, WHITE, NEAR_BLACK, BLACK)
        if compute_contrast(color, background) >= MIN_TEXT_CONTRAST
    )


def choose_accent_color(background: Color, accent: Color) -> Color:
    """Return `accent`, or the text color if `accent` is too similar to `background`."""
    is_visible = compute_contrast(accent, background) >= MIN_ACCENT_CONTRAST
    return accent if is_visible else choose_text_color(background)


def _compute_luminance(color: Color) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)
        for value in (channel / 255 for channel in color)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
