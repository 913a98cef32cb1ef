"""Shape and rasterize one line, which may mix Arabic with Latin words and numbers.

The Unicode bidirectional algorithm orders the characters, and HarfBuzz shapes each run of one
direction and one font. Both are installed as wheels, so a caption is identical on every machine.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lazy_loader
from bidi import algorithm as bidi
from PIL import Image

from avtts.errors import InputError, create_read_error
from avtts.graphics.text_direction import LEFT_TO_RIGHT_RUN, RTL_RANGES
from avtts.runtime.paths import ASSETS

if TYPE_CHECKING:
    import uharfbuzz as hb
else:
    hb = lazy_loader.load("uharfbuzz")  # a frame without text does not need it

UNITS_PER_EM = 1000
#: How much the outlines of the regular Latin font are thickened to match the bold Arabic font.
SYNTHETIC_BOLD_EM = 0.045

#: Brackets around Latin text that follows Latin text are left-to-right (rule N0 of the algorithm),
#: which `bidi.algorithm` does not implement.
_LATIN_BRACKETS = re.compile(
    rf"[A-Za-z][^A-Za-z{RTL_RANGES}(\[]*([(\[])[^{RTL_RANGES}()\[\]]*([)\]])"
)
#: What one font should draw: an Arabic word, whose letters join, or a character with its accents.
_FONT_RUN = re.compile(r"[\u0621-\u065f\u0670-\u06d3]+|.[\u0300-\u036f]*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Typeface:
    """A font file, followed by the bundled fonts for the characters that it lacks."""

    path: Path | None = None
    is_bold: bool = False


DEFAULT_TYPEFACE = Typeface()


@dataclass(frozen=True, slots=True)
class Glyph:
    """A positioned glyph of a HarfBuzz font."""

    font: Any
    glyph_id: int
    x: float  #: in ems from the left end of the line
    y: float  #: in ems above the baseline
    advance: float  #: in ems
    character_index: int  #: in the text


def shape_line(
    text: str, typeface: Typeface = DEFAULT_TYPEFACE, direction: str = "rtl"
) -> list[Glyph]:
    """Return the glyphs of `text` from left to right, omitting characters that no font has.

    `direction` is that of the paragraph: `rtl` or `ltr`.
    """
    glyphs, pen_x = [], 0
    characters = _reorder_characters(text, _select_fonts(text, typeface), direction)
    for (level, font), run in groupby(characters, lambda item: item[1:]):
        indices = sorted(index for index, *_ in run)
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(text[index]) for index in indices])
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if level % 2 else "ltr"
        hb.shape(font, buffer)
        for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y, advance = (
                units / UNITS_PER_EM
                for units in (pen_x + position.x_offset, position.y_offset, position.x_advance)
            )
            glyphs.append(Glyph(font, info.codepoint, x, y, advance, indices[info.cluster]))
            pen_x += position.x_advance
    return glyphs


def rasterize_glyphs(
    glyphs: list[Glyph], size: tuple[int, int], *, font_size: float, origin: tuple[float, float]
) -> Image.Image:
    """Return the coverage mask of `glyphs`, with the left end of the baseline at `origin`.

    `size`, `font_size` and `origin` are in pixels.
    """
    raster, scale = hb.RasterDraw(), font_size / UNITS_PER_EM
    raster.extents = hb.RasterExtents(0, 0, *size, size[0])
    for glyph in glyphs:
        x, y = origin[0] + glyph.x * font_size, origin[1] - glyph.y * font_size
        raster.transform = (scale, 0, 0, -scale, x, y)
        raster.draw_glyph(glyph.font, glyph.glyph_id)
    image = raster.render()
    return Image.frombytes("L", size, image.buffer, "raw", "L", image.extents.stride)


def measure_vertical_extents(glyphs: Iterable[Glyph]) -> tuple[float, float]:
    """Return how far the outlines of `glyphs` extend above and below the baseline, in ems."""
    ascent = descent = 0.0
    for glyph in glyphs:
        if extents := glyph.font.get_glyph_extents(glyph.glyph_id):
            top = glyph.y + extents.y_bearing / UNITS_PER_EM
            ascent, descent = max(ascent, top), max(descent, -top - extents.height / UNITS_PER_EM)
    return ascent, descent


def find_missing_characters(text: str, typeface: Typeface) -> str:
    """Return the distinct visible characters of `text` that `shape_line` omits."""
    fonts = _load_fonts(typeface)
    return "".join(
        character
        for character in dict.fromkeys(text)
        if unicodedata.category(character)[0] in "LNPS" and not _find_font(character, fonts)
    )


def read_font(path: Path) -> hb.Font:
    """Return the HarfBuzz font of the file at `path`.

    Raises:
        InputError: The file cannot be read, or has no TrueType or OpenType outlines.
    """
    try:
        face = hb.Face(path.read_bytes())
    except OSError as error:
        raise create_read_error(path, error) from error
    has_outlines = any(len(face.reference_table(tag)) for tag in ("glyf", "CFF ", "CFF2"))
    if not (has_outlines and face.glyph_count and len(face.unicodes)):
        raise InputError(
            "cannot read the font {path}; use a TrueType (.ttf) or OpenType (.otf) file",
            code="unreadable_font",
            path=path,
        )
    font = hb.Font(face)
    font.scale = (UNITS_PER_EM, UNITS_PER_EM)
    return font


def _reorder_characters(text: str, fonts: list[Any], direction: str) -> list[tuple[int, int, Any]]:
    """Return the index, embedding level and font of each character, from left to right."""
    level = int(direction == "rtl")
    storage = bidi.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    bidi.get_embedding_levels(text, storage)
    for index, entry in enumerate(storage["chars"]):
        entry.update(index=index, font=fonts[index])
    for match in _LATIN_BRACKETS.finditer(text):
        for group in (1, 2):
            storage["chars"][match.start(group)]["type"] = "L"
    for match in LEFT_TO_RIGHT_RUN.finditer(text):
        for entry in storage["chars"][match.start() : match.end()]:
            entry["type"] = "L"
    storage["chars"] = [entry for entry in storage["chars"] if entry["font"]]
    for step in (
        bidi.explicit_embed_and_overrides,
        bidi.resolve_weak_types,
        bidi.resolve_neutral_types,
        bidi.resolve_implicit_levels,
        bidi.reorder_resolved_levels,
    ):
        step(storage, False)
    return [(entry["index"], entry["level"], entry["font"]) for entry in storage["chars"]]


@functools.lru_cache(maxsize=8)
def _load_fonts(typeface: Typeface) -> list[Any]:
    """Return the fonts of `typeface` in order of preference."""
    weight = "Bold" if typeface.is_bold else "Regular"
    arabic = read_font(ASSETS / "fonts" / f"NotoSansArabic-{weight}.ttf")
    latin = read_font(ASSETS / "fonts" / "NotoSans-Regular.ttf")
    custom = [read_font(typeface.path)] if typeface.path else []
    if typeface.is_bold:
        latin.synthetic_bold = (SYNTHETIC_BOLD_EM, SYNTHETIC_BOLD_EM / 2, False)
        for font in custom:
            font.set_variations({"wght": 700})  # ignored unless the font is variable
    return [*custom, arabic, latin]


def _select_fonts(text: str, typeface: Typeface) -> list[Any]:
    """Return the font of each character of `text`; None if no font has it, or for a control."""
    fonts, selected = _load_fonts(typeface), []
    for run in _FONT_RUN.findall(text):
        run_font = _find_font(run, fonts)
        selected += [run_font or _find_font(character, fonts) for character in run]
    return selected


def _find_font(characters: str, fonts: list[Any]) -> object:
    """Return the first of `fonts` that has all `characters`, or None."""
    if unicodedata.category(characters[0]).startswith("C"):
        return None
    return next(
        (font for font in fonts if all(map(font.get_nominal_glyph, map(ord, characters)))), None
    )
