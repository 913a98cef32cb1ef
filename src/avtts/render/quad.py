"""Compositing: textured rectangles, drawn unscaled and back to front into dirty rectangles."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from avtts.render.gl import GL, Framebuffer, ProgramCache, VertexArray
from avtts.render.scene import Rectangle

#: Dirty rectangles are widened to multiples of this many pixels; 4:2:0 chroma needs it to be even.
DIRTY_ALIGNMENT = 8


class BlendMode(Enum):
    """OpenGL's source and destination factors, for color and then for alpha."""

    STRAIGHT = (GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
    PREMULTIPLIED = (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA) * 2
    CROSS_FADE = (GL.GL_ONE, GL.GL_ONE_MINUS_CONSTANT_ALPHA) * 2

    def apply(self) -> None:
        GL.glBlendFuncSeparate(*self.value)


@dataclass(frozen=True)
class Quad:
    """The color of `source`, positioned in a frame. Equal quads draw the same pixels."""

    source: Framebuffer
    bounds: Rectangle  #: of `source` in the frame
    visible: Rectangle  #: the part of `bounds` that is drawn
    blend_mode: BlendMode = BlendMode.PREMULTIPLIED
    content_key: Hashable = None  #: distinguishes the contents of a reused `source`
    is_opaque: bool = field(default=False, compare=False)
    opacity: float = 1.0
    corner_radius: float = 0.0
    mask: Rectangle | None = None  #: the rectangle whose corners are rounded


class QuadRenderer:
    def __init__(self, exit_stack: ExitStack, programs: ProgramCache) -> None:
        self._programs = programs
        self._triangle = VertexArray(exit_stack, {0: 2})
        self._triangle.upload(0, [(-1, -1), (3, -1), (-1, 3)])

    def composite(self, quads: Sequence[Quad], target: Framebuffer, region: Rectangle) -> None:
        """Redraw `region` of `target` from `quads`, with blits where blending has no effect."""
        steps = []
        for quad in reversed(quads):
            if (part := quad.visible.intersect(region)).area:
                steps.append((quad, part))
                if quad.is_opaque and part == region:
                    break
        is_covered = False
        if steps:
            quad, part = steps[-1]
            is_unmodified = quad.blend_mode is BlendMode.PREMULTIPLIED and not quad.corner_radius
            is_covered = part == region and (quad.is_opaque or is_unmodified)
        if is_covered:
            _blit(*steps.pop(), target)
        else:
            target.clear(region)
        for quad, part in reversed(steps):
            (_blit if quad.is_opaque else self.blend)(quad, part, target)

    def blend(self, quad: Quad, region: Rectangle, target: Framebuffer) -> None:
        """Blend the part of `quad` that lies in `region` over `target`."""
        target.bind(region)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendColor(0, 0, 0, quad.opacity)
        quad.blend_mode.apply()
        quad.source.texture.bind(0)
        color_scale = 1 if quad.blend_mode is BlendMode.STRAIGHT else quad.opacity
        program = self._programs.get_program("quad", *(["ROUNDED"] if quad.corner_radius else []))
        program.bind(
            source=target.to_window_coordinates(quad.bounds),
            tint=(color_scale, color_scale, color_scale, quad.opacity),
        )
        if quad.corner_radius and quad.mask:
            radius = float(min(quad.corner_radius, min(quad.mask.size) / 2))
            program.bind(mask=target.to_window_coordinates(quad.mask), corner_radius=radius)
        self._triangle.draw(GL.GL_TRIANGLES, np.arange(3))


def _blit(quad: Quad, region: Rectangle, target: Framebuffer) -> None:
    quad.source.copy_to(
        target.id,
        region.translate(-quad.bounds.left, -quad.bounds.top),
        origin=target.to_window_coordinates(region)[:2],
    )


def find_changed_regions(previous: Sequence[Quad], current: Sequence[Quad]) -> list[Rectangle]:
    """Return the regions of the quads that were added, removed, changed or reordered."""
    common = set(previous) & set(current)
    if [q for q in previous if q in common] != [q for q in current if q in common]:
        common.clear()
    return [quad.visible for quad in (*previous, *current) if quad not in common]


def merge_regions(regions: Iterable[Rectangle], bounds: Rectangle) -> list[Rectangle]:
    """Align `regions` within `bounds`, and unite any two whose union is no larger than both."""
    merged: list[Rectangle] = []
    for region in regions:
        if not region.area:
            continue
        left, top = (edge - edge % DIRTY_ALIGNMENT for edge in (region.left, region.top))
        right, bottom = (edge + -edge % DIRTY_ALIGNMENT for edge in (region.right, region.bottom))
        aligned = Rectangle(left, top, right - left, bottom - top).intersect(bounds)
        while other := next(
            (r for r in merged if r.union(aligned).area <= r.area + aligned.area), None
        ):
            merged.remove(other)
            aligned = aligned.union(other)
        merged.append(aligned)
    return merged
