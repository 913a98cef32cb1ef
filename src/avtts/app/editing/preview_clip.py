"""The clip of a project for the preview, which is created again after every edit."""

from typing import override

from avtts.api.synthesis import ProjectClip
from avtts.app.editing.error_messages import reword_error
from avtts.pipeline.render_config import RenderConfig
from avtts.pipeline.timeline_builder import build_timeline
from avtts.project.file_validation import FileValidator
from avtts.project.model import MediaReference, Project
from avtts.project.validation import ProjectError, validate_project


class _PreviewFileValidator(FileValidator):
    @override
    def validate_media(self, media: MediaReference) -> None:
        """Accept `media` without opening it."""


def create_preview_clip(project: Project) -> ProjectClip:
    """Return what `avtts.speak(project)` does, without decoding the media of every scene first.

    An unusable media file raises its error when a frame needs it.

    Raises:
        InputError: The project has any other mistake.
    """
    try:
        validate_project(project, _PreviewFileValidator())
    except ProjectError as error:
        raise reword_error(error, project) from error
    config = RenderConfig(project)
    return ProjectClip(config, build_timeline(config), ())
