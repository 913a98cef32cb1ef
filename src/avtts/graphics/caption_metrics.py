"""The dimensions of a burned-in caption, for which the overlay reserves space.

Each function takes the frame's width and height, and returns pixels.
"""

from avtts.graphics.layout import is_portrait
from avtts.graphics.safe_area import get_safe_area

#: The font size as a fraction of the frame's shorter side.
FONT_SIZE_FRACTION = 0.058
#: The maximum width as a fraction of the width of a landscape or square frame.
MAX_WIDTH_FRACTION = 0.96
#: These leave room for diacritics, which stack far above and below the baseline.
ASCENT_EM, DESCENT_EM = 1.2, 0.72
LINE_HEIGHT_EM = ASCENT_EM + DESCENT_EM
#: The transparent margin that a caption's image includes.
BOTTOM_MARGIN_EM = 0.45


def get_font_size(size: tuple[int, int]) -> float:
    return FONT_SIZE_FRACTION * min(size)


def get_max_width(size: tuple[int, int]) -> float:
    return get_safe_area(size).width if is_portrait(size) else MAX_WIDTH_FRACTION * size[0]


def get_max_height(size: tuple[int, int]) -> int:
    return sum(round(em * get_font_size(size)) for em in (LINE_HEIGHT_EM, BOTTOM_MARGIN_EM))
