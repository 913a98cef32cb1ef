"""Thin wrappers of OpenGL objects: programs, vertex arrays, textures and framebuffers.

Each object adds its own deletion to an ExitStack, so closing the stack frees them all.
"""

import ctypes
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from OpenGL import GL as _GL

# These are the most frequent calls, and PyOpenGL's wrappers cost more than the calls themselves.
from OpenGL.raw.GL.VERSION.GL_1_1 import glDrawElements
from OpenGL.raw.GL.VERSION.GL_1_5 import glBufferData
from PIL.Image import Image

from avtts.errors import UnavailableError
from avtts.render.scene import Rectangle

# PyOpenGL's type stubs reject the NumPy arrays that it takes.
GL: Any = _GL

SHADER_DIRECTORY = Path(__file__).parent / "shaders"


def is_software_renderer() -> bool:
    """Return whether the current context is a software rasterizer."""
    name: str = GL.glGetString(GL.GL_RENDERER).decode().lower()
    return any(
        token in name for token in ("llvmpipe", "softpipe", "swiftshader", "software", "basic")
    )


class Program:
    """Both stages of `shaders/<name>.glsl`, compiled with the macros in `defines`."""

    def __init__(self, exit_stack: ExitStack, name: str, defines: Iterable[str] = ()) -> None:
        self._id = GL.glCreateProgram()
        exit_stack.callback(GL.glDeleteProgram, self._id)
        source = "".join(
            (SHADER_DIRECTORY / f"{part}.glsl").read_text() for part in ("light", name)
        )
        for kind, stage in ((GL.GL_VERTEX_SHADER, "VERTEX"), (GL.GL_FRAGMENT_SHADER, "FRAGMENT")):
            header = "".join(f"#define {token}\n" for token in (stage, *defines))
            shader = GL.glCreateShader(kind)
            GL.glShaderSource(shader, f"#version 330 core\n{header}{source}")
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                log = " ".join(GL.glGetShaderInfoLog(shader).decode().split())
                raise UnavailableError(
                    "OpenGL cannot compile a shader ({log}); update the graphics driver",
                    code="shader_compile_failed",
                    log=log,
                )
            GL.glAttachShader(self._id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._id)
        self._get_uniform_location = cache(partial(GL.glGetUniformLocation, self._id))
        self._uniforms: dict[str, ArrayLike] = {}

    def bind(self, **uniforms: ArrayLike) -> None:
        """Bind the program and set `uniforms`: samplers, floats, vectors or 4x4 matrices.

        A value is uploaded only if it is not the same object as the last, so do not mutate one.
        """
        GL.glUseProgram(self._id)
        for name, value in uniforms.items():
            if self._uniforms.get(name) is value:
                continue
            self._uniforms[name] = value
            location = self._get_uniform_location(name)
            if isinstance(value, int):
                GL.glUniform1i(location, value)
            elif isinstance(value, float):
                GL.glUniform1f(location, value)
            elif np.ndim(value) == 2:
                GL.glUniformMatrix4fv(location, 1, True, np.asarray(value, np.float32))
            else:
                vector = np.asarray(value).tolist()
                (GL.glUniform3f if len(vector) == 3 else GL.glUniform4f)(location, *vector)


class ProgramCache:
    """The programs of one context, each compiled on first use and shared by all heads."""

    def __init__(self, exit_stack: ExitStack) -> None:
        self._exit_stack = exit_stack
        self._programs: dict[tuple[str, ...], Program] = {}

    def get_program(self, name: str, *defines: str) -> Program:
        if (key := (name, *defines)) not in self._programs:
            self._programs[key] = Program(self._exit_stack, name, defines)
        return self._programs[key]


class VertexArray:
    """A vertex array with one float buffer per layout of {attribute: component count}."""

    def __init__(self, exit_stack: ExitStack, *layouts: Mapping[int, int]) -> None:
        self._id = GL.glGenVertexArrays(1)
        self._buffers = [GL.glGenBuffers(1) for _ in range(len(layouts) + 1)]
        exit_stack.callback(GL.glDeleteVertexArrays, 1, [self._id])
        exit_stack.callback(GL.glDeleteBuffers, len(self._buffers), self._buffers)
        GL.glBindVertexArray(self._id)
        GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[-1])
        for buffer, layout in zip(self._buffers, layouts, strict=False):
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer)
            stride, offset = 4 * sum(layout.values()), 0
            for attribute, size in layout.items():
                GL.glEnableVertexAttribArray(attribute)
                start = ctypes.c_void_p(offset)
                GL.glVertexAttribPointer(attribute, size, GL.GL_FLOAT, False, stride, start)
                offset += 4 * size

    def upload(self, buffer_index: int, rows: ArrayLike) -> None:
        """Replace the contents of a vertex buffer with `rows`, one per vertex."""
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[buffer_index])
        _upload_buffer(GL.GL_ARRAY_BUFFER, np.ascontiguousarray(rows, np.float32))

    def draw(self, mode: int, indices: NDArray[Any]) -> None:
        if indices.size:
            GL.glBindVertexArray(self._id)
            _upload_buffer(GL.GL_ELEMENT_ARRAY_BUFFER, np.ascontiguousarray(indices, np.uint32))
            glDrawElements(mode, indices.size, GL.GL_UNSIGNED_INT, None)


