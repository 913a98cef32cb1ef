"""The Score below the preview: F0 contour, phonemes and visemes, in the layout direction."""

from math import log

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from avtts import Utterance
from avtts.app.i18n import mark_translatable, tr
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.theme import create_interface_font, create_reading_font, get_color
from avtts.core.phonemes import PAUSE
from avtts.face.visemes import phonemes_to_visemes
from avtts.practice.viseme_chart import get_letter

#: Each row's top and height, in pixels.
PITCH_ROW, PHONEME_ROW, VISEME_ROW = (6, 34), (42, 30), (73, 18)
ROW_TITLES = {
    PITCH_ROW: mark_translatable("Pitch"),
    PHONEME_ROW: mark_translatable("Phoneme"),
    VISEME_ROW: mark_translatable("Viseme"),
}
HEIGHT, GUTTER_WIDTH = 96, 72
#: The width of a phone of average duration, at any speaking rate.
PHONEME_PIXELS = 26
#: The range of the pitch row, as multiples of the voice's base pitch.
MIN_PITCH_RATIO, MAX_PITCH_RATIO = 0.65, 2.0
_CENTERED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


class ProsodyTimeline(QWidget):
    """It advances a page at a time instead of scrolling, since moving letters are unreadable."""

    def __init__(self, controller: PlaybackController) -> None:
        super().__init__()
        self.setAccessibleName(tr("Pitch, phonemes and visemes"))
        self.setFixedHeight(HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._controller = controller
        self._start, self._pixels_per_second = (
            0.0,
            300.0,
        )  # seconds at the page's edge; pixels per second
        self._page = QPixmap()
        self._page_key: object = None
        controller.changed.connect(self.update)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = self.width() - event.position().x() if self.isRightToLeft() else event.position().x()
        if x >= GUTTER_WIDTH and self._controller.buffer.utterances:
            seconds = self._start + (x - GUTTER_WIDTH) / self._pixels_per_second
            self._controller.seek(min(seconds, self._controller.buffer.duration))

    def paintEvent(self, _event: QPaintEvent) -> None:
        buffer, position = self._controller.buffer, self._controller.player.position
        if spoken := next((item for item in buffer.utterances if item.score.has_speech), None):
            phones = spoken.score.phones
            durations_ms = [phone.duration_ms for phone in phones if phone.phoneme != PAUSE]
            self._pixels_per_second = 1000 * PHONEME_PIXELS * len(durations_ms) / sum(durations_ms)
        length = (self.width() - GUTTER_WIDTH) / self._pixels_per_second
        self._start = position // (0.9 * length) * 0.9 * length
        utterances = buffer.find_utterances(self._start, self._start + length)
        if (page_key := (buffer, len(utterances), self._start, self.size())) != self._page_key:
            self._page_key, self._page = page_key, self._draw_page(utterances)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._page)
            if playback_position := self._controller.playback_position:
                painter.setClipRect(
                    self._compute_rect(self._start, self._start + length, (0, HEIGHT))
                )
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(get_color("focus"), 2))
                painter.drawLine(
                    QPointF(self._time_to_x(position), 4), QPointF(self._time_to_x(position), 40)
                )
                if not playback_position.is_pause:
                    start, end = playback_position.get_time_span(
                        range(playback_position.phone_index, playback_position.phone_index + 1)
                    )
                    highlight = self._compute_rect(start, end, PHONEME_ROW) | self._compute_rect(
                        start, end, VISEME_ROW
                    )
                    painter.drawRoundedRect(highlight, 4, 4)

    def _draw_page(self, utterances: list[Utterance]) -> QPixmap:
        page = QPixmap(self.size() * self.devicePixelRatioF())
        page.setDevicePixelRatio(self.devicePixelRatioF())
        page.fill(get_color("window"))
        with QPainter(page) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(get_color("card"))
            painter.drawRoundedRect(self.rect(), 12, 12)
            painter.setFont(create_interface_font(12))
            painter.setPen(get_color("muted"))
            for row_bounds, title in ROW_TITLES.items():
                gutter = self._compute_rect(
                    self._start - GUTTER_WIDTH / self._pixels_per_second, self._start, row_bounds
                )
                painter.drawText(gutter, _CENTERED, tr(title))
            end = self._start + (self.width() - GUTTER_WIDTH - 8) / self._pixels_per_second
            painter.setClipRect(self._compute_rect(self._start, end, (0, HEIGHT)))
            for utterance in utterances:
                self._draw_phonemes(painter, utterance, end)
                self._draw_pitch(painter, utterance)
        return page

    def _draw_phonemes(self, painter: QPainter, utterance: Utterance, page_end: float) -> None:
        phonemes, times = [phone.phoneme for phone in utterance.score.phones], utterance.times
        rows = zip(phonemes, phonemes_to_visemes(phonemes), times, times[1:], strict=False)
        for phoneme, viseme, start, end in rows:
            if phoneme == PAUSE or end < self._start or start > page_end:
                continue
            box = self._compute_rect(start, end, PHONEME_ROW).adjusted(0.5, 0, -0.5, 0)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(get_color("raised"))
            painter.drawRoundedRect(box, 4, 4)
            painter.setPen(get_color("text"))
            # Arabic letters that ran from left to right would read backwards.
            painter.setFont(
                create_reading_font(17) if self.isRightToLeft() else create_interface_font(13)
            )
            painter.drawText(
                box, _CENTERED, get_letter(phoneme) if self.isRightToLeft() else phoneme
            )
            painter.setPen(get_color("muted"))
            painter.setFont(create_interface_font(11))
            painter.drawText(self._compute_rect(start, end, VISEME_ROW), _CENTERED, str(viseme))

    def _draw_pitch(self, painter: QPainter, utterance: Utterance) -> None:
        (top, height), base = PITCH_ROW, utterance.shot.speaker.voice.base_pitch
        painter.setPen(QPen(get_color("accent"), 2))
        line: list[QPointF] = []
        for phone, start in zip(utterance.score.phones, utterance.times, strict=False):
            for fraction, f0_hz in phone.pitch:
                level = log(f0_hz / base / MIN_PITCH_RATIO, MAX_PITCH_RATIO / MIN_PITCH_RATIO)
                x = self._time_to_x(start + fraction * phone.duration_ms / 1000)
                line.append(QPointF(x, top + height * (1 - min(max(level, 0), 1))))
            if phone.phoneme == PAUSE:
                painter.drawPolyline(line)
                line = []

    def _time_to_x(self, seconds: float) -> float:
        x = GUTTER_WIDTH + (seconds - self._start) * self._pixels_per_second
        return self.width() - x if self.isRightToLeft() else x

    def _compute_rect(self, start: float, end: float, row_bounds: tuple[int, int]) -> QRectF:
        left, right = sorted((self._time_to_x(start), self._time_to_x(end)))
        return QRectF(left, row_bounds[0], right - left, row_bounds[1])
