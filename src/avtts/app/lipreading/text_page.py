"""The Lip-read page: the mouth, the cutaway, a caption and phonetic cues for any text."""

from collections.abc import Iterator
from functools import partial

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.lipreading.caption_view import CaptionView, CueIndicators
from avtts.app.pages import Page
from avtts.app.preview.playback_position import PlaybackPosition, find_adjacent_phone
from avtts.app.preview.text_playback import TextTransportBar
from avtts.app.preview.viewport import RotatableViewport, Viewport
from avtts.app.widgets.display_names import create_speed_combo
from avtts.app.widgets.factories import (
    STRETCH,
    create_button,
    create_column,
    create_combo,
    create_label,
    create_row,
    set_button_title,
)
from avtts.app.widgets.text_editor import TextEditor
from avtts.practice.learner_pace import speed_to_rate

INITIAL_TEXT = "صباح الخير، كيف حالك اليوم؟"
#: The selectable signal-to-noise ratios.
SNR_LEVELS_DB = (12, 6, 0, -6, -12, -18)


class TextPage(Page):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.editor = TextEditor(
            context, context.get_document("reader", INITIAL_TEXT), tr("Text to lip-read")
        )
        self.editor.setMinimumHeight(60)
        self.editor.setMaximumHeight(104)
        self.transport_bar = TextTransportBar(context, self.editor, self._synthesize, "reader")
        self.controller = controller = self.transport_bar.controller
        mouth = RotatableViewport(context, controller, "mouth", tr("The mouth"), "mouth")
        inside = Viewport(context, controller, "inside", tr("Inside the mouth"), "inside")
        self.caption, self.cues = CaptionView(controller), CueIndicators(controller)

        self._speed = create_speed_combo()
        context.settings.bind("reader/speed", self._speed)
        self._speed.currentIndexChanged.connect(self.transport_bar.reload_text)
        levels = {
            x: tr("Noise: speech at {level} dB", level=f"\u2066{x:+}\u2069") for x in SNR_LEVELS_DB
        }
        self._noise = create_combo(tr("Noise"), {None: tr("No noise"), **levels})
        self._noise.currentIndexChanged.connect(self._apply_mix)
        self._mute_button = create_button(tr("Mute"), None, icon="sound", key="Ctrl+M")
        self._mute_button.setCheckable(True)
        self._mute_button.toggled.connect(self._apply_mix)
        context.settings.bind("reader/noise", self._noise)
        context.settings.bind("reader/mute", self._mute_button)
        previous_icon, next_icon = ("right", "left") if self.isRightToLeft() else ("left", "right")
        tools = create_row(
            create_button(
                tr("Previous sound"),
                partial(self._step_phone, -1),
                icon=previous_icon,
                kind="icon",
                key="F7",
            ),
            create_label(tr("Sound by sound"), "hint"),
            create_button(
                tr("Next sound"),
                partial(self._step_phone, 1),
                icon=next_icon,
                kind="icon",
                key="F8",
            ),
            create_button(tr("Repeat word"), self._repeat_word, icon="again", key="F5"),
            STRETCH,
            (self._speed, 2),
            (self._noise, 3),
            self._mute_button,
        )

        self.setLayout(
            create_column(
                (create_row((self.editor, 1), self.editor.create_open_button()), 1),
                (create_row((mouth, 3), (inside, 2)), 8),
                (create_row((self.caption, 3), (self.cues, 2)), 2),
                self.transport_bar,
                tools,
            )
        )

    def activate_page(self) -> None:
        self.editor.setFocus()
        self.transport_bar.reload_text()  # the voice, the lexicon or the emotions may have changed

    def _synthesize(self, text: str) -> Iterator[Utterance]:
        return self.context.speaker.synthesize_text(
            text, rate=speed_to_rate(self._speed.currentData())
        )

    def _apply_mix(self) -> None:
        is_muted = self._mute_button.isChecked()
        set_button_title(self._mute_button, tr("Mute"), "muted" if is_muted else "sound")
        self._noise.setEnabled(not is_muted)
        self.controller.set_mix(muted=is_muted, snr_db=self._noise.currentData())

    def _step_phone(self, direction: int) -> None:
        self.transport_bar.load_if_stale()
        self.controller.pause()
        middle = find_adjacent_phone(
            self.controller.buffer, self.controller.player.position, direction
        )
        if middle is not None:
            self.controller.seek(middle)

    def _repeat_word(self) -> None:
        self.transport_bar.load_if_stale()
        playback_position = PlaybackPosition.from_time(
            self.controller.buffer, self.controller.player.position
        )
        if playback_position and playback_position.word:
            start, end = playback_position.get_time_span(playback_position.word.phones)
            # Hold just inside the word, so that the next press repeats the same one.
            self.controller.play((start, end), hold_at=start + 0.001)
