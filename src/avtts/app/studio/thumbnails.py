"""The scenes' thumbnails, rendered on the render thread when they are first painted."""

from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage

from avtts.app.context import AppContext
from avtts.app.editing.stills import FrameRequest, Still, create_still
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.render_worker import Frame
from avtts.app.studio.project_preview import fit_size

#: Twice the displayed size, for legible graphics and dense screens.
RENDER_SIZE = QSize(272, 153)
MAX_CACHED_COUNT = 200


class Thumbnails(QObject):
    """One thumbnail is rendered at a time, and none while `controller` plays."""

    changed = Signal()  #: asking again may give another image

    def __init__(
        self, parent: QObject, context: AppContext, controller: PlaybackController
    ) -> None:
        super().__init__(parent)
        self.setObjectName("thumbnails")
        self._context, self._controller = context, controller
        self._images: dict[int, QImage] = {}  # by the hash of the still, oldest first
        self._stills: dict[int, tuple[int, Still]] = {}  # by scene index, with the hash
        self._previous_keys: dict[int, int] = {}  # by scene index
        self._is_waiting = self._was_playing = False
        context.session.settled.connect(self._invalidate_stills)
        controller.changed.connect(self._resume_rendering)

    def request_image(self, index: int) -> QImage | None:
        """Return the thumbnail of the scene at `index`, which is null if the scene has an error.

        Until it is rendered, the result is the previous thumbnail at `index`, or None.
        """
        if index not in self._stills:
            still = create_still(self._context.session.project, index)
            self._stills[index] = (hash(repr(still)), still)
        key, still = self._stills[index]
        if (image := self._images.get(key)) is not None:
            if not image.isNull():
                self._previous_keys[index] = key
            return image
        if not (self._is_waiting or self._controller.is_playing):
            self._is_waiting = True
            self._context.render_worker.request_project_frame(
                self,
                FrameRequest(still),
                fit_size(still.project.options.size, RENDER_SIZE),
                partial(self._store_frame, key),
                lambda _: self._store_frame(key, Frame({}, QImage())),
            )
        return self._images.get(self._previous_keys.get(index, key))

    def _store_frame(self, key: int, frame: Frame) -> None:
        self._is_waiting, self._images[key] = False, frame.image
        if len(self._images) > MAX_CACHED_COUNT:
            del self._images[next(iter(self._images))]
        self.changed.emit()

    def _invalidate_stills(self) -> None:
        self._stills.clear()
        self.changed.emit()

    def _resume_rendering(self) -> None:
        if self._was_playing != self._controller.is_playing:
            self._was_playing = self._controller.is_playing
            self.changed.emit()
