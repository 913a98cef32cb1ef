"""Modal dialogs: confirmation, choice, text input, file selection and waiting."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QProgressBar, QPushButton, QWidget

from avtts.app.i18n import isolate_direction, tr
from avtts.app.settings import Settings
from avtts.app.widgets.factories import (
    STRETCH,
    LayoutItem,
    create_button,
    create_column,
    create_label,
    create_row,
)

#: A task that ends within this time shows no dialog.
BUSY_DELAY_SECONDS = 0.15


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.finished.connect(self.deleteLater)

    def set_contents(self, *items: LayoutItem, actions: list[QPushButton]) -> None:
        """Stack `items` above a row of Cancel and `actions`.

        The last action is the default button.
        """
        actions[-1].setDefault(True)
        buttons = create_row(STRETCH, create_button(tr("Cancel"), self.reject), *actions)
        self.setLayout(create_column(*items, buttons, gap=12, margin=18))


def confirm_action(parent: QWidget, question: str, action: str) -> bool:
    """Ask `question` before an irreversible `action`. The default button declines."""
    dialog = Dialog(parent, "avtts")
    reject_button, accept_button = (
        create_button(tr("Keep it"), dialog.reject),
        create_button(action, dialog.accept),
    )
    reject_button.setDefault(True)
    dialog.setAccessibleDescription(question)
    dialog.setLayout(
        create_column(
            create_label(question, wrap=True),
            create_row(STRETCH, reject_button, accept_button),
            margin=18,
        )
    )
    return bool(dialog.exec())


def prompt_for_choice(parent: QWidget, question: str, actions: Sequence[str]) -> int | None:
    """Return the index of the chosen one of `actions`, or None. The last is the default."""
    dialog = Dialog(parent, "avtts")
    dialog.setAccessibleDescription(question)
    buttons = [
        create_button(
            action, partial(dialog.done, number), kind="primary" * (number == len(actions))
        )
        for number, action in enumerate(actions, start=1)
    ]
    dialog.set_contents(create_label(question, wrap=True), actions=buttons)
    buttons[-1].setFocus()
    return number - 1 if (number := dialog.exec()) else None


class _BusyDialog(Dialog):
    def reject(self) -> None:
        """Ignore Esc and the close button, since the task cannot be interrupted."""


def run_modally[T](parent: QWidget, message: str, task: Callable[[], T]) -> T:
    """Return the result of `task`, which runs on a thread while a dialog shows `message`."""
    with ThreadPoolExecutor(1, "avtts-modal") as executor:
        future = executor.submit(task)
        if wait([future], BUSY_DELAY_SECONDS).not_done:
            dialog, bar = _BusyDialog(parent, "avtts"), QProgressBar(maximum=0)
            dialog.setAccessibleDescription(message)
            bar.setAccessibleName(message)
            dialog.setLayout(create_column(create_label(message), bar, gap=12, margin=18))
            timer = QTimer(dialog, interval=20)
            timer.timeout.connect(lambda: dialog.accept() if future.done() else None)
            timer.start()
            dialog.exec()
        return future.result()


def format_name_filter(title: str, suffixes: Iterable[str]) -> str:
    """Return the name filters for the files with `suffixes`, and for all files."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    return f"{title} ({patterns});;{tr('All files')} (*)"


def prompt_for_text(parent: QWidget, title: str, text: str, max_length: int) -> str:
    """Ask for a line of up to `max_length` characters, starting from `text`; empty if canceled."""
    dialog, line_edit = Dialog(parent, title), QLineEdit(text, maxLength=max_length)
    line_edit.setAccessibleName(title)
    line_edit.selectAll()
    save = create_button(tr("Save"), dialog.accept, kind="primary")
    dialog.set_contents(create_label(title, "heading"), line_edit, actions=[save])
    return line_edit.text().strip() if dialog.exec() else ""


def prompt_for_file(
    parent: QWidget, settings: Settings, name_filters: str, *, save_as: str = ""
) -> Path | None:
    """Ask for a file to open or, if `save_as` suggests a name, for one to write.

    It starts in the last directory used, and returns None if canceled. The user has agreed to
    replace a returned file that exists.
    """
    title = tr("Save") if save_as else tr("Open")
    dialog = QFileDialog(parent, title, settings.get_text("folder", QDir.homePath()), name_filters)
    # Qt's Arabic translation lacks these two labels.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Type of file:"))
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.finished.connect(dialog.deleteLater)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    selected_paths: list[str] = []
    dialog.fileSelected.connect(selected_paths.append)
    if not dialog.exec():
        return None
    path = Path(selected_paths[0])
    settings.setValue("folder", str(path.parent))
    if save_as and not path.suffix:
        # Some native dialogs confirm only the typed name, so the suffix is added and checked here.
        path = path.with_suffix(Path(save_as).suffix)
        question = tr("{name} exists. Replace it?", name=isolate_direction(path.name))
        if path.exists() and not confirm_action(parent, question, tr("Replace it")):
            return None
    return path
