"""The Studio's open document, with change signals and a recovery file that follows every edit."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from avtts.app.autosave import MAX_IMMEDIATE_SAVE_CHARACTERS, lock_draft_file
from avtts.app.editing.document import Document
from avtts.app.editing.edits import replace_scene
from avtts.app.editing.recovery import read_recovery_file, write_recovery_file
from avtts.app.settings import Settings
from avtts.app.task_runner import TaskRunner
from avtts.errors import AvttsError
from avtts.project.model import Project, SceneConfig
from avtts.project.options import ClipOptions

INITIAL_TEXT = "السلام عليكم، وأهلا بكم في نشرة الأخبار. الطقس اليوم جميل في معظم المدن."
#: `settled` follows a keystroke, and any other change, after this long.
TYPING_DEBOUNCE_MS, CHANGE_DEBOUNCE_MS = 150, 20
#: A longer pause in typing starts a new undo step.
UNDO_MERGE_MS = 1500
#: Serializing a scene takes about as long as this many characters of text.
_CHARACTERS_PER_SCENE = 2500


class ProjectSession(QObject):
    """It outlives the Studio page, so a language change keeps the undo history."""

    changed = Signal()  #: the project, the selected scene or a file
    settled = Signal()  #: a run of changes has paused, so slow work can start

    def __init__(
        self,
        parent: QObject,
        settings: Settings,
        disk_runner: TaskRunner,
        report_error: Callable[[AvttsError], object],
    ) -> None:
        super().__init__(parent)
        self._settings, self._disk_runner = settings, disk_runner
        text_path, self._lock = lock_draft_file("studio")
        self._recovery_path = text_path.with_suffix(".yaml")
        document = None
        try:
            document = read_recovery_file(self._recovery_path)
        except AvttsError as error:  # reported once the window exists
            QTimer.singleShot(0, self, lambda error=error: report_error(error))
        self.document = document or _migrate_draft(text_path, settings)
        self._unsaved_document = self._written_document = copy(self.document)
        self._settle_timer, self._merge_timer, self._save_timer = (
            QTimer(self, singleShot=True) for _ in range(3)
        )
        self._settle_timer.timeout.connect(self.settled)
        self._merge_timer.timeout.connect(lambda: self.document.end_merging())
        self._save_timer.timeout.connect(self._save_recovery_file)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def scene_index(self) -> int:
        return self.document.scene_index

    def observe_changes(
        self, widget: QObject, callback: Callable[[], object], *, is_debounced: bool = False
    ) -> None:
        """Call `callback` now, and after each change for as long as `widget` exists.

        With `is_debounced`, it follows only the last of a run of changes.
        """
        signal = self.settled if is_debounced else self.changed
        signal.connect(_Observer(widget, callback).notify)
        callback()

    def create_blank_project(self) -> Project:
        """Return an empty project with the voice and head that the user last selected."""
        options = _read_options(self._settings, voice="studio/voice", head="studio/head")
        return Project(scenes=(SceneConfig(),), options=options)

    def set_document(self, document: Document) -> None:
        self.document = document
        self.notify_change()

    def apply_edit(
        self, project: Project, scene_index: int | None = None, merge_key: Hashable = None
    ) -> None:
        """Apply an edit as `Document.apply_edit` does. A `merge_key` marks it as typing."""
        self.document.apply_edit(project, scene_index, merge_key)
        self._merge_timer.start(UNDO_MERGE_MS)
        self.notify_change(is_typing=merge_key is not None)

    def edit_scene(self, merge_key: Hashable = None, **changes: Any) -> None:  # noqa: ANN401
        """Set the fields named by `changes` in the selected scene."""
        self.apply_edit(replace_scene(self.project, self.scene_index, **changes), None, merge_key)

    def select_scene(self, index: int) -> None:
        if index != self.scene_index:
            self.document.select_scene(index)
            self.notify_change()

    def undo(self) -> None:
        self.document.undo()
        self.notify_change()

    def redo(self) -> None:
        self.document.redo()
        self.notify_change()

    def notify_change(self, *, is_typing: bool = False) -> None:
        """Update the observers and the recovery file."""
        self._settle_timer.start(TYPING_DEBOUNCE_MS if is_typing else CHANGE_DEBOUNCE_MS)
        if not self._save_timer.isActive():
            size = sum(len(scene.text) + _CHARACTERS_PER_SCENE for scene in self.project.scenes)
            self._save_timer.start(0 if size < MAX_IMMEDIATE_SAVE_CHARACTERS else 500)
        self.changed.emit()

    def close(self) -> None:
        self._save_recovery_file()
        self._disk_runner.submit(self, self._lock.unlock)

    def _save_recovery_file(self) -> None:
        self._unsaved_document = copy(self.document)
        self._disk_runner.submit(self, self._write_recovery_file)

    def _write_recovery_file(self) -> None:
        """Write the latest document, skipping any intermediate ones, on the disk thread."""
        document = self._unsaved_document
        if _get_state(document) != _get_state(self._written_document):
            write_recovery_file(document, self._recovery_path)
            self._written_document = document


class _Observer(QObject):
    """Qt disconnects its slot when its parent is deleted, which it cannot do for a closure."""

    def __init__(self, parent: QObject, callback: Callable[[], object]) -> None:
        super().__init__(parent)
        self._callback = callback

    def notify(self) -> None:
        self._callback()


def _get_state(document: Document) -> object:
    """Return what the recovery file holds of `document`."""
    return document.project, document.file, document.is_modified, document.scene_index


def _migrate_draft(text_path: Path, settings: Settings) -> Document:
    """Return the text and the options that release 0.1.0 stored, or else the initial project."""
    names = ("voice", "head", "rate", "view", "background")
    keys = {name: f"studio/{name}" for name in names}
    options = _read_options(settings, **keys, size="export/size", captions="export/captions")
    if name := settings.get_text("studio/emotion"):
        for emotion in (name, f"{name}:{settings.get_text('studio/strength')}%"):
            with suppress(AvttsError):
                options = options.override(emotion=emotion)
    has_draft = text_path.is_file()
    text = text_path.read_text("utf-8", errors="replace") if has_draft else INITIAL_TEXT
    project = Project(scenes=(SceneConfig(text=text),), options=options)
    return Document(project, is_modified=has_draft)


def _read_options(settings: Settings, **keys: str) -> ClipOptions:
    """Return the valid options among `keys`, which maps each option's name to its settings key."""
    options = ClipOptions()
    for name, key in keys.items():
        if value := settings.get_text(key):
            with suppress(AvttsError):
                is_path = Path(value).is_absolute()
                options = options.override(**{name: Path(value) if is_path else value})
    return options
