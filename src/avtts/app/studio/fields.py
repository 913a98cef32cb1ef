"""Controls that show one value of the open project, and edit it as an undoable step."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextOption
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from avtts.app.context import AppContext
from avtts.app.editing.edits import replace_scene, set_project_option
from avtts.app.editing.missing_files import is_missing
from avtts.app.i18n import isolate_direction, tr
from avtts.app.project_session import ProjectSession
from avtts.app.theme import load_icon
from avtts.app.widgets.dialogs import format_name_filter, prompt_for_file
from avtts.app.widgets.factories import (
    create_button,
    create_check_box,
    create_combo,
    create_row,
    set_combo_options,
)
from avtts.project.model import Project

_FILE_NAME_PIXELS = 190


@dataclass(frozen=True, eq=False)
class Binding:
    """One value of the project of `session`, with the edit that replaces it."""

    session: ProjectSession
    get_value: Callable[[], Any]
    create_edit: Callable[[Any], Project]

    @classmethod
    def to_project(cls, session: ProjectSession, name: str) -> Self:
        return cls(
            session,
            lambda: getattr(session.project, name),
            lambda value: replace(session.project, **{name: value}),
        )

    @classmethod
    def to_option(cls, session: ProjectSession, name: str) -> Self:
        return cls(
            session,
            lambda: getattr(session.project.options, name),
            lambda value: set_project_option(session.project, name, value),
        )

    @classmethod
    def to_scene(cls, session: ProjectSession, name: str) -> Self:
        """Bind the field `name` of whichever scene is selected."""
        return cls(
            session,
            lambda: getattr(session.document.scene, name),
            lambda value: replace_scene(session.project, session.scene_index, **{name: value}),
        )

    def convert(self, read: Callable[[Any], Any], write: Callable[[Any, Any], Any]) -> Self:
        """Bind `read(value)` instead. `write` takes the old value and the new result of `read`."""
        return type(self)(
            self.session,
            lambda: read(self.get_value()),
            lambda value: self.create_edit(write(self.get_value(), value)),
        )

    def set_value(self, value: object, *, is_typing: bool = False) -> None:
        if value != self.get_value():
            self.session.apply_edit(self.create_edit(value), None, self if is_typing else None)


class FieldEventFilter(QObject):
    """Leaves the undo keys to the project's history, and the wheel to a scrolling form."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field.installEventFilter(self)

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        is_undo_key = isinstance(event, QKeyEvent) and any(map(event.matches, keys))
        is_scrolling = event.type() == QEvent.Type.Wheel and isinstance(
            field, QComboBox | QAbstractSpinBox
        )
        if is_undo_key or is_scrolling:
            event.ignore()
        return is_undo_key or is_scrolling


def create_line_edit(name: str) -> QLineEdit:
    field = QLineEdit()
    field.setAccessibleName(name)
    field.setProperty("kind", "field")
    field.setAcceptDrops(False)  # a dropped file goes to the page, rather than as its URL
    FieldEventFilter(field)
    return field


def create_text_field(name: str, binding: Binding) -> QLineEdit:
    field = create_line_edit(name)

    def show_value() -> None:
        if field.text().strip() != (text := binding.get_value()):
            field.setText(text)

    field.textEdited.connect(lambda text: binding.set_value(text.strip(), is_typing=True))
    binding.session.observe_changes(field, show_value)
    return field


def create_lines_field(name: str, binding: Binding) -> QPlainTextEdit:
    """Return an editor of a tuple of strings, one on each line."""
    field = QPlainTextEdit(tabChangesFocus=True, undoRedoEnabled=False)
    field.setAccessibleName(name)
    field.setPlaceholderText(tr("One on each line"))
    field.setProperty("kind", "lines")
    field.setAcceptDrops(False)
    field.viewport().setAcceptDrops(False)
    field.setFixedHeight(104)
    option = QTextOption(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft)
    field.document().setDefaultTextOption(option)
    FieldEventFilter(field)

    def get_lines() -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, field.toPlainText().splitlines())))

    def show_value() -> None:
        if get_lines() != (lines := binding.get_value()):
            with QSignalBlocker(field):
                field.setPlainText("\n".join(lines))

    binding.session.observe_changes(field, show_value)
    field.textChanged.connect(lambda: binding.set_value(get_lines(), is_typing=True))
    return field


