"""New, Open, Save and Save As, with the questions that keep them from losing work."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from avtts.app.context import AppContext
from avtts.app.editing import project_file
from avtts.app.editing.document import Document
from avtts.app.editing.importing import load_lecture
from avtts.app.editing.media_collection import MEDIA_DIRECTORY_NAME
from avtts.app.editing.templates import load_template
from avtts.app.i18n import isolate_direction, tr, translate_error
from avtts.app.widgets.dialogs import (
    confirm_action,
    format_name_filter,
    prompt_for_choice,
    prompt_for_file,
    run_modally,
)
from avtts.errors import AvttsError, UnavailableError
from avtts.inputs.file_types import PROJECT_SUFFIXES

MAX_RECENT_COUNT = 8
_RECENT_KEY = "studio/recent"


class FileCommands:
    """`parent` owns the dialogs. Each command reports its own errors."""

    def __init__(self, parent: QWidget, context: AppContext) -> None:
        self._parent, self._context, self._session = parent, context, context.session

    def list_recent_paths(self) -> list[Path]:
        """Return the projects that were opened or saved, the latest first."""
        with suppress(ValueError, TypeError):
            return list(map(Path, json.loads(self._context.settings.get_text(_RECENT_KEY))))
        return []

    def create_project(self, template_name: str | None = None) -> None:
        """Start from the template `template_name`, or from an empty project."""
        if self._confirm_discard():
            project = (
                load_template(template_name)
                if template_name
                else self._session.create_blank_project()
            )
            self._session.set_document(Document(project))

    def open_project(self, path: Path) -> None:
        if self._confirm_discard():
            self._load_document(path, partial(project_file.open_document, path))

    def open_presentation(self, path: Path) -> None:
        """Start an untitled lecture with a scene for each slide of the presentation `path`."""

        def create_document(slides: Path | None) -> Document:
            return Document(load_lecture(path, slides))

        def handle_error(error: AvttsError) -> None:
            if not isinstance(error, UnavailableError):
                self._context.report_error(error)
            elif (
                prompt_for_choice(self._parent, translate_error(error), [tr("Choose its PDF…")])
                == 0
            ):
                name_filter = format_name_filter("PDF", [".pdf"])
                if slides := prompt_for_file(self._parent, self._context.settings, name_filter):
                    self._load_document(path, partial(create_document, slides))

        if self._confirm_discard():
            self._load_document(path, partial(create_document, None), handle_error)

    def save_project(self) -> bool:
        """Save to the project's file, or ask for one. Return whether it was saved."""
        if (file := self._session.document.file) is None:
            return self.save_project_as()
        if project_file.has_changed_on_disk(file):
            question = tr(
                "Another program has changed {name}. Replacing it loses those changes.",
                name=isolate_direction(file.path.name),
            )
            choice = prompt_for_choice(self._parent, question, [tr("Replace it"), tr("Save as…")])
            if choice != 0:
                return choice == 1 and self.save_project_as()
        return self._write_project(file.path)

    def save_project_as(self) -> bool:
        """Ask for a file and save to it. Return whether it was saved."""
        file = self._session.document.file
        path = prompt_for_file(
            self._parent,
            self._context.settings,
            format_name_filter(tr("Projects"), PROJECT_SUFFIXES),
            save_as=str(file.path) if file else "project.yaml",
        )
        if path and path.suffix.lower() not in PROJECT_SUFFIXES:
            path = path.with_name(path.name + PROJECT_SUFFIXES[0])
            question = tr("{name} exists. Replace it?", name=isolate_direction(path.name))
            if path.exists() and not confirm_action(self._parent, question, tr("Replace it")):
                return False
        return path is not None and self._write_project(path)

    def _confirm_discard(self) -> bool:
        """Return whether the open project may be closed, asking if it has unsaved changes."""
        self._commit_pending_input()
        if not self._session.document.is_modified:
            return True
        question = tr("This project has unsaved changes. Save them first?")
        choice = prompt_for_choice(self._parent, question, [tr("Discard them"), tr("Save")])
        return choice == 0 or (choice == 1 and self.save_project())

    def _commit_pending_input(self) -> None:
        """Make the focused field apply its value, if it does so only when it loses the focus."""
        if widget := QApplication.focusWidget():
            widget.clearFocus()
            widget.setFocus()

    def _load_document(
        self,
        path: Path,
        read_document: Callable[[], Document],
        on_error: Callable[[AvttsError], object] | None = None,
    ) -> None:
        message = tr("Opening {name}…", name=isolate_direction(path.name))
        try:
            document = run_modally(self._parent, message, read_document)
        except AvttsError as error:
            (on_error or self._context.report_error)(error)
            return
        self._session.set_document(document)
        if document.file:
            self._add_recent_path(path)

    def _write_project(self, path: Path) -> bool:
        self._commit_pending_input()
        project, name = self._session.project, isolate_direction(path.name)
        save = partial(project_file.save_project, project, path)
        try:
            result = run_modally(self._parent, tr("Saving {name}…", name=name), save)
        except AvttsError as error:
            self._context.report_error(error)
            return False
        self._session.document.mark_saved(result.project, result.file)
        self._session.notify_change()
        self._add_recent_path(path)
        messages = []
        if result.project != project:
            directory = isolate_direction(path.parent / MEDIA_DIRECTORY_NAME)
            messages.append(tr("Saved, with a copy of its media in {path}", path=directory))
        if result.backup_path:
            messages.append(
                tr(
                    "Saving removes comments, so the previous file is kept as {name}",
                    name=isolate_direction(result.backup_path.name),
                )
            )
        if messages:
            self._context.show_message("\n".join(messages))
        return True

    def _add_recent_path(self, path: Path) -> None:
        paths = list(dict.fromkeys([path, *self.list_recent_paths()]))[:MAX_RECENT_COUNT]
        self._context.settings.setValue(_RECENT_KEY, json.dumps(list(map(str, paths))))
