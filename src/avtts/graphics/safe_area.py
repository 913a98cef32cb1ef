"""The part of a frame in which text is neither cropped by a television nor covered by an app."""

from avtts.graphics.layout import is_portrait
from avtts.render.scene import Rectangle

#: The graphics-safe margin of EBU R 95, as a fraction of each dimension.
TITLE_SAFE_MARGIN = 0.05
#: The height over the width of the screen area in which TikTok, Reels and Shorts center a video.
APP_ASPECT_RATIO = 16 / 9
#: The fractions of that area that their controls cover. The column of buttons is on the left in an
#: Arabic interface and on the right in an English one, so both sides have its margin.
APP_TOP_MARGIN, APP_BOTTOM_MARGIN, APP_SIDE_MARGIN = 0.12, 0.22, 0.12


def get_safe_area(size: tuple[int, int]) -> Rectangle:
    """Return the safe area of a frame of `size` pixels, which is centered horizontally."""
    width, height = size
    side = round(width * (APP_SIDE_MARGIN if is_portrait(size) else TITLE_SAFE_MARGIN))
    top = bottom = round(height * TITLE_SAFE_MARGIN)
    if is_portrait(size):
        screen_height = max(height, width * APP_ASPECT_RATIO)
        letterbox_height = (screen_height - height) / 2
        top = max(top, round(screen_height * APP_TOP_MARGIN - letterbox_height))
        bottom = max(bottom, round(screen_height * APP_BOTTOM_MARGIN - letterbox_height))
    return Rectangle(side, top, width - 2 * side, height - top - bottom)
