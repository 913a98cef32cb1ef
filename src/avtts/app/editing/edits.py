"""Edits of a project's scenes and options. Each returns a new project."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from avtts.project.model import MediaReference, Project, SceneConfig
from avtts.project.options import ClipOptions


def replace_scene(project: Project, index: int, /, **changes: Any) -> Project:  # noqa: ANN401
    """Set the fields named by `changes` in the scene at `index`."""
    return _splice_scenes(project, index, 1, [replace(project.scenes[index], **changes)])


def insert_scenes(project: Project, index: int, scenes: Sequence[SceneConfig]) -> Project:
    return _splice_scenes(project, index, 0, scenes)


def remove_scene(project: Project, index: int) -> Project:
    """Remove the scene at `index`. The only scene is replaced by an empty one."""
    return _splice_scenes(project, index, 1, [] if project.scenes[1:] else [SceneConfig()])


def move_scene(project: Project, index: int, new_index: int) -> Project:
    return insert_scenes(_splice_scenes(project, index, 1, []), new_index, [project.scenes[index]])


def add_media(project: Project, index: int, media: Sequence[MediaReference]) -> Project:
    """Show the first of `media` in the scene at `index`, and each other one in a scene after it.

    All get new scenes if that scene has bullets, or if there are several and it has media.
    """
    scene = project.scenes[index]
    if not scene.bullets and (len(media) == 1 or not scene.media):
        # These two layouts have no region for media, so the default layout takes over.
        layout = None if scene.layout in ("full", "two-shot") else scene.layout
        if len(media) > 1 and not layout:
            layout = "corner"
        project, media = replace_scene(project, index, media=media[0], layout=layout), media[1:]
    scenes = [SceneConfig(layout="corner", media=reference) for reference in media]
    return insert_scenes(project, index + 1, scenes)


def set_option(options: ClipOptions, name: str, value: object) -> ClipOptions:
    """Return `options` with the option `name` set to `value`, or unset if that is None."""
    return ClipOptions().override(**options.get_explicit_values() | {name: value})


def set_project_option(project: Project, name: str, value: object) -> Project:
    return replace(project, options=set_option(project.options, name, value))


def set_reading(project: Project, word: str, reading: str | None) -> Project:
    """Set the `reading` of `word` in the project's lexicon, or remove it if that is None."""
    entries = {**project.lexicon, word: reading}
    return replace(project, lexicon={key: value for key, value in entries.items() if value})


def _splice_scenes(
    project: Project, index: int, removed_count: int, scenes: Sequence[SceneConfig]
) -> Project:
    old_scenes = project.scenes
    return replace(
        project, scenes=(*old_scenes[:index], *scenes, *old_scenes[index + removed_count :])
    )