def create_number_field(
    name: str, binding: Binding, minimum: float, maximum: float, *, decimals: int = 0
) -> QDoubleSpinBox:
    field = QDoubleSpinBox(decimals=decimals, minimum=minimum, maximum=maximum)
    field.setAccessibleName(name)
    field.setAlignment(Qt.AlignmentFlag.AlignCenter)
    field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    FieldEventFilter(field)

    def show_value() -> None:
        if field.value() != (value := binding.get_value()):
            with QSignalBlocker(field):
                field.setValue(value)

    binding.session.observe_changes(field, show_value)
    field.valueChanged.connect(lambda value: binding.set_value(value, is_typing=True))
    return field


def create_check_field(name: str, binding: Binding) -> QCheckBox:
    field = create_check_box(name)
    field.clicked.connect(lambda: binding.set_value(field.isChecked()))
    binding.session.observe_changes(field, lambda: field.setChecked(binding.get_value()))
    return field


def format_value(value: object) -> str:
    """Return the text of a value that is not among a field's presets."""
    if isinstance(value, Path):
        return value.name
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    return isolate_direction(f"{value:g}") if isinstance(value, float) else str(value)


def create_choice_field(
    name: str,
    binding: Binding,
    presets: Mapping[Any, str] | Callable[[], Mapping[Any, str]],
    prompts: Mapping[str, Callable[[], object]] = {},
    format_custom: Callable[[Any], str] = format_value,
) -> QComboBox:
    """Return a combo box.

    Args:
        name: Its accessible name.
        binding: The value.
        presets: The text of each value, or a function that returns them after each change.
        prompts: By the text of its item, a function that asks for a value or returns None.
        format_custom: Returns the text of the bound value if that is not a preset.
    """
    field = create_combo(name, {})
    FieldEventFilter(field)
    items: list[tuple[object, str]] = []

    def show_value() -> None:
        value = binding.get_value()
        new_items = list((presets() if callable(presets) else presets).items())
        if value not in (item[0] for item in new_items):
            new_items.append((value, format_custom(value)))
        if new_items != items:
            items[:] = new_items
            set_combo_options(field, dict(enumerate([*(text for _, text in items), *prompts])))
        field.setCurrentIndex([item[0] for item in items].index(value))

    def select_item(index: int) -> None:
        if index < len(items):
            binding.set_value(items[index][0])
        elif value := list(prompts.values())[index - len(items)]():
            binding.set_value(value)
        show_value()

    field.activated.connect(select_item)
    binding.session.observe_changes(field, show_value)
    return field


def prompt_for_color(parent: QWidget) -> str | None:
    color = QColorDialog.getColor(parent=parent, title=tr("A colour…"))
    return color.name() if color.isValid() else None


def prompt_for_input(parent: QWidget, context: AppContext, suffixes: Sequence[str]) -> Path | None:
    return prompt_for_file(parent, context.settings, format_name_filter(tr("Files"), suffixes))


class FileField(QWidget):
    """A button that shows the name of a file and calls `on_choose`, and one that removes the file.

    `binding` is the path, or None.
    """

    def __init__(self, name: str, binding: Binding, on_choose: Callable[[], object]) -> None:
        super().__init__()
        self._binding = binding
        self.button = create_button(name, on_choose, kind="file")
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._remove_button = create_button(
            tr("Remove: {name}", name=name), self._remove_file, icon="close", kind="icon"
        )
        self.setLayout(create_row((self.button, 1), self._remove_button, gap=4))
        self._shown_state: object = None
        binding.session.observe_changes(self, self._show_value)

    def _remove_file(self) -> None:
        self.button.setFocus()
        self._binding.set_value(None)

    def _show_value(self) -> None:
        path = self._binding.get_value()
        if (state := (path, is_missing(path))) == self._shown_state:
            return
        self._shown_state, text = state, tr("Choose…")
        if path:
            mode = Qt.TextElideMode.ElideMiddle
            text = isolate_direction(
                self.fontMetrics().elidedText(path.name, mode, _FILE_NAME_PIXELS)
            )
            text = tr("Missing: {name}", name=text) if state[1] else text
        self.button.setText(" " + text.replace("&", "&&"))
        self.button.setAccessibleDescription(text)
        self.button.setIcon(load_icon("warning", "focus") if state[1] else load_icon("open"))
        self._remove_button.setVisible(path is not None)


def create_file_field(
    name: str, binding: Binding, context: AppContext, suffixes: Sequence[str]
) -> FileField:
    """Return a `FileField` that asks for a file with one of `suffixes`."""

    def choose_file() -> None:
        if path := prompt_for_input(field, context, suffixes):
            binding.set_value(path)

    field = FileField(name, binding, choose_file)
    return field
