"""The Pronounce page: play a word, record it, and compare the two articulations."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit

from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.microphone.comparison_view import ComparisonView
from avtts.app.microphone.live_controller import LevelMeter
from avtts.app.microphone.word_recorder import WordRecorder
from avtts.app.pages import Page
from avtts.app.preview.playback_controller import PlaybackController
from avtts.app.widgets.factories import (
    create_button,
    create_column,
    create_combo,
    create_row,
    set_button_title,
    set_combo_options,
)
from avtts.dsp.types import Float32Array
from avtts.errors import AvttsError
from avtts.face.head import Head
from avtts.practice.items import Level, load_items
from avtts.practice.learner_pace import speed_to_rate
from avtts.practice.lenient_alignment import SpeechMismatchError
from avtts.practice.pronunciation import Attempt, assess_pronunciation

MAX_WORD_LENGTH = 60  #: characters with diacritics: a word or a short phrase
#: Slow enough to follow the tongue.
REFERENCE_SPEED = 0.75


class PronunciationPage(Page):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.controller, self.recorder = (
            PlaybackController(self, context),
            WordRecorder(self, context),
        )
        self.word = QLineEdit(
            context.settings.get_text("pronounce/word", "بَاب"), maxLength=MAX_WORD_LENGTH
        )
        self.word.setAccessibleName(tr("Word to practise"))
        self.word.setPlaceholderText(tr("Word to practise"))
        self.word.setProperty("kind", "word")
        self.word.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._choices = create_combo(tr("Choose a word"), {})
        play_button = create_button(tr("Hear it"), self._play_word, icon="sound", key="Ctrl+Return")
        self._record_button = create_button(
            "", self._toggle_recording, kind="primary", key="Ctrl+R"
        )
        self._record_button.setMinimumWidth(150)
        meter = LevelMeter(self.recorder)
        meter.setFixedWidth(90)
        self.comparison = ComparisonView(context, self.controller, self.recorder)
        self._generation = 0  # changes with the word or recording, to detect stale results

        self.word.textChanged.connect(self._change_word)
        self.word.returnPressed.connect(self._play_word)
        self._choices.activated.connect(self._select_word)
        self.recorder.toggled.connect(self._show_state)
        self.recorder.recorded.connect(self._compare_recording)
        tools = create_row(
            (self._choices, 2), (self.word, 3), play_button, self._record_button, meter
        )
        self.setLayout(create_column(tools, (self.comparison, 1)))
        self._show_state()

    def activate_page(self) -> None:
        self.word.setFocus()
        levels = (Level.CUSTOM, Level.WORDS, Level.PAIRS)
        try:
            texts = [item.text for level in levels for item in load_items(level)]
        except AvttsError as error:  # an error in the teacher's list
            self.context.report_error(error)
            texts = [item.text for level in levels[1:] for item in load_items(level)]
        words = {text: text for text in texts if len(text) <= MAX_WORD_LENGTH}
        set_combo_options(self._choices, {"": tr("Choose a word"), **words}, self.word.text())
        self._load_word()

    def deactivate_page(self) -> None:
        self.recorder.stop()
        super().deactivate_page()

    def hideEvent(self, _event: QHideEvent) -> None:
        self.recorder.stop()  # also when the window is minimized

    def _select_word(self) -> None:
        if text := self._choices.currentData():
            self.word.setText(text)
            self._play_word()

    def _change_word(self, text: str) -> None:
        self.context.settings.setValue("pronounce/word", text)
        self._choices.setCurrentIndex(max(self._choices.findData(text), 0))
        self.recorder.stop()
        self._show_state()
        self._load_word()

    def _play_word(self) -> None:
        self.recorder.stop()
        self._load_word()
        self.controller.play()

    def _load_word(self) -> None:
        """Load the word, so that the caption shows its reading before it is played."""
        self.comparison.release()
        self.controller.load(
            self.context.speaker.synthesize_text(
                self.word.text(), rate=speed_to_rate(REFERENCE_SPEED)
            )
        )

    def _toggle_recording(self) -> None:
        if self.recorder.is_active:
            self.recorder.finish_recording()
        elif self.controller.buffer.error:  # the word cannot be read
            self.controller.report_playback_error(self.controller.buffer.error)
        else:
            self.recorder.record()

    def _show_state(self) -> None:
        self._generation += 1
        if self.recorder.is_active:
            set_button_title(self._record_button, tr("Done"), "stop")
            self.comparison.clear(tr("Recording. Say the word."))
        else:
            set_button_title(self._record_button, tr("Record"), "microphone")
            self.comparison.clear(tr("Hear the word, then record it. The recording is not saved."))

    def _compare_recording(self, samples: Float32Array) -> None:
        text, speaker, generation = self.word.text(), self.context.speaker, self._generation
        self.comparison.show_message(tr("Comparing…"))
        self.context.task_runner.submit(
            self,
            lambda: (assess_pronunciation(samples, text), speaker.load_head()),
            partial(self._show_attempt, generation),
            partial(self._handle_error, generation),
        )

    def _show_attempt(self, generation: int, result: tuple[Attempt, Head]) -> None:
        if generation == self._generation:
            self.comparison.show_attempt(*result)
            if not self.isVisible():
                self.controller.suspend()

    def _handle_error(self, generation: int, error: AvttsError) -> None:
        if generation == self._generation:
            self._show_state()
            if isinstance(error, SpeechMismatchError):
                self.comparison.show_message(
                    tr("The word was not heard. Come closer, and record it alone.")
                )
            else:
                self.context.report_error(error)
