"""Finding, omitting and relinking the files that a project names and the disk does not have."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from avtts.app.editing.edits import set_option
from avtts.project.files import list_project_files, replace_project_paths
from avtts.project.model import Project, SceneConfig


def is_missing(value: object) -> bool:
    """Return whether `value` is a path, rather than a name or None, at which there is no file."""
    # Unlike Path.exists, os.path.exists never raises, even for a name that is too long.
    return isinstance(value, Path) and not os.path.exists(value)  # noqa: PTH110


def list_missing_files(project: Project) -> list[Path]:
    return list(filter(is_missing, list_project_files(project)))


def has_missing_file(scene: SceneConfig) -> bool:
    return bool(list_missing_files(Project(scenes=(scene,))))


def omit_missing_files(project: Project) -> Project:
    """Return `project` without its missing media, so that the rest of it can be previewed."""
    if not list_missing_files(project):
        return project
    scenes = (
        replace(
            scene,
            layout=None if scene.layout == "side" and has_missing_file(scene) else scene.layout,
            media=_keep_if_present(scene.media, lambda media: media.path),
            recording=_keep_if_present(scene.recording),
            background=_keep_if_present(scene.background),
        )
        for scene in project.scenes
    )
    theme = project.theme
    return replace(
        project,
        scenes=tuple(scenes),
        options=set_option(
            project.options, "background", _keep_if_present(project.options.background)
        ),
        theme=replace(
            theme, font=_keep_if_present(theme.font), bold_font=_keep_if_present(theme.bold_font)
        ),
        logo=_keep_if_present(project.logo),
        music=_keep_if_present(project.music, lambda music: music.path),
    )


def relink_files(project: Project, missing_path: Path, found_path: Path) -> Project:
    """Replace `missing_path` by `found_path`.

    Each other missing path is replaced if the directory of `found_path` has a file of its name.
    """
    candidates = {path: found_path.with_name(path.name) for path in list_missing_files(project)}
    new_paths = {old: new for old, new in candidates.items() if not is_missing(new)}
    return replace_project_paths(project, new_paths | {missing_path: found_path})


def _keep_if_present[T](
    value: T | None, get_path: Callable[[T], object] = lambda value: value
) -> T | None:
    return None if value is None or is_missing(get_path(value)) else value
