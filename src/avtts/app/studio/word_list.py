"""The selected scene's words with their diacritics. Selecting a word opens its correction."""

from bisect import bisect_left, bisect_right
from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.preview.playback_position import get_text_end
from avtts.app.preview.transport_bar import TransportBar
from avtts.app.studio.diacritics_editor import DiacriticsDialog, WordSpelling
from avtts.app.widgets.factories import (
    STRETCH,
    create_check_box,
    create_column,
    create_label,
    create_row,
)
from avtts.app.widgets.text_editor import TextEditor
from avtts.core.sentence import Word

#: The list holds this many sentences, around the caret or the playback position.
VISIBLE_SENTENCE_COUNT = 12


class WordList(QWidget):
    def __init__(
        self, context: AppContext, editor: TextEditor, transport_bar: TransportBar
    ) -> None:
        super().__init__()
        self._context, self._editor, self._transport_bar = context, editor, transport_bar
        self._visible_utterances: list[Utterance] = []
        self._words: list[Word] = []
        self._spellings: list[WordSpelling] = []
        self.words = QListWidget()
        self.words.setFlow(QListView.Flow.LeftToRight)
        self.words.setWrapping(True)
        self.words.setAccessibleName(tr("Words with their vowels"))
        self.words.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.words.setResizeMode(QListView.ResizeMode.Adjust)
        self.words.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.words.setMinimumHeight(50)
        self.words.itemClicked.connect(self._open_correction)
        self.words.itemActivated.connect(self._open_correction)
        visibility_checkbox = create_check_box(tr("Show vowels"), checked=True)
        hint = create_label(tr("Choose a word to correct it"), "hint")
        self.setLayout(
            create_column(create_row(visibility_checkbox, STRETCH, hint), self.words, gap=2)
        )
        for widget in (self.words, hint):
            visibility_checkbox.toggled.connect(widget.setVisible)
        context.settings.bind("studio/vowels", visibility_checkbox)
        transport_bar.controller.changed.connect(self._update_words)
        editor.cursorPositionChanged.connect(self._update_words)

    def _update_words(self) -> None:
        controller = self._transport_bar.controller
        utterances, playback_position = controller.buffer.utterances, controller.playback_position
        word = playback_position.word if playback_position else None
        scene_index = self._context.session.scene_index
        start, stop = (
            bisect(utterances, scene_index, key=lambda item: item.shot.scene_index)
            for bisect in (bisect_left, bisect_right)
        )
        scene_offset = utterances[start].shot.text_offset if start < stop else 0
        # The caret counts an emoji as two characters, which is near enough to choose sentences by.
        caret_offset = scene_offset + self._editor.textCursor().position()
        text_offset = word.word.span[0] if word else caret_offset
        index = min(bisect_left(utterances, text_offset, start, stop, key=get_text_end), stop - 1)
        first_index = max(index - (index - start) % VISIBLE_SENTENCE_COUNT, start)
        requested = utterances[first_index : min(first_index + VISIBLE_SENTENCE_COUNT, stop)]
        # While a new text is being read, the old words stay, so that the list does not flicker.
        is_reading = not (utterances or controller.buffer.is_complete or controller.buffer.error)
        if not is_reading and list(map(id, requested)) != list(map(id, self._visible_utterances)):
            self._show_utterances(requested)
        if word and word.word in self._words:
            self.words.setCurrentRow(self._words.index(word.word))
        elif not self.words.hasFocus():
            self.words.clearSelection()

    def _show_utterances(self, utterances: list[Utterance]) -> None:
        self._visible_utterances, current = utterances, self.words.currentRow()
        self._words = [scored.word for item in utterances for scored in item.score.words]
        groups = (list(group) for _, group in groupby(self._words, lambda word: word.span))
        offset = utterances[0].shot.text_offset if utterances else 0
        # A number is corrected whole, but listed word by word, since an item cannot wrap.
        self._spellings = [
            WordSpelling(
                word.text,
                " ".join(item.vowelled for item in group),
                (word.span[0] - offset, word.span[1] - offset),
            )
            for group in groups
            for word in group
        ]
        self.words.clear()
        for word in self._words:
            item = QListWidgetItem(word.vowelled, self.words)
            width = self.words.fontMetrics().horizontalAdvance(word.vowelled)
            item.setSizeHint(QSize(width + 16, 38))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        if self.words.hasFocus():
            self.words.setCurrentRow(current)

    def _open_correction(self, item: QListWidgetItem) -> None:
        spelling = self._spellings[self.words.row(item)]
        text = self._context.session.document.scene.spoken_text
        is_current = text[slice(*spelling.span)] == spelling.written
        if is_current and not any(item.isVisible() for item in self.findChildren(DiacriticsDialog)):
            self._transport_bar.controller.pause()
            dialog = DiacriticsDialog(self, self._context, self._editor, spelling)
            dialog.accepted.connect(self._transport_bar.reload_text)
            dialog.open()
