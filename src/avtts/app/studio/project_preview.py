"""The preview: the export's frame at the playback position, letterboxed."""

import time
from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from avtts.app.context import AppContext
from avtts.app.editing.stills import FrameRequest, Moment, create_still
from avtts.app.i18n import tr, translate_error
from avtts.app.pose_blending import BLEND_SECONDS
from avtts.app.preview.frame_view import FrameView
from avtts.app.preview.yaw_control import YawControl
from avtts.app.render_worker import Frame
from avtts.app.studio.project_playback import ProjectTransportBar
from avtts.app.theme import get_color
from avtts.app.widgets.factories import announce_message
from avtts.errors import AvttsError
from avtts.face.idle import IDLE_FPS
from avtts.render.settings import MIN_SIZE_PIXELS

type _Request = tuple[FrameRequest, tuple[int, int]]


def fit_size(size: tuple[int, int], bounds: QSize) -> tuple[int, int]:
    """Return `size` in pixels, reduced if necessary to fit `bounds` at the same aspect ratio."""
    scale = min(1, bounds.width() / max(size[0], 1), bounds.height() / max(size[1], 1))
    width, height = (max(round(side * scale), MIN_SIZE_PIXELS) for side in size)
    return width, height


def paint_image(painter: QPainter, bounds: QRectF, image: QImage) -> None:
    """Paint `image` whole in the middle of `bounds`, over a checkerboard that shows its alpha."""
    size = image.size().scaled(bounds.size().toSize(), Qt.AspectRatioMode.KeepAspectRatio)
    target = QRectF(0, 0, size.width(), size.height())
    target.moveCenter(bounds.center())
    squares = QImage(bytes([150, 110, 0, 0, 110, 150, 0, 0]), 2, 2, QImage.Format.Format_Grayscale8)
    brush = QBrush(squares.copy())
    brush.setTransform(QTransform.fromScale(12, 12))
    painter.save()
    painter.fillRect(target.toRect(), brush)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target.toRect(), image)
    painter.restore()


class ProjectPreview(FrameView[_Request]):
    """When stopped, it shows the selected scene with all its graphics, and idle faces."""

    def __init__(self, context: AppContext, transport_bar: ProjectTransportBar) -> None:
        super().__init__(context, transport_bar.controller, "studio", tr("Preview"))
        self._session, self._transport_bar = context.session, transport_bar
        self._still = create_still(self._session.project, self._session.scene_index)
        YawControl(self)
        self._session.settled.connect(self._update_still)

    def _update_still(self) -> None:
        still = create_still(self._session.project, self._session.scene_index)
        if still.project.options.view != self._still.project.options.view:
            self.yaw_degrees = 0.0
        if still != self._still:  # an equal object would make each later comparison slow
            self._still = still

    def _create_request(self, lookahead_seconds: float) -> _Request:
        controller, moment = self._transport_bar.controller, None
        if (seconds := controller.get_frame_time(lookahead_seconds)) is not None:
            (utterance,) = controller.buffer.find_utterances(seconds, seconds)
            moment = Moment(self._transport_bar.loaded_project, utterance, seconds)
        now = time.perf_counter()
        request = FrameRequest(
            self._still,
            moment,
            None if moment else int(now * IDLE_FPS) / IDLE_FPS,
            self.yaw_degrees,
            controller.blend_start,
            min(now + lookahead_seconds - controller.blend_start, BLEND_SECONDS),
        )
        size = self._still.project.options.size
        return request, fit_size(size, self.size() * self.devicePixelRatioF())

    def _get_subject(self, request: _Request) -> object:
        return request[0].still, request[0].moment is None

    def _submit_request(
        self,
        request: _Request,
        on_result: Callable[[Frame], object],
        on_error: Callable[[AvttsError], object],
    ) -> None:
        self._context.render_worker.request_project_frame(self, *request, on_result, on_error)

    def _report_render_error(self, error: AvttsError) -> str:
        """An unfinished scene is no reason for a notification, so the cause is shown in place."""
        text = f"{tr('This scene cannot be shown.')}\n{translate_error(error)}"
        announce_message(self, text)
        return text

    def _paint_frame(self, painter: QPainter, bounds: QRectF) -> None:
        painter.fillRect(bounds, get_color("rail"))
        paint_image(painter, bounds, self.image)
