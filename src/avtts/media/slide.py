"""A slide of a PowerPoint file as a `Visual`, and the cache of the PDFs that slides come from."""

import functools
import hashlib
import os
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import platformdirs
from PIL import Image

from avtts.errors import InputError, create_read_error
from avtts.media.libreoffice import convert_to_pdf
from avtts.media.pdf_page import PdfPage, count_pdf_pages
from avtts.media.pptx_package import open_pptx
from avtts.media.visual_base import Size, Visual
from avtts.storage.atomic_write import wrap_os_errors, write_bytes_atomically

MAX_CACHE_BYTES = 500_000_000

_EMU_PER_PIXEL = 6350
#: Threads that need the same presentation wait for one conversion.
_CACHE_LOCK = threading.Lock()


class Slide(Visual):
    """The slide `slide_number`, from 1 and counting hidden slides. Only a frame needs it drawn."""

    def __init__(self, path: Path, slide_number: int) -> None:
        self._path, self._slide_number = path, slide_number
        self._slide_count, (width, height) = _read_outline(path, _get_file_version(path))
        validate_slide_number(slide_number, self._slide_count, path)
        self.size = max(1, round(width / _EMU_PER_PIXEL)), max(1, round(height / _EMU_PER_PIXEL))

    def _render_frame(self, size: Size) -> Image.Image:
        pdf_path = _get_cached_pdf(self._path)
        if (page_count := count_pdf_pages(pdf_path)) != self._slide_count:
            raise InputError(
                "LibreOffice drew {page_count} of the {slide_count} slides of {path}; "
                "export the presentation as PDF and give that with --slides",
                code="slides_drawn_incompletely",
                path=self._path,
                page_count=page_count,
                slide_count=self._slide_count,
            )
        return PdfPage(pdf_path, self._slide_number).get_frame(0, size)


def validate_slide_number(slide_number: int, slide_count: int, path: Path) -> None:
    if not 1 <= slide_number <= slide_count:
        raise InputError(
            "{path} has no slide {slide}; choose a slide from 1 to {slide_count}",
            code="slide_out_of_range",
            path=path,
            slide=slide_number,
            slide_count=slide_count,
        )


def _get_cached_pdf(path: Path) -> Path:
    """Return the PDF of the presentation at `path`, converting it if its content is new."""
    directory = platformdirs.user_cache_path("avtts", False) / "slides-1"
    with _CACHE_LOCK, wrap_os_errors(directory):
        pdf_path = directory / f"{_compute_digest(path, _get_file_version(path))}.pdf"
        if pdf_path.is_file() and pdf_path.stat().st_size:
            os.utime(pdf_path)
        else:
            with tempfile.TemporaryDirectory(prefix="avtts-", ignore_cleanup_errors=True) as name:
                content = convert_to_pdf(path, Path(name)).read_bytes()
            directory.mkdir(0o700, parents=True, exist_ok=True)
            _evict_files(directory, MAX_CACHE_BYTES - len(content))
            write_bytes_atomically(pdf_path, content)
    return pdf_path


def _get_file_version(path: Path) -> tuple[int, ...]:
    """Return a cache key that changes when the file is saved again."""
    try:
        status = path.stat()
    except OSError as error:
        raise create_read_error(path, error) from error
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


@functools.lru_cache(maxsize=16)
def _read_outline(path: Path, file_version: tuple[int, ...]) -> tuple[int, Size]:
    """Return the slide count, and the slide size in English Metric Units."""
    with open_pptx(path) as package:
        return len(package.slide_parts), package.slide_size


@functools.lru_cache(maxsize=16)
def _compute_digest(path: Path, file_version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _evict_files(directory: Path, max_bytes: int) -> None:
    """Delete the least recently used PDFs in `directory` until at most `max_bytes` remain."""
    with suppress(OSError):  # another process is reading or evicting the same files
        statuses = {path: path.stat() for path in directory.glob("*.pdf")}
        for path in sorted(statuses, key=lambda path: -statuses[path].st_mtime_ns):
            if (max_bytes := max_bytes - statuses[path].st_size) < 0:
                path.unlink()
