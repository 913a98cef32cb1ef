"""The controls for the text's emotion and strength, and for tagging a selection with another."""

import re
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QMenu

from avtts import AvttsError, Emotion
from avtts.app.context import AppContext
from avtts.app.editing.edits import set_project_option
from avtts.app.i18n import tr, translate_to_arabic
from avtts.app.theme import load_icon
from avtts.app.widgets.display_names import (
    EMOTION_TITLES,
    STYLE_TITLES,
    get_emotion_icon,
    get_emotion_title,
)
from avtts.app.widgets.factories import (
    Slider,
    create_button,
    create_column,
    create_combo,
    create_label,
    create_panel,
    create_row,
    set_combo_options,
)
from avtts.app.widgets.text_editor import TextEditor
from avtts.core.emotions import NEUTRAL, NEUTRAL_NAME, list_emotion_and_style_names
from avtts.runtime.paths import ASSETS, get_data_directory
from avtts.text.markup.ssml import is_ssml

COLUMN_COUNT = 3
#: The buttons that a limited height holds. With speakers, a row goes to the turn button.
MAX_BUTTON_COUNT, MAX_BUTTON_COUNT_WITH_SPEAKERS = 3 * COLUMN_COUNT, 2 * COLUMN_COUNT
#: The files are polled, since editors save by replacing a file, which ends a file watch.
POLL_INTERVAL_MS = 500
_TAG = re.compile(r"\[([^\[\]\n]+)\] ?")


