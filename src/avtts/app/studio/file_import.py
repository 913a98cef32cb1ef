"""Using the files that the user opens or drops: each by its kind."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from avtts.app.context import AppContext
from avtts.app.editing import edits, importing
from avtts.app.editing.importing import FileKind
from avtts.app.i18n import isolate_direction, tr
from avtts.app.studio.fields import prompt_for_input
from avtts.app.studio.file_commands import FileCommands
from avtts.app.widgets.dialogs import prompt_for_choice, run_modally
from avtts.app.widgets.text_editor import TextEditor
from avtts.errors import AvttsError
from avtts.inputs.file_types import PROJECT_SUFFIXES
from avtts.project.model import Music

OPENABLE_SUFFIXES = [*PROJECT_SUFFIXES, ".pptx", *importing.TEXT_SUFFIXES]


class FileImporter:
    """`parent` owns the dialogs, and `editor` receives the text of a document."""

    def __init__(
        self, parent: QWidget, context: AppContext, commands: FileCommands, editor: TextEditor
    ) -> None:
        self._parent, self._context, self._session = parent, context, context.session
        self._commands, self._editor = commands, editor

    def prompt_to_open(self) -> None:
        if path := prompt_for_input(self._parent, self._context, OPENABLE_SUFFIXES):
            self.import_files([path])

    def prompt_for_media(self) -> None:
        if path := prompt_for_input(self._parent, self._context, importing.MEDIA_SUFFIXES):
            self._add_media([path])

    def import_files(self, paths: Sequence[Path], *, is_pdf_media: bool = False) -> None:
        """Use `paths` in the selected scene. Of each kind but media, only the first is used.

        With `is_pdf_media`, a PDF is slides even if it looks like a document.
        """
        try:
            kinds = run_modally(
                self._parent,
                tr("Getting ready…"),
                lambda: [importing.classify_file(x, is_pdf_media=is_pdf_media) for x in paths],
            )
        except AvttsError as error:
            self._context.report_error(error)
            return
        first_paths = dict(zip(reversed(kinds), reversed(paths), strict=True))
        if path := first_paths.get(FileKind.PROJECT):
            self._commands.open_project(path)
        elif path := first_paths.get(FileKind.PRESENTATION):
            self._commands.open_presentation(path)
        else:
            if path := first_paths.get(FileKind.TEXT):
                self._editor.open_file(path)
            if path := first_paths.get(FileKind.AUDIO):
                self._add_audio(path)
            if FileKind.MEDIA in kinds:
                self._add_media(
                    [x for x, kind in zip(paths, kinds, strict=True) if kind is FileKind.MEDIA]
                )

    def _add_media(self, paths: Sequence[Path]) -> None:
        message = tr("Opening {name}…", name=isolate_direction(paths[0].name))
        try:
            media = run_modally(self._parent, message, partial(importing.list_media, paths))
        except AvttsError as error:
            self._context.report_error(error)
            return
        index = self._session.scene_index
        project = edits.add_media(self._session.project, index, media)
        is_in_new_scene = project.scenes[index].media != media[0]
        self._session.apply_edit(project, index + is_in_new_scene)

    def _add_audio(self, path: Path) -> None:
        question = tr("What is {name}?", name=isolate_direction(path.name))
        actions = [tr("This scene's speech"), tr("The project's music")]
        choice, project = prompt_for_choice(self._parent, question, actions), self._session.project
        if choice == 0:
            self._session.edit_scene(recording=path)
        elif choice == 1:
            self._session.apply_edit(replace(project, music=Music(path)))
