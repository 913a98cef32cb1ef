"""The Studio's top row: the project's name, its menus, Undo, Redo, Save and Export."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from avtts.app.context import AppContext
from avtts.app.editing.missing_files import is_missing
from avtts.app.i18n import isolate_direction, mark_translatable, tr
from avtts.app.studio.file_commands import FileCommands
from avtts.app.widgets.factories import STRETCH, create_button, create_label, create_row

TEMPLATE_TITLES = {
    "bulletin": mark_translatable("New news bulletin"),
    "weather": mark_translatable("New weather report"),
    "lecture": mark_translatable("New lecture"),
    "dialogue": mark_translatable("New dialogue"),
}
_NAME_PIXELS = 250


class Toolbar(QWidget):
    """`actions` has the functions named open, add_scene, add_media, add_speaker and export."""

    def __init__(
        self,
        context: AppContext,
        commands: FileCommands,
        actions: Mapping[str, Callable[[], object]],
    ) -> None:
        super().__init__()
        self._session, self._commands = context.session, commands
        self._name, self._status = create_label(kind="title"), create_label(kind="hint")
        icons = ("redo", "undo") if self.isRightToLeft() else ("undo", "redo")
        self._undo_button = create_button(
            tr("Undo"), self._session.undo, icon=icons[0], kind="icon", key="Ctrl+Z"
        )
        self._redo_button = create_button(
            tr("Redo"), self._session.redo, icon=icons[1], kind="icon", key="Ctrl+Shift+Z"
        )
        QShortcut(QKeySequence("Ctrl+Y"), self._redo_button, self._redo_button.click)

        self.file_menu = QMenu(self)
        self._add_action(self.file_menu, tr("New project"), commands.create_project, "Ctrl+N")
        for name, title in TEMPLATE_TITLES.items():
            self._add_action(self.file_menu, tr(title), partial(commands.create_project, name))
        self.file_menu.addSeparator()
        self._add_action(self.file_menu, tr("Open…"), actions["open"], "Ctrl+O")
        self.recent_menu = self.file_menu.addMenu(tr("Recent projects"))
        self.file_menu.aboutToShow.connect(self._list_recent_projects)
        self.file_menu.addSeparator()
        self._add_action(self.file_menu, tr("Save"), commands.save_project, "Ctrl+S")
        self._add_action(self.file_menu, tr("Save as…"), commands.save_project_as, "Ctrl+Shift+S")
        add_menu = QMenu(self)
        self._add_action(add_menu, tr("New scene"), actions["add_scene"], "Ctrl+Shift+N")
        self._add_action(add_menu, tr("Picture, video or PDF…"), actions["add_media"], "Ctrl+I")
        self._add_action(add_menu, tr("New speaker"), actions["add_speaker"])

        self._save_button = create_button(tr("Save"), commands.save_project, icon="save")
        self.setLayout(
            create_row(
                self._name,
                self._status,
                STRETCH,
                self._undo_button,
                self._redo_button,
                _create_menu_button(tr("Add"), "add", add_menu),
                _create_menu_button(tr("File"), "open", self.file_menu),
                self._save_button,
                create_button(tr("Export"), actions["export"], icon="export", key="Ctrl+E"),
                gap=6,
            )
        )
        self._session.observe_changes(self, self._show_document)

    def _add_action(
        self, menu: QMenu, title: str, on_trigger: Callable[[], object], key: str = ""
    ) -> None:
        """Add an item to `menu`. Its shortcut `key` works while the toolbar is visible."""
        action = menu.addAction(title)
        action.setShortcut(QKeySequence(key))
        action.triggered.connect(lambda: on_trigger())
        self.addAction(action)

    def _list_recent_projects(self) -> None:
        self.recent_menu.clear()
        for path in self._commands.list_recent_paths():
            if not is_missing(path):
                title = f"{isolate_direction(path.name)} · {isolate_direction(path.parent.name)}"
                action = self.recent_menu.addAction(title.replace("&", "&&"))
                action.triggered.connect(
                    lambda _=False, path=path: self._commands.open_project(path)
                )
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())

    def _show_document(self) -> None:
        document = self._session.document
        name = document.file.path.stem if document.file else tr("Studio")
        mode = Qt.TextElideMode.ElideMiddle
        self._name.setText(self._name.fontMetrics().elidedText(name, mode, _NAME_PIXELS))
        # An untitled sentence is kept for the next start, so it needs no reminder.
        is_project = document.file or document.project.scenes[1:]
        self._status.setText(tr("Unsaved changes") if is_project and document.is_modified else "")
        self._undo_button.setEnabled(document.can_undo)
        self._redo_button.setEnabled(document.can_redo)


def _create_menu_button(title: str, icon_name: str, menu: QMenu) -> QPushButton:
    button = create_button(title, None, icon=icon_name, kind="menu")
    button.setMenu(menu)
    return button
