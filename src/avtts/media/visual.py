"""Opening an image, a video or a page of a PDF as a source of frames, chosen by its content."""

import re
from pathlib import Path

from avtts.errors import InputError, create_read_error
from avtts.media.pdf_page import PdfPage, count_pdf_pages
from avtts.media.presentation_detection import is_presentation
from avtts.media.still_image import open_still_image
from avtts.media.visual_base import Visual

__all__ = ["Visual", "count_pdf_pages", "is_pdf", "open_visual"]

_HEADER_BYTES = 1024
#: The signature of each image format that avtts cannot decode.
_UNSUPPORTED_IMAGES = {
    "SVG": re.compile(rb"\W*<(?:.*<)?(?:svg\b|!DOCTYPE svg)", re.DOTALL),
    "HEIC": re.compile(rb"....ftyp(?:he[iv][cxms]|m[is]f1(?!.{4,40}avi[fs]))", re.DOTALL),
}
#: ZIP for Office Open XML, OpenDocument and Keynote; OLE for older Office files.
_OFFICE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_visual(path: Path, page: int | None = None) -> Visual:
    """Open the image, video or PDF at `path`. `page` counts from 1, and defaults to the first.

    With a `page`, `path` may also be a PowerPoint file, whose slides LibreOffice draws.

    Raises:
        InputError: The file is missing, damaged, too large or of another type, or lacks `page`.
    """
    if is_pdf(path):
        return PdfPage(path, 1 if page is None else page)
    if page is not None and is_presentation(path):
        from avtts.media.slide import Slide

        return Slide(path, page)
    _reject_unsupported_format(path)
    if page not in (None, 1):
        raise InputError(
            "{path} is not a PDF, so it has no page {page}; remove the page number",
            code="page_of_non_pdf",
            path=path,
            page=page,
        )
    if image := open_still_image(path):
        return image
    from avtts.media.video import Video

    return Video(path)


def is_pdf(path: Path) -> bool:
    """Return whether the content of `path` is a PDF. Raise `InputError` if it is unreadable."""
    header = _read_header(path)
    # Readers accept data before the signature, but an archive may also contain a PDF.
    return b"\0" not in header[: (offset := header.find(b"%PDF-"))] and offset >= 0


def _read_header(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEADER_BYTES)
    except OSError as error:
        raise create_read_error(path, error) from error


def _reject_unsupported_format(path: Path) -> None:
    header = _read_header(path)
    for format_name, signature in _UNSUPPORTED_IMAGES.items():
        if signature.match(header):
            raise InputError(
                "{path} is in the {format} format, which avtts cannot show; save it as PNG or JPEG",
                code="unsupported_image_format",
                path=path,
                format=format_name,
            )
    if header.startswith(_OFFICE_SIGNATURES):
        raise InputError(
            "{path} is a presentation, a document or an archive; "
            "export it as PDF and give a page of that, such as deck.pdf#2",
            code="office_file_given_as_media",
            path=path,
        )