class EmotionPicker(QFrame):
    definitions_changed = Signal()  #: an emotions file has been edited

    def __init__(self, context: AppContext, editor: TextEditor) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self._context, self._session, self._editor = context, context.session, editor
        self._names: list[str] = []
        self._is_height_limited = False
        self._group = QButtonGroup(self)
        self._group.idToggled.connect(self._select_emotion)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._button_panel = create_panel(self._grid)
        self._combo = create_combo(tr("Emotion"), {})
        self._combo.activated.connect(lambda index: self._group.button(index).setChecked(True))
        self._heading = create_label(tr("Emotion"), "heading")
        self._menu = QMenu(self)
        self._tag_button = create_button(tr("Mark selection"), None, icon="tag", key="Ctrl+M")
        self._tag_button.setMenu(self._menu)
        self._tag_button.setEnabled(False)
        editor.copyAvailable.connect(self._tag_button.setEnabled)

        self._strength = Slider(tr("Strength"), 10, 100, 100, step=10)
        self._percent = create_label(kind="hint")
        self._percent.setFixedWidth(38)
        context.settings.bind("studio/strength", self._strength)
        self._show_percent(self._strength.value())
        self._strength.setTracking(False)  # each new value restarts synthesis
        self._strength.sliderMoved.connect(self._show_percent)
        self._strength.valueChanged.connect(self._show_percent)
        self._strength.valueChanged.connect(self._store_emotion)

        heading = create_row((self._heading, 1), (self._combo, 1), self._tag_button)
        strength = create_row(
            create_label(tr("Strength"), "hint"), (self._strength, 1), self._percent
        )
        self.setLayout(create_column(heading, self._button_panel, strength, gap=6, margin=10))

        self._modification_times: list[int] = []
        self._create_emotion_buttons(list(EMOTION_TITLES))
        self._poll_emotion_files()
        poll = QTimer(self, interval=POLL_INTERVAL_MS)
        poll.timeout.connect(self._poll_emotion_files)
        poll.start()
        self._session.observe_changes(self, self._show_emotion)

    @property
    def emotion(self) -> Emotion:
        return self._session.project.options.emotion

    def set_height_limited(self, *, is_limited: bool) -> None:
        """If `is_limited`, a drop-down list replaces buttons that would take too many rows."""
        self._is_height_limited = is_limited
        self._select_controls()

    def tag_selection(self, name: str) -> None:
        """Wrap the selection in tags for the emotion `name`.

        The text after it keeps its emotion.
        """
        text, (start, end) = self._editor.text, self._editor.get_selection()
        if is_ssml(text):
            self._context.show_message(
                tr("This text is SSML, where emotions are written as elements.")
            )
            return
        # A tag separates words, so it must not be inserted inside one.
        while start and not text[start - 1].isspace() and text[start - 1] != "]":
            start -= 1
        while end < len(text) and not text[end - 1].isspace() and not text[end].isspace():
            end += 1
        earlier = (_parse_emotion_tag(tag) for tag in reversed(list(_TAG.finditer(text, 0, end))))
        after = next(filter(None, earlier), self.emotion)
        inside = _TAG.sub(lambda tag: "" if _parse_emotion_tag(tag) else tag[0], text[start:end])
        words = inside.rstrip()
        closing = f" {_format_tag(after)}" if text[end:].strip() else ""
        tagged_text = (
            f"{_format_tag(self._create_emotion(name))} {words}{closing}{inside[len(words) :]}"
        )
        self._editor.replace((start, end), tagged_text)
        self._editor.setFocus()

    def _create_emotion(self, name: str) -> Emotion:
        return NEUTRAL if name == NEUTRAL_NAME else Emotion(((name, self._strength.value() / 100),))

    def _select_emotion(self, _index: int, is_checked: bool) -> None:
        if is_checked:
            self._store_emotion()

    def _store_emotion(self) -> None:
        emotion = self._create_emotion(self._names[self._group.checkedId()])
        if emotion != self.emotion:
            self._session.apply_edit(set_project_option(self._session.project, "emotion", emotion))

    def _show_emotion(self) -> None:
        """Show the project's emotion, or the strongest part of a blend.

        A plain text has no buttons for the speaking styles, unless it uses one.
        """
        name, parts, project = self.emotion.name, self.emotion.parts, self._session.project
        has_styles = bool(project.speakers or project.scenes[1:] or name in STYLE_TITLES)
        for index, button_name in enumerate(self._names):
            self._group.button(index).setVisible(has_styles or button_name not in STYLE_TITLES)
        self._select_controls()
        with QSignalBlocker(self._group), QSignalBlocker(self._strength):
            self._group.button(self._names.index(name) if name in self._names else 0).setChecked(
                True
            )
            self._combo.setCurrentIndex(self._group.checkedId())
            if parts and not self._strength.isSliderDown():
                self._strength.setValue(round(100 * parts[0][1]))
                self._show_percent(self._strength.value())

    def _select_controls(self) -> None:
        button_count = sum(not button.isHidden() for button in self._group.buttons())
        has_speakers = len(self._session.project.speakers) > 1
        limit = MAX_BUTTON_COUNT_WITH_SPEAKERS if has_speakers else MAX_BUTTON_COUNT
        has_list = self._is_height_limited and button_count > limit
        self._combo.setVisible(has_list)
        self._heading.setVisible(not has_list)
        self._button_panel.setVisible(not has_list)

    def _show_percent(self, value: int) -> None:
        self._percent.setText(f"{value}%")

    def _poll_emotion_files(self) -> None:
        modification_times = []
        for directory in (ASSETS, get_data_directory()):
            with suppress(OSError):
                modification_times.append((directory / "emotions.yaml").stat().st_mtime_ns)
        if modification_times == self._modification_times:
            return
        is_edit, self._modification_times = bool(self._modification_times), modification_times
        try:
            self._create_emotion_buttons(list_emotion_and_style_names())
        except AvttsError as error:
            self._context.report_error(error)
            return
        if is_edit:
            self._context.show_message(tr("The emotions have been read again."))
            self._session.notify_change()
            self.definitions_changed.emit()

    def _create_emotion_buttons(self, names: list[str]) -> None:
        if names == self._names:
            return
        self._names = names
        self._group.blockSignals(True)
        self._menu.clear()
        set_combo_options(self._combo, {name: get_emotion_title(name) for name in names})
        for old in self._group.buttons():
            self._group.removeButton(old)
            old.hide()
            old.deleteLater()
        previous = self._tag_button
        for index, name in enumerate(names):
            title, icon_name = get_emotion_title(name), get_emotion_icon(name)
            chip = create_button(title, None, icon=icon_name)
            chip.setCheckable(True)
            chip.setMinimumWidth(60)
            self._group.addButton(chip, index)
            self._grid.addWidget(chip, *divmod(index, COLUMN_COUNT))
            chip.show()  # now, and not at the next turn of the event loop
            self.setTabOrder(previous, chip)
            previous = chip
            self._menu.addAction(load_icon(icon_name), title, partial(self.tag_selection, name))
        self._group.blockSignals(False)


def _parse_emotion_tag(tag: re.Match[str]) -> Emotion | None:
    with suppress(AvttsError):
        return Emotion.parse(tag[1])
    return None


def _format_tag(emotion: Emotion) -> str:
    """Return the tag for `emotion` in Arabic, since Latin letters would reorder the brackets."""
    parts = (
        translate_to_arabic((EMOTION_TITLES | STYLE_TITLES).get(name, name))
        + (f":{strength:g}" if strength < 1 else "")
        for name, strength in emotion.parts or [(NEUTRAL_NAME, 1.0)]
    )
    return f"[{'+'.join(parts)}]"
