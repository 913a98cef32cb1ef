"""A text document that is saved as it is typed, so that neither closing nor a crash loses it."""

from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSaveFile, QTimer
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from avtts.app.task_runner import TaskRunner
from avtts.errors import OutputError
from avtts.runtime.paths import get_data_directory

#: Up to this many characters, every keystroke is saved. A longer text is saved twice a second.
MAX_IMMEDIATE_SAVE_CHARACTERS = 50_000


class TextDocument(QTextDocument):
    """A plain-text document for a `TextEditor`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setDocumentLayout(QPlainTextDocumentLayout(self))
        self._text: str | None = None
        self.contentsChange.connect(self._invalidate_text)  # emitted before any other signal

    @property
    def text(self) -> str:
        """The plain text, cached until the next change, since copying it from Qt is slow."""
        if self._text is None:
            self._text = self.toPlainText()
        return self._text

    def _invalidate_text(self) -> None:
        self._text = None


class AutosavedDocument(TextDocument):
    """The document outlives its editor, so a language change keeps the undo history."""

    def __init__(
        self, parent: QObject, name: str, initial_text: str, disk_runner: TaskRunner
    ) -> None:
        super().__init__(parent)
        self._disk_runner = disk_runner
        self._path, self._lock = lock_draft_file(name)
        self._saved = self._unsaved = initial_text
        if self._path.is_file():
            self._saved = self._unsaved = self._path.read_text("utf-8", errors="replace")
        self.setPlainText(self._saved)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save)
        self.contentsChanged.connect(self._schedule_save)

    def close(self) -> None:
        self._save()
        self._disk_runner.submit(self, self._lock.unlock)

    def _schedule_save(self) -> None:
        if not self._timer.isActive():
            self._timer.start(0 if self.characterCount() < MAX_IMMEDIATE_SAVE_CHARACTERS else 500)

    def _save(self) -> None:
        self._unsaved = self.text
        self._disk_runner.submit(self, self._write)

    def _write(self) -> None:
        """Write the latest text, skipping any intermediate versions.

        This runs on the disk thread.
        """
        if (text := self._unsaved) == self._saved:
            return
        file = QSaveFile(str(self._path))
        if file.open(QSaveFile.OpenModeFlag.WriteOnly):
            file.write(text.encode(errors="replace"))
        if not (file.isOpen() and file.commit()):
            raise OutputError(
                "cannot save your text in {path}: {reason}; copy it elsewhere",
                code="autosave_failed",
                path=self._path,
                reason=file.errorString(),
            )
        self._saved = text


def lock_draft_file(name: str) -> tuple[Path, QLockFile]:
    """Lock and return the first draft file for `name` that no other instance has locked."""
    for number in count(1):
        path = get_data_directory() / "drafts" / f"{name}-{number}.txt"
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # a lock is stale only if its process has ended
        if lock.tryLock(0) or lock.error() != QLockFile.LockError.LockFailedError:
            break
    return path, lock
