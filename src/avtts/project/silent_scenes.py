"""Scenes whose text has only pause tags, which stand for silence."""

from contextlib import suppress
from dataclasses import replace

from avtts.errors import InputError
from avtts.project.model import Project, SceneConfig
from avtts.project.slide_tags import create_narration
from avtts.text.markup.parser import has_words


def convert_pauses_to_durations(project: Project) -> Project:
    """Return `project` with each text of only pause tags replaced by their total `duration`."""
    return replace(project, scenes=tuple(map(_convert_scene, project.scenes)))


def _convert_scene(scene: SceneConfig) -> SceneConfig:
    # Without its text, a scene would speak its bullets.
    if scene.bullets or scene.recording or not scene.text:
        return scene
    with suppress(InputError):  # validation reports it, with its location
        if not has_words(scene.text, ()) and (
            seconds := create_narration(scene.text).pause_seconds
        ):
            return replace(scene, text="", duration=max(seconds, scene.duration or 0))
    return scene
