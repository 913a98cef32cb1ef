"""A `Player` for pages: timer-driven, with Qt signals and cross-faded poses."""

import time
from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.pose_blending import BLEND_SECONDS, blend_poses
from avtts.app.preview.playback_position import PlaybackPosition, TimeSpan, find_word_times
from avtts.errors import AvttsError
from avtts.face.controls import Pose
from avtts.playback import NoiseMix, Player, UtteranceBuffer
from avtts.playback.utterance_buffer import ANIMATION_FPS

#: The polling intervals: the normal one, and that while audio is about to start.
TICK_MS, STARTUP_TICK_MS = 33, 4


class PlaybackController(QObject):
    changed = Signal()  #: the position, the length or the state
    finished = Signal()  #: played to the end
    audio_unavailable = Signal()  #: found no sound device

    def __init__(self, parent: QObject, context: AppContext) -> None:
        super().__init__(parent)
        self.player = Player(UtteranceBuffer(()))
        self.is_active = False  #: playing or paused, rather than idle
        self._context = context
        self._pending_text_offset: int | None = None  # a text offset to seek to once it is read
        self._should_play_after_seek = False
        self._hold_at: float | None = None
        self._start_position = 0.0  # the position stays there until the audio has started
        self._pose: Pose = {}
        self._blend_origin: tuple[Pose, float] = ({}, 0.0)
        self._state: object = None
        self._error_message = ""
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def buffer(self) -> UtteranceBuffer:
        return self.player.buffer

    @property
    def is_playing(self) -> bool:
        return self.player.is_playing or (
            self._pending_text_offset is not None and self._should_play_after_seek
        )

    @property
    def blend_start(self) -> float:
        """When the playback last started, stopped or jumped, by `time.perf_counter`."""
        return self._blend_origin[1]

    @property
    def playback_position(self) -> PlaybackPosition | None:
        return (
            PlaybackPosition.from_time(self.buffer, self.player.position)
            if self.is_active
            else None
        )

    def load(self, utterances: Iterable[Utterance], *, keep_position: bool = False) -> None:
        """Start buffering `utterances`. With `keep_position`, continue from the current word."""
        word = self.playback_position.word if keep_position and self.playback_position else None
        was_playing, old_player = self.is_playing and keep_position, self.player
        old_player.close()  # first, since seeking to its start would restart its worker
        self.stop()
        self.player = Player(UtteranceBuffer(utterances), on_no_device=self._report_missing_audio)
        self.player.mix, self.player.loop = old_player.mix, old_player.loop
        if word or was_playing:
            self._pending_text_offset, self._should_play_after_seek = (
                word.word.span[0] if word else 0,
                was_playing,
            )
        self._tick()

    def set_mix(self, *, muted: bool, snr_db: float | None = None) -> None:
        """Mute the speech, or mask it with noise at `snr_db`; None means no noise."""
        self.player.mix = NoiseMix(muted, snr_db)

    def play(self, span: TimeSpan | None = None, *, hold_at: float | None = None) -> None:
        """Resume, or play `span`. Afterwards go idle, or hold the pose at `hold_at` seconds."""
        self._hold_at = hold_at
        self._context.message_withdrawn.emit(self._error_message)
        self.player.play(span)
        self._activate()

    def report_playback_error(self, error: AvttsError | str) -> None:
        """Report why playback is impossible. The next `play` withdraws the message."""
        self._error_message = self._context.report_error(error)

    def pause(self) -> None:
        self._should_play_after_seek = False
        self.player.pause()
        self._tick()

    def seek(self, position: float) -> None:
        self.player.seek(position)
        self._activate()

    def stop(self) -> None:
        self.player.pause()
        self.player.seek(0)
        self.is_active, self._pending_text_offset = False, None
        self._start_blend()
        self._tick()

    def suspend(self) -> None:
        """Pause and stop polling, because the page is hidden."""
        self.pause()
        self._timer.stop()

    def get_pose(self, lookahead_seconds: float) -> Pose:
        """Return the pose for `lookahead_seconds` from now."""
        self._poll_player()
        now = time.perf_counter()
        target = self.player.get_pose(lookahead_seconds=lookahead_seconds) if self.is_active else {}
        start, blend_start_time = self._blend_origin
        if target is None:  # not buffered yet
            self._start_blend()
        elif (elapsed := now + lookahead_seconds - blend_start_time) < BLEND_SECONDS:
            self._pose = blend_poses(start, target, elapsed)
        else:
            self._pose = target
        return self._pose

    def get_frame_time(self, lookahead_seconds: float) -> float | None:
        """Return the clip time of the frame for `lookahead_seconds` from now, or None if idle."""
        self._poll_player()
        if not (self.is_active and self.buffer.utterances):
            return None
        is_advancing = self.player.is_playing and self.player.position != self._start_position
        frame = round((self.player.position + lookahead_seconds * is_advancing) * ANIMATION_FPS)
        return max(min(frame, int(self.buffer.duration * ANIMATION_FPS) - 1), 0) / ANIMATION_FPS

    def _poll_player(self) -> None:
        if not self._timer.isActive():
            self._tick()
        self._update()

    def _activate(self) -> None:
        self.is_active, self._pending_text_offset = True, None
        self._start_position = self.player.position
        self._start_blend()
        self._tick()

    def _start_blend(self) -> None:
        self._blend_origin = (self._pose, time.perf_counter())

    def _tick(self) -> None:
        before = self.player.position
        self._update()
        if self._pending_text_offset is not None:
            self._seek_to_text_offset(self._pending_text_offset)
        player, buffer = self.player, self.buffer
        is_starting = player.is_playing and player.position == before
        self._timer.start(STARTUP_TICK_MS if is_starting else TICK_MS)
        buffer_state = (buffer, buffer.duration, buffer.is_complete, buffer.error)
        state = (buffer_state, player.position, self.is_playing, self.is_active)
        if state != self._state:
            self._state = state
            self.changed.emit()

    def _update(self) -> None:
        was_playing = self.player.is_playing
        try:
            self.player.update()
        except AvttsError as error:
            self.stop()
            self.report_playback_error(error)
            return
        if was_playing and not self.player.is_playing:
            if self._hold_at is None:
                self.stop()
            else:
                self.seek(self._hold_at)
            self.finished.emit()

    def _seek_to_text_offset(self, text_offset: int) -> None:
        word = find_word_times(self.buffer, text_offset)
        if word or self.buffer.is_complete or self.buffer.error:
            self.seek(word[0] if word and text_offset else 0)
            if self._should_play_after_seek:
                self.play()

    def _report_missing_audio(self) -> None:
        if not self.player.mix.muted:
            self._context.show_message(tr("There is no sound device, so the head speaks silently."))
            self.audio_unavailable.emit()
