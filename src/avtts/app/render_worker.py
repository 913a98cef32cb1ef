"""Rendering heads and project frames on a worker thread, so that a slow frame never delays typing.

Frames are returned as images, so pages are plain widgets and open even without OpenGL.
"""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtOpenGL import QOpenGLFramebufferObject

from avtts.app.editing.stills import FrameRequest
from avtts.app.task_runner import TaskRunner
from avtts.errors import AvttsError, UnavailableError
from avtts.face.controls import Pose
from avtts.render import Picture

if TYPE_CHECKING:
    from avtts.app.editing.frame_composer import FrameComposer
    from avtts.face.head import Head
    from avtts.render import Renderer, SceneRenderer

#: On a software rasterizer, a larger frame is rendered at this size and scaled up.
MAX_SOFTWARE_PIXELS = 1280 * 720


class ViewConfig(NamedTuple):
    head: str
    view: str
    size: tuple[int, int] = (16, 16)
    yaw_degrees: float = 0.0


class Frame(NamedTuple):
    pose: Pose
    image: QImage


class _RenderTarget(NamedTuple):
    config: ViewConfig
    renderer: Renderer
    framebuffer: QOpenGLFramebufferObject


class _ProjectTarget(NamedTuple):
    quality: str
    composer: FrameComposer
    renderer: SceneRenderer
    framebuffer: QOpenGLFramebufferObject

    def close(self) -> None:
        self.composer.close()
        self.renderer.close()


class RenderWorker(QObject):
    def __init__(self, parent: QObject, report_error: Callable[[AvttsError], object]) -> None:
        super().__init__(parent)
        self._task_runner = TaskRunner(self, "camera", report_error)
        self._gl_context: QOpenGLContext | None = None
        self._targets: dict[str, _RenderTarget] = {}
        self._project_targets: dict[str, _ProjectTarget] = {}

    def request_frame(
        self,
        viewport: QObject,
        config: ViewConfig,
        get_pose: Callable[[], Pose],
        on_result: Callable[[Frame], object],
        on_error: Callable[[AvttsError], object],
    ) -> None:
        """Render a frame for `viewport`, and pass it to `on_result` on the GUI thread.

        Each viewport, identified by its object name, keeps its own renderer between frames.
        `get_pose` is called on the render thread, just before drawing.
        """
        draw = functools.partial(
            self._draw_frame, self._surface, viewport.objectName(), config, get_pose
        )
        self._task_runner.submit(viewport, draw, on_result, on_error)

    def request_project_frame(
        self,
        receiver: QObject,
        request: FrameRequest,
        size: tuple[int, int],
        on_result: Callable[[Frame], object],
        on_error: Callable[[AvttsError], object],
    ) -> None:
        """Render `request` at `size` in pixels, as `request_frame` renders a head."""
        draw = functools.partial(
            self._draw_project_frame, self._surface, receiver.objectName(), request, size
        )
        self._task_runner.submit(receiver, draw, on_result, on_error)

    def close(self) -> None:
        self._task_runner.submit(self, self._release_resources)
        self._task_runner.close()

    @functools.cached_property
    def _surface(self) -> QOffscreenSurface:
        """The offscreen surface, which only the GUI thread may create."""
        surface_format = QSurfaceFormat()
        surface_format.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
        surface_format.setVersion(3, 3)
        surface_format.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        surface = QOffscreenSurface(None, self)
        surface.setFormat(surface_format)
        surface.create()
        return surface

    def _draw_frame(
        self,
        surface: QOffscreenSurface,
        name: str,
        config: ViewConfig,
        get_pose: Callable[[], Pose],
    ) -> Frame:
        self._gl_context = self._gl_context or _open_context(surface)
        if name not in self._targets or self._targets[name].config != config:
            self._targets[name] = _create_render_target(config, self._targets.pop(name, None))
        _, renderer, framebuffer = self._targets[name]
        renderer.draw(drawn_pose := get_pose(), framebuffer.handle())
        return Frame(drawn_pose, _read_image(framebuffer))

    def _draw_project_frame(
        self, surface: QOffscreenSurface, name: str, request: FrameRequest, size: tuple[int, int]
    ) -> Frame:
        self._gl_context = self._gl_context or _open_context(surface)
        from avtts.app.editing.frame_composer import FrameComposer
        from avtts.render import SceneRenderer

        quality, size = request.still.project.options.quality, _limit_size(size)
        target = self._project_targets.get(name)
        if target is None or target.quality != quality:
            framebuffer = QOpenGLFramebufferObject(QSize(*size))
            if target:
                target.close()
            target = _ProjectTarget(quality, FrameComposer(), SceneRenderer(quality), framebuffer)
        elif target.framebuffer.size() != QSize(*size):
            target = target._replace(framebuffer=QOpenGLFramebufferObject(QSize(*size)))
        self._project_targets[name] = target
        scene, pose = target.composer.compose(request, size)
        target.renderer.draw(scene, target.framebuffer.handle())
        return Frame(pose, _read_image(target.framebuffer))

    def _release_resources(self) -> None:
        while self._project_targets:
            self._project_targets.popitem()[1].close()
        while self._targets:
            self._targets.popitem()[1].renderer.close()
        if self._gl_context:
            self._gl_context.doneCurrent()
        self._gl_context = None


def _open_context(surface: QOffscreenSurface) -> QOpenGLContext:
    context = QOpenGLContext()
    context.setFormat(surface.requestedFormat())
    is_current = context.create() and context.makeCurrent(surface)
    if not is_current or (context.format().majorVersion(), context.format().minorVersion()) < (
        3,
        3,
    ):
        raise UnavailableError(
            "OpenGL 3.3 is not available; run `avtts doctor` for the fix",
            code="preview_opengl_unavailable",
        )
    return context


def _read_image(framebuffer: QOpenGLFramebufferObject) -> QImage:
    from OpenGL import GL

    GL.glFinish()  # waits with the GIL released; `toImage` would hold it
    return framebuffer.toImage()


def _limit_size(size: tuple[int, int]) -> tuple[int, int]:
    from avtts.render.gl import is_software_renderer

    width, height = size
    scale = min(1, (MAX_SOFTWARE_PIXELS / (width * height)) ** 0.5) if is_software_renderer() else 1
    return round(width * scale), round(height * scale)


def _create_render_target(config: ViewConfig, old: _RenderTarget | None) -> _RenderTarget:
    """Return a renderer for `config`, reusing `old` if only the size or the yaw has changed."""
    from avtts.render import Renderer

    size = _limit_size(config.size)
    if old and old.config._replace(size=config.size, yaw_degrees=config.yaw_degrees) == config:
        renderer, framebuffer = old.renderer, old.framebuffer
        if renderer.picture.size != size:
            renderer.resize(size)
            framebuffer = QOpenGLFramebufferObject(QSize(*size))
    else:
        if old:
            old.renderer.close()
        renderer = Renderer(_load_cached_head(config.head), Picture(size, config.view))
        framebuffer = QOpenGLFramebufferObject(QSize(*size))
    renderer.turn = config.yaw_degrees
    return _RenderTarget(config, renderer, framebuffer)


@functools.lru_cache(maxsize=2)
def _load_cached_head(name: str) -> Head:
    from avtts.face.head import load_head

    return load_head(name)
