"""The transport bar: Speak, Stop, the position and Loop.

The first sentence is synthesized whenever typing pauses, so that Speak starts at once.
"""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.i18n import isolate_direction, tr
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.preview.playback_position import PlaybackPosition
from avtts.app.widgets.factories import (
    Slider,
    create_button,
    create_label,
    create_row,
    set_button_title,
)
from avtts.app.widgets.text_editor import TextEditor


class TransportBar(QWidget):
    """Plays what a subclass synthesizes, and highlights the spoken word in `editor`."""

    def __init__(self, context: AppContext, editor: TextEditor, name: str) -> None:
        super().__init__()
        self.controller = controller = PlaybackController(self, context)
        self._editor = editor
        self._is_stale = True
        self._plays_after_drag = False

        self._speak_button = create_button(
            tr("Speak"), self._toggle_playback, icon="play", kind="primary", key="Ctrl+Return"
        )
        self._stop_button = create_button(
            tr("Stop"), self._stop_playback, icon="stop", kind="icon", key="Esc"
        )
        self._loop_button = create_button(tr("Loop"), None, icon="loop", kind="icon")
        self._loop_button.setCheckable(True)
        self._loop_button.toggled.connect(lambda is_on: setattr(controller.player, "loop", is_on))
        context.settings.bind(f"{name}/loop", self._loop_button)
        self._position_slider = Slider(tr("Position"), 0, 0, 0, step=200)
        self._position_slider.valueChanged.connect(lambda ms: controller.seek(ms / 1000))
        self._position_slider.sliderPressed.connect(self._begin_drag)
        self._position_slider.sliderReleased.connect(self._end_drag)
        self._time_label = create_label(kind="hint")
        self.setLayout(
            create_row(
                self._speak_button,
                self._stop_button,
                (self._position_slider, 1),
                self._time_label,
                self._loop_button,
            )
        )

        controller.changed.connect(self._update_controls)

    def load_if_stale(self) -> None:
        """Load the text into the controller, if it has changed."""
        if self._is_stale:
            self.reload_text()

    def reload_text(self) -> None:
        """Synthesize again after a change of voice or options, and continue from the same word."""
        self._is_stale = False
        self.controller.load(self._synthesize() if self._has_content() else (), keep_position=True)

    def _has_content(self) -> bool:
        raise NotImplementedError

    def _synthesize(self) -> Iterable[Utterance]:
        """Return the utterances to play, lazily, since a worker thread iterates them."""
        raise NotImplementedError

    def _stop_playback(self) -> None:
        self.controller.stop()

    def _invalidate_text(self) -> None:
        self._is_stale = True
        self.controller.buffer.close()  # its worker would compete with synthesis of the new text
        self.controller.stop()

    def _toggle_playback(self) -> None:
        if self.controller.is_playing:
            self.controller.pause()
        elif not self._has_content():
            self.controller.report_playback_error(tr("Type or paste some Arabic text first."))
            self._editor.setFocus()
        else:
            if self._is_stale or self.controller.buffer.error:  # its cause may have been fixed
                self.reload_text()
            self.controller.play()

    def _begin_drag(self) -> None:
        self._plays_after_drag = self.controller.is_playing
        self.controller.pause()

    def _end_drag(self) -> None:
        if self._plays_after_drag:
            self.controller.play()

    def _update_controls(self) -> None:
        controller, playback_position = self.controller, self.controller.playback_position
        position, duration = controller.player.position, controller.buffer.duration
        title, icon = (tr("Pause"), "pause") if controller.is_playing else (tr("Speak"), "play")
        if title != self._speak_button.accessibleName():
            set_button_title(self._speak_button, title, icon)
        with QSignalBlocker(self._position_slider):
            self._position_slider.setMaximum(round(1000 * duration))
            if not self._position_slider.isSliderDown():
                self._position_slider.setValue(round(1000 * position))
        is_loading = controller.is_playing and not duration  # a voice may have to be downloaded
        times = isolate_direction(f"{_format_time(position)} / {_format_time(duration)}")
        self._time_label.setText(tr("Getting ready…") if is_loading else times)
        self._show_position(playback_position)

    def _show_position(self, position: PlaybackPosition | None) -> None:
        if position and (word := position.word):
            (start, end), offset = word.word.span, position.utterance.shot.text_offset
            self._editor.highlight_span((start - offset, end - offset))
        else:
            self._editor.highlight_span(None)


def _format_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
