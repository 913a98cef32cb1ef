"""The project of a lecture: a presentation's notes, or a text with slide tags, over slides."""

from pathlib import Path

from avtts.errors import InputError
from avtts.graphics.theme import THEMES
from avtts.media.presentation_detection import is_presentation
from avtts.project.model import Project


def create_lecture(
    source: str | Path,
    slides: Path | None,
    *,
    encoding: str | None = None,
    requires_notes: bool = True,
) -> Project:
    """Return a project with one scene for each slide that is shown. No slide is drawn yet.

    Args:
        source: A presentation, whose notes are spoken; or a text or its file, with slide tags.
        slides: The PDF or presentation to show. None shows `source`, if it is a presentation.
        encoding: The encoding of a text file.
        requires_notes: Whether a presentation without any notes is an error.

    Raises:
        InputError: A file or a tag is invalid, or the slides do not match `source`.
    """
    from avtts.project.lecture_scenes import notes_to_scenes, text_to_scenes
    from avtts.text.markup.dialogue_detection import warn_about_dialogue

    if isinstance(source, Path) and is_presentation(source):
        scenes = notes_to_scenes(source, slides or source, requires_notes=requires_notes)
    elif slides:
        scenes = text_to_scenes(source, slides, encoding)
    else:
        raise InputError(
            "a lecture needs slides; give a PDF or a .pptx file with --slides",
            code="lecture_without_slides",
        )
    warn_about_dialogue(scene.text for scene in scenes)
    return Project(scenes=tuple(scenes), theme=THEMES["lecture"], transition="fade")
