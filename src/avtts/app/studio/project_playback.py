"""The transport bar that plays the project from the selected scene."""

from collections.abc import Iterator

from avtts import Utterance
from avtts.app.context import AppContext
from avtts.app.editing import stills
from avtts.app.editing.preview_clip import create_preview_clip
from avtts.app.preview.playback_position import PlaybackPosition
from avtts.app.preview.transport_bar import TransportBar
from avtts.app.widgets.text_editor import TextEditor
from avtts.project.model import Project


class ProjectTransportBar(TransportBar):
    """The selection follows the playback, and returns to its first scene on Stop or at the end."""

    def __init__(self, context: AppContext, editor: TextEditor) -> None:
        super().__init__(context, editor, "studio")
        self._session = session = context.session
        self.loaded_project = session.project  #: the one that the controller's utterances are of
        self._first_index = session.scene_index
        self._seen = (session.project, session.scene_index)
        session.changed.connect(self._handle_change)
        session.settled.connect(self.load_if_stale)
        self.controller.finished.connect(self._stop_playback)

    def _has_content(self) -> bool:
        return any(
            scene.has_content for scene in self._session.project.scenes[self._session.scene_index :]
        )

    def _synthesize(self) -> Iterator[Utterance]:
        self.loaded_project = stills.create_playable_project(self._session.project)
        self._first_index = self._session.scene_index
        return _iter_preview(self.loaded_project, self._first_index)

    def _stop_playback(self) -> None:
        was_loaded = not self._is_stale and bool(self.controller.buffer.utterances)
        self.controller.stop()
        if was_loaded:
            self._follow_scene(self._first_index)

    def _show_position(self, position: PlaybackPosition | None) -> None:
        if position:
            self._follow_scene(position.utterance.shot.scene_index)
        super()._show_position(position)

    def _follow_scene(self, index: int) -> None:
        self._seen = (self._seen[0], index)
        self._session.select_scene(index)

    def _handle_change(self) -> None:
        (old_project, old_index), project = self._seen, self._session.project
        self._seen = (project, self._session.scene_index)
        if self._seen == (old_project, old_index):
            return
        is_same_speech = old_index == self._session.scene_index and [
            scene.spoken_text for scene in old_project.scenes
        ] == [scene.spoken_text for scene in project.scenes]
        if is_same_speech and (self.controller.is_active or self.controller.is_playing):
            self.reload_text()
        else:
            self._invalidate_text()


def _iter_preview(project: Project, first_index: int) -> Iterator[Utterance]:
    """A generator, so that the clip loads on the thread that reads it."""
    yield from create_preview_clip(project).iter_preview(first_index)
