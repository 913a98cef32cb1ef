"""The form of the selected scene: everything but its text."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox

from avtts.app.context import AppContext
from avtts.app.editing.importing import AUDIO_SUFFIXES
from avtts.app.i18n import mark_translatable, tr
from avtts.app.studio.fields import (
    Binding,
    FileField,
    create_check_field,
    create_choice_field,
    create_file_field,
    create_lines_field,
    create_number_field,
    create_text_field,
)
from avtts.app.studio.form import Form, create_form_row
from avtts.app.studio.options_panel import create_background_field, translate_titles
from avtts.project.validation import MAX_DURATION_SECONDS

LAYOUT_TITLES = {
    None: mark_translatable("Auto"),
    "full": mark_translatable("Presenter alone"),
    "two-shot": mark_translatable("Two presenters"),
    "side": mark_translatable("Beside the media"),
    "corner": mark_translatable("In a corner"),
    "voice-over": mark_translatable("Voice-over"),
}
TRANSITION_TITLES = {"cut": mark_translatable("Cut"), "fade": mark_translatable("Cross-fade")}
FIT_TITLES = {
    "contain": mark_translatable("Show it whole"),
    "cover": mark_translatable("Fill and crop"),
}
MAX_PAGE_NUMBER = 9999


class SceneForm(Form):
    """`choose_media` asks for the scene's media."""

    def __init__(self, context: AppContext, choose_media: Callable[[], object]) -> None:
        super().__init__()
        self._session = session = context.session
        bind = partial(Binding.to_scene, session)
        inherited = {None: tr("As the project")}
        layout = create_choice_field(tr("Layout"), bind("layout"), self._list_layouts)
        transition = create_choice_field(
            tr("Transition"), bind("transition"), inherited | translate_titles(TRANSITION_TITLES)
        )
        media_path = bind("media").convert(lambda media: media and media.path, lambda *_: None)
        page = bind("media").convert(
            lambda media: (media and media.page) or 1,
            lambda media, number: media and replace(media, page=round(number)),
        )
        self._page_field = create_number_field(tr("Page or slide"), page, 1, MAX_PAGE_NUMBER)
        fit = create_choice_field(tr("Fit"), bind("fit"), translate_titles(FIT_TITLES))
        self._media_row = create_form_row(fit, self._page_field)
        self._speakers_row = create_form_row(
            self._create_speaker_field(tr("First speaker"), 0),
            self._create_speaker_field(tr("Second speaker"), 1),
        )
        seconds = bind("duration").convert(lambda value: value or 0, lambda _, value: value or None)
        duration = create_number_field(
            tr("Minimum seconds"), seconds, 0, MAX_DURATION_SECONDS, decimals=1
        )
        duration.setSpecialValueText(tr("Auto"))
        background = create_background_field(
            self, context, bind("background"), tr("Scene background"), inherited[None]
        )
        has_ticker = bind("ticker").convert(
            lambda items: items != (), lambda _, is_shown: None if is_shown else ()
        )
        self._ticker_row = create_form_row(create_check_field(tr("Show the ticker"), has_ticker))
        recording = create_file_field(tr("Recording"), bind("recording"), context, AUDIO_SUFFIXES)
        self.set_rows(
            [
                create_form_row(layout, transition),
                create_form_row(FileField(tr("Picture, video or PDF"), media_path, choose_media)),
                self._media_row,
                create_form_row(create_text_field(tr("Headline"), bind("headline"))),
                create_form_row(
                    create_text_field(tr("Title"), bind("title")),
                    create_text_field(tr("Subtitle"), bind("subtitle")),
                ),
                create_form_row(create_lines_field(tr("Bullet points"), bind("bullets"))),
                self._speakers_row,
                create_form_row(recording),
                create_form_row(duration, background),
                create_form_row(create_text_field(tr("Chapter"), bind("chapter"))),
                self._ticker_row,
            ]
        )
        session.observe_changes(self, self._update_visibility)

    def _list_layouts(self) -> dict[str | None, str]:
        has_pair = len(self._session.project.speakers) > 1
        return {x: tr(title) for x, title in LAYOUT_TITLES.items() if has_pair or x != "two-shot"}

    def _create_speaker_field(self, name: str, index: int) -> QComboBox:
        """Return a selector of the scene's speaker at `index`, which is 0 or 1."""

        def replace_name(names: tuple[str, ...], new_name: str | None) -> tuple[str, ...]:
            if new_name is None:
                return names[:index]
            others = [
                item for item in (*names, *self._session.project.speakers) if item != new_name
            ]
            return tuple(dict.fromkeys((*others[:index], new_name, *names[index + 1 :])))

        binding = Binding.to_scene(self._session, "speakers").convert(
            lambda names: names[index] if len(names) > index else None, replace_name
        )
        return create_choice_field(
            name,
            binding,
            lambda: {None: tr("Auto")} | {x: x for x in self._session.project.speakers},
        )

    def _update_visibility(self) -> None:
        project, scene = self._session.project, self._session.document.scene
        self._media_row.setVisible(scene.media is not None)
        self._page_field.setEnabled(
            bool(scene.media and scene.media.path.suffix.lower() in (".pdf", ".pptx"))
        )
        self._speakers_row.setVisible(len(project.speakers) > 1)
        self._ticker_row.setVisible(bool(project.ticker or scene.ticker))
