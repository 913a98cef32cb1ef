from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from avtts.captions.burn_in import create_caption_node, draw_caption
from avtts.graphics.layout import get_node_bounds
from avtts.graphics.overlay import LowerThird, Overlay
from avtts.graphics.safe_area import get_safe_area
from avtts.graphics.theme import Theme
from avtts.render.scene import Rectangle
from tests.graphics.helpers import (
    composite_nodes,
    directions,
    get_opaque_bounds,
    is_inside,
    sizes,
    texts,
)

pytestmark = pytest.mark.filterwarnings("ignore:the on-screen text")


@pytest.fixture(scope="module")
def logo_paths(tmp_path_factory):
    directory = tmp_path_factory.mktemp("logos")
    for name, size in {"wide": (500, 100), "tall": (100, 300)}.items():
        Image.new("RGB", size, "orange").save(directory / f"{name}.png")
    return sorted(directory.iterdir())


def create_full_overlay(size, logo, direction="rtl"):
    options = {"headline": "أمطار في الشمال", "has_lower_thirds": True, "has_captions": True}
    return Overlay(size, Theme(), direction, logo=logo, ticker=("خبر أول", "خبر ثان"), **options)


def get_panels(nodes):
    """Return the bounds of each graphic. The clipped nodes are the ticker's contents."""
    return [get_opaque_bounds(node) for node in nodes if not node.clip]


@given(st.data(), sizes, directions, st.booleans())
def test_graphics_are_disjoint_and_in_safe_area(logo_paths, data, size, direction, has_captions):
    width, height = size
    positions = [{"column": (0, width // 2)}, {"column": (width // 2, width)}]
    if height > width:
        positions = [{"row_bottom": height * 2 // 5}, {"row_bottom": height}]
    lower_thirds = [
        LowerThird(data.draw(texts), data.draw(texts | st.just("")), 2, **position)
        for position in data.draw(st.sampled_from([positions, [{}], []]))
    ]
    overlay = Overlay(
        size,
        Theme(),
        direction,
        logo=data.draw(st.sampled_from([*logo_paths, None])),
        ticker=tuple(data.draw(st.lists(texts, max_size=2))),
        headline=data.draw(texts | st.just("")),
        has_lower_thirds=bool(lower_thirds),
        has_captions=has_captions,
    )
    panels = get_panels(overlay.get_nodes(5, 5, lower_thirds))
    permanent_panels = get_panels(overlay.get_nodes(5, 5))
    assert len(panels) == len(permanent_panels) + len(lower_thirds)
    assert all(is_inside(panel, get_safe_area(size)) for panel in panels)
    if has_captions:
        image = draw_caption([data.draw(texts)], 0, size)
        caption = get_node_bounds(create_caption_node(image, size, overlay.caption_bottom))
        panels.append(caption)
        permanent_panels.append(caption)
    assert not any(pair[0].intersect(pair[1]).area for pair in combinations(panels, 2))
    assert not any(panel.intersect(overlay.content_area).area for panel in permanent_panels)
    assert is_inside(overlay.content_area, Rectangle(0, 0, *size))
    assert overlay.content_area.height > height / 5


@pytest.mark.parametrize("size", [(640, 360), (360, 640)])
def test_empty_overlay_leaves_whole_frame(size):
    overlay = Overlay(size, Theme(), "rtl", ticker=(" ",), headline="\n", has_lower_thirds=True)
    assert overlay.content_area == (0, 0, *size)
    assert overlay.get_nodes(1, 1) == []


@pytest.mark.parametrize("size", [(640, 360), (360, 640), (400, 400)])
def test_direction_mirrors_positions(logo_paths, size):
    rtl, ltr = (
        get_panels(
            create_full_overlay(size, logo_paths[0], direction).get_nodes(
                3, 3, [LowerThird("ليلى", "مذيعة", 2)]
            )
        )
        for direction in ("rtl", "ltr")
    )
    logo, *other_panels = rtl
    assert logo.left == get_safe_area(size).left
    assert {panel.right for panel in other_panels} == {get_safe_area(size).right}
    assert ltr == [panel._replace(left=size[0] - panel.right) for panel in rtl]


@pytest.mark.parametrize("size", [(16, 16), (16, 900), (900, 16), (3840, 2160)])
def test_extreme_sizes_have_content_area(logo_paths, size):
    overlay = create_full_overlay(size, logo_paths[0])
    assert overlay.get_nodes(3, 3, [LowerThird("ليلى", "مذيعة", 2, (0, size[0] // 2))])
    assert is_inside(overlay.content_area, Rectangle(0, 0, *size))


def test_lower_third_wipes_in_holds_and_leaves():
    overlay = Overlay((640, 360), Theme(), "rtl", has_lower_thirds=True)
    before, entering, first, last, leaving, after = (
        overlay.get_nodes(0, 0, [LowerThird("ليلى", "مذيعة", seconds)])
        for seconds in (-1, 0.1, 0.6, 5.0, 5.45, 5.5)
    )
    assert before == after == []
    bounds = get_opaque_bounds(first[0])
    assert get_opaque_bounds(last[0]) == bounds
    for (node,) in (entering, leaving):
        assert node.image is first[0].image
        assert get_opaque_bounds(node).right == bounds.right
        assert get_opaque_bounds(node).width < bounds.width


def test_headline_enters_by_scene_time():
    overlay = Overlay((640, 360), Theme(), "ltr", headline="Rain")
    assert overlay.get_nodes(100, 0) == []
    entering, shown = (get_opaque_bounds(overlay.get_nodes(0, time)[0]) for time in (0.1, 1e9))
    assert entering.left == shown.left
    assert entering.width < shown.width


def test_frames_depend_only_on_their_times(logo_paths):
    def draw_frames(times):
        overlay = create_full_overlay((320, 180), logo_paths[0])
        return {
            time: composite_nodes(
                overlay.get_nodes(time, time, [LowerThird("عمر", "مراسل", time)]), (320, 180)
            )
            for time in times
        }

    assert draw_frames([0.2, 1, 5.3, 90]) == draw_frames([90, 1, 5.3, 0.2])


def test_consecutive_frames_reuse_images(logo_paths):
    overlay = create_full_overlay((640, 360), logo_paths[0])
    first, second = (
        [node.image for node in overlay.get_nodes(time, time, [LowerThird("عمر", "مراسل", time)])]
        for time in (0.2, 0.24)
    )
    assert set(map(id, first)) == set(map(id, second))
