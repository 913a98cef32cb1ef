import pytest
from hypothesis import given
from hypothesis import strategies as st

from avtts.graphics.color import WHITE, choose_accent_color, choose_text_color, compute_contrast

colors = st.tuples(*[st.integers(0, 255)] * 3)


@pytest.mark.parametrize(
    ("color", "expected"), [((0, 0, 0), 21), ((118, 118, 118), 4.54), ((0, 0, 255), 8.59)]
)
def test_compute_contrast_matches_wcag_values(color, expected):
    assert compute_contrast(color, WHITE) == pytest.approx(expected, abs=0.01)


@given(colors, colors)
def test_chosen_colors_contrast_with_any_background(background, preferred):
    assert compute_contrast(choose_text_color(background, preferred), background) >= 4.5
    assert compute_contrast(choose_accent_color(background, preferred), background) >= 1.5


def test_every_gray_has_a_text_color():
    grays = [(value,) * 3 for value in range(256)]
    assert min(compute_contrast(choose_text_color(gray), gray) for gray in grays) >= 4.5
