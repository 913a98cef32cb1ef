"""The inside view: the midsagittal section of the head, in flat colors."""

from contextlib import ExitStack

import numpy as np
from OpenGL import GL

from avtts.face.head import Head, PosedFace
from avtts.face.head.sagittal_section import SagittalSection
from avtts.render.camera import Camera
from avtts.render.gl import ProgramCache, VertexArray

#: Fill and outline RGB by tissue. They differ in lightness too, for color-blind viewers.
TISSUE_COLORS = {
    "air": ((0.15, 0.07, 0.09), (0.15, 0.07, 0.09)),
    # Parts behind the section plane are dim, for contrast with the tongue.
    "far teeth": ((0.74, 0.69, 0.65), (0.30, 0.20, 0.20)),
    "far gum": ((0.31, 0.14, 0.16), (0.31, 0.14, 0.16)),
    "flesh": ((0.93, 0.73, 0.64), (0.58, 0.33, 0.28)),
    "nose": ((0.80, 0.57, 0.52), (0.70, 0.46, 0.41)),
    "bone": ((0.96, 0.89, 0.78), (0.78, 0.64, 0.52)),
    "tongue": ((0.84, 0.33, 0.37), (0.50, 0.14, 0.19)),
    "tooth": ((1.0, 1.0, 0.98), (0.45, 0.41, 0.38)),
}


class Cutaway:
    """Draws the section of a posed head as filled, outlined polygons."""

    def __init__(self, exit_stack: ExitStack, programs: ProgramCache, head: Head) -> None:
        self._section = SagittalSection(head)
        self._program = programs.get_program("flat")
        self._vertex_array = VertexArray(exit_stack, {0: 3})

    def draw(self, posed: PosedFace, camera: Camera) -> None:
        self._program.bind(projection=camera.matrix)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_BLEND)
        for tissue, outline in self._section.build_polygons(posed):
            fill_color, outline_color = TISSUE_COLORS[tissue]
            indices = np.arange(len(outline))
            self._vertex_array.upload(0, outline)
            self._program.bind(color=(*fill_color, 1))
            # Even-odd fill: a fan covers a polygon's interior an odd number of times.
            GL.glEnable(GL.GL_STENCIL_TEST)
            for write_color, stencil_test, stencil_operation in (
                (False, GL.GL_ALWAYS, GL.GL_INVERT),
                (True, GL.GL_NOTEQUAL, GL.GL_ZERO),
            ):
                GL.glColorMask(write_color, write_color, write_color, write_color)
                GL.glStencilFunc(stencil_test, 0, 0xFF)
                GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, stencil_operation)
                self._vertex_array.draw(GL.GL_TRIANGLE_FAN, indices)
            GL.glDisable(GL.GL_STENCIL_TEST)
            self._program.bind(color=(*outline_color, 1))
            self._vertex_array.draw(GL.GL_LINE_LOOP, indices)
        GL.glEnable(GL.GL_DEPTH_TEST)
