"""The layout of the Studio's forms: rows of labeled fields, which scroll in a low window."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QLayout, QScrollArea, QWidget

from avtts.app.studio.fields import FileField
from avtts.app.widgets.factories import (
    STRETCH,
    create_column,
    create_field,
    create_label,
    create_panel,
    create_row,
)


def create_form_row(*fields: QWidget) -> QWidget:
    """Return `fields` side by side, each below its accessible name."""
    return create_panel(create_row(*((_add_label(field), 1) for field in fields)))


class Form(QScrollArea):
    def set_rows(self, rows: Sequence[QWidget]) -> None:
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(create_panel(create_column(*rows, STRETCH, gap=6)))
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._scroll_to_focus)

    def _scroll_to_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new and self.isAncestorOf(new):
            self.ensureWidgetVisible(new, 0, 0)


def _add_label(field: QWidget) -> QLayout:
    if isinstance(field, FileField):
        return create_column(create_label(field.button.accessibleName(), "hint"), field, gap=0)
    return create_column(field) if isinstance(field, QAbstractButton) else create_field(field)
