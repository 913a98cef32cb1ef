"""A page of a PDF as a `Visual`, rasterized by PDFium at the requested size."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from avtts.errors import InputError, create_read_error
from avtts.media.visual_base import Size, Visual, compute_cover_scale

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

_PIXELS_PER_POINT = 2
#: PDFium is not thread-safe, even across documents.
_PDFIUM_LOCK = threading.RLock()


class PdfPage(Visual):
    """The page `page_number`, from 1, on white. No file remains open between calls."""

    def __init__(self, path: Path, page_number: int) -> None:
        self._path, self._page_index = path, page_number - 1
        with _open_document(path) as document:
            if not 1 <= page_number <= len(document):
                raise InputError(
                    "{path} has no page {page}; choose a page from 1 to {page_count}",
                    code="pdf_page_out_of_range",
                    path=path,
                    page=page_number,
                    page_count=len(document),
                )
            width, height = document[self._page_index].get_size()
        self.size = (
            max(1, round(width * _PIXELS_PER_POINT)),
            max(1, round(height * _PIXELS_PER_POINT)),
        )

    def _render_frame(self, size: Size) -> Image.Image:
        from pypdfium2 import PdfBitmap, raw

        scale = compute_cover_scale(self.size, size)
        width, height = (round(length * scale) for length in self.size)
        viewport = (size[0] - width) // 2, (size[1] - height) // 2, width, height
        with _open_document(self._path) as document:
            bitmap = PdfBitmap.new_native(*size, raw.FPDFBitmap_BGR)
            try:
                bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
                page = document[self._page_index]
                raw.FPDF_RenderPageBitmap(bitmap, page, *viewport, 0, raw.FPDF_ANNOT)
                image: Image.Image = bitmap.to_pil()  # a copy, since it reorders the channels
                return image
            finally:
                bitmap.close()


def count_pdf_pages(path: Path) -> int:
    """Return the number of pages of the PDF at `path`, or raise `InputError`."""
    with _open_document(path) as document:
        return len(document)


@contextmanager
def _open_document(path: Path) -> Iterator[PdfDocument]:
    """Hold the lock while the document and its pages are open."""
    import pypdfium2

    try:
        with _PDFIUM_LOCK, path.open("rb") as file, pypdfium2.PdfDocument(file) as document:
            yield document
    except OSError as error:
        raise create_read_error(path, error) from error
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise InputError(
                "{path} is encrypted; export it again as PDF without a password",
                code="encrypted_pdf_media",
                path=path,
            ) from error
        raise InputError(
            "{path} is damaged or is not a PDF; export it again as PDF",
            code="unreadable_pdf_media",
            path=path,
        ) from error
