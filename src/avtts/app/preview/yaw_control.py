"""Rotating the head in a view with the mouse or the keyboard."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from avtts.app.i18n import tr
from avtts.app.preview.frame_view import FrameView

MAX_YAW_DEGREES, TURN_STEP_DEGREES = 75.0, 7.5


class YawControl(QObject):
    """A drag or the arrow keys turn the head in `view`; a double click or Home turns it back."""

    def __init__(self, view: FrameView[Any]) -> None:
        super().__init__(view)
        self._drag_x = 0.0
        view.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        view.setCursor(Qt.CursorShape.OpenHandCursor)
        view.setAccessibleDescription(tr("Drag, or press the arrow keys, to turn the head."))
        view.installEventFilter(self)

    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if not isinstance(view, FrameView):
            return False
        degrees = None
        if isinstance(event, QMouseEvent):
            x, previous_x = event.position().x(), self._drag_x
            self._drag_x = x
            degrees = {
                QEvent.Type.MouseButtonPress: 0.0,
                QEvent.Type.MouseMove: 180 * (x - previous_x) / view.width(),
                QEvent.Type.MouseButtonDblClick: -view.yaw_degrees,
            }.get(event.type())
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            degrees = {
                Qt.Key.Key_Left.value: -TURN_STEP_DEGREES,
                Qt.Key.Key_Right.value: TURN_STEP_DEGREES,
                Qt.Key.Key_Home.value: -view.yaw_degrees,
            }.get(event.key())
        if degrees is None:
            return False
        view.yaw_degrees = min(max(view.yaw_degrees + degrees, -MAX_YAW_DEGREES), MAX_YAW_DEGREES)
        return True
