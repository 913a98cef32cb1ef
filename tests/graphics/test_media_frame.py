from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from avtts.graphics.layout import get_node_bounds
from avtts.graphics.media_frame import draw_frame_nodes
from avtts.graphics.theme import Theme
from avtts.render.scene import Rectangle
from tests.graphics.helpers import composite_nodes

SIZE, THEME = (1280, 720), Theme(accent="red", surface="white")


@pytest.mark.parametrize(
    ("corner_radius", "expected"),
    [(0, (255, 255, 255, 255)), (12, (255, 255, 255, 255)), (100, (255, 0, 0, 255))],
)
def test_border_surrounds_transparent_interior(corner_radius, expected):
    nodes = draw_frame_nodes(Rectangle(50, 50, 200, 200), SIZE, THEME, corner_radius=corner_radius)
    frame = composite_nodes(nodes, (300, 300))
    assert {frame.getpixel(xy) for xy in ((49, 150), (250, 150), (150, 49), (150, 250))} == {
        expected
    }
    assert frame.getpixel((150, 150))[3] == frame.getpixel((53, 150))[3] == 0
    assert 0 < frame.getpixel((150, 260))[3] < 128


@given(st.integers(1, 99), st.integers(1, 99), st.floats(0, 60), st.sampled_from([SIZE, (16, 16)]))
def test_strips_are_disjoint_and_cached(width, height, corner_radius, size):
    first, second = (
        draw_frame_nodes(Rectangle(5, 5, width, height), size, THEME, corner_radius=corner_radius)
        for _ in range(2)
    )
    assert first == second  # nodes are compared by identity
    assert not any(
        pair[0].intersect(pair[1]).area for pair in combinations(map(get_node_bounds, first), 2)
    )
