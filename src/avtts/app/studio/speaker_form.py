"""The list of the project's speakers, and the form of the selected one."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from avtts import AvttsError, Emotion
from avtts.app.context import AppContext
from avtts.app.editing.edits import set_option
from avtts.app.editing.speaker_edits import (
    add_speaker,
    get_option,
    remove_speaker,
    rename_speaker,
    set_speaker,
)
from avtts.app.i18n import tr
from avtts.app.studio.fields import (
    Binding,
    create_choice_field,
    create_line_edit,
    create_text_field,
)
from avtts.app.studio.form import Form, create_form_row
from avtts.app.studio.options_panel import (
    HEADS,
    create_head_field,
    create_rate_field,
    create_voice_field,
)
from avtts.app.widgets.display_names import EMOTION_TITLES, STYLE_TITLES
from avtts.app.widgets.factories import (
    STRETCH,
    create_button,
    create_column,
    create_label,
    create_panel,
    create_row,
)
from avtts.core.emotions import NEUTRAL, NEUTRAL_NAME
from avtts.project.model import SpeakerConfig


class SpeakerForm(Form):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._names: list[str] = []
        self.speakers = QListWidget()
        self.speakers.setAccessibleName(tr("Speakers"))
        self.speakers.setProperty("kind", "names")
        self.speakers.setFixedHeight(148)
        self._name_field = create_line_edit(tr("Name"))
        self._name_field.editingFinished.connect(self._rename_speaker)
        # Connected before the fields, which read the selection that it updates.
        self._session.observe_changes(self, self._show_names)

        speaker = Binding(
            self._session,
            lambda: self._session.project.speakers.get(self._selected_name, SpeakerConfig()),
            lambda value: set_speaker(self._session.project, self._selected_name, value),
        )
        title = speaker.convert(lambda item: item.title, lambda item, x: replace(item, title=x))
        emotions = {
            NEUTRAL if name == NEUTRAL_NAME else Emotion(((name, 1.0),)): tr(text)
            for name, text in (EMOTION_TITLES | STYLE_TITLES).items()
        }
        rows = [
            create_form_row(
                self._name_field, create_text_field(tr("Job title, shown on screen"), title)
            ),
            create_form_row(
                create_head_field(self, context, self._bind_option(speaker, "head")),
                create_voice_field(self, context, self._bind_option(speaker, "voice")),
            ),
            create_form_row(
                create_choice_field(tr("Emotion"), self._bind_option(speaker, "emotion"), emotions),
                create_rate_field(tr("Speaker's rate"), self._bind_option(speaker, "rate")),
            ),
        ]
        details = create_panel(create_column(*rows, gap=6))
        add_button = create_button(tr("Add a speaker"), self.add_speaker, icon="add")
        remove_button = create_button(
            tr("Delete the speaker"), self._remove_speaker, icon="remove", kind="icon"
        )
        hint = tr("Speakers take turns. In the text, start a line with a name and a colon.")
        self._selection_widgets = (self.speakers, remove_button, details)
        self.set_rows(
            [
                create_label(hint, "hint", wrap=True),
                self.speakers,
                create_panel(create_row(add_button, STRETCH, remove_button)),
                details,
            ]
        )
        self.speakers.currentRowChanged.connect(lambda: self._session.notify_change())
        self._session.observe_changes(self, self._update_visibility)

    @property
    def _selected_name(self) -> str:
        return self._names[self.speakers.currentRow()] if self._names else ""

    def add_speaker(self) -> None:
        """Add a speaker, and focus its name."""
        self._session.apply_edit(add_speaker(self._session.project, HEADS))
        self.speakers.setCurrentRow(self.speakers.count() - 1)
        self._name_field.setFocus()
        self._name_field.selectAll()

    def _bind_option(self, speaker: Binding, name: str) -> Binding:
        return speaker.convert(
            lambda item: get_option(self._session.project, item, name),
            lambda item, value: replace(item, options=set_option(item.options, name, value)),
        )

    def _show_names(self) -> None:
        if (names := list(self._session.project.speakers)) != self._names:
            row = min(max(self.speakers.currentRow(), 0), len(names) - 1)
            self._names = names
            with QSignalBlocker(self.speakers):
                self.speakers.clear()
                for name in names:
                    QListWidgetItem(name, self.speakers).setSizeHint(QSize(0, 34))
                self.speakers.setCurrentRow(row)
        if not (self._name_field.hasFocus() and self._name_field.isModified()):
            self._name_field.setText(self._selected_name)

    def _update_visibility(self) -> None:
        for widget in self._selection_widgets:
            widget.setVisible(bool(self._names))

    def _rename_speaker(self) -> None:
        name, new_name = self._selected_name, self._name_field.text().strip()
        self._name_field.setText(name)
        if self._names and new_name != name:
            try:
                self._session.apply_edit(rename_speaker(self._session.project, name, new_name))
            except AvttsError as error:
                self._context.report_error(error)

    def _remove_speaker(self) -> None:
        self._session.apply_edit(remove_speaker(self._session.project, self._selected_name))
