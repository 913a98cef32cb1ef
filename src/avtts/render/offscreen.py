"""Rendering frames to arrays, without a window."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import repeat
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from avtts.face.controls import Pose
from avtts.face.head import Head
from avtts.render.context import open_context
from avtts.render.scene import Scene
from avtts.render.settings import Picture
from avtts.runtime.type_checks import check_type

if TYPE_CHECKING:
    from avtts.render.scene_renderer import PreparedFrame


class OffscreenSceneRenderer:
    """A `SceneRenderer` with its own context. Use it on the thread that created it."""

    def __init__(self, quality: str) -> None:
        with ExitStack() as exit_stack:
            self._make_current = open_context(exit_stack)
            # Importing PyOpenGL can fail unclearly unless a context could be created.
            from avtts.render.scene_renderer import SceneRenderer

            self._scene_renderer = SceneRenderer(quality)
            exit_stack.callback(self._scene_renderer.close)
            exit_stack.callback(self._make_current)
            self._exit_stack = exit_stack.pop_all()
        self._latest_frame: PreparedFrame | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._exit_stack.close()

    def render_rgba(self, scene: Scene) -> NDArray[np.uint8]:
        """Render `scene` as straight-alpha RGBA of shape (height, width, 4), top row first."""
        self._scene_renderer.render_frame(self._prepare_frame(scene))
        framebuffer = self._scene_renderer.framebuffer
        pixels = framebuffer.read(framebuffer.bounds)
        image = Image.frombuffer("RGBa", framebuffer.bounds.size, pixels, "raw", "RGBa", 0, -1)
        return np.array(image.convert("RGBA"))

    def iter_yuv420(self, scenes: Iterable[Scene]) -> Iterator[NDArray[np.uint8]]:
        """Yield a new (height * 3 // 2, width) array per scene, in BT.709 limited range.

        It reads one scene ahead. Only the dirty rectangles are read back and converted.
        """
        from avtts.render.yuv import Yuv420Frame

        renderer, output = self._scene_renderer, None
        frames = map(self._prepare_frame, scenes)
        frame = next(frames, None)
        while frame:
            if frame is not self._latest_frame:  # the caller has rendered another frame since
                frame, output = self._prepare_frame(frame.scene), None
            self._make_current()
            renderer.render_heads(frame)
            next_frame = next(frames, None)  # prepared while the rasterizer draws the heads
            self._make_current()
            regions = renderer.composite_frame(frame)
            bounds = renderer.framebuffer.bounds
            if not output or output.size != bounds.size:
                output, regions = Yuv420Frame(bounds.size), [bounds]
            for region in regions:
                output.update_region(region, renderer.framebuffer)
            yield output.pixels.copy()
            frame = next_frame

    def _prepare_frame(self, scene: Scene) -> PreparedFrame:
        self._make_current()
        self._latest_frame = self._scene_renderer.prepare_frame(scene)
        return self._latest_frame


class Offscreen(OffscreenSceneRenderer):
    """A `Renderer` with its own context. Use it on the thread that created it, and close it."""

    def __init__(self, head: Head, picture: Picture) -> None:
        check_type("picture", picture, Picture)
        super().__init__(picture.quality)
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            from avtts.render.renderer import Renderer

            self.renderer = Renderer(head, picture, scene_renderer=self._scene_renderer)
            on_failure.pop_all()

    def rgba(self, pose: Pose, caption: Image.Image | None = None) -> NDArray[np.uint8]:
        """Render `pose` as straight-alpha RGBA of shape (height, width, 4), top row first."""
        return self.render_rgba(self.renderer.create_scene(pose, caption))

    def yuv420(
        self, poses: Iterable[Pose], captions: Iterable[Image.Image | None] | None = None
    ) -> Iterator[NDArray[np.uint8]]:
        """Yield a new (height * 3 // 2, width) array per pose, in BT.709 limited range."""
        captions = repeat(None) if captions is None else captions
        return self.iter_yuv420(map(self.renderer.create_scene, poses, captions, strict=False))
