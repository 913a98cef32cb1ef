"""The bar that names a missing file of the project, and offers to locate it."""

from pathlib import Path

from PySide6.QtWidgets import QFrame, QLabel

from avtts.app.context import AppContext
from avtts.app.editing.missing_files import list_missing_files, relink_files
from avtts.app.i18n import isolate_direction, tr
from avtts.app.studio.fields import prompt_for_input
from avtts.app.theme import load_pixmap
from avtts.app.widgets.factories import create_button, create_label, create_row
from avtts.project.model import Project


class MissingFileBar(QFrame):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.setProperty("kind", "notice")
        self._context, self._session = context, context.session
        self._path: Path | None = None
        icon = QLabel(scaledContents=True, pixmap=load_pixmap("warning", "focus"))
        icon.setFixedSize(22, 22)
        self._label = create_label(wrap=True)
        button = create_button(tr("Locate it…"), self._locate_file, icon="open")
        self.setLayout(create_row(icon, (self._label, 1), button, margin=6))
        self._session.settled.connect(self.show_missing_file)

    def show_missing_file(self) -> None:
        """Show a missing file of the selected scene, or else any other, or hide the bar."""
        paths = list_missing_files(Project(scenes=(self._session.document.scene,)))
        self._path = next(iter(paths or list_missing_files(self._session.project)), None)
        self.setVisible(self._path is not None)
        if self._path:
            self._label.setText(tr("Missing: {name}", name=isolate_direction(self._path.name)))

    def _locate_file(self) -> None:
        if (path := self._path) and (found := prompt_for_input(self, self._context, [path.suffix])):
            self._session.apply_edit(relink_files(self._session.project, path, found))
