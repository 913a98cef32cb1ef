import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from avtts.captions.burn_in import HIGHLIGHT_RGBA, create_caption_node, draw_caption
from avtts.graphics.layout import get_node_bounds
from avtts.graphics.overlay import Overlay
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.theme import Theme
from avtts.runtime.paths import ASSETS


def test_draw_caption_moves_highlight_from_right_to_left():
    def measure_highlight_x(index):
        pixels = np.asarray(draw_caption(("أَهْلًا ", "BBC ", "بكم"), index, (1280, 720)))
        return np.nonzero((pixels == HIGHLIGHT_RGBA).all(-1))[1].mean()

    assert measure_highlight_x(0) > measure_highlight_x(1) > measure_highlight_x(2)


@given(
    st.lists(st.text(max_size=30), min_size=1, max_size=5),
    st.integers(16, 900),
    st.integers(16, 900),
)
def test_draw_caption_fits_any_text_in_frame(words, width, height):
    image = draw_caption(words, 0, (width, height))
    assert image.width <= width
    assert image.height <= height


def create_plain_caption_bounds(words, size):
    overlay = Overlay(size, Theme(), "rtl", has_captions=True)
    node = create_caption_node(draw_caption(words, 0, size), size, overlay.caption_bottom)
    assert node.top >= overlay.content_area.bottom
    return get_node_bounds(node)


def test_landscape_caption_is_centered_on_bottom_edge():
    bounds = create_plain_caption_bounds(("أهلا ", "بكم"), (1280, 720))
    assert (bounds.left, bounds.bottom) == ((1280 - bounds.width) // 2, 720)


def test_portrait_caption_stays_in_safe_area():
    bounds = create_plain_caption_bounds(("أهلا ", "بكم ") * 6, (720, 1280))
    assert bounds.intersect(get_safe_area((720, 1280))) == bounds


def test_draw_caption_uses_theme_font():
    theme = Theme(font=ASSETS / "fonts" / "NotoNaskhArabic-Regular.ttf")
    arguments = (("السلام ", "عليكم"), 0, (640, 360))
    assert draw_caption(*arguments, theme=theme) != draw_caption(*arguments)
    assert draw_caption(*arguments, theme=Theme()) == draw_caption(*arguments)


def test_tall_diacritics_shrink_the_line():
    short, tall = (draw_caption(("بسم" + "\u064e" * count,), 0, (1280, 720)) for count in (1, 6))
    assert tall.height == short.height
    assert tall.width < short.width
