"""The form of the settings that all scenes share."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QListWidget

from avtts.app.context import AppContext
from avtts.app.editing.edits import set_reading
from avtts.app.editing.importing import AUDIO_SUFFIXES, IMAGE_SUFFIXES
from avtts.app.i18n import mark_translatable, tr
from avtts.app.project_session import ProjectSession
from avtts.app.studio.fields import (
    Binding,
    create_check_field,
    create_choice_field,
    create_file_field,
    create_lines_field,
    create_number_field,
    prompt_for_color,
)
from avtts.app.studio.form import Form, create_form_row
from avtts.app.studio.options_panel import translate_titles
from avtts.app.studio.scene_form import TRANSITION_TITLES
from avtts.app.widgets.factories import STRETCH, create_button, create_panel, create_row
from avtts.graphics.theme import THEMES
from avtts.project.model import LOUDNESS_TARGETS, Music
from avtts.project.validation import MAX_MUSIC_VOLUME_DB, MIN_MUSIC_VOLUME_DB

SIZE_TITLES = {
    (1280, 720): mark_translatable("Wide"),
    (1920, 1080): mark_translatable("Wide, full HD"),
    (1080, 1080): mark_translatable("Square"),
    (1080, 1920): mark_translatable("Upright, for phones"),
    (640, 360): mark_translatable("Small"),
}
THEME_TITLES = {
    "news": mark_translatable("News"),
    "weather": mark_translatable("Weather"),
    "lecture": mark_translatable("Lecture"),
}
DIRECTION_TITLES = {
    "rtl": mark_translatable("Right to left"),
    "ltr": mark_translatable("Left to right"),
}
LOUDNESS_TITLES = {
    LOUDNESS_TARGETS["online"]: mark_translatable("For the web"),
    LOUDNESS_TARGETS["broadcast"]: mark_translatable("For broadcast"),
    None: mark_translatable("Unchanged"),
}


def create_size_field(session: ProjectSession) -> QComboBox:
    titles = {size: f"{tr(title)} · {size[0]}x{size[1]}" for size, title in SIZE_TITLES.items()}
    return create_choice_field(tr("Size"), Binding.to_option(session, "size"), titles)


def create_captions_field(session: ProjectSession) -> QCheckBox:
    binding = Binding.to_option(session, "captions")
    return create_check_field(tr("Show captions in the picture"), binding)


class ProjectForm(Form):
    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._session = session = context.session
        bind = partial(Binding.to_project, session)
        themes = {THEMES[name]: tr(title) for name, title in THEME_TITLES.items()}

        def prompt_for_theme(name: str) -> object:
            color = prompt_for_color(self)
            return color and replace(session.project.theme, **{name: color})  # type: ignore[arg-type]

        theme_prompts = {
            tr("Another main color…"): partial(prompt_for_theme, "primary"),
            tr("Another accent color…"): partial(prompt_for_theme, "accent"),
        }
        theme = create_choice_field(
            tr("Theme"), bind("theme"), themes, theme_prompts, lambda _: tr("Custom")
        )
        music_path = bind("music").convert(
            lambda music: music and music.path,
            lambda music, path: path and replace(music or Music(path), path=path),
        )
        volume = bind("music").convert(
            lambda music: music.volume_db if music else 0,
            lambda music, volume_db: music and replace(music, volume_db=volume_db),
        )
        self._volume_field = create_number_field(
            tr("Music volume, in dB"), volume, MIN_MUSIC_VOLUME_DB, MAX_MUSIC_VOLUME_DB
        )
        self._readings = QListWidget()
        self._readings.setAccessibleName(tr("Corrected words"))
        self._readings.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        self._readings.setFixedHeight(104)
        remove_button = create_button(
            tr("Remove the correction"), self._remove_reading, icon="remove"
        )
        self._lexicon_rows = [
            create_form_row(self._readings),
            create_panel(create_row(remove_button, STRETCH)),
        ]
        self._shown_lexicon: object = None
        self.set_rows(
            [
                create_form_row(create_size_field(session)),
                create_form_row(create_captions_field(session)),
                create_form_row(
                    theme,
                    create_choice_field(
                        tr("Transition"), bind("transition"), translate_titles(TRANSITION_TITLES)
                    ),
                ),
                create_form_row(
                    create_file_field(tr("Logo"), bind("logo"), context, IMAGE_SUFFIXES)
                ),
                create_form_row(create_lines_field(tr("Ticker"), bind("ticker"))),
                create_form_row(
                    create_file_field(tr("Music"), music_path, context, AUDIO_SUFFIXES)
                ),
                create_form_row(
                    self._volume_field,
                    create_choice_field(
                        tr("Loudness"), bind("loudness"), translate_titles(LOUDNESS_TITLES)
                    ),
                ),
                create_form_row(
                    create_choice_field(
                        tr("Direction"), bind("direction"), translate_titles(DIRECTION_TITLES)
                    )
                ),
                *self._lexicon_rows,
            ]
        )
        session.observe_changes(self, self._show_project)

    def _show_project(self) -> None:
        project = self._session.project
        self._volume_field.setEnabled(project.music is not None)
        if project.lexicon != self._shown_lexicon:
            self._shown_lexicon = project.lexicon
            self._readings.clear()
            self._readings.addItems([f"{word} = {text}" for word, text in project.lexicon.items()])
            self._readings.setCurrentRow(0)
            for row in self._lexicon_rows:
                row.setVisible(bool(project.lexicon))

    def _remove_reading(self) -> None:
        word = list(self._session.project.lexicon)[self._readings.currentRow()]
        self._session.apply_edit(set_reading(self._session.project, word, None))
