import numpy as np
import pytest
import uharfbuzz as hb

from avtts.graphics.shaping import Typeface, find_missing_characters, rasterize_glyphs, shape_line
from avtts.graphics.text_direction import detect_direction
from avtts.runtime.paths import ASSETS


def get_visual_order(text, **options):
    indices = dict.fromkeys(glyph.character_index for glyph in shape_line(text, **options))
    return "".join(text[index] for index in indices)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("من هنا!", "!انه نم"),
        ("في 2024 مع BBC News هنا", "انه BBC News عم 2024 يف"),
        ("عبر +966 50 123 أو -5°C", "-5°C وأ +966 50 123 ربع"),
        ("BBC هنا.", ".انه BBC"),
        ("سعر ٣٫٥ هنا", "انه ٣٫٥ رعس"),
        ("مع WHO (UN) هنا", "انه WHO (UN) عم"),
    ],
)
def test_shape_line_orders_bidirectional_text(text, expected):
    assert get_visual_order(text) == expected


def test_shape_line_selects_four_contextual_forms():
    def get_glyph_ids(text, index):
        return tuple(glyph.glyph_id for glyph in shape_line(text) if glyph.character_index == index)

    contexts = [("ع", 0), ("عم", 0), ("معم", 1), ("مع", 1)]
    assert len({get_glyph_ids(text, index) for text, index in contexts}) == 4


def test_shape_line_mirrors_brackets_around_arabic():
    assert shape_line("(من)")[0].glyph_id == shape_line("a(b)")[1].glyph_id


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rain today!", "Rain today!"),
        ("The word كتاب means book.", "The word باتك means book."),
        ("BBC News هنا.", ".انه BBC News"),
        ("قناة Al Jazeera English!", "!Al Jazeera English ةانق"),
        ("2024 - 2025", "2024 - 2025"),
    ],
)
def test_paragraph_direction_follows_its_words(text, expected):
    assert get_visual_order(text, direction=detect_direction(text)) == expected


@pytest.mark.parametrize("text", ["أخبار", "News"])
def test_bold_typeface_has_thicker_strokes(text):
    def measure_coverage(typeface):
        glyphs = shape_line(text, typeface)
        return np.sum(rasterize_glyphs(glyphs, (200, 80), font_size=50, origin=(5, 55)))

    assert measure_coverage(Typeface(is_bold=True)) > 1.3 * measure_coverage(Typeface())


def test_custom_font_falls_back_to_bundled_fonts():
    path = ASSETS / "fonts" / "NotoNaskhArabic-Regular.ttf"
    families = {
        glyph.character_index: glyph.font.face.get_name(hb.OTNameIdPredefined.FONT_FAMILY)
        for glyph in shape_line("من Z", Typeface(path))
    }
    assert (families[0], families[3]) == ("Noto Naskh Arabic", "Noto Sans")


def test_find_missing_characters_ignores_invisible_ones():
    assert find_missing_characters("مطر\u200f 🌧\ufe0f\n雨 rain 雨", Typeface()) == "🌧雨"
