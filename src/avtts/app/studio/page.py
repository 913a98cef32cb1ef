"""The Studio page: the scenes, the selected scene's editors, and the preview."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from avtts.app.context import AppContext
from avtts.app.editing.error_messages import get_scene_index, reword_error
from avtts.app.editing.missing_files import list_missing_files
from avtts.app.i18n import isolate_direction, tr
from avtts.app.pages import Page
from avtts.app.studio.emotion_picker import EmotionPicker
from avtts.app.studio.export_dialog import ExportDialog
from avtts.app.studio.file_commands import FileCommands
from avtts.app.studio.file_import import FileImporter
from avtts.app.studio.missing_file_bar import MissingFileBar
from avtts.app.studio.options_panel import OptionsPanel
from avtts.app.studio.project_form import ProjectForm
from avtts.app.studio.project_playback import ProjectTransportBar
from avtts.app.studio.project_preview import ProjectPreview
from avtts.app.studio.prosody_timeline import ProsodyTimeline
from avtts.app.studio.scene_editor import SceneEditor
from avtts.app.studio.scene_form import SceneForm
from avtts.app.studio.scene_list import SceneList
from avtts.app.studio.script_panel import ScriptPanel
from avtts.app.studio.speaker_form import SpeakerForm
from avtts.app.studio.toolbar import Toolbar
from avtts.app.studio.word_list import WordList
from avtts.app.widgets.dialogs import run_modally
from avtts.app.widgets.factories import create_column, create_panel, create_row
from avtts.project.silent_scenes import convert_pauses_to_durations
from avtts.project.validation import ProjectError, validate_project

MIN_EDITOR_WIDTH, MAX_EDITOR_WIDTH = 340, 560
SPEAKERS_TAB_INDEX = 2


class _LazyTab(QWidget):
    """Creates its form when it is first shown, which keeps the start-up short."""

    def __init__(self, tabs: QTabWidget, create_form: Callable[[], QWidget]) -> None:
        super().__init__()
        self._tabs, self._create_form = tabs, create_form
        # Qt does not activate a layout that is set on a widget while it is being shown.
        self._layout = create_column()
        self.setLayout(self._layout)

    def showEvent(self, _event: QShowEvent) -> None:
        if not self._layout.count():
            self._layout.addWidget(form := self._create_form())
            form.show()
            self._layout.activate()
            # New widgets join the end of the window's tab order, rather than that of the tab bar.
            controls: list[QWidget] = [self._tabs.tabBar()]
            widget = form.nextInFocusChain()
            while widget and widget is not form:
                if form.isAncestorOf(widget) and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                    controls.append(widget)
                widget = widget.nextInFocusChain()
            for previous, control in pairwise(controls):
                self.setTabOrder(previous, control)


class StudioPage(Page):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.setAcceptDrops(True)
        self.session = context.session
        self.editor = SceneEditor(context)
        self.emotion_picker = EmotionPicker(context, self.editor)
        self.transport_bar = ProjectTransportBar(context, self.editor)
        self.controller = self.transport_bar.controller
        self.word_list = WordList(context, self.editor, self.transport_bar)
        self.viewport = ProjectPreview(context, self.transport_bar)
        self.scene_list = SceneList(context, self.controller)
        self.commands = FileCommands(self, context)
        self._importer = FileImporter(self, context, self.commands, self.editor)
        actions = {
            "open": self._importer.prompt_to_open,
            "add_scene": self.scene_list.add_scene,
            "add_media": self._importer.prompt_for_media,
            "add_speaker": self._add_speaker,
            "export": self._open_export_dialog,
        }
        self.toolbar = Toolbar(context, self.commands, actions)
        self.tabs = self._create_tabs()
        missing_file_bar = MissingFileBar(context)
        preview = create_column(
            missing_file_bar,
            (self.viewport, 1),
            ProsodyTimeline(self.controller),
            self.transport_bar,
            OptionsPanel(context),
        )
        columns = create_row(self.scene_list, (self.tabs, 2), (create_panel(preview), 3), gap=12)
        self.setLayout(create_column(self.toolbar, (columns, 1), gap=10))
        for key, offset in (("Ctrl+PgUp", -1), ("Ctrl+PgDown", 1)):
            QShortcut(QKeySequence(key), self, partial(self._step_scene, offset))
        self.emotion_picker.definitions_changed.connect(self.transport_bar.reload_text)
        self.scene_list.scene_added.connect(self.activate_page)
        self.scene_list.show_project()
        missing_file_bar.show_missing_file()
        self.transport_bar.reload_text()

    def activate_page(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.editor.setFocus(Qt.FocusReason.OtherFocusReason)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:  # another program may have changed a file
            self.session.notify_change()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        """Use the dropped files in the scene under the pointer, or else in the selected one."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        position, view = event.position().toPoint(), self.scene_list.view
        target = self.childAt(position)
        index = view.indexAt(view.viewport().mapFrom(self, position))
        if target is view.viewport() and index.isValid():
            self.session.select_scene(index.row())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        is_pdf_media = target is not self.editor.viewport()
        # The source application waits until this returns, and importing may open a dialog.
        QTimer.singleShot(
            0, self, partial(self._importer.import_files, paths, is_pdf_media=is_pdf_media)
        )

    def _create_tabs(self) -> QTabWidget:
        tabs = QTabWidget(usesScrollButtons=False, documentMode=True)
        tabs.tabBar().setAccessibleName(tr("Editors"))
        tabs.tabBar().setExpanding(True)
        tabs.tabBar().setDrawBase(False)
        tabs.setMinimumWidth(MIN_EDITOR_WIDTH)
        tabs.setMaximumWidth(MAX_EDITOR_WIDTH)
        script = ScriptPanel(self.session, self.editor, self.word_list, self.emotion_picker)
        tabs.addTab(script, tr("Script"))
        form_factories: dict[str, Callable[[], QWidget]] = {
            tr("Scene"): partial(SceneForm, self.context, self._importer.prompt_for_media),
            tr("Speakers"): partial(SpeakerForm, self.context),
            tr("Project"): partial(ProjectForm, self.context),
        }
        for title, create_form in form_factories.items():
            tabs.addTab(_LazyTab(tabs, create_form), title)
        return tabs

    def _step_scene(self, offset: int) -> None:
        self.session.select_scene(self.session.scene_index + offset)

    def _add_speaker(self) -> None:
        self.tabs.setCurrentIndex(SPEAKERS_TAB_INDEX)
        (form,) = self.tabs.findChildren(SpeakerForm)
        form.add_speaker()

    def _open_export_dialog(self) -> None:
        project = self.session.project
        if self.context.exporter.path:
            self.context.show_message(tr("Wait for this export to end, or cancel it."))
        elif not any(scene.has_content for scene in project.scenes):
            self.context.show_message(tr("Type or paste some Arabic text first."))
        elif paths := list_missing_files(project):
            name = isolate_direction(paths[0].name)
            self.context.report_error(tr("Locate or remove {name} before exporting.", name=name))
        elif self._validate_project():
            ExportDialog(self, self.context).open()

    def _validate_project(self) -> bool:
        """Return whether the project is valid, or else report the mistake and select its scene."""
        validate = partial(validate_project, convert_pauses_to_durations(self.session.project))
        try:
            run_modally(self, tr("Getting ready…"), validate)
        except ProjectError as error:
            if (index := get_scene_index(error)) is not None:
                self.session.select_scene(index)
            self.context.report_error(reword_error(error, self.session.project))
            return False
        return True
