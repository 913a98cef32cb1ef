import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from avtts.errors import AvttsWarning
from avtts.graphics.color import WHITE
from avtts.graphics.layout import inset_rectangle
from avtts.graphics.shaping import Typeface
from avtts.graphics.text_layout import draw_text, fit_text, warn_if_illegible, wrap_text
from avtts.render.scene import Rectangle
from avtts.runtime.paths import ASSETS
from tests.graphics.helpers import directions, is_inside, texts

typefaces = st.builds(
    Typeface,
    st.sampled_from([None, ASSETS / "fonts" / "NotoNaskhArabic-Regular.ttf"]),
    st.booleans(),
)


@given(texts, typefaces, st.integers(20, 500), st.integers(10, 200), directions)
def test_fitted_text_keeps_every_word_inside_its_box(text, typeface, width, height, direction):
    block = fit_text(text, typeface, 40, (width, height))
    assert " ".join(line.text for line in block.lines) == text
    image, box = Image.new("RGB", (width + 100, height + 100)), Rectangle(50, 50, width, height)
    draw_text(image, block, WHITE, box, direction)
    left, top, right, bottom = image.getbbox()
    # An outline may overhang its advance by less than the padding of any panel.
    assert is_inside(Rectangle(left, top, right - left, bottom - top), inset_rectangle(box, -8, -1))


@given(st.text(max_size=60), st.integers(-5, 50), st.integers(-5, 50))
def test_any_text_fits_any_box(text, width, height):
    block = fit_text(text, Typeface(), 30, (width, height))
    assert block.width <= max(width, 1)
    assert block.height <= max(height, 1)


def test_text_that_fits_keeps_its_font_size():
    assert fit_text("نشرة الأخبار", Typeface(), 40, (500, 100)).font_size == 40


def test_wrap_text_evens_lines_and_keeps_newlines_and_no_break_spaces():
    def wrap(text):
        return [line.text for line in wrap_text(text, Typeface(), 10, width).lines]

    width = wrap_text("aa aa aa aa aa", Typeface(), 10, 1000).width + 1
    assert wrap("aa aa aa aa aa aa") == ["aa aa aa"] * 2
    assert wrap("aa\r\naa") == ["aa", "aa"]
    assert wrap("aa aa aa\u00a0aa aa aa")[0] in ("aa aa", "aa aa aa\u00a0aa")


@pytest.mark.parametrize(
    ("text", "expected_code"),
    [
        ("خبر " * 500, "graphic_text_too_long"),
        ("x" * 500, "graphic_text_too_long"),
        ("مطر 🌧", "missing_glyphs"),
    ],
    ids=["many words", "long word", "emoji"],
)
def test_illegible_text_causes_a_warning(text, expected_code):
    with pytest.warns(AvttsWarning) as records:
        warn_if_illegible(fit_text(text, Typeface(), 40, (500, 100)), 40)
    assert [record.message.code for record in records] == [expected_code]
    assert len(str(records[0].message)) < 160
