"""The base of the widgets that show rendered frames in time with the audio.

Each frame is rendered for the time at which it is expected to be ready. An early frame is held
until that time and a late one is dropped, so slow rendering lowers the frame rate but keeps sync.
"""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.render_worker import Frame
from avtts.app.theme import create_interface_font, get_color
from avtts.errors import AvttsError
from avtts.face.controls import Pose

#: The minimum frame intervals. An idle head is rendered less often, to save power.
ACTIVE_INTERVAL_SECONDS, IDLE_INTERVAL_SECONDS = 1 / 60, 1 / 25
#: A frame is displayed until the next, so its pose is for this long after it appears.
LEAD_SECONDS = 0.012
#: A frame with a greater delay is dropped, unless the image has been frozen for
#: `MAX_FREEZE_SECONDS`.
MAX_DELAY_SECONDS, MAX_FREEZE_SECONDS = 0.03, 1.0
CORNER_RADIUS = 12


class PlaybackState(Protocol):
    @property
    def is_playing(self) -> bool:
        """Whether there is audio to synchronize with."""

    @property
    def is_active(self) -> bool:
        """Whether the source is playing, paused or listening, rather than idle."""


class FrameView[Request](QWidget):
    """`name` identifies it among the app's views, and `title` is its accessible name.

    A subclass describes each frame as a `Request`. An equal one is not rendered again.
    """

    frame_shown = Signal(object)  #: the Pose of a frame, as it appears

    def __init__(self, context: AppContext, playback: PlaybackState, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.yaw_degrees = 0.0
        self.image = QImage()
        self._context, self._playback = context, playback
        self._last_request: Request | None = None
        self._failed_subject: object = None
        self._ready_subject: object = None
        self._delays: deque[float] = deque([0.03], maxlen=12)
        self._last_due = 0.0
        self._frame_timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._frame_timer.timeout.connect(self._request_frame)
        self._is_waiting = False
        self._error_text = ""

    @property
    def error_text(self) -> str:
        """What is shown instead of a frame that cannot be rendered, or else an empty string."""
        return self._error_text if self._failed_subject else ""

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self._is_waiting and not self._frame_timer.isActive():
            self._frame_timer.start(0)  # the widget has become visible
        bounds = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(bounds, get_color("card"))
            if self._failed_subject or self.image.isNull():
                painter.setFont(create_interface_font(15))
                text = self.error_text or tr("Getting ready…")
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(bounds.adjusted(24, 0, -24, 0), flags, text)
            else:
                self._paint_frame(painter, bounds)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            corners = QPainterPath()
            corners.addRect(bounds)
            corners.addRoundedRect(bounds, CORNER_RADIUS, CORNER_RADIUS)
            painter.fillPath(corners, get_color("window"))
            if self.hasFocus():
                painter.setPen(QPen(get_color("focus"), 2))
                painter.drawRoundedRect(bounds.adjusted(1, 1, -1, -1), CORNER_RADIUS, CORNER_RADIUS)

    def _create_request(self, lookahead_seconds: float) -> Request:
        """Describe the frame to show `lookahead_seconds` from now."""
        raise NotImplementedError

    def _get_subject(self, request: Request) -> object:
        """Return what must be loaded for `request`. After an error, it is not tried again."""
        raise NotImplementedError

    def _submit_request(
        self,
        request: Request,
        on_result: Callable[[Frame], object],
        on_error: Callable[[AvttsError], object],
    ) -> None:
        raise NotImplementedError

    def _report_render_error(self, error: AvttsError) -> str:
        """Report `error`, and return the text to show instead of the frame."""
        raise NotImplementedError

    def _paint_frame(self, painter: QPainter, bounds: QRectF) -> None:
        raise NotImplementedError

    def _request_frame(self) -> None:
        if not self.isVisible() or self.window().isMinimized():
            return
        # The upper quartile, not the maximum: a frame of a new size or background is an outlier.
        delay = sorted(self._delays)[len(self._delays) * 3 // 4]
        request = self._create_request(delay + LEAD_SECONDS)
        subject = self._get_subject(request)
        if request == self._last_request or subject == self._failed_subject:
            self._frame_timer.start(round(1000 * ACTIVE_INTERVAL_SECONDS))
            return
        self._last_request, self._is_waiting, now = request, True, time.perf_counter()
        due = now + delay if self._playback.is_playing else None
        self._submit_request(
            request,
            partial(self._receive_frame, subject, now, due),
            partial(self._handle_render_error, subject),
        )

    def _receive_frame(
        self, subject: object, request_time: float, due: float | None, frame: Frame
    ) -> None:
        """Schedule a rendered `frame`. `due` is its display time if it accompanies audio."""
        now = time.perf_counter()
        if subject == self._ready_subject:  # the first frame also loads it, so it is no estimate
            self._delays.append(now - request_time)
        self._is_waiting, self._failed_subject, self._ready_subject = False, None, subject
        interval = ACTIVE_INTERVAL_SECONDS if self._playback.is_active else IDLE_INTERVAL_SECONDS
        self._frame_timer.start(max(0, round(1000 * (request_time + interval - now))))
        show = partial(self._show_frame, frame.pose, due or now, frame.image)
        if due and due - now > LEAD_SECONDS:
            QTimer.singleShot(round(1000 * (due - now - LEAD_SECONDS)), self, show)
        else:
            show()

    def _show_frame(self, pose: Pose, due: float, image: QImage) -> None:
        now = time.perf_counter()
        if due < self._last_due or (
            now - due > MAX_DELAY_SECONDS and now - self._last_due < MAX_FREEZE_SECONDS
        ):
            self._last_request = None
            return
        self.image, self._last_due = image, due
        self.repaint()
        self.frame_shown.emit(pose)

    def _handle_render_error(self, subject: object, error: AvttsError) -> None:
        self._error_text = self._report_render_error(error)
        self._is_waiting, self._failed_subject, self._last_request = False, subject, None
        self.update()
