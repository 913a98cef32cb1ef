import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageChops

from avtts.graphics.color import choose_text_color, compute_contrast, parse_color
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.theme import Theme
from avtts.graphics.title_card import draw_backdrop, draw_title_card
from avtts.render.scene import Rectangle
from tests.graphics.helpers import directions, is_inside, sizes, texts

pytestmark = pytest.mark.filterwarnings("ignore:the on-screen text")


def get_text_bounds(size, theme, direction, title, subtitle, **options):
    card = draw_title_card(size, theme, direction, title, subtitle, **options)
    blank = draw_title_card(size, theme, direction, "", "")
    left, top, right, bottom = ImageChops.difference(card, blank).getbbox()
    return Rectangle(left, top, right - left, bottom - top)


@settings(max_examples=25)
@given(sizes, directions, texts, texts | st.just(""))
def test_text_is_in_safe_area_above_bottom_quarter(size, direction, title, subtitle):
    bounds = get_text_bounds(size, Theme(), direction, title, subtitle)
    assert is_inside(bounds, get_safe_area(size))
    assert bounds.bottom <= size[1] * 3 / 4


def test_text_is_in_content_area():
    area = Rectangle(0, 100, 640, 90)
    assert is_inside(
        get_text_bounds((640, 360), Theme(), "rtl", "عنوان", "درس", content_area=area), area
    )


@pytest.mark.parametrize("primary", ["black", "white", "#767676", "#0c2248", "#ffe9a8", "red"])
def test_background_contrasts_with_text(primary):
    size, theme = (320, 180), Theme(primary=primary)
    bounds = get_text_bounds(size, theme, "rtl", "نشرة الأخبار", "الخميس")
    background = draw_title_card(size, theme, "rtl", "", "")
    background = background.crop((bounds.left, bounds.top, bounds.right, bounds.bottom))
    text_color = choose_text_color(parse_color(primary))
    assert (
        min(compute_contrast(color, text_color) for _, color in background.getcolors(9999)) >= 4.5
    )


@pytest.mark.parametrize("size", [(16, 16), (16, 900), (900, 16), (641, 361)])
def test_images_are_opaque_and_fill_frame(size):
    for image in (draw_backdrop(size, Theme()), draw_title_card(size, Theme(), "ltr", "a", "b")):
        assert (image.mode, image.size) == ("RGB", size)
    assert draw_backdrop(size, Theme()) is draw_backdrop(size, Theme())
