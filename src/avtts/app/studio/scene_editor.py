"""The editor of the selected scene's text."""

from itertools import takewhile

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QTextCursor

from avtts.app.autosave import TextDocument
from avtts.app.context import AppContext
from avtts.app.i18n import tr
from avtts.app.studio.fields import FieldEventFilter
from avtts.app.widgets.text_editor import TextEditor


class SceneEditor(TextEditor):
    """Its undo history is the project's, and it leaves dropped files to the page."""

    def __init__(self, context: AppContext) -> None:
        document = TextDocument(context)
        document.setUndoRedoEnabled(False)
        super().__init__(context, document, tr("Text to speak"))
        document.setParent(self)
        FieldEventFilter(self)
        self._session = context.session
        self._scene_text, self._scene_index, self._is_showing = "", -1, False
        self._session.observe_changes(self, self._show_text)
        self._default_placeholder = self.placeholderText()
        self._session.observe_changes(self, self._update_placeholder)
        self.textChanged.connect(self._store_text)

    def start_turn(self, name: str) -> None:
        """Start a turn of the speaker `name` at the caret, on a line of its own."""
        prefix = "" if self.textCursor().atBlockStart() else "\n"
        position = self.get_selection()[0]
        self.replace((position, position), f"{prefix}{name}: ")
        self.setFocus()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        has_files = any(url.isLocalFile() for url in source.urls())
        return not has_files and super().canInsertFromMimeData(source)

    def _update_placeholder(self) -> None:
        scene, text = self._session.document.scene, self._default_placeholder
        if scene.recording:
            text = tr("Type the words of the recording here")
        elif scene.bullets:
            text = tr("Without a text, the bullet points are spoken")
        if text != self.placeholderText():
            self.setPlaceholderText(text)

    def _store_text(self) -> None:
        if not self._is_showing:
            is_keystroke = abs(len(self.text) - len(self._scene_text)) == 1
            self._scene_text = self.text
            self._session.edit_scene("text" if is_keystroke else None, text=self._scene_text)

    def _show_text(self) -> None:
        text, index = self._session.document.scene.text, self._session.scene_index
        if (text, index) == (self._scene_text, self._scene_index):
            return
        is_same_scene, old_text = index == self._scene_index, self._scene_text
        self._scene_text, self._scene_index, self._is_showing = text, index, True
        self.highlight_span(None)
        self.setPlainText(text)
        self._is_showing = False
        if is_same_scene:  # after an undo or a redo, the caret ends the changed span
            pairs = zip(reversed(text), reversed(old_text), strict=False)
            caret = len(text) - sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            self.setTextCursor(self._create_cursor((caret, caret)))
        else:
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.verticalScrollBar().setValue(0)
