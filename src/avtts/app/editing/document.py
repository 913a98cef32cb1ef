"""The open project: its content, the selected scene, its file and its undo history."""

from collections import deque
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from avtts.project.model import Project, SceneConfig

MAX_UNDO_STEPS = 500


class ProjectFile(NamedTuple):
    path: Path
    digest: str  #: of its content when it was last read or written


class _Snapshot(NamedTuple):
    project: Project
    scene_index: int


class _Step(NamedTuple):
    before: _Snapshot
    after: _Snapshot


class Document:
    """Projects are immutable and share their unchanged parts, so each undo step holds whole ones.

    Args:
        project: The content.
        file: Where it is saved, or None if it is untitled.
        is_modified: Whether closing `project` as it is would lose work.
        scene_index: The selected scene.
    """

    def __init__(
        self,
        project: Project,
        file: ProjectFile | None = None,
        *,
        is_modified: bool = False,
        scene_index: int = 0,
    ) -> None:
        self.project, self.file = project, file
        self._saved_project = None if is_modified else project
        self._undo_steps: deque[_Step] = deque(maxlen=MAX_UNDO_STEPS)
        self._redo_steps: list[_Step] = []
        self._merge_key: Hashable = None
        self.select_scene(scene_index)

    @property
    def scene(self) -> SceneConfig:
        return self.project.scenes[self.scene_index]

    @property
    def is_modified(self) -> bool:
        return self.project != self._saved_project

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_steps)

    def select_scene(self, index: int) -> None:
        """Select the scene at `index`, or the nearest one if it is out of range."""
        self.scene_index = min(max(index, 0), len(self.project.scenes) - 1)
        self.end_merging()

    def apply_edit(
        self, project: Project, scene_index: int | None = None, merge_key: Hashable = None
    ) -> None:
        """Replace the content with `project`, and select `scene_index` unless it is None.

        Consecutive edits with the same `merge_key`, other than None, form one undo step.
        """
        if project == self.project:
            return
        is_merged = merge_key is not None and merge_key == self._merge_key
        before = (
            self._undo_steps.pop().before
            if is_merged
            else _Snapshot(self.project, self.scene_index)
        )
        self._restore(_Snapshot(project, self.scene_index if scene_index is None else scene_index))
        self._undo_steps.append(_Step(before, _Snapshot(project, self.scene_index)))
        self._redo_steps.clear()
        self._merge_key = merge_key

    def end_merging(self) -> None:
        """Make the next edit start an undo step."""
        self._merge_key = None

    def undo(self) -> None:
        if self._undo_steps:
            self._redo_steps.append(step := self._undo_steps.pop())
            self._restore(step.before)

    def redo(self) -> None:
        if self._redo_steps:
            self._undo_steps.append(step := self._redo_steps.pop())
            self._restore(step.after)

    def mark_saved(self, project: Project, file: ProjectFile) -> None:
        """Record that `file` holds `project`: the content, with the paths of its copied media."""
        self.project = self._saved_project = project
        self.file = file
        if self._undo_steps:
            step = self._undo_steps.pop()
            self._undo_steps.append(step._replace(after=step.after._replace(project=project)))
        self.end_merging()

    def _restore(self, snapshot: _Snapshot) -> None:
        self.project = snapshot.project
        self.select_scene(snapshot.scene_index)
