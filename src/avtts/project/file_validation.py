"""Checking the files, heads and voices that a project names, without loading a model."""

import difflib
import functools
import os
from pathlib import Path

from avtts.errors import InputError
from avtts.graphics.theme import Theme, validate_theme
from avtts.project.files import is_path
from avtts.project.model import MediaReference
from avtts.render import Picture
from avtts.voices.registry import VOICE_NAMES, load_voice


class FileValidator:
    """Each method raises `InputError` for an unusable value, and opens each file only once."""

    def __init__(self) -> None:
        self.validate_image = functools.cache(_validate_image)
        self.validate_audio = functools.cache(_validate_audio)
        self._count_pages = functools.cache(_count_pages)

    def validate_media(self, media: MediaReference) -> None:
        from avtts.media.presentation_detection import is_presentation
        from avtts.media.visual import open_visual

        _require_file(media.path)
        is_slide = media.page is not None and is_presentation(media.path)
        page_count = 0 if is_slide else self._count_pages(media.path)
        if media.page is not None and not 1 <= media.page <= page_count:
            with open_visual(media.path, media.page):
                pass  # it raises the error that suits the file's type

    def validate_background(self, background: str | Path) -> None:
        if is_path(background):
            self.validate_image(Path(background))
        else:
            Picture(background=background)

    def validate_theme(self, theme: Theme) -> None:
        for font in filter(None, (theme.font, theme.bold_font)):
            _require_file(font)
        validate_theme(theme)

    def validate_head(self, head: str | Path) -> None:
        from avtts.face.head import PRESENTERS

        if head in PRESENTERS:
            return
        if not is_path(head):
            raise InputError(
                "unknown head {name!r}; choose from {choices}, or give the path of a mesh",
                code="unknown_project_head",
                name=head,
                choices=", ".join(PRESENTERS),
            )
        from avtts.face.head.importer import MESH_EXTENSIONS, import_head

        _require_file(path := Path(head))
        has_landmarks = path.with_suffix(".landmarks.yaml").is_file()
        if path.suffix.lower() not in MESH_EXTENSIONS or not has_landmarks:
            import_head(path)  # it reports either before it reads the mesh

    def validate_voice(self, voice: str | Path) -> None:
        is_name = isinstance(voice, str) and voice.lower().replace("_", "-") in VOICE_NAMES
        if not (is_name or os.path.exists(os.path.expanduser(voice))):  # noqa: PTH110, PTH111
            load_voice(voice)  # it reports the unknown name, with the choices


def _require_file(path: Path) -> None:
    # Unlike the methods of Path, these never raise, even for a name that is too long.
    if os.path.isfile(path):  # noqa: PTH113
        return
    names = [child.name for child in path.parent.glob("*") if child != path]
    if similar_names := difflib.get_close_matches(path.name, names, 1, 0.75):
        raise InputError(
            "there is no file {path}; put it there, or correct the name, perhaps to {suggestion}",
            code="project_file_misnamed",
            path=path,
            suggestion=similar_names[0],
        )
    raise InputError(
        "there is no file {path}; put it there, or give its path relative to the project file",
        code="project_file_missing",
        path=path,
    )


def _validate_image(path: Path) -> None:
    from avtts.media.image import read_image

    _require_file(path)
    read_image(path)


def _validate_audio(path: Path) -> None:
    from avtts.media.audio_decoder import open_audio_decoder

    _require_file(path)
    with open_audio_decoder(path):
        pass


def _count_pages(path: Path) -> int:
    """Open the image, video or PDF at `path`, and return its number of pages."""
    from avtts.media.visual import count_pdf_pages, is_pdf, open_visual

    _require_file(path)
    if is_pdf(path):
        return count_pdf_pages(path)
    with open_visual(path):
        return 1
