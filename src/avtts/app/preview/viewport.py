"""The widget that displays the head for any `PoseSource`."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.preview.frame_view import FrameView, PlaybackState
from avtts.app.preview.yaw_control import YawControl
from avtts.app.render_worker import Frame, ViewConfig
from avtts.errors import AvttsError
from avtts.face.controls import Pose
from avtts.render.settings import MAX_SIZE_PIXELS, MIN_SIZE_PIXELS

type _Request = tuple[ViewConfig, Pose]


class PoseSource(PlaybackState, Protocol):
    def get_pose(self, lookahead_seconds: float) -> Pose:
        """Return the pose for `lookahead_seconds` from now."""


class Viewport(FrameView[_Request]):
    def __init__(
        self, context: AppContext, pose_source: PoseSource, name: str, title: str, view: str
    ) -> None:
        super().__init__(context, pose_source, name, title)
        self.view = view
        #: Called on the render thread just before drawing; it may return a newer pose.
        self.refresh_pose: Callable[[Pose], Pose] = lambda pose: pose
        self._pose_source = pose_source

    @property
    def is_ready(self) -> bool:
        """Whether this head and view have been rendered, so that playback would be visible."""
        return self._ready_subject == (self._context.speaker.head, self.view)

    def _create_request(self, lookahead_seconds: float) -> _Request:
        width, height = (
            min(max(round(side * self.devicePixelRatioF()), MIN_SIZE_PIXELS), MAX_SIZE_PIXELS)
            for side in (self.width(), self.height())
        )
        head = self._context.speaker.head
        config = ViewConfig(head, self.view, (width, height), self.yaw_degrees)
        return config, self._pose_source.get_pose(lookahead_seconds)

    def _get_subject(self, request: _Request) -> object:
        return request[0].head, request[0].view

    def _submit_request(
        self,
        request: _Request,
        on_result: Callable[[Frame], object],
        on_error: Callable[[AvttsError], object],
    ) -> None:
        config, pose = request
        get_pose = partial(self.refresh_pose, pose)
        self._context.render_worker.request_frame(self, config, get_pose, on_result, on_error)

    def _report_render_error(self, error: AvttsError) -> str:
        self._context.report_error(error)
        return tr("The head cannot be shown.")

    def _paint_frame(self, painter: QPainter, bounds: QRectF) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        target_rect = QRectF(0, 0, size.width(), size.height())
        target_rect.moveCenter(bounds.center())
        painter.drawImage(target_rect, self.image)


class RotatableViewport(Viewport):
    def __init__(
        self, context: AppContext, pose_source: PoseSource, name: str, title: str, view: str
    ) -> None:
        super().__init__(context, pose_source, name, title, view)
        YawControl(self)
