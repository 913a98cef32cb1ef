import os

import pytest
from PIL import Image, ImageDraw

from avtts.errors import InputError
from avtts.graphics.layout import Scale
from avtts.graphics.logo import MAX_HEIGHT, MAX_WIDTH, load_logo

SCALE = Scale(1)


def save_ring(path, color, size=(600, 600)):
    image = Image.new("RGBA", size)
    ImageDraw.Draw(image).ellipse((100, 100, 300, 300), outline=color, width=20)
    image.save(path)
    return path


@pytest.mark.parametrize("size", [(1, 1), (3000, 100), (100, 900), (400, 300)])
def test_opaque_logo_keeps_its_aspect_ratio(tmp_path, size):
    Image.new("RGB", size, "red").save(tmp_path / "logo.jpg")
    logo = load_logo(tmp_path / "logo.jpg", SCALE)
    assert logo.width <= MAX_WIDTH
    assert logo.height <= MAX_HEIGHT
    assert logo.width / logo.height == pytest.approx(size[0] / size[1], rel=0.05)


@pytest.mark.parametrize(("color", "expected_alpha"), [("white", 0), ("gold", 0), ("navy", 255)])
def test_only_dark_transparent_logo_has_a_plate(tmp_path, color, expected_alpha):
    logo = load_logo(save_ring(tmp_path / "logo.png", color), SCALE)
    assert logo.getpixel((logo.width // 2, logo.height // 2))[3] == expected_alpha


def test_transparent_margins_are_cropped(tmp_path):
    small = load_logo(save_ring(tmp_path / "small.png", "white"), SCALE)
    assert small == load_logo(save_ring(tmp_path / "large.png", "white", (2000, 400)), SCALE)


def test_logo_is_cached_until_its_file_changes(tmp_path):
    path = save_ring(tmp_path / "logo.png", "white")
    logo = load_logo(path, SCALE)
    assert load_logo(path, SCALE) is logo
    os.utime(save_ring(path, "gold"), (1, 1))
    assert load_logo(path, SCALE) != logo


def test_missing_logo_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"logo\.png"):
        load_logo(tmp_path / "logo.png", SCALE)
