import pytest

from avtts.errors import InputError
from avtts.graphics.style import create_style
from avtts.graphics.theme import THEMES, Theme, validate_theme
from avtts.runtime.paths import ASSETS

FONT_PATH = ASSETS / "fonts" / "NotoNaskhArabic-Regular.ttf"


@pytest.mark.parametrize("color", [" Navy ", "#000080", "rgb(0, 0, 128)", "#000080FF"])
def test_css_colors_are_accepted(color):
    theme = Theme(primary=color, font=FONT_PATH)
    validate_theme(theme)
    assert create_style((640, 360), theme).primary == (0, 0, 128)


@pytest.mark.parametrize("theme", THEMES.values())
def test_named_themes_are_valid(theme):
    assert validate_theme(theme) is None


@pytest.mark.parametrize("field", ["primary", "accent", "surface"])
@pytest.mark.parametrize("color", ["", "nayv", "#12345", "#00008080", "rgb(300, 0, 0)"])
def test_invalid_color_is_rejected(field, color):
    with pytest.raises(InputError) as error:
        validate_theme(Theme(**{field: color}))
    assert (error.value.code, error.value.params) == ("invalid_theme_color", {"color": color})


@pytest.mark.parametrize("field", ["font", "bold_font"])
@pytest.mark.parametrize(
    ("content", "expected_code"),
    [
        (None, "unreadable_file"),
        (b"", "unreadable_font"),
        (b"wOF2" + bytes(100), "unreadable_font"),
        (FONT_PATH.read_bytes()[:500], "unreadable_font"),
    ],
    ids=["missing", "empty", "woff2", "truncated"],
)
def test_invalid_font_is_rejected(tmp_path, field, content, expected_code):
    path = tmp_path / "font.ttf"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError) as error:
        validate_theme(Theme(**{field: path}))
    assert error.value.code == expected_code
