from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avtts.errors import AvttsWarning
from avtts.graphics.bullet_list import BulletList
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.theme import Theme
from avtts.render.scene import ImageNode, Rectangle
from tests.graphics.helpers import directions, get_opaque_bounds, is_inside, sizes, texts

SIZE, AREA = (640, 360), Rectangle(0, 0, 640, 360)


@pytest.mark.filterwarnings("ignore:the on-screen text")
@given(
    sizes,
    directions,
    texts | st.just(""),
    st.lists(texts, min_size=1, max_size=7),
    st.integers(1, 2),
)
def test_rows_are_ordered_inside_panel_inside_area(size, direction, title, bullets, divisor):
    area = Rectangle(0, size[1] // 8, size[0] // divisor, size[1] * 3 // 4)
    bullet_list = BulletList(area, size, Theme(), direction, title, bullets)
    panel, *rows = bullet_list.get_nodes([1] * len(bullets))
    assert get_opaque_bounds(panel) == bullet_list.bounds
    assert is_inside(bullet_list.bounds, area)
    assert is_inside(bullet_list.bounds, get_safe_area(size))
    assert len(rows) == len(bullets)
    bounds = [get_opaque_bounds(ImageNode(row.image, row.left, row.top)) for row in rows]
    assert all(is_inside(row, bullet_list.bounds) for row in bounds if row)
    assert all(upper.bottom <= lower.top for upper, lower in pairwise(filter(None, bounds)))


@pytest.mark.parametrize(("direction", "expected_sign"), [("rtl", 1), ("ltr", -1)])
def test_bullet_slides_and_fades_in(direction, expected_sign):
    bullet_list = BulletList(AREA, SIZE, Theme(), direction, "عنوان", ["أولا", "ثانيا"])
    assert len(bullet_list.get_nodes([-1, -2])) == 1
    (_, entering), (_, shown) = (bullet_list.get_nodes([seconds, -1]) for seconds in (0.1, 9))
    assert entering.image is shown.image
    assert 0 < entering.opacity < shown.opacity == 1
    assert (entering.left - shown.left) * expected_sign > 0


def test_panel_without_title_appears_with_first_bullet():
    bullet_list = BulletList(AREA, SIZE, Theme(), "rtl", "", ["أولا"])
    assert [len(bullet_list.get_nodes([seconds])) for seconds in (-1, 1)] == [0, 2]


def test_title_panel_grows_for_subtitle():
    plain, subtitled = (
        BulletList(AREA, SIZE, Theme(), "rtl", "عنوان", (), subtitle=text) for text in ("", "درس")
    )
    assert len(subtitled.get_nodes([])) == 1
    assert plain.bounds.height < subtitled.bounds.height < SIZE[1] / 2


def test_too_many_bullets_fit_with_one_warning():
    bullets = [f"النقطة {index}" for index in range(40)]
    with pytest.warns(AvttsWarning, match="very small") as records:
        bullet_list = BulletList(AREA, SIZE, Theme(), "rtl", "عنوان", bullets)
    assert len(records) == 1
    assert is_inside(bullet_list.bounds, AREA)


@pytest.mark.filterwarnings("ignore:the on-screen text")
@pytest.mark.parametrize("area", [Rectangle(0, 0, 16, 16), Rectangle(8, 8, 1, 1)])
def test_panel_fits_smallest_frame(area):
    bullet_list = BulletList(area, (16, 16), Theme(), "rtl", "عنوان", ["نقطة", ""])
    assert is_inside(bullet_list.bounds, area)
    assert len(bullet_list.get_nodes([1, 1])) == 3
