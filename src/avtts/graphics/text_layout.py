"""Wrap text, shrink it to fit a box, and draw it. Lengths are in pixels unless named `em`."""

import functools
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from PIL import Image

from avtts.errors import AvttsWarning
from avtts.graphics.color import Color
from avtts.graphics.shaping import (
    Glyph,
    Typeface,
    find_missing_characters,
    measure_vertical_extents,
    rasterize_glyphs,
    shape_line,
)
from avtts.graphics.text_direction import detect_direction
from avtts.render.scene import Rectangle

#: The ascent and descent of a line by its direction, which center Arabic and Latin letters.
#: Diacritics that exceed them enlarge the line.
MIN_EXTENTS_EM = {"rtl": (1.02, 0.46), "ltr": (1.02, 0.34)}
#: The space between such diacritics and the next line or the edge of a panel.
CLEARANCE_EM = 0.06
#: The ratio of successive font sizes in the search for one that fits.
SHRINK_RATIO = 0.95
#: Text that shrinks below this fraction of its font size causes a warning.
MIN_LEGIBLE_FRACTION = 0.4

#: A no-break space does not end a word.
_WORD = re.compile(r"[\S\u00a0\u202f]+")


class TextLine(NamedTuple):
    text: str
    direction: str
    width_em: float
    ascent_em: float
    descent_em: float


@dataclass(frozen=True)
class TextBlock:
    lines: tuple[TextLine, ...]
    typeface: Typeface
    font_size: float

    @property
    def width_em(self) -> float:
        return max((line.width_em for line in self.lines), default=0.0)

    @property
    def height_em(self) -> float:
        return sum(line.ascent_em + line.descent_em for line in self.lines)

    @property
    def width(self) -> int:
        return round(self.width_em * self.font_size)

    @property
    def height(self) -> int:
        return round(self.height_em * self.font_size)


def wrap_text(
    text: str, typeface: Typeface, font_size: float, max_width: int, *, min_fill: float = 0.0
) -> TextBlock:
    """Break `text` at its newlines and into lines of even width.

    To even them, the width is narrowed to no less than the fraction `min_fill` of `max_width`.
    The font size is reduced only if a single word is wider than `max_width`.
    """
    lines = [
        line
        for paragraph in text.splitlines()
        for line in _wrap_paragraph(paragraph, typeface, max_width / font_size, min_fill)
    ]
    block = TextBlock(tuple(lines), typeface, font_size)
    return (
        replace(block, font_size=max_width / block.width_em) if block.width > max_width else block
    )


def fit_text(
    text: str, typeface: Typeface, font_size: float, max_size: tuple[int, int]
) -> TextBlock:
    """Wrap `text` at the largest size up to `font_size` at which it fits in `max_size`."""
    blocks = (
        wrap_text(text, typeface, font_size * fraction, max(max_size[0], 1))
        for fraction in iter_shrink_fractions()
    )
    return next(block for block in blocks if block.height <= max(max_size[1], 1))


def iter_shrink_fractions() -> Iterator[float]:
    """Yield fractions from 1 toward 0, in larger steps once they are illegible."""
    for step in count():
        fraction = SHRINK_RATIO**step
        yield fraction * min(1, fraction / MIN_LEGIBLE_FRACTION) ** 3


def warn_if_illegible(block: TextBlock, font_size: float) -> None:
    """Warn if `block` omits characters, or is far smaller than the intended `font_size`."""
    text = " ".join(line.text for line in block.lines)
    warn_missing_characters(text, block.typeface)
    if text and block.font_size < MIN_LEGIBLE_FRACTION * font_size:
        warnings.warn(
            AvttsWarning(
                "the on-screen text {text!r} fits only in very small letters; shorten it",
                code="graphic_text_too_long",
                text=textwrap.shorten(text, 40, placeholder="…") if " " in text[:40] else text[:40],
            ),
            stacklevel=1,
        )


def warn_missing_characters(text: str, typeface: Typeface) -> None:
    if characters := find_missing_characters(text, typeface):
        warnings.warn(
            AvttsWarning(
                "no font has the characters {characters!r}, so the graphics omit them; "
                "set the theme's font to a file that has them",
                code="missing_glyphs",
                characters=characters[:20],
            ),
            stacklevel=1,
        )


def draw_text(
    image: Image.Image, block: TextBlock, color: Color, box: Rectangle, direction: str
) -> None:
    """Draw `block` on `image`, centered vertically in `box` and aligned to its leading edge."""
    top = box.top + (box.height - block.height) / 2
    margin = math.ceil(block.font_size / 2)  # for outlines that overhang their advance
    for line in block.lines:
        glyphs = shape_line(line.text, block.typeface, line.direction)
        width = sum(glyph.advance for glyph in glyphs) * block.font_size
        left = round(box.right - width) if direction == "rtl" else box.left
        ascent, descent = (em * block.font_size for em in (line.ascent_em, line.descent_em))
        baseline = margin + round(ascent)
        if glyphs:
            size = (math.ceil(width) + 2 * margin, math.ceil(ascent + descent) + 2 * margin)
            mask = rasterize_glyphs(
                glyphs, size, font_size=block.font_size, origin=(margin, baseline)
            )
            image.paste(color, (left - margin, round(top + ascent) - baseline), mask)
        top += ascent + descent


def measure_line_extents(glyphs: Sequence[Glyph], direction: str) -> tuple[float, float]:
    """Return the ascent and the descent of a line of `glyphs`, in ems."""
    ascent_em, descent_em = (em + CLEARANCE_EM for em in measure_vertical_extents(glyphs))
    min_ascent_em, min_descent_em = MIN_EXTENTS_EM[direction]
    return max(ascent_em, min_ascent_em), max(descent_em, min_descent_em)


def _wrap_paragraph(
    paragraph: str, typeface: Typeface, max_width_em: float, min_fill: float
) -> list[TextLine]:
    words = [_measure_word(word, typeface) for word in _WORD.findall(paragraph)]
    space_em = _measure_word(" ", typeface).width_em
    groups = _group_words(words, space_em, max_width_em)
    # The least width that needs no more lines makes them even.
    low_em, high_em = min_fill * max_width_em, max_width_em
    while len(groups) > 1 and high_em - low_em > max_width_em / 32:
        middle_em = (low_em + high_em) / 2
        candidate = _group_words(words, space_em, middle_em)
        if len(candidate) == len(groups):
            groups, high_em = candidate, middle_em
        else:
            low_em = middle_em
    direction = detect_direction(paragraph)
    return [
        TextLine(
            " ".join(word.text for word in group),
            direction,
            sum(word.width_em + space_em for word in group) - space_em,
            max(word.ascent_em for word in group),
            max(word.descent_em for word in group),
        )
        for group in groups
    ]


def _group_words(
    words: Sequence[TextLine], space_em: float, max_width_em: float
) -> list[list[TextLine]]:
    """Fill each line with as many `words` as fit, and at least one."""
    groups: list[list[TextLine]] = []
    width_em = math.inf
    for word in words:
        width_em += space_em + word.width_em
        if width_em > max_width_em:
            groups.append([])
            width_em = word.width_em
        groups[-1].append(word)
    return groups


@functools.lru_cache(maxsize=8192)
def _measure_word(word: str, typeface: Typeface) -> TextLine:
    direction = detect_direction(word)
    glyphs = shape_line(word, typeface, direction)
    width_em = sum(glyph.advance for glyph in glyphs)
    return TextLine(word, direction, width_em, *measure_line_extents(glyphs, direction))
