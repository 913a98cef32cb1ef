"""Burned-in captions: one line on a dark background, with the current word highlighted.

The highlight is both a color and an underline, so that it does not depend on color vision.
"""

import functools
from bisect import bisect_right
from collections.abc import Callable, Sequence

from PIL import Image, ImageDraw

from avtts.captions.line_breaking import MAX_LINE_CHARACTERS, utterance_to_lines
from avtts.graphics import caption_metrics as metrics
from avtts.graphics.shaping import Typeface, measure_vertical_extents, rasterize_glyphs, shape_line
from avtts.graphics.theme import Theme
from avtts.pipeline.utterance import Utterance
from avtts.render.scene import ImageNode

BACKGROUND_RGBA = (12, 16, 24, 200)
TEXT_RGBA = (255, 255, 255, 255)
HIGHLIGHT_RGBA = (255, 214, 64, 255)

MEAN_ADVANCE_EM, PADDING_EM, CORNER_RADIUS_EM = 0.48, 0.5, 0.2
#: The top and bottom of the underline, below the baseline.
UNDERLINE_OFFSETS_EM = (0.55, 0.62)


def create_caption_provider(
    utterance: Utterance, size: tuple[int, int], *, theme: Theme | None = None
) -> Callable[[float], Image.Image | None]:
    """Return a function from a clip time in seconds to the caption image, or None between lines.

    `size` is the frame's width and height in pixels, and `theme` supplies the font. The function
    returns the same object for as long as the caption is unchanged, so a renderer can skip
    uploading it.
    """
    width_em = metrics.get_max_width(size) / metrics.get_font_size(size)
    max_characters = min(MAX_LINE_CHARACTERS, int((width_em - 2 * PADDING_EM) / MEAN_ADVANCE_EM))
    lines = utterance_to_lines(utterance, max_characters=max_characters)
    draw_cached_caption = functools.lru_cache(maxsize=1)(draw_caption)

    def get_caption(time: float) -> Image.Image | None:
        for line in lines:
            if line.start <= time < line.end:
                index = bisect_right([timed_word.start for timed_word in line.words], time) - 1
                words = tuple(timed_word.word.caption for timed_word in line.words)
                return draw_cached_caption(words, index, size, theme=theme)
        return None

    return get_caption


def create_caption_node(
    image: Image.Image, size: tuple[int, int], caption_bottom: int
) -> ImageNode:
    """Center the caption `image` in a frame of `size`, with its bottom edge at `caption_bottom`."""
    return ImageNode(image, (size[0] - image.width) // 2, caption_bottom - image.height)


def draw_caption(
    words: Sequence[str],
    highlight_index: int,
    frame_size: tuple[int, int],
    *,
    theme: Theme | None = None,
) -> Image.Image:
    """Draw `words`, which include their trailing spaces, highlighting `words[highlight_index]`.

    Returns an RGBA image that includes the bottom margin, for a frame of `frame_size` pixels.
    A line that is too wide, or whose diacritics are too tall, gets a smaller font.
    """
    glyphs = shape_line("".join(words).rstrip(), Typeface(theme.font if theme else None))
    offset = sum(map(len, words[:highlight_index]))
    highlight_span = range(offset, offset + len(words[highlight_index].rstrip()))
    highlighted_glyphs = [glyph for glyph in glyphs if glyph.character_index in highlight_span]
    other_glyphs = [glyph for glyph in glyphs if glyph.character_index not in highlight_span]

    ascent_em, descent_em = measure_vertical_extents(glyphs)
    glyph_scale = 1 / max(1, ascent_em / metrics.ASCENT_EM, descent_em / metrics.DESCENT_EM)
    width_em = glyph_scale * sum(glyph.advance for glyph in glyphs) + 2 * PADDING_EM
    font_size = min(metrics.get_font_size(frame_size), metrics.get_max_width(frame_size) / width_em)
    width, height = (max(round(font_size * em), 2) for em in (width_em, metrics.LINE_HEIGHT_EM))
    image = Image.new("RGBA", (width, height + round(metrics.BOTTOM_MARGIN_EM * font_size)))
    canvas = ImageDraw.Draw(image)
    left, baseline = PADDING_EM * font_size, metrics.ASCENT_EM * font_size
    bounds = (0, 0, width - 1, height - 1)
    canvas.rounded_rectangle(bounds, CORNER_RADIUS_EM * font_size, BACKGROUND_RGBA)
    glyph_size = glyph_scale * font_size
    if highlighted_glyphs:
        start = left + min(glyph.x for glyph in highlighted_glyphs) * glyph_size
        end = left + max(glyph.x + glyph.advance for glyph in highlighted_glyphs) * glyph_size
        top, bottom = (baseline + em * font_size for em in UNDERLINE_OFFSETS_EM)
        canvas.rectangle((start, top, end, bottom), HIGHLIGHT_RGBA)
    for color, group in ((TEXT_RGBA, other_glyphs), (HIGHLIGHT_RGBA, highlighted_glyphs)):
        if group:
            mask = rasterize_glyphs(
                group, image.size, font_size=glyph_size, origin=(left, baseline)
            )
            image.paste(color, mask=mask)
    return image
