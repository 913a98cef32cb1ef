"""The project for each kind of source that `speak` takes, and options that override a project."""

from dataclasses import replace

from avtts.project.model import Project, SceneConfig, SpeakerConfig
from avtts.project.options import ClipOptions
from avtts.text import list_ssml_voices
from avtts.text.markup.dialogue_detection import warn_about_dialogue
from avtts.voices.registry import VOICE_NAMES


def text_to_project(text: str) -> Project:
    """Return the one-scene project of a plain `text`, whose audio is not normalized.

    In SSML, each `voice` element that names a gender or one of avtts's voices is a speaker.
    """
    warn_about_dialogue([text])
    speakers = {key: _voice_key_to_speaker(key) for key in list_ssml_voices(text)}
    if not any(speaker.options.explicit_names for speaker in speakers.values()):
        return Project(scenes=(SceneConfig(layout="full", text=text),), loudness=None)
    # The first speaker, who has no name, speaks the text outside the elements.
    speakers = {"": SpeakerConfig(), **speakers}
    return Project(
        scenes=(SceneConfig(layout="full", text=text),), speakers=speakers, loudness=None
    )


def override_project(project: Project, overrides: ClipOptions) -> Project:
    """Return `project` with the explicit options of `overrides`, in every speaker and scene too."""
    values = overrides.get_explicit_values()
    speakers = {
        name: replace(speaker, options=speaker.options.override(**values))
        for name, speaker in project.speakers.items()
    }
    scenes = project.scenes
    if "background" in values:
        scenes = tuple(replace(scene, background=None) for scene in scenes)
    return replace(
        project, options=project.options.override(**values), speakers=speakers, scenes=scenes
    )


def _voice_key_to_speaker(key: str) -> SpeakerConfig:
    name = key.strip().lower()
    if name in VOICE_NAMES:
        head = "female" if "female" in name else None
        return SpeakerConfig(options=ClipOptions().override(voice=name, head=head))
    head = name if name in ("male", "female") else None
    return SpeakerConfig(options=ClipOptions().override(head=head))
