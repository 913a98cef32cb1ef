"""Rewording a project's validation errors, which name the keys of its file, for the editor."""

from avtts.errors import InputError, NothingToSayError, create_line_error
from avtts.project.model import Project
from avtts.project.validation import ProjectError


def get_scene_index(error: ProjectError) -> int | None:
    """Return the index of the scene that `error` is about, or None for the whole project."""
    match error.key_path:
        case ("scenes", int(index), *_):
            return index
    return None


def reword_error(error: ProjectError, project: Project) -> InputError:
    """Return `error` without its key, and with its scene's number if `project` has several."""
    cause = error.cause
    match cause.code:
        case "scene_text_without_words":
            cause = NothingToSayError(
                "the text has nothing to say; give some Arabic words or numbers",
                code="text_without_words",
            )
        case "empty_scene":
            cause = InputError(
                "the scene is empty; type its text, add a picture, or delete it",
                code="empty_scene_in_editor",
            )
        case "side_layout_without_content":
            cause = InputError(
                "there is nothing beside the presenter; add a picture, a title or bullet points",
                code="empty_side_layout_in_editor",
            )
        case "bullets_with_media":
            cause = InputError(
                "a scene cannot show both bullet points and media; remove one of them",
                code="bullets_with_media_in_editor",
            )
        case "bullets_in_wrong_layout":
            cause = InputError(
                "this layout cannot show bullet points; choose another one",
                code="bullets_in_wrong_layout_in_editor",
            )
    if error.text_line:
        cause = create_line_error(error.text_line, cause)
    if (index := get_scene_index(error)) is None or len(project.scenes) == 1:
        return cause
    return InputError(
        "scene {scene}: {cause}", code="error_in_edited_scene", scene=index + 1, cause=cause
    )