def _upload_buffer(target: int, data: NDArray[Any]) -> None:
    glBufferData(target, data.nbytes, ctypes.c_void_p(data.ctypes.data), GL.GL_STREAM_DRAW)


class Texture:
    """A 2D texture of 8-bit gray or RGBA `pixels`, whose first row is at coordinate 0."""

    def __init__(
        self, exit_stack: ExitStack, pixels: NDArray[np.uint8], *, mipmaps: bool = False
    ) -> None:
        self.id = GL.glGenTextures(1)
        exit_stack.callback(GL.glDeleteTextures, [self.id])
        self.bind(0)
        internal_format, pixel_format = (
            (GL.GL_R8, GL.GL_RED) if pixels.ndim == 2 else (GL.GL_RGBA8, GL.GL_RGBA)
        )
        height, width = pixels.shape[:2]
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D,
            0,
            internal_format,
            width,
            height,
            0,
            pixel_format,
            GL.GL_UNSIGNED_BYTE,
            pixels,
        )
        min_filter = GL.GL_LINEAR_MIPMAP_LINEAR if mipmaps else GL.GL_LINEAR
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, min_filter)
        for axis in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, axis, GL.GL_CLAMP_TO_EDGE)
        if mipmaps:
            GL.glTexParameterf(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_LOD_BIAS, -0.7)
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)

    def bind(self, unit: int) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.id)


class Framebuffer:
    """An RGBA framebuffer, addressed by rectangles from its top left corner.

    Its color is a texture, unless `samples` above 0 enables multisampling. `depth` adds a depth and
    stencil buffer.
    """

    def __init__(
        self, exit_stack: ExitStack, size: tuple[int, int], *, depth: bool = False, samples: int = 0
    ) -> None:
        self.id = int(GL.glGenFramebuffers(1))
        self.bounds = Rectangle(0, 0, *size)
        exit_stack.callback(GL.glDeleteFramebuffers, 1, [self.id])
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        formats = {GL.GL_DEPTH_STENCIL_ATTACHMENT: GL.GL_DEPTH24_STENCIL8} if depth else {}
        if samples:
            formats[GL.GL_COLOR_ATTACHMENT0] = GL.GL_RGBA8
        else:
            self.texture = Texture(exit_stack, np.zeros((size[1], size[0], 4), np.uint8))
            GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, self.texture.id, 0)
        for attachment, internal_format in formats.items():
            buffer = GL.glGenRenderbuffers(1)
            exit_stack.callback(GL.glDeleteRenderbuffers, 1, [buffer])
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, internal_format, *size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)

    def to_window_coordinates(self, region: Rectangle) -> tuple[int, int, int, int]:
        """Return the x, y, width and height of `region`, with OpenGL's bottom left origin."""
        return region.left, self.bounds.height - region.bottom, *region.size

    def bind(self, viewport: Rectangle | None = None) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.id)
        GL.glViewport(*self.to_window_coordinates(viewport or self.bounds))

    def clear(self, region: Rectangle) -> None:
        """Make `region` transparent, and reset its depth and stencil."""
        self.bind()
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(*self.to_window_coordinates(region))
        GL.glDepthMask(True)
        GL.glClearColor(0, 0, 0, 0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
        GL.glDisable(GL.GL_SCISSOR_TEST)

    def upload(self, image: Image) -> None:
        """Replace the color with `image`, which has the same size and is RGBA or RGBa."""
        self.texture.bind(0)
        pixels = image.tobytes("raw", image.mode, 0, -1)
        GL.glTexSubImage2D(
            GL.GL_TEXTURE_2D, 0, *self.bounds, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
        )

    def copy_to(
        self,
        framebuffer: int,
        region: Rectangle,
        *,
        origin: tuple[int, int] | None = None,
        depth: bool = False,
    ) -> None:
        """Blit the color of `region` to `framebuffer`, and with `depth` its depth and stencil.

        `origin` is the destination in window coordinates, by default the same as the source.
        """
        x, y, width, height = self.to_window_coordinates(region)
        to_x, to_y = origin or (x, y)
        corners = x, y, x + width, y + height, to_x, to_y, to_x + width, to_y + height
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        GL.glBlitFramebuffer(*corners, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
        if depth:
            mask = GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT
            GL.glBlitFramebuffer(*corners, mask, GL.GL_NEAREST)

    def read(self, region: Rectangle) -> NDArray[np.uint8]:
        """Return the pixels of `region` as premultiplied RGBA, bottom row first."""
        pixels = np.empty((region.height, region.width, 4), np.uint8)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self.id)
        GL.glReadPixels(
            *self.to_window_coordinates(region), GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
        )
        return pixels
