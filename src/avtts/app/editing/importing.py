"""Classifying the files that a user opens or drops, and reading them as media."""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path

from avtts.inputs.file_types import is_project_file
from avtts.project.model import MediaReference, Project

TEXT_SUFFIXES = (
    *(".txt", ".md", ".html", ".htm", ".docx", ".pdf", ".ssml", ".xml"),
    *(".srt", ".vtt", ".sbv", ".ass", ".ssa"),
)
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif")
VIDEO_SUFFIXES = (".mp4", ".mov", ".webm", ".mkv", ".avi", ".m4v")
AUDIO_SUFFIXES = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".aac", ".aif", ".aiff")
MEDIA_SUFFIXES = (*IMAGE_SUFFIXES, *VIDEO_SUFFIXES, ".pdf")


class FileKind(Enum):
    PROJECT = auto()
    PRESENTATION = auto()
    MEDIA = auto()
    AUDIO = auto()
    TEXT = auto()


def classify_file(path: Path, *, is_pdf_media: bool = False) -> FileKind:
    """Return how the Studio uses the file at `path`. Its reader rejects an unknown type.

    Unless `is_pdf_media` is set, a PDF whose first page is upright is a document, not slides.

    Raises:
        InputError: A PDF is unreadable.
    """
    from avtts.media.presentation_detection import is_presentation
    from avtts.media.visual import open_visual

    suffix = path.suffix.lower()
    if is_project_file(path):
        return FileKind.PROJECT
    if is_presentation(path):
        return FileKind.PRESENTATION
    if suffix == ".pdf" and not is_pdf_media:
        with open_visual(path) as visual:
            return FileKind.MEDIA if visual.size[0] >= visual.size[1] else FileKind.TEXT
    if suffix in (*MEDIA_SUFFIXES, ".svg", ".heic"):  # for these two, the reader names the fix
        return FileKind.MEDIA
    return FileKind.AUDIO if suffix in AUDIO_SUFFIXES else FileKind.TEXT


def load_lecture(path: Path, slides: Path | None) -> Project:
    """Return a scene for each slide of the presentation `path`, even if it has no notes.

    `slides` is a PDF of the presentation, or None to have LibreOffice draw it.

    Raises:
        InputError: A file is invalid.
        UnavailableError: LibreOffice is needed and not installed.
    """
    from avtts.media.visual import open_visual
    from avtts.project.lecture import create_lecture

    project = create_lecture(path, slides, requires_notes=False)
    if first := project.scenes[0].media:
        # The first frame converts every slide, which would otherwise stall the render thread.
        with open_visual(first.path, first.page) as visual:
            visual.get_frame(0, (16, 16))
    return project


def list_media(paths: Iterable[Path]) -> list[MediaReference]:
    """Return a reference to each image or video of `paths`, and to each page of each PDF.

    Raises:
        InputError: A file cannot be shown.
    """
    from avtts.media.visual import count_pdf_pages, is_pdf, open_visual

    references = []
    for path in paths:
        open_visual(path).close()
        pages = range(1, count_pdf_pages(path) + 1) if is_pdf(path) else [None]
        references += [MediaReference(path, page) for page in pages]
    return references
