"""The Arabic text editor.

Spans count code points, as Python does. Qt counts UTF-16 units, in which an emoji is two.
"""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QTextEdit

from avtts.app.autosave import TextDocument
from avtts.app.context import AppContext
from avtts.app.editing.importing import TEXT_SUFFIXES
from avtts.app.i18n import tr
from avtts.app.theme import get_color
from avtts.app.widgets.dialogs import format_name_filter, prompt_for_file
from avtts.app.widgets.factories import create_button
from avtts.inputs import read_speakable_text

type Span = tuple[int, int]
#: Typing counts as finished after this long without a keystroke.
DEBOUNCE_MS = 150


class TextEditor(QPlainTextEdit):
    typing_paused = Signal()  #: typing has paused for `DEBOUNCE_MS`

    def __init__(self, context: AppContext, document: TextDocument, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self._context, self._document = context, document
        self._highlighted_span: Span | None = None
        self.setAccessibleName(name)
        self.setPlaceholderText("اكتب نصًّا عربيًّا أو الصقه هنا")
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self.setDocument(document)
        self.ensurePolished()
        document.setDefaultFont(self.font())
        option = QTextOption(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
        option.setTextDirection(Qt.LayoutDirection.RightToLeft)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        document.setDefaultTextOption(option)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._debounce_timer = QTimer(self, singleShot=True)
        self._debounce_timer.timeout.connect(self.typing_paused)
        self.textChanged.connect(lambda: self._debounce_timer.start(DEBOUNCE_MS))

    @property
    def text(self) -> str:
        return self._document.text

    def get_selection(self) -> Span:
        """Return the span of the selected text."""
        cursor = self.textCursor()
        units = self.text[: cursor.selectionEnd()].encode("utf-16-le", "surrogatepass")
        start, end = (
            len(units[: 2 * position].decode("utf-16-le", "surrogatepass"))
            for position in (cursor.selectionStart(), cursor.selectionEnd())
        )
        return start, end

    def replace(self, span: Span, text: str) -> None:
        """Replace `span` with `text`, as one undo step."""
        self._create_cursor(span).insertText(text)

    def highlight_span(self, span: Span | None) -> None:
        """Highlight `span` and scroll it into view, or clear the highlight if it is None."""
        if span == self._highlighted_span:
            return
        self._highlighted_span = span
        if span is None:
            self.setExtraSelections([])
            return
        highlight_format = QTextCharFormat()
        highlight_format.setBackground(get_color("accent"))
        highlight_format.setForeground(get_color("on_accent"))
        highlight = QTextEdit.ExtraSelection()
        highlight.cursor, highlight.format = self._create_cursor(span), highlight_format
        self.setExtraSelections([highlight])
        if not self.viewport().rect().contains(self.cursorRect(highlight.cursor)):
            self.setTextCursor(self._create_cursor((span[0], span[0])))
            self.centerCursor()

    def create_open_button(self) -> QPushButton:
        return create_button(tr("Open"), self._ask_to_open, icon="open", key="Ctrl+O")

    def open_file(self, path: Path) -> None:
        """Replace the text with that of the file at `path`, as one undo step."""

        def set_text(text: str) -> None:
            if self._validate_length(len(text)):
                self.replace((0, len(self.text)), text)
                self.moveCursor(QTextCursor.MoveOperation.Start)
                self.setFocus()

        self._context.task_runner.submit(self, lambda: read_speakable_text(path), set_text)

    def insertFromMimeData(self, source: QMimeData) -> None:
        remaining_length = (
            self.document().characterCount() - 1 - len(self.textCursor().selectedText())
        )
        if files := [url.toLocalFile() for url in source.urls() if url.isLocalFile()]:
            self.open_file(Path(files[0]))
        elif self._validate_length(remaining_length + len(source.text())):
            super().insertFromMimeData(source)
            self._debounce_timer.start(0)

    def _ask_to_open(self) -> None:
        name_filters = format_name_filter(tr("Text"), TEXT_SUFFIXES)
        if path := prompt_for_file(self, self._context.settings, name_filters):
            self.open_file(path)

    def _validate_length(self, length: int) -> bool:
        from avtts.text.frontend import MAX_TEXT_CHARACTERS  # the module is slow to import

        if length > MAX_TEXT_CHARACTERS:
            self._context.report_error(
                tr("That is over a million characters. Split it into chapters.")
            )
        return length <= MAX_TEXT_CHARACTERS

    def _create_cursor(self, span: Span) -> QTextCursor:
        cursor, text = QTextCursor(self.document()), self.text
        start, end = (len(text[:index].encode("utf-16-le", "surrogatepass")) // 2 for index in span)
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor
